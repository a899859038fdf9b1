import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import all_estimators

from tandem.plugin import Problem
from tandem.plugin.sklearn.allowed import Allowed
from tandem.plugin.sklearn.estimator import Estimator

SKLEARN = Allowed(["sklearn"])


def spec(name, **params):
    return {"estimator": f"sklearn.{name}", "params": params}


def problem(seed=1, weights=None):
    """Classes 0, 2 and 3 of five, each with a large feature of its own."""
    x, kinds = np.random.default_rng(0).random((60, 4)), np.arange(60) % 3
    x[np.arange(60), kinds] += 2
    return Problem(csr_array(x), np.array([0, 2, 3], np.int32)[kinds], 5, weights, seed)


TREE, LOGISTIC = spec("tree.DecisionTreeClassifier"), spec("linear_model.LogisticRegression")
FOREST = spec("ensemble.RandomForestClassifier", n_estimators=5)
PIPELINE = spec(
    "pipeline.Pipeline",
    steps=[
        ["scale", spec("preprocessing.MinMaxScaler", feature_range=[0, 2])],
        ["best", spec("feature_selection.SelectKBest", k=3)],
        ["fit", LOGISTIC],
    ],
)
GRID = spec("model_selection.GridSearchCV", estimator=TREE, param_grid={"max_depth": [2, 3]}, scoring="accuracy", cv=2)
MEMBERS = [["tree", TREE], ["logistic", LOGISTIC]]
NEEDED = {"estimator": LOGISTIC, "estimators": MEMBERS}
QUICK = {"n_estimators": 5, "Cs": 2, "radius": 2, "learning_rate_init": 0.05}
# These take several labels for a row, or two classes only.
OTHER_TASKS = {"ClassifierChain", "MultiOutputClassifier", "FixedThresholdClassifier", "TunedThresholdClassifierCV"}


def every_classifier():
    for name, kind in all_estimators("classifier"):
        if name not in OTHER_TASKS:
            takes = kind._get_param_names()
            params = {key: value for key, value in QUICK.items() if key in takes}
            if name.startswith(("OneVs", "OutputCode", "SelfTraining", "Stacking", "Voting")):
                params |= {key: value for key, value in NEEDED.items() if key in takes}
            yield pytest.param({"estimator": f"{kind.__module__}.{name}", "params": params}, id=name)


@pytest.mark.parametrize("params", [*every_classifier(), PIPELINE, GRID])
def test_fits_repeatably_and_survives_saving(params):
    p, learner = problem(), Estimator(params, SKLEARN)
    model = learner.fit(p)
    got = model.probabilities(p.x)
    np.testing.assert_allclose(got.sum(axis=1), 1)
    assert not got[:, [1, 4]].any()
    if not params["estimator"].endswith(("DummyClassifier", "BernoulliNB")):  # no feature is ever zero
        assert (got.argmax(axis=1) == p.labels).mean() > 0.9
    np.testing.assert_array_equal(learner.fit(p).probabilities(p.x), got)
    np.testing.assert_array_equal(learner.load(model.save()).probabilities(p.x), got)


def test_agrees_with_the_estimator_itself():
    p = problem(seed=7, weights=np.linspace(0.5, 2, 60))
    unseen = np.random.default_rng(1).random((30, 4)) * 3
    direct = RandomForestClassifier(5, random_state=7).fit(p.x.toarray(), p.labels, sample_weight=p.weights)
    got = Estimator(FOREST, SKLEARN).fit(p).probabilities(csr_array(unseen))
    np.testing.assert_array_equal(got[:, [0, 2, 3]], direct.predict_proba(unseen))


def test_the_seed_alone_decides_the_saved_bytes():
    first, again, other = (Estimator(FOREST, SKLEARN).fit(problem(seed)).save() for seed in (1, 1, 2**63 + 2))
    assert first == again != other


def test_runs_on_one_thread():
    forest = spec("ensemble.RandomForestClassifier", n_estimators=2, n_jobs=-1)
    assert Estimator(forest, SKLEARN).fit(problem()).estimator.n_jobs == 1


def test_weights_reach_the_end_of_a_pipeline():
    learner, p = Estimator(PIPELINE, SKLEARN), problem()
    weighted = learner.fit(problem(weights=np.where(p.labels == 0, 100.0, 1.0)))
    assert weighted.probabilities(p.x)[:, 0].mean() > learner.fit(p).probabilities(p.x)[:, 0].mean() + 0.01


def test_a_regressor_is_refused_for_classes():
    with pytest.raises(ValueError, match="Ridge is no classifier"):
        Estimator(spec("linear_model.Ridge"), SKLEARN).fit(problem())


