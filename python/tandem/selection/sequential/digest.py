"""Names a problem by what it means, alike in every process."""

import dis
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import sklearn
from joblib.hashing import NumpyHasher

_METHODS = (FunctionType, staticmethod, classmethod, property)


def digest(*values: Any) -> str:
    """Returns a digest of some values and of the libraries that compute with them."""
    try:
        return str(_Hasher().hash((values, sklearn.__version__, np.__version__)))[:32]
    except TypeError as error:
        raise ValueError(f"checkpoint and cluster need an estimator, a scorer and a cv that pickle: {error}") from error


class _Hasher(NumpyHasher):  # type: ignore[misc]
    """Knows functions and classes by their code, without the file names and ids that change when a notebook restarts.

    Those of an installed package go by its version instead.
    """

    def __init__(self) -> None:
        super().__init__(hash_name="sha1", coerce_mmap=True)
        self._seen: dict[Any, int] = {}

    def save(self, value: Any) -> None:
        super().save(self._meaning(value))

    def _meaning(self, value: Any) -> Any:
        match value:
            case ModuleType():
                return value.__name__
            case CodeType():
                return value.co_code, value.co_consts, value.co_names
            case frozenset():  # a constant of some code, whose order differs between processes
                return sorted(map(repr, value))
            case staticmethod() | classmethod():
                return (value.__func__,)
            case property():
                return (value.fget,)
            case FunctionType() | type():
                return self._definition(value)
        return value

    def _definition(self, value: FunctionType | type) -> Any:
        name = f"{value.__module__}.{value.__qualname__}"
        package = sys.modules.get(str(value.__module__).partition(".")[0])
        is_library = hasattr(package, "__version__") or getattr(package, "__name__", "") in sys.stdlib_module_names
        if is_library and value.__module__ != "__main__" and "<" not in value.__qualname__:
            return f"{name} {getattr(package, '__version__', '')}"
        if value in self._seen:
            return name, self._seen[value]
        self._seen[value] = len(self._seen)
        if isinstance(value, type):
            return name, value.__bases__, {key: own for key, own in vars(value).items() if _is_defining(key, own)}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        used = {key: value.__globals__[key] for key in _names(value.__code__) if key in value.__globals__}
        return name, value.__code__, value.__defaults__, value.__kwdefaults__, cells, used


def _is_defining(key: str, value: Any) -> bool:
    """Tells a class's methods and constants from what Python and scikit-learn note in it."""
    is_constant = isinstance(value, int | float | str | tuple | list | dict) and not key.startswith("__")
    return is_constant or isinstance(value, _METHODS)


def _names(code: CodeType) -> Iterator[str]:
    """Yields the global names that some code reads."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
