"""The folder from which a fit resumes. It holds numbers only, so reading it runs no code.

A search that gets the same scores takes the same steps, so the scores are all that it needs. Files are named by a
digest of what they depend on: a changed problem starts afresh, and the fits of a grid search may share a folder.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from tandem.problem import Scores, Splits, Subset


def kept_splits(folder: Path, name: str, split: Callable[[], Splits]) -> Splits:
    """Returns the splits of the first fit, since a splitter without a seed would not make them again."""
    path = folder / f"splits-1-{name}.npz"
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        splits = split()
        with NamedTemporaryFile(dir=folder, delete=False) as file:
            np.savez(file, *(rows for pair in splits for rows in pair))
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)
    with np.load(path, allow_pickle=False) as stored:
        return [(stored[f"arr_{i}"], stored[f"arr_{i + 1}"]) for i in range(0, len(stored), 2)]


class Journal:
    """A line for each subset that has been scored."""

    def __init__(self, folder: Path, name: str) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = folder / f"scores-1-{name}.jsonl"
        self._path.touch()

    def read(self) -> dict[Subset, Scores]:
        known = {}
        for line in self._path.read_bytes().splitlines():
            try:
                entry = json.loads(line)
            except ValueError:  # a crash cut it short, and its subset is scored again
                continue
            known[tuple(entry["groups"])] = np.array(entry["scores"], np.float64)
        return known

    def add(self, subset: Subset, scores: Scores) -> None:
        entry = json.dumps({"groups": subset, "scores": scores.tolist()})
        with self._path.open("ab", buffering=0) as file:
            file.write(f"\n{entry}".encode())  # the break comes first, in case the last line is torn
