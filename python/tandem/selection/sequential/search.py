"""Runs one search, and follows its best subsets."""

import json
import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from tqdm import tqdm

from tandem.problem import Scores, Subset
from tandem.selection.program import TandemWarning
from tandem.selection.sequential import program
from tandem.selection.sequential.digest import digest
from tandem.selection.sequential.scoring import Scoring
from tandem.selection.sequential.twins import Rater


@dataclass(frozen=True)
class Rules:
    """Where a search starts, how it steps and when it ends. Sizes count groups."""

    backward: bool
    size: int
    floating: bool = False
    keep: list[int] = field(default_factory=list)
    tol: float | None = None
    """The least that a step must gain, once the selection has tol_from groups."""
    tol_from: int = 0
    remove_last: bool = False
    """Whether a tie between removals goes to the last group."""


@dataclass(frozen=True)
class Search:
    """All that one fit asks of the program."""

    scoring: Scoring
    rules: Rules
    rater: Rater | None
    cluster: str | None
    fit_timeout: float | None
    verbose: bool

    @property
    def twin(self) -> str | None:
        return self.rater.settings["type"] if self.rater is not None and "twin" in self.rater.settings else None

    def run(self, found: Callable[[Subset, Scores], None]) -> None:
        """Calls found with each subset that becomes the best of its size."""
        with program.start(*self._command()) as conversation, self._progress() as progress:
            conversation.send(self._request())
            for message in conversation:
                if "score" in message:
                    subsets = [tuple(groups) for groups in message["score"]]
                    means = progress.count(self.scoring.means(subsets), len(subsets))
                    conversation.send([" ".join(map(repr, means)).encode(), b"\n"])
                elif "best" in message:
                    subset = tuple(message["best"])
                    scores = self.scoring.of(subset)
                    mean = self.scoring.problem.mean(scores)
                    if np.isnan(scores).all():
                        self.scoring.problem.raise_failure(subset)
                    found(subset, scores)
                    progress.note(subset, mean)
                elif "waiting" in message:
                    progress.wait(message["waiting"])

    def _command(self) -> list[str]:
        if self.cluster is None:
            return ["here", f"--threads={self.scoring.threads}"]
        name = digest(
            vars(self.scoring.problem), vars(self.rules), self.rater and self.rater.settings, self.fit_timeout
        )
        return ["cluster", f"selection-{name[:20]}", f"--coordinators={self.cluster}"]

    def _request(self) -> Iterator[bytes]:
        problem, rules, rater = self.scoring.problem, self.rules, self.rater
        pickled = b"" if self.cluster is None else problem.dumps()
        request = {
            "groups": [
                {"name": "+".join(f"x{column}" for column in group), "columns": sorted(group) if rater else []}
                for group in problem.members
            ],
            "keep": rules.keep,
            "backward": rules.backward,
            "floating": rules.floating,
            "size": rules.size,
            "rules": {"tol": rules.tol, "tol_from": rules.tol_from, "remove_last": rules.remove_last},
            "problem_bytes": len(pickled),
            "plugin_params": self.fit_timeout and {"fit_timeout": float(self.fit_timeout)},
            "rater": rater and rater.settings | {"table": rater.table.shape()},
        }
        yield json.dumps(request).encode() + b"\n"
        yield pickled
        if rater is not None:
            yield from rater.table.arrays()

    def _progress(self) -> "_Progress":
        start = len(self.scoring.problem.members) if self.rules.backward else len(self.rules.keep)
        title = f"Selecting with the built-in {self.twin}" if self.twin else "Selecting"
        bar = tqdm(desc=title, total=abs(self.rules.size - start), unit="step", miniters=0) if self.verbose else None
        return _Progress(bar, start)


class _Progress:
    """A bar of text, which a notebook shows as a terminal does."""

    def __init__(self, bar: Any, start: int) -> None:
        self._bar = bar
        self._start = start
        self._best_score = -math.inf
        self._best = "no subset yet"
        self._waits: set[str] = set()

    def __enter__(self) -> "_Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def count(self, means: Iterator[float], total: int) -> Iterator[float]:
        for done, mean in enumerate(means, 1):
            self._show(f"{self._best}; candidate {done}/{total}")
            yield mean

    def note(self, subset: Subset, mean: float) -> None:
        if mean > self._best_score:
            self._best_score = mean
            self._best = f"best {mean:.4g} at size {len(subset)}"
        self._show(self._best, steps=abs(len(subset) - self._start))

    def wait(self, reason: str) -> None:
        if reason not in self._waits:
            self._waits.add(reason)
            warnings.warn(f"the cluster is waiting for {reason}", TandemWarning, stacklevel=2)

    def _show(self, text: str, steps: int = 0) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(text, refresh=False)
            self._bar.update(max(steps - self._bar.n, 0))
