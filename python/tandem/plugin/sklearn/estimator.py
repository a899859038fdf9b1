"""Fits a scikit-learn classifier or regressor so that the same problem always gives the same model."""

import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from threadpoolctl import ThreadpoolController

from tandem.plugin.learner import Problem
from tandem.plugin.sklearn import saving
from tandem.plugin.sklearn.allowed import Allowed
from tandem.plugin.sklearn.build import build
from tandem.plugin.sklearn.shares import class_shares

_DENSE_SHARE = 0.1  # of entries that are not zero, above which a dense matrix is the faster
_ALWAYS_DENSE_CELLS = 2**22  # some estimators take sparse data only with certain parameters
_MOST_DENSE_CELLS = 2**28
_LEAD = 1e-9


@dataclass(frozen=True)
class Fitted:
    """An estimator that knows the classes with training rows as 0, 1, 2…"""

    estimator: Any
    present: NDArray[np.bool_]
    sparse: bool
    allowed: Allowed
    follow_predict: bool
    converged: bool = True

    def probabilities(self, x: csr_array) -> NDArray[np.float64]:
        result = np.zeros((x.shape[0], len(self.present)))
        rows = max(1, _MOST_DENSE_CELLS // 16 // x.shape[1]) if not self.sparse else x.shape[0]
        with repeatable(0):
            for start in range(0, x.shape[0], rows):
                batch = x[start : start + rows]
                result[start : start + rows, self.present] = self._shares(batch if self.sparse else batch.toarray())
        return result

    def _shares(self, x: Any) -> Any:
        if len(self.present) == 1:  # regression
            return np.reshape(self.estimator.predict(x), (-1, 1))
        shares = class_shares(self.estimator, x, int(self.present.sum()))
        return _put_ahead(shares, self.estimator.predict(x)) if self.follow_predict else shares

    def save(self) -> bytes:
        return saving.dumps((self.estimator, self.present, self.sparse), self.allowed)


class Estimator:
    """The learner of {estimator: NAME, params: {…}}."""

    def __init__(self, params: dict[str, Any], allowed: Allowed) -> None:
        self._allowed = allowed
        self._follow_predict = params.get("follow_predict", False)
        if not isinstance(self._follow_predict, bool):
            raise ValueError("follow_predict must be true or false")
        self._template = build({key: value for key, value in params.items() if key != "follow_predict"}, allowed)
        if not is_classifier(self._template) and not is_regressor(self._template):
            raise ValueError(f"{params['estimator']} is not a classifier, nor a regressor")
        self._takes_sparse = get_tags(self._template).input_tags.sparse
        self._threads = ThreadpoolController()
        self._known_to_save = False

    def fit(self, problem: Problem) -> Fitted:
        regression = problem.targets is not None
        if regression != is_regressor(self._template):
            kind, fitting = ("a number", "regressor") if regression else ("classes", "classifier")
            raise ValueError(f"the job predicts {kind}, and {type(self._template).__name__} is no {fitting}")
        present = np.bincount(problem.labels, minlength=problem.classes) > 0
        y = np.cumsum(present)[problem.labels] - 1 if problem.targets is None else problem.targets.copy()
        seed = problem.seed % 2**32
        if (y == y[0]).all() or _all_rows_equal(problem.x):  # many estimators fail when there is nothing to learn
            constant = DummyRegressor() if regression else DummyClassifier()
            constant.fit(problem.x, y, sample_weight=problem.weights)
            return Fitted(constant, present, True, self._allowed, self._follow_predict)

        estimator, sparse = _seeded(self._template, seed), self._stays_sparse(problem.x)
        if not present.all():
            _renumber_classes(estimator, present)
        weights = {} if problem.weights is None else {_weight_param(estimator): problem.weights.copy()}
        with self._threads.limit(limits=1), repeatable(seed) as warned:
            estimator.fit(problem.x if sparse else problem.x.toarray(), y, **weights)
        if not self._known_to_save:  # a run should fail at its first fit, not at its last
            saving.check(estimator, self._allowed)
            self._known_to_save = True
        converged = not any(issubclass(warning.category, ConvergenceWarning) for warning in warned)
        return Fitted(estimator, present, sparse, self._allowed, self._follow_predict, converged)

    def load(self, data: bytes) -> Fitted:
        estimator, present, sparse = saving.loads(data, self._allowed)
        return Fitted(estimator, present, sparse, self._allowed, self._follow_predict)

    def _stays_sparse(self, x: csr_array) -> bool:
        cells = x.shape[0] * x.shape[1]
        if cells > _MOST_DENSE_CELLS and not self._takes_sparse:
            raise ValueError(
                f"{type(self._template).__name__} needs a dense matrix, and {x.shape[0]} rows of {x.shape[1]} features "
                "are over 2 GiB: choose an estimator that takes sparse data, or fewer columns"
            )
        worthwhile = cells > _ALWAYS_DENSE_CELLS and x.nnz < _DENSE_SHARE * cells
        return bool(self._takes_sparse and (worthwhile or cells > _MOST_DENSE_CELLS))


def _put_ahead(shares: Any, predicted: Any) -> Any:
    """Lifts each row's predicted class just above any rival that is level with it, or ahead."""
    shares, rows = np.array(shares, np.float64), np.arange(len(predicted))
    level = (shares >= shares[rows, predicted][:, None]).sum(axis=1) > 1
    shares[level, predicted[level]] = shares[level].max(axis=1) + _LEAD
    shares[level] /= shares[level].sum(axis=1, keepdims=True)
    return shares


def _all_rows_equal(x: csr_array) -> bool:
    lengths = np.diff(x.indptr)
    if (lengths != lengths[0]).any():
        return False
    indices, values = (entries.reshape(len(lengths), lengths[0]) for entries in (x.indices, x.data))
    return bool((indices == indices[0]).all() and (values == values[0]).all())


def _seeded(template: Any, seed: int) -> Any:
    estimator = clone(template)
    for key, value in estimator.get_params().items():
        name = key.rpartition("__")[2]
        if name == "random_state" and value is None:
            estimator.set_params(**{key: seed})
        elif name == "n_jobs" and value is not None:
            estimator.set_params(**{key: 1})
    return estimator


def _renumber_classes(estimator: Any, present: NDArray[np.bool_]) -> None:
    """Has the parameters that name classes skip those without training rows, as the labels do."""
    number = {int(label): position for position, label in enumerate(np.flatnonzero(present))}
    for key, value in estimator.get_params().items():
        name = key.rpartition("__")[2]
        if name == "class_weight" and isinstance(value, dict):
            weights = {number[label]: weight for label, weight in value.items() if label in number}
            estimator.set_params(**{key: weights})
        elif name in ("pos_label", "constant") and isinstance(value, int):
            estimator.set_params(**{key: number.get(value, -1)})  # which the estimator refuses


def _weight_param(estimator: Any) -> str:
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_param(last)}"
    return "sample_weight"


@contextmanager
def repeatable(seed: int) -> Iterator[list[warnings.WarningMessage]]:
    """Seeds the global generators, keeps joblib on this thread and collects warnings."""
    random.seed(seed)
    np.random.seed(seed)
    with joblib.parallel_config(backend="sequential"), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", ConvergenceWarning)
        yield warned
