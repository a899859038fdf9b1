"""What comes of flipping a bit in a job's folder, or of cutting one of its files short."""

from collections.abc import Iterator

from bench import gotest
from bench.context import Bench
from bench.report import Row

TIMED = False
JOBS = {
    "TestDamageToAFinishedJobChangesNothingOrIsRefused": "a finished job",
    "TestDamageToAnInterruptedJobChangesNothingOrIsRefused": "an interrupted job",
}


def outcomes(test: gotest.Test, kind: str) -> str:
    tried, refused = test.count(kind), test.count(f"refused-{kind}")
    others = "gave the same result" if test.passed else "did not"
    return f"of {tried} {kind}, {refused} gave a refusal and {tried - refused} {others}"


def measure(bench: Bench) -> Iterator[Row]:
    for name, test in gotest.tests(bench.cores, "./cmd/tandem", f"^({'|'.join(JOBS)})$").items():
        yield test.row(f"Damage to {JOBS[name]}", f"{outcomes(test, 'flips')}; {outcomes(test, 'truncations')}")
