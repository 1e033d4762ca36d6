"""A user's lots as a table's inputs: their oxides and the like are facts, and follow the blend."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from geomodels.chemistry.dependent_columns.links import Links
from geomodels.chemistry.dependent_columns.rules import Link
from geomodels.chemistry.mass_balance import Values, balance, binder_shares, numbers
from geomodels.chemistry.materials import Material, Materials, kind_of, one_of
from geomodels.columns.header_words import spelt
from geomodels.columns.material_kinds import binders
from geomodels.columns.schema import Columns
from geomodels.datasets.dataset import Dataset
from geomodels.design.lot_columns import BLEND, NAME, Described, described, is_anonymous
from geomodels.models.tested_region import Support

_NEAREST = 200
_AS_NEAR = 0.02  # of a tested range
AGREEMENT = 0.02  # two analyses of one lot differ by about this share, or by 0.1% of the sample


@dataclass(frozen=True)
class OfLots(Link):
    """Each binder's value, weighted by its share. With no ``sources`` there is only one value."""

    of_each: tuple[float, ...]
    rest: str = ""

    def compute(self, values: Values, columns: Columns) -> np.ndarray:
        if not self.sources:
            return np.full(len(next(iter(values.values()))), self.of_each[0])
        shares = shares_by_use({name: values[name] for name in self.sources}, columns, self.rest)
        return np.column_stack(list(shares.values())) @ self.of_each


def shares_by_use(values: Values, columns: Columns, rest: str) -> Values:
    """Each binder's share, under its name in `Materials`. What no column names is the ``rest``."""
    known = balance(values, columns)
    *named, unnamed = binder_shares(values, columns).T
    shares: Values = {}
    for kind, share in zip([key for key in binders() if key in known], named, strict=True):
        headers = [name for name in values if columns[name].quantity == kind]
        if len(headers) < 2 or len({columns[name].unit for name in headers}) > 1:
            shares[kind] = share
            continue
        whole = np.sum([values[name] for name in headers], axis=0)
        for name in headers:
            part = np.divide(values[name], whole, np.zeros(len(whole)), where=whole > 0)
            shares[one_of(kind, columns[name].title or name)] = share * part
    return shares | {rest: shares.get(rest, 0) + unnamed}


