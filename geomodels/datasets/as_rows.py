"""All the properties of a dataset side by side, as one table writes them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.schema import Columns, find
from geomodels.datasets.dataset import Dataset


@dataclass(frozen=True)
class Rows:
    """Each of ``results`` is a property, the age that its header must give if any, and values."""

    inputs: pd.DataFrame
    columns: Columns
    mix: pd.Series
    study: pd.Series | None
    results: list[tuple[Property, float | None, pd.Series]]


def main_property(data: Dataset) -> Dataset:
    """The one whose results come first, a row each: strength, if the table has it."""
    return data.for_property(STRENGTH.key) if STRENGTH.key in data.properties else data


def as_rows(data: Dataset, *, untested: bool) -> Rows:
    """A row for each strength, or other target, and then for each mix that has none.

    A further result stands in the first row of its mix that has room, or else in one of its own.
    """
    main = main_property(data)
    is_one_age = len(main.ages) == 1 and not find(main.columns, "age")
    cells: dict[tuple[Property, float | None], dict[int, float]] = defaultdict(dict)
    cells[main.target, main.ages[0] if is_one_age else None] = dict(enumerate(main.y))
    rows = _records(main, with_inputs=bool(main.further))  # they only serve to place those
    waiting = dict(enumerate(main.untested.to_dict("records")))
    for part in main.further.values():
        _place(part, main, rows, waiting, cells)
    # A blank id would be read as "the same as above".
    for number, inputs in enumerate(waiting.values() if untested else [], 1):
        rows.append(_Row(inputs, f"Untested {number}", "", "Untested"))
    index = pd.RangeIndex(len(rows))
    more = pd.DataFrame([row.inputs for row in rows[len(main) :]], columns=main.X.columns)
    return Rows(
        pd.concat([main.X, more.astype(main.X.dtypes)], ignore_index=True),
        main.columns,
        pd.Series([row.name for row in rows]),
        None if main.study is None else pd.Series([row.study for row in rows]),
        [(*test, pd.Series(y, dtype=float).reindex(index)) for test, y in cells.items()],
    )


@dataclass(frozen=True)
class _Row:
    inputs: dict[str, Any]
    name: str
    mix: str
    study: str | None


def _records(data: Dataset, *, with_inputs: bool = True) -> list[_Row]:
    studies = [None] * len(data) if data.study is None else data.study
    inputs = data.X.to_dict("records") if with_inputs else [{}] * len(data)
    parts = zip(inputs, data.names, data.mix, studies, strict=True)
    return [_Row(*each) for each in parts]


def _place(
    part: Dataset,
    main: Dataset,
    rows: list[_Row],
    waiting: dict[int, dict[str, Any]],
    cells: dict[tuple[Property, float | None], dict[int, float]],
) -> None:
    held, age_input = part.target, find(main.columns, "age")
    shared = [name for name in part.X if name in main.X and name != age_input]

    def recipe(inputs: dict[str, Any]) -> tuple[Any, ...]:
        return tuple(None if pd.isna(value := inputs.get(name)) else value for name in shared)

    def key(row: _Row, is_undated: bool) -> tuple[Any, ...]:
        return main.same_batch.get(row.mix, row.mix), row.study, recipe(row.inputs), is_undated

    places = defaultdict(list)
    for at, row in enumerate(rows):
        places[key(row, False)].append(at)
    spare = {recipe(inputs): at for at, inputs in reversed(waiting.items())}
    ages = [None] * len(part) if part.age is None else part.age
    results = sorted(zip(ages, _records(part), part.y, strict=True), key=lambda each: each[0] or 0)
    for age, row, value in results:
        # Beside a strength, a result whose age is not known would seem to be as old as that.
        is_undated = bool(age_input) and held.changes_with_age and pd.isna(age)
        column = cells[held, None if pd.isna(age) else age]
        free = [at for at in places[key(row, is_undated)] if at not in column]
        if not free:
            inputs = {} if is_undated else waiting.pop(spare.get(recipe(row.inputs), -1), {})
            rows.append(_Row(row.inputs | inputs, row.name, row.mix, row.study))
            free = [len(rows) - 1]
            places[key(row, is_undated)] += free
        column[next((at for at in free if rows[at].name == row.name), free[0])] = value
