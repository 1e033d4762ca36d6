"""One set of terms: the way from a table's rows to their ingredients, and back."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geomodels.chemistry import terms
from geomodels.chemistry.mass_balance import SHARE_UNITS, Values, numbers, per_cubic_metre
from geomodels.chemistry.mix import Mixes
from geomodels.chemistry.recipe import Recipe
from geomodels.chemistry.terms import Faults, Filling, Lines, members
from geomodels.columns.quantities import is_amount
from geomodels.columns.units import UNITS

_UNWRITABLE = "The water or another amount would be less than nothing, or a solution too strong."


@dataclass(frozen=True, eq=False)
class View:
    """Some terms, and how a table's rows follow them.

    Attributes
    ----------
    keys : list of str
        The terms. Each is held while another moves.
    filling : Filling or None
    dilutes : bool
        Whether water/solids is met through the molarity, for want of added water.
    follows : collection of str
        The headers that are worked out from the terms.
    """

    recipe: Recipe
    keys: list[str]
    filling: Filling | None = None
    dilutes: bool = False
    follows: Collection[str] = ()

    def write(
        self,
        before: pd.DataFrame,
        rows: pd.DataFrame,
        asked: Values,
        fuller: float | np.ndarray = 1.0,
    ) -> tuple[Values, Faults]:
        """The columns that follow, for ``rows`` with the ``asked`` terms.

        ``before`` is the mix that they came from, or one for each. They fill what it filled. Each
        column keeps its proportion to our own figure, since a lab may work out its NaOH solids or
        its total water otherwise, and a model has learned its way.
        """
        start = weighed_lines(self.recipe, before)
        own = start if rows is before else weighed_lines(self.recipe, rows)
        lines, faults = terms.proportion(own, asked, dilute=self.dilutes)
        if self.filling:
            full = fuller * self.filling.total(start)
            lines, overfilled = terms.filled(lines, self.filling, full)
            faults |= overfilled
        masses = np.array([line.mass for line in lines.values()])
        faults[_UNWRITABLE] = ~(np.isfinite(masses) & (masses >= 0)).all(axis=0)
        theirs, ours, written = numbers(before), self._columns(start), {}
        with np.errstate(all="ignore"):
            for name, values in self._columns(lines).items():
                if name in self.follows:
                    factor = np.where(theirs[name] * ours[name] > 0, theirs[name] / ours[name], 1.0)
                    written[name] = np.where(np.isnan(values), theirs[name], factor * values)
        return written, faults

    def _columns(self, lines: Lines) -> Values:
        return self.recipe.written(terms.balanced(lines), _in_kilograms(self.recipe))


def mass_unit(recipe: Recipe) -> str | None:
    """That of the terms: kg/m³, or the table's own for a batch. None where it has only ratios."""
    if per_cubic_metre(recipe.columns):
        return "kg/m³"
    amounts = (column for column in recipe.columns.values() if is_amount(column.quantity))
    units = {column.unit for column in amounts} - set(SHARE_UNITS)
    return "g" if "g" in units else "kg" if units else None


def _in_kilograms(recipe: Recipe) -> float:
    return UNITS["g"].factor if mass_unit(recipe) == "g" else 1.0


def weighed_lines(recipe: Recipe, rows: pd.DataFrame) -> Lines:
    """The ingredients of ``rows``, in a batch of the table's own size. NaN if impossible."""
    return in_batch(recipe, recipe.mixes(rows))


def in_batch(recipe: Recipe, mixes: Mixes) -> Lines:
    lines = terms.lines_of(mixes.ingredients)
    with np.errstate(all="ignore"):
        size = mixes.known["binder"] / sum(i.mass for i in members(lines, "binder").values())
    size = 1.0 if recipe.as_written else size / _in_kilograms(recipe)
    size = np.where(mixes.possible, size, np.nan)
    return {key: line.scaled(size) for key, line in lines.items()}
