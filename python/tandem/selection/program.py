"""Runs the tandem program, and turns its complaints into exceptions."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Collection
from pathlib import Path

from tandem import binary

_EXIT_USAGE = 2
_ALL = "allow_shift=True"
_MEASUREMENT_ADVICE = 'give metric="rmse" to predict the number, or strings in y if these are classes'


class TandemError(RuntimeError):
    """The tandem program failed, for the reason in the message."""


class InputError(TandemError, ValueError):
    """The tandem program refused the data or the parameters."""


class TandemWarning(UserWarning):
    """Something that makes a selection or its score less trustworthy."""


def call(*args: str | Path, table: Path, verbose: bool = False) -> None:
    """Runs a command to its end. Only its standard error is kept, so that no pipe can fill.

    An error calls the table X, since its file will be gone.
    """
    said = []
    with subprocess.Popen(
        [_find(), *args],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stderr or ():
                said.append(line)
                if verbose:
                    sys.stderr.write(line)
        except BaseException:
            process.terminate()  # it then removes its plugins' files, which a kill would leave
            process.communicate()
            raise
    if process.returncode != 0:
        start = next((i for i, line in enumerate(said) if line.startswith("tandem: ")), 0)
        message = "".join(said[start:]).replace(str(table), "X").strip()
        message = re.sub(r'--allow-shift ("[^"]*")', r"allow_shift=[\1]", message.replace('--allow-shift "*"', _ALL))
        message = re.sub(r"name it in data\.target.*", _MEASUREMENT_ADVICE, message)
        message = message or f"tandem ended with the status {process.returncode}"
        raise (InputError if process.returncode == _EXIT_USAGE else TandemError)(message)


def _find() -> str:
    try:
        return binary.find()
    except FileNotFoundError as missing:
        raise TandemError(str(missing)) from None


def plugin_flags(scratch: Path, modules: Collection[str], given: str | Path | None = None) -> list[str | Path]:
    """Returns the flags that have this interpreter serve the estimators of some modules, unless plugins are given."""
    if given is not None:
        return ["--plugins", given]
    if not modules:
        return []
    if os.name == "nt":  # which runs no scripts
        return ["--plugins", sysconfig.get_path("scripts")]
    command = [sys.executable, "-m", "tandem.plugin.sklearn", *(f"--allow={module}" for module in sorted(modules))]
    path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
    script = scratch / "plugins" / "tandem-plugin-sklearn"
    script.parent.mkdir()
    script.write_text(f"#!/bin/sh\nPYTHONPATH={shlex.quote(path)} exec {shlex.join(command)}\n", encoding="utf-8")
    script.chmod(0o700)
    return ["--plugins", script.parent]
