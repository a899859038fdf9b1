"""The numbers that a built-in learner rates candidates by, as internal/prepare/scored/table.go reads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import is_classifier

from tandem.problem import Problem, Splits

_MOST_SPLITS = _MOST_CLASSES = 1000
_TRAIN, _SCORED, _UNUSED = 0, 2, 65535


@dataclass(frozen=True)
class Table:
    """Columns of numbers, and one class or one number for each row."""

    x: Any
    """An array of float64, or a CSC matrix."""
    y: NDArray[Any]
    """Each row's position among the classes, or else its target."""
    classes: NDArray[Any]
    splits: Splits

    @classmethod
    def of(cls, problem: Problem, splits: Splits) -> "Table | None":
        """Returns None if X or y is of another kind."""
        y, classes = np.asarray(problem.y), np.empty(0)
        if y.ndim != 1:
            return None
        try:
            x = _numbers(problem.x)
            if is_classifier(problem.estimator):
                classes, y = np.unique(y, return_inverse=True)
            else:
                y = y.astype(np.float64)
        except (TypeError, ValueError):
            return None
        table = cls(x, y, classes, splits)
        has_targets = np.isfinite(y).all() and len(classes) != 1 and len(classes) <= _MOST_CLASSES
        return table if has_targets and not np.isinf(table.values).any() else None

    @property
    def values(self) -> NDArray[np.float64]:
        """The entries that are held."""
        return np.asarray(self.x.data if sparse.issparse(self.x) else self.x)

    def shape(self) -> dict[str, Any]:
        rows, columns = self.x.shape
        entries = np.diff(self.x.indptr).tolist() if sparse.issparse(self.x) else None
        classes, splits = len(self.classes), len(self.splits)
        return {"rows": rows, "columns": columns, "classes": classes, "splits": splits, "entries": entries}

    def arrays(self) -> Iterator[bytes]:
        yield self.y.astype("<i4" if len(self.classes) else "<f8").tobytes()
        for train, scored in self.splits:
            parts = np.full(len(self.y), _UNUSED, "<u2")
            parts[train] = _TRAIN
            parts[scored] = _SCORED
            yield parts.tobytes()
        for column in range(self.x.shape[1]):
            if sparse.issparse(self.x):
                entries = slice(self.x.indptr[column], self.x.indptr[column + 1])
                yield self.x.indices[entries].astype("<i4").tobytes()
                yield self.x.data[entries].astype("<f8").tobytes()
            else:
                yield self.x[:, column].astype("<f8").tobytes()


def holds(splits: Splits) -> bool:
    """Whether a table can hold some splits, which takes that none of them uses a row twice."""
    return len(splits) <= _MOST_SPLITS and all(
        len(train) and len(scored) and np.bincount(np.concatenate([train, scored])).max() == 1
        for train, scored in splits
    )


def _numbers(x: Any) -> Any:
    if not sparse.issparse(x):
        return np.asarray(x, np.float64)
    x = sparse.csc_array(x, dtype=np.float64, copy=True)
    x.sum_duplicates()
    x.eliminate_zeros()
    return x
