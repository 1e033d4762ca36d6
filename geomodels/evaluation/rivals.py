"""The usual regressors: what each is, what is searched when it is tuned, and the search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from numbers import Integral
from typing import Any

import joblib
import numpy as np
from scipy.stats import loguniform, randint, uniform
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import (
    AdaBoostRegressor,
    GradientBoostingRegressor,
    RandomForestRegressor,
    VotingRegressor,
)
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import ParameterSampler, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from geomodels.errors import InputError, LibraryError
from geomodels.models.folds import group_splits

MEAN, ENSEMBLE = "Mean", "Ensemble"
INNER_FOLDS = 3
USUAL_BUDGET, MOST_BUDGET = 20, 200  # settings that each rival tries in each fold
Chosen = dict[str, dict[str, float]]
"""The settings that differ from a library's defaults, by rival: the ensemble has several."""


@dataclass(frozen=True)
class Span:
    """The values of one setting that are searched. Whole ends give whole numbers."""

    low: float
    high: float
    log: bool = False

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}{', log scale' if self.log else ''}"

    def distribution(self) -> Any:
        if isinstance(self.low, int):
            return randint(self.low, self.high + 1)
        if self.log:
            return loguniform(self.low, self.high)
        return uniform(self.low, self.high - self.low)


@dataclass(frozen=True)
class Rival:
    """What a model is, how to make it from a seed and settings, and what is searched.

    ``usual`` gives its untuned settings for a number of results, where a default does not suit.
    """

    about: str
    make: Callable[..., Any]
    space: Mapping[str, Span] = field(default_factory=dict)
    usual: Callable[[int], dict[str, float]] = lambda results: {}


def load_library(name: str) -> Any:
    try:
        return import_module(name)
    except (ImportError, OSError, ValueError) as error:  # XGBoost's own error is a ValueError
        raise LibraryError(
            f"The {name} library does not load on this computer. It needs OpenMP: "
            "“brew install libomp” on a Mac, or the libgomp package on Linux."
        ) from error


def _xgboost(random_state: int, **settings: float) -> Any:
    return load_library("xgboost").XGBRegressor(random_state=random_state, n_jobs=1, **settings)


def _lightgbm(random_state: int, **settings: float) -> Any:
    repeatable = {"random_state": random_state, "deterministic": True, "force_col_wise": True}
    return load_library("lightgbm").LGBMRegressor(n_jobs=1, verbose=-1, **repeatable, **settings)


