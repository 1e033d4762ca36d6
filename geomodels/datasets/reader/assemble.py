"""Inputs and results as a dataset: one row for each result, in the file's order."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.columns.properties import Property
from geomodels.columns.schema import Columns, find
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.mix_ids import mix_labels
from geomodels.datasets.reader.tables.table import AGE, Table, quoted
from geomodels.datasets.reader.values.clean_column import read_labels
from geomodels.datasets.reader.values.column_roles import Field
from geomodels.datasets.reader.values.continued_rows import lacks_recipe, row_names
from geomodels.datasets.reader.values.input_values import labelled
from geomodels.datasets.reader.values.property_values import once_a_mix
from geomodels.datasets.reader.values.strength_values import ByAge, check_count
from geomodels.errors import InputError


def assemble(
    table: Table,
    fields: dict[str, Field],
    recipes: pd.DataFrame,
    results: ByAge,
    target: Property,
) -> Dataset:
    """``recipes`` and each array of ``results`` have one row for each row of the table."""
    ages, y = np.array(list(results), float), np.column_stack(list(results.values()))
    is_mix = _has_inputs(table, fields, recipes) & ~_is_average(table, recipes, y)
    if not target.changes_with_age:
        # Two labs that cast one recipe have a result each. This table's notes are thrown away.
        studies = _labels(replace(table, notes=[]), fields, "study", np.arange(len(y)))
        batches = pd.concat([recipes, studies], axis=1, ignore_index=True)
        results_of_mixes, is_mix = once_a_mix(table, batches, y[:, 0], is_mix)
        y = results_of_mixes[:, None]
    is_result = np.isfinite(y) & is_mix[:, None]
    rows, at = np.nonzero(is_result)
    check_count(len(rows))
    if not len(rows):
        raise InputError(f"No row has both a mix and a {target.noun}.")
    waiting = is_mix & ~is_result.any(axis=1)
    message = f"no {target.noun}, so left out of training and kept as a mix to predict"
    table.note(message, rows=waiting)
    recipes = _without_empty_columns(table, fields, recipes, rows)
    X, untested = recipes.iloc[rows], recipes[waiting]
    if len(ages) > 1:
        name = _age_header(fields)
        X = X.assign(**{name: ages[at]})
        untested = untested.assign(**{name: ages[np.argmin(abs(ages - 28))]})
        listed = ", ".join(f"{age:g}" for age in ages)
        table.notes.append(
            f"The {target.plural} at {listed} days are now rows, with age as an input."
        )
    is_used = [name not in fields or not fields[name].is_left_out for name in X]
    if not any(is_used):
        raise InputError("inputs: choose at least one column.")
    X, columns = labelled(X.reset_index(drop=True), fields)
    ids, study = (_labels(table, fields, role, rows) for role in ("mix", "study"))
    data = Dataset(
        X=X,
        y=pd.Series(y[rows, at], name=target.header),
        mix=mix_labels(X, columns, ids, study),
        study=study,
        age=_age(X, columns, ages[0]),
        notes=table.notes,
        untested=untested.set_axis(X.columns, axis=1).reset_index(drop=True),
        columns=columns,
        target=target,
    )
    _flag(table, data, rows)
    return data.with_inputs(list(X.columns[is_used]))


def _has_inputs(table: Table, fields: dict[str, Field], recipes: pd.DataFrame) -> np.ndarray:
    if recipes.columns.empty:
        raise InputError(
            "The table has results but nothing to predict them from. Add columns for the mix, "
            "such as its binder, activator and curing."
        )
    mixture = [name for name in recipes if name in fields and fields[name].role != "age"]
    has_inputs = recipes[mixture or list(recipes)].notna().any(axis=1).to_numpy()
    has_inputs = has_inputs & ~lacks_recipe(recipes, fields)
    ids = row_names(fields, ~has_inputs)
    is_named = ~has_inputs & (ids != "")
    names = quoted(dict.fromkeys(ids[is_named]))
    table.note(f"left out, since no recipe is given for {names}", rows=is_named)
    table.note("left out, since no input is given", rows=~has_inputs & ~is_named)
    return has_inputs


def _is_average(table: Table, recipes: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Marks a last row that has no label and holds the mean of every column above it."""
    numbers = pd.DataFrame(np.column_stack([y, recipes.select_dtypes("number")]))
    last, above = numbers.iloc[-1], numbers.iloc[:-1]
    given = last.notna() & (above.nunique() > 1)
    is_mean = np.allclose(last[given], above.mean()[given], rtol=0.002)
    is_unlabelled = table.cells.iloc[-1, 0] == "" and given.sum() > 1
    marked = (np.arange(len(y)) == len(y) - 1) & is_mean & is_unlabelled
    table.note("left out, as the average of the rows above", rows=marked)
    return marked


def _without_empty_columns(
    table: Table, fields: dict[str, Field], recipes: pd.DataFrame, rows: np.ndarray
) -> pd.DataFrame:
    empty = [name for name in recipes if name in fields and recipes[name].iloc[rows].isna().all()]
    for name in empty:
        table.note("not an input; no tested mix has a value in it", name)
    return recipes.drop(columns=empty)


def _age_header(fields: dict[str, Field]) -> str:
    """A free header in the style of the others."""
    name = "age_days" if all(name.isidentifier() and name.islower() for name in fields) else AGE
    while name in fields:
        name += "′"
    return name


def _age(X: pd.DataFrame, columns: Columns, stated: float) -> pd.Series | None:
    if name := find(columns, "age"):
        return X[name].copy()
    return None if np.isnan(stated) else pd.Series(stated, X.index, name=AGE)


def _labels(
    table: Table, fields: dict[str, Field], role: str, rows: np.ndarray
) -> pd.Series | None:
    column = next((field for field in fields.values() if field.role == role), None)
    if column is None or (labels := read_labels(table, column)).isna().all():
        return None
    if role == "study":
        # A compilation often names each source once, on its first row.
        is_once = labels.dropna().is_unique
        outcome = "taken from the row above" if is_once else "grouped as “Not stated”"
        table.note(f"blank, so {outcome}", column.name, labels.isna().to_numpy())
        labels = (labels.ffill() if is_once else labels).fillna("Not stated")
    return labels.iloc[rows].reset_index(drop=True).rename(role)


def _flag(table: Table, data: Dataset, rows: np.ndarray) -> None:
    noun = data.target.noun
    flags = {
        f"a {noun} of zero; kept": data.y == 0,
        f"a duplicate of an earlier result, inputs and {noun} alike; kept": data.duplicated(),
    }
    for message, flagged in flags.items():
        table.note(message, rows=np.isin(np.arange(len(table.cells)), rows[flagged.to_numpy()]))