class LotInputs:
    """What ``materials`` put in the columns of ``data``, apart from those that are ``locked``.

    Attributes
    ----------
    links : list of OfLots
        One for each column of numbers that the lots settle.
    names : dict
        The lot's name in each column that names one, spelt as the table has it if it was tested.
    used : dict
        The lots that settle anything, by use.
    estimated : set of str
        Binders in a blend with those, whose own part of it is worked out from the table.
    lacking : set of str
        Those for which that cannot be done, so that a lot's analysis is of no use without theirs.
    """

    def __init__(self, data: Dataset, materials: Materials, locked: Collection[str] = ()) -> None:
        self.data, self._lots = data, materials.named
        self.links: list[OfLots] = []
        self.names: dict[str, str] = {}
        self.used: dict[str, Material] = {}
        self.estimated: set[str] = set()
        self.lacking: set[str] = set()
        for column in described(data) if self._lots else ():
            if column.header not in locked:
                (self._blend if column.kind == BLEND else self._single)(column)
        if any(link.sources for link in self.links):
            self.lacking.clear()
        self.links = [self._as_tested(link) for link in self.links]

    def __bool__(self) -> bool:
        return bool(self.links or self.names)

    @property
    def headers(self) -> list[str]:
        return [*self.names, *(link.target for link in self.links)]

    def among(self, others: Iterable[Link]) -> Links:
        """Its links, with those ``others`` that leave its columns and their sources alone."""
        own, sources = set(self.headers), {name for link in self.links for name in link.sources}
        kept = [
            link
            for link in others
            if link.target not in own and not (link.target in sources and own & set(link.sources))
        ]
        return Links.of([*kept, *self.links], self.data.columns)

    def applied(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The same recipes, made from these lots."""
        return self.among(()).apply(rows).assign(**self.names)

    def are_in(self, mix: pd.DataFrame) -> bool:
        """Whether the one row of ``mix`` is made from these lots."""
        own = self.applied(mix).iloc[0]
        return all(mix[header].item() == name for header, name in self.names.items()) and all(
            np.isclose(mix[link.target].item(), own[link.target], rtol=AGREEMENT, atol=0.01)
            for link in self.links
        )

    def were_tested(self) -> np.ndarray:
        """Marks the results whose materials these lots are; all, if they settle nothing."""
        return self.distances() <= _AS_NEAR if self else np.ones(len(self.data), bool)

    def nearest(self, among: np.ndarray) -> np.ndarray:
        """Of the marked results, marks those whose materials are most like these lots."""
        distances = self.distances()
        return among & (distances <= distances[among].min() + _AS_NEAR)

    @cached_property
    def nearest_mixes(self) -> pd.DataFrame:
        """The tested recipes whose materials were most like these lots, made from these."""
        X, distances = self.data.X, self.distances()
        rows = X.iloc[np.argsort(distances, kind="stable")[:_NEAREST]]
        rows = rows[np.sort(distances)[:_NEAREST] <= 2 * distances.min() + 0.05]
        return self.among(Links.find(X, self.data.columns).links).apply(rows).assign(**self.names)

    @cached_property
    def is_untested(self) -> bool:
        """Whether even those lie outside the region that the tested mixes vouch for."""
        support = Support(self.data.X, self.data.columns, self.data.stated)
        return bool(support.remoteness(self.nearest_mixes).min() > 1)

    def distances(self) -> np.ndarray:
        """How unlike these lots each result's materials are, in tested ranges."""
        X = self.data.X
        numeric = [link.target for link in self.links]
        spans = (X[numeric].max() - X[numeric].min()).replace(0, 1)
        squares = (((self.applied(X)[numeric] - X[numeric]) / spans) ** 2).fillna(1).sum(axis=1)
        squares += sum(X[header] != name for header, name in self.names.items())
        distances = np.sqrt(squares.to_numpy(float))
        own = [share for use, share in self._shares.items() if use in self.used]
        if any(link.sources for link in self.links):  # a blend with little of them says little
            distances = (distances + 1e-3) / np.maximum(np.nan_to_num(np.sum(own, axis=0)), 1e-6)
        return distances

    @cached_property
    def _sources(self) -> tuple[str, ...]:
        numeric = self.data.X.select_dtypes("number")
        return tuple(name for name in numeric if self.data.columns[name].family == "binder")

    @cached_property
    def _rest(self) -> str:
        return str(self.data.stated.get("rest_of_binder", "other_binder"))

    @cached_property
    def _all_shares(self) -> Values:
        values = numbers(self.data.X[list(self._sources)])
        if not values or "binder" not in balance(values, self.data.columns):
            return {self._rest: np.ones(len(self.data))}
        with np.errstate(all="ignore"):
            return shares_by_use(values, self.data.columns, self._rest)

    @cached_property
    def _shares(self) -> Values:
        """Those of the binders that were tested. Rounded shares leave a trace of no binder."""
        return {use: share for use, share in self._all_shares.items() if (share > 0.015).any()}

    def _single(self, column: Described, use: str = "") -> None:
        use = use or column.kind
        if (lot := self._lots.get(use)) is None:
            return
        if column.property == NAME:
            if not is_anonymous(lot):
                self.names[column.header] = _spelling(lot, self.data.X[column.header])
                self.used[use] = lot
            return
        is_usual = is_anonymous(lot) and not lot.own_values.keys() - {"co2", "price"}
        if (value := column.value_of(lot)) is not None and not (
            is_usual and "silicate" in lot.kind
        ):
            self.links.append(OfLots(column.header, (), (value,)))
            self.used[use] = lot

    def _blend(self, column: Described) -> None:
        if len(self._shares) == 1:
            self._single(column, *self._shares)
            return
        lots = {use: self._lots[use] for use in self._shares if use in self._lots}
        values = {use: column.value_of(lot) for use, lot in lots.items()}
        given = {use: value for use, value in values.items() if value is not None}
        if not given:
            return
        others = self._shares.keys() - given.keys()
        of_table = _of_each(self._shares, self.data.X[column.header].to_numpy(float))
        if lacking := others - of_table.keys():
            self.lacking |= lacking
            return
        each = tuple((of_table | given).get(use, 0.0) for use in self._all_shares)
        self.links.append(OfLots(column.header, self._sources, each, self._rest))
        self.used |= {use: lots[use] for use in given}
        self.estimated |= {use for use in others if use not in lots or not lots[use].oxides}

    def _as_tested(self, link: OfLots) -> OfLots:
        """A value that only differs from a tested one as two analyses would is that one."""
        tested = self.data.X[link.target].dropna().unique()
        if link.sources or not len(tested):
            return link
        nearest = float(tested[np.abs(tested - link.of_each[0]).argmin()])
        column = self.data.columns[link.target]
        trace = 0.1 if column.family == "oxide" and column.unit == "%" else 0.0
        is_same = abs(nearest - link.of_each[0]) <= max(AGREEMENT * nearest, trace) + 1e-9
        is_inside = tested.min() <= link.of_each[0] <= tested.max() and len(tested) > 8
        return OfLots(link.target, (), (nearest,)) if is_same and not is_inside else link


def _of_each(shares: Mapping[str, np.ndarray], blended: np.ndarray) -> dict[str, float]:
    """Each binder's own value by least squares, where the tested blends tell it from the others."""
    table = np.column_stack(list(shares.values()))
    rows = np.isfinite(table).all(axis=1) & np.isfinite(blended)
    if not rows.any():
        return {}
    table = table[rows]
    is_told = np.diag(np.linalg.pinv(table, rcond=0.01) @ table) > 0.99
    values = nnls(table, blended[rows])[0]
    return {use: float(v) for use, v, told in zip(shares, values, is_told, strict=True) if told}


def _spelling(lot: Material, tested: pd.Series) -> str:
    """A lot called "Ash A" is the table's "A" or "fly ash a"."""
    common = {*spelt(kind_of(lot.kind).label), "lot", "ggbs", "ggbfs", "fa"}
    own = [word for word in spelt(lot.name) if word not in common]
    for name in tested.dropna().unique():
        words = spelt(str(name))
        if words == spelt(lot.name) or (own and own == [w for w in words if w not in common]):
            return str(name)
    return lot.name
