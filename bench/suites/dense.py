"""Twelve forward steps on 2,000 rows of 500 numbers with five folds, for each fast learner, against mlxtend."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from lightgbm import LGBMClassifier
from mlxtend.feature_selection import SequentialFeatureSelector
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge, lars_path
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from bench import tandem
from bench.context import REPEATS, Bench
from bench.report import Row, megabytes
from bench.workload import timed

ROWS, COLUMNS, FOLDS, STEPS = 2000, 500, 5, 12
SAMPLE = 10  # the candidates of each step that the peer tries, unless the run is full

PEERS: dict[str, Any] = {
    "ridge": Ridge(),
    "lda": LinearDiscriminantAnalysis(),
    "gaussian-nb": GaussianNB(),
    "logistic": LogisticRegression(),
    "knn": KNeighborsClassifier(),
    "boosted-trees": LGBMClassifier(n_estimators=100, max_depth=4, num_leaves=16, max_bin=64, n_jobs=1, verbose=-1),
}

Table = tuple[NDArray[np.float64], NDArray[Any]]


def generate(rows: int, columns: int, *, regression: bool) -> Table:
    """Return normal columns, and a noisy weighted sum of twenty of them or its sign."""
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, columns))
    y = x[:, random.choice(columns, 20, replace=False)] @ np.linspace(0.3, 1, 20) + random.normal(size=rows)
    return x, y if regression else (y > 0).astype(np.int64)


def run(bench: Bench, table: Table, learner: str, repeats: int = 1, **search: int) -> tandem.Outcome:
    """Return the run of median time."""
    x, y = table
    regression = y.dtype.kind == "f"
    plan = {
        "defaults": "paper",  # one plain search, as the peer makes
        "data": {"path": "data.parquet", "target" if regression else "label": "y"},
        "split": {"validation_folds": FOLDS, "test": 0},
        "learners": [learner],
        "metric": "r2" if regression else "accuracy",  # what mlxtend scores by
        "search": {"floating": "none", "max_steps": STEPS} | search,
    }
    with tempfile.TemporaryDirectory() as folder:
        names = [f"x{i}" for i in range(x.shape[1])]
        columns = pa.table([*np.asfortranarray(x).T, y], names=[*names, "y"])
        if len(names) > 50_000:  # more than Parquet's readers take
            plan["data"]["path"] = "data.arrow"  # type: ignore[index]
            with pa.ipc.new_file(Path(folder, "data.arrow"), columns.schema) as file:
                file.write_table(columns)
        else:
            pq.write_table(columns, Path(folder, "data.parquet"), use_dictionary=False)
        Path(folder, "plan.yaml").write_text(yaml.safe_dump(plan))
        outcomes = [tandem.run(Path(folder, "plan.yaml"), bench.cores[:1]) for _ in range(repeats)]
    return sorted(outcomes, key=lambda outcome: outcome.seconds)[repeats // 2]


def search_seconds(outcome: tandem.Outcome) -> float:
    """Return the time of the search's tasks, which load and encode the columns too."""
    stats = outcome.run_stats("sffs")
    return float(stats["task_seconds"] - stats["finish_seconds"])


def evaluations(steps: int = STEPS, columns: int = COLUMNS) -> int:
    return sum(columns - step for step in range(steps))


def peer_seconds(bench: Bench, table: Table, estimator: Any, outcome: tandem.Outcome) -> float:
    """Return mlxtend's time for the whole search, which is estimated from a sample unless the run is full."""
    x, y = table
    if bench.full:
        return timed(lambda: SequentialFeatureSelector(estimator, k_features=STEPS, cv=FOLDS).fit(x, y))[0]
    chosen = [int(name[1:]) for name in outcome.run("sffs")["sizes"][-1]["groups"]]
    others = [column for column in range(COLUMNS) if column not in chosen]
    total = 0.0
    for step in range(STEPS):
        part = x[:, chosen[:step] + others[step * SAMPLE :][:SAMPLE]]
        fixed = tuple(range(step)) or None
        selector = SequentialFeatureSelector(estimator, k_features=step + 1, cv=FOLDS, fixed_features=fixed)
        seconds = timed(lambda: selector.fit(part, y))[0]  # noqa: B023 (it is called at once)
        total += seconds / (SAMPLE + (step > 0)) * (COLUMNS - step)  # it also scores the fixed columns alone
    return total


def compare(bench: Bench, learner: str, estimator: Any) -> Iterator[Row]:
    table = generate(ROWS, COLUMNS, regression=learner == "ridge")
    slow = learner in ("knn", "boosted-trees")
    outcome = run(bench, table, learner, 1 if slow else REPEATS)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        peer = peer_seconds(bench, table, estimator, outcome)
    name = f"mlxtend, `{type(estimator).__name__}`"
    seconds, notes = search_seconds(outcome) / evaluations(), ""
    if learner == "boosted-trees":  # its shortlist is approximate, so an evaluation is a full fit
        few = generate(ROWS, 2 * STEPS, regression=False)
        seconds = search_seconds(run(bench, few, learner, shortlist=0)) / evaluations(columns=2 * STEPS)
        notes = f"without a shortlist, on {2 * STEPS} columns"
    yield Row(f"One evaluation, `{learner}`", seconds, name, peer / evaluations(), notes)
    notes = megabytes(outcome.peak_bytes) + ("" if bench.full else "; the peer's time is an estimate")
    yield Row(f"The whole command, `{learner}`", outcome.seconds, name, peer, notes)
    if learner == "ridge":
        x, y = table
        folds = [np.arange(ROWS) % FOLDS != fold for fold in range(FOLDS)]
        lars = min(timed(lambda: [lars_path(x[rows], y[rows], max_iter=STEPS) for rows in folds])[0] for _ in range(3))
        notes = "in memory; it follows the training rows' correlations, and scores no candidate on held-out rows"
        yield Row("The search alone, `ridge`", search_seconds(outcome), "`lars_path`, 5 folds", lars, notes)


def growth(bench: Bench, learner: str) -> Iterator[Row]:
    """Set a tenth of the rows, and of the columns, beside all of them."""

    def of_size(rows: int, columns: int) -> tandem.Outcome:
        return run(bench, generate(rows, columns, regression=learner == "ridge"), learner, max_steps=4)

    rows, columns = (ROWS, COLUMNS // 5) if learner in ("knn", "boosted-trees") else (ROWS, COLUMNS)
    small = of_size(rows, columns)
    for what, large in (("rows", of_size(10 * rows, columns)), ("columns", of_size(rows, 10 * columns))):
        notes = f"{megabytes(small.peak_bytes)}, then {megabytes(large.peak_bytes)}; "
        notes += f"the search alone takes {search_seconds(large) / search_seconds(small):.1f}×"
        work = f"Four steps on {rows:,} × {columns}, `{learner}`"
        yield Row(work, small.seconds, f"ten times the {what}", large.seconds, notes)


def measure(bench: Bench) -> Iterator[Row]:
    for learner, estimator in PEERS.items():
        yield from compare(bench, learner, estimator)
    wide = run(bench, generate(200, 100_000, regression=True), "ridge", max_steps=20)
    yield Row("Twenty steps on 200 × 100,000, `ridge`", wide.seconds, notes=megabytes(wide.peak_bytes))
    for learner in PEERS:
        yield from growth(bench, learner)
