"""Gives each class a share of each row, from whatever a fitted classifier offers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.pipeline import Pipeline

# Where a fitted wrapper keeps the estimator whose decision values it passes on.
_WRAPPED = ("best_estimator_", "final_estimator_", "estimator_")


def class_shares(estimator: Any, x: Any, classes: int) -> Any:
    """Returns a column for each of the classes 0, 1, 2…, in rows that sum to 1."""
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(x)
    if hasattr(estimator, "decision_function"):
        return _from_margins(estimator, x, classes)
    return np.eye(classes)[estimator.predict(x)]


def _from_margins(estimator: Any, x: Any, classes: int) -> Any:
    source = _innermost(estimator)
    with _by_class(source):
        margins = np.reshape(estimator.decision_function(x), (x.shape[0], -1))
    if classes == 2 and margins.shape[1] == 1:
        return softmax(np.column_stack([np.zeros_like(margins), margins]), axis=1)
    if margins.shape[1] != classes:
        return np.eye(classes)[estimator.predict(x)]
    shares = softmax(margins, axis=1)
    if not type(source).__module__.startswith("sklearn."):
        # The count proves nothing: three classes make three pairs. So the columns must also agree with predict.
        predicted = estimator.predict(x)
        contradicted = margins[np.arange(len(predicted)), predicted] < margins.max(axis=1)
        shares[contradicted] = np.eye(classes)[predicted[contradicted]]
    return shares


@contextmanager
def _by_class(source: Any) -> Iterator[None]:
    """Has an SVC sum its pairs' votes by class. That is undone, or a model's saved bytes would depend on its use."""
    by_pair = getattr(source, "decision_function_shape", None) == "ovo"
    if by_pair:
        source.decision_function_shape = "ovr"
    try:
        yield
    finally:
        if by_pair:
            source.decision_function_shape = "ovo"


def _innermost(estimator: Any) -> Any:
    if isinstance(estimator, Pipeline):
        return _innermost(estimator.steps[-1][1])
    for name in _WRAPPED:
        if hasattr(estimator, name):
            return _innermost(getattr(estimator, name))
    return estimator
