"""The sequential selectors against those whose place they take."""

import enum
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn
from bench import draws
from mlxtend.feature_selection import SequentialFeatureSelector as Peer
from scipy import sparse
from sklearn import feature_selection
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.cluster import KMeans
from sklearn.datasets import make_classification
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score, make_scorer
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, GroupKFold, KFold, LeaveOneOut
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import tandem.sklearn
from tandem import SequentialFeatureSelector, TandemError

pytestmark = pytest.mark.usefixtures("program")


def rows(seed):
    return make_classification(120, 8, n_informative=4, n_redundant=3, n_classes=3, flip_y=0.1, random_state=seed)


X, Y = rows(seed=3)
FRAME = pd.DataFrame(X, columns=[f"size [{letter}]*" for letter in "abcdefgh"])
WEIGHTS = 1.0 + 9 * (Y == 1)
LOSS = {"scoring": "neg_log_loss", "cv": 2}  # which has no ties


def assert_agrees(estimator, x=X, y=Y, fit=None, **params):
    with warnings.catch_warnings(action="ignore"):
        ours, peer = (kind(estimator, **params).fit(x, y, **fit or {}) for kind in (SequentialFeatureSelector, Peer))
    assert list(ours.subsets_) == list(peer.subsets_)
    np.testing.assert_equal(ours.subsets_, peer.subsets_)
    assert (ours.k_feature_idx_, ours.k_feature_names_) == (peer.k_feature_idx_, peer.k_feature_names_)
    assert ours.k_score_ == peer.k_score_
    dense = [selector.transform(x) for selector in (ours, peer)]
    np.testing.assert_array_equal(*(part.toarray() if sparse.issparse(part) else part for part in dense))
    return ours, peer


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("draw", [draws.against_mlxtend, draws.against_scikit_learn])
def test_a_random_selection_is_the_peers(draw, seed):
    assert draw(seed, most_columns=5).verdict == "same"


@pytest.mark.parametrize("forward", [True, False])
def test_both_directions_float_as_in_mlxtend(forward):
    found, (x, y) = [], rows(seed=8)
    for floating in (False, True):
        ours, _ = assert_agrees(GaussianNB(), x, y, k_features="best", forward=forward, floating=floating, **LOSS)
        found.append([subset["feature_idx"] for subset in ours.subsets_.values()])
    assert found[0] != found[1], "these rows do not make the search float"


@pytest.mark.parametrize("forward", [True, False])
def test_ties_fall_as_they_do_in_each_peer(forward):
    params = {"scoring": lambda estimator, x, y: -1.0, "cv": 2}
    assert_agrees(GaussianNB(), X[:, :4], k_features=2, forward=forward, **params)
    params["direction"] = "forward" if forward else "backward"
    ours, peer = (
        module.SequentialFeatureSelector(GaussianNB(), **params).fit(X[:, :4], Y)
        for module in (tandem.sklearn, feature_selection)
    )
    assert list(ours.support_) == list(peer.support_)


def local_class():
    class Centroids(ClassifierMixin, BaseEstimator):
        def fit(self, x, y, shift=0):
            self.classes_ = np.unique(y)
            self.means_ = np.array([x[y == label].mean(axis=0) + shift for label in self.classes_])
            return self

        def predict(self, x):
            return self.classes_[((x[:, None] - self.means_) ** 2).sum(axis=2).argmin(axis=1)]

    return Centroids()


class Uncloneable:
    def fit(self, x, y):
        self.model = GaussianNB().fit(x, y)


