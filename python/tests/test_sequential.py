import enum
import pickle

import numpy as np
import pandas as pd
import pytest
from mlxtend.feature_selection import SequentialFeatureSelector as Peer
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_wine, make_classification
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, ShuffleSplit, TimeSeriesSplit
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from tandem import SequentialFeatureSelector, TandemError, TandemWarning

pytestmark = [pytest.mark.usefixtures("program"), pytest.mark.filterwarnings("ignore::tandem.TandemWarning")]


def rows(seed):
    return make_classification(120, 8, n_informative=4, n_redundant=3, n_classes=3, flip_y=0.1, random_state=seed)


X, Y = rows(seed=3)
FRAME = pd.DataFrame(X, columns=[f"size [{letter}]*" for letter in "abcdefgh"])
LOSS = {"scoring": "neg_log_loss", "cv": 2}  # which has no ties


def assert_agrees(estimator, x=X, y=Y, fit=None, **params):
    ours, peer = (kind(estimator, **params).fit(x, y, **fit or {}) for kind in (SequentialFeatureSelector, Peer))
    assert list(ours.subsets_) == list(peer.subsets_)
    for size, subset in peer.subsets_.items():
        np.testing.assert_equal(ours.subsets_[size], subset)
    assert (ours.k_feature_idx_, ours.k_feature_names_) == (peer.k_feature_idx_, peer.k_feature_names_)
    assert ours.k_score_ == peer.k_score_
    assert abs(ours.transform(x) - peer.transform(x)).max() == 0
    return ours, peer


def assert_searched_by_the_same_scores(selector):
    for size in selector.result_["runs"][0]["sizes"]:
        assert size["score"] == pytest.approx(abs(selector.subsets_[len(size["groups"])]["avg_score"]), abs=1e-6)


@pytest.mark.parametrize("forward", [True, False])
def test_both_directions_agree_with_mlxtend_with_and_without_floating(forward):
    found, (x, y) = [], rows(seed=8)
    for floating in (False, True):
        ours, _ = assert_agrees(GaussianNB(), x, y, k_features="best", forward=forward, floating=floating, **LOSS)
        assert_searched_by_the_same_scores(ours)
        found.append([subset["feature_idx"] for subset in ours.subsets_.values()])
    assert found[0] != found[1], "these rows do not make the search float"


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"k_features": 5, "forward": False, "cv": 4},
        {"k_features": (2, 4), "forward": False, "floating": True, **LOSS},
        {"k_features": "parsimonious", **LOSS},
        {"k_features": 3, "fixed_features": ("size [g]*",), "n_jobs": 2, **LOSS},
        {"k_features": 2, "feature_groups": [[7, 0], [1], [2, 3, 4], [5, 6]], "fixed_features": (6, 5), **LOSS},
        {"k_features": 2, "cv": 0, "scoring": "f1_macro"},
        {"k_features": 2, "cv": ShuffleSplit(1, train_size=50, test_size=40, random_state=0), "scoring": "roc_auc_ovr"},
        {"k_features": 2, "cv": GroupKFold(3), "fit": {"groups": np.arange(120) // 10}},
        {"k_features": 2, "fit": {"sample_weight": 1.0 + np.arange(120) % 4}, **LOSS},
    ],
    ids=lambda params: "-".join(params),
)
def test_parameters_mean_what_they_do_in_mlxtend(params):
    assert_searched_by_the_same_scores(assert_agrees(GaussianNB(), FRAME, **params)[0])


def test_the_metric_dict_is_mlxtends():
    ours, peer = assert_agrees(GaussianNB(), k_features=2, cv=3)
    np.testing.assert_equal(ours.get_metric_dict(0.9), peer.get_metric_dict(0.9))


@pytest.mark.parametrize("estimator", [MultinomialNB(alpha=0.5), BernoulliNB()], ids=repr)
def test_sparse_counts_go_to_a_built_in_learner_and_stay_sparse(estimator):
    counts = sparse.csr_matrix(np.column_stack([np.maximum(X, 0).round(), np.zeros(120)]))
    groups = [[0, 1], [2, 8], [3, 4], [5, 6, 7]]
    ours, _ = assert_agrees(estimator, counts, k_features=3, feature_groups=groups, **LOSS)
    assert_searched_by_the_same_scores(ours)
    assert ours.result_["runs"][0]["learner"].endswith("-nb")
    assert sparse.issparse(ours.transform(counts))


