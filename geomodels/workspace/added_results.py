"""Results that are not in a dataset's file: how they are saved, and how they join its table."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from geomodels.columns.counts import counted
from geomodels.columns.properties import PROPERTIES, Property
from geomodels.columns.schema import find
from geomodels.datasets.add_results import LABEL, add_results, measured_header, results_on
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.mix_ids import NOT_COMPOSITION
from geomodels.datasets.reader.tables.table import AGE
from geomodels.workspace.translation import Change, Translation

# "inputs" in lasting terms, "age", "results" by property, and for a trial's its "label", with
# the "name" that it had in a file.
Added = dict[str, Any]


def with_added(data: Dataset, changes: Mapping[str, Change], added: list[Added]) -> Dataset:
    """The file's table, followed by those of the added results that are of its ages."""
    notes = list(data.notes)
    fitting = of_its_ages(data, added)
    if left_out := count(added) - count(fitting):
        notes.append(f"{counted(left_out, 'result')} from trials kept aside, as of another age.")
    of_trials = dict.fromkeys(key for row in fitting if "label" in row for key in row["results"])
    new = [PROPERTIES[key] for key in of_trials if key in PROPERTIES.keys() - data.properties]
    data = replace(data, further=data.further | {held.key: _no_rows(data, held) for held in new})
    translation = Translation(data, changes)
    if unread := count(fitting) - count(fitting, data.properties):
        notes.append(
            f"{counted(unread, 'result')} from trials kept aside, as of a test that is not read."
        )
    fitting = [result for result in fitting if count([result], data.properties)]
    blank: dict[str, None] = {}
    for _, alike in groupby(
        fitting, lambda r: ("label" in r, translation.shown(r["inputs"]).keys())
    ):
        form = as_form(list(alike), translation)
        blank |= dict.fromkeys(name for name in data.X if name not in form)
        data = add_results(data, form)
    if fitting:
        notes.append(f"{counted(count(fitting, data.properties), 'result')} added from trials.")
    notes += [f"“{name}” is blank in results added before it was an input." for name in blank]
    return replace(data, notes=notes)


def of_its_ages(data: Dataset, results: list[Added]) -> list[Added]:
    """Where age is no input, a table can take only results of the age that it has."""
    if not data.ages or find(data.columns, "age"):
        return results
    return [result for result in results if pd.isna(result["age"]) or result["age"] in data.ages]


def from_form(form: pd.DataFrame, translation: Translation) -> list[Added]:
    """Each row of a form, as it is saved. One that is not filled in has no results."""
    data = translation.data
    results = results_on(form, data).to_dict("records")
    age = find(data.columns, "age")
    only_age = data.ages[0] if len(data.ages) == 1 else np.nan
    return [
        {
            "inputs": translation.lasting({name: row[name] for name in data.X if name in row}),
            "age": row.get(age, only_age),
            "results": {key: value for key, value in values.items() if pd.notna(value)},
        }
        for row, values in zip(form.to_dict("records"), results, strict=True)
    ]


def as_form(added: list[Added], translation: Translation) -> pd.DataFrame:
    data, rows = translation.data, []
    age = find(data.columns, "age")
    for result in added:
        inputs = translation.shown(result["inputs"])
        if age or "label" in result:
            inputs.setdefault(age or AGE, result["age"])
        if "label" in result:
            inputs[LABEL] = result["label"]
        given = result["results"]
        values = {measured_header(p): given.get(k, np.nan) for k, p in data.properties.items()}
        rows.append(values | inputs)
    return pd.DataFrame(rows)


def same_recipe(one: Mapping[str, Any], other: Mapping[str, Any], within: float = 1e-5) -> bool:
    """Whether two rows agree in every input that both have."""

    def agree(a: Any, b: Any) -> bool:
        if isinstance(a, str) or isinstance(b, str) or pd.isna(a) or pd.isna(b):
            return bool(pd.isna(a) and pd.isna(b)) or str(a) == str(b)
        return math.isclose(a, b, rel_tol=within, abs_tol=1e-9)

    shared = one.keys() & other.keys()
    return bool(shared) and all(agree(one[name], other[name]) for name in shared)


def _no_rows(data: Dataset, held: Property) -> Dataset:
    """The start of a property that only trials have measured."""
    names = [
        name
        for name, column in data.columns.items()
        if held.changes_with_age or column.family not in NOT_COMPOSITION
    ]
    none = pd.Series(dtype=float)
    age = none if held.changes_with_age else None
    X, y, mix = data.X[names].head(0), none.rename(held.header), none.astype(str)
    return Dataset(X, y, mix, age=age, columns=data.columns, target=held)


def count(rows: list[Added], keys: Collection[str] | None = None) -> int:
    """How many results these rows hold, of any property or of one of ``keys``."""
    return sum(keys is None or key in keys for row in rows for key in row["results"])
