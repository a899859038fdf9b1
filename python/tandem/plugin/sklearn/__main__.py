"""The program tandem-plugin-sklearn."""

import argparse
import contextlib
import sys

from tandem.plugin import serve_learner
from tandem.plugin.sklearn.allowed import Allowed
from tandem.plugin.sklearn.estimator import Estimator
from tandem.plugin.sklearn.versions import versions


def main() -> None:
    parser = argparse.ArgumentParser(prog="tandem-plugin-sklearn", description="Serves scikit-learn estimators.")
    parser.add_argument(
        "--allow",
        action="append",
        metavar="MODULE",
        help="a module whose estimators plans may name; repeat it for more (default: sklearn)",
    )
    allowed = Allowed(parser.parse_args().allow or ["sklearn"])
    with contextlib.redirect_stdout(sys.stderr):  # a module that prints on import must not spoil the handshake
        serve_learner(versions(allowed.modules), lambda params: Estimator(params, allowed), regression=True)


if __name__ == "__main__":
    main()
