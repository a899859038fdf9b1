import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC

from tandem.plugin import Problem
from tandem.plugin.sklearn.allowed import Allowed
from tandem.plugin.sklearn.estimator import Estimator
from tandem.plugin.sklearn.shares import class_shares


def spec(name, **params):
    return {"estimator": f"sklearn.{name}", "params": params}


def rows(classes):
    x, y = np.random.default_rng(0).random((60, 5)), np.arange(60, dtype=np.int32) % classes
    x[np.arange(60), y] += 2
    return x, y


def svc(shape):
    return spec("svm.SVC", kernel="linear", decision_function_shape=shape)


def pipeline(shape):
    return spec("pipeline.Pipeline", steps=[["scale", spec("preprocessing.StandardScaler")], ["fit", svc(shape)]])


def search(shape):
    grid = {"fit__decision_function_shape": [shape]}
    return spec("model_selection.GridSearchCV", estimator=pipeline("ovr"), param_grid=grid, cv=2)


WAYS = {
    "bare": svc,
    "nu": lambda shape: spec("svm.NuSVC", decision_function_shape=shape),
    "pipeline": pipeline,
    "search": search,
    "stack": lambda shape: spec(
        "ensemble.StackingClassifier", estimators=[["first", svc("ovo")]], final_estimator=svc(shape), cv=2
    ),
    "elimination": lambda shape: spec("feature_selection.RFE", estimator=svc(shape), n_features_to_select=4),
}


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("way", WAYS)
def test_pairs_of_classes_are_not_taken_for_classes(way, classes):
    x, y = rows(classes)
    p = Problem(csr_array(x), y, classes)
    by_pair, by_class = (Estimator(WAYS[way](shape), Allowed(["sklearn"])) for shape in ("ovo", "ovr"))
    model = by_pair.fit(p)
    saved = model.save()
    want = by_class.fit(p).probabilities(p.x)
    assert (want.argmax(axis=1) == y).all()
    np.testing.assert_array_equal(model.probabilities(p.x), want)
    np.testing.assert_array_equal(by_pair.load(saved).probabilities(p.x), want)
    assert model.save() == saved


class Foreign(ClassifierMixin, BaseEstimator):
    """Hides an SVC, and passes on some columns of its decision values."""

    def __init__(self, shape, columns=slice(None)):
        self.shape = shape
        self.columns = columns

    def fit(self, x, y):
        self._hidden = SVC(decision_function_shape=self.shape).fit(x, y)
        return self

    def predict(self, x):
        return self._hidden.predict(x)

    def decision_function(self, x):
        return self._hidden.decision_function(x)[:, self.columns]


@pytest.mark.parametrize("estimator, classes", [(Foreign("ovo"), 3), (Foreign("ovo"), 4), (Foreign("ovr", 0), 3)])
def test_unknown_columns_give_way_to_predict(estimator, classes):
    x, y = rows(classes)
    shares = class_shares(estimator.fit(x, y), x, classes)
    assert shares.shape == (len(y), classes)
    np.testing.assert_array_equal(shares.argmax(axis=1), y)


def test_a_column_for_each_class_is_kept():
    x, y = rows(3)
    model = Foreign("ovr").fit(x, y)
    np.testing.assert_array_equal(class_shares(model, x, 3), softmax(model.decision_function(x), axis=1))
