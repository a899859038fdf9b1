"""What a careful user of scikit-learn and LightGBM gets from a table: models of all columns, and three selectors."""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
from lightgbm import LGBMClassifier, LGBMRegressor
from numpy.typing import NDArray
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import LogisticRegression, RidgeCV, lars_path
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.svm import l1_min_c

Floats = NDArray[np.float64]
MOST_COLUMNS = 30


def score(truth: pd.Series, predicted: Floats, classes: list[Any] | None) -> float:
    """Return R², or the mean AUC of each class against the rest."""
    if classes is None:
        return float(r2_score(truth, predicted))
    return float(np.mean([roc_auc_score(truth == name, predicted[:, i]) for i, name in enumerate(classes)]))


class Rivals:
    """One cut of a table whose outcome is the column `target`. A text becomes a feature for each of its values."""

    def __init__(self, train: pd.DataFrame, test: pd.DataFrame, regression: bool) -> None:
        self.y, self.truth = train["target"], test["target"]
        self.classes = None if regression else sorted(self.y.unique())
        table = pd.concat([train, test]).drop(columns="target")
        numbers = table.select_dtypes("number")
        dummies = {name: pd.get_dummies(table[name]) for name in table.columns.difference(numbers.columns)}
        self.owners = np.array([*numbers.columns, *(name for name, own in dummies.items() for _ in own.columns)])
        self.raw = np.hstack([part.to_numpy(float) for part in (numbers, *dummies.values())])
        filled = np.where(np.isnan(self.raw), np.nanmedian(self.raw[: len(train)], axis=0), self.raw)
        spread = filled[: len(train)].std(axis=0)
        spread[numbers.shape[1] :] = 1  # a rare value's indicator would otherwise be blown up
        self.scaled = (filled - filled[: len(train)].mean(axis=0)) / np.where(spread > 0, spread, 1)

    def scores(self, columns: list[str] | None = None) -> dict[str, float]:
        """Return the test scores of a tuned linear model and of LightGBM on some columns, or on all."""
        wanted = np.isin(self.owners, self.owners if columns is None else columns)
        return {
            "linear": self._test(self._linear(), self.scaled[:, wanted]),
            "LightGBM": self._test(self._lightgbm(), self.raw[:, wanted]),
        }

    @cached_property
    def orders(self) -> dict[str, list[str]]:
        """Each selector's columns, best first. A text stands where the first of its features does."""
        selectors: dict[str, Callable[[], Floats]] = {"F-test": self._f, "lasso": self._lasso, "gain": self._gain}
        with warnings.catch_warnings(action="ignore"):
            merits = {name: np.nan_to_num(merit()) for name, merit in selectors.items()}
        ranked = {name: np.lexsort((-merits["F-test"], -merit)) for name, merit in merits.items()}
        return {name: list(dict.fromkeys(self.owners[order])) for name, order in ranked.items()}

    def _linear(self) -> Any:
        if self.classes is None:
            return RidgeCV(np.logspace(-4, 4, 17))
        grid = {"C": np.logspace(-3, 2, 6)}
        return GridSearchCV(LogisticRegression(max_iter=300), grid, scoring="neg_log_loss", cv=3)

    def _lightgbm(self) -> Any:
        return (LGBMClassifier if self.classes else LGBMRegressor)(importance_type="gain", n_jobs=1, verbose=-1)

    def _test(self, model: Any, x: Floats) -> float:
        with warnings.catch_warnings(action="ignore"):
            model.fit(x[: len(self.y)], self.y)
            predict = model.predict_proba if self.classes else model.predict
            return score(self.truth, predict(x[len(self.y) :]), self.classes)

    def _f(self) -> Floats:
        return np.asarray((f_classif if self.classes else f_regression)(self.scaled[: len(self.y)], self.y)[0])

    def _gain(self) -> Floats:
        return np.asarray(self._lightgbm().fit(self.raw[: len(self.y)], self.y).feature_importances_, dtype=float)

    def _lasso(self) -> Floats:
        """Return the penalty at which each feature first gets a weight."""
        x = self.scaled[: len(self.y)]
        if self.classes is None:
            penalties, _, weights = lars_path(x, (self.y - self.y.mean()).to_numpy(), method="lasso", max_iter=300)
            return np.asarray(np.where(weights != 0, penalties, 0).max(axis=1))
        entry = np.zeros(x.shape[1])
        for c in l1_min_c(x, self.y, loss="log") * np.logspace(0, 4, 60):
            for name in self.classes[len(self.classes) == 2 :]:
                model = LogisticRegression(l1_ratio=1, C=c, solver="liblinear", tol=1e-3, random_state=0)
                weights = np.abs(model.fit(x, self.y == name).coef_[0])
                entry = np.maximum(entry, np.where(weights > 0, (1 + 1e-3 * weights) / c, 0))
            if len(set(self.owners[entry > 0])) >= min(MOST_COLUMNS, len(set(self.owners))):
                break
        return entry
