"""Finding which columns follow from others.

Recognised columns are tried against their chemistry. Others are tried against every sum, ratio
and product, and so must agree on enough different values to rule out chance.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
from scipy.optimize import nnls

from geomodels.chemistry.dependent_columns.rules import (
    Blend,
    Chemical,
    Difference,
    Link,
    Product,
    Remainder,
    describes_binder,
    total,
)
from geomodels.chemistry.mass_balance import SHARE_UNITS, Values, binder_shares, restates_a_mass
from geomodels.columns.material_kinds import binders
from geomodels.columns.quantities import is_amount
from geomodels.columns.schema import Columns
from geomodels.columns.units import WHOLE_MIX_UNITS

MAX_ROWS = 300
AGREEING = 0.8  # of the distinct rows: typing slips, or one lab's own way, must not hide a link
OTHER_DEFINITION = 0.05  # how far a lab's own formula may stray from ours
_ROUNDED_SHARES = 0.011  # how far from their whole the shares of a mix may add up
_TOTALS = (
    *("total_water", "silicate_na2o_mass", "silicate_sio2_mass", "naoh_solids"),
    *("activator", "aggregate", "binder", "silicate_water"),
)


def find_links(values: Values, columns: Columns) -> list[Link]:
    """At most one link for each column, and none that leads back to itself."""
    values = {name: v for name, v in values.items() if np.isfinite(v).any()}
    if len(values) < 2:
        return []
    with np.errstate(all="ignore"):
        search = _LinkFinder(values, columns)
        search.keep(search.rest_of_the_mix())
        rules = search.chemistry, search.sums, search.products, search.blends, search.differences
        for proposals in rules:
            for name in search.targets:
                if name not in search.found:
                    search.keep(next(proposals(name), None))
        for whole in (100.0, 1.0):
            while search.keep(search.remainder(whole)):
                pass
    return list(search.found.values())


def _rounding(values: np.ndarray) -> float:
    """The last decimal place that a column is written to."""
    levels = np.unique(values[np.isfinite(values)])
    places = (p for p in range(6) if np.mean(np.abs(levels - levels.round(p)) < 1e-9) >= 0.9)
    return 10.0 ** -next(places, 6)


def _weights(table: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Non-negative least squares in which the worst-fitting rows hardly count."""
    trust = np.ones(len(wanted))
    for _ in range(3):
        weights = nnls(table * trust[:, None], wanted * trust, maxiter=100 * table.shape[1])[0]
        errors = np.abs(table @ weights - wanted)
        trust = np.where(errors <= np.quantile(errors, AGREEING), 1.0, 1e-4)
    return weights


