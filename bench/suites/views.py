"""When views pay: the best single view, all views joined, and their vote, on rows that no choice has seen."""

import csv
import gzip
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.accuracy import ANNOTATIONS, LINEAR, QUESTIONS, TREC_CLASSES, Run, run, text_groups, trec_questions
from bench.context import Bench, testdata
from bench.dataset import Plan
from bench.report import Row

TIMED = False

# The plain floating search, whose size the validation rows choose.
COMMON = {"metric": "log-loss", "refit": True}
SEARCH = {"floating": "figueroa"}
MOST_GROUPS = 30
LEARNERS = ["lda", "gaussian-nb"]


@dataclass(frozen=True)
class Table:
    name: str
    path: tuple[str, ...]
    data: Plan
    views: tuple[str, ...]
    split: Plan

    def plan(self, **rest: Any) -> Plan:
        data = {"path": str(testdata("data", *self.path)), **self.data}
        return {"data": data, "split": self.split, **COMMON, **rest}


MFEAT = Table(
    "mfeat",
    ("mfeat", "mfeat.csv.gz"),
    {"label": "digit", "exclude": ["split"]},
    ("fac", "fou", "kar", "mor", "pix", "zer"),
    {"test_folds": 5, "validation": 0.25},
)
BREAST = Table(
    "breast",
    ("tables", "classes", "breast.csv.gz"),
    {"label": "target"},
    ("mirna", "mrna", "protein"),
    {"test_folds": 5, "repeats": 3, "validation_folds": 5},
)

# Each view of a question is one group. The kernel reads the graph, and the linear learner the other two.
TREC_VIEWS = {
    "words": ["words.all", "words.lemmas", "words.bigrams", "words.first?", "words.outline"],
    "syntax": [
        *("wordnet.head.*", "wordnet.nouns.classes", "dependencies.roots", "dependencies.bag.nsubj"),
        *("dependencies.bag.det", "dependencies.bag.advmod", "predicates.subjects"),
    ],
    "graph": ["graph.words", "graph.entities", "graph.senses"],
}


def figures(rivals: list[Run]) -> str:
    """Pool the test rows of all folds, each scored by the rival that was best on that fold's validation rows."""
    folds = zip(*(run["trials"] for run in rivals), strict=True)
    tests = [min(fold, key=lambda trial: trial["score"])["test"] for fold in folds]
    rows = sum(test["rows"] for test in tests)
    return shown({name: sum(test[name] * test["rows"] for test in tests) / rows for name in ("accuracy", "log-loss")})


def shown(scores: dict[str, float]) -> str:
    return f"{100 * scores['accuracy']:.1f}% ({scores['log-loss']:.3f})"


def compared(work: str, seconds: float, single: list[Run], joined: Run, vote: Run) -> Row:
    weights = ", ".join(f"{view['name']} {view['weight']:.2f}" for view in vote["views"] if view["weight"])
    scores = f"one view {figures(single)}, joined {figures([joined])}, vote {figures([vote])}"
    return Row(work, seconds, notes=f"{scores}; the last vote has {weights}")


def whole_views(bench: Bench, table: Table, learner: str) -> Row:
    """Each view is one group, so that the vote chooses only views and weights."""
    each = [{"name": view, "groups": [view]} for view in table.views]
    plan = table.plan(
        groups=[{"name": view, "columns": [f"{view}.*"]} for view in table.views],
        views=each,
        subsets=[*each, {"name": "joined", "groups": ["*"]}],
        learners=[learner],
        strategies=["all", "multi-sffs"],
        search=SEARCH,
    )
    (*single, joined, vote), seconds = run(bench, plan)
    return compared(f"{table.name}, whole views, `{learner}`", seconds, single, joined, vote)


