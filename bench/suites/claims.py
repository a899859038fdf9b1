"""How often each design of split claims a finding on noise, and how often it finds a real signal."""

from collections.abc import Iterator

from bench import gotest
from bench.context import Bench
from bench.report import Row

TIMED = False
PATTERN = "^TestEveryDesignClaimsASignalAndNotNoise$"


def measure(bench: Bench) -> Iterator[Row]:
    for name, test in gotest.tests(bench.cores, "./internal/eval", PATTERN).items():
        said = test.attributes
        design = name.partition("/")[2].replace("_", " ")
        notes = (
            f"{said['rows']} rows, {len(said['metrics'].split())} metrics in turn; "
            f"a claim in {test.percent('claims', 'noise-jobs')} of {said['noise-jobs']} jobs on noise; "
            f"{said['signals']} of {said['signal-jobs']} signals found"
        )
        yield test.row(f"Claims on noise, {design}", notes)
