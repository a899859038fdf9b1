"""Answers scipy_test.go. Its bootstrap draws rows and scores each resample afresh."""

import json
import sys

import numpy as np
from scipy import stats


def metrics(card):
    """Returns each row's points for the metrics that are means, and every metric as a function of rows."""
    label, predicted, ahead = (np.array([row[key] for row in card["Rows"]]) for key in ("Label", "Predicted", "Ahead"))
    classes = range(card["Classes"])
    p = np.reshape(card["Probabilities"], (len(label), -1))
    points = {
        "mrr": 1 / (ahead + 1),
        "accuracy": 1.0 * (ahead == 0),
        "log-loss": -np.log(p[np.arange(len(label)), label]),
    }

    def recall(rows, k):
        return np.mean(predicted[rows][label[rows] == k] == k)

    def f1(rows, k):
        true, said = label[rows] == k, predicted[rows] == k
        return 2 * np.sum(true & said) / (true.sum() + said.sum())

    def area(rows, k):
        inside, outside = p[rows, k][label[rows] == k], np.sort(p[rows, k][label[rows] != k])
        halves = outside.searchsorted(inside, "left") + outside.searchsorted(inside, "right")
        return halves.mean() / (2 * len(outside))

    scorers = {name: lambda rows, x=x: x[rows].mean() for name, x in points.items()}
    for name, of in {"balanced-accuracy": recall, "macro-f1": f1, "roc-auc": area}.items():
        scorers[name] = lambda rows, of=of: np.mean([of(rows, k) for k in classes])
    return points, scorers


def interval(score, rows):
    rng = np.random.default_rng(0)
    found = stats.bootstrap([np.arange(rows)], score, n_resamples=4999, method="percentile", rng=rng)
    return found.confidence_interval._asdict()


asked = json.load(sys.stdin)
(a, scorers), (b, _) = metrics(asked["A"]), metrics(asked["B"])
answer = {
    "Tails": [list(2 * stats.t.sf(asked["Ts"], freedom)) for freedom in asked["Freedoms"]],
    "Bounds": list(stats.t.ppf(0.975, asked["Freedoms"])),
    "Pearson": stats.pearsonr(asked["X"], asked["Y"]).statistic,
    "Paired": {name: stats.ttest_rel(a[name], b[name]).pvalue for name in a},
    "Intervals": {name: interval(score, len(a["mrr"])) for name, score in scorers.items()},
}
json.dump(answer, sys.stdout)