def selected_columns(bench: Bench, table: Table) -> Row:
    views = [{"name": view, "groups": [f"{view}.*"]} for view in table.views]
    plan = table.plan(learners=["lda"], search=SEARCH | {"max_groups": MOST_GROUPS})
    (joined, vote), seconds = run(bench, plan | {"views": views, "strategies": ["sffs", "multi-sffs"]})
    alone = [run(bench, plan | {"views": [view], "strategies": ["sffs"]}) for view in views]
    single = [runs[0] for runs, _ in alone]
    seconds += sum(took for _, took in alone)
    return compared(f"{table.name}, up to {MOST_GROUPS} columns, `lda`", seconds, single, joined, vote)


def trec_plans(label: str, folder: Path, split: Plan) -> dict[str, Plan]:
    """Return the plans of the linear learner, of the kernel, of the vote, and of the kernel against the rest joined."""
    common = {
        **trec_questions(folder, label, families=["words", "wordnet", "dependencies", "predicates", "graph"]),
        "groups": text_groups(TREC_VIEWS),
        "split": split,
        **COMMON,
    }
    words, syntax = ({"name": view, "groups": [view]} for view in ("words", "syntax"))
    joined = {"name": "joined", "groups": ["words", "syntax"]}
    graph = {"name": "graph", "groups": ["graph"]}
    kernel = graph | {"learner": "hdag-svm"}
    vote = common | {"learners": [LINEAR], "search": SEARCH | {"keep": list(TREC_VIEWS)}}
    return {
        "linear": common | {"learners": [LINEAR], "strategies": ["all"], "subsets": [words, syntax, joined]},
        "kernel": common | {"learners": ["hdag-svm"], "strategies": ["all"], "subsets": [graph]},
        "vote": vote | {"views": [words, syntax, kernel], "strategies": ["multi-sffs"]},
        "pair": vote | {"views": [joined, kernel], "strategies": ["dual-sffs"]},
    }


def run_all(bench: Bench, plans: list[Plan]) -> tuple[list[Run], float]:
    outcomes = [run(bench, plan) for plan in plans]
    return [own for runs, _ in outcomes for own in runs], sum(seconds for _, seconds in outcomes)


def write_training_questions(folder: Path) -> None:
    """Copy TREC's questions and their annotations, without the test questions."""
    source = testdata("data", "trec")
    with (source / QUESTIONS).open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row.pop("split") != "test"]
    with (folder / QUESTIONS).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    start, ids = b"# newdoc id = ", {row["id"].encode() for row in rows}
    documents = gzip.decompress((source / ANNOTATIONS).read_bytes()).split(start)[1:]
    kept = (start + document for document in documents if document.partition(b"\n")[0] in ids)
    (folder / ANNOTATIONS).write_bytes(gzip.compress(b"".join(kept), 1))


def trec_folds(bench: Bench, label: str) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        write_training_questions(Path(folder))
        plans = trec_plans(label, Path(folder), {"test_folds": 3, "validation": 0.25})
        del plans["pair"]
        (words, syntax, joined, graph, vote), seconds = run_all(bench, list(plans.values()))
    return compared(f"TREC, {label} classes, whole views", seconds, [words, syntax, graph], joined, vote)


def trec_test(bench: Bench, label: str) -> Row:
    """TREC's own split, with the runs in the order of their validation scores."""
    plans = trec_plans(label, testdata("data", "trec"), {"column": "split"})
    runs, seconds = run_all(bench, list(plans.values()))
    runs.sort(key=lambda own: own["validation"]["log-loss"])
    scores = (f"{own.get('subset', own['strategy'])} {shown(own['validation'])} / {shown(own['test'])}" for own in runs)
    return Row(f"TREC, {label} classes, validation / test", seconds, notes=", ".join(scores))


def measure(bench: Bench) -> Iterator[Row]:
    for table in (MFEAT, BREAST):
        for learner in LEARNERS:
            yield whole_views(bench, table, learner)
    yield selected_columns(bench, BREAST)
    for label in TREC_CLASSES:
        yield trec_folds(bench, label)
        yield trec_test(bench, label)
