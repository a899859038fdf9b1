"""Reads mlxtend's parameters for groups and sizes, and picks the best size."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np


class ParameterError(ValueError, AttributeError):
    """A parameter that cannot be met. Programs written for mlxtend catch an AttributeError."""


def members(groups: Any, names: Sequence[Any] | None, count: int) -> list[list[int]]:
    """Returns the columns of each group."""
    if groups is None:
        return [[column] for column in range(count)]
    found = [_positions(group, names, count, "feature_groups") for group in groups]
    if not all(found) or sorted(column for group in found for column in group) != list(range(count)):
        raise ValueError("feature_groups must hold each column of X exactly once, and no empty group")
    return found


def fixed_groups(columns: Any, names: Sequence[Any] | None, groups: list[list[int]]) -> list[int]:
    """Returns the groups that hold the fixed columns."""
    count = sum(map(len, groups))
    fixed = set(_positions(() if columns is None else columns, names, count, "fixed_features"))
    kept = [i for i, group in enumerate(groups) if fixed.intersection(group)]
    if not all(fixed.issuperset(groups[i]) for i in kept):
        raise ValueError("fixed_features has only a part of one of feature_groups: fix the whole group")
    return kept


def _positions(columns: Any, names: Sequence[Any] | None, count: int, parameter: str) -> list[int]:
    positions = []
    for column in columns:
        if isinstance(column, Integral) and 0 <= int(column) < count:
            positions.append(int(column))
        elif not isinstance(column, Integral) and names is not None and column in names:
            positions.append(names.index(column))
        else:
            raise ValueError(
                f"{parameter} has {column!r}, which is no column of X: "
                f"give a position below {count}, or the name of a DataFrame's column"
            )
    return positions


def size_range(given: Any, least: int, most: int) -> range:
    """Returns the numbers of groups that k_features allows."""
    if isinstance(given, str) and given in ("best", "parsimonious"):
        return range(least, most + 1)
    pair = given if isinstance(given, tuple | list) else (given, given)
    if len(pair) == 2 and all(isinstance(k, Integral) for k in pair) and least <= pair[0] <= pair[1] <= most:
        return range(pair[0], pair[1] + 1)
    raise ParameterError(
        f"k_features={given!r} must be from {least} to {most}, a pair (min, max) of such numbers, "
        f"'best' or 'parsimonious'; X has {most} feature(s) or groups"
    )


def best_size(subsets: Mapping[int, Mapping[str, Any]], allowed: range, *, parsimonious: bool) -> int | None:
    """Returns the first of the best sizes that have a score: an allowed one, if the search has got there."""
    mean = {size: subset["avg_score"] for size, subset in subsets.items() if not np.isnan(subset["avg_score"])}
    if not mean:
        return None
    best = max([size for size in mean if size in allowed] or mean, key=mean.__getitem__)
    if parsimonious:  # mlxtend's allowance is the deviation over the number of folds
        for size in mean:
            scores = subsets[size]["cv_scores"]
            if size < best and mean[size] >= mean[best] - np.std(scores) / len(scores):
                best = size
    return best