FEW = X[:, :4]
CASES = {
    "a class that cannot be imported": {"estimator": local_class(), "fit": {"shift": 0.5}},
    "that class in other processes": {"estimator": local_class(), "n_jobs": 2, "pre_dispatch": 3},
    "missing values": {"estimator": make_pipeline(SimpleImputer(), GaussianNB()), "x": np.where(FEW > 2, np.nan, FEW)},
    "strings": {
        "estimator": make_pipeline(OneHotEncoder(), MultinomialNB()),
        "x": pd.DataFrame(np.where(FEW > 0, "high", "low")),
    },
    "a repeated name": {"x": pd.DataFrame(FEW, columns=list("abcc")), "fixed_features": ("a",)},
    "sparse counts": {"estimator": MultinomialNB(), "x": sparse.csr_matrix(np.maximum(FEW, 0).round()), **LOSS},
    "weights through a pipeline": {
        "estimator": make_pipeline(StandardScaler(), GaussianNB()),
        "fit": {"gaussiannb__sample_weight": WEIGHTS},
    },
    "a positive label": {
        "estimator": FixedThresholdClassifier(GaussianNB(), threshold=0.1, pos_label=1),
        "y": 1 + (Y == 1),
    },
    "a class without training rows": {
        "estimator": LogisticRegression(class_weight={0: 1, 1: 20, 2: 1}),
        "cv": [(np.flatnonzero(Y > 0)[:50], np.arange(80, 120))],
    },
    "a generator of chance": {"estimator": DecisionTreeClassifier(random_state=np.random.RandomState(0))},
    "several targets": {"estimator": LinearRegression(), "y": X[:, 6:]},
    "no target": {"estimator": KMeans(2, random_state=0), "y": None, "scoring": lambda model, x: model.score(x)},
    "a fold without a score": {"scoring": "roc_auc", "y": (Y == 1) & (np.arange(120) >= 40), "cv": KFold(3)},
    "no clone": {
        "estimator": Uncloneable(),
        "clone_estimator": False,
        "cv": 0,
        "scoring": lambda estimator, x, y: estimator.model.score(x, y),
    },
}


@pytest.mark.parametrize("name", CASES)
def test_it_takes_whatever_mlxtend_does(name):
    assert_agrees(**{"estimator": GaussianNB(), "x": FEW, "k_features": 2, "cv": 2} | CASES[name])


def test_without_a_twin_it_fits_less_often_than_mlxtend(monkeypatch):
    fits, fit = [], GaussianNB.fit
    monkeypatch.setattr(GaussianNB, "fit", lambda self, x, y: fits.append(x[0].tobytes()) or fit(self, x, y))
    params = {"k_features": 4, "floating": True, **LOSS}
    Peer(GaussianNB(), **params).fit(X, Y)
    all_fits, different_fits = len(fits), len(set(fits))
    SequentialFeatureSelector(GaussianNB(), twin=False, **params).fit(X, Y)
    assert len(fits) - all_fits == different_fits + 1 < all_fits  # the one is estimator_


def test_the_metric_dict_is_mlxtends():
    ours, peer = assert_agrees(GaussianNB(), FEW, k_features=2, cv=3)
    np.testing.assert_equal(ours.get_metric_dict(0.9), peer.get_metric_dict(0.9))


@pytest.mark.parametrize("kind", [SequentialFeatureSelector, tandem.sklearn.SequentialFeatureSelector])
def test_a_pipeline_routes_metadata_to_the_estimator_the_scorer_and_the_splitter(kind):
    seen = []

    def accuracy(y, predicted, cost):
        seen.append(len(cost) == len(y))
        return accuracy_score(y, predicted)

    groups = np.arange(120) // 10
    wanted = Peer(GaussianNB(), 4, cv=GroupKFold(2)).fit(X, Y, groups=groups, sample_weight=WEIGHTS).k_feature_idx_
    assert wanted != Peer(GaussianNB(), 4, cv=GroupKFold(2)).fit(X, Y, groups=groups).k_feature_idx_
    with sklearn.config_context(enable_metadata_routing=True):
        bayes = GaussianNB().set_fit_request(sample_weight=True)
        selector = kind(bayes, scoring=make_scorer(accuracy).set_score_request(cost=True), cv=GroupKFold(2))
        if kind is SequentialFeatureSelector:
            selector.set_params(k_features=4)
        make_pipeline(selector, bayes).fit(X, Y, sample_weight=WEIGHTS, groups=groups, cost=WEIGHTS)
    assert tuple(selector.get_support(indices=True)) == wanted
    assert seen and all(seen)


def test_routed_weights_do_not_reach_a_scorer_that_is_named():
    wanted = Peer(GaussianNB(), 2, cv=2).fit(FEW, Y, sample_weight=WEIGHTS)
    with sklearn.config_context(enable_metadata_routing=True):
        bayes = GaussianNB().set_fit_request(sample_weight=True)
        pipeline = make_pipeline(SequentialFeatureSelector(bayes, 2, cv=2), bayes).fit(FEW, Y, sample_weight=WEIGHTS)
    np.testing.assert_equal(pipeline[0].subsets_, wanted.subsets_)


def test_a_grid_may_name_the_estimator_as_mlxtend_does():
    selector = SequentialFeatureSelector(LogisticRegression()).set_params(logisticregression__C=3, estimator__tol=1)
    assert (selector.estimator.C, selector.estimator.tol) == (3, 1)


