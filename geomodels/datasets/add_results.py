"""New test results: the form that they are written on, and adding them to a dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.columns.counts import counted
from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.schema import Column, find
from geomodels.datasets.dataset import Dataset, recipe_ids
from geomodels.datasets.reader.api import read_candidates
from geomodels.datasets.reader.files.load import Source
from geomodels.datasets.reader.tables.result_count import check_count
from geomodels.datasets.reader.tables.table import AGE
from geomodels.errors import InputError

NEW_STUDY = "Own trials"
LABEL = "Label of the trial"  # a form may have this column


def measured_header(target: Property) -> str:
    """Of the form's column for results: "Measured strength (MPa)"."""
    return target.header_for(f"Measured {target.noun}")


def results_form(mixes: pd.DataFrame, names: Sequence[str], *measured: Property) -> pd.DataFrame:
    """The mixes under their names, with a blank for each property; by default for strength."""
    blanks = dict.fromkeys(map(measured_header, measured or [STRENGTH]), np.nan)
    form = mixes.reset_index(drop=True).assign(**blanks)
    form.insert(0, "Mix id" if "Mix" in form else "Mix", list(names), allow_duplicates=True)
    return form


def results_on(form: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """What is filled in on a form, with a column for each key of ``data.properties``."""
    headers = [measured_header(held) for held in data.properties.values()]
    return form.reindex(columns=headers).set_axis(list(data.properties), axis=1).astype(float)


def count_results(form: pd.DataFrame, data: Dataset) -> int:
    return int(results_on(form, data).count().sum())


def read_results(source: Source, data: Dataset) -> pd.DataFrame:
    """A filled-in form, as the columns of ``data.X`` and one for each of its properties."""
    X, columns = data.X.copy(), dict(data.columns)
    for held in data.properties.values():
        header = measured_header(held)
        columns[header] = Column(header, None, held.unit, f"Measured {held.noun}")
        # A column with no values is one that the form may leave out.
        X[header] = np.nan if data.further else data.y.to_numpy(float)
    return read_candidates(source, replace(data, X=X, columns=columns))


def add_results(data: Dataset, form: pd.DataFrame) -> Dataset:
    """The next revision of ``data``, with each result on ``form``, of any of its properties.

    A recipe that the table already holds keeps its mix id, so that it is held out whole.
    An input that the form lacks is left blank, and does not tell recipes apart. A row with a
    `LABEL` is shown under it, and the first of a new recipe gives that its mix id.
    """
    results = results_on(form, data).reset_index(drop=True).dropna(how="all")
    if results.empty:
        header = measured_header(data.target)
        raise InputError(f"No {data.target.noun} is filled in under “{header}”.")
    form = form.reset_index(drop=True).loc[results.index]
    ids = _mix_ids(data, form)
    age = find(data.columns, "age")
    days = form.get(age or AGE, pd.Series(_only_age(data), form.index))
    longer = {
        key: _with_rows(part, form, results[key].dropna(), ids, days, age or AGE)
        for key, part in {data.target.key: data, **data.further}.items()
    }
    shared = ids[ids["mix"] != ids["batch"]]
    return replace(
        longer.pop(data.target.key),
        further=longer,
        same_batch=data.same_batch | dict(zip(shared["mix"], shared["batch"], strict=True)),
        notes=[*data.notes, f"{counted(count_results(form, data), 'result')} added from trials."],
        revision=data.revision + 1,
    )


def _with_rows(
    part: Dataset, form: pd.DataFrame, y: pd.Series, ids: pd.DataFrame, days: pd.Series, age: str
) -> Dataset:
    """One property's rows, followed by ``y``. ``age`` heads its ages, should they differ."""
    held = part.target
    if y.empty:
        return part
    if not (y.between(held.least, held.most) & (y < np.inf)).all():
        least, most = held.figure(held.least, "g"), held.say(held.most, "g")
        raise InputError(f"Each {held.noun} must be from {least} to {most}.")
    mix = ids["mix" if held.changes_with_age else "batch"]
    names = ids["label"].fillna(mix)
    if not held.changes_with_age:  # a form with a row for each age may repeat it
        y = y[~pd.concat([names[y.index], y], axis=1).duplicated()]
    has_own_names = part.label is not None or (names != mix)[y.index].any()
    check_count(len(part) + len(y))
    new = form.loc[y.index].reindex(columns=part.X.columns).astype(part.X.dtypes)
    X, ages = pd.concat([part.X, new], ignore_index=True), None
    if own_age := find(part.columns, "age"):
        X[own_age] = ages = _extended(part.X[own_age], new[own_age].fillna(days))
    elif part.age is not None:
        ages = _extended(part.age, days[y.index].fillna(_only_age(part)))
        if len(part.ages) == 1 and ages.nunique() > 1:
            X[age] = ages
    return replace(
        part,
        X=X,
        y=_extended(part.y, y).astype(float),
        mix=_extended(part.mix.astype(str), mix[y.index]),
        label=_extended(part.names, names[y.index]) if has_own_names else None,
        study=None
        if part.study is None
        else _extended(part.study.astype(str), [NEW_STUDY] * len(y)),
        age=ages,
    )


def trial_names(data: Dataset, count: int) -> list[str]:
    """Names that no mix of ``data`` has."""
    ids = pd.concat([ids for part in _parts(data) for ids in (part.mix, part.names)]).astype(str)
    numbers = ids.str.extract(r"^Trial (\d{1,9})$")[0].dropna().astype(int)
    last = max(numbers, default=0)
    return [f"Trial {last + number}" for number in range(1, count + 1)]


def _parts(data: Dataset) -> list[Dataset]:
    return [data, *data.further.values()]


def _mix_ids(data: Dataset, form: pd.DataFrame) -> pd.DataFrame:
    """For each row, its ``mix``, and the ``batch`` that mixes of one fresh recipe share."""
    hardened = [part for part in _parts(data) if part.target.changes_with_age]
    fresh = [part for part in _parts(data) if not part.target.changes_with_age]
    recipe, mix = _known_ids(form, hardened or fresh, {})
    fresh_recipe, batch = recipe, mix
    if hardened and fresh:
        fresh_recipe, batch = _known_ids(form, fresh + hardened, data.same_batch)
        # A mix that had only fresh results keeps its id for the first cure that is tested.
        is_first = (
            recipe == recipe[mix.isna()].groupby(fresh_recipe).first().reindex(fresh_recipe).array
        )
        is_free = ~batch.isin(pd.concat([part.mix for part in hardened]).astype(str))
        mix = mix.fillna(batch[is_first & is_free])
    label = form.get(LABEL, pd.Series(None, form.index, object))
    mix = mix.fillna(label.groupby(recipe).transform("first"))
    unknown = recipe[mix.isna()].unique()
    mix = mix.fillna(recipe.map(dict(zip(unknown, trial_names(data, len(unknown)), strict=True))))
    batch = batch.fillna(mix.groupby(fresh_recipe).transform("first"))
    return pd.DataFrame({"mix": mix, "batch": batch, "label": label})


def _known_ids(
    form: pd.DataFrame, parts: list[Dataset], renamed: dict[str, str]
) -> tuple[pd.Series, pd.Series]:
    """A number for each row's recipe, in the inputs of the first part, and its id if it has one."""
    inputs = parts[0].X
    names = [name for name in inputs if name in form] or list(inputs)
    tables = [*(part.X for part in parts), form]
    X = pd.concat([t.reindex(columns=names).astype(inputs.dtypes[names]) for t in tables])
    recipes = recipe_ids(X.reset_index(drop=True), {name: parts[0].columns[name] for name in names})
    old = [renamed.get(mix, mix) for part in parts for mix in part.mix.astype(str)]
    ids = dict(zip(recipes[: len(old)], old, strict=True))
    recipe = pd.Series(recipes[len(old) :], form.index)
    return recipe, recipe.map(ids).astype(object)


def _only_age(data: Dataset) -> float:
    return data.ages[0] if len(data.ages) == 1 else np.nan


def _extended(values: pd.Series, more: Iterable[object]) -> pd.Series:
    return pd.Series([*values, *more], name=values.name)
