"""Prints, as JSON, the columns that PyArrow, scikit-learn and liac-arff find in the files named."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.datasets import load_svmlight_file
from sklearn.externals import _arff

Column = tuple[str, str, list[Any]]


def cell(value: Any, kind: str) -> str:
    if value is None:
        return ""
    if kind == "number":
        return np.format_float_positional(float(value), trim="-")
    if kind == "bag":
        counts = value if isinstance(value, dict) else Counter(value)
        keys = sorted(key for key in counts if key is not None and counts[key] is not None)
        return " ".join(f"{key}={counts[key]}" for key in keys)
    return value.decode() if isinstance(value, bytes) else str(value)


def iso(column: pa.ChunkedArray) -> list[str | None]:
    """Spells dates and times through NumPy, which has every year and nanoseconds."""
    kind = column.type
    unit = "D" if kind == pa.date32() else getattr(kind, "unit", "ms")
    texts: list[str | None] = []
    for count in column.combine_chunks().view(f"int{kind.bit_width}").to_pylist():
        text = str(np.datetime64(count, unit))
        text = text.rstrip("0").rstrip(".") if "." in text else text
        if pa.types.is_date(kind):
            text = text[:10]
        elif pa.types.is_time(kind):
            text = text[11:]
        texts.append(None if count is None else text + ("Z" if getattr(kind, "tz", None) else ""))
    return texts


def is_bag(kind: pa.DataType) -> bool:
    if pa.types.is_struct(kind):
        return not any(pa.types.is_nested(field.type) for field in kind)
    return bool(kind.value_type == pa.string())


def arrow(table: pa.Table) -> Iterator[Column]:
    for name, column in zip(table.column_names, table.columns, strict=True):
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if pa.types.is_temporal(kind):
            yield name, "text", iso(column)
        elif kind in (pa.string(), pa.binary()) or pa.types.is_dictionary(column.type):
            yield name, "text", column.to_pylist()
        elif not pa.types.is_nested(kind):
            yield name, "number", column.to_pylist()
        elif is_bag(kind):
            yield name, "bag", column.to_pylist()


def arff(path: Path) -> Iterator[Column]:
    # liac-arff lacks dates, and makes 0 of a string that a sparse row leaves out.
    found = _arff.loads(path.read_text().replace('date "yyyy-MM-dd"', "string"))
    for i, (name, kind) in enumerate(found["attributes"]):
        values = [None if kind == "STRING" and row[i] == "0" else row[i] for row in found["data"]]
        yield name, "number" if kind in ("NUMERIC", "REAL", "INTEGER") else "text", values


def libsvm(path: Path) -> Iterator[Column]:
    x, labels = load_svmlight_file(path, zero_based=True)
    yield "label", "text", [cell(label, "number") for label in labels]
    dense = x.toarray()
    for index in np.unique(x.indices):
        yield str(index), "number", list(dense[:, index])


def columns(path: Path) -> Iterator[Column]:
    match path.suffix:
        case ".parquet":
            return arrow(pq.read_table(path))
        case ".stream":
            return arrow(pa.ipc.open_stream(path).read_all())
        case ".arrow_file":
            return arrow(pa.ipc.open_file(path).read_all())
        case ".csv":
            return arrow(pa.Table.from_pylist(json.loads(path.with_suffix(".json").read_text())))
        case ".arff":
            return arff(path)
    return libsvm(path)


def show(name: str, kind: str, values: list[Any]) -> str:
    return f"{name} {kind}: " + "|".join(cell(value, kind) for value in values)


print(json.dumps({path: [show(*c) for c in columns(Path(path))] for path in sys.argv[1:]}))
