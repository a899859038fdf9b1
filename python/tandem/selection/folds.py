"""Turns scikit-learn's cv into a plan's split with the very same rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import check_cv

PART = "(part)"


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

    def layout(self) -> tuple[NDArray[np.intp] | None, NDArray[Any], dict[str, Any]]:
        """Returns the rows of the table (None for those of X), their column PART, and the plan's split."""
        if len(self.splits) == 1:
            train, scored = self.splits[0]
            parts = np.repeat(["train", "validation"], [len(train), len(scored)])
            return np.concatenate([train, scored]), parts, {"column": PART, "test": 0}
        folds = np.empty(sum(len(scored) for _, scored in self.splits), np.intp)
        for fold, (_, scored) in enumerate(self.splits):
            folds[scored] = fold
        # With as many units as folds, each unit is a fold.
        return None, folds, {"by": PART, "validation_folds": len(self.splits), "test": 0}


def _is_partition(parts: list[NDArray[np.intp]], rows: NDArray[np.intp]) -> bool:
    return np.array_equal(np.sort(np.concatenate(parts)), rows)