def _small_leaves(results: int) -> dict[str, float]:
    """At its default of 20 results a leaf, LightGBM predicts the mean of any table under 40."""
    return {"min_child_samples": min(20, max(2, results // 10))}


def _svr(random_state: int, **settings: float) -> Any:
    """C and ε are in the result's unit, so their defaults suit only standardised results."""
    return TransformedTargetRegressor(SVR(**settings), transformer=StandardScaler())


_BOOSTING = {"n_estimators": Span(50, 400), "learning_rate": Span(0.02, 0.3, log=True)}
RIVALS = {
    MEAN: Rival("the mean of the training results", lambda random_state: DummyRegressor()),
    "Linear regression": Rival("ordinary least squares", lambda random_state: LinearRegression()),
    "Ridge regression": Rival(
        "least squares with a penalty on squared coefficients",
        Ridge,
        {"alpha": Span(0.001, 1000.0, log=True)},
    ),
    "Decision tree": Rival(
        "one CART regression tree",
        DecisionTreeRegressor,
        {"max_depth": Span(2, 20), "min_samples_leaf": Span(1, 8)},
    ),
    "SVR": Rival(
        "ε-support vector regression with a Gaussian kernel, on standardised results",
        _svr,
        {
            "C": Span(0.3, 300.0, log=True),
            "gamma": Span(0.003, 1.0, log=True),
            "epsilon": Span(0.01, 0.3, log=True),
        },
    ),
    "LightGBM": Rival(
        "gradient-boosted trees grown leaf by leaf on binned inputs, whose default of at least 20 "
        "results a leaf was lowered on small tables to a tenth of the training results, or 2",
        _lightgbm,
        _BOOSTING
        | {
            "num_leaves": Span(4, 40),
            "min_child_samples": Span(2, 20),
            "colsample_bytree": Span(0.5, 1.0),
        },
        _small_leaves,
    ),
    "XGBoost": Rival(
        "gradient-boosted trees with a penalty on their leaves",
        _xgboost,
        _BOOSTING
        | {
            "max_depth": Span(2, 8),
            "subsample": Span(0.5, 1.0),
            "colsample_bytree": Span(0.5, 1.0),
            "reg_lambda": Span(0.1, 10.0, log=True),
        },
    ),
    "AdaBoost": Rival(
        "AdaBoost.R2 on trees of depth 3",
        AdaBoostRegressor,
        {"n_estimators": Span(25, 200), "learning_rate": Span(0.05, 2.0, log=True)},
    ),
    "Gradient boosting": Rival(
        "trees fitted in turn to what those before them left",
        GradientBoostingRegressor,
        _BOOSTING
        | {"max_depth": Span(2, 6), "min_samples_leaf": Span(1, 8), "subsample": Span(0.5, 1.0)},
    ),
    "Random forest": Rival(
        "the average of 100 trees grown on bootstrap samples",
        RandomForestRegressor,
        {"max_features": Span(0.3, 1.0), "min_samples_leaf": Span(1, 5), "max_depth": Span(4, 24)},
    ),
}
"""Cheapest first."""
MEMBERS = tuple(name for name in RIVALS if name not in (MEAN, "SVR", "LightGBM", "XGBoost"))
"""Those that the ensemble averages."""

_SEARCHED: dict[str, dict[str, float]] = {}  # so that the ensemble repeats no member's search


def about(name: str) -> str:
    if name == ENSEMBLE:
        return f"the plain average of the models {', '.join(MEMBERS[:-1])} and {MEMBERS[-1]}"
    return RIVALS[name].about


def as_budget(tune: object) -> int:
    """How many settings each rival tries; 0 for none."""
    if tune is True:
        return USUAL_BUDGET
    if not isinstance(tune, Integral) or not (tune == 0 or 2 <= int(tune) <= MOST_BUDGET):
        raise InputError(
            f"tune must be True, False, or how many settings each rival tries, from 2 to "
            f"{MOST_BUDGET}; not {tune!r}."
        )
    return int(tune)


def pipeline(name: str, seed: int, chosen: Chosen) -> Pipeline:
    """The unfitted model, on standardised inputs."""
    parts = [(n, RIVALS[n].make(random_state=seed, **chosen.get(n, {}))) for n in _parts(name)]
    return make_pipeline(StandardScaler(), VotingRegressor(parts) if parts[1:] else parts[0][1])


def tuned(
    name: str, seed: int, budget: int, X: np.ndarray, y: np.ndarray, mixes: np.ndarray
) -> Chosen:
    """The best of ``budget`` settings, in inner folds of whole mixes; the first is the usual."""
    chosen = {part: RIVALS[part].usual(len(y)) for part in _parts(name) if RIVALS[part].space}
    if not budget or len(np.unique(mixes)) < 2:
        return chosen
    splits = group_splits(mixes, INNER_FOLDS, seed)
    for part, usual in chosen.items():
        key = str(joblib.hash((part, seed, budget, X, y, splits)))
        if key not in _SEARCHED:
            candidates = [usual, *_drawn(RIVALS[part].space, budget - 1, seed)]
            models = (pipeline(part, seed, {part: settings}) for settings in candidates)
            errors = [np.sum((cross_val_predict(m, X, y, cv=splits) - y) ** 2) for m in models]
            _SEARCHED[key] = candidates[int(np.argmin(errors))]
        chosen[part] = _SEARCHED[key]
    return chosen


def could_be_chosen(chosen: Chosen) -> bool:
    """Whether a search could have given these settings. A file may claim any."""
    return all(
        RIVALS[name].space[key].low <= value <= RIVALS[name].space[key].high
        for name, settings in chosen.items()
        for key, value in settings.items()
    )


def _parts(name: str) -> tuple[str, ...]:
    return MEMBERS if name == ENSEMBLE else (name,)


def _drawn(space: Mapping[str, Span], count: int, seed: int) -> list[dict[str, float]]:
    """Rounded to three figures, so that what the report prints is what ran."""
    distributions = {key: span.distribution() for key, span in space.items()}
    drawn = ParameterSampler(distributions, count, random_state=seed)
    return [
        {key: type(space[key].low)(float(f"{value:.3g}")) for key, value in settings.items()}
        for settings in drawn
    ]
