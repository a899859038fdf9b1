"""The one command with no settings, beside models of all columns and three selectors given as many columns."""

import io
import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
from sklearn.model_selection import train_test_split

from bench import tandem, unseen
from bench.context import Bench, testdata
from bench.cost import cost
from bench.report import Row
from bench.rivals import Rivals, score

CUTS = 3
NOISE_JOBS = 40


@dataclass(frozen=True)
class Job:
    seconds: float
    selected: list[str]
    score: float


@dataclass(frozen=True)
class Standing:
    """One table's means over its cuts. The rivals are the best of their kind there, by those very test scores."""

    jobs: list[Job]
    ours: float
    all_columns: float
    selector: float
    selector_name: str


def one_command(bench: Bench, table: pd.DataFrame, regression: bool, folder: Path) -> float:
    """Run it into the folder's `out`, and return its CPU seconds."""
    table.to_csv(folder / "train.csv", index=False)
    command: list[str | Path] = [tandem.BINARY, "run", folder / "train.csv", "--out", folder / "out", "--threads", "1"]
    return cost([*command, "--target" if regression else "--label", "target"], bench.cores[0], folder)[0]


def run(bench: Bench, train: pd.DataFrame, test: pd.DataFrame, regression: bool) -> Job:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds = one_command(bench, train, regression, folder)
        test.drop(columns="target").to_csv(folder / "test.csv", index=False)
        written = subprocess.check_output([tandem.BINARY, "predict", "out", "test.csv"], cwd=folder)
        predicted = pd.read_csv(io.BytesIO(written))
        result = json.loads((folder / "out" / "result.json").read_bytes())
    selected = next(run for run in result["runs"] if run["name"] == result["best"])["selected"]
    classes = None if regression else sorted(train["target"].unique())
    outputs = predicted["prediction"] if classes is None else predicted[[f"p.{name}" for name in classes]]
    return Job(seconds, selected, score(test["target"], outputs.to_numpy(), classes))


def compare(bench: Bench, table: pd.DataFrame, regression: bool) -> Standing:
    jobs, whole, selections = [], [], []
    for seed in range(CUTS):
        strata = None if regression else table["target"]
        train, test = train_test_split(table, test_size=0.3, random_state=seed, stratify=strata)
        jobs.append(run(bench, train, test, regression))
        rivals, size = Rivals(train, test, regression), max(len(jobs[-1].selected), 1)
        whole.append(rivals.scores())
        scored = {selector: rivals.scores(order[:size]) for selector, order in rivals.orders.items()}
        selections.append({f"{selector} + {model}": s for selector, own in scored.items() for model, s in own.items()})
    means = pd.DataFrame(selections).mean()
    ours = statistics.mean(job.score for job in jobs)
    return Standing(jobs, ours, pd.DataFrame(whole).mean().max(), means.max(), means.idxmax())


def rows(bench: Bench, title: str, tables: dict[str, pd.DataFrame], regression: bool) -> Iterator[Row]:
    """Give a row for each table, and one for their mean. Times are medians."""

    def row(work: str, standings: list[Standing], selector: str) -> Row:
        jobs = [job for standing in standings for job in standing.jobs]
        ours, whole, best = np.mean([(s.ours, s.all_columns, s.selector) for s in standings], axis=0)
        sizes = [len(job.selected) for job in jobs]
        notes = f"{'R²' if regression else 'AUC'} {ours:.4f} with {min(sizes)} to {max(sizes)} columns; "
        notes += f"all columns {whole:.4f}; {selector} {best:.4f}"
        return Row(work, statistics.median(job.seconds for job in jobs), notes=notes)

    standings = []
    for name, table in tables.items():
        standings.append(compare(bench, table, regression))
        yield row(f"Defaults, {name}", standings[-1:], standings[-1].selector_name)
    yield row(f"Defaults, {title}", standings, "best selector")


def noise(bench: Bench) -> Row:
    """Count the jobs that say that nothing helps, on tables of several shapes and outcomes."""
    said, empty, seconds = 0, 0, []
    for seed in range(NOISE_JOBS):
        random = np.random.default_rng(seed)
        height, width = [(100, 200), (300, 20), (1200, 10), (3000, 15)][seed % 4]
        kind = seed % 5  # a target, a class of a tenth of the rows, and two or three even classes
        y = [random.normal(size=height), random.random(height) < 0.1]
        y += [random.integers(classes, size=height) for classes in (2, 2, 3)]
        table = unseen.table(random.normal(size=(height, width)), y[kind])
        with tempfile.TemporaryDirectory() as name:
            seconds.append(one_command(bench, table, kind == 0, Path(name)))
            said += "Nothing helps" in Path(name, "out", "report.html").read_text()
            runs = json.loads(Path(name, "out", "result.json").read_bytes())["runs"]
            empty += all(not run["selected"] for run in runs)
    notes = f"{said} of {NOISE_JOBS} jobs say that nothing helps, and {empty} select nothing"
    return Row("Defaults, pure noise", statistics.median(seconds), notes=notes)


def measure(bench: Bench) -> Iterator[Row]:
    for folder in ("classes", "numbers"):
        paths = sorted(testdata("data", "tables", folder).glob("*.gz"))
        tables = {f"`{path.name.split('.')[0]}`": pd.read_csv(path) for path in paths}
        yield from rows(bench, f"all of `{folder}`", tables, folder == "numbers")
    for title, makers in (("unseen classes", unseen.CLASSES), ("unseen numbers", unseen.NUMBERS)):
        yield from rows(bench, title, {name: make() for name, make in makers.items()}, makers is unseen.NUMBERS)
    yield noise(bench)
