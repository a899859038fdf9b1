"""The selector with the parameters and attributes of mlxtend's."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
from sklearn.model_selection import cross_val_score
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, check_non_negative, has_fit_parameter

from tandem.selection.base import Base, Data
from tandem.selection.learners import Learners
from tandem.selection.names import Columns
from tandem.selection.program import TandemWarning

_METRICS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced-accuracy",
    "f1_macro": "macro-f1",
    "neg_log_loss": "log-loss",
    "roc_auc": "roc-auc",
    "roc_auc_ovr": "roc-auc",
}


class SequentialFeatureSelector(MetaEstimatorMixin, Base):  # type: ignore[misc]
    """Sequential selection for a scikit-learn classifier, in place of mlxtend's class of this name.

    The parameters mean what they do there, and a value that Tandem cannot honour is a ValueError.
    With cluster, the addresses of some coordinators, the search runs on their workers.

    After fit there are k_feature_idx_, k_feature_names_, k_score_ and subsets_ as in mlxtend,
    estimator_, which is trained on the selected columns of all rows, and Tandem's result_.
    """

    def __init__(
        self,
        estimator: Any,
        k_features: int | tuple[int, int] | str = 1,
        forward: bool = True,
        floating: bool = False,
        verbose: int = 0,
        scoring: str | None = None,
        cv: Any = 5,
        n_jobs: int | None = 1,
        pre_dispatch: str = "2*n_jobs",
        clone_estimator: bool = True,
        fixed_features: Any = None,
        feature_groups: Any = None,
        *,
        cluster: str | None = None,
    ) -> None:
        self.estimator = estimator
        self.k_features = k_features
        self.forward = forward
        self.floating = floating
        self.verbose = verbose
        self.scoring = scoring
        self.cv = cv
        self.n_jobs = n_jobs
        self.pre_dispatch = pre_dispatch
        self.clone_estimator = clone_estimator
        self.fixed_features = fixed_features
        self.feature_groups = feature_groups
        self.cluster = cluster

    def fit(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Self:
        """Selects, and trains estimator_. The groups go to cv, and the one fit parameter is sample_weight."""
        if not isinstance(self.estimator, BaseEstimator):
            raise ValueError("estimator must be one of scikit-learn's kind: tandem.Selector takes Tandem's learners")
        data = self._check_data(X, y, groups, fit_params)
        metric = self._check_parameters(data)
        members = self._members(data.columns)
        fixed = self._fixed(data.columns, members)
        least, most = self._size_range(max(len(fixed), 1), len(members))

        names = [data.columns.plain[group[0]] for group in members]
        listed = [
            {"name": name, "columns": [data.columns.plain[column] for column in group]}
            for name, group in zip(names, members, strict=True)
        ]
        search: dict[str, Any] = {"floating": "mlxtend" if self.floating else "none"}
        search |= {"max_groups": most} if self.forward else {"min_groups": least}
        if fixed:
            search["keep"] = [names[group] for group in fixed]
        learners = Learners(data.labels, metric)
        plan = {
            "groups": listed if self.forward else listed[::-1],  # of equals, mlxtend adds the first, but drops the last
            "learners": [learners.describe(self.estimator)],
            "strategies": ["sffs" if self.forward else "sbfs"],
            "metric": metric,
            "search": search,
        }
        if self.forward and self.feature_groups is None:
            del plan["groups"]  # they are the default, and very many would pass a plan's limit
        self._run(data, plan, learners.modules)

        columns_of, sizes = dict(zip(names, members, strict=True)), self.result_["runs"][0]["sizes"]
        self.subsets_ = {
            len(size["groups"]): self._subset(data, sorted(c for name in size["groups"] for c in columns_of[name]))
            for size in (sizes if self.forward else reversed(sizes))
        }
        chosen = self.subsets_[self._best_size(least, most)]
        self.k_feature_idx_, self.k_feature_names_ = chosen["feature_idx"], chosen["feature_names"]
        self.k_score_ = chosen["avg_score"]
        x = data.x[:, list(self.k_feature_idx_)]
        self.estimator_ = clone(self.estimator).fit(x, self._target(data), **_weighing(data))
        self.support_ = np.isin(np.arange(self.n_features_in_), self.k_feature_idx_)
        return self

    def predict(self, X: Any) -> Any:
        """Returns the classes that estimator_ gives the selected columns."""
        x = self._selected(X)
        predicted = self.estimator_.predict(x)
        return predicted if self._has_plain_labels() else self.classes_[predicted]

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        """Returns each row's probabilities, in the order of classes_."""
        x = self._selected(X)
        return self.estimator_.predict_proba(x)

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        """Returns the margins of estimator_."""
        x = self._selected(X)
        return self.estimator_.decision_function(x)

    def get_metric_dict(self, confidence_interval: float = 0.95) -> dict[int, dict[str, Any]]:
        """Returns subsets_ with the spread of each size's scores, as mlxtend's plots take it."""
        check_is_fitted(self)
        metrics = {}
        for size, subset in self.subsets_.items():
            scores = subset["cv_scores"]
            error = stats.sem(scores)
            bound = error * stats.t.ppf((1 + confidence_interval) / 2, len(scores))
            metrics[size] = subset | {"ci_bound": bound, "std_dev": np.std(scores), "std_err": error}
        return metrics

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator).input_tags
        tags.input_tags.sparse, tags.input_tags.positive_only = inner.sparse, inner.positive_only
        return tags

    def _check_x(self, x: Any, *, reset: bool) -> Any:
        checked, tags = super()._check_x(x, reset=reset), self.__sklearn_tags__().input_tags
        if hasattr(checked, "tocsr") and not tags.sparse:
            raise TypeError(f"{type(self.estimator).__name__} takes no sparse data: give it a dense X")
        if tags.positive_only:
            check_non_negative(checked, type(self.estimator).__name__)
        return checked

    def _check_parameters(self, data: Data) -> str:
        """Refuses what Tandem cannot do, and returns its name for the scoring."""
        if self.pre_dispatch != "2*n_jobs":
            raise ValueError("pre_dispatch has no meaning here, as Tandem's threads share the data: leave it out")
        if not self.clone_estimator:
            raise ValueError("clone_estimator=False is not possible: Tandem trains copies, in other processes")
        if data.weights is not None and not has_fit_parameter(self.estimator, "sample_weight"):
            raise ValueError(f"{type(self.estimator).__name__} takes no sample_weight: leave it out")
        scoring = self.scoring or "accuracy"
        if not isinstance(scoring, str) or scoring not in _METRICS:
            raise ValueError(f"scoring={scoring!r} is not a metric of Tandem's: choose from {', '.join(_METRICS)}")
        if scoring == "roc_auc" and len(self.classes_) > 2:
            raise ValueError("scoring='roc_auc' is for two classes: choose roc_auc_ovr")
        if _METRICS[scoring] in ("macro-f1", "roc-auc") and len(data.folds.splits) > 1:
            message = f"the search goes by one {scoring} over all folds, where mlxtend averages the folds' own"
            warnings.warn(message, TandemWarning, stacklevel=3)
        return _METRICS[scoring]

    def _members(self, columns: Columns) -> list[list[int]]:
        everything = list(range(len(columns.given)))
        if self.feature_groups is None:
            return [[column] for column in everything]
        members = [[columns.find(column, "feature_groups") for column in group] for group in self.feature_groups]
        if not all(members) or sorted(column for group in members for column in group) != everything:
            raise ValueError("feature_groups must hold each column of X exactly once, and no empty group")
        return members

    def _fixed(self, columns: Columns, members: list[list[int]]) -> list[int]:
        given = () if self.fixed_features is None else self.fixed_features
        fixed = {columns.find(column, "fixed_features") for column in given}
        groups = [i for i, group in enumerate(members) if fixed.intersection(group)]
        if not all(fixed.issuperset(members[group]) for group in groups):
            raise ValueError("fixed_features has only a part of one of feature_groups: fix the whole group")
        return groups

    def _size_range(self, least: int, most: int) -> tuple[int, int]:
        given: Any = self.k_features
        if isinstance(given, str) and given in ("best", "parsimonious"):
            return least, most
        pair = given if isinstance(given, tuple | list) else (given, given)
        if len(pair) == 2 and all(isinstance(k, Integral) for k in pair) and least <= pair[0] <= pair[1] <= most:
            return int(pair[0]), int(pair[1])
        raise ValueError(
            f"k_features={self.k_features!r} must be from {least} to {most}, a pair (min, max) of such numbers, "
            "'best' or 'parsimonious'"
        )

    def _subset(self, data: Data, columns: list[int]) -> dict[str, Any]:
        """Scores each fold on its own, which the search does not."""
        scores = cross_val_score(
            self.estimator,
            data.x[:, columns],
            self._target(data),
            scoring=self.scoring or "accuracy",
            cv=data.folds.splits,
            params=_weighing(data),
        )
        return {
            "feature_idx": tuple(columns),
            "feature_names": tuple(data.columns.given[column] for column in columns),
            "cv_scores": scores,
            "avg_score": np.nanmean(scores),
        }

    def _best_size(self, least: int, most: int) -> int:
        mean = {size: subset["avg_score"] for size, subset in self.subsets_.items() if least <= size <= most}
        best = max(mean, key=mean.__getitem__)
        if self.k_features == "parsimonious":  # mlxtend's allowance is the deviation over the number of folds
            for size in mean:
                scores = self.subsets_[size]["cv_scores"]
                if size < best and mean[size] >= mean[best] - np.std(scores) / len(scores):
                    best = size
        return best

    def _has_plain_labels(self) -> bool:
        """Whether scikit-learn's estimators take the labels as they are."""
        return self.classes_.dtype.kind in "biuf" or all(isinstance(label, str) for label in self.classes_)

    def _target(self, data: Data) -> NDArray[Any]:
        return self.classes_[data.labels.codes] if self._has_plain_labels() else data.labels.codes

    def _selected(self, x: Any) -> Any:
        check_is_fitted(self)
        return self._check_x(x, reset=False)[:, np.flatnonzero(self.support_)]


def _weighing(data: Data) -> dict[str, Any]:
    return {} if data.weights is None else {"sample_weight": data.weights}
