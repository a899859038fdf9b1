"""What the twins of mlxtend's and scikit-learn's selectors share: turning their arguments into a search."""

from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import is_classifier, is_regressor
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing

from tandem.problem import Problem, Splits
from tandem.selection.sequential import checkpoint, twins
from tandem.selection.sequential.digest import digest
from tandem.selection.sequential.scoring import Scoring
from tandem.selection.sequential.search import Rules, Search


class Searching:
    """A mixin for a selector with these parameters."""

    estimator: Any
    scoring: Any
    cv: Any
    n_jobs: int | None
    verbose: int
    shortlist: int | None
    checkpoint: str | Path | None
    twin: bool
    cluster: str | None
    fit_timeout: float | None

    def get_metadata_routing(self) -> Any:
        """Returns the router that takes the parameters of fit to the estimator, the scorer and the splitter."""
        router = self._fold_router()
        if hasattr(self.cv, "split"):
            router.add(splitter=self.cv, method_mapping=MethodMapping().add(caller="fit", callee="split"))
        return router

    def _fold_router(self) -> Any:
        router = MetadataRouter(owner=type(self).__name__)
        router.add(estimator=self.estimator, method_mapping=MethodMapping().add(caller="fit", callee="fit"))
        return router.add(scorer=self._scorer(), method_mapping=MethodMapping().add(caller="fit", callee="score"))

    def _scorer(self) -> Any:
        return check_scoring(self.estimator, self.scoring)

    def _route(self, groups: Any, params: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        """Returns the parameters for the splitter, for cross_val_score, and for the estimator's own fit."""
        if not get_config()["enable_metadata_routing"]:
            return {"groups": groups}, params, params
        params = params if groups is None else params | {"groups": groups}
        routed = process_routing(self, "fit", **params)
        used = self._fold_router().consumes("fit", params)
        split = routed.splitter.split if hasattr(self.cv, "split") else {}
        return dict(split), {name: params[name] for name in used}, dict(routed.estimator.fit)

    def _splits(self, x: Any, y: Any, params: dict[str, Any]) -> Splits:
        """Splits once, so that all candidates are scored on the same rows."""
        splitter = check_cv(self.cv, y, classifier=is_classifier(self.estimator))
        rows = np.arange(x.shape[0])

        def split() -> Splits:
            return [(rows[train], rows[scored]) for train, scored in splitter.split(x, y, **params)]

        if self.checkpoint is None:
            return split()
        return checkpoint.kept_splits(Path(self.checkpoint), digest(splitter, x, y, params), split)

    def _search(self, problem: Problem, rules: Rules, pre_dispatch: Any = "2*n_jobs") -> Search:
        if self.cluster is not None and self.n_jobs not in (None, 1, -1):
            raise ValueError("n_jobs has no say on a cluster, whose workers set their own threads: leave it out")
        if self.fit_timeout is not None and self.cluster is None:
            raise ValueError("fit_timeout needs a cluster, since a fit in this process cannot be stopped: leave it out")
        if self.fit_timeout is not None and not twins.is_positive(self.fit_timeout):
            raise ValueError(f"fit_timeout must be None or seconds above 0, not {self.fit_timeout!r}")
        if self.shortlist is not None and (not isinstance(self.shortlist, Integral) or self.shortlist < 1):
            raise ValueError(f"shortlist must be None or a whole number above 0, not {self.shortlist!r}")
        rater = None
        if self.twin:
            sizes = sorted(map(len, problem.members), reverse=True)
            rater = twins.find(problem, self._score_name(), sum(sizes if rules.backward else sizes[: rules.size]))
        if rater is None and self.shortlist is not None:
            rater = twins.ranker(problem, int(self.shortlist))
        journal = None if self.checkpoint is None else checkpoint.Journal(Path(self.checkpoint), digest(vars(problem)))
        scoring = Scoring(problem, journal, self.n_jobs, pre_dispatch)
        return Search(scoring, rules, rater, self.cluster, self.fit_timeout, self.verbose > 0)

    def _score_name(self) -> Any:
        """Returns scoring, with the usual score of the estimator's kind for None, if it has a kind."""
        if self.scoring is not None:
            return self.scoring
        if not hasattr(self.estimator, "__sklearn_tags__"):
            return {"classifier": "accuracy", "regressor": "r2"}.get(getattr(self.estimator, "_estimator_type", ""))
        return "accuracy" if is_classifier(self.estimator) else "r2" if is_regressor(self.estimator) else None


def no_score_error() -> ValueError:
    return ValueError(
        "every candidate's score is NaN, so none is the best. The folds may be too small for the scorer, "
        "as single rows are for r2 and roc_auc: choose another cv or scoring"
    )
