"""What the suites of accuracy share. Scores do not depend on the machine, so their jobs take every core."""

import json
import tempfile
from pathlib import Path
from typing import Any

from bench import tandem
from bench.context import Bench
from bench.dataset import Plan

Run = dict[str, Any]

QUESTIONS, ANNOTATIONS = "questions.csv", "questions.conllu.gz"
TREC_CLASSES = {"coarse": 6, "fine": 50}  # by the column that holds them
LINEAR = {"type": "l2r-lr-dual", "c": 10, "scale": "none"}


def outcome(bench: Bench, plan: Plan) -> tandem.Outcome:
    """Run a plan whose paths are absolute, under the paper's defaults."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plan.yaml")
        path.write_text(json.dumps({"defaults": "paper"} | plan))
        return tandem.run(path, bench.cores)


def run(bench: Bench, plan: Plan) -> tuple[list[Run], float]:
    """Return a plan's runs, and the seconds that it took."""
    job = outcome(bench, plan)
    return job.runs, job.seconds


def trec_questions(folder: Path, label: str, **text: Any) -> Plan:
    """Return the data and features of a plan on TREC's annotated questions."""
    other_labels = [column for column in TREC_CLASSES if column != label]
    return {
        "data": {"path": str(folder / QUESTIONS), "label": label, "id": "id", "exclude": other_labels},
        "features": [{"text": "text", "annotations": str(folder / ANNOTATIONS), **text}],
    }


def text_groups(groups: dict[str, list[str]]) -> list[Plan]:
    """Return a plan's groups, given the features of the column `text` that each holds."""
    return [{"name": name, "columns": [f"text.{column}" for column in columns]} for name, columns in groups.items()]


def trec_features(path: Path, **data: str) -> Plan:
    """Return the data, split and views of a plan on a table of TREC's words and syntax."""
    return {
        "data": {"path": str(path), "label": "coarse", "id": "id", **data},
        "split": {"column": "split"},
        "views": [{"name": "words", "groups": ["word.*"]}, {"name": "syntax", "groups": ["tree.*"]}],
    }


def mrr(run: Run) -> str:
    return f"validation {run['validation']['mrr']:.4f}, test {run['test']['mrr']:.4f}"


def percent(figures: dict[str, Any]) -> str:
    return f"{100 * figures['accuracy']:.1f}"
