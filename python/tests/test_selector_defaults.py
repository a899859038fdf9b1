"""Selector without settings."""

import json
import pickle
import subprocess
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import is_regressor
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_fit2d_1sample

from tandem import InputError, Selector

pytestmark = [pytest.mark.usefixtures("program"), pytest.mark.filterwarnings("ignore::tandem.TandemWarning")]

RANDOM = np.random.default_rng(3)
X = pd.DataFrame(RANDOM.normal(size=(200, 4)).round(3), columns=["a", "b", "idle", "spare"])
AMOUNT = 2 * X["a"] - X["b"] + RANDOM.normal(0, 0.3, 200)
CLASS = np.where(AMOUNT > 0, "high", "low")


@pytest.mark.parametrize(("role", "y", "metric"), [("label", CLASS, None), ("target", AMOUNT, "rmse")])
def test_the_defaults_are_those_of_a_plan(program, tmp_path, role, y, metric):
    X.assign(y=y).to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "plan.yaml").write_text(f"data: {{path: t.csv, {role}: y}}\nsplit: {{test: 0}}")
    command = [program, "run", "plan.yaml", "--out=out", "--json"]
    (want,) = json.loads(subprocess.check_output(command, cwd=tmp_path, stderr=subprocess.DEVNULL))["runs"]

    selector = Selector(metric=metric).fit(X, y)
    assert selector.selected_ == ["a", "b"]
    for key in "name", "selected", "choice", "sizes", "validation":
        assert selector.run_[key] == want[key]
    assert is_regressor(selector) == (role == "target") and selector.score(X, y) > 0.9


def test_the_papers_defaults_can_be_had():
    selector = Selector(defaults="paper").fit(X, CLASS)
    assert (selector.run_["name"], selector.result_["metric"]) == ("l2r-lr-dual/sffs", "mrr")
    assert selector.result_ == Selector("l2r-lr-dual", cv=5, random_state=1).fit(X, CLASS).result_


def test_groups_stay_together():
    random = np.random.default_rng(1)
    patient = np.arange(240) // 8
    x = pd.DataFrame({"patient": [f"p{number}" for number in patient], "noise": random.normal(size=240)})
    y = random.permutation(30)[patient] % 2
    assert Selector().fit(x, y).selected_ == ["patient"]
    assert Selector().fit(x, y, groups=x["patient"]).selected_ == []


@pytest.mark.parametrize("settings", [{"learner": "logistic"}, {"defaults": "paper"}])
def test_groups_stay_together_beside_any_learner(settings):
    patient = np.arange(240) % 30
    x, y = pd.DataFrame({"patient": [f"p{number}" for number in patient]}), patient % 2
    selector = Selector(**settings, strategy="all", metric="accuracy")
    assert selector.fit(x, y).validation_score_ == 1
    assert selector.fit(x, y, groups=patient).validation_score_ <= 0.5
    assert selector.fit(x, y, groups=patient % 3).validation_score_ <= 0.5  # fewer groups than folds


def test_a_single_group_is_refused_with_the_fix():
    with pytest.raises(ValueError, match="groups has one value"):
        Selector("lda").fit(X, AMOUNT > 0, groups=np.zeros(len(X)))


@pytest.mark.parametrize(("metric", "scoring"), [("f1", "f1"), ("mcc", "matthews_corrcoef")])
def test_a_metric_of_predictions_is_scikit_learns_where_votes_tie(metric, scoring):
    y, estimator = (AMOUNT > 0).to_numpy(int), KNeighborsClassifier(2)
    split = [(np.arange(100), np.arange(100, 200))]
    selector = Selector(estimator, metric=metric, strategy="all", cv=split).fit(X, y)
    (want,) = cross_val_score(estimator, X, y, scoring=scoring, cv=split)
    assert selector.validation_score_ == pytest.approx(want, abs=1e-6)


def test_a_number_taken_for_classes_is_refused_with_the_fix():
    with pytest.raises(ValueError, match='continuous.* metric="rmse"'):
        Selector().fit(X, AMOUNT)
    with pytest.raises(InputError, match='measurement: give metric="rmse"'):
        Selector().fit(X, (100 * AMOUNT).round())


def test_a_regression_on_one_row_is_refused_in_scikit_learns_words():
    check_fit2d_1sample("Selector", Selector(metric="rmse"))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_an_empty_selection_is_as_in_scikit_learn(form):
    x, y = form(X[["idle", "spare"]].to_numpy()), np.arange(200) % 4 == 0
    ours, theirs = Selector().fit(x, y), SelectKBest(k=0).fit(x, y)
    assert ours.selected_ == [] and ours.get_feature_names_out().size == 0
    kept = []
    for selector in ours, theirs:
        with pytest.warns(UserWarning, match="No features were selected"):
            kept.append(selector.transform(x))
    assert kept[0].shape == kept[1].shape == (200, 0) and type(kept[0]) is type(kept[1])
    np.testing.assert_allclose(ours.predict_proba(x), [[0.75, 0.25]] * 200, atol=0.02)


def test_it_is_tuned_in_a_pipeline_that_passes_frames():
    pipeline = make_pipeline(Selector(), LogisticRegression()).set_output(transform="pandas")
    grid = GridSearchCV(pipeline, {"selector__search": [{"max_groups": 1}, None]}, cv=2, error_score="raise")
    best = grid.fit(X, CLASS).best_estimator_
    assert grid.best_params_ == {"selector__search": None}
    pd.testing.assert_frame_equal(best[0].transform(X), X[["a", "b"]])


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def test_a_notebook_shows_the_report_and_text_stays_text():
    markup = '"><script>alert(1)</script>'
    x = X.assign(a=np.where(X["a"] > 0, markup, "plain")).rename(columns={"b": markup})
    selector = Selector()
    assert "sk-estimator" in selector._repr_html_()
    selector = pickle.loads(pickle.dumps(selector.fit(x, np.where(AMOUNT > 0, markup, "low"))))
    assert selector._repr_mimebundle_()["text/html"] == selector._repr_html_()
    ((tag, frame),) = Elements(selector._repr_html_()).found
    assert (tag, frame["sandbox"]) == ("iframe", "")
    inside = Elements(frame["srcdoc"]).found
    assert "blend/sffs" in frame["srcdoc"] and "script" not in dict(inside)
    assert {link["href"].partition("#")[0] for name, link in inside if name == "a"} == {"about:srcdoc"}
