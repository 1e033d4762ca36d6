"""From a table of cells to a dataset."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile

import numpy as np
import pandas as pd

from geomodels.columns.parse_header import parse
from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.units import same_kind, split_unit
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.assemble import assemble
from geomodels.datasets.reader.tables.table import AGE, RowLabel, Table
from geomodels.datasets.reader.values import input_values
from geomodels.datasets.reader.values.column_roles import (
    CATEGORY,
    IGNORED,
    INPUT,
    ROLE_LABELS,
    Field,
    read_fields,
)
from geomodels.datasets.reader.values.strength_values import (
    STRENGTH_UNITS,
    read_strengths,
    refuse_long_table,
    without_other_tests,
)
from geomodels.errors import InputError


@dataclass(frozen=True)
class Choices:
    """What the user has settled or corrected; `read_mixes` describes each."""

    strength: str | Sequence[str] | None = None
    unit: str | None = None
    decimal: str | None = None
    inputs: Sequence[str] | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    cells: Mapping[tuple[RowLabel, str], object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("roles", "units", "cells"):
            if not isinstance(getattr(self, name), Mapping):
                raise InputError(f"{name} must be a dict.")
        if not all(isinstance(key, tuple) and len(key) == 2 for key in self.cells):
            raise InputError("cells: each key must be a pair, (row, header).")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")


@dataclass(frozen=True)
class Reading:
    """A dataset, the cells that it came from, and how each column was taken."""

    data: Dataset
    table: Table
    fields: dict[str, Field]


def read_table(table: Table, choices: Choices) -> Reading:
    table = corrected(table, choices.cells)
    refuse_long_table(table)
    table = without_other_tests(table)
    fields = chosen_fields(table, choices)
    has_age = any(field.role == "age" for field in fields.values())
    dated = None if has_age else input_values.age_from_dates(table)
    unit = _strength_unit(choices.unit)
    strengths, used = read_strengths(table, fields, unit, has_age or dated is not None)
    spare = {n: replace(f, role="other_result") for n, f in fields.items() if f.role == "strength"}
    fields |= spare | used
    fields |= _unfit_inputs(fields, strengths, {*_names(table, choices.roles, "roles")})
    if choices.inputs is not None:
        # Ages from the strength headers are always an input, but are no column of the file.
        wanted = [n for n in _listed(choices.inputs) if len(strengths) < 2 or not _is_age(n)]
        fields |= _only(fields, _names(table, wanted, "inputs"))
    _note_roles(table, fields, set(spare))
    X = input_values.read_inputs(table, fields, [name for name in fields if fields[name].is_input])
    if dated is not None and list(strengths) == [None]:
        X[AGE] = dated
    return Reading(assemble(table, fields, X, strengths), table, fields)


def corrected(table: Table, cells: Mapping[tuple[RowLabel, str], object]) -> Table:
    """A copy of the table, with notes of its own and the user's corrections."""
    table = replace(table, cells=table.cells.copy(), notes=list(table.notes))
    for (row, name), value in cells.items():
        column, rows = table.column_named(name, "cells"), np.asarray(table.cells.index == row)
        if not rows.any():
            raise InputError(f"cells: {table.row_word} {row} is not one of the table's mixes.")
        table.cells.loc[rows, column] = text = "" if value is None else str(value)
        table.note(f"corrected to “{text}”", column, rows)
    return table


def chosen_fields(table: Table, choices: Choices) -> dict[str, Field]:
    """The columns as recognised, but for the roles and units that the user gave."""
    roles = dict(zip(_names(table, choices.roles, "roles"), choices.roles.values(), strict=True))
    if unknown := [role for role in roles.values() if role not in ROLE_LABELS]:
        raise InputError(f"roles: “{unknown[0]}” is not one of {', '.join(ROLE_LABELS)}.")
    spelt = (split_unit(f"({unit})")[1] or unit for unit in choices.units.values())
    units = dict(zip(_names(table, choices.units, "units"), spelt, strict=True))
    strength = _names(table, choices.strength or [], "strength")
    roles |= dict.fromkeys(strength, "strength")
    if choices.unit:
        units |= dict.fromkeys(strength, str(_strength_unit(choices.unit)))
    fields = read_fields(table, roles, units, choices.decimal)
    rivals = [f for f in fields.values() if f.role == "strength" and f.name not in roles]
    return fields | {f.name: replace(f, role="other_result") for f in rivals if strength}


