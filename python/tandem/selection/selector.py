"""The selector with Tandem's own learners, views and strategies."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils import estimator_html_repr
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from tandem.selection import program, tables
from tandem.selection.base import Base
from tandem.selection.folds import Folds, PlanFolds
from tandem.selection.learners import Learners
from tandem.selection.names import Columns, Labels, plain_names

_OF_NUMBERS = frozenset({"rmse", "mae", "r2"})
# Stands for cv="auto" beside a named learner, whose plan might otherwise validate on a fifth of the rows.
_FOLDS = 5


class Selector(Base):
    """Runs a plan on X and y, and keeps the selection and the model of the run that validates best.

    The parameters learner, strategy, metric, search, defaults and random_state are a plan's learners, strategies,
    metric, search, defaults and seed, and None leaves a key out. A learner may also be a scikit-learn estimator.
    It predicts numbers if the metric is rmse, mae or r2, or the learner a scikit-learn regressor.
    Cv is a number of folds or a splitter; "auto" is the plan's folds for the default learner, and 5 for any other.
    Either way it keeps the rows of each of fit's groups together.
    Feature_groups maps names to columns, and views map names to columns and groups, which keep lists too.
    Category is the column for cbtl.
    Costs map columns and groups to what they cost to measure, which search={"max_cost": ...} bounds.
    Predict refuses a selected column that is unlike the training rows, unless allow_shift lists it or is True.

    After fit there are selected_, the selected groups and columns; validation_score_; alpha_, the first
    of two views' weight or None; view_weights_, the weight of each view that votes, by name; cost_, that of the
    selection or None; run_, the best run; and result_, the whole of result.json. A notebook shows the report.
    """

    allow_shift: bool | Sequence[Any] = False  # for selectors that were pickled without it
    costs: Mapping[Any, float] | None = None  # likewise
    defaults: str | None = None  # likewise

    def __init__(
        self,
        learner: Any = None,
        *,
        strategy: str | Sequence[str] | None = None,
        feature_groups: Mapping[Any, Sequence[Any]] | None = None,
        views: Mapping[str, Sequence[Any]] | None = None,
        view_learners: Mapping[str, Any] | None = None,
        keep: Sequence[Any] | None = None,
        costs: Mapping[Any, float] | None = None,
        category: Any = None,
        metric: str | None = None,
        search: Mapping[str, Any] | None = None,
        defaults: str | None = None,
        cv: Any = "auto",
        random_state: int | None = None,
        n_jobs: int | None = -1,
        verbose: int = 0,
        plugins: str | Path | None = None,
        cluster: str | None = None,
        allow_shift: bool | Sequence[Any] = False,
    ) -> None:
        self.learner = learner
        self.strategy = strategy
        self.feature_groups = feature_groups
        self.views = views
        self.view_learners = view_learners
        self.keep = keep
        self.costs = costs
        self.category = category
        self.metric = metric
        self.search = search
        self.defaults = defaults
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.plugins = plugins
        self.cluster = cluster
        self.allow_shift = allow_shift

    def fit(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Self:
        """Selects, and trains the model. The groups go to cv, and the one fit parameter is sample_weight."""
        data = self._check_data(X, y, groups, fit_params)
        choices, learners = _Choices(data.columns, self.feature_groups or {}), Learners(data.labels, self.metric or "")
        plan, used = self._plan(choices, learners), []
        if self.category is not None:
            used.append(data.columns.find(self.category, "category"))
            plan["data"] = {"category": data.columns.plain[used[0]]}
        self._files = self._run(data, plan, learners.modules, self.plugins)
        self._columns, self._class_names, self._modules = data.columns.plain, data.labels.names, learners.modules

        self.run_ = next(run for run in self.result_["runs"] if run["name"] == self.result_["best"])
        selected = dict.fromkeys(
            name for part in [self.run_, *self.run_.get("experts", [])] for name in part["selected"]
        )
        self.selected_ = [choices.given[name] for name in selected]
        self.validation_score_ = self.run_["validation"][self.result_["metric"]]
        self.alpha_ = self.run_.get("alpha")
        self.view_weights_ = _view_weights(self.run_)
        self.cost_ = self.run_.get("cost")
        used = (used if "experts" in self.run_ else []) + [c for name in selected for c in choices.members[name]]
        self.support_ = np.isin(np.arange(self.n_features_in_), used)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Returns each row's class or number, as tandem predict does."""
        rows = self._predict_rows(X)
        if not self._class_names:
            return np.array([row["prediction"] for row in rows], np.float64)
        code = {name: i for i, name in enumerate(self._class_names)}
        return np.asarray(self.classes_[[code[row["prediction"]] for row in rows]])

    @available_if(lambda self: not self._regresses())  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Returns each row's probabilities, in the order of classes_."""
        return np.array([[row["p"][name] for name in self._class_names] for row in self._predict_rows(X)], np.float64)

    def save(self, folder: str | Path) -> None:
        """Writes the job's folder, with its result, its report and its models."""
        check_is_fitted(self)
        for name, content in self._files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def _html_repr(self) -> str:
        """Is what scikit-learn shows in a notebook. The frame keeps the report and that page apart."""
        if not self.__sklearn_is_fitted__():
            return str(estimator_html_repr(self))
        # In such a frame a link to a file beside the report leads nowhere, and a bare fragment to the notebook.
        page = re.sub('<p class="files">.*?</p>|<footer.*?</footer>', "", self._files["report.html"].decode())
        report = html.escape(page.replace('href="#', 'href="about:srcdoc#'))
        style = "width: 100%; height: 48em; border: 0"
        return f'<iframe title="Tandem report" sandbox="" style="{style}" srcdoc="{report}"></iframe>'

    def _folds(self, x: Any, labels: Labels, groups: Any) -> Folds | PlanFolds:
        auto = isinstance(self.cv, str) and self.cv == "auto"
        if auto and self.learner is None and self.view_learners is None and self.defaults != "paper":
            return PlanFolds.of(groups)
        if auto and groups is not None:  # scikit-learn's folds by number would ignore them
            return PlanFolds.of(groups, _FOLDS)
        return Folds.of(_FOLDS if auto else self.cv, x, labels.codes, groups, stratified=not self._regresses())

    def _learners(self) -> Sequence[Any]:
        return self.learner if isinstance(self.learner, list | tuple) else [self.learner]

    def _regresses(self) -> bool:
        if self.metric is not None:
            return isinstance(self.metric, str) and self.metric in _OF_NUMBERS
        return any(isinstance(learner, BaseEstimator) and is_regressor(learner) for learner in self._learners())

    def _plan(self, choices: "_Choices", learners: Learners) -> dict[str, Any]:
        views, own = self.views or {}, self.view_learners or {}
        if unknown := own.keys() - views.keys():
            raise ValueError(f"view_learners has {unknown.pop()!r}, which is not one of views")
        search = dict(self.search or {})
        if "keep" in search:
            raise ValueError("search has keep, whose patterns would not match: give the parameter keep")
        if self.keep is not None:
            search["keep"] = choices.pick(self.keep, "keep")
        plan = {
            "defaults": self.defaults,
            "groups": choices.groups or None,
            "views": [
                {
                    "name": name,
                    "groups": choices.pick(members, "views"),
                    "learner": learners.describe(own[name]) if name in own else None,
                }
                for name, members in views.items()
            ]
            or None,
            "costs": None if self.costs is None else choices.price(self.costs),
            "learners": None if self.learner is None else [learners.describe(learner) for learner in self._learners()],
            "strategies": self.strategy,
            "metric": self.metric,
            "search": search or None,
            "seed": self.random_state,
        }
        return {key: value for key, value in plan.items() if value is not None}

    def _predict_rows(self, given: Any) -> list[dict[str, Any]]:
        check_is_fitted(self)
        x, used = self._check_x(given, reset=False), np.flatnonzero(self.support_)
        with TemporaryDirectory(prefix="tandem-") as name:
            scratch = Path(name)
            self.save(scratch / "job")
            table = tables.write(
                scratch,
                x.iloc[:, used] if tables.is_frame(x) else x[:, used],
                [self._columns[column] for column in used],
                {"(row)": np.arange(x.shape[0])},  # a table needs a column, even if nothing was selected
            )
            out, plugins = scratch / "predictions.jsonl", program.plugin_flags(scratch, self._modules, self.plugins)
            command = ["predict", f"--run={self.run_['name']}", *plugins]
            command += self._shift_flags(given if tables.is_frame(x) else x)
            program.call(*command, scratch / "job", table, "--out", out, table=table)
            with out.open(encoding="utf-8") as lines:
                return [json.loads(line) for line in lines]

    def _shift_flags(self, x: Any) -> list[str]:
        if isinstance(self.allow_shift, bool):
            return ["--allow-shift=*"] if self.allow_shift else []
        find, plain = Columns(x).find, self._columns  # a refusal gives a column its plain name
        shifted = [plain.index(c) if c in plain else find(c, "allow_shift") for c in _listed(self.allow_shift)]
        return [f"--allow-shift={self._columns[column]}" for column in shifted if self.support_[column]]


