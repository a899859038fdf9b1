"""The stopping rule of `tandem labels` beside a majority of all votes, on real votes with gold labels."""

import csv
import json
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bench import tandem
from bench.context import Bench, testdata
from bench.report import Row
from bench.workload import timed

TIMED = False

Decisions = dict[str, tuple[str, int]]  # each item's label, and the votes that it took


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def stopping_rule(votes: Path) -> Decisions:
    process = subprocess.run([tandem.BINARY, "labels", votes, "--json"], capture_output=True, text=True)
    if process.returncode != 0:
        raise SystemExit(f"{tandem.BINARY} failed on {votes}:\n{process.stderr}")
    return {item["item"]: (item.get("label", ""), item["judges"]) for item in json.loads(process.stdout)["items"]}


def majority(votes: Path) -> Decisions:
    """Count every vote, a judge's repeated ones too. A tie goes to the label that came first."""
    labels = defaultdict(list)
    for vote in read(votes):
        labels[vote["item"]].append(vote["label"])
    return {item: (statistics.mode(own), len(own)) for item, own in labels.items()}


def measure(bench: Bench) -> Iterator[Row]:
    votes = testdata("data", "crowd", "votes.csv")
    gold = {row["item"]: row["label"] for row in read(testdata("data", "crowd", "gold.csv"))}
    for name, method in (("The stopping rule", stopping_rule), ("Majority of all votes", majority)):
        seconds, decisions = timed(lambda: method(votes))  # noqa: B023
        right = sum(decisions[item][0] == label for item, label in gold.items())
        used = sum(decisions[item][1] for item in gold)
        notes = f"accuracy {right / len(gold):.1%}, {used} votes used, {used / len(gold):.2f} per item"
        yield Row(f"{name}, {len(gold)} items", seconds, notes=notes)
