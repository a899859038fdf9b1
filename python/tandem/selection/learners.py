"""Describes estimators as a plan's learners."""

import inspect
import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from tandem.selection.names import Labels

# The built-in learner that is the same model, and the one parameter that may differ from its default.
_BUILT_IN = {
    MultinomialNB: ("multinomial-nb", "alpha"),
    BernoulliNB: ("bernoulli-nb", "alpha"),
    GaussianNB: ("gaussian-nb", "var_smoothing"),
}

# The metrics that scikit-learn computes from predict.
_OF_PREDICTIONS = frozenset({"accuracy", "balanced-accuracy", "macro-f1", "f1", "mcc"})


class Learners:
    """Describes the learners of one plan, and notes the modules that the plugin must allow for them."""

    def __init__(self, labels: Labels, metric: str) -> None:
        self._labels, self._metric = labels, metric
        self.modules: set[str] = set()

    def describe(self, learner: Any) -> Any:
        """Takes a learner's type, its entry in a plan, or a scikit-learn estimator."""
        if isinstance(learner, str):
            return learner
        if isinstance(learner, Mapping):
            return self._entry(dict(learner))
        kind, is_kind = ("classifier", is_classifier) if self._labels.names else ("regressor", is_regressor)
        if not isinstance(learner, BaseEstimator) or not is_kind(learner):
            raise ValueError(f"the estimator {learner!r} is no scikit-learn {kind}")
        if type(learner) in _BUILT_IN:
            twin, parameter = _BUILT_IN[type(learner)]
            smoothing = getattr(learner, parameter)
            if _changed(learner).keys() <= {parameter} and isinstance(smoothing, Real) and float(smoothing) > 0:
                return {"type": twin, "smoothing": float(smoothing), "scale": "none"}
        self.modules.add("sklearn")
        entry = {"plugin": "sklearn", "name": type(learner).__name__, "scale": "none"}
        return entry | self._estimator(learner) | {"follow_predict": self._metric in _OF_PREDICTIONS}

    def _entry(self, entry: dict[str, Any]) -> dict[str, Any]:
        if entry.get("plugin") == "sklearn":
            self.modules.add("sklearn")
        if isinstance(weights := entry.get("class_weight"), Mapping):
            entry["class_weight"] = {self._labels.names[self._labels.code(c)]: weight for c, weight in weights.items()}
        return entry

    def _estimator(self, estimator: Any) -> dict[str, Any]:
        kind = type(estimator)
        if kind.__module__ == "__main__" or kind.__qualname__ != kind.__name__:
            raise ValueError(f"another process cannot import {kind.__qualname__}: define it at the top of a module")
        self.modules.add(kind.__module__.partition(".")[0])
        params = {name: self._value(value, name) for name, value in _changed(estimator).items()}
        return {"estimator": f"{kind.__module__}.{kind.__name__}", "params": params}

    def _value(self, value: Any, name: str) -> Any:
        match value:
            case np.generic() | np.ndarray():
                return self._value(value.tolist(), name)
            case bool() | str() | int() | float() if name in ("pos_label", "constant") and self._labels.names:
                return {"int": self._labels.code(value, name)}
            case None | bool() | str():
                return value
            case int():
                return {"int": value}
            case float() if math.isfinite(value):
                return {"float": value}
            case BaseEstimator():
                return self._estimator(value)
            case list() | tuple():
                return [self._value(item, name) for item in value]
            case dict() if name == "class_weight":  # the plugin knows the classes by their positions
                return {"pairs": [[self._labels.code(label), float(weight)] for label, weight in value.items()]}
            case dict() if all(isinstance(key, str) for key in value):
                return {key: self._value(item, name) for key, item in value.items()}
        raise ValueError(
            f"the estimator's parameter {name} holds {value!r}, which a plan cannot carry: "
            "it takes finite numbers, strings, estimators, and lists and dicts of those"
        )


def _changed(estimator: Any) -> dict[str, Any]:
    defaults = {name: declared.default for name, declared in inspect.signature(type(estimator)).parameters.items()}
    given = estimator.get_params(deep=False)
    return {name: value for name, value in given.items() if repr(value) != repr(defaults.get(name))}
