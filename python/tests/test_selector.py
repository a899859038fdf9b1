import pickle
import socket
import subprocess
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone, is_regressor
from sklearn.datasets import make_regression
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import FixedThresholdClassifier, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from tandem import InputError, Selector, TandemWarning

pytestmark = [pytest.mark.usefixtures("program"), pytest.mark.filterwarnings("ignore::tandem.TandemWarning")]

RANDOM = np.random.default_rng(1)
Y = np.arange(150) % 3 * 5  # whose names sort as 0, 10, 5


def hint():
    return np.where(RANDOM.random(150) < 0.6, Y, RANDOM.permutation(Y))


FRAME = pd.DataFrame(
    {
        "size": np.where(RANDOM.random(150) < 0.1, np.nan, hint() + RANDOM.normal(size=150)),
        "colour": [f"c{value}" for value in hint()],
        "zip code": pd.Categorical(hint()),
        "words": [["the", f"w{value}"] for value in hint()],
        "count": pd.array([None, *hint()[1:]], dtype="Int64"),
        "site": RANDOM.choice(["north", "south"], 150),
    }
)
COUNTS = np.column_stack([RANDOM.poisson(0.1 + (column % 3 * 5 == Y)) for column in range(6)])


def test_a_frame_of_any_columns_is_selected_from_by_two_views(tmp_path):
    selector = Selector(
        "arow",
        strategy="dual-sffs",
        feature_groups={"place": ["zip code", 5]},
        views={"left": ["size", "count"], "right": ["colour", "words", "place"]},
        view_learners={"right": {"type": "multinomial-nb", "class_weight": {10: 2}}},
        keep=["place", "size"],
        cv=3,
    )
    selector = pickle.loads(pickle.dumps(clone(selector).fit(FRAME, Y))).set_output(transform="pandas")
    assert selector.run_["name"] == "arow+multinomial-nb/dual-sffs" and 0 < selector.alpha_ < 1
    assert {"place", "size"} < set(selector.selected_)
    kept = selector.transform(FRAME)
    assert set(kept.columns) == set(selector.selected_) - {"place"} | {"zip code", "site"}
    pd.testing.assert_frame_equal(kept, FRAME[kept.columns])

    new = FRAME.assign(colour="unseen", size=np.nan).head(2)  # more such rows would be refused
    np.testing.assert_array_equal(selector.predict(new), selector.classes_[selector.predict_proba(new).argmax(axis=1)])
    assert selector.score(FRAME, Y) > 0.8
    selector.save(tmp_path)
    assert (tmp_path / "result.json").exists() and not (tmp_path / "state").exists()


def test_experts_get_their_category():
    selector = Selector("multinomial-nb", strategy="cbtl", category="site", cv=2).fit(FRAME.drop(columns="size"), Y)
    assert [expert["category"] for expert in selector.run_["experts"]] == ["north", "south"]
    assert "site" in selector.get_feature_names_out()
    assert selector.score(FRAME.drop(columns="size"), Y) > 0.7


def test_sparse_and_dense_matrices_give_one_model():
    selector = Selector(["multinomial-nb", "pa1"], cv=PredefinedSplit(np.arange(150) % 2 - 1))
    dense, thin = (clone(selector).fit(x, Y) for x in (COUNTS, sparse.coo_array(COUNTS)))
    assert (dense.selected_, dense.validation_score_) == (thin.selected_, thin.validation_score_)
    np.testing.assert_array_equal(dense.predict_proba(COUNTS), thin.predict_proba(sparse.csc_matrix(COUNTS)))


def test_a_scikit_learn_classifier_predicts_through_the_plugin():
    tree = DecisionTreeClassifier(max_depth=3, random_state=0)
    selector = Selector(tree, strategy="all", defaults="paper", cv=2, n_jobs=1).fit(COUNTS, Y)
    np.testing.assert_allclose(selector.predict_proba(COUNTS), tree.fit(COUNTS, Y).predict_proba(COUNTS))


def test_errors_and_warnings_carry_tandems_words():
    with pytest.raises(InputError, match='did you mean "arow"'):
        Selector("arrow").fit(COUNTS, Y)
    with pytest.raises(InputError, match='"x0".* is negative'):
        Selector("multinomial-nb").fit(COUNTS - 1, Y)
    for missing in None, np.nan, pd.NA:
        with pytest.raises(ValueError, match="missing label"):
            Selector().fit(COUNTS, np.array([missing, *Y[1:]], object))
    with pytest.warns(TandemWarning, match="classes are rare"):
        Selector("gaussian-nb", cv=2).fit(COUNTS[:12], Y[:12])