def test_a_matrix_that_tandem_too_holds_sparse_agrees():
    counts = sparse.random(4500, 1000, 0.004, "csr", random_state=np.random.default_rng(0))
    groups = np.arange(1000).reshape(4, -1).tolist()
    ours, _ = assert_agrees(MultinomialNB(), counts, np.arange(4500) % 2, k_features=2, feature_groups=groups, **LOSS)
    assert_searched_by_the_same_scores(ours)


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), KNeighborsClassifier(4)),  # whose votes tie
        DecisionTreeClassifier(max_depth=2, max_features=1.0, class_weight={"ant": 3, "bee": 1}, random_state=0),
    ],
    ids=["neighbours", "tree"],
)
def test_other_estimators_run_in_the_plugin(estimator):
    ours, _ = assert_agrees(estimator, X[:, :4], np.array(["wasp", "ant", "bee"])[Y], k_features=2, cv=2)
    assert_searched_by_the_same_scores(ours)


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


@pytest.mark.parametrize(
    "params, named",
    [
        ({"estimator": "arow"}, "tandem.Selector"),
        ({"estimator": LinearRegression()}, "only classifies"),
        ({"estimator": make_pipeline(SelectKBest(chi2), GaussianNB())}, "score_func"),
        ({"estimator": KNeighborsClassifier(-1)}, "(?s)^tandem: .*n_neighbors"),
        ({"scoring": "f1"}, "scoring"),
        ({"scoring": lambda estimator, x, y: 0}, "scoring"),
        ({"scoring": "roc_auc"}, "two classes"),
        ({"pre_dispatch": 4}, "pre_dispatch"),
        ({"clone_estimator": False}, "clone_estimator"),
        ({"cv": TimeSeriesSplit(3)}, "cv must"),
        ({"cv": ShuffleSplit(3)}, "cv must"),
        ({"k_features": 9}, "from 1 to 8"),
        ({"k_features": 1, "fixed_features": (0, 1)}, "from 2 to 8"),
        ({"fixed_features": ("size",)}, "fixed_features has 'size'"),
        ({"feature_groups": [[0, 1]]}, "feature_groups"),
        ({"feature_groups": [[0, 1], range(2, 8)], "fixed_features": (0,)}, "whole group"),
        ({"cluster": "127.0.0.1:1", "n_jobs": 3}, "n_jobs"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(params, named):
    with pytest.raises(ValueError, match=named):
        SequentialFeatureSelector(**{"estimator": GaussianNB()} | params).fit(X, Y)


def test_pooled_scoring_warns_and_other_fit_parameters_are_refused():
    selector = SequentialFeatureSelector(GaussianNB(), scoring="f1_macro")
    with pytest.warns(TandemWarning, match="averages the folds"):
        selector.fit(X, Y)
    with pytest.raises(ValueError, match="eval_set"):
        selector.fit(X, Y, eval_set=[])


def test_a_missing_program_is_explained(monkeypatch):
    monkeypatch.setenv("TANDEM", "absent/tandem")
    with pytest.raises(TandemError, match="put tandem on PATH"):
        SequentialFeatureSelector(GaussianNB()).fit(X, Y)


@pytest.mark.parametrize("oddity", ["copied rows", "row numbers", "a code"])
def test_x_and_the_folds_are_taken_as_given(oddity):
    x, y = load_wine(return_X_y=True)
    x = x[:, 2:7].copy()
    if oddity == "copied rows":
        rows = np.random.default_rng(0).integers(0, len(y), 300)
        x, y = x[rows], y[rows]
    elif oddity == "row numbers":
        x[:, 0] = np.arange(len(y))
    else:
        x[::6, 0] = -999
    ours, theirs = (kind(GaussianNB(), k_features=2).fit(x, y) for kind in (SequentialFeatureSelector, Peer))
    assert ours.k_feature_idx_ == theirs.k_feature_idx_
    assert ours.k_score_ == pytest.approx(theirs.k_score_)
