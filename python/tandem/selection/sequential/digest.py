"""Names a problem by what it means, alike in every process."""

import dis
import functools
import sys
from collections.abc import Iterator
from pathlib import Path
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
            case functools._lru_cache_wrapper():
                return (value.__wrapped__,)
            case FunctionType() | type():
                return self._definition(value)
        return value

    def _definition(self, value: FunctionType | type) -> Any:
        name = f"{value.__module__}.{value.__qualname__}"
        package = _package(str(value.__module__))
        has_version = hasattr(package, "__version__") or getattr(package, "__name__", "") in sys.stdlib_module_names
        if has_version and _is_installed(package) and "<" not in value.__qualname__:
            return f"{name} {getattr(package, '__version__', '')}"
        if value in self._seen:
            return name, self._seen[value]
        self._seen[value] = len(self._seen)
        if isinstance(value, type):
            return name, value.__bases__, {key: own for key, own in vars(value).items() if _is_defining(key, own)}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        scope, attributes = value.__globals__, set(_names(value.__code__, "LOAD_ATTR"))
        used = {key: _read(scope[key], attributes) for key in _names(value.__code__, "LOAD_GLOBAL") if key in scope}
        return name, value.__code__, value.__defaults__, value.__kwdefaults__, cells, used


def _package(module: str) -> ModuleType | None:
    return sys.modules.get(module.partition(".")[0])


def _is_installed(package: ModuleType | None) -> bool:
    """Tells a library from the user's own code, which may change while its version stays."""
    if package is None or package.__name__ == "__main__":
        return False
    if package.__name__ in sys.stdlib_module_names:
        return True
    places = getattr(package, "__path__", None) or [getattr(package, "__file__", None) or ""]
    homes = {Path(place).parent for place in places}
    beside_sklearn = Path(sklearn.__file__).parents[1]
    return all(home.name in ("site-packages", "dist-packages") or home == beside_sklearn for home in homes)


def _read(value: Any, attributes: set[str], above: tuple[ModuleType, ...] = ()) -> Any:
    """Returns a global value. For a module of the user's own, that is those attributes that the code may read."""
    if not isinstance(value, ModuleType) or value in above or _is_installed(_package(value.__name__)):
        return value
    return {key: _read(own, attributes, (*above, value)) for key, own in vars(value).items() if key in attributes}


def _is_defining(key: str, value: Any) -> bool:
    """Tells a class's methods and constants from what Python notes in it."""
    return isinstance(value, _METHODS) or not key.startswith(("__", "_abc_"))


def _names(code: CodeType, operation: str) -> Iterator[str]:
    """Yields the names that some code reads by an operation."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == operation)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant, operation)
