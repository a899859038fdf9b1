"""Read a problem as JSON, and print what scikit-learn makes of it for each learner that it has."""

import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import GaussianNB

problem = json.load(sys.stdin)
x, y, epochs = np.array(problem["Rows"]), np.array(problem["Labels"]), problem["Epochs"]
with_constant = np.column_stack([x, np.ones(len(y))])


def scores(**settings: Any) -> NDArray[np.float64]:
    """Return s_1 - s_0 for each row."""
    model = SGDClassifier(penalty=None, fit_intercept=False, shuffle=False, tol=None, max_iter=epochs, **settings)
    return np.asarray(model.fit(with_constant, y).decision_function(with_constant))


hinge = {"learning_rate": "invscaling", "power_t": 0.5, "eta0": 0.7}
answers = {
    # scikit-learn averages the weights after each row, and Tandem those before.
    "averaged-hinge": scores(**hinge, average=True) - scores(**hinge) / (epochs * len(y)),
    "pa": scores(learning_rate="pa1", eta0=1e12),
    "pa1": scores(learning_rate="pa1", eta0=0.1),
    "pa2": scores(learning_rate="pa2", eta0=0.1),
    "loglinear-sgd": scores(loss="log_loss", learning_rate="constant", eta0=2 * 0.3),
    "gaussian-nb": GaussianNB(var_smoothing=0.01).fit(x, y).predict_proba(x)[:, 1],
}
json.dump({name: answer.tolist() for name, answer in answers.items()}, sys.stdout)
