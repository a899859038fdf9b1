"""The program tandem-plugin-sklearn."""

import argparse
import contextlib
import sys

from tandem.plugin import tandem_plugin_pb2 as pb
from tandem.plugin.learner import learner_methods
from tandem.plugin.process import Method, serve
from tandem.plugin.sklearn.allowed import Allowed
from tandem.plugin.sklearn.estimator import Estimator
from tandem.plugin.sklearn.scorer import Scorer
from tandem.plugin.sklearn.versions import versions


def main() -> None:
    parser = argparse.ArgumentParser(prog="tandem-plugin-sklearn", description="Serves scikit-learn estimators.")
    parser.add_argument(
        "--allow",
        action="append",
        metavar="MODULE",
        help="a module whose estimators plans may name; repeat it for more (default: sklearn)",
    )
    parser.add_argument(
        "--allow-pickles",
        action="store_true",
        help="run the code that Python's sequential selectors send, so that whoever may submit a job may run anything",
    )
    flags = parser.parse_args()
    allowed = Allowed(flags.allow or ["sklearn"])
    services = {
        "Learner": learner_methods(lambda params: Estimator(params, allowed), regression=True),
        "Scorer": {"Score": Method(pb.ScoreRequest, Scorer(allow_pickles=flags.allow_pickles).score)},
    }
    with contextlib.redirect_stdout(sys.stderr):  # a module that prints on import must not spoil the handshake
        serve(versions(allowed.modules) | ({"pickles": "allowed"} if flags.allow_pickles else {}), services)


if __name__ == "__main__":
    main()
