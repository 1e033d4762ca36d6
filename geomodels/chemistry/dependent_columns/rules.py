"""The ways in which one column can follow from others."""

import re
from dataclasses import dataclass

import numpy as np

from geomodels.chemistry.mass_balance import (
    Values,
    balance,
    binder_shares,
    column_values,
)
from geomodels.columns.schema import Column, Columns


@dataclass(frozen=True)
class Link:
    """``target`` is the sum of ``sources``; subclasses give other rules."""

    target: str
    sources: tuple[str, ...]

    def compute(self, values: Values, columns: Columns) -> np.ndarray:
        return total(values, self.sources)

    def fit_sources(self, values: Values) -> Values:
        """The sources that must change before the target can be possible."""
        return {}


@dataclass(frozen=True)
class Remainder(Link):
    """The share that brings the others up to ``whole``."""

    whole: float

    def compute(self, values: Values, columns: Columns) -> np.ndarray:
        return self.whole - total(values, self.sources)

    def fit_sources(self, values: Values) -> Values:
        excess = np.fmax(total(values, self.sources) / self.whole, 1.0)
        return {name: values[name] / excess for name in self.sources}


@dataclass(frozen=True)
class Difference(Link):
    """The first source less the others."""

    def compute(self, values: Values, columns: Columns) -> np.ndarray:
        return values[self.sources[0]] - total(values, self.sources[1:])


@dataclass(frozen=True)
class Product(Link):
    """``scale`` × one sum × another sum to the ``power`` 1 or −1."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    power: int
    scale: float

    def compute(self, values: Values, columns: Columns) -> np.ndarray:
        return self.scale * total(values, self.first) * total(values, self.second) ** self.power


@dataclass(frozen=True)
class Chemical(Link):
    """What the mass balance gives; ``scale`` allows for a lab's slightly different definition."""

    scale: float = 1.0
    stated: tuple[tuple[str, float | str], ...] = ()

    def compute(self, values: Values, columns: Columns) -> np.ndarray:
        known = balance({name: values[name] for name in self.sources}, columns, dict(self.stated))
        found = column_values(known, columns[self.target])
        return (
            np.full(len(values[self.sources[0]]), np.nan) if found is None else self.scale * found
        )


@dataclass(frozen=True)
class Blend(Link):
    """A property of the blended binder: each binder's own value, weighted by its share."""

    of_each: tuple[float, ...]

    def compute(self, values: Values, columns: Columns) -> np.ndarray:
        return binder_shares({name: values[name] for name in self.sources}, columns) @ self.of_each


def describes_binder(column: Column) -> bool:
    """Whether a column is a property of the binder, and so changes with its blend."""
    physical = ("fineness", "specific_gravity", "particle_size")
    is_others = re.search(r"naoh|na2sio3|silicate|aggregate|sand", column.name, re.I)
    return column.family == "oxide" or (column.quantity in physical and not is_others)


def total(values: Values, names: tuple[str, ...]) -> np.ndarray:
    return np.sum([values[name] for name in names], axis=0)
