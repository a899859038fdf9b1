"""The MRR of each of the paper's learners on TREC's 309 groups, under SFFS and Dual SFFS."""

from collections.abc import Iterator

from bench.accuracy import mrr, run, trec_features
from bench.context import Bench, testdata
from bench.report import Row

TIMED = False
LEARNERS = [
    *("multinomial-nb", "bernoulli-nb", "pa", "pa1", "pa2", "averaged-hinge", "loglinear-sgd"),
    *("cw", "scw1", "scw2", "arow", "l2r-lr-dual", "l1r-l2loss-svc", "maxent"),
]
SLOWEST = "maxent"
STEPS, FULL_STEPS = 3, 6  # of that learner; the others search to the end


def measure(bench: Bench) -> Iterator[Row]:
    common = trec_features(testdata("data", "trec", "features.parquet")) | {"strategies": ["sffs", "dual-sffs"]}
    steps = FULL_STEPS if bench.full else STEPS
    for learner in LEARNERS:
        work, plan = f"MRR on TREC, `{learner}`", common | {"learners": [learner]}
        if learner == SLOWEST:
            work += f", `max_steps: {steps}`"
            plan["search"] = {"max_steps": steps}
        (single, dual), seconds = run(bench, plan)
        notes = (
            f"SFFS: {len(single['selected'])} groups, {mrr(single)}; "
            f"Dual SFFS: {len(dual['selected'])} groups, {mrr(dual)}, α {dual['alpha']:.2f}"
        )
        yield Row(work, seconds, notes=notes)
