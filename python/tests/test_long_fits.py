"""Following, stopping and resuming a fit, and running it on a cluster."""

import contextlib
import functools
import json
import os
import queue
import signal
import socket
import subprocess
import sys
import time
import types
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import make_regression
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score

import tandem.sklearn
from tandem import SequentialFeatureSelector, TandemError
from tandem.selection.sequential.digest import digest

pytestmark = pytest.mark.usefixtures("program")

PACKAGE = Path(__file__).parents[1]
X, Y = make_regression(80, 6, n_informative=3, noise=20, random_state=1)

# Its class, its lambda and its unseeded folds are all new in each process.
SCRIPT = """
import json, os, signal, sys
from sklearn.datasets import make_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from tandem import SequentialFeatureSelector

class Counted(Ridge):
    def fit(self, x, y):
        os.environ["FITS"] += "."
        if len(os.environ["FITS"]) == int(sys.argv[2]):
            os.kill(os.getpid(), signal.SIGKILL)
        return super().fit(x, y)

x, y = make_regression(80, 6, noise=20, random_state=1)
score = lambda model, x, y: model.score(x, y)
s = SequentialFeatureSelector(Counted(), 4, floating=True, scoring=score, cv=KFold(2, shuffle=True))
s.set_params(checkpoint=sys.argv[1]).fit(x, y)
print(json.dumps([len(os.environ["FITS"]), [[v["feature_idx"], list(v["cv_scores"])] for v in s.subsets_.values()]]))
"""


def test_a_killed_fit_resumes_to_the_same_result(tmp_path):
    def run(killed_at):
        command = [sys.executable, "-c", SCRIPT, tmp_path, str(killed_at)]
        return subprocess.run(command, env=os.environ | {"PYTHONPATH": str(PACKAGE), "FITS": ""}, capture_output=True)

    assert run(killed_at=17).returncode == -signal.SIGKILL  # in the second step, after eight subsets
    (journal,) = tmp_path.glob("scores-*")
    journal.write_bytes(journal.read_bytes()[:-5])  # as if the last had been half written
    resumed_fits, resumed = json.loads(run(killed_at=0).stdout)
    journal.unlink()
    all_fits, whole = json.loads(run(killed_at=0).stdout)
    assert resumed == whole
    assert resumed_fits == all_fits - 2 * 7


def test_a_changed_problem_takes_no_scores_from_the_folder(tmp_path):
    for alpha, y in [(1, Y), (100, Y), (1, Y[::-1])]:
        fresh, kept = (SequentialFeatureSelector(Ridge(alpha), checkpoint=f).fit(X, y) for f in (None, tmp_path))
        np.testing.assert_equal(kept.subsets_, fresh.subsets_)


def test_a_digest_follows_code_and_what_it_reads():
    def defined(source):
        names = {"__name__": "__main__"}
        exec(source, names)
        return digest(names["A"]())

    source = "k = 1\nclass A:\n  c = 2\n  def f(self): return super().f() + k + 3 in {'a', 'b'}"
    assert defined(source) == defined("\n" + source)
    assert len({defined(source), *(defined(source.replace(digit, "9")) for digit in "123")}) == 4


@pytest.mark.parametrize(
    "source",
    [
        "class A:\n  c = np.array([1])",
        "class A:\n  c = Ridge(1)",
        "class A:\n  def f(self): return own.g()\ndef g(): return 1",
        "class A:\n  def f(self): return g()\n@functools.cache\ndef g(): return 1",
    ],
)
def test_a_digest_follows_the_users_own_package_though_its_version_stays(source, monkeypatch):
    def defined(source):
        own = types.ModuleType("own")
        monkeypatch.setitem(sys.modules, "own", own)
        vars(own).update(__version__="1", np=np, Ridge=Ridge, functools=functools, own=own)
        exec(source, vars(own))
        return digest(own.A())

    assert defined(source) == defined(source) != defined(source.replace("1", "2"))


def test_a_fold_that_failed_is_tried_again_on_resuming(tmp_path, monkeypatch):
    def score(model, x, y):
        if os.getenv("SHORT_OF_MEMORY") and y[0] == Y[0]:
            raise MemoryError
        return model.score(x, y)

    selector = SequentialFeatureSelector(Ridge(), cv=2, scoring=score, checkpoint=tmp_path)
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="Scoring failed"):
        patch.setenv("SHORT_OF_MEMORY", "yes")
        selector.fit(X, Y)
    assert np.isfinite(selector.fit(X, Y).subsets_[1]["cv_scores"]).all()


