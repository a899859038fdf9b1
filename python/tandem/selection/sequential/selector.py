"""The selector with the parameters and attributes of mlxtend's."""

import sys
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from sklearn import get_config
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import accuracy_score, get_scorer, r2_score
from sklearn.utils import get_tags, indexable, metadata_routing
from sklearn.utils._set_output import _get_output_config
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from tandem.problem import Problem, Scores, Subset
from tandem.selection.names import Labels
from tandem.selection.sequential import sizes
from tandem.selection.sequential.base import Searching, no_score_error
from tandem.selection.sequential.search import Rules


def _if_estimator_has(method: str) -> Any:
    return available_if(lambda self: hasattr(self.estimator, method))


def _are_odd(labels: Any) -> bool:
    """Whether some labels are neither numbers nor strings, as dates and enums are."""
    is_vector = isinstance(labels, np.ndarray) and labels.ndim == 1
    return is_vector and labels.dtype.kind in "OMm" and not all(isinstance(label, str) for label in labels)


class SequentialFeatureSelector(Searching, MetaEstimatorMixin, SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Sequential selection for any estimator, in place of mlxtend's class of this name.

    The parameters up to feature_groups mean what they do there. Of the others,

    - tol ends the search before a step that gains less, once k_features allows the size;
    - shortlist has a linear model rank each step's candidates, and the estimator score only that many;
    - checkpoint is a folder from which the same fit resumes;
    - twin=False keeps a built-in learner that is the same model from ruling out candidates;
    - cluster is the addresses of some coordinators, whose workers then score;
    - fit_timeout is the longest that they may take over one subset, in seconds.

    After fit there are k_feature_idx_, k_feature_names_, k_score_, subsets_ and interrupted_ as in mlxtend;
    estimator_, which is trained on the selected columns of all rows; and twin_, the built-in learner's name or None.
    """

    # The splitter says whether it wants the groups.
    __metadata_request__fit = {"groups": metadata_routing.UNUSED}

    # For selectors that were pickled without them.
    tol: float | None = None
    shortlist = checkpoint = fit_timeout = None
    twin = True

    def __init__(
        self,
        estimator: Any,
        k_features: int | tuple[int, int] | str = 1,
        forward: bool = True,
        floating: bool = False,
        verbose: int = 0,
        scoring: Any = None,
        cv: Any = 5,
        n_jobs: int | None = 1,
        pre_dispatch: int | str = "2*n_jobs",
        clone_estimator: bool = True,
        fixed_features: Any = None,
        feature_groups: Any = None,
        *,
        tol: float | None = None,
        shortlist: int | None = None,
        checkpoint: str | Path | None = None,
        twin: bool = True,
        cluster: str | None = None,
        fit_timeout: float | None = None,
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
        self.tol = tol
        self.shortlist = shortlist
        self.checkpoint = checkpoint
        self.twin = twin
        self.cluster = cluster
        self.fit_timeout = fit_timeout

    def fit(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Self:
        """Selects, and trains estimator_. After Ctrl-C it returns with the best subset so far."""
        self._forget()
        if y is None and get_tags(self).target_tags.required:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        x, y = indexable(self._matrix(X, reset=True), self._target(y))
        names = list(X.columns) if hasattr(X, "columns") else None
        members = sizes.members(self.feature_groups, names, x.shape[1])
        keep = sizes.fixed_groups(self.fixed_features, names, members)
        allowed = sizes.size_range(self.k_features, max(len(keep), 1), len(members))
        scorer = self._scorer()
        split_params, fold_params, own_params = self._route(groups, fit_params)
        splits = self._splits(x, y, split_params) if self.cv else None
        problem = Problem(
            clone(self.estimator) if self.clone_estimator else self.estimator,
            scorer,
            x,
            y,
            members,
            splits,
            own_params if splits is None else fold_params,
            skips_failed_folds=True,
        )
        search = self._search(problem, self._rules(allowed, keep), self.pre_dispatch)
        self.twin_ = search.twin
        self.interrupted_ = False
        self.subsets_: dict[int, dict[str, Any]] = {}

        def found(subset: Subset, scores: Scores) -> None:
            columns = tuple(problem.columns(subset))
            self.subsets_[len(subset)] = {
                "feature_idx": columns,
                "cv_scores": scores,
                "avg_score": np.float64(problem.mean(scores)),
                "feature_names": tuple(str(column) if names is None else names[column] for column in columns),
            }
            self._choose(allowed)

        try:
            search.run(found)
            if sizes.best_size(self.subsets_, allowed, parsimonious=False) not in allowed:
                raise no_score_error()
            self._train(problem, own_params)
        except KeyboardInterrupt:
            if not hasattr(self, "support_"):
                raise
            self.interrupted_ = True
            print("Interrupted: the selector holds the best subset so far.", file=sys.stderr)
        except BaseException:
            self._forget()
            raise
        return self

    def fit_transform(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Any:
        """Selects, and returns the selected columns."""
        return self.fit(X, y, groups, **fit_params).transform(X)

    def finalize_fit(self) -> None:
        """Only checks that there is a selection. mlxtend needs this call after Ctrl-C."""
        check_is_fitted(self)

    def transform(self, X: Any) -> Any:
        """Returns the selected columns, whatever they hold."""
        selected = self._selected(X)
        if hasattr(X, "iloc") and _get_output_config("transform", self)["dense"] == "pandas":
            return X.iloc[:, list(self.k_feature_idx_)]  # which keeps each column's type
        return selected

    @_if_estimator_has("predict")  # type: ignore[untyped-decorator]
    def predict(self, X: Any) -> Any:
        """Returns what estimator_ predicts from the selected columns."""
        predicted = self._trained().predict(self._selected(X))
        return self.classes_[predicted] if _are_odd(getattr(self, "classes_", None)) else predicted

    @_if_estimator_has("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        """Returns each row's probabilities, in the order of classes_."""
        return self._trained().predict_proba(self._selected(X))

    @_if_estimator_has("decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        """Returns the margins of estimator_."""
        return self._trained().decision_function(self._selected(X))

    @_if_estimator_has("predict")  # type: ignore[untyped-decorator]
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Returns the accuracy of predict, or for numbers its R²."""
        predicted = self.predict(X)
        if _are_odd(predicted):
            return float(np.average(predicted == np.asarray(y), weights=sample_weight))
        measure = accuracy_score if hasattr(self, "classes_") else r2_score
        return float(measure(y, predicted, sample_weight=sample_weight))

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

    @property
    def fitted(self) -> bool:
        """Whether fit has run to its end, as in mlxtend."""
        return hasattr(self, "estimator_")

    @property
    def named_estimators(self) -> list[tuple[str, Any]]:
        """The estimator under the name of its class, as in mlxtend."""
        return [(type(self.estimator).__name__.lower(), self.estimator)]

    def set_params(self, **params: Any) -> Self:
        """Also takes mlxtend's names for the estimator's parameters, such as svc__C for estimator__C."""
        prefix = self.named_estimators[0][0] + "__"
        renamed = {
            "estimator__" + name.removeprefix(prefix) if name.startswith(prefix) else name: value
            for name, value in params.items()
        }
        super().set_params(**renamed)
        return self

    def get_metadata_routing(self) -> Any:
        """Adds the weights of score to the routes of fit."""
        return super().get_metadata_routing().add_self_request(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.no_validation = True  # the estimator decides which values it takes
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        if not hasattr(self.estimator, "__sklearn_tags__"):
            return tags
        inner = get_tags(self.estimator)
        tags.estimator_type = inner.estimator_type
        tags.target_tags = inner.target_tags
        tags.classifier_tags = inner.classifier_tags
        tags.regressor_tags = inner.regressor_tags
        for own in filter(None, [tags.classifier_tags, tags.regressor_tags]):
            own.poor_score = True  # k_features may leave out what the estimator needs
        tags.input_tags.sparse = inner.input_tags.sparse
        tags.input_tags.allow_nan = inner.input_tags.allow_nan
        tags.input_tags.positive_only = inner.input_tags.positive_only
        return tags

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def _forget(self) -> None:
        """Drops all that a fit has learnt, so that one that fails leaves nothing to be taken for its result."""
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)

    def _scorer(self) -> Any:
        scoring = self._score_name()
        if scoring is None:
            raise sizes.ParameterError(
                "the estimator is no classifier or regressor: give scoring, or use tandem.Selector"
            )
        if not isinstance(scoring, str):
            return scoring
        scorer = get_scorer(scoring)
        if get_config()["enable_metadata_routing"]:  # a name cannot ask for weights, so they weigh training alone
            scorer.set_score_request(sample_weight=False)
        return scorer

    def _rules(self, allowed: range, keep: list[int]) -> Rules:
        if self.tol is not None and not (isinstance(self.tol, Real) and np.isfinite(float(self.tol))):
            raise ValueError(f"tol must be None or a finite number, not {self.tol!r}")
        first, last = (allowed[0], allowed[-1]) if self.forward else (allowed[-1], allowed[0])
        tol = None if self.tol is None else float(self.tol)
        return Rules(not self.forward, last, bool(self.floating), keep, tol, tol_from=first, remove_last=True)

    def _choose(self, allowed: range) -> None:
        size = sizes.best_size(self.subsets_, allowed, parsimonious=self.k_features == "parsimonious")
        if size is not None:
            self.k_feature_idx_ = self.subsets_[size]["feature_idx"]
            self.k_feature_names_ = self.subsets_[size]["feature_names"]
            self.k_score_ = self.subsets_[size]["avg_score"]
            self.support_: NDArray[np.bool_] = np.isin(np.arange(self.n_features_in_), self.k_feature_idx_)

    def _train(self, problem: Problem, params: dict[str, Any]) -> None:
        # Without folds the search has been training this very object, which may be one that cannot be cloned.
        estimator = problem.estimator if problem.splits is None else clone(problem.estimator)
        estimator.fit(problem.x[:, list(self.k_feature_idx_)], problem.y, **params)
        self.estimator_ = estimator
        if hasattr(estimator, "classes_") and not hasattr(self, "classes_"):
            self.classes_ = estimator.classes_

    def _target(self, y: Any) -> Any:
        """Returns y as an array or a pandas object, with labels that scikit-learn refuses turned into numbers."""
        if y is None or hasattr(y, "tocsr"):
            return y
        values = np.asarray(y)
        if is_classifier(self) and _are_odd(values):
            labels = Labels.of(values)
            self.classes_ = labels.classes
            return labels.codes
        return y if hasattr(y, "iloc") else values

    def _trained(self) -> Any:
        check_is_fitted(self)
        check_is_fitted(self, "estimator_", msg="%(name)s was interrupted before it trained estimator_: fit it again")
        return self.estimator_

    def _selected(self, given: Any) -> Any:
        check_is_fitted(self)
        return self._matrix(given, reset=False)[:, list(self.k_feature_idx_)]

    def _matrix(self, given: Any, *, reset: bool) -> Any:
        """Returns an array or a CSR matrix of any values, and checks the names and the number of its columns."""
        is_frame = hasattr(given, "iloc") and given.ndim == 2
        x = given.to_numpy() if is_frame else given
        x = check_array(x, accept_sparse="csr", dtype=None, ensure_all_finite=False, estimator=self, input_name="X")
        named = given
        if is_frame and list(given.columns) != list(range(x.shape[1])):
            # Scikit-learn checks names only if all are strings, and refuses repeated ones.
            names = [str(name) for name in given.columns]
            named = given.iloc[:1].set_axis(names, axis=1) if len(set(names)) == len(names) else x
        validate_data(self, named if hasattr(named, "columns") else x, reset=reset, skip_check_array=True)
        return x
