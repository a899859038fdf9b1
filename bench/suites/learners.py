"""One evaluation in SFFS's first two forward steps, for each learner that must be trained, against mlxtend."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import yaml
from mlxtend.feature_selection import SequentialFeatureSelector
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC, _liblinear

from bench import reference, tandem
from bench.context import Bench
from bench.dataset import PARTS, Dataset, Labels
from bench.report import Row
from bench.workload import timed

ONLINE = ["averaged-hinge", "cw", "scw1", "scw2", "arow", "pa", "pa1", "pa2", "loglinear-sgd"]
LEARNERS = [*ONLINE, "l2r-lr-dual", "l1r-l2loss-svc"]
STRETCH = 8  # the peer takes the middle one of each so many candidates, unless the run is full


def peer_of(learner: str, params: dict[str, Any]) -> tuple[str, BaseEstimator]:
    """Return scikit-learn's nearest learner and its name, at the same epochs or tolerance."""
    if learner in ONLINE:
        rules: dict[str, dict[str, Any]] = {
            "averaged-hinge": {"learning_rate": "invscaling", "eta0": params.get("rate"), "average": True},
            "loglinear-sgd": {"loss": "log_loss", "learning_rate": "constant", "eta0": params.get("rate")},
            "pa": {"learning_rate": "pa1", "eta0": 1e12},
            "pa1": {"learning_rate": "pa1", "eta0": params.get("c", 1)},
            "pa2": {"learning_rate": "pa2", "eta0": params.get("c")},
        }
        name, epochs = learner if learner in rules else "pa1", int(params["epochs"])
        estimator = SGDClassifier(penalty=None, tol=None, max_iter=epochs, random_state=1, **rules[name])
        return f"{name}, {epochs} epochs", estimator
    shared = {"C": params["c"], "tol": params["tolerance"], "max_iter": int(params["max_passes"]), "random_state": 1}
    name = f"tolerance {params['tolerance']}"
    if learner == "l2r-lr-dual":
        return name, OneVsRestClassifier(LogisticRegression(solver="liblinear", dual=True, **shared))
    return name, LinearSVC(penalty="l1", dual=False, **shared)


@dataclass
class Peer:
    """mlxtend's forward steps with one estimator, and what they have cost so far."""

    data: Dataset
    metric: str
    estimator: BaseEstimator
    evaluations: int = 0
    seconds: float = 0.0
    liblinear_seconds: float = 0.0

    def score(self, model: Any, features: sparse.csc_array, labels: Labels) -> float:
        self.evaluations += 1
        scores = model.decision_function(features)
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        ahead = (scores >= scores[np.arange(len(labels)), labels][:, None]).sum(axis=1) - 1
        return float(reference.points_table(self.metric, self.data.classes)[ahead].mean() / reference.UNIT)

    def step(self, held: list[str], candidates: list[str]) -> None:
        """Try each candidate beside the groups held."""
        groups = [frozenset([group]) for group in dict.fromkeys(held + candidates)]
        blocks = [sparse.vstack([self.data.matrix(part, group) for part in PARTS]) for group in groups]
        edges = list(accumulate((block.shape[1] for block in blocks), initial=0))
        labels = np.concatenate([self.data.labels[part] for part in PARTS])
        selector = SequentialFeatureSelector(
            self.estimator,
            k_features=len(held) + 1,
            scoring=self.score,
            cv=[tuple(np.split(np.arange(len(labels)), [len(self.data.labels["train"])]))],
            fixed_features=tuple(range(edges[len(held)])) or None,
            feature_groups=[list(range(start, end)) for start, end in pairwise(edges) if end > start],
        )
        features, train = sparse.hstack(blocks, format="csc"), _liblinear.train_wrap
        features.indices, features.indptr = sparse.safely_cast_index_arrays(features)  # LIBLINEAR takes 32 bits

        def timed_train(*arguments: Any) -> Any:
            seconds, model = timed(lambda: train(*arguments))
            self.liblinear_seconds += seconds
            return model

        with (
            config_context(assume_finite=True, skip_parameter_validation=True),
            mock.patch.object(_liblinear, "train_wrap", timed_train),
        ):
            self.seconds += timed(lambda: selector.fit(features, labels))[0]


def two_steps(bench: Bench, learner: str) -> tandem.Outcome:
    """Run Tandem on the values as they are, which is how the peer gets them."""
    search = {"floating": "figueroa", "max_steps": 2}
    changes = {"learners": [{"type": learner, "scale": "none"}], "strategies": ["sffs"], "search": search}
    with tempfile.TemporaryDirectory() as folder:
        plan = Path(folder, "plan.yaml")
        plan.write_text(yaml.safe_dump(bench.plan | changes, sort_keys=False))
        return tandem.run(plan, bench.cores[:1])


def measure(bench: Bench) -> Iterator[Row]:
    groups = bench.data.views_of("sffs")[0]
    sample = groups if bench.full else groups[STRETCH // 2 :: STRETCH]
    for learner in LEARNERS:
        outcome = two_steps(bench, learner)
        run, stats = outcome.run("sffs"), outcome.run_stats("sffs")
        seconds = stats["task_seconds"] / stats["fits"]
        name, estimator = peer_of(learner, run["params"])
        peer = Peer(bench.data, bench.plan["metric"], estimator)
        peer.step([], sample)
        peer.step(run["steps"][0]["groups"], sample)

        work, notes = f"One evaluation, `{learner}`", f"the peer ran {peer.evaluations} of {stats['fits']}"
        yield Row(work, seconds, f"mlxtend, {name}", peer.seconds / peer.evaluations, notes)
        if peer.liblinear_seconds:
            yield Row(work, seconds, "LIBLINEAR's training alone", peer.liblinear_seconds / peer.evaluations, notes)
