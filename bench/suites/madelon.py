"""Whether `knn` finds columns that matter only together, on tables of Madelon's design (Guyon 2003)."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
from sklearn.datasets import make_classification

from bench.accuracy import run
from bench.context import Bench
from bench.report import Row

TIMED = False
SEEDS = (1, 2, 3)
TRAINING_ROWS = 2000  # and as many test rows
INFORMATIVE, MIXTURES, NOISE = 5, 15, 480
PLAN = {
    "split": {"column": "part", "validation_folds": 5},
    "learners": ["knn"],
    "strategies": ["sffs", "all"],
    "subsets": [{"name": "real", "groups": ["real*"]}],
    "metric": "accuracy",
}


def table(seed: int) -> pd.DataFrame:
    """Place a cluster on each corner of a cube, and deal the clusters at random to two classes."""
    real, corners = INFORMATIVE + MIXTURES, 2**INFORMATIVE
    # Given two classes, make_classification would deal the clusters in turn, and one column would tell them apart.
    x, cluster = make_classification(
        2 * TRAINING_ROWS,
        real + NOISE,
        n_informative=INFORMATIVE,
        n_redundant=MIXTURES,
        n_classes=corners,
        n_clusters_per_class=1,
        flip_y=0.02,
        class_sep=2,
        shuffle=False,
        random_state=seed,
    )
    random = np.random.default_rng(seed)
    rows, columns = random.permutation(len(x)), random.permutation(real + NOISE)
    labels = random.permutation(corners)[cluster] % 2
    names = [f"real{column}" if column < real else f"noise{column}" for column in columns]
    values = pd.DataFrame(x[rows][:, columns].round(4), columns=names)
    return values.assign(y=[f"c{label}" for label in labels[rows]], part=np.repeat(["train", "test"], TRAINING_ROWS))


def measure(bench: Bench) -> Iterator[Row]:
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "madelon.parquet")
            table(seed).to_parquet(path)
            (search, real), seconds = run(bench, PLAN | {"data": {"path": str(path), "label": "y"}})
        noise = sum(name.startswith("noise") for name in search["selected"])
        notes = (
            f"{len(search['selected'])} columns, {noise} of them noise; "
            f"test accuracy {search['test']['accuracy']:.3f}, "
            f"and {real['test']['accuracy']:.3f} on the {len(real['selected'])} real ones"
        )
        yield Row(f"Madelon's design, seed {seed}", seconds, notes=notes)
