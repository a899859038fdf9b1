"""What `tandem check` says that a job will cost, beside what the job then costs, on one thread."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench import tandem, unseen
from bench.context import Bench, testdata
from bench.dataset import Plan
from bench.report import Row, duration, megabytes

STEPS = 10  # `tandem check` times the first step and this one


def default_plans(folder: Path) -> dict[str, Plan]:
    unseen.CLASSES["wine"]().to_csv(folder / "wine.csv", index=False)
    tables = testdata("data", "tables")
    data = {
        "wine, 178 × 13": {"path": folder / "wine.csv", "label": "target"},
        "telephone churn, 5,000 × 19": {"path": tables / "classes" / "churn.csv.gz", "label": "target"},
        "spectra of meats, 215 × 100": {"path": tables / "numbers" / "meats.csv.gz", "target": "target"},
        "prostate, 102 × 5,966": {"path": tables / "classes" / "prostate.csv.gz", "label": "target"},
    }
    return {f"defaults on {name}": {"data": table} for name, table in data.items()}


def paper_plans() -> dict[str, Plan]:
    digits = {"path": testdata("data", "mfeat", "mfeat.csv.gz"), "label": "digit"}
    dna = {"path": testdata("data", "classic", "dna.scale"), "format": "libsvm", "label": "label"}
    trec = {"path": testdata("data", "trec", "features.parquet"), "label": "coarse", "id": "id"}
    views = [{"name": "words", "groups": ["word.*"]}, {"name": "structure", "groups": ["tree.*"]}]
    given = {"column": "split"}
    jobs: list[tuple[str, str, str, Plan]] = [
        ("649 measurements of digits", "gaussian-nb", "sffs", {"data": digits, "split": given}),
        ("180 DNA flags in five folds", "l2r-lr-dual", "sffs", {"data": dna, "split": {"validation_folds": 5}}),
        ("TREC's 309 groups", "arow", "dual-sffs", {"data": trec, "split": given, "views": views}),
    ]
    common = {"defaults": "paper", "search": {"max_steps": STEPS, "patience": STEPS}}
    plans = {}
    for name, learner, strategy, plan in jobs:
        run = {"learners": learner, "strategies": strategy}
        plans[f"{STEPS} steps of `{learner}/{strategy}` on {name}"] = common | plan | run
    return plans


def check(plan: Path, core: int) -> dict[str, Any]:
    command: list[str | Path] = ["taskset", "-c", str(core), tandem.BINARY, "check", plan, "--json", "--threads", "1"]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode != 0:
        raise SystemExit(f"tandem check failed:\n{process.stderr}")
    return dict(json.loads(process.stdout))


def search_estimate(run: dict[str, Any]) -> tuple[float | None, str]:
    """Return the seconds that a reader would expect of a run's search, and the words that lead to them."""
    if whole := run.get("whole"):
        return whole["seconds"], f"{'up to' if whole.get('at_most') else 'about'} {duration(whole['seconds'])}"
    steps = {step["number"]: step["seconds"] for step in run["steps"]}
    if STEPS not in steps:
        return None, f"that it had no time for step {STEPS}"
    words = f"{duration(steps[1])} for step 1 and {duration(steps[STEPS])} for step {STEPS}"
    return STEPS * (steps[1] + steps[STEPS]) / 2, words


def compare(name: str, plan: Path, core: int) -> Row:
    said = check(plan, core)
    job = tandem.run(plan, [core])
    (stats,) = job.stats["runs"]
    estimate, words = search_estimate(said["runs"][0])
    notes = (
        f"it says {words}, and a peak of {megabytes(said['memory']['peak'])}; the whole job takes "
        f"{duration(job.seconds)} and peaks at {megabytes(job.peak_bytes)}"
    )
    return Row(
        f"The search, {name}", stats["task_seconds"] - stats["finish_seconds"], "`tandem check`", estimate, notes
    )


def measure(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plan.yaml")
        for name, plan in (default_plans(Path(folder)) | paper_plans()).items():
            path.write_text(json.dumps(plan, default=str))
            yield compare(name, path, bench.cores[0])
