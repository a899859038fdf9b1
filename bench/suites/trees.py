"""The accuracy of `boosted-trees` on real tables: beside LightGBM, and with its shortlist beside none."""

import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import yaml
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.metrics import r2_score, roc_auc_score

from bench import tandem
from bench.context import Bench, testdata
from bench.report import Row
from bench.workload import timed

TIMED = False
FOLDERS = {"roc-auc": ["classes"], "r2": ["numbers", "ordered"]}
SETTINGS: dict[str, Any] = {"n_estimators": 100, "max_depth": 4, "num_leaves": 16, "max_bin": 64, "learning_rate": 0.1}
FOLDS = 5
# Searches without a shortlist are dear, so unless the run is full they get a sample of each table, and fewer folds.
ROWS, COLUMNS, STEPS, SEARCH_FOLDS = 1000, 60, 8, 3


@dataclass
class Tally:
    """One contender's held-out scores and seconds, fold by fold."""

    scores: list[float] = field(default_factory=list)
    seconds: float = 0.0

    def add(self, score: float, seconds: float) -> None:
        self.scores.append(score)
        self.seconds += seconds

    @property
    def mean(self) -> float:
        return statistics.mean(self.scores)


Contest = tuple[Tally, Tally]


def read(path: Path) -> pd.DataFrame:
    """Return a table's rows in a fixed random order, without a column of dates."""
    table = pd.read_csv(path).copy()  # the copy joins the columns into one block
    return table.drop(columns="date", errors="ignore").sample(frac=1, random_state=1, ignore_index=True)


def run(bench: Bench, table: pd.DataFrame, metric: str, **plan: Any) -> tandem.Outcome:
    """Run the trees on a table whose column `part` splits it."""
    numbers = table.drop(columns="target").select_dtypes("number").columns
    data = {"path": "data.parquet", "target" if metric == "r2" else "label": "target"}
    types = dict.fromkeys(numbers, "number")  # so that none is taken for an id
    plan |= {"defaults": "paper", "data": data | {"types": types}, "learners": ["boosted-trees"], "metric": metric}
    plan["split"] |= {"column": "part", "independent": True}
    with tempfile.TemporaryDirectory() as folder:
        table.to_parquet(Path(folder, "data.parquet"))
        Path(folder, "plan.yaml").write_text(yaml.safe_dump(plan))
        return tandem.run(Path(folder, "plan.yaml"), bench.cores)


def lightgbm_score(train: pd.DataFrame, held_out: pd.DataFrame, metric: str) -> float:
    model = (LGBMRegressor if metric == "r2" else LGBMClassifier)(**SETTINGS, n_jobs=1, verbose=-1)
    model.fit(train.drop(columns="target"), train["target"])
    x, y = held_out.drop(columns="target"), held_out["target"]
    if metric == "r2":
        return float(r2_score(y, model.predict(x)))
    probabilities = model.predict_proba(x)
    return statistics.mean(float(roc_auc_score(y == c, probabilities[:, i])) for i, c in enumerate(model.classes_))


def against_lightgbm(bench: Bench, table: pd.DataFrame, metric: str) -> Contest:
    """Fit both on all columns of the same folds. Both get a text as one column for each of its values."""
    x = pd.get_dummies(table.drop(columns="target"), dtype=float)
    table = x.set_axis([f"x{i}" for i in range(x.shape[1])], axis=1).assign(target=table["target"])
    ours, peer = Tally(), Tally()
    for fold in range(FOLDS):
        held_out = table.index % FOLDS == fold
        marked = table.assign(part=np.where(held_out, "validation", "train"))
        outcome = run(bench, marked, metric, strategies=["all"], split={"test": 0})
        ours.add(outcome.run("all")["validation"][metric], outcome.seconds)
        seconds, score = timed(lambda: lightgbm_score(table[~held_out], table[held_out], metric))  # noqa: B023
        peer.add(score, seconds)
    return ours, peer


def against_no_shortlist(bench: Bench, table: pd.DataFrame, metric: str) -> Contest:
    """Search both ways, and score the selections on rows that neither saw. Rows beyond the sample are among those."""
    if not bench.full and table.shape[1] > COLUMNS + 1:
        table = table.drop(columns="target").sample(COLUMNS, axis=1, random_state=1).assign(target=table["target"])
    folds = FOLDS if bench.full else SEARCH_FOLDS
    short, plain = Tally(), Tally()
    for fold in range(folds):
        train = table.index[table.index % folds != fold][: None if bench.full else ROWS]
        marked = table.assign(part=np.where(table.index.isin(train), "train", "test"))
        for tally, shortlist in ((short, {}), (plain, {"shortlist": 0})):
            search = {"max_steps": STEPS} | shortlist
            outcome = run(bench, marked, metric, search=search, split={"validation_folds": folds})
            tally.add(outcome.run("sffs")["test"][metric], outcome.seconds)
    return short, plain


def rows(work: str, metric: str, contests: Iterator[tuple[str, Contest]]) -> Iterator[Row]:
    """Give a row for each table, and one for their mean. Its time is that of both contenders."""
    ours, theirs = Tally(), Tally()
    for name, (a, b) in contests:
        ours.add(a.mean, a.seconds)
        theirs.add(b.mean, b.seconds)
        yield Row(f"{work}, `{name}`", a.seconds + b.seconds, notes=f"{metric} {a.mean:.4f} against {b.mean:.4f}")
    gaps = np.subtract(ours.scores, theirs.scores)
    error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    notes = f"mean {metric} {ours.mean:.4f} against {theirs.mean:.4f}: {gaps.mean():+.4f}, standard error {error:.4f}"
    yield Row(f"{work}, {len(gaps)} tables", ours.seconds + theirs.seconds, notes=notes)


def measure(bench: Bench) -> Iterator[Row]:
    sample = "" if bench.full else f" on at most {ROWS:,} × {COLUMNS}"
    for work, contest in (
        ("All columns, against LightGBM", against_lightgbm),
        (f"{STEPS} steps{sample}, against `shortlist: 0`", against_no_shortlist),
    ):
        for metric, folders in FOLDERS.items():
            paths = [path for folder in folders for path in sorted(testdata("data", "tables", folder).glob("*.gz"))]
            contests = ((path.name.split(".")[0], contest(bench, read(path), metric)) for path in paths)
            yield from rows(work, metric, contests)
