"""Columns that follow from others, so that moving one input never shows an impossible mix."""

from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np
import pandas as pd

from geomodels.chemistry.dependent_columns.find_links import find_links
from geomodels.chemistry.dependent_columns.make_up import make_up_links
from geomodels.chemistry.dependent_columns.rules import Link
from geomodels.chemistry.mass_balance import Values, numbers
from geomodels.columns.schema import Columns, describe


@dataclass(frozen=True, eq=False)
class Links:
    """The sums, ratios, shares, chemistry and blends that a table's columns obey."""

    links: tuple[Link, ...]  # each after those that it reads
    columns: Columns

    @classmethod
    def find(cls, X: pd.DataFrame, columns: Columns | None = None) -> "Links":
        """The links that hold in ``X`` to within its rounding, on more rows than chance allows."""
        columns = describe(X, columns)
        values = numbers(X)
        known = list(make_up_links(values, columns))
        settled = {name for link in known for name in (link.target, *link.sources)}
        found = [link for link in find_links(values, columns) if link.target not in settled]
        return cls.of([*known, *found], columns)

    @classmethod
    def of(cls, links: Iterable[Link], columns: Columns) -> "Links":
        """These links, put in the order in which they can be worked out."""
        found = {link.target: link for link in links}
        order = TopologicalSorter({name: link.sources for name, link in found.items()})
        return cls(tuple(found[name] for name in order.static_order() if name in found), columns)

    @property
    def dependent(self) -> list[str]:
        """The columns that follow from others, in the table's order."""
        targets = {link.target for link in self.links}
        return [name for name in self.columns if name in targets]

    def sources(self, name: str) -> list[str]:
        """The free columns that ``name`` follows; itself, if it is free."""
        link = next((link for link in self.links if link.target == name), None)
        if link is None:
            return [name]
        return list(dict.fromkeys(free for part in link.sources for free in self.sources(part)))

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A copy of ``frame`` with its dependent columns recomputed.

        Shares that overfill their whole are scaled down to fit it. Where a blank or a division by
        zero leaves a dependent column undefined, it keeps its value.
        """
        return frame.assign(**self.changes(numbers(frame) if self.links else {}))

    def changes(self, before: Values) -> Values:
        """As `apply`, on arrays by header: the columns that it works out."""
        values = dict(before)
        with np.errstate(all="ignore"):
            for link in self.links:
                values |= link.fit_sources(values)
            for link in self.links:
                new = link.compute(values, self.columns)
                old = values.get(link.target, np.nan)
                values[link.target] = np.where(np.isfinite(new), np.maximum(new, 0), old)
        return {name: value for name, value in values.items() if value is not before.get(name)}
