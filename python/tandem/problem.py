"""How a subset of columns is scored. Worker processes load this module, so it imports nothing of Tandem's."""

import json
import pickle
import sys
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.utils import _safe_indexing, get_tags

Subset = tuple[int, ...]
"""The numbers of some groups of columns, ascending."""
Scores = NDArray[np.float64]
Splits = list[tuple[NDArray[np.intp], NDArray[np.intp]]]


@dataclass(frozen=True)
class Problem:
    """An estimator, a scorer, and the rows that they are tried on."""

    estimator: Any
    scorer: Any
    x: Any
    y: Any
    members: list[list[int]]
    """The columns of each group."""
    splits: Splits | None
    """The training and scored rows of each fold. None trains the estimator itself on all rows, and scores them."""
    params: dict[str, Any]
    skips_failed_folds: bool
    """Whether a fold without a score is left out of the mean, as in mlxtend, or spoils it, as in scikit-learn."""
    config: dict[str, Any] = field(default_factory=sklearn.get_config)

    def columns(self, subset: Subset) -> list[int]:
        return sorted(column for group in subset for column in self.members[group])

    def scores(self, subset: Subset) -> Scores:
        """Returns the score of each fold, as cross_val_score does."""
        x = self.x[:, self.columns(subset)]
        with sklearn.config_context(**self.config):
            if self.splits is None:
                self.estimator.fit(x, self.y, **self.params)
                return np.array([self.scorer(self.estimator, x, self.y)], np.float64)
            if (scores := self._quick_scores(x, self.splits)) is not None:
                return scores
            return self._plain_scores(x, error_score=np.nan)

    def raise_failure(self, subset: Subset) -> None:
        """Raises the error that left a subset without a score, if there was one."""
        if self.splits is not None:
            with sklearn.config_context(**self.config):
                self._plain_scores(self.x[:, self.columns(subset)], error_score="raise")

    def mean(self, scores: Scores) -> float:
        missing = np.isnan(scores)
        if self.skips_failed_folds and missing.any() and not missing.all():
            return float(np.nanmean(scores))
        return float(scores.mean())

    def _plain_scores(self, x: Any, error_score: float | str) -> Scores:
        scores = cross_val_score(
            self.estimator, x, self.y, scoring=self.scorer, cv=self.splits, params=self.params, error_score=error_score
        )
        return np.asarray(scores, np.float64)

    def _quick_scores(self, x: Any, splits: Splits) -> Scores | None:
        """Spares the usual case the cost of _plain_scores, which rivals that of a small fit. Otherwise returns None."""
        try:
            if self.params or self.y is None or get_tags(self.estimator).input_tags.pairwise:
                return None
            scores = []
            for train, scored in splits:
                model = clone(self.estimator)
                model.fit(x[train], _rows(self.y, train))
                scores.append(float(self.scorer(model, x[scored], _rows(self.y, scored))))
        except Exception:  # scikit-learn knows what to make of it
            return None
        return np.array(scores)

    def dumps(self) -> bytes:
        """Returns a line that names what can load the pickle, and then the pickle."""
        return json.dumps(_versions()).encode() + b"\n" + bytes(cloudpickle.dumps(self))

    @staticmethod
    def loads(data: bytes) -> "Problem":
        """Is the inverse of dumps, and runs whatever code the bytes hold."""
        line, _, pickled = data.partition(b"\n")
        for name, theirs in json.loads(line).items():
            if theirs != (ours := _versions().get(name)):
                raise ValueError(f"the job was made with {name} {theirs}, and this worker has {ours}: make them equal")
        try:
            problem: Problem = pickle.loads(pickled)
        except ImportError as missing:
            raise ValueError(f"the job needs the module {missing.name}: install it beside the plugin") from missing
        return problem


def _rows(y: Any, rows: NDArray[np.intp]) -> Any:
    return y[rows] if isinstance(y, np.ndarray) else _safe_indexing(y, rows)


def _versions() -> dict[str, str]:
    return {"Python": "{}.{}".format(*sys.version_info), "scikit-learn": sklearn.__version__}
