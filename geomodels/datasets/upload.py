"""A file together with its user's answers and corrections, so that it can be read again."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from geomodels.columns.counts import say_days
from geomodels.columns.properties import STRENGTH
from geomodels.datasets import simulated
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.choices import Choices
from geomodels.datasets.reader.files.load import load, load_content
from geomodels.datasets.reader.pipeline import Reading, read_table
from geomodels.datasets.reader.stored_choices import with_current_headers
from geomodels.datasets.reader.tables.choose import choose_table, named_tables
from geomodels.datasets.reader.tables.table import Table
from geomodels.datasets.reader.values.column_roles import CATEGORY, INPUT, is_input_role
from geomodels.datasets.template import as_table


@dataclass(frozen=True, eq=False)
class Upload:
    """``content`` is a file's bytes as an array, pasted text or a table.

    ``choices`` are those of `Choices`.
    """

    name: str
    content: np.ndarray | str | pd.DataFrame
    sheet: str | None = None
    choices: dict[str, Any] = field(default_factory=dict)
    age: float | None = None  # the only age that is kept
    credit: str = ""
    stated: dict[str, float | str] = field(default_factory=dict)

    @classmethod
    def of_file(cls, name: str, raw: bytes) -> "Upload":
        return cls(name, np.frombuffer(raw, np.uint8))

    @classmethod
    def of_dataset(cls, data: Dataset) -> "Upload":
        """A dataset that came from no file, such as an example, as if it had."""
        columns = data.columns
        roles = {
            name: column.quantity or (INPUT if data.X[name].dtype == float else CATEGORY)
            for name, column in columns.items()
        }
        units = {name: column.unit for name, column in columns.items() if column.unit}
        choices: dict[str, Any] = {"roles": roles, "units": units}
        if data.target != STRENGTH:
            choices["target"] = data.target
        table = as_table(data, untested=True)
        return cls(data.name, table, None, choices, None, data.credit, data.stated)

    def tables(self) -> dict[str, Table]:
        if isinstance(self.content, pd.DataFrame):
            return named_tables(load(self.content))
        if isinstance(self.content, str):
            return _tables(self.content)
        return _tables(self.content.tobytes())

    def table(self) -> Table:
        return choose_table(self.tables(), self.sheet, Choices(**self.choices).may_be_result)

    def read(self) -> Reading:
        """The reading of the whole table, at every age."""
        table = self.table()
        choices, lost = with_current_headers(self.choices, table)
        notes = [
            f"A correction of “{name}” is not applied: no column has that header." for name in lost
        ]
        return read_table(replace(table, notes=[*table.notes, *notes]), Choices(**choices))

    def dataset(self, reading: Reading | None = None) -> Dataset:
        """``reading`` is that of `read`, where it is at hand."""
        data = (reading or self.read()).data
        data = replace(data, name=self.name, credit=self.credit, stated=self.stated)
        if simulated.has_label(data.names.unique()):
            data = replace(data, name=simulated.named(self.name), credit=simulated.CREDIT)
        if self.age is None:
            return data
        return replace(data.at_age(self.age), name=f"{self.name}, {say_days(self.age)}")

    def choosing(self, **choices: Any) -> "Upload":
        """The same file with these choices. Those by header or by cell add to earlier ones."""
        if "sheet" in choices:
            return replace(self, sheet=choices["sheet"], choices={}, age=None)
        merged = {
            key: self.choices.get(key, {}) | value if isinstance(value, dict) else value
            for key, value in choices.items()
        }
        return replace(self, choices=self.choices | merged)

    def answering(self, **choices: Any) -> "Upload":
        """As `choosing`, but a column's new role outranks what was said of it before."""
        roles, earlier = choices.get("roles", {}), dict(self.choices)
        for key in {"units"} & earlier.keys():
            earlier[key] = {name: unit for name, unit in earlier[key].items() if name not in roles}
        if earlier.get("remembered"):
            earlier["remembered"] = [name for name in earlier["remembered"] if name not in roles]
        if earlier.get("inputs") is not None:
            inputs = [name for name, role in roles.items() if is_input_role(role)]
            earlier["inputs"] = [name for name in earlier["inputs"] if name not in roles] + inputs
        return replace(self, choices=earlier).choosing(**choices)


@lru_cache(maxsize=2)
def _tables(content: bytes | str) -> dict[str, Table]:
    return named_tables(load_content(content))