def test_it_works_in_a_pipeline_under_a_grid_search_and_survives_pickling():
    pipeline = make_pipeline(SequentialFeatureSelector(GaussianNB(), cv=2), LogisticRegression())
    grid = {"sequentialfeatureselector__k_features": [1, 3]}
    best = GridSearchCV(pipeline.set_output(transform="pandas"), grid, cv=2).fit(FRAME, Y).best_estimator_
    again = pickle.loads(pickle.dumps(best))
    assert list(again[-1].feature_names_in_) == list(best[0].k_feature_names_) == list(FRAME.columns[best[0].support_])
    np.testing.assert_array_equal(again.predict(FRAME), clone(best).fit(FRAME, Y).predict(FRAME))
    selected = X[:, best[0].get_support()]
    np.testing.assert_allclose(again[0].predict_proba(FRAME), GaussianNB().fit(selected, Y).predict_proba(selected))


Kind = enum.Enum("Kind", "A B C")


@pytest.mark.parametrize(
    "labels",
    [[10, 9, -1], ["", "NA", "=é\n"], list(Kind), [(1, 2), "a", 3], pd.date_range("2020", periods=3)],
    ids=["numbers", "texts", "enums", "mixed", "dates"],
)
def test_labels_and_column_names_may_be_of_any_type(labels):
    frame = FRAME.set_axis([7, ("a", 1), "a", "A", 2.5, "", "(label)", "*"], axis=1)
    y = pd.Series([labels[code] for code in Y])
    plain = SequentialFeatureSelector(GaussianNB(), 3, **LOSS).fit(X, Y)
    odd = clone(plain).fit(frame, y)
    assert odd.k_feature_names_ == tuple(frame.columns[list(plain.k_feature_idx_)])
    assert list(odd.predict(frame)) == [labels[code] for code in plain.predict(X)]
    assert odd.score(frame, y) == plain.score(X, Y)
    assert list(odd.get_feature_names_out()) == [str(name) for name in odd.k_feature_names_]


def test_the_twin_of_scikit_learns_selector_works_under_a_grid_search():
    found = []
    for module in (tandem.sklearn, feature_selection):
        pipeline = make_pipeline(module.SequentialFeatureSelector(GaussianNB(), cv=2), GaussianNB())
        grid = {"sequentialfeatureselector__n_features_to_select": [1, 2]}
        search = GridSearchCV(pipeline.set_output(transform="pandas"), grid, cv=2).fit(FRAME.iloc[:, :4], Y)
        found.append((search.best_score_, list(search.best_estimator_[-1].feature_names_in_)))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "params, named",
    [
        ({"estimator": "arow"}, "tandem.Selector"),
        ({"estimator": GaussianNB(var_smoothing=-1)}, "var_smoothing"),
        ({"scoring": "f2"}, "scoring"),
        ({"scoring": "roc_auc"}, "multi_class"),
        ({"estimator": LinearRegression(), "cv": list(LeaveOneOut().split(X))[:2]}, "choose another cv or scoring"),
        ({"k_features": 2, "scoring": lambda _, x, y: 0 if x.shape[1] == 1 else np.nan}, "score is NaN"),
        ({"k_features": 9}, "from 1 to 8"),
        ({"k_features": 1, "fixed_features": (0, 1)}, "from 2 to 8"),
        ({"fixed_features": ("size",)}, "fixed_features has 'size'"),
        ({"feature_groups": [[0, 1]]}, "feature_groups"),
        ({"feature_groups": [[0, 1], range(2, 8)], "fixed_features": (0,)}, "whole group"),
        ({"tol": "1"}, "tol"),
        ({"shortlist": 0}, "shortlist"),
        ({"cluster": "127.0.0.1:1", "n_jobs": 3}, "n_jobs"),
        ({"fit_timeout": 60}, "needs a cluster"),
        ({"cluster": "127.0.0.1:1", "fit_timeout": 0}, "seconds above 0"),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_what_has_no_answer_is_refused_by_name(params, named):
    selector = SequentialFeatureSelector(GaussianNB(), cv=2).fit(X, Y)
    with pytest.raises(ValueError, match=named):
        selector.set_params(**params).fit(X, Y)
    assert not hasattr(selector, "k_feature_idx_")


def test_a_missing_program_is_explained(monkeypatch):
    monkeypatch.setenv("TANDEM", "absent/tandem")
    with pytest.raises(TandemError, match="put tandem on PATH"):
        SequentialFeatureSelector(GaussianNB()).fit(X, Y)
