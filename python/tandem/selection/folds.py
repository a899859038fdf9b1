"""Turns scikit-learn's cv into a plan's split with the very same rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import check_cv
from sklearn.utils.validation import column_or_1d

PART = "(part)"

Layout = tuple[NDArray[np.intp] | None, dict[str, NDArray[Any]], dict[str, Any]]


@dataclass(frozen=True)
class Folds:
    """The training and scored rows of each split."""

    splits: list[tuple[NDArray[np.intp], NDArray[np.intp]]]

    @classmethod
    def of(cls, cv: Any, x: Any, codes: NDArray[np.intp], groups: Any, *, stratified: bool) -> "Folds":
        rows = np.arange(len(codes))
        if cv is None or (isinstance(cv, int) and cv == 0):
            return cls([(rows, rows)])
        splitter = check_cv(cv, codes, classifier=stratified)
        splits = [(rows[train], rows[scored]) for train, scored in splitter.split(x, codes, groups)]
        if len(splits) != 1 and not (
            splits
            and _is_partition([scored for _, scored in splits], rows)
            and all(_is_partition(list(split), rows) for split in splits)
        ):
            raise ValueError(
                "cv must make one split, or folds that score each row once and train on all the others, "
                "as KFold, StratifiedKFold, GroupKFold and LeaveOneOut do"
            )
        return cls(splits)

    @property
    def overlap(self) -> bool:
        """Whether some rows are both trained on and scored."""
        return bool(np.intersect1d(*self.splits[0]).size)

    def layout(self) -> Layout:
        """Returns the rows of the table (None for those of X), the columns to add, and the plan's split."""
        if len(self.splits) == 1:
            train, scored = self.splits[0]
            parts = np.repeat(["train", "validation"], [len(train), len(scored)])
            return np.concatenate([train, scored]), {PART: parts}, {"column": PART, "test": 0}
        folds = np.empty(sum(len(scored) for _, scored in self.splits), np.intp)
        for fold, (_, scored) in enumerate(self.splits):
            folds[scored] = fold
        # With as many units as folds, each unit is a fold.
        return None, {PART: folds}, {"by": PART, "validation_folds": len(self.splits), "test": 0}


@dataclass(frozen=True)
class PlanFolds:
    """Leaves the folds to the plan, which keeps each unit's rows together."""

    units: NDArray[np.intp] | None
    count: int | None
    """The folds to make if there are that many units, or None for the plan's default."""
    overlap = False

    @classmethod
    def of(cls, groups: Any, count: int | None = None) -> "PlanFolds":
        return cls(None if groups is None else np.unique(column_or_1d(groups), return_inverse=True)[1], count)

    def layout(self) -> Layout:
        """Is as that of Folds."""
        if self.units is None:
            return None, {}, {"test": 0}
        split = {"by": PART, "test": 0}
        if self.count is not None:
            units = int(self.units.max()) + 1
            if units == 1:
                raise ValueError("groups has one value, so no rows can be held out: give two or more, or leave it out")
            split["validation_folds"] = min(self.count, units)
        return None, {PART: self.units}, split


def _is_partition(parts: list[NDArray[np.intp]], rows: NDArray[np.intp]) -> bool:
    return np.array_equal(np.sort(np.concatenate(parts)), rows)