def test_an_interrupt_stops_the_program_and_leaves_the_selector_unfitted(monkeypatch):
    def interrupt(line):
        raise KeyboardInterrupt

    selector = Selector("arow", cv=2).fit(COUNTS, Y).set_params(verbose=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("sys.stderr", SimpleNamespace(write=interrupt))
        selector.fit(COUNTS, Y)
    with pytest.raises(NotFittedError):
        selector.predict(COUNTS)


@pytest.fixture
def cluster(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    (folder / "store").mkdir()
    roles = ["coordinator", "--dir=log", f"--listen={address}"], ["worker", f"--coordinators={address}"]
    nodes = [subprocess.Popen([program, *role, "--store=store"], cwd=folder) for role in roles]
    yield address
    for node in reversed(nodes):
        node.terminate()
        node.wait()


def test_a_cluster_selects_what_this_machine_does(program, cluster, monkeypatch):
    monkeypatch.setenv("TANDEM_PATIENCE", "2m")
    local = Selector("arow", cv=2)
    remote = clone(local).set_params(cluster=cluster).fit(COUNTS, Y)
    assert remote.result_ == local.fit(COUNTS, Y).result_
    np.testing.assert_array_equal(remote.predict_proba(COUNTS), local.predict_proba(COUNTS))
    assert subprocess.check_output([program, "jobs", f"--coordinators={cluster}"], text=True).count("done") == 1


def test_a_lone_name_is_not_its_letters_and_labels_may_differ_in_case():
    x = pd.DataFrame({"a": hint(), "b": hint(), "ab": RANDOM.random(150), "ba": RANDOM.random(150)})
    selector = Selector("gaussian-nb", keep="ab", strategy="all", feature_groups={"g": "ba"}, views={"v": ["ab", "g"]})
    selector.fit(x, np.array(["a", "A", "b"])[Y // 5])
    assert selector.get_feature_names_out().tolist() == ["ab", "ba"]
    assert selector.classes_.tolist() == ["A", "a", "b"]


def test_an_error_names_x_and_not_a_file_that_is_gone():
    with pytest.raises(InputError, match=r'^tandem: X row 1, column "x0": -1 is negative'):
        Selector("multinomial-nb").fit(-np.ones((150, 2)), Y)


def test_categories_go_by_their_value():
    y = np.arange(60) % 2
    codes = [int(label == (row % 7 > 0)) + 11 for row, label in enumerate(y)]
    selector = Selector(n_jobs=1).fit(pd.DataFrame({"ward": codes}).astype("category"), y)
    with_a_blank = pd.DataFrame({"ward": [*codes, None]}).astype("category")  # which makes them 11.0 and 12.0
    want = selector.predict(pd.DataFrame({"ward": codes}).astype("category"))
    assert set(want) == {0, 1}
    assert selector.predict(with_a_blank)[:-1].tolist() == want.tolist()


def test_a_column_in_another_unit_is_refused_unless_allowed():
    y = np.arange(60) % 2
    x = pd.DataFrame({"mass": 70.0 + 10 * y + np.arange(60) % 7})
    selector = Selector(n_jobs=1).fit(x, y)
    with pytest.raises(ValueError, match=r'allow_shift=\["mass"\]'):
        selector.predict(1000 * x)
    for allowed in (True, ["mass"], [0]):
        assert selector.set_params(allow_shift=allowed).predict(1000 * x).tolist() == [1] * 60


@pytest.mark.parametrize("settings", [{"metric": "rmse"}, {"learner": Ridge()}])
def test_a_regression_selects_and_predicts_as_ridge_does(settings):
    x, y = make_regression(120, 6, n_informative=2, noise=1, shuffle=False, random_state=0)
    learner = settings.get("learner", {"type": "ridge", "scale": "none"})
    selector = Selector(learner, metric=settings.get("metric"), search={"min_gain": 0.5}, defaults="paper").fit(x, y)
    assert selector.get_support(indices=True).tolist() == [0, 1]
    assert is_regressor(selector)
    assert not hasattr(selector, "predict_proba")
    np.testing.assert_allclose(selector.predict(x), Ridge().fit(x[:, :2], y).predict(x[:, :2]), rtol=1e-7)
    errors = y - cross_val_predict(Ridge(), x[:, :2], y, cv=5)
    assert selector.validation_score_ == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-5)
    assert selector.score(x, y) > 0.99


def test_three_views_vote_within_a_budget():
    noise = np.random.default_rng(5).poisson(1, (len(Y), 2))
    selector = Selector(
        "bernoulli-nb",
        strategy="multi-sffs",
        views={"first": [0, 1, 2], "second": [3, 4, 5], "noise": [6, 7]},
        costs={0: 5, 1: 1, 2: 1, 3: 1, 4: 1, 5: 5},
        search={"max_cost": 4},
        cv=3,
    ).fit(np.column_stack([COUNTS, noise]), Y)
    assert selector.view_weights_["noise"] == 0 and sum(selector.view_weights_.values()) == pytest.approx(1)
    assert set(selector.selected_) <= {"1", "2", "3", "4"} and selector.cost_ == len(selector.selected_) > 1
    assert selector.alpha_ is None and selector.score(np.column_stack([COUNTS, noise]), Y) > 0.7


def test_what_was_selected_from_an_array_can_be_kept():
    x = np.column_stack([RANDOM.random(150), hint()])
    first = Selector("gaussian-nb", cv=2).fit(x, Y)
    assert set(clone(first).set_params(keep=first.selected_).fit(x, Y).selected_) >= set(first.selected_) >= {"1"}


def test_a_parameter_names_a_class_by_its_label():
    x, y = hint()[:, None], np.where(Y == 0, 1, 2)
    estimator = FixedThresholdClassifier(GaussianNB(), threshold=0.02, pos_label=1)
    selector = Selector(estimator, metric="accuracy", strategy="all", cv=2, n_jobs=1).fit(x, y)
    np.testing.assert_array_equal(selector.predict(x), estimator.fit(x, y).predict(x))
