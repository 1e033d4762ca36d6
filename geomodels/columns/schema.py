"""What each input column of a table holds."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.columns.parse_header import parse
from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.recognise import Meaning, recognise
from geomodels.serialization import storable


@storable("column")
@dataclass(frozen=True)
class Column:
    """One input: the user's header, its key in `QUANTITIES` if known, and its values' unit.

    An amount is in "kg/m³", in "kg" or "g" for a batch, or a "%" or "fraction" of the binder.
    """

    name: str
    quantity: str | None = None
    unit: str = ""
    title: str = ""  # an engineer's words for it, without the unit, unique in its table

    @property
    def family(self) -> str | None:
        return QUANTITIES[self.quantity].family if self.quantity else None

    @property
    def is_of_materials(self) -> bool:
        """Whether it is an oxide or other property, which comes with the materials."""
        return self.family in ("oxide", "property")

    @property
    def label(self) -> str:
        """Title and unit, for an axis or a slider."""
        title = self.title or self.name
        stated = self.unit and title == self.name and parse(str(title)).unit
        return f"{title}, {self.unit}" if self.unit and not stated else title


Columns = dict[str, Column]


def describe(X: pd.DataFrame) -> Columns:
    """The columns of ``X``: as `annotate` recorded them, otherwise recognised afresh."""
    recorded = _recorded(X.attrs.get("geomodels", "{}"))
    if all(name in recorded for name in X.columns):
        return {name: recorded[name] for name in X.columns}
    numbers = {
        name: column.to_numpy(float, na_value=np.nan) if is_numeric_dtype(column) else None
        for name, column in X.items()
    }
    settled = {name: c.quantity for name, c in recorded.items() if name in numbers}
    found = titled(recognise(numbers, settled=settled))
    return {name: recorded.get(name, column) for name, column in found.items()}


def titled(meanings: Mapping[str, Meaning]) -> Columns:
    """Columns for these meanings, each with a title that no other has."""
    roles = Counter(meaning.role for meaning in meanings.values())
    columns = {name: _column(name, m, roles[m.role] == 1) for name, m in meanings.items()}
    titles = Counter(column.title for column in columns.values())
    return {
        name: column if titles[column.title] == 1 else replace(column, title=str(name))
        for name, column in columns.items()
    }


def _column(name: str, meaning: Meaning, is_only: bool) -> Column:
    header = parse(str(name))
    own_words = header.bare.replace("_", " ") or str(name)
    if meaning.role not in QUANTITIES:
        if header.unit and header.bare and str(name).rstrip().endswith((")", "]")):
            return Column(name, None, meaning.unit, header.bare)
        return Column(name, None, meaning.unit, str(name))
    is_general = meaning.role in (
        "minor_oxide",
        "particle_size",
        "material_density",
        "dry_activator",
    )
    is_qualified = not header.exact and meaning.role in header.candidates
    if is_only and not is_general and not is_qualified:
        return Column(name, meaning.role, meaning.unit, QUANTITIES[meaning.role].label)
    return Column(name, meaning.role, meaning.unit, own_words)


@lru_cache(maxsize=256)
def _recorded(annotation: str) -> Columns:
    return {name: Column(name, *fields) for name, fields in json.loads(annotation).items()}


def annotate(X: pd.DataFrame, columns: Mapping[str, Column]) -> pd.DataFrame:
    """``X`` carrying its columns' meanings, so that a user's corrections reach every model."""
    X = X.copy(deep=False)
    # One string, because pandas deep-copies attrs in every operation.
    X.attrs["geomodels"] = json.dumps(
        {name: [c.quantity, c.unit, c.title] for name, c in columns.items()}
    )
    return X


def find(columns: Mapping[str, Column], quantity: str) -> str | None:
    """The header of the first column that holds ``quantity``."""
    return next((name for name, c in columns.items() if c.quantity == quantity), None)
