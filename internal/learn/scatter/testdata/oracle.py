"""Print scikit-learn's predictions for the tables on standard input."""

import json
import sys
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge, RidgeClassifier
from threadpoolctl import threadpool_limits


def predict(question: dict[str, Any]) -> Any:
    train, scored = np.array(question["Train"]), np.array(question["Scored"])
    labels, weights, setting = question["Labels"], question["Weights"], question["Setting"]
    if question["Learner"] == "lda":
        copies = np.array(weights or 1, dtype=int)  # it takes no weights
        lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=setting) if setting else LinearDiscriminantAnalysis()
        return lda.fit(np.repeat(train, copies, axis=0), np.repeat(labels, copies)).predict_proba(scored)
    if question["Targets"]:
        return Ridge(alpha=setting).fit(train, question["Targets"], weights).predict(scored)
    scores = RidgeClassifier(alpha=setting).fit(train, labels, weights).decision_function(scored)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


with threadpool_limits(1):
    json.dump([predict(question).ravel().tolist() for question in json.load(sys.stdin)], sys.stdout)
