"""Selector's dealings with scikit-learn's conventions and with the tandem program."""

import json
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import r2_score
from sklearn.utils import RegressorTags, assert_all_finite
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from tandem.selection import program, tables
from tandem.selection.folds import Folds, PlanFolds
from tandem.selection.names import Columns, Labels

_LABEL, _WEIGHT = "(label)", "(weight)"


@dataclass(frozen=True)
class Data:
    """The arguments of fit, checked."""

    x: Any
    columns: Columns
    labels: Labels
    folds: Folds | PlanFolds
    weights: NDArray[np.float64] | None
    targets: NDArray[np.float64] | None
    """The numbers to predict, or None if y holds classes."""

    def write(self, folder: Path) -> dict[str, Any]:
        """Writes the table, and returns the keys of a plan that describe it."""
        rows, parts, split = self.folds.layout()
        x = self.x
        roles: dict[str, NDArray[Any]]
        data: dict[str, Any]
        if self.targets is None:
            roles = {_LABEL: np.array(self.labels.names)[self.labels.codes]}
            data = {"label": _LABEL, "similar_labels": "keep"}  # to scikit-learn, "a" and "A" are two classes
        else:
            roles, data = {_LABEL: self.targets}, {"target": _LABEL}
        # A column of numbers is taken as given, and not searched for row numbers or codes of missing values.
        if numbers := tables.numbers_among(x, self.columns.plain):
            data["types"] = dict.fromkeys(numbers, "number")
        if self.weights is not None:
            roles[_WEIGHT], data["weight"] = self.weights, _WEIGHT
        if rows is not None:
            x = x.iloc[rows] if tables.is_frame(x) else x[rows]
            roles = {name: values[rows] for name, values in roles.items()}
        data["path"] = tables.write(folder, x, self.columns.plain, roles | parts).name
        return {"data": data, "split": split | {"independent": True}, "refit": not self.folds.overlap}


class Base(ClassifierMixin, SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer that keeps the selected columns, and a classifier that uses them."""

    n_jobs: int | None
    verbose: int
    cluster: str | None
    support_: NDArray[np.bool_]

    def transform(self, X: Any) -> Any:
        """Returns the selected columns."""
        check_is_fitted(self)
        return super().transform(_with_text_names(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Returns the accuracy of predict, or in regression its R²."""
        predicted = self.predict(X)
        check_consistent_length(predicted, y)
        if self._regresses():
            return float(r2_score(y, predicted, sample_weight=sample_weight))
        return float(np.average(predicted == column_or_1d(y), weights=sample_weight))

    def _regresses(self) -> bool:
        raise NotImplementedError

    def _folds(self, x: Any, labels: Labels, groups: Any) -> Folds | PlanFolds:
        raise NotImplementedError

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        if self._regresses():
            tags.estimator_type, tags.classifier_tags, tags.regressor_tags = "regressor", None, RegressorTags()
        return tags

    def _check_x(self, x: Any, *, reset: bool) -> Any:
        """Returns an array, a CSR matrix or a DataFrame, whose values Tandem encodes."""
        return validate_data(
            self,
            _with_text_names(x),
            reset=reset,
            skip_check_array=tables.is_frame(x),
            accept_sparse="csr",
            ensure_all_finite="allow-nan",
        )

    def _check_data(self, given: Any, y: Any, groups: Any, fit_params: dict[str, Any]) -> Data:
        if self.__sklearn_is_fitted__():  # a fit that fails must not leave half of each
            del self.support_
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        if unknown := sorted(fit_params.keys() - {"sample_weight"}):
            raise ValueError(f"fit cannot hand {', '.join(unknown)} to the estimator: only sample_weight")
        x, weights = self._check_x(given, reset=True), fit_params.get("sample_weight")
        targets = None
        if self._regresses():
            targets = column_or_1d(y, dtype=np.float64, warn=True)
            assert_all_finite(targets, input_name="y")
            if len(targets) == 1:
                raise ValueError("y has 1 sample, and a regressor needs more")
            labels = Labels.of_numbers(len(targets))
        else:
            _refuse_fractions(y)
            labels = Labels.of(y)
            self.classes_ = labels.classes
        check_consistent_length(x, labels.codes, weights, groups)
        return Data(
            x,
            Columns(given if hasattr(given, "columns") else x),
            labels,
            self._folds(x, labels, groups),
            None if weights is None else column_or_1d(weights, dtype=np.float64),
            targets,
        )

    def _run(self, data: Data, plan: dict[str, Any], modules: Collection[str], plugins: Any = None) -> dict[str, bytes]:
        """Runs a plan to its end, sets result_, and returns the files of the job's folder."""
        if self.cluster is not None and self.n_jobs not in (None, 1, -1):
            raise ValueError("n_jobs has no say on a cluster, whose workers set their own threads: leave it out")
        with TemporaryDirectory(prefix="tandem-") as name:
            scratch, out = Path(name), Path(name, "out")
            written = data.write(scratch)
            plan = plan | written | {"name": "selection", "data": plan.get("data", {}) | written["data"]}
            (scratch / "plan.json").write_text(json.dumps(plan, ensure_ascii=False, default=_plain), encoding="utf-8")
            command: list[str | Path] = ["submit", "--wait", f"--coordinators={self.cluster}"]
            if self.cluster is None:
                command = ["run", f"--threads={effective_n_jobs(self.n_jobs)}"]
                command += program.plugin_flags(scratch, modules, plugins)
            table = scratch / written["data"]["path"]
            program.call(*command, scratch / "plan.json", "--out", out, table=table, verbose=self.verbose > 0)
            paths = (path.relative_to(out) for path in out.rglob("*") if path.is_file())
            files = {path.as_posix(): (out / path).read_bytes() for path in paths if path.parts[0] != "state"}
        self.result_ = json.loads(files["result.json"])
        if not data.folds.overlap:  # Tandem would see the repeated rows as a leak
            for warning in self.result_.get("warnings", []):
                warnings.warn(warning, program.TandemWarning, stacklevel=3)
        return files


def _refuse_fractions(y: Any) -> None:
    values = np.asarray(y)
    if values.dtype.kind == "f" and np.isfinite(values).all() and (values % 1).any():
        raise ValueError('y is continuous, and so holds no classes: to predict the number, give metric="rmse"')


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a plan cannot carry {value!r}: give numbers, strings, lists and dicts")


def _with_text_names(x: Any) -> Any:
    """Scikit-learn checks and reports the names of columns only if all are strings."""
    if not tables.is_frame(x) or list(x.columns) == list(range(x.shape[1])):
        return x
    return x if all(type(name) is str for name in x.columns) else x.set_axis([str(name) for name in x.columns], axis=1)
