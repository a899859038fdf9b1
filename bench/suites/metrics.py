"""Dual SFFS under every metric, against MRR: on the plan's data, and for numbers on a table of TREC's shape."""

import resource
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from bench import tandem
from bench.context import Bench
from bench.dataset import Plan
from bench.report import Row

OF_CLASSES = (
    *("mrr", "accuracy", "balanced-accuracy", "log-loss", "brier"),
    *("f1", "macro-f1", "mcc", "roc-auc", "average-precision"),
)
OF_NUMBERS = ("rmse", "r2", "mae")
PARTS = {"train": 4115, "validation": 1337, "test": 500}
VIEWS = {"first": 102, "second": 207}
STEPS = 8


@dataclass(frozen=True)
class Cost:
    seconds: float
    pairs: int
    exact_sweeps: int


def write_numbers(folder: Path) -> Plan:
    """Write normal columns and a noisy weighted sum of forty of them, and return their plan."""
    random = np.random.default_rng(1)
    names = [f"{view}.{column}" for view, columns in VIEWS.items() for column in range(columns)]
    x = random.normal(size=(len(names), sum(PARTS.values())))
    y = np.linspace(0.3, 1, 40) @ x[random.choice(len(x), 40, replace=False)] + random.normal(size=x.shape[1])
    split = np.repeat(list(PARTS), list(PARTS.values()))
    pq.write_table(pa.table([*x, y, split], names=[*names, "y", "split"]), folder / "data.parquet")
    return {
        "data": {"path": str(folder / "data.parquet"), "target": "y"},
        "split": {"column": "split"},
        "views": [{"name": view, "groups": [f"{view}.*"]} for view in VIEWS],
        "learners": ["ridge"],
        "rivals": False,  # their fits would take longer than the search
    }


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(bench: Bench, folder: Path, plan: Plan, steps: int) -> Cost:
    """Return the CPU time of the whole command."""
    path = folder / "plan.yaml"
    path.write_text(yaml.safe_dump(plan | {"strategies": ["dual-sffs"], "search": {"max_steps": steps}}))
    start = children_seconds()
    stats = tandem.run(path, bench.cores[:1]).run_stats("dual-sffs")
    return Cost(children_seconds() - start, stats["pairs"], stats["exact_sweeps"])


def measure(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plans = dict.fromkeys(OF_CLASSES, bench.plan) | dict.fromkeys(OF_NUMBERS, write_numbers(folder))
        under_mrr: dict[str, float] = {}
        for metric, plan in plans.items():
            first, longer = (cost(bench, folder, plan | {"metric": metric}, steps) for steps in (1, STEPS))
            later_pair = (longer.seconds - first.seconds) / (longer.pairs - first.pairs)
            for work, seconds, run in (
                ("The whole command, one step", first.seconds, first),
                (f"One pair of steps 2 to {STEPS}", later_pair, longer),
            ):
                notes = f"no bound rules out {run.exact_sweeps:,} of {run.pairs:,} pairs"
                yield Row(f"{work}, under `mrr`", under_mrr.setdefault(work, seconds), f"`{metric}`", seconds, notes)
