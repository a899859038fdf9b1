"""Scores subsets on this machine, each once."""

from collections.abc import Iterator
from typing import Any

from joblib import effective_n_jobs
from sklearn.utils.parallel import Parallel, delayed

from tandem.problem import Problem, Scores, Subset
from tandem.selection.sequential.checkpoint import Journal


class Scoring:
    """Remembers the scores of a problem, in a journal too if it has one."""

    def __init__(self, problem: Problem, journal: Journal | None, n_jobs: int | None, pre_dispatch: Any) -> None:
        self.problem = problem
        self.threads: int = effective_n_jobs(n_jobs)
        self._journal = journal
        self._pre_dispatch = pre_dispatch
        self._known = {} if journal is None else journal.read()

    def of(self, subset: Subset) -> Scores:
        """Returns the score of each fold."""
        if subset not in self._known:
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
                self._note(subset, next(results))
            yield self.problem.mean(self._known[subset])
        next(results, None)  # joblib tidies up at its generator's end

    def _note(self, subset: Subset, scores: Scores) -> None:
        self._known[subset] = scores
        if self._journal is not None:
            self._journal.add(subset, scores)
