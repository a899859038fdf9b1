"""Finds the built-in learner that is the same model as an estimator, and says how far the two may differ.

A twin only rules out candidates, and the estimator scores the rest. So whatever could part them by more than the
slack is a reason to go without one.
"""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from tandem.problem import Problem
from tandem.selection.sequential.table import Table, holds

_OF_CLASSES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced-accuracy",
    "f1": "f1",
    "f1_macro": "macro-f1",
    "neg_log_loss": "log-loss",
    "roc_auc": "roc-auc",
    "roc_auc_ovr": "roc-auc",
}
_OF_NUMBERS = {
    "r2": "r2",
    "neg_mean_absolute_error": "mae",
    "neg_mean_squared_error": "rmse",
    "neg_root_mean_squared_error": "rmse",
}

# Slacks are probabilities, or shares of the target's standard deviation.
_ROUNDING = 1e-6
_ROUNDING_OF_FLOAT32 = 1e-3
_WARM_START = 3e-3  # the built-in logistic regression only takes a few steps from the selection's model
_LEAST_RESIDUAL = 1e-3
_LEAST_PENALTY = 1e-8  # as a share of a column's sum of squares


@dataclass(frozen=True)
class Twin:
    """A built-in learner, with the fields of job.Twin."""

    type: str
    params: dict[str, Any]
    slack: float = _ROUNDING
    least_residual: float = 0


@dataclass(frozen=True)
class Rater:
    """A built-in learner that is a twin, or else ranks candidates for a shortlist."""

    table: Table
    settings: dict[str, Any]


@dataclass(frozen=True)
class _Case:
    model: Any
    scaled: bool
    table: Table
    largest: int
    """The most columns that the search will try at once."""


def find(problem: Problem, scoring: Any, largest: int) -> Rater | None:
    """Returns the twin of a problem whose scorer is named by scoring, if it has one."""
    model, scaled = _without_scaler(problem.estimator)
    if type(model) not in _KINDS or problem.params or problem.splits is None or not holds(problem.splits):
        return None
    free, twin_of = _KINDS[type(model)]
    table = Table.of(problem, problem.splits)
    if table is None or not _changed(model) <= free or np.isnan(table.values).any():
        return None
    metric = _metric(scoring, table)
    if metric is None or not _is_scaled_alike(table, model, scaled):
        return None
    twin = twin_of(_Case(model, scaled, table, largest))
    if twin is None:
        return None
    slack = twin.slack
    if problem.x.dtype.kind == "f" and problem.x.dtype.itemsize < 8:  # scikit-learn then computes in that precision
        slack = max(slack, _ROUNDING_OF_FLOAT32)
    settings = {
        "type": twin.type,
        "params": {"scale": "standard" if scaled else "none"} | twin.params,
        "metric": metric,
        "positive": 1 if len(table.classes) == 2 else None,
        "twin": {
            "slack": slack if len(table.classes) else slack * float(table.y.std()),
            "squared": scoring == "neg_mean_squared_error",
            "least_residual": twin.least_residual,
        },
    }
    return Rater(table, settings)


def ranker(problem: Problem, shortlist: int) -> Rater:
    """Returns the linear model that ranks the candidates of any estimator."""
    splits = problem.splits
    if splits is None or not holds(splits):
        fold = np.arange(problem.x.shape[0]) % 3
        splits = [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(3)]
    table = Table.of(problem, splits)
    if table is None:
        raise ValueError("shortlist needs numbers in X, and one class or number for each row in y: leave it out")
    kind, metric = ("logistic", "log-loss") if len(table.classes) else ("ridge", "rmse")
    return Rater(table, {"type": kind, "params": {"scale": "standard"}, "metric": metric, "shortlist": shortlist})


def _without_scaler(estimator: Any) -> tuple[Any, bool]:
    if type(estimator) is not Pipeline:
        return estimator, False
    *before, model = (step for _, step in estimator.steps)
    scaled = len(before) == 1 and type(before[0]) is StandardScaler and _changed(before[0]) <= {"copy"}
    return (model, scaled) if scaled or not before else (estimator, False)


def _changed(estimator: Any) -> set[str]:
    declared = inspect.signature(type(estimator)).parameters
    given = estimator.get_params(deep=False)
    return {name for name, value in given.items() if repr(value) != repr(declared[name].default)}


def _metric(scoring: Any, table: Table) -> str | None:
    """Returns Tandem's name for a score, unless some fold lacks what scikit-learn's needs."""
    if not isinstance(scoring, str):
        return None
    if not len(table.classes):
        varies = scoring != "r2" or all(np.ptp(table.y[scored]) > 0 for _, scored in table.splits)
        return _OF_NUMBERS.get(scoring) if varies else None
    needed = [train for train, _ in table.splits]
    if scoring != "accuracy":
        needed += [scored for _, scored in table.splits]
    if not all(np.bincount(table.y[rows], minlength=len(table.classes)).all() for rows in needed):
        return None
    if scoring in ("f1", "roc_auc") and len(table.classes) != 2 or scoring == "f1" and table.classes[1] != 1:
        return None
    return _OF_CLASSES.get(scoring)


def _is_scaled_alike(table: Table, model: Any, scaled: bool) -> bool:
    if sparse.issparse(table.x):
        return not scaled and type(model) in (MultinomialNB, BernoulliNB)
    if not scaled or type(model) in (LinearRegression, LinearDiscriminantAnalysis):  # which no scale changes
        return True
    # Tandem does not centre a column that is mostly zeros.
    nonzero = table.x[:, (table.x == 0).any(axis=0)] != 0
    return all((2 * nonzero[train].sum(axis=0) >= len(train)).all() for train, _ in table.splits)


