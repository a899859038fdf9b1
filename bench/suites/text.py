"""What the features of raw text achieve: the types of TREC's questions, and the outcomes of Stack Exchange's."""

import json
from collections.abc import Iterator

from bench.accuracy import LINEAR, TREC_CLASSES, mrr, outcome, percent, text_groups, trec_questions
from bench.context import Bench, testdata
from bench.report import Row

TIMED = False
TREC_GROUPS = {
    "words": ["words.all", "words.lemmas", "words.bigrams", "words.first?", "words.outline"],
    "head": ["wordnet.head.*"],
    "nouns": ["wordnet.nouns.classes"],
    "hypernyms": ["wordnet.nouns.hypernyms"],
    "syntax": [
        *("dependencies.roots", "dependencies.bag.nsubj", "dependencies.bag.det", "dependencies.bag.advmod"),
        "predicates.subjects",
    ],
    "verbs": ["predicates.verbs", "verbs.entry"],
    "entities": ["entities.top-class"],
}
KEPT = ["words", "head"]
TREC = {
    "split": {"column": "split"},
    "groups": text_groups(TREC_GROUPS),
    "views": [{"name": "question", "groups": list(TREC_GROUPS)}],
    "learners": [LINEAR, {"type": "pa1", "c": 0.1, "scale": "none"}],
    "search": {"keep": KEPT, "max_steps": 4},
    "metric": "accuracy",
    "refit": True,
}
STACK_EXCHANGE = {
    "split": {"column": "split"},
    "features": [
        {"text": "title"},
        {"text": "body", "html": True},
        {"date": "created"},
        {"asker": {"description": "about", "points": "reputation", "joined": "joined"}},
    ],
    "views": [
        {"name": "question", "groups": ["title.*", "body.*"]},
        {"name": "context", "groups": ["created.*", "asker.*"]},
    ],
    "learners": ["multinomial-nb"],
    "strategies": ["sffs", "dual-sffs", "cbtl"],
    "search": {"max_steps": 10},
}


def question_types(bench: Bench, label: str) -> Row:
    job = outcome(bench, trec_questions(testdata("data", "trec"), label) | TREC)
    name = json.loads(job.result)["best"]
    best = next(run for run in job.runs if run["name"] == name)
    added = ", ".join(f"`{group}`" for group in best["selected"] if group not in KEPT) or "nothing"
    scores = f"validation accuracy {percent(best['validation'])}%, test {percent(best['test'])}%"
    notes = f"the best run, `{name}`, adds {added}; {scores}"
    return Row(f"TREC's raw text, {TREC_CLASSES[label]} classes", job.seconds, notes=notes)


def question_outcomes(bench: Bench) -> Row:
    path = testdata("data", "cqa", "questions.jsonl.gz")
    data = {"path": str(path), "label": "outcome", "id": "id", "category": "site", "exclude": ["asker", "tags"]}
    job = outcome(bench, STACK_EXCHANGE | {"data": data})
    notes = [f"class frequencies: {mrr(json.loads(job.result)['baseline'])}"]
    notes += [f"`{run['strategy']}`: {mrr(run)}" for run in job.runs]
    return Row("Outcomes of Stack Exchange's questions, MRR", job.seconds, notes="; ".join(notes))


def measure(bench: Bench) -> Iterator[Row]:
    for label in TREC_CLASSES:
        yield question_types(bench, label)
    yield question_outcomes(bench)