class _LinkFinder:
    def __init__(self, values: Values, columns: Columns) -> None:
        table = np.column_stack(list(values.values()))
        table = table[np.random.default_rng(0).permutation(len(table))[: 10 * MAX_ROWS]]
        _, first = np.unique(np.nan_to_num(table, nan=-1.0), axis=0, return_index=True)
        table = table[np.sort(first)[:MAX_ROWS]]
        self.values = {
            name: column
            for name, column in zip(values, table.T, strict=True)
            if np.isfinite(column).any() and columns[name].family != "age"
        }
        self.columns = columns
        self.slack = {name: _rounding(v) / 2 + 1e-9 for name, v in self.values.items()}
        self.size = {name: float(np.nanmean(np.abs(v))) for name, v in self.values.items()}
        # Of a = b / c and c = b / a, the ratio is the smaller number.
        self.targets = sorted(self.values, key=lambda n: (self._rank(n), self.size[n]))
        self.found: dict[str, Link] = {}
        self.terms = self._terms()
        self.logs = np.log([total(self.values, term) for term in self.terms])

    def keep(self, link: Link | None) -> bool:
        if link:
            self.found[link.target] = link
        return link is not None

    def chemistry(self, name: str) -> Iterator[Link]:
        if self._rank(name) > len(_TOTALS):
            return
        column = self.columns[name]
        barred = (None,) if restates_a_mass(column, self.columns) else (None, column.quantity)
        pool = [n for n in self._usable(name) if self.columns[n].quantity not in barred]
        if not pool:
            return
        link = Chemical(name, tuple(pool))
        computed = link.compute(self.values, self.columns)
        ratios = (self.values[name] / computed)[(computed > 0) & (self.values[name] > 0)]
        if not np.isfinite(ratios).any():
            return
        for scale, share in ((1.0, 0.005), (float(np.median(ratios)), OTHER_DEFINITION)):
            scaled = replace(link, scale=scale)
            spread = np.nanmax(self.values[name]) - np.nanmin(self.values[name])
            slack = share * self.values[name]
            if scale != 1:
                slack = np.minimum(slack, spread / 8)
            if self._holds(scaled, slack, digits=0 if scale == 1 else 2):
                yield self._trimmed(scaled)

    def blends(self, name: str) -> Iterator[Link]:
        is_known = describes_binder(self.columns[name])
        if self.columns[name].quantity and not is_known:
            return
        parts = tuple(n for n in self._usable(name) if self.columns[n].family == "binder")
        if not any(self.columns[n].quantity in binders() for n in parts):
            return
        shares = binder_shares({n: self.values[n] for n in parts}, self.columns)
        rows = np.isfinite(shares).all(axis=1) & np.isfinite(self.values[name])
        blends = len(np.unique(shares[rows].round(3), axis=0))
        if blends > shares[rows].any(axis=0).sum() and np.ptp(self.values[name][rows]) > 0:
            link = Blend(name, parts, tuple(_weights(shares[rows], self.values[name][rows])))
            if self._holds(link, 0.005 * np.ptp(self.values[name][rows]), 2 if is_known else 8):
                yield link

    def sums(self, name: str) -> Iterator[Link]:
        if not self._may_follow(name):
            return
        pool = self._usable(name)
        families = (t for t in self.terms if len(t) > 1 and set(t) <= set(pool))
        for parts in (self._addends(self.values[name] + self.slack[name], pool), *families):
            slack = sum(self.slack[part] for part in parts)
            digits = 3 + (len(parts) + 1) * np.log10(len(self.values))
            if parts and self._holds(link := Link(name, parts), slack, digits):
                yield link

    def products(self, name: str) -> Iterator[Link]:
        if not self._may_follow(name):
            return
        usable = set(self._usable(name))
        allowed = np.array([usable.issuperset(term) for term in self.terms])
        # A wrong row spoils a sample that holds it, so a few small ones are tried as well.
        small = [slice(at, at + 6) for at in range(0, 30, 6)] if len(self.values) <= 60 else []
        for sample, power in product([slice(40), *small], (-1, 1)):
            for first, second, scale in self._factors(name, allowed, power, sample):
                sources = tuple(dict.fromkeys(first + second))
                slack = self.values[name] * (self._blur(first) + self._blur(second))
                varied = min(len(np.unique(total(self.values, t))) for t in (first, second)) > 2
                for factor in (1.0, 100.0, 0.01, *([scale] * varied)):
                    link = Product(name, sources, first, second, power, factor)
                    digits = 3 + 3 * np.log10(len(self.terms)) + 3 * (factor == scale)
                    if abs(factor / scale - 1) < 0.1 and self._holds(link, slack, digits):
                        yield link

    def differences(self, name: str) -> Iterator[Link]:
        """The rest of something weighed, such as the water in a solution beside its solids."""
        if self.columns[name].quantity or not self._may_follow(name):
            return
        amounts = [n for n in self._usable(name) if is_amount(self.columns[n].quantity)]
        for whole in amounts:
            rest = self.values[whole] - self.values[name]
            if np.mean(rest < 0) > 1 - AGREEING:
                continue
            parts = self._addends(rest + self.slack[name], [n for n in amounts if n != whole])
            link = Difference(name, (whole, *parts))
            digits = 3 + (len(parts) + 2) * np.log10(len(self.values))
            if parts and self._holds(link, sum(self.slack[n] for n in link.sources), digits):
                yield link

    def rest_of_the_mix(self) -> Link | None:
        """Of shares of the whole mix, the largest is whatever the others leave."""
        for unit, whole in WHOLE_MIX_UNITS.items():
            parts = [name for name in self.values if self.columns[name].unit == unit]
            totals = np.nansum([self.values[name] for name in parts], axis=0)
            if len(parts) > 1 and abs(np.median(totals) / whole - 1) < _ROUNDED_SHARES:
                name = max(parts, key=self.size.__getitem__)
                return Remainder(name, tuple(n for n in parts if n != name), whole)
        return None

    def remainder(self, whole: float) -> Link | None:
        taken = {n for k in self.found.values() if isinstance(k, Remainder) for n in k.sources}
        pool = [
            name
            for name, column in self.columns.items()
            if name in self.values.keys() - self.found.keys() - taken
            and (column.quantity is None or column.unit in (*SHARE_UNITS, "mol %"))
        ]
        families = [t for t in self.terms if len(t) > 1 and set(t) <= set(pool)]
        rows = len(next(iter(self.values.values()), ()))
        for parts in (*families, self._addends(np.full(rows, whole), pool)):
            if len(parts) < 2:
                continue
            name = max(parts, key=self.size.__getitem__)
            link = Remainder(name, tuple(n for n in parts if n != name), whole)
            slack = min(sum(self.slack[n] for n in link.sources), whole / 100)
            is_named = all(self.columns[n].quantity for n in parts)
            digits = 0 if is_named else 3 + len(parts) * np.log10(len(pool))
            if set(link.sources) <= set(self._usable(name)) and self._holds(link, slack, digits):
                return link
        return None

    def _rank(self, name: str) -> int:
        """Ratios follow before totals do, and totals before anything else."""
        column = self.columns[name]
        if column.family == "ratio" or restates_a_mass(column, self.columns):
            return 0
        is_total = column.quantity in _TOTALS
        return 1 + (_TOTALS.index(str(column.quantity)) if is_total else len(_TOTALS))

    def _may_follow(self, name: str) -> bool:
        """What is weighed or set, such as a binder or the oven, never follows by coincidence."""
        is_free = self.columns[name].quantity and self._rank(name) > len(_TOTALS)
        return not is_free and np.nanmax(self.values[name]) > np.nanmin(self.values[name])

    def _usable(self, name: str) -> list[str]:
        """The columns that do not themselves follow from ``name``."""
        barred = {name}
        while more := {k.target for k in self.found.values() if barred & set(k.sources)} - barred:
            barred |= more
        return [other for other in self.values if other not in barred]

    def _terms(self) -> list[tuple[str, ...]]:
        """What a ratio may be made of: a column, a family's total, or two neighbours' sum."""
        names = list(self.values)
        families: dict[tuple[str | None, str], list[str]] = {}
        for name in names:
            column = self.columns[name]
            if column.quantity and self._rank(name) > len(_TOTALS):
                families.setdefault((column.family, column.unit), []).append(name)
        sums = [tuple(family) for family in families.values() if len(family) > 1]
        pairs = list(pairwise(names)) if len(names) <= 40 else []
        return list(dict.fromkeys([*((name,) for name in names), *sums, *pairs]))

    def _addends(self, wanted: np.ndarray, pool: list[str]) -> tuple[str, ...]:
        """The columns that least squares would add up, each once, to make ``wanted``."""
        pool = [n for n in pool if self.size[n] and np.mean(self.values[n] > wanted) < 0.1]
        if not pool:
            return ()
        table = np.column_stack([self.values[n] for n in pool])
        dense = np.isnan(table).mean(axis=0) < 0.5
        rows = np.isfinite(table[:, dense]).all(axis=1) & np.isfinite(wanted)
        if rows.sum() < 3 or not dense.any():
            return ()
        weights = _weights(table[rows][:, dense], wanted[rows])
        return tuple(np.array(pool, object)[dense][weights > 0.5])

    def _factors(
        self, name: str, allowed: np.ndarray, power: int, sample: slice
    ) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], float]]:
        """The few pairs of terms whose ratio or product is best proportional to ``name``."""
        target = np.log(self.values[name])
        rows = np.flatnonzero(np.isfinite(target))[sample]
        if len(rows) < 4:
            return
        first, second = self.logs[:, rows] - target[rows], power * self.logs[:, rows]
        a, b = np.isfinite(first) * 1.0, np.isfinite(second) * 1.0
        first, second = np.where(a, first, 0), np.where(b, second, 0)
        # The mean and variance of log(first × second / target) over the rows that both have.
        count = a @ b.T
        mean = (first @ b.T + a @ second.T) / count
        variance = (first**2 @ b.T + 2 * first @ second.T + a @ (second**2).T) / count - mean**2
        close = (count >= 4) & np.outer(allowed, allowed) & (variance < 0.3 * target[rows].var())
        np.fill_diagonal(close, False)
        pairs = np.argwhere(close)
        # Among equals, a plain ratio or percentage comes before one with a fitted factor.
        oddness = np.abs(mean[close][:, None] - np.log([1, 100, 0.01])).min(axis=1)
        order = np.argsort(variance[close] + 1e-4 * np.minimum(oddness, 0.1), kind="stable")
        for i, j in pairs[order[:6]]:
            ratios = (target - self.logs[i] - power * self.logs[j])[rows]
            scale = float(np.exp(np.median(ratios[np.isfinite(ratios)])))
            yield self.terms[i], self.terms[j], scale

    def _blur(self, term: tuple[str, ...]) -> np.ndarray:
        """The relative error that rounding leaves in a term; 8 M means 8, not 7.5 to 8.5."""
        return np.fmin(sum(self.slack[name] for name in term) / total(self.values, term), 0.01)

    def _holds(self, link: Link, slack: float | np.ndarray, digits: float) -> bool:
        """Whether it fits the rows, in a way that chance would once in 10 ** ``digits`` tries."""
        actual = self.values[link.target]
        error = np.abs(link.compute(self.values, self.columns) - actual)
        tolerance = np.broadcast_to(slack, error.shape) + min(
            self.slack[link.target], 0.05 * self.size[link.target]
        )
        involved = np.column_stack([actual, *(self.values[name] for name in link.sources)])
        _, rows = np.unique(np.nan_to_num(involved, nan=-1.0), axis=0, return_index=True)
        rows = rows[np.isfinite(error[rows])]
        agree = rows[error[rows] <= tolerance[rows]]
        # Fitted weights, or a column of few values, match most rows more easily by chance.
        is_easy = isinstance(link, Blend) or len(np.unique(actual[agree])) <= 5
        if not len(agree) or len(agree) < (0.9 if is_easy else AGREEING) * len(rows):
            return False
        tries = max(len(np.unique(column)) for column in involved[agree].T) - 1
        odds = max(np.ptp(actual[agree]) / (2 * np.median(tolerance[agree])), 1.0)
        return bool(tries * np.log10(odds) >= digits)

    def _trimmed(self, link: Link) -> Link:
        """The link without the sources that it does not read."""
        full = link.compute(self.values, self.columns)
        for name in sorted(link.sources, key=self._rank):
            fewer = replace(link, sources=tuple(n for n in link.sources if n != name))
            if fewer.sources and np.allclose(
                fewer.compute(self.values, self.columns), full, rtol=1e-9, equal_nan=True
            ):
                link = fewer
        return link
