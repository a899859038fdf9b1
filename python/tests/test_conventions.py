import re
from pathlib import Path

import pytest
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import estimator_checks_generator

import tandem.sklearn
from tandem import Selector, SequentialFeatureSelector

pytestmark = [pytest.mark.usefixtures("program"), pytest.mark.filterwarnings("ignore")]

DOCS = Path(__file__).parents[2] / "docs"

CHECKS = [
    pytest.param(selector, check, id=f"{type(selector).__name__}-{check.func.__name__}")
    for given in (
        SequentialFeatureSelector(GaussianNB(), cv=2),
        SequentialFeatureSelector(Ridge(), cv=2),
        tandem.sklearn.SequentialFeatureSelector(GaussianNB(), n_features_to_select=1, cv=2),
        Selector("gaussian-nb", cv=2, n_jobs=1),
    )
    for selector, check in estimator_checks_generator(given)
    if "array_api" not in check.func.__name__  # which skips itself
]


@pytest.mark.parametrize("selector, check", CHECKS)
def test_scikit_learns_own_checks(selector, check):
    check(selector)


def run(page, edit=lambda code: code, blocks=None):
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)[:blocks]:
        exec(edit(code), names)
    return names


def test_the_example_of_the_python_page_runs():
    names = run("python.md")
    assert names["selector"].score(names["X_test"], names["y_test"]) > 0.85


def test_the_page_for_mlxtends_users_differs_from_their_code_in_one_line():
    ours = run("python.md", blocks=1)
    theirs = run("python.md", lambda code: code.replace("# from", "from").replace("from tandem", "#"), blocks=1)
    assert type(theirs["sfs"]).__module__.startswith("mlxtend")
    assert ours["sfs"].k_feature_names_ == theirs["sfs"].k_feature_names_
    assert ours["sfs"].k_score_ == theirs["sfs"].k_score_
