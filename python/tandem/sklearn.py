"""The twin of scikit-learn's sequential selector."""

from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn import feature_selection, get_config
from sklearn.base import clone
from sklearn.utils import get_tags, indexable
from sklearn.utils.validation import validate_data

from tandem.problem import Problem, Scores, Subset
from tandem.selection.sequential.base import Searching, no_score_error
from tandem.selection.sequential.search import Rules

__all__ = ["SequentialFeatureSelector"]


class SequentialFeatureSelector(Searching, feature_selection.SequentialFeatureSelector):  # type: ignore[misc]
    """Scikit-learn's class of this name, with Tandem's search.

    The parameters from verbose on, and the attribute twin_, are those of tandem.SequentialFeatureSelector.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        n_features_to_select: int | float | str = "auto",
        tol: float | None = None,
        direction: str = "forward",
        scoring: Any = None,
        cv: Any = 5,
        n_jobs: int | None = None,
        verbose: int = 0,
        shortlist: int | None = None,
        checkpoint: str | Path | None = None,
        twin: bool = True,
        cluster: str | None = None,
        fit_timeout: float | None = None,
    ) -> None:
        super().__init__(
            estimator,
            n_features_to_select=n_features_to_select,
            tol=tol,
            direction=direction,
            scoring=scoring,
            cv=cv,
            n_jobs=n_jobs,
        )
        self.verbose = verbose
        self.shortlist = shortlist
        self.checkpoint = checkpoint
        self.twin = twin
        self.cluster = cluster
        self.fit_timeout = fit_timeout

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Selects. The parameters go to the estimator, the scorer and the splitter, by metadata routing."""
        self._validate_params()
        if params and not get_config()["enable_metadata_routing"]:
            raise ValueError(f"fit takes {', '.join(params)} only after set_config(enable_metadata_routing=True)")
        finite = not get_tags(self).input_tags.allow_nan
        x, y = indexable(
            validate_data(self, X, accept_sparse="csc", ensure_min_features=2, ensure_all_finite=finite), y
        )
        columns, rules = x.shape[1], self._rules(x.shape[1])
        split_params, fold_params, _ = self._route(None, params)
        problem = Problem(
            clone(self.estimator),
            self._scorer(),
            x,
            y,
            members=[[column] for column in range(columns)],
            splits=self._splits(x, y, split_params),
            params=fold_params,
            skips_failed_folds=False,
        )
        search = self._search(problem, rules)
        steps: list[Subset] = [()]

        def found(subset: Subset, scores: Scores) -> None:
            if np.isnan(scores).any() and len(subset) < columns:
                raise no_score_error()
            steps.append(subset)

        if rules.size > 0:  # a small share of few columns is none
            search.run(found)
        self.twin_ = search.twin
        self.support_ = np.isin(np.arange(columns), steps[-1])
        self.n_features_to_select_ = self.support_.sum()
        return self

    def _rules(self, columns: int) -> Rules:
        wanted, backward = self.n_features_to_select, self.direction == "backward"
        if self.tol is not None and self.tol < 0 and not backward:
            raise ValueError("tol cannot be negative in a forward search")
        if wanted == "auto" and self.tol is not None:  # the first step is always taken
            first, last = (columns - 1, 1) if backward else (1, columns - 1)
            return Rules(backward, last, tol=float(self.tol), tol_from=first)
        if wanted == "auto":
            return Rules(backward, columns - columns // 2 if backward else columns // 2)
        if not isinstance(wanted, Integral):
            return Rules(backward, int(columns * wanted))
        if int(wanted) >= columns:
            raise ValueError(f"n_features_to_select must be < n_features, which is {columns}")
        return Rules(backward, int(wanted))
