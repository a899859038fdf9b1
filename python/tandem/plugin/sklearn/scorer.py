"""Scores subsets by the pickled estimator and scorer of a sequential selector."""

from threadpoolctl import ThreadpoolController

from tandem.plugin import tandem_plugin_pb2 as pb
from tandem.plugin.files import read_vectors
from tandem.plugin.sklearn.estimator import repeatable
from tandem.problem import Problem


class Scorer:
    """Holds the latest problem."""

    def __init__(self, *, allow_pickles: bool) -> None:
        self._allow_pickles = allow_pickles
        self._path = ""
        self._problem: Problem | None = None
        self._threads: ThreadpoolController | None = None

    def score(self, request: pb.ScoreRequest) -> pb.ScoreResponse:
        if not self._allow_pickles:
            raise ValueError(
                "the job holds a pickle, which can run any code, and this worker takes none: "
                "its operator may allow them with the plugin's flag --allow-pickles"
            )
        if self._problem is None or self._threads is None or request.problem != self._path:
            self._problem = None  # two need not fit in memory
            self._problem = Problem.loads(read_vectors(request.problem)["problem"].tobytes())
            self._path = request.problem
            self._threads = ThreadpoolController()  # now, since the pickle may have loaded more libraries
        with self._threads.limit(limits=1), repeatable(0):
            return pb.ScoreResponse(score=self._problem.mean(self._problem.scores(tuple(request.groups))))