def test_the_columns_of_a_fit_that_hangs_are_named(monkeypatch):
    monkeypatch.setattr("tandem.selection.sequential.scoring._WARN_AFTER", 0)
    said = queue.SimpleQueue()

    def hang_until_named(model, x, y):
        while x[0, 0] == X[0, 2] and "columns [2] has taken" not in said.get(timeout=60):
            pass
        return 0

    with warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda message, *_: said.put(str(message))
        SequentialFeatureSelector(Ridge(), cv=0, scoring=hang_until_named).fit(X[:, :3], Y)


def interrupted_after(calls):
    count = iter(range(calls))

    def score(model, x, y):
        if next(count, None) is None:
            signal.raise_signal(signal.SIGINT)
        return model.score(x, y)

    return score


@pytest.fixture
def interruptible():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell has its background jobs ignore it
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_keeps_the_best_subset_so_far(interruptible):
    whole = SequentialFeatureSelector(Ridge(), 2, cv=2).fit(X, Y)
    stopped = SequentialFeatureSelector(Ridge(), 5, cv=2, scoring=interrupted_after(2 * (6 + 5) + 1)).fit(X, Y)
    assert stopped.interrupted_ and not stopped.fitted
    stopped.finalize_fit()
    np.testing.assert_equal(stopped.subsets_, whole.subsets_)
    np.testing.assert_array_equal(stopped.transform(X), whole.transform(X))
    with pytest.raises(KeyboardInterrupt):
        stopped.set_params(scoring=interrupted_after(1)).fit(X, Y)


@pytest.mark.parametrize(
    "params, sizes",
    [
        ({"k_features": "best", "tol": 0.01}, [1, 2, 3]),
        ({"k_features": (4, 6), "tol": 0.01}, [1, 2, 3, 4]),
        ({"k_features": "best", "tol": -0.01, "forward": False}, [6, 5, 4, 3]),
    ],
)
def test_tol_ends_a_search_before_a_small_gain(params, sizes):
    assert list(SequentialFeatureSelector(Ridge(), **params).fit(X, Y).subsets_) == sizes


def test_the_bar_names_the_twin_and_the_best_score(capsys):
    selector = SequentialFeatureSelector(Ridge(), 3, verbose=1).fit(X, Y)
    last = capsys.readouterr().err.split("\r")[-1]
    assert all(part in last for part in ["built-in ridge", "3/3", f"best {selector.k_score_:.4g} at size 3"])


@contextlib.contextmanager
def server(*command):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.mark.filterwarnings("ignore::tandem.TandemWarning")
def test_a_cluster_takes_a_pickle_only_if_its_operator_allows_it(program, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    store, plugin = f"--store={tmp_path}/store", tmp_path / "plugins" / "tandem-plugin-sklearn"
    plugin.parent.mkdir()

    def worker(flag):
        plugin.write_text(f"#!/bin/sh\nPYTHONPATH={PACKAGE} exec {sys.executable} -m tandem.plugin.sklearn {flag}\n")
        plugin.chmod(0o700)
        return server(program, "worker", f"--coordinators={address}", store, "--threads=1", "--plugins", plugin.parent)

    marks = tmp_path / "marks"
    marks.mkdir()

    def score(model, x, y):
        (marks / str(os.getpid())).touch()
        return r2_score(y, model.predict(x))

    def fit(**params):
        return SequentialFeatureSelector(Ridge(), 2, forward=False, floating=True, cv=2, **params).fit(X, Y)

    with server(program, "coordinator", f"--listen={address}", f"--dir={tmp_path}/log", store):
        with worker(""), pytest.raises(TandemError, match="--allow-pickles"):
            fit(scoring=score, cluster=address)
        assert not list(marks.iterdir())
        with worker("--allow-pickles"):
            np.testing.assert_equal(fit(scoring=score, cluster=address).subsets_, fit().subsets_)
            np.testing.assert_equal(fit(cluster=address, fit_timeout=600).subsets_, fit().subsets_)
            backward = tandem.sklearn.SequentialFeatureSelector(Ridge(), direction="backward", cv=2)
            wanted = list(backward.fit(X, Y).support_)
            for _ in range(2):  # the second fit finds the job finished, and hears of all its steps at once
                assert list(backward.set_params(cluster=address).fit(X, Y).support_) == wanted
            with pytest.raises(TandemError, match="overran its fit_timeout"):
                fit(scoring=lambda *_: time.sleep(60), cluster=address, fit_timeout=0.1)
    assert {mark.name for mark in marks.iterdir()} - {str(os.getpid())}
