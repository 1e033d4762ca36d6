"""Several models scored on the same folds."""

import contextlib
import inspect
import logging
import platform
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from geomodels import __version__
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.evaluation.baselines import BASELINES, MEAN, Baseline
from geomodels.evaluation.bootstrap_scores import Score, rank_scores
from geomodels.evaluation.importance import permutation_importance
from geomodels.models.base import Regressor
from geomodels.models.folds import UNITS, Split, dataset_splits
from geomodels.models.seeds import Seed, as_seed
from geomodels.models.validation import Validation, fit_folds
from geomodels.progress import Update
from geomodels.serialization.registry import built_in_estimators

OWN: dict[str, Any] = {model.LABEL: model for model in built_in_estimators()}
MODELS = (MEAN, *BASELINES, *OWN)
"""Every model that can be named, cheapest first."""
LEAST_MIXES = 5
LIBRARIES = [
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "numba",
    "keras",
    "tensorflow",
    "tensorflow-cpu",
]
_EFFORT = 20  # of an estimator, for the progress bar; a baseline's is 1


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` has found so far.

    Attributes
    ----------
    settings : dict
        Every model that was asked for, in the order of running, and how it was set up.
    scores, seconds : dict
        For each model that has finished.
    remarks : dict
        Why a model has no score, or what went wrong in some of its folds.
    examined : str or None
        The model that ``leakage`` and ``importance`` are about.
    leakage : dict
        Its score when each of "row", "mix" and "study" is held out.
    """

    folds: int
    by: str
    seed: int
    settings: dict[str, str]
    versions: dict[str, str]
    examined: str | None = None
    scores: dict[str, Score] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    leakage: dict[str, Score] = field(default_factory=dict)
    importance: pd.DataFrame | None = None

    @property
    def ranking(self) -> list[str]:
        """The finished models, lowest RMSE first."""
        return sorted(self.scores, key=lambda name: self.scores[name].rmse)

    @property
    def pending(self) -> list[str]:
        return [n for n in self.settings if n not in self.scores and n not in self.remarks]

    def rank_scores(self) -> pd.DataFrame:
        """The finished models' places on R, RMSE, MAE and MAPE, and their ``total``."""
        return rank_scores({name: self.scores[name].validation.metrics for name in self.ranking})


def check(data: Dataset, folds: int = 2, by: str = "mix") -> None:
    """Refuse, in plain words, a table that is too small for a comparison."""
    if (mixes := data.mix.nunique()) < LEAST_MIXES:
        raise InputError(
            f"A comparison needs at least {LEAST_MIXES} different mixes, so that some can be held "
            f"out; this table has {mixes}."
        )
    dataset_splits(data, folds, by)


def compare(
    data: Dataset,
    models: Sequence[str | Regressor] = MODELS,
    folds: int = 5,
    by: str = "mix",
    seed: Seed = 0,
    examine: str | None = None,
    previous: Comparison | None = None,
) -> Iterator[Update]:
    """Task: score each model on the same folds, with all its scaling and tuning inside them.

    Parameters
    ----------
    models : sequence
        Names from `MODELS`, which run at their defaults, or unfitted estimators, which go by
        their ``LABEL``; your own subclass of `Regressor` is one. They run in this order,
        and one that fails leaves the others standing.
    by : {"mix", "row", "study"}
        What is held out whole.
    examine : str, optional
        The model for which to measure leakage and importance too.

    Yields
    ------
    Update
        Whose ``result`` is a `Comparison`.
    """
    check(data, folds, by)
    seed = previous.seed if previous else as_seed(seed, "seed")
    estimators: dict[str, Regressor] = {}
    for asked in dict.fromkeys(models):
        label, model = _named(asked, seed)
        name, count = label, 1
        while name in estimators:
            count += 1
            name = f"{label} ({count})"
        estimators[name] = model
    if not estimators or examine not in (None, *estimators):
        raise InputError("Choose at least one model, and examine only one that is compared.")
    settings = {name: _describe(model, data) for name, model in estimators.items()}
    found = previous or Comparison(folds, by, seed, settings, _versions(), examine)
    effort = {name: 1 if name in (MEAN, *BASELINES) else _EFFORT for name in estimators}
    if examine:
        effort[examine] *= 2
    done = 0
    for name, model in estimators.items():
        unexamined = name == examine and found.importance is None
        if name in found.pending or unexamined:
            steps = _guarded(_run(found, name, model, data), found, name)
            for found, share, doing in steps:
                fraction = (done + share * effort[name]) / sum(effort.values())
                yield Update(fraction, f"{name}: {doing}", found)
        done += effort[name]
    yield Update(1.0, "Done", found)


Step = tuple[Comparison, float, str]  # what is known, the share of one model's work, what is next


def _guarded(steps: Iterator[Step], found: Comparison, name: str) -> Iterator[Step]:
    """``steps``, ending in a remark if they fail."""
    try:
        for step in steps:
            found = step[0]
            yield step
    except Exception as error:  # whatever one model does, the others must stand
        reason = str(error)
        if not isinstance(error, InputError):
            logging.getLogger(__name__).exception("%s failed", name)
            reason = f"It failed ({type(error).__name__}). The server's log has details."
        yield replace(found, remarks=found.remarks | {name: reason}), 1.0, "failed"


def _run(found: Comparison, name: str, model: Regressor, data: Dataset) -> Iterator[Step]:
    part = 0.5 if name == found.examined else 1.0
    splits = dataset_splits(data, found.folds, found.by, found.seed)
    started = time.perf_counter()
    fitted, remark = yield from _fit(model, data, splits, found, (0.0, part / 2), "")
    band = None
    if _has_own_band(model):
        band = np.empty((2, len(data)))
        for number, (each, (_, test)) in enumerate(zip(fitted, splits, strict=True)):
            yield found, part * (1 + number / len(splits)) / 2, f"band for fold {number + 1}"
            band[:, test] = each.predict_interval(data.X.iloc[test])
    score = _score(fitted, data, splits, found.by, found.seed, band)
    found = replace(
        found,
        scores=found.scores | {name: score},
        seconds=found.seconds | {name: time.perf_counter() - started},
        remarks=found.remarks | ({name: remark} if remark else {}),
    )
    yield found, part, "scored"
    if name == found.examined:
        yield from _examine(found, model, data, {found.by: (fitted, splits)})


def _examine(
    found: Comparison,
    model: Regressor,
    data: Dataset,
    fits: dict[str, tuple[list[Regressor], list[Split]]],
) -> Iterator[Step]:
    studies = 0 if data.study is None else data.study.nunique()
    counts = {"row": len(data), "mix": data.mix.nunique(), "study": studies}
    if counts["row"] == counts["mix"] and found.by != "study":  # one test under two names
        fits = dict.fromkeys(("row", "mix"), fits[found.by])
    for number, by in enumerate(by for by, count in counts.items() if count > 1):
        if by not in fits:
            splits = dataset_splits(data, min(found.folds, counts[by]), by, found.seed)
            span, doing = (0.5 + number / 10, 0.6 + number / 10), f"holding out {UNITS[by]}, "
            fitted, _ = yield from _fit(model, data, splits, found, span, doing)
            fits[by] = fitted, splits
        score = _score(fits[by][0], data, fits[by][1], by, found.seed)
        found = replace(found, leakage=found.leakage | {by: score})
    table = pd.DataFrame(columns=["input", "rise", "sd"])
    for table in permutation_importance(fits["mix"][0], data, fits["mix"][1], found.seed):
        yield found, 0.8 + 0.2 * len(table) / data.X.shape[1], "shuffling each input"
    yield replace(found, importance=table), 1.0, "examined"


def _fit(
    model: Regressor,
    data: Dataset,
    splits: list[Split],
    found: Comparison,
    span: tuple[float, float],
    doing: str,
) -> Generator[Step, None, tuple[list[Regressor], str]]:
    """The model fitted to each split, and any complaint about its convergence."""
    together = hasattr(model, "start")  # networks that can be started are trained side by side
    fitted: list[Regressor] = []
    complaints: list[str] = []
    for batch in [splits] if together else [[split] for split in splits]:
        which = "all folds at once" if together else f"fold {len(fitted) + 1} of {len(splits)}"
        yield found, float(np.interp(len(fitted), (0, len(splits)), span)), doing + which
        with warnings.catch_warnings(record=True, action="always") as caught:
            fitted += fit_folds(model, data, batch)
        complaints += [str(w.message) for w in caught or () if w.category is ConvergenceWarning]
    return fitted, " ".join(dict.fromkeys(complaints))


def _score(
    fitted: list[Regressor],
    data: Dataset,
    splits: list[Split],
    by: str,
    seed: int,
    band: np.ndarray | None = None,
) -> Score:
    predicted = [m.predict(data.X.iloc[test]) for m, (_, test) in zip(fitted, splits, strict=True)]
    if not np.isfinite(np.concatenate(predicted)).all():
        raise InputError("Some of its predictions were not numbers.")
    groups = data.study if by == "study" else data.mix
    return Score.of(Validation.of(data, splits, predicted, by), groups, seed, band)


def _named(model: str | Regressor, seed: int) -> tuple[str, Regressor]:
    if not isinstance(model, str):
        return model.LABEL, model
    if model not in MODELS:
        raise InputError(f"No model is called {model!r}. Choose from: {', '.join(MODELS)}.")
    if model not in OWN:
        return model, Baseline(model, seed)
    estimator = OWN[model]()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    return model, estimator


def _has_own_band(model: Regressor) -> bool:
    """Whether it sizes a band its own way, and not by cross-validating itself."""
    return type(model)._band is not Regressor._band


def _describe(model: Any, data: Dataset) -> str:
    if hasattr(model, "describe_settings"):
        return model.describe_settings()
    settings = model.get_params()
    if callable(getattr(model, "settings", None)):
        with contextlib.suppress(InputError):  # a bad setting is reported when the model runs
            follows_data = "data" in inspect.signature(model.settings).parameters
            settings |= vars(model.settings(data) if follows_data else model.settings())
    return ", ".join(f"{key}={value!r}" for key, value in settings.items())


def _versions() -> dict[str, str]:
    installed = {n: d.version for n in LIBRARIES for d in metadata.distributions(name=n)}
    return {"geomodels": __version__, "Python": platform.python_version(), **installed}
