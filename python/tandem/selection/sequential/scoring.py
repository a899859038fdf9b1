"""Scores subsets on this machine, each once."""

import contextlib
import threading
import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils.parallel import Parallel, delayed

from tandem.problem import Problem, Scores, Subset
from tandem.selection.program import TandemWarning
from tandem.selection.sequential.checkpoint import Journal

# A subset is warned of after these seconds, and this many times those of the slowest so far, as a plugin's fit is.
_WARN_AFTER = 60.0
_SLOW_FACTOR = 10


class Scoring:
    """Remembers the scores of a problem, in a journal too if it has one."""

    def __init__(self, problem: Problem, journal: Journal | None, n_jobs: int | None, pre_dispatch: Any) -> None:
        self.problem = problem
        self.threads: int = effective_n_jobs(n_jobs)
        self._journal = journal
        self._pre_dispatch = pre_dispatch
        self._known = {} if journal is None else journal.read()
        self._slowest = 0.0

    def of(self, subset: Subset) -> Scores:
        """Returns the score of each fold."""
        if subset not in self._known:
            with self._watched(subset):
                self._note(subset, self.problem.scores(subset))
        return self._known[subset]

    def means(self, subsets: list[Subset]) -> Iterator[float]:
        """Yields the score of each subset as soon as it is known."""
        missing = [subset for subset in subsets if subset not in self._known]
        if self.threads == 1 or len(missing) < 2:
            results = map(self.problem.scores, missing)
        else:
            parallel = Parallel(self.threads, pre_dispatch=self._pre_dispatch, return_as="generator")
            results = parallel(delayed(self.problem.scores)(subset) for subset in missing)
        for subset in subsets:
            if subset not in self._known:
                with self._watched(subset):
                    self._note(subset, next(results))
            yield self.problem.mean(self._known[subset])
        next(results, None)  # joblib tidies up at its generator's end

    @contextlib.contextmanager
    def _watched(self, subset: Subset) -> Iterator[None]:
        """Names the columns of a subset that takes far too long. Nothing can stop a fit in this process."""
        patience = max(_WARN_AFTER, _SLOW_FACTOR * self._slowest)
        text = (
            f"scoring the columns {self.problem.columns(subset)} has taken {patience:.0f} s, and may be hung: "
            "look for columns of very large values, which a StandardScaler mends"
        )
        timer = threading.Timer(patience, warnings.warn, [text, TandemWarning])
        started = time.monotonic()
        try:
            timer.start()
            yield
        finally:
            timer.cancel()
        self._slowest = max(self._slowest, time.monotonic() - started)

    def _note(self, subset: Subset, scores: Scores) -> None:
        self._known[subset] = scores
        # A fold may have failed for a passing reason, such as a lack of memory.
        if self._journal is not None and not np.isnan(scores).any():
            self._journal.add(subset, scores)
