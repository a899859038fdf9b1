"""How often the intervals of jobs on noise cover chance, and how near intervals are to SciPy's."""

from collections.abc import Iterator

from bench import gotest
from bench.context import Bench
from bench.report import Row

TIMED = False
METRICS = ("mrr", "accuracy", "balanced-accuracy", "roc-auc")


def split_row(test: gotest.Test) -> Row:
    said = test.attributes
    covered = ", ".join(f"{test.percent(f'covered-{metric}', 'jobs')} for `{metric}`" for metric in METRICS)
    notes = (
        f"{said['jobs']} jobs of {said['rows']} rows; MRR {said['validation']} on validation and {said['test']} on "
        f"test, where chance is {said['chance']}; the interval covers chance in {covered}; "
        f"MRR's is {said['width']} times as wide as its spread needs; a claim in {test.percent('claims', 'jobs')}"
    )
    return test.row(f"Coverage, `split: {said['split']}`", notes)


def measure(bench: Bench) -> Iterator[Row]:
    yield from map(split_row, gotest.tests(bench.cores, "./internal/eval", "^TestNoiseLooksLikeChance$").values())
    (test,) = gotest.tests(bench.cores, "./internal/numeric/stats", "^TestAgreesWithSciPy$").values()
    gaps = ", ".join(f"{gap}% for `{metric}`" for metric, gap in test.attributes.items())
    yield test.row("Intervals beside SciPy's bootstrap", f"their ends differ by this much of the width: {gaps}")