def is_positive(value: Any) -> bool:
    return isinstance(value, Real) and 0 < float(value) < np.inf


def _least_squares(case: _Case) -> Twin | None:
    least = _LEAST_RESIDUAL
    deviations = case.table.x.std(axis=0)
    if not case.scaled and deviations.any():  # scikit-learn drops what is under a millionth of the largest direction
        least = max(least, 1e-5 * deviations.max() / deviations[deviations > 0].min())
    return Twin("ridge", {"penalty": 1e-12, "scale": "standard"}, least_residual=least) if least < 1 else None


def _ridge(case: _Case) -> Twin | None:
    if case.model.solver not in ("auto", "cholesky", "svd") or not is_positive(case.model.alpha):
        return None
    penalty = float(case.model.alpha)
    squares = len(case.table.y) * (1 if case.scaled else case.table.x.var(axis=0).max())
    is_lost_in_rounding = penalty < _LEAST_PENALTY * squares  # and so no cure for collinear columns
    return Twin("ridge", {"penalty": penalty}, least_residual=_LEAST_RESIDUAL if is_lost_in_rounding else 0)


def _lda(_: _Case) -> Twin:
    return Twin("lda", {"scale": "standard"}, least_residual=_LEAST_RESIDUAL)


def _logistic(case: _Case) -> Twin | None:
    if case.model.solver not in ("lbfgs", "newton-cg", "newton-cholesky") or not is_positive(case.model.C):
        return None
    margin, widest = 3, 0.1
    slack = max(_WARM_START, margin * _solver_error(case))
    return Twin("logistic", {"c": float(case.model.C)}, slack) if slack < widest else None


def _solver_error(case: _Case) -> float:
    """Measures how far from the optimum scikit-learn stops, on the columns that tell most and on the largest ones."""
    most_columns = 50
    train, scored = case.table.splits[0]
    x, y = case.table.x, case.table.y
    deviations = x.std(axis=0)
    between = np.std([x[y == label].mean(axis=0) for label in range(len(case.table.classes))], axis=0)
    orders = [np.argsort(-between / np.where(deviations > 0, deviations, 1)), np.argsort(-np.abs(x).max(axis=0))]
    exact = clone(case.model).set_params(solver="newton-cholesky", tol=1e-9, max_iter=100)
    error = 0.0
    for order in orders:
        part = x[:, order[: min(case.largest, most_columns)]]
        if case.scaled:
            part = StandardScaler().fit(part[train]).transform(part)
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            given, best = (clone(m).fit(part[train], y[train]).predict_proba(part[scored]) for m in (case.model, exact))
        if any(issubclass(warning.category, ConvergenceWarning) for warning in warned):
            return np.inf
        error = max(error, float(np.abs(given - best).max()))
    return error


def _neighbours(case: _Case) -> Twin | None:
    count = case.model.n_neighbors
    most = min(1000, *(len(train) for train, _ in case.table.splits))
    if not isinstance(count, Integral) or not 1 <= int(count) <= most or _may_tie(case.table.x):
        return None
    twin = Twin("knn", {"neighbors": int(count), "smoothing": 0})
    return replace(twin, slack=0) if len(case.table.classes) else twin  # votes are counted, and not rounded


def _may_tie(x: NDArray[np.float64]) -> bool:
    """Whether some column repeats a value or lies on a grid. Of equally near rows, each library picks its own."""
    gaps = np.sort(np.diff(np.sort(x, axis=0), axis=0), axis=0)
    repeated = np.diff(gaps, axis=0) <= 1e-9 * gaps[1:]
    return bool((gaps == 0).any() or (repeated.sum(axis=0) > 0.01 * len(x)).any())


def _gaussian(case: _Case) -> Twin | None:
    smoothing = case.model.var_smoothing
    return Twin("gaussian-nb", {"smoothing": float(smoothing)}) if is_positive(smoothing) else None


def _counts(case: _Case) -> Twin | None:
    is_multinomial = type(case.model) is MultinomialNB
    if case.scaled or not is_positive(case.model.alpha) or is_multinomial and (case.table.values < 0).any():
        return None
    return Twin("multinomial-nb" if is_multinomial else "bernoulli-nb", {"smoothing": float(case.model.alpha)})


_NEIGHBOURS = {"n_neighbors", "algorithm", "leaf_size", "n_jobs"}

# For each kind of estimator, the parameters that may differ from their defaults, and what finds its twin.
_KINDS: dict[type, tuple[set[str], Callable[[_Case], Twin | None]]] = {
    LinearRegression: ({"copy_X", "n_jobs"}, _least_squares),
    Ridge: ({"alpha", "solver", "copy_X", "random_state"}, _ridge),
    LogisticRegression: ({"C", "solver", "tol", "max_iter", "random_state", "n_jobs"}, _logistic),
    LinearDiscriminantAnalysis: ({"store_covariance"}, _lda),
    KNeighborsClassifier: (_NEIGHBOURS, _neighbours),
    KNeighborsRegressor: (_NEIGHBOURS, _neighbours),
    GaussianNB: ({"var_smoothing"}, _gaussian),
    MultinomialNB: ({"alpha"}, _counts),
    BernoulliNB: ({"alpha"}, _counts),
}
