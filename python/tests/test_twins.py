"""A built-in twin must spare work, and change nothing."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from tandem import SequentialFeatureSelector
from tandem.problem import Problem

pytestmark = [pytest.mark.usefixtures("program"), pytest.mark.filterwarnings("ignore")]

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(200, 10))
NUMBERS = X[:, 2:5] @ [1, 2, 3] + RANDOM.normal(size=200)
CLASSES = (NUMBERS > 0).astype(int)
COUNTS = sparse.csr_array(np.maximum(3 * X, 0).round())


@pytest.fixture
def scored(monkeypatch):
    """The subsets that scikit-learn has scored."""
    subsets, scores = [], Problem.scores
    monkeypatch.setattr(Problem, "scores", lambda self, subset: subsets.append(subset) or scores(self, subset))
    return subsets


def assert_changes_nothing(estimator, x, y, scored, **params):
    """Returns the selector with a twin, and the share of the work that the twin left."""
    params = {"k_features": 2, "cv": 2} | params
    plain = SequentialFeatureSelector(estimator, twin=False, **params).fit(x, y)
    all_work = len(scored)
    fast = SequentialFeatureSelector(estimator, **params).fit(x, y)
    assert plain.twin_ is None
    np.testing.assert_equal(fast.subsets_, plain.subsets_)
    return fast, len(scored) / all_work - 1


@pytest.mark.parametrize(
    "estimator, x, scoring, twin",
    [
        (LinearRegression(), X, None, "ridge"),
        (Ridge(30), X, "neg_mean_squared_error", "ridge"),
        (make_pipeline(StandardScaler(), Ridge(30)), X * np.arange(1, 11), "neg_mean_absolute_error", "ridge"),
        (LogisticRegression(), X, None, "logistic"),
        (make_pipeline(StandardScaler(), LogisticRegression(C=0.1)), 100 * X, "neg_log_loss", "logistic"),
        (LinearDiscriminantAnalysis(), X, "roc_auc", "lda"),
        (KNeighborsClassifier(4), X, "f1", "knn"),
        (KNeighborsRegressor(), X, "neg_root_mean_squared_error", "knn"),
        (GaussianNB(), X.astype(np.float32), "f1_macro", "gaussian-nb"),
        (BernoulliNB(), COUNTS, "neg_log_loss", "bernoulli-nb"),
        (GaussianNB(), X, "balanced_accuracy", "gaussian-nb"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_twin_rules_out_most_candidates(estimator, x, scoring, twin, scored):
    y = CLASSES if is_classifier(estimator) else NUMBERS
    fast, share = assert_changes_nothing(estimator, x, y, scored, scoring=scoring)
    assert fast.twin_ == twin
    assert share < 0.3


def test_a_twin_goes_by_the_mean_over_the_folds(scored):
    # The first column is the better over all scored rows, and the second in the small fold.
    y, x = NUMBERS, np.column_stack([NUMBERS + 0.5 * X[:, 0], NUMBERS + X[:, 1]])
    x[:4, 0] += 5
    cv = [(np.arange(100, 200), np.arange(4)), (np.arange(100, 200), np.arange(4, 100))]
    fast, share = assert_changes_nothing(Ridge(), x, y, scored, k_features=1, cv=cv, scoring="neg_mean_absolute_error")
    assert (fast.k_feature_idx_, share) == ((1,), 0.5)


@pytest.mark.parametrize("estimator", [LinearRegression(), LinearDiscriminantAnalysis()], ids=repr)
def test_nearly_collinear_columns_are_left_to_scikit_learn(estimator, scored):
    x = np.column_stack([X[:, :2], X[:, 3], X[:, 0] + 1e-4 * NUMBERS, np.ones(200)])
    y = CLASSES if is_classifier(estimator) else NUMBERS
    params = {"fixed_features": (0,), "cv": ShuffleSplit(2, test_size=0.5, random_state=0)}
    fast, _ = assert_changes_nothing(estimator, x, y, scored, **params)
    assert fast.twin_ is not None
    assert scored.count((0, 3)) == scored.count((0, 4)) == 2


def test_columns_that_are_equal_in_the_training_rows_alone_are_left_to_scikit_learn(scored):
    y = X[:, 0] + 0.5 * X[:, 9]
    x = np.column_stack([X[:, 0], 100 * X[:, 0], y + 0.4 * X[:, 1]])
    x[100:, 0] = X[100:, 2]  # scikit-learn leans on the larger column, which is still right in these rows
    cv = [(np.arange(100), np.arange(100, 200))]
    fast, _ = assert_changes_nothing(LinearRegression(), x, y, scored, fixed_features=(0,), cv=cv)
    assert (fast.twin_, fast.k_feature_idx_) == ("ridge", (0, 1))


def test_a_penalty_that_is_lost_in_rounding_counts_as_none(scored):
    x = 1e8 * (X[:, :1] + 1e-7 * X[:, 1:])
    fast, share = assert_changes_nothing(Ridge(), x, NUMBERS, scored, fixed_features=(0,))
    assert (fast.twin_, share) == ("ridge", 1)


def test_a_candidate_that_the_scorer_fails_on_comes_last(scored):
    x = np.column_stack([np.ones(200), X[:, 3:5]])  # GaussianNB makes NaN of a constant column alone
    fast, _ = assert_changes_nothing(GaussianNB(), x, CLASSES, scored, scoring="roc_auc")
    assert fast.k_feature_idx_ == (1, 2)


@pytest.mark.parametrize(
    "estimator, x, params",
    [
        pytest.param(KNeighborsClassifier(), X.round(1), {}, id="equally near rows"),
        pytest.param(KNeighborsClassifier(p=1), X, {}, id="another parameter"),
        pytest.param(LogisticRegression(max_iter=2), X, {}, id="a solver that stops early"),
        pytest.param(make_pipeline(MinMaxScaler(), GaussianNB()), X, {}, id="another scaler"),
        pytest.param(make_pipeline(StandardScaler(), GaussianNB()), X * (X > 1), {}, id="mostly zeros"),
        pytest.param(MultinomialNB(), COUNTS, {"scoring": "precision"}, id="another score"),
        pytest.param(GaussianNB(), X, {"cv": [(np.arange(150), np.arange(100, 200))]}, id="rows used twice"),
        pytest.param(GaussianNB(), X[:, :2], {"cv": [(np.flatnonzero(CLASSES), np.flatnonzero(CLASSES == 0))]}),
    ],
)
def test_what_may_differ_has_no_twin(estimator, x, params):
    selector = SequentialFeatureSelector(estimator, **{"k_features": 1, "cv": KFold(2)} | params)
    assert selector.fit(x[:, :3], CLASSES).twin_ is None


def test_a_shortlist_has_only_so_many_scored(scored):
    selector = SequentialFeatureSelector(KNeighborsRegressor(p=1), 3, cv=2, shortlist=2).fit(X, NUMBERS)
    assert (selector.k_feature_idx_, selector.twin_, len(scored)) == ((2, 3, 4), None, 6)
    with pytest.raises(ValueError, match="shortlist needs numbers"):
        selector.fit(np.full(X.shape, "a"), NUMBERS)
