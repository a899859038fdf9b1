"""Fits and pickles some selectors, or loads them, and prints as JSON what they answer.

Usage: pickled.py fit|load FILE
"""

import json
import pickle
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier
from tandem import Selector, SequentialFeatureSelector

X, y = load_wine(return_X_y=True, as_frame=True)
X = X[["alcohol", "malic_acid", "flavanoids", "hue", "color_intensity"]]


def fit() -> dict[str, Any]:
    views = {"taste": ["alcohol", "malic_acid", "flavanoids"], "look": ["hue", "color_intensity"]}
    tree = DecisionTreeClassifier(max_depth=3, random_state=0)
    return {
        "two views": Selector("arow", strategy="dual-sffs", views=views, cv=3).fit(X, y),
        "built-in learner": SequentialFeatureSelector(GaussianNB(), k_features=3, floating=True, cv=3).fit(X, y),
        "plugin": SequentialFeatureSelector(tree, k_features=2, cv=2, n_jobs=1).fit(X, y),
    }


def describe(selector: Any) -> dict[str, Any]:
    answers = {
        "support": selector.get_support().tolist(),
        "names": selector.get_feature_names_out().tolist(),
        "shape": selector.transform(X).shape,
        "classes": selector.predict(X).tolist(),
        "probabilities": selector.predict_proba(X).tolist(),
    }
    # These read every parameter, so they fail if an old pickle lacks one that has been added since.
    selector.get_params()
    repr(selector)
    if isinstance(selector, SequentialFeatureSelector):
        return answers | {"selected": selector.k_feature_names_, "score": selector.k_score_}
    with TemporaryDirectory() as scratch:
        selector.save(Path(scratch, "job"))
        saved = json.loads(Path(scratch, "job", "result.json").read_text())
    return answers | {"selected": selector.selected_, "alpha": selector.alpha_, "saved": saved["best"]}


def main(verb: str, file: str) -> None:
    if verb == "fit":
        Path(file).write_bytes(pickle.dumps(fit()))
    selectors = pickle.loads(Path(file).read_bytes())
    print(json.dumps({name: describe(selector) for name, selector in selectors.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
