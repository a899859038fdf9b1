"""CbTL beside SFFS and Dual SFFS, on TREC's rows in four categories of which one has wrong training labels."""

from collections.abc import Iterator

from bench.accuracy import Run, run, trec_features
from bench.context import Bench, testdata
from bench.report import Row

TIMED = False
HARMFUL = "d"
STRATEGIES = ["sffs", "dual-sffs", "cbtl"]
PLAN = {"learners": ["paper"], "strategies": STRATEGIES, "search": {"max_steps": 3}}
PARTS = ("validation", "test")


def span(runs: list[Run], part: str) -> str:
    scores = [own[part]["mrr"] for own in runs]
    return f"{part} {min(scores):.4f} to {max(scores):.4f}"


def wins(runs: list[Run], others: list[Run], part: str) -> int:
    return sum(own[part]["mrr"] > other[part]["mrr"] for own, other in zip(runs, others, strict=True))


def measure(bench: Bench) -> Iterator[Row]:
    table = trec_features(testdata("data", "trec", "sources.parquet"), category="source")
    runs, seconds = run(bench, table | PLAN)
    by_strategy = {strategy: [own for own in runs if own["strategy"] == strategy] for strategy in STRATEGIES}
    sffs, cbtl = by_strategy["sffs"], by_strategy["cbtl"]
    experts = [expert for own in cbtl for expert in own["experts"]]
    dropping = sum(expert["dropped"][:1] == [HARMFUL] for expert in experts)
    notes = [f"`{strategy}` {span(own, 'validation')}, {span(own, 'test')}" for strategy, own in by_strategy.items()]
    notes.append(f"{dropping} of {len(experts)} experts drop the harmful category first")
    notes += [f"CbTL beats SFFS on {part} rows with {wins(cbtl, sffs, part)} learners" for part in PARTS]
    yield Row(f"A harmful source, MRR over {len(cbtl)} learners", seconds, notes="; ".join(notes))
