"""The accuracy of the HDAG kernel and its baselines, by the example's plan, on English and Japanese questions."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby

import yaml

from bench import tandem
from bench.accuracy import TREC_CLASSES, Run, outcome, percent, trec_questions
from bench.context import Bench, testdata
from bench.dataset import Plan
from bench.report import Row

TIMED = False
EXAMPLE = tandem.ROOT / "examples" / "hdag" / "plan.yaml"
ALL_LAYERS = {"learners": ["hdag-svm"], "subsets": [{"name": "with tags and chunks", "groups": ["text.graph.*"]}]}
COMMON_TYPE = 10  # questions


def example() -> Plan:
    plan: Plan = yaml.safe_load(EXAMPLE.read_text(encoding="utf-8"))
    return plan


def rows(work: str, job: tandem.Outcome, cell: Callable[[Run], str]) -> Iterator[Row]:
    """Give a row for each learner, with a cell for each subset."""
    seconds = {run["name"]: run["task_seconds"] for run in job.stats["runs"]}
    for learner, group in groupby(job.runs, lambda run: run["learner"]):
        runs = list(group)
        notes = ", ".join(f"{run['subset']} {cell(run)}" for run in runs)
        yield Row(f"{work}, `{learner}`", sum(seconds[run["name"]] for run in runs), notes=notes)


def validation_and_test(run: Run) -> str:
    return f"{percent(run['validation'])} / {percent(run['test'])}"


def with_interval(run: Run) -> str:
    interval = run["test"]["intervals"]["accuracy"]
    return f"{percent(run['test'])} ({100 * interval['low']:.1f} to {100 * interval['high']:.1f})"


def english(bench: Bench, label: str) -> Iterator[Row]:
    questions = trec_questions(testdata("data", "trec"), label, families=["graph"])
    plan = example() | questions | {"split": {"column": "split"}}
    work = f"TREC, {TREC_CLASSES[label]} classes, validation / test"
    yield from rows(work, outcome(bench, plan), validation_and_test)
    yield from rows(work, outcome(bench, plan | ALL_LAYERS), validation_and_test)


def japanese(bench: Bench) -> Iterator[Row]:
    path = testdata("data", "japanese", "questions.csv")
    with path.open(encoding="utf-8") as file:
        types = Counter(question["type"] for question in csv.DictReader(file))
    common = [count for count in types.values() if count >= COMMON_TYPE]
    work = f"{types.total():,} Japanese questions ({sum(common)} in the {len(common)} types of {COMMON_TYPE} or more)"
    data = {"path": str(path), "label": "type", "id": "id", "exclude": ["split"]}
    yield from rows(work, outcome(bench, example() | {"data": data}), with_interval)


def measure(bench: Bench) -> Iterator[Row]:
    for label in TREC_CLASSES:
        yield from english(bench, label)
    yield from japanese(bench)
