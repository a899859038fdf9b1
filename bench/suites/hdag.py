"""The TREC Gram matrix against the plain recursion, and SMO against LIBSVM on that matrix, in CPU time."""

import csv
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from bench import gotest, tandem
from bench.context import Bench, testdata
from bench.report import Row, megabytes

COST = 10  # as in BenchmarkTREC
STRETCH = 5  # LIBSVM takes the middle one of each so many fine classes, unless the run is full


def go_seconds(gram: Path, cores: list[int]) -> dict[str, float]:
    """Run BenchmarkTREC, which also writes the matrix."""
    cases = gotest.benchmarks(cores, "./internal/learn/svm", "BenchmarkTREC", f"-gram={gram}")
    return {name: figures["cpu-µs"] / 1e6 for name, figures in cases.items()}


def libsvm_seconds(gram: np.ndarray, labels: np.ndarray, classes: np.ndarray) -> float:
    start = time.process_time()
    with config_context(assume_finite=True):
        for label in classes:
            SVC(kernel="precomputed", C=COST).fit(gram, labels == label)
    return time.process_time() - start


def whole_job(data: Path, plan: Path, cores: list[int]) -> tandem.Outcome:
    text = {"text": "text", "annotations": str(data / "questions.conllu.gz"), "families": ["graph"]}
    table = {"path": str(data / "questions.csv"), "label": "fine", "id": "id", "exclude": ["coarse"]}
    rest = {"split": {"column": "split"}, "learners": ["hdag-svm"], "strategies": ["all"], "refit": True}
    plan.write_text(json.dumps({"defaults": "paper", "data": table, "features": [text], **rest}))
    return tandem.run(plan, cores)


def measure(bench: Bench) -> Iterator[Row]:
    data = testdata("data", "trec")
    with (data / "questions.csv").open(encoding="utf-8") as file:
        questions = list(csv.DictReader(file))
    rows = len(questions)
    with tempfile.TemporaryDirectory() as folder:
        seconds = go_seconds(Path(folder, "gram"), bench.cores[:1])
        gram = np.fromfile(Path(folder, "gram"), "<f4").reshape(rows, rows).astype(float)
        job = whole_job(data, Path(folder, "plan.yaml"), bench.cores[:1])

    recursion = seconds["recursion"] * rows * (rows + 1) / 2
    yield Row(f"HDAG Gram matrix, {rows:,} questions", seconds["gram"], "the recursion", recursion, "from a sample")
    for name in ("coarse", "fine"):
        labels = np.array([question[name] for question in questions])
        classes = np.unique(labels)
        sample = classes if bench.full or name == "coarse" else classes[STRETCH // 2 :: STRETCH]
        peer = libsvm_seconds(gram, labels, sample) * len(classes) / len(sample)
        yield Row(f"SMO, {len(classes)} classes", seconds[name], "LIBSVM", peer, f"the peer ran {len(sample)}")
    yield Row("`hdag-svm` on TREC, whole job", job.seconds, notes=f"peak {megabytes(job.peak_bytes)}")
