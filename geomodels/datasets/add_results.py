"""New test results: the form that they are written on, and adding them to a dataset."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.columns.schema import Column, find
from geomodels.datasets.dataset import Dataset, recipe_ids
from geomodels.datasets.reader.api import read_candidates
from geomodels.datasets.reader.files.load import Source
from geomodels.datasets.reader.values.strength_values import check_count
from geomodels.errors import InputError

MEASURED = "Measured strength (MPa)"
MAX_MPA = 300.0
NEW_STUDY = "Own trials"


def results_form(mixes: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The mixes under their names, with a blank for each strength."""
    form = mixes.reset_index(drop=True).assign(**{MEASURED: np.nan})
    form.insert(0, "Mix id" if "Mix" in form else "Mix", list(names), allow_duplicates=True)
    return form


def read_results(source: Source, data: Dataset) -> pd.DataFrame:
    """A filled-in form, as the columns of ``data.X`` and `MEASURED`."""
    columns = data.columns | {MEASURED: Column(MEASURED, None, "MPa", "Measured strength")}
    with_strength = data.X.assign(**{MEASURED: data.y.to_numpy(float)})
    return read_candidates(source, replace(data, X=with_strength, columns=columns))


def add_results(data: Dataset, form: pd.DataFrame) -> Dataset:
    """``data`` with those rows of ``form`` that have a strength.

    A recipe that the table already holds keeps its mix id, so that it is held out whole.
    """
    form = form[form[MEASURED].notna()]
    if form.empty:
        raise InputError(f"No strength is filled in under “{MEASURED}”.")
    if not form[MEASURED].between(0, MAX_MPA).all():
        raise InputError(f"Each strength must be in MPa, from 0 to {MAX_MPA:g}.")
    check_count(len(data) + len(form))
    new = form[list(data.X)].astype(data.X.dtypes)
    X = pd.concat([data.X, new], ignore_index=True)
    y = pd.Series([*data.y, *form[MEASURED]], dtype=float, name=data.y.name)
    added = f"{len(form)} result{'s' * (len(form) > 1)}"
    return replace(
        data,
        X=X,
        y=y,
        mix=_mix_ids(data, X),
        study=None if data.study is None else _extended(data.study.astype(str), NEW_STUDY, len(X)),
        age=_ages(data, X),
        notes=[*data.notes, f"{added} added from trials."],
        name=f"{re.sub(r' with trials$', '', data.name) or 'My mixes'} with trials",
    )


def trial_names(data: Dataset, count: int) -> list[str]:
    """Names that no mix of ``data`` has."""
    numbers = data.mix.astype(str).str.extract(r"^Trial (\d{1,9})$")[0].dropna().astype(int)
    last = max(numbers, default=0)
    return [f"Trial {last + number}" for number in range(1, count + 1)]


def _mix_ids(data: Dataset, X: pd.DataFrame) -> pd.Series:
    recipes = recipe_ids(X, data.columns)
    old = data.mix.astype(str)
    names = dict(zip(recipes[: len(data)], old, strict=True))
    fresh = [recipe for recipe in pd.unique(recipes[len(data) :]) if recipe not in names]
    names |= dict(zip(fresh, trial_names(data, len(fresh)), strict=True))
    return pd.Series([*old, *(names[r] for r in recipes[len(data) :])], name=data.mix.name)


def _ages(data: Dataset, X: pd.DataFrame) -> pd.Series | None:
    if name := find(data.columns, "age"):
        return X[name]
    if data.age is None:
        return None
    return _extended(data.age, data.ages[0] if len(data.ages) == 1 else np.nan, len(X))


def _extended(values: pd.Series, value: object, length: int) -> pd.Series:
    return pd.Series([*values, *[value] * (length - len(values))], name=values.name)
