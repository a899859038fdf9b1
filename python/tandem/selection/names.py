"""Gives columns, groups and classes of any type names that a plan and a table keep as they are."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, column_or_1d


def plain_names(wanted: Iterable[object]) -> list[str]:
    """Returns names near the wanted ones that are no patterns, and differ in more than case."""
    names, taken = [], set()
    for i, original in enumerate(wanted):
        name = re.sub(r"[^\w.]+", "_", unicodedata.normalize("NFC", str(original))).strip("_") or "x"
        while name.casefold() in taken:
            name = f"{name}_{i}"
        names.append(name)
        taken.add(name.casefold())
    return names


class Columns:
    """The columns of X, which a whole number picks by position and anything else by name."""

    def __init__(self, x: Any) -> None:
        named = hasattr(x, "columns")
        self.given: list[Any] = list(x.columns) if named else [str(i) for i in range(x.shape[1])]
        self.plain = plain_names(self.given if named else (f"x{name}" for name in self.given))
        self._position = {name: i for i, name in enumerate(self.given)}

    def find(self, column: Any, parameter: str) -> int:
        if isinstance(column, Integral) and 0 <= int(column) < len(self.given):
            return int(column)
        if not isinstance(column, Integral) and column in self._position:
            return self._position[column]
        raise ValueError(
            f"{parameter} has {column!r}, which is no column of X: "
            f"give a position below {len(self.given)}, or the name of a DataFrame's column"
        )


@dataclass(frozen=True)
class Labels:
    """The classes, each row's position among them, and their names, which sort as the classes do."""

    classes: NDArray[Any]
    codes: NDArray[np.intp]
    names: list[str]

    @classmethod
    def of(cls, y: Any) -> "Labels":
        y = column_or_1d(y, warn=True)
        if y.dtype.kind in "fc":
            assert_all_finite(y, input_name="y")
            check_classification_targets(y)
        if y.dtype.kind in "OMm" and any(map(_is_missing, y)):
            raise ValueError("y has a missing label: give every row one")
        try:
            classes, codes = np.unique(y, return_inverse=True)
        except TypeError:  # they have no order, so they keep that of their first rows
            position = {label: i for i, label in enumerate(dict.fromkeys(y))}
            classes, codes = np.fromiter(position, object), np.array([position[label] for label in y])
        if len(classes) < 2:
            raise ValueError(f"y has {len(classes)} class, and a classifier needs two")
        names = [str(label) for label in classes]
        if names != sorted(set(names)) or not all(re.fullmatch(r"[\w.:+-]+", name, re.ASCII) for name in names):
            width = len(str(len(names) - 1))
            names = [f"{i:0{width}}_{name}" for i, name in enumerate(plain_names(names))]
        return cls(classes, codes, names)

    @classmethod
    def of_numbers(cls, rows: int) -> "Labels":
        """Returns the labels of a regression, whose rows are all alike in having no class."""
        return cls(np.empty(0), np.zeros(rows, np.intp), [])

    def code(self, label: object, parameter: str = "class_weight") -> int:
        known = self.classes.tolist()
        if label not in known:
            raise ValueError(f"{parameter} names {label!r}, which is no class of y")
        return int(known.index(label))


def _is_missing(label: Any) -> bool:
    """Knows None, and NaN, NaT and pandas' NA by their not equalling themselves."""
    same = label == label
    return label is None or not (same is True or same is np.True_)
