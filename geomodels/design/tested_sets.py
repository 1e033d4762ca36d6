"""Columns that describe one material. They change together, so only tested combinations exist."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from geomodels.chemistry import fibres
from geomodels.chemistry.activators import SILICATES
from geomodels.chemistry.dependent_columns.links import Links
from geomodels.chemistry.dependent_columns.rules import Blend, describes_binder
from geomodels.chemistry.own_properties import statements
from geomodels.columns import display_units
from geomodels.columns.material_kinds import FIBRE_NAMES, KINDS, binders
from geomodels.columns.schema import Column, Columns
from geomodels.columns.units import UNITS
from geomodels.datasets.dataset import Dataset

_OF_AMOUNTS = ("dosage", "volume dosage", "mass", "volume", "share", "time", "temperature")
_LEAST_REPEATS = 3  # mixes for each combination, on average, before it is more than chance
_MOST_IN_WORDS = 4


@dataclass(frozen=True, eq=False)
class MaterialSet:
    """The columns that describe one material, and each combination of them that was tested.

    Attributes
    ----------
    title : str
        Such as "Fibre".
    columns : dict
        What each of those columns holds, by header.
    combinations : DataFrame
        One row for each, the most tested first.
    amount : str or None
        The header that says how much of the material a mix has, where that is known.
    is_absent : ndarray
        Which combinations only ever stood for none of it, as a length of 0 does for no fibre.
        A mix with one of these must have an ``amount`` of 0.
    """

    title: str
    columns: Columns
    combinations: pd.DataFrame
    amount: str | None
    is_absent: np.ndarray

    @property
    def labels(self) -> list[str]:
        """Each combination in words and in the display units; no two are alike."""
        parts = zip(*map(self._in_words, list(self.columns)[:_MOST_IN_WORDS]), strict=True)
        words = [
            "None" if is_absent else ", ".join(filter(None, said)) or "Not recorded"
            for said, is_absent in zip(parts, self.is_absent, strict=True)
        ]
        alike = pd.Series(words).groupby(words, sort=False)
        return [
            f"{text} (no. {before + 1})" if count > 1 else text
            for text, before, count in zip(
                words, alike.cumcount(), alike.transform("size"), strict=True
            )
        ]

    def position(self, mix: pd.Series) -> int | None:
        """Which of the combinations a mix has; None if it has one that was never tested."""
        own, tested = mix[list(self.columns)], self.combinations
        is_same = ((tested == own) | (tested.isna() & own.isna())).all(axis=1).to_numpy()
        return int(is_same.argmax()) if is_same.any() else None

    def _in_words(self, name: str) -> np.ndarray:
        """One column's value in each combination; "" for a blank."""
        column = self.columns[name]
        title = (column.title or name).removeprefix(f"{self.title} ").removesuffix(" in silicate")
        values = self.combinations[name]
        if values.dtype == float and column.shown_unit == column.unit:
            values = values.map("{:.4g}".format).astype(float)  # so that far fewer are distinct
        codes, distinct = pd.factorize(values)
        words = [
            value
            if isinstance(value, str)
            else f"{title} {display_units.say(value, column.unit, '.4g').replace(' %', '%')}"
            for value in distinct
        ]
        return np.array([*words, ""], object)[codes]


@lru_cache(maxsize=32)
def links_of(data: Dataset) -> Links:
    return Links.find(data.X, data.columns)


@lru_cache(maxsize=32)
def tested_sets(data: Dataset) -> tuple[MaterialSet, ...]:
    """Each material that the table describes in more ways than one.

    These are a fibre's type, size and stiffness; a silicate's composition; a binder's oxides,
    unless they follow from its blend; and unfamiliar columns that only ever change together.
    """
    X, columns = data.X, data.columns
    varying = [name for name in X if X[name].nunique(dropna=False) > 1]
    links = links_of(data)
    blended = {link.target for link in links.links if isinstance(link, Blend)}
    kinds = _described_kinds(columns)
    groups: dict[str, list[str]] = {}
    for name in varying:
        if name in kinds and not (kinds[name] == "binder" and name in blended):
            groups.setdefault(kinds[name], []).append(name)
    found = [_set(data, names, kind) for kind, names in groups.items()]
    strange = [n for n in varying if n not in kinds and n not in links.dependent]
    strange = [name for name in strange if _may_describe(columns[name])]
    return (*found, *(_set(data, names, None) for names in _in_step(data, strange)))


def _described_kinds(columns: Columns) -> dict[str, str]:
    """For each column that describes a material, its kind; "binder" for the blended binder."""
    kinds = {name: "binder" for name, column in columns.items() if describes_binder(column)}
    held = {column.quantity for column in columns.values()}
    for statement in statements(columns):
        is_blend = statement.kinds >= set(binders())
        own = [kind for kind in KINDS if kind in statement.kinds and KINDS[kind].quantity in held]
        kinds[statement.header] = "binder" if is_blend else next(iter(own), min(statement.kinds))
    for name, column in columns.items():
        if fibres.describes_a_fibre(column):
            kinds[name] = fibres.kind_named(name)
        for kind, silicate in SILICATES.items():
            if column.family == "property" and str(column.quantity).startswith(silicate.key("")):
                kinds[name] = kind
    if len(lone := held & FIBRE_NAMES.keys()) == 1:
        kinds |= {name: str(*lone) for name, kind in kinds.items() if kind in FIBRE_NAMES}
    return kinds


def _may_describe(column: Column) -> bool:
    """An amount or a cure is set mix by mix, even where a lab raised two of them in step."""
    is_set = column.unit in UNITS and UNITS[column.unit].kind in _OF_AMOUNTS
    return (column.quantity is None and not is_set) or column.family == "property"


def _in_step(data: Dataset, names: list[str]) -> list[list[str]]:
    """The groups of columns that part the results in the very same way."""
    groups: dict[bytes, list[str]] = {}
    for name in names:
        codes, levels = pd.factorize(data.X[name], use_na_sentinel=False)
        if _LEAST_REPEATS * len(levels) <= data.mix.nunique():
            groups.setdefault(codes.tobytes(), []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _set(data: Dataset, names: list[str], kind: str | None) -> MaterialSet:
    X, columns = data.X, {name: data.columns[name] for name in names}
    codes = X.groupby(names, dropna=False, sort=False).ngroup().to_numpy()
    order = data.mix.groupby(codes).nunique().sort_values(ascending=False, kind="stable").index
    first = np.unique(codes, return_index=True)[1][order]
    quantity = KINDS[kind].quantity if kind in KINDS else None
    amounts = [n for n, column in data.columns.items() if quantity and column.quantity == quantity]
    amount = amounts[0] if len(amounts) == 1 else None
    is_used = X[amount].fillna(0).gt(0) if amount else pd.Series(True, X.index)
    is_absent = ~is_used.groupby(codes).any()[order].to_numpy()
    if kind is None:
        title = " and ".join(column.title or name for name, column in columns.items())
    else:
        title = KINDS[kind].label if kind in KINDS else "Binder"
    combinations = X[names].iloc[first].reset_index(drop=True)
    return MaterialSet(title, columns, combinations, amount, is_absent)