def test_reports_a_fit_that_stopped_early():
    assert Estimator(LOGISTIC, SKLEARN).fit(problem()).converged
    assert not Estimator(spec("linear_model.LogisticRegression", max_iter=1), SKLEARN).fit(problem()).converged


@pytest.mark.parametrize("value", [0.0, 2.0])
def test_constant_features_give_the_priors(value):
    p = Problem(csr_array(np.full((4, 2), value)), np.array([0, 2, 2, 2], np.int32), 3)
    model = Estimator(spec("naive_bayes.GaussianNB"), SKLEARN).fit(p)
    assert model.probabilities(p.x).tolist() == [[0.25, 0, 0.75]] * 4


def test_large_sparse_data_stays_sparse_where_it_can():
    small = Problem(csr_array(np.eye(40)), np.arange(40, dtype=np.int32) % 2, 2)
    assert not Estimator(LOGISTIC, SKLEARN).fit(small).sparse
    p = Problem(csr_array(np.eye(40, 2**17)), small.labels, 2)
    assert Estimator(LOGISTIC, SKLEARN).fit(p).sparse
    assert not Estimator(spec("naive_bayes.GaussianNB"), SKLEARN).fit(p).sparse
    vast = Problem(csr_array(([1.0], ([0], [0])), shape=(40, 2**24)), p.labels, 2)
    with pytest.raises(ValueError, match="needs a dense matrix"):
        Estimator(spec("naive_bayes.GaussianNB"), SKLEARN).fit(vast)


@pytest.mark.parametrize("written, meant", [({"int": 1}, 1), ({"float": 1}, 1.0)])
def test_one_can_be_a_count_or_a_share(written, meant):
    fitted = Estimator(spec("tree.DecisionTreeClassifier", max_features=written), SKLEARN).fit(problem())
    assert repr(fitted.estimator.max_features) == repr(meant)


@pytest.mark.parametrize(
    "params, message",
    [
        ({}, "must be a full name"),
        ({"estimator": "collections.Counter"}, "outside the allowed modules"),
        ({"estimator": "sklearnish.Tree"}, "outside the allowed modules"),
        (spec("ensemble.BaggingClassifier", estimator={"estimator": "collections.Counter"}), "outside the allowed"),
        (spec("base.clone"), "not an estimator"),
        (spec("base.defaultdict"), "not an estimator"),
        (spec("utils._testing.MinimalClassifier"), "tests or tools"),
        (spec("ensemble.RandomForest"), "check its spelling"),
        (spec("decomposition.PCA"), "not a classifier"),
        (spec("svm.SVC", C=-1), "'C' parameter"),
        (spec("svm.SVC", cost=1), "unexpected keyword argument 'cost'"),
        ({"estimator": "sklearn.svm.SVC", "C": 1}, "go under params"),
        ({"estimator": "sklearn.svm.SVC", "params": [1]}, "must be a map"),
        (spec("tree.DecisionTreeClassifier", max_features=1), "ambiguous"),
        (spec("pipeline.Pipeline", steps=[["fit", TREE]], memory="cache"), "would open files"),
        (spec("model_selection.GridSearchCV", estimator=PIPELINE, param_grid={"memory": ["cache"]}), "would open"),
    ],
)
def test_refuses_bad_parameters(params, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Estimator(params, SKLEARN)


def test_the_operator_can_narrow_the_modules():
    Estimator(TREE, Allowed(["sklearn.tree"]))
    with pytest.raises(ValueError, match="outside the allowed modules"):
        Estimator(LOGISTIC, Allowed(["sklearn.tree"]))


def test_class_weights_keep_their_classes_when_some_have_no_rows():
    weighted = spec("linear_model.LogisticRegression", class_weight={"pairs": [[0, 1], [1, 1], [2, 1e4], [3, 1]]})
    shares = Estimator(weighted, SKLEARN).fit(problem()).probabilities(problem().x)
    assert shares.mean(axis=0).argmax() == 2 and shares[:, 2].mean() > 0.35


def test_a_tuned_threshold_predicts_alike_once_saved():
    x, y = problem().x, (np.arange(60) % 5 == 0).astype(np.int32)
    tuned = spec("model_selection.TunedThresholdClassifierCV", estimator=LOGISTIC, cv=2, thresholds=5)
    learner = Estimator(tuned | {"follow_predict": True}, SKLEARN)
    model = learner.fit(Problem(x, y, 2))
    assert model.probabilities(x).argmax(axis=1).any(), "the threshold is not below a half"
    np.testing.assert_array_equal(learner.load(model.save()).probabilities(x), model.probabilities(x))
