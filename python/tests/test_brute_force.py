"""The fast learners against a search that fits every candidate with scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from tandem import Selector

pytestmark = [pytest.mark.usefixtures("program"), pytest.mark.filterwarnings("ignore")]

FOLDS = KFold(3, shuffle=True, random_state=0)
TOLERANCE = 1e-5
STEPS = 3

LOGISTIC = LogisticRegression(solver="newton-cholesky", tol=1e-11)
TWINS = {
    "ridge": ({"type": "ridge"}, Ridge(), "rmse"),
    "lda": ({"type": "lda"}, LinearDiscriminantAnalysis(), "brier"),
    "logistic": ({"type": "logistic"}, LOGISTIC, "brier"),
    "knn of classes": ({"type": "knn", "smoothing": 0}, KNeighborsClassifier(algorithm="kd_tree"), "brier"),
    "knn of numbers": ({"type": "knn"}, KNeighborsRegressor(algorithm="kd_tree"), "rmse"),
}


def table(seed, rows, columns):
    """Returns columns among which one is constant, one a duplicate and one the sum of two others."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) * random.uniform(0.5, 3, columns)
    x[:, 3], x[:, 4], x[:, 5] = 2.5, x[:, 0], x[:, 1] + x[:, 2]
    return x, x[:, :3] @ random.uniform(0.5, 1, 3) + random.normal(size=rows)


def score(estimator, metric, x, y):
    """Returns the loss of all folds' predictions together."""
    predicted = np.empty((len(y), len(set(y))) if metric == "brier" else len(y))
    for train, scored in FOLDS.split(x):
        model = clone(estimator).fit(x[train], y[train])
        predicted[scored] = model.predict_proba(x[scored]) if metric == "brier" else model.predict(x[scored])
    return (
        metrics.brier_score_loss(y, predicted) if metric == "brier" else metrics.root_mean_squared_error(y, predicted)
    )


@pytest.mark.parametrize("strategy", ["sffs", "sbfs"])
@pytest.mark.parametrize(("seed", "rows", "columns", "classes"), [(1, 90, 12, 3), (2, 18, 22, 2)])
@pytest.mark.parametrize("name", TWINS)
def test_each_step_is_the_best_that_scikit_learn_finds(name, seed, rows, columns, classes, strategy):
    learner, estimator, metric = TWINS[name]
    x, y = table(seed, rows, columns)
    if metric == "brier":
        y = np.argsort(np.argsort(y)) * classes // rows
    search = {"floating": "none", "max_steps": STEPS, "min_gain": 0}
    selector = Selector(learner | {"scale": "none"}, strategy=strategy, metric=metric, search=search, cv=FOLDS)
    run = selector.set_params(defaults="paper").fit(x, y).run_

    # Under this rule the result lists the selection after every step, gainful or not.
    sizes = sorted(run["sizes"], key=lambda size: len(size["groups"]), reverse=strategy == "sbfs")
    held = set(range(columns)) if strategy == "sbfs" else set()
    steps = [size for size in sizes if len(size["groups"]) != len(held)]
    assert len(steps) == STEPS
    for step in steps:
        moves = sorted(held if strategy == "sbfs" else set(range(columns)) - held)
        # The constant column alone leaves LDA nothing to fit, and has all rows tie as neighbours.
        losses = {m: score(estimator, metric, x[:, sorted(held ^ {m})], y) for m in moves if held ^ {m} != {3}}
        (moved,) = held ^ {int(group[1:]) for group in step["groups"]}
        assert step["score"] == pytest.approx(losses[moved], abs=TOLERANCE)
        assert losses[moved] <= min(losses.values()) + 1e-7  # equal columns tie but for rounding
        held ^= {moved}
