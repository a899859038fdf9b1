"""Random selections, each made by Tandem and by a peer. The tests run a few, and the benchmarks many."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import tandem
import tandem.sklearn
from mlxtend.feature_selection import SequentialFeatureSelector as Mlxtend
from sklearn import feature_selection, metrics, model_selection
from sklearn.base import is_classifier
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

ESTIMATORS = [
    LinearRegression(),
    Ridge(3.0),
    KNeighborsRegressor(3),
    Lasso(0.05),
    DecisionTreeRegressor(max_depth=3, random_state=0),
    make_pipeline(FunctionTransformer(lambda x: np.tanh(x)), Ridge()),
    LogisticRegression(C=0.5),
    LinearDiscriminantAnalysis(),
    KNeighborsClassifier(4),
    GaussianNB(),
    MultinomialNB(alpha=0.5),
    BernoulliNB(),
    DecisionTreeClassifier(min_samples_leaf=8, random_state=0),
    make_pipeline(SimpleImputer(), GaussianNB()),
]
OF_NUMBERS = [
    *(None, "neg_mean_squared_error", "neg_root_mean_squared_error", "neg_mean_absolute_error", "explained_variance"),
    metrics.make_scorer(lambda y, predicted: -np.abs((y - predicted) ** 3).mean()),
]
OF_CLASSES = [
    *(None, "balanced_accuracy", "f1_macro", "neg_log_loss", "roc_auc_ovr", "neg_brier_score"),
    lambda model, x, y: model.predict_proba(x)[np.arange(len(y)), y].mean(),
]
SPLITTERS = [
    2,
    3,
    model_selection.KFold(3, shuffle=True, random_state=0),
    model_selection.RepeatedKFold(n_splits=2, n_repeats=2, random_state=0),
    model_selection.ShuffleSplit(2, train_size=0.5, test_size=0.4, random_state=0),
    model_selection.TimeSeriesSplit(2),
]


@dataclass(frozen=True)
class Outcome:
    """How a draw ended: "same", "tie" if they part at equal scores, or else what differs."""

    verdict: str
    twin: str | None


def _pick(random: np.random.Generator, choices: list[Any]) -> Any:
    return choices[random.integers(len(choices))]


def _problem(random: np.random.Generator, most_columns: int) -> tuple[Any, Any, Any, Any]:
    estimator = _pick(random, ESTIMATORS)
    rows, columns = random.integers(70, 130), random.integers(4, most_columns + 1)
    x = random.normal(size=(rows, columns)) @ (np.eye(columns) + random.normal(0, 0.5, (columns, columns)))
    y: Any = x @ random.normal(size=columns) + random.normal(size=rows)
    x = x * random.uniform(0.3, 3, columns) + random.normal(size=columns)
    scorers = OF_NUMBERS
    if is_classifier(estimator):
        classes = random.integers(2, 4)
        y = np.argsort(np.argsort(y)) * classes // rows
        scorers = OF_CLASSES + (["f1", "roc_auc"] if classes == 2 else [])
    if isinstance(estimator, MultinomialNB):
        x = np.abs(x)
    elif "SimpleImputer" in repr(estimator):
        x[random.random(x.shape) < 0.05] = np.nan
    elif random.random() < 0.3:
        estimator = make_pipeline(StandardScaler(), estimator)
    return estimator, _pick(random, scorers), x, y


def against_mlxtend(seed: int, most_columns: int = 6) -> Outcome:
    random = np.random.default_rng(seed)
    estimator, scoring, x, y = _problem(random, most_columns)
    params = {"scoring": scoring, "forward": random.random() < 0.5, "floating": random.random() < 0.5}
    params["cv"] = _pick(random, [*SPLITTERS, 0, model_selection.GroupKFold(3)])
    groups = np.arange(len(y)) // 5 if isinstance(params["cv"], model_selection.GroupKFold) else None
    members = [[column] for column in range(x.shape[1])]
    if random.random() < 0.3:
        members = [part.tolist() for part in np.array_split(random.permutation(x.shape[1]), x.shape[1] - 1)]
        params["feature_groups"] = members
    if random.random() < 0.3:
        params["fixed_features"] = tuple(_pick(random, members))
    least, most = sorted(random.integers(1, len(members) + 1, 2).tolist())
    params["k_features"] = _pick(random, [least, most, (least, most), "best", "parsimonious"])
    if random.random() < 0.3:
        x = pd.DataFrame(x).add_prefix("column ")
    with warnings.catch_warnings(action="ignore"):
        ours = tandem.SequentialFeatureSelector(estimator, **params).fit(x, y, groups=groups)
        peer = Mlxtend(estimator, **params).fit(x, y, groups=groups)
    return Outcome(_compare(ours, peer), ours.twin_)


def _compare(ours: Any, peer: Any) -> str:
    if list(ours.subsets_) != list(peer.subsets_):
        return "the sizes differ"
    for size, theirs in peer.subsets_.items():
        own = ours.subsets_[size]
        if (own["feature_idx"], own["feature_names"]) != (theirs["feature_idx"], theirs["feature_names"]):
            return "tie" if own["avg_score"] == theirs["avg_score"] else f"the subsets of size {size} differ"
        if not np.allclose(own["cv_scores"], theirs["cv_scores"], rtol=0, atol=1e-6, equal_nan=True):
            return f"the scores of size {size} differ"
    is_same = ours.k_feature_idx_ == peer.k_feature_idx_ and abs(ours.k_score_ - peer.k_score_) <= 1e-6
    return "same" if is_same else "the best sizes differ"


def against_scikit_learn(seed: int, most_columns: int = 6) -> Outcome:
    random = np.random.default_rng(seed)
    estimator, scoring, x, y = _problem(random, most_columns)
    params = {"scoring": scoring, "cv": _pick(random, SPLITTERS), "direction": _pick(random, ["forward", "backward"])}
    params["n_features_to_select"] = _pick(random, ["auto", "auto", 0.6, int(random.integers(1, x.shape[1]))])
    params["tol"] = _pick(random, [None, 0.01, 1e-4 if params["direction"] == "forward" else -0.05])
    x = np.nan_to_num(x)  # which scikit-learn's selector refuses, even for a pipeline that imputes
    with warnings.catch_warnings(action="ignore"):
        ours = tandem.sklearn.SequentialFeatureSelector(estimator, **params).fit(x, y)
        peer = feature_selection.SequentialFeatureSelector(estimator, **params).fit(x, y)
    is_same = (ours.support_ == peer.support_).all() and ours.n_features_to_select_ == peer.n_features_to_select_
    return Outcome("same" if is_same else "the selections differ", ours.twin_)