class _Choices:
    """What a search may select, by its name in the plan: the named groups, and the columns."""

    def __init__(self, columns: Columns, groups: Mapping[Any, Sequence[Any]]) -> None:
        if not isinstance(groups, Mapping):
            raise ValueError("feature_groups must map each group's name to its columns")
        names = plain_names([*columns.plain, *groups])[len(columns.plain) :]
        self._columns, self._group_names = columns, dict(zip(groups, names, strict=True))
        self.given = dict(zip([*columns.plain, *names], [*columns.given, *groups], strict=True))
        self.members = {name: [column] for column, name in enumerate(columns.plain)}
        for name, group in zip(names, groups.values(), strict=True):
            self.members[name] = [columns.find(column, "feature_groups") for column in _listed(group)]
        self.groups = [{"name": name, "columns": [columns.plain[c] for c in self.members[name]]} for name in names]

    def pick(self, wanted: Sequence[Any], parameter: str) -> list[str]:
        plain, find = self._columns.plain, self._columns.find
        return [self._group_names.get(item) or plain[find(item, parameter)] for item in _listed(wanted)]

    def price(self, costs: Mapping[Any, float]) -> dict[str, float]:
        if not isinstance(costs, Mapping):
            raise ValueError("costs must map columns and groups to numbers")
        return dict(zip(self.pick(list(costs), "costs"), map(float, costs.values()), strict=True))


def _view_weights(run: Mapping[str, Any]) -> dict[str, float]:
    views = run.get("views", [])
    weights = [run["alpha"], round(1 - run["alpha"], 2)] if "alpha" in run else [view["weight"] for view in views]
    return {view["name"]: weight for view, weight in zip(views, weights, strict=True)}


def _listed(names: Sequence[Any]) -> Sequence[Any]:
    """A lone name stands for a list of one, as in a plan, and not for its letters."""
    return [names] if isinstance(names, str) else names
