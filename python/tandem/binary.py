"""Finds the tandem program."""

import os
import shutil
from importlib import metadata
from pathlib import Path

_NAME = "tandem.exe" if os.name == "nt" else "tandem"


def find() -> str:
    """Returns the program that TANDEM names, or else the one installed with this package, or else one on PATH."""
    given = os.environ.get("TANDEM")
    for candidate in [given] if given else [*_installed(), _NAME]:
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    raise FileNotFoundError(
        f"there is no program {given or _NAME}: pip install the package, put tandem on PATH, or set TANDEM to its path"
    )


def _installed() -> list[str]:
    """Returns where an installer may have put it. PATH need not lead there: notebooks activate no environment."""
    home = Path(__file__).parents[1]
    paths = [home / "bin" / _NAME]  # where pip's --target moves it, without recording that
    for distribution in metadata.distributions(name="tandem-fs"):
        paths += [Path(file.locate()) for file in distribution.files or () if file.name == _NAME]
    return [str(path) for path in paths]
