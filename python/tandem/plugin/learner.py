"""Serves a learner."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tandem.plugin import tandem_plugin_pb2 as pb
from tandem.plugin.files import read_matrix, read_vectors
from tandem.plugin.process import Method, serve


@dataclass(frozen=True)
class Problem:
    """Labelled rows, with at least one row and one feature."""

    x: csr_array
    labels: NDArray[np.int32]
    """Each row's class, below `classes`. A class may have no row."""
    classes: int
    weights: NDArray[np.float64] | None = None
    """Each row's weight, or None if every row weighs 1."""
    seed: int = 0
    """The only source of randomness that a fit may use."""
    targets: NDArray[np.float64] | None = None
    """Each row's number if the problem is one of regression. There is then one class, and every label is 0."""


class Model(Protocol):
    """A trained classifier or regressor."""

    @property
    def converged(self) -> bool:
        """Whether training reached its tolerance."""

    def probabilities(self, x: csr_array) -> NDArray[np.float64]:
        """Returns a row of class probabilities for each row. A class without training rows gets 0.

        In regression it returns a column of predicted numbers.
        """

    def save(self) -> bytes:
        """Returns what `Learner.load` reads."""


class Learner(Protocol):
    """Trains models. It raises ValueError for what it can never do."""

    def fit(self, problem: Problem) -> Model:
        """Returns a model that depends on the problem alone."""

    def load(self, data: bytes) -> Model:
        """Restores a saved model."""


def serve_learner(
    versions: Mapping[str, str], new: Callable[[dict[str, Any]], Learner], *, regression: bool = False
) -> NoReturn:
    """Answers Tandem until it ends. Print nothing to standard output before.

    `versions` names everything that can change a result. `new` makes a learner from a plan's parameters.
    `regression` says that its learners heed `Problem.targets`.
    """
    serve(versions, {"Learner": learner_methods(new, regression)})


def learner_methods(new: Callable[[dict[str, Any]], Learner], regression: bool) -> dict[str, Method]:
    service = _Service(new, regression)
    return {
        "Check": Method(pb.CheckRequest, service.check),
        "Fit": Method(pb.FitRequest, service.fit),
        "Predict": Method(pb.Matrix, service.predict),
        "Save": Method(pb.Empty, service.save),
        "Load": Method(pb.LoadRequest, service.load),
    }


class _Service:
    """Holds the latest model."""

    def __init__(self, new: Callable[[dict[str, Any]], Learner], regression: bool) -> None:
        self._new = new
        self._regression = regression
        self._params = ""
        self._learner: Learner | None = None
        self._model: Model | None = None

    def check(self, request: pb.CheckRequest) -> pb.Empty:
        self._learner_for(request.params)
        return pb.Empty()

    def fit(self, request: pb.FitRequest) -> pb.FitResponse:
        self._model = None  # two need not fit in memory
        rows = read_vectors(request.labels)
        if "target" in rows and not self._regression:
            raise ValueError("this plugin does not predict numbers: choose another learner")
        x = read_matrix(request.x)
        problem = Problem(x, rows["label"], request.classes, rows.get("weight"), request.seed, rows.get("target"))
        self._model = self._learner_for(request.params).fit(problem)
        return pb.FitResponse(stopped_early=not self._model.converged, regression="target" in rows)

    def load(self, request: pb.LoadRequest) -> pb.Empty:
        self._model = None
        self._model = self._learner_for(request.params).load(request.data)
        return pb.Empty()

    def predict(self, request: pb.Matrix) -> pb.Prediction:
        assert self._model is not None
        probabilities = self._model.probabilities(read_matrix(request))
        return pb.Prediction(probabilities=np.asarray(probabilities, "<f8").tobytes())

    def save(self, _: pb.Empty) -> pb.SavedModel:
        assert self._model is not None
        return pb.SavedModel(data=self._model.save())

    def _learner_for(self, params: str) -> Learner:
        if self._learner is None or params != self._params:
            self._learner, self._params = self._new(json.loads(params)), params
        return self._learner
