"""Tables that took no part in choosing the defaults: scikit-learn's bundled ones, and generated ones."""

from collections.abc import Callable

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
from numpy.typing import ArrayLike
from sklearn import datasets


def table(x: ArrayLike, y: ArrayLike) -> pd.DataFrame:
    return pd.DataFrame(x).add_prefix("x").assign(target=y)


def interactions() -> pd.DataFrame:
    """Two pairs of columns that matter only together, and one column that matters alone, among 25."""
    random = np.random.default_rng(1)
    x = random.normal(size=(2000, 25))
    odds = 2 * x[:, 3] * x[:, 17] + 1.5 * np.sign(x[:, 8] * x[:, 21]) + x[:, 12]
    return table(x, (odds + random.logistic(size=len(x)) > 0).astype(int))


def blocks() -> pd.DataFrame:
    """Twelve blocks of eight noisy copies of a hidden value, five of which make the target."""
    random = np.random.default_rng(2)
    hidden = random.normal(size=(600, 12))
    x = np.repeat(hidden, 8, axis=1) + 0.5 * random.normal(size=(600, 96))
    return table(x, hidden[:, ::2][:, :5] @ [3, -2, 2, 1, -1] + 2 * random.normal(size=600))


def wide_classes() -> pd.DataFrame:
    """150 rows of 1,000 columns, in 15 of which the classes' means differ."""
    random = np.random.default_rng(3)
    y = random.permutation(150) % 2
    x = random.normal(size=(150, 1000))
    x[:, random.choice(1000, 15, replace=False)] += np.outer(y, random.uniform(0.5, 1.1, 15))
    return table(x, y)


def wide_numbers() -> pd.DataFrame:
    return table(*datasets.make_regression(200, 600, n_informative=10, noise=60, random_state=4))


CLASSES: dict[str, Callable[[], pd.DataFrame]] = {
    "breast cancer": lambda: table(*datasets.load_breast_cancer(return_X_y=True)),
    "wine": lambda: table(*datasets.load_wine(return_X_y=True)),
    "digits": lambda: table(*datasets.load_digits(return_X_y=True)),
    "interactions": interactions,
    "wide classes": wide_classes,
}
NUMBERS: dict[str, Callable[[], pd.DataFrame]] = {
    "diabetes": lambda: table(*datasets.load_diabetes(return_X_y=True)),
    "Friedman": lambda: table(*datasets.make_friedman1(1000, 30, noise=1, random_state=5)),
    "blocks": blocks,
    "wide numbers": wide_numbers,
}
