"""Reads a list of metric.Predictions, and writes scikit-learn's metrics of each."""

import json
import sys

import numpy as np
from sklearn import metrics


def figures(predictions):
    p = np.reshape(predictions["Probabilities"], (-1, predictions["Classes"]))
    if targets := predictions["Targets"]:
        return {
            "rmse": metrics.root_mean_squared_error(targets, p),
            "mae": metrics.mean_absolute_error(targets, p),
            "r2": metrics.r2_score(targets, p),
        }
    label, predicted = ([row[key] for row in predictions["Rows"]] for key in ("Label", "Predicted"))
    binary = p.shape[1] == 2
    return {
        "brier": metrics.brier_score_loss(label, p),
        "f1": metrics.f1_score(label, predicted, average="binary" if binary else "macro"),
        "mcc": metrics.matthews_corrcoef(label, predicted),
        "average-precision": metrics.average_precision_score(label, p[:, 1] if binary else p),
    }


json.dump([figures(predictions) for predictions in json.load(sys.stdin)], sys.stdout)
