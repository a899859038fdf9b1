"""Saves fitted estimators without pickle, whose files can call any function.

The bytes are a compressed line of JSON followed by arrays in NumPy's format. In the JSON, a list is a tag and its
arguments. Every class and function is looked up through `Allowed`, on saving as on loading.
"""

import copyreg
import inspect
import io
import json
import zlib
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.base import BaseEstimator
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

from tandem.plugin.sklearn.allowed import FILE_PARAMS, Allowed

FORMAT = 1

_CONTAINERS = {"list": list, "tuple": tuple}
_GENERATORS = {"MT19937": np.random.MT19937, "PCG64": np.random.PCG64}
_METHOD_ATTRIBUTES = ("stack_method_", "response_method")  # estimators call the methods that these name
_METHODS = (None, "auto", "predict", "predict_proba", "predict_log_proba", "decision_function")
_SPARSE = {name: getattr(scipy.sparse, name) for name in ("csr_array", "csr_matrix", "csc_array", "csc_matrix")}


def dumps(value: Any, allowed: Allowed) -> bytes:
    writer, out = _Writer(allowed), io.BytesIO()
    tree = writer.write(value)
    out.write(json.dumps({"format": FORMAT, "arrays": len(writer.arrays), "value": tree}).encode() + b"\n")
    for array in writer.arrays:
        np.save(out, _without_padding(array), allow_pickle=False)
    return zlib.compress(out.getbuffer(), 1)


def check(value: Any, allowed: Allowed) -> None:
    """Raises what `dumps` would, without copying an array."""
    _Writer(allowed).write(value)


def loads(data: bytes, allowed: Allowed) -> Any:
    try:
        source = io.BytesIO(zlib.decompress(data))
        header = json.loads(source.readline())
        if header["format"] != FORMAT:
            raise ValueError(f"the model has format {header['format']} and this plugin reads format {FORMAT}")
        arrays = [np.lib.format.read_array(source, allow_pickle=False) for _ in range(header["arrays"])]
        return _Reader(allowed, arrays).read(header["value"])
    except (zlib.error, LookupError, AttributeError) as damage:
        raise ValueError(f"the model is damaged, or needs other library versions: {damage!r}") from damage


def _without_padding(array: Any) -> Any:
    """Zeroes the bytes between a record's fields, which hold whatever was in memory."""
    if array.dtype.names is None:
        return array
    clean = np.zeros(array.shape, array.dtype)
    for field in array.dtype.names:
        clean[field] = array[field]
    return clean


def _with_fixed_threshold(tuned: Any) -> Any:
    """Returns a model that predicts alike. The tuned one asks its scorer, which is not saved, for a class."""
    fixed = FixedThresholdClassifier(
        tuned.estimator,
        threshold=tuned.best_threshold_,
        pos_label=tuned._curve_scorer._get_pos_label(),
        response_method=tuned.response_method,
    )
    fixed.estimator_ = tuned.estimator_
    return fixed


class _Writer:
    def __init__(self, allowed: Allowed) -> None:
        self._allowed = allowed
        self.arrays: list[Any] = []

    def write(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str):
            return value
        if type(value).__module__ == "sklearn.metrics._scorer":  # it calls methods by name, and only fitting needs it
            return None
        if isinstance(value, TunedThresholdClassifierCV) and hasattr(value, "best_threshold_"):
            value = _with_fixed_threshold(value)
        tag, *arguments = self._take_apart(value)
        return [tag, *arguments] if tag in ("array", "name") else [tag, *map(self.write, arguments)]

    def _take_apart(self, value: Any) -> tuple[Any, ...]:
        match value:
            case list() | tuple() if type(value) in _CONTAINERS.values():
                return type(value).__name__, *value
            case dict() if type(value).__module__ in ("builtins", "collections"):
                return "dict", *value.items()
            case bytes() | bytearray():
                return type(value).__name__, np.frombuffer(value, np.uint8)
            case slice():
                return "slice", value.start, value.stop, value.step
            case np.ma.MaskedArray():
                return "masked", value.data, np.ma.getmaskarray(value)
            case np.ndarray() if value.dtype == object:
                return "objects", value.shape, *value.flat
            case np.ndarray():
                self.arrays.append(value)
                return "array", len(self.arrays) - 1
            case np.generic():
                return "scalar", np.asarray(value)
            case np.dtype():
                return "dtype", np.empty(0, value)
            case np.random.RandomState():
                return "RandomState", value.get_state(legacy=False)
            case np.random.Generator():
                return "Generator", value.bit_generator.state
            case _ if type(value) in _SPARSE.values():
                return "sparse", type(value).__name__, value.shape, value.data, value.indices, value.indptr
            case _ if callable(value) and hasattr(value, "__qualname__"):
                name = f"{value.__module__}.{value.__qualname__}"
                self._allowed.part(name)
                return "name", name
        maker, arguments, state, _, entries = (*value.__reduce_ex__(2), None, None, None)[:5]
        if maker is vars(copyreg)["__newobj__"]:
            return "object", arguments[0], None, state, dict(entries or ())
        return "object", maker, arguments, state, dict(entries or ())


class _Reader:
    def __init__(self, allowed: Allowed, arrays: list[Any]) -> None:
        self._allowed = allowed
        self._arrays = arrays

    def read(self, node: Any) -> Any:
        return self._put_together([self.read(item) for item in node]) if isinstance(node, list) else node

    def _put_together(self, parts: list[Any]) -> Any:
        match parts:
            case ["list" | "tuple" as kind, *items]:
                return _CONTAINERS[kind](items)
            case ["dict", *entries]:
                return dict(entries)
            case ["bytes", array]:
                return array.tobytes()
            case ["bytearray", array]:
                return bytearray(array.tobytes())
            case ["slice", start, stop, step]:
                return slice(start, stop, step)
            case ["masked", data, mask]:
                return np.ma.MaskedArray(data, mask)
            case ["objects", shape, *items]:
                return np.fromiter(items, object, len(items)).reshape(shape)
            case ["array", index]:
                return self._arrays[index]
            case ["scalar", array]:
                return array[()]
            case ["dtype", array]:
                return array.dtype
            case ["RandomState" | "Generator" as kind, state]:
                bits = _GENERATORS[state["bit_generator"]](0)
                bits.state = state
                return getattr(np.random, kind)(bits)
            case ["sparse", kind, shape, *vectors]:
                return _SPARSE[kind](tuple(vectors), shape=shape)
            case ["name", str(name)]:
                return self._allowed.part(name)
            case ["object", maker, arguments, state, entries] if isinstance(maker, type) or inspect.isroutine(maker):
                return _restore(maker, arguments, state, entries)
        raise ValueError("the model is damaged")


def _restore(maker: Any, arguments: Any, state: Any, entries: dict[Any, Any]) -> Any:
    value = maker.__new__(maker) if arguments is None else maker(*arguments)
    if isinstance(state, dict):
        _check_attributes(state)
    elif isinstance(value, BaseEstimator) and state is not None:
        raise ValueError("the model is damaged")
    if state is not None and hasattr(value, "__setstate__"):
        value.__setstate__(state)
    elif state is not None:
        vars(value).update(state)
    for key, item in entries.items():
        value[key] = item
    return value


def _check_attributes(state: dict[str, Any]) -> None:
    if any(state.get(name) is not None for name in FILE_PARAMS):
        raise ValueError("a saved model may not name files")
    for name in _METHOD_ATTRIBUTES:
        named = state.get(name)
        if not all(method in _METHODS for method in (named if isinstance(named, list) else [named])):
            raise ValueError(f"a saved model may not call {named}")