def _listed(names: object) -> list[object]:
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def _names(table: Table, names: object, argument: str) -> list[str]:
    return [table.column_named(name, argument) for name in _listed(names)]


def _is_age(name: object) -> bool:
    return parse(str(name)).candidates == ("age",)


def _strength_unit(unit: str | None) -> str | None:
    known = split_unit(f"({unit})")[1]
    if unit is not None and not same_kind(known, "MPa"):
        raise InputError(
            f"unit must be one of {', '.join(STRENGTH_UNITS)}, not {unit!r}.",
            argument="unit",
            choices=STRENGTH_UNITS,
        )
    return known or None


def _unfit_inputs(
    fields: dict[str, Field], strengths: dict[float | None, np.ndarray], settled: set[str]
) -> dict[str, Field]:
    """Columns that only the strengths show to be unfit as inputs."""
    settled = settled | {name for name, column in fields.items() if column.is_insisted_on}
    unfit, last = {}, _after_the_mix(fields)
    for name, column in fields.items():
        if column.role == "age" and len(strengths) > 1:
            unfit[name] = replace(column, role=IGNORED, remark="the strength headers give the ages")
        elif name in last and name not in settled and _awaits_results(column, strengths):
            remark = "it stands among the results, with words where strengths are missing"
            unfit[name] = replace(column, role="other_result", remark=remark)
        elif column.role == INPUT and name not in settled and column.numbers is not None:
            values = column.cells.each(column.numbers)
            if any(_is_multiple(values, strength) for strength in strengths.values()):
                remark = "it is the strength times a constant"
            elif name in last and any(_follows(values, each) for each in strengths.values()):
                remark = "it stands among the results and follows the strength closely"
            else:
                continue
            unfit[name] = replace(column, role="other_result", remark=remark)
    return unfit


def _after_the_mix(fields: dict[str, Field]) -> list[str]:
    """The columns from the first result on, if nothing known of the mix is among them."""
    rest = list(dropwhile(lambda column: column.family != "result", fields.values()))
    is_mixed = any(column.role in QUANTITIES for column in rest)
    return [] if is_mixed else [c.name for c in rest if not parse(c.name).is_ratio]


def _awaits_results(column: Field, strengths: dict[float | None, np.ndarray]) -> bool:
    """Whether an unknown column has numbers, and words only in rows that lack a strength."""
    if column.role not in (INPUT, CATEGORY) or not column.cells.count_numbers():
        return False
    has_words = column.cells.each((typed.kind == "text" for typed in column.cells.typed), bool)
    is_awaited = np.asarray(np.isnan(list(strengths.values())).any(axis=0))
    return bool(has_words.any() and is_awaited[has_words].all())


def _follows(values: np.ndarray, strength: np.ndarray) -> bool:
    """Whether values look measured, being nearly all different, and rank as the strengths do."""
    ranks = pd.DataFrame({"own": values, "strength": strength}).dropna().rank()
    is_measured = ranks.nunique().min() >= max(8, 0.6 * ranks["strength"].nunique())
    return bool(is_measured and abs(ranks.corr().iloc[0, 1]) > 0.85)


def _is_multiple(values: np.ndarray, strength: np.ndarray) -> bool:
    both = (values > 0) & (strength > 0)
    ratio = np.log(values[both]) - np.log(strength[both])
    return both.sum() > 5 and ratio.std() < min(0.01, np.log(strength[both]).std() / 20)


def _only(fields: dict[str, Field], wanted: list[str]) -> dict[str, Field]:
    changed = {}
    for name, column in fields.items():
        if name in wanted and column.role == "strength":
            raise InputError(f"inputs: “{name}” is the strength, so it cannot be an input too.")
        if name in wanted and not column.is_input:
            role = CATEGORY if column.numbers is None else INPUT
            changed[name] = replace(
                column, role=role, remark="an input, as you chose", is_insisted_on=True
            )
        elif name not in wanted and column.is_input:
            changed[name] = replace(column, is_left_out=True, remark="not among the inputs chosen")
    return changed


def _note_roles(table: Table, fields: dict[str, Field], strengths: set[str]) -> None:
    for name, column in fields.items():
        if column.is_input:
            if column.remark:
                table.note(column.remark, name)
        elif name not in strengths:
            why = column.remark or f"read as “{ROLE_LABELS[column.role]}”"
            table.note(f"not an input; {why}", name)
