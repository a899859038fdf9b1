"""The sequential selectors, timed from Python and compared with their peers on random problems."""

import os
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from mlxtend.feature_selection import SequentialFeatureSelector as Mlxtend
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from tandem import SequentialFeatureSelector

from bench import draws
from bench.context import REPEATS, Bench
from bench.report import Row
from bench.suites import dense
from bench.workload import timed

# Estimators without a twin, from a search of a blink to one of seconds.
WITHOUT_TWIN: dict[str, tuple[Any, Any, dict[str, Any]]] = {
    "a tree, iris": (DecisionTreeClassifier(random_state=0), load_iris, {"k_features": 2}),
    "`SVC`, wine": (SVC(), load_wine, {"k_features": 4}),
    "`SVC`, breast cancer, floating": (SVC(), load_breast_cancer, {"k_features": 5, "floating": True}),
    "a forest, iris": (RandomForestClassifier(20, random_state=0), load_iris, {"k_features": 2}),
}


def cpu_seconds(work: Callable[[], object]) -> float:
    """Return the CPU time of this process and of the programs that it waits for."""
    before = time.process_time() + sum(os.times()[2:4])
    work()
    return time.process_time() + sum(os.times()[2:4]) - before


def without_twin(name: str, n_jobs: int, clock: Callable[[Callable[[], object]], float]) -> Row:
    """Time both selectors in turns, after a fit that starts joblib's processes."""
    estimator, load, params = WITHOUT_TWIN[name]
    x, y = load(return_X_y=True)

    def seconds(kind: Any) -> float:
        return clock(lambda: kind(estimator, n_jobs=n_jobs, **params).fit(x, y))

    turns = [(seconds(SequentialFeatureSelector), seconds(Mlxtend)) for _ in range(1 + REPEATS)][1:]
    ours, peer = (statistics.median(times) for times in zip(*turns, strict=True))
    return Row(f"`fit` with `n_jobs={n_jobs}`: {name}", ours, "mlxtend", peer)


def with_twin(bench: Bench, learner: str) -> Row:
    x, y = table = dense.generate(dense.ROWS, dense.COLUMNS, regression=learner == "ridge")
    selector = SequentialFeatureSelector(dense.PEERS[learner], dense.STEPS, cv=dense.FOLDS)
    seconds = timed(lambda: selector.fit(x, y))[0]
    command = dense.run(bench, table, learner)
    return Row(f"`fit` on the dense table, with the twin `{selector.twin_}`", seconds, "the command", command.seconds)


def agreement(draw: Callable[[int], draws.Outcome], peer: str, count: int) -> Row:
    seconds, outcomes = timed(lambda: [draw(seed) for seed in range(count)])
    for seed, outcome in enumerate(outcomes):
        if outcome.verdict not in ("same", "tie"):
            raise SystemExit(f"in draw {seed} against {peer}, {outcome.verdict}")
    verdicts, twins = Counter(o.verdict for o in outcomes), sum(o.twin is not None for o in outcomes)
    notes = f"{verdicts['same']} the same, {verdicts['tie']} parted at a tie; {twins} had a twin"
    return Row(f"{count} random selections, and those of {peer}", seconds, notes=notes)


def measure(bench: Bench) -> Iterator[Row]:
    for name in WITHOUT_TWIN:
        yield without_twin(name, 1, cpu_seconds)
    for learner in ("ridge", "lda", "gaussian-nb", "logistic", "knn"):
        yield with_twin(bench, learner)
    os.sched_setaffinity(0, bench.cores[:2])
    for name in WITHOUT_TWIN:
        yield without_twin(name, 2, lambda work: timed(work)[0])
    os.sched_setaffinity(0, bench.cores[:1])
    count = 2000 if bench.full else 200
    yield agreement(draws.against_mlxtend, "mlxtend", count)
    yield agreement(draws.against_scikit_learn, "scikit-learn", count)
