"""Writes X as a table that tandem reads: Arrow, or sparse ARFF for a sparse matrix."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

# The columns that are no features, by names that no feature is given.
Roles = Mapping[str, NDArray[Any]]


def is_frame(x: Any) -> bool:
    return hasattr(x, "iloc") and x.ndim == 2


def numbers_among(x: Any, names: Sequence[str]) -> list[str]:
    """Returns the names of the columns that hold numbers."""
    if not is_frame(x):
        return list(names)
    return [name for name, dtype in zip(names, x.dtypes, strict=True) if dtype.kind in "biuf"]


def write(folder: Path, x: Any, names: Sequence[str], roles: Roles) -> Path:
    if sparse.issparse(x):
        return _write_arff(folder / "X.arff", x, names, roles)
    if is_frame(x):
        features = [_from_series(x.iloc[:, i]) for i in range(len(names))]
    else:
        features = [pa.array(column) for column in np.asfortranarray(x, dtype=np.float64).T]
    table = pa.table([*features, *map(pa.array, roles.values())], names=[*names, *roles])
    path = folder / "X.arrow"
    with pa.ipc.new_file(str(path), table.schema) as file:
        file.write_table(table)
    return path


def _from_series(series: Any) -> Any:
    if series.dtype.kind in "biuf":
        return pa.array(series.to_numpy(np.float64, na_value=np.nan))
    if series.dtype.name != "category":  # whose values are names, even if they are numbers
        try:
            return pa.array(series, from_pandas=True)
        except (pa.ArrowInvalid, pa.ArrowTypeError):  # values of several types
            pass
    return pa.array([str(value) for value in series], pa.string(), mask=series.isna().to_numpy())


def _write_arff(path: Path, x: Any, names: Sequence[str], roles: Roles) -> Path:
    x = sparse.csr_array(x, dtype=np.float64, copy=True)
    x.sum_duplicates()
    with path.open("w", encoding="utf-8") as file:
        file.write("@relation X\n")
        file.writelines(f"@attribute '{name}' numeric\n" for name in names)
        for name, values in roles.items():
            file.write(f"@attribute '{name}' {'string' if values.dtype.kind == 'U' else 'numeric'}\n")
        file.write("@data\n")
        for row, (start, end) in enumerate(pairwise(x.indptr)):
            entries = zip(x.indices[start:end].tolist(), x.data[start:end].tolist(), strict=True)
            cells = [f"{column} {value if value == value else '?'}" for column, value in entries]
            cells += [f"{column} {values[row]}" for column, values in enumerate(roles.values(), len(names))]
            file.write("{" + ",".join(cells) + "}\n")
    return path
