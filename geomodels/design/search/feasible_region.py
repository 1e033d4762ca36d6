"""The mixes that may be proposed: weighable, consistent, within limits and near tested ones."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from geomodels.chemistry.activators import HYDROXIDES
from geomodels.chemistry.dependent_columns import off_sheet
from geomodels.chemistry.dependent_columns.links import Links
from geomodels.chemistry.mass_balance import SHARE_UNITS, Values
from geomodels.chemistry.mix import Mixes
from geomodels.chemistry.recipe import Recipe
from geomodels.columns.arrays import as_matrix
from geomodels.columns.material_kinds import FIBRE_NAMES
from geomodels.columns.schema import find
from geomodels.datasets.dataset import Dataset
from geomodels.design import lot_words
from geomodels.design.search.cure_choices import BLANK, CureChoices, with_true_temperatures
from geomodels.design.search.held_materials import choose_stock, descriptors
from geomodels.design.search.on_terms import OnTerms
from geomodels.design.search.rounding import nearest_stops, weighable
from geomodels.design.search.user_limits import NEAR, Levels, Limits
from geomodels.design.slider_space import space_of
from geomodels.errors import InputError
from geomodels.models.tested_region import FLAT

VOLUME_SLACK = 0.02
_UNCOUNTED = "Every mix that is allowed has a blank, or an ingredient with no price."


class Region:
    """Turns points of the unit cube, an axis for each `free` input, into whole mixes.

    Parameters
    ----------
    limits, levels : mapping
        As for `design_mix`.
    like : optional
        The mix whose materials are used.
    inputs : sequence of str
        What the model reads. Any other input is held, since the model would let it fall for free.
    objective : {"co2", "cost", "strength"}
        Inputs that the CO₂ or the cost would not count are held too, while it is being saved.

    Attributes
    ----------
    cures : CureChoices
    uncounted : list of str
        The inputs that are held because CO₂ and cost would not count them.
    """

    def __init__(
        self,
        data: Dataset,
        recipe: Recipe,
        age: float | None,
        limits: Mapping[str, Any] | None,
        like: Any,
        inputs: Sequence[str],
        objective: str = "strength",
        levels: Levels | None = None,
    ) -> None:
        self.data, self.recipe, self.columns = data, recipe, data.columns
        space, table = space_of(data, None, recipe.materials), data.X.select_dtypes("number")
        self.limits, self.notes = Limits.read(space.survey, limits, levels), list[str]()
        self.support = space.support
        self.spans = (table.max() - table.min()).replace(0, np.nan).fillna(1.0).to_dict()
        own = {n: v for n, v in self.limits.locks.items() if n in descriptors(data)}
        misfit = self.limits.misfit(with_true_temperatures(data, recipe), self.spans)
        self.stock = choose_stock(data, like, misfit, own, recipe.materials)
        self.links = self._links(space.links)
        self.base = space.typical | data.X.iloc[self.stock.row].dropna().to_dict()
        self.age = self._age(age)
        self.base |= self.stock.held | self.limits.locks | self.age
        tested = data.X[self.stock.rows]
        self.is_weighable = bool(recipe.mixes(tested).possible.any())
        self.cures = CureChoices(data, recipe, self.stock, self.limits, age)
        self._held = [name for name in self.limits.locks if name in self.spans]
        self.stops = self._stops(table, inputs)
        self.uncounted = self._settle_off_sheet(tested, objective) if self.is_weighable else []
        self._settle_cures(objective)
        self.free = list(self.stops)
        self.low = np.array([stops[0] for stops in self.stops.values()])
        self.width = np.array([stops[-1] for stops in self.stops.values()]) - self.low
        self._flats, self._centre = self._flat_directions()
        self.volume = self._wanted_volume()
        held = {*self._held, *self.limits.levels} - set(self.links.dependent)
        self._on_terms = OnTerms(self.limits, self.links, held)

    def anchors(self) -> np.ndarray:
        """The tested recipes as points: those of these materials, or all if they are few."""
        mine = self.stock.rows if self.data.mix[self.stock.rows].nunique() > 5 else slice(None)
        usual = {name: self.base[name] for name in self.free if name not in self.cures.names}
        tested = self.data.X[self.free][mine].fillna(usual)
        return np.unique(self.points(tested).clip(0, 1), axis=0)

    def points(self, mixes: pd.DataFrame) -> np.ndarray:
        return np.nan_to_num((as_matrix(mixes, self.free) - self.low) / self.width)

    def rounded(self, points: np.ndarray) -> np.ndarray:
        """The nearest points at which every input has a round value."""
        values = self.low + points * self.width
        for axis, stops in enumerate(self.stops.values()):
            values[:, axis] = nearest_stops(stops, values[:, axis])
        return (values - self.low) / self.width

    def sample(self, around: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """Points between those ``around``, and a little way off them."""
        first, second = around[rng.integers(len(around), size=(2, count))]
        along = rng.uniform(-0.1, 1, (count, 1)) ** 3
        jitter = rng.normal(size=first.shape) * rng.choice([0, 0.03, 0.1], (count, 1))
        return (first + along * (second - first) + jitter).clip(0, 1)

    def mixes(self, points: np.ndarray) -> pd.DataFrame:
        """A rounded, consistent mix for each point, with the columns of the table."""
        values = self.low + points * self.width
        values -= (values - self._centre) @ self._flats
        columns = dict(zip(self.free, values.T, strict=True))
        if self.volume is not None:
            columns |= self._filled(self._frame(columns, len(points)))
        mixes = self._on_terms.applied(self._frame(columns, len(points)))
        dependent = self.links.dependent
        exact = zip(dependent, as_matrix(mixes, dependent).T, strict=True)
        return mixes.assign(**{name: self._tidied(name, values) for name, values in exact})

    def beyond(self, mixes: pd.DataFrame, reach: float = 1.0) -> np.ndarray:
        """How far each mix lies outside the tested region; below 0, how far inside it."""
        return self.support.remoteness(mixes) - reach

    def faults(self, mixes: pd.DataFrame, weighed: Mixes, beyond: np.ndarray) -> np.ndarray:
        """0 for a mix that may be proposed, and otherwise how far it is from being one."""
        return sum(self._faults(mixes, weighed, beyond).values(), np.zeros(len(mixes)))

    def of_tested_materials(self, mixes: pd.DataFrame) -> pd.DataFrame:
        """The same recipes, with the nearest tested materials in place of the user's lots."""
        if not self.stock.lots:
            return mixes
        tested = self.data.X[self.stock.lots.headers].iloc[self.stock.row].to_dict()
        return Links.of(self.stock.blends, self.columns).apply(mixes.assign(**tested))

    def obstacle(self, mix: pd.DataFrame) -> str:
        """Why the one row of ``mix``, the nearest miss of a search, may not be proposed."""
        if untested := lot_words.untested(self.stock.lots):
            return untested
        faults = self._faults(mix, self.recipe.mixes(mix), self.beyond(mix))
        return next((cause for cause, fault in faults.items() if fault[0] > 0), _UNCOUNTED)

    def _faults(self, mixes: pd.DataFrame, weighed: Mixes, beyond: np.ndarray) -> Values:
        """Each kind of fault, under the sentence for a search in which every mix has it."""
        within = " within these limits" if self.limits else ""
        faults = {}
        if self.cures.names and self.cures.table.empty:
            faults[f"No cure{within} was tested, or lies between two that were."] = np.ones(
                len(mixes)
            )
        misfit = self.limits.misfit(mixes, self.spans, apart_from=self.cures.names)
        faults["No mix meets all these limits at once."] = misfit
        if self.is_weighable:
            cause = "an amount is blank, or would have to be less than nothing"
            faults[f"No mix{within} can be weighed out: {cause}."] = 1.0 - weighed.possible
        faults[f"No mix{within} is close enough to a tested one."] = np.maximum(beyond, 0) / 10
        if self.volume is not None:
            error = np.nan_to_num(np.abs(weighed.volume - self.volume), nan=1.0)
            excess = np.maximum(error - VOLUME_SLACK, 0)
            faults[f"No mix{within} fills a cubic metre as the tested ones do."] = 5 * excess
        return faults

    def _links(self, everywhere: Links) -> Links:
        """One lab's mixes may obey links that a table pooled from many labs does not."""
        found = [everywhere]
        if not self.stock.rows.all():
            found.append(Links.find(self.data.X[self.stock.rows], self.data.columns))
        facts = set(descriptors(self.data))
        kept = [[link for link in links.links if link.target not in facts] for links in found]
        return self.stock.lots.among([*self.stock.blends, *max(kept, key=len)])

    def _age(self, age: float | None) -> dict[str, float]:
        name = find(self.columns, "age")
        if name in self.limits.ranges:
            raise InputError("Give the age by itself, and not among the limits.")
        return {name: age} if name and age is not None else {}

    def _stops(self, table: pd.DataFrame, inputs: Sequence[str]) -> dict[str, np.ndarray]:
        """The values that each free input may take. One with no choice goes into `base`."""
        read = {source for name in inputs for source in self.links.sources(name)}
        stops: dict[str, np.ndarray] = {}
        unread = []
        for name, tested in table.items():
            column = self.columns[name]
            if name in self.links.dependent or column.family == "age" or tested.isna().all():
                continue
            low, high = self.limits.ranges.get(name, (-np.inf, np.inf))
            if self._is_fact(name) or name not in read or low == high:
                if name in self.limits.ranges:
                    self.base[name] = self.limits.nearest(name, np.array(self.base[name])).item()
                if name not in read and tested.nunique() > 1:
                    unread.append(column.title or name)
                    self._held.append(name)
                continue
            values = weighable(column, tested.dropna().to_numpy(), low, high)
            values = self.limits.levels.get(name, values)
            self.base[name] = float(values[0]) if len(values) == 1 else self.base[name]
            stops |= {name: values} if len(values) > 1 else {}
        if unread:
            self.notes.append(
                f"The model does not read these, so they are held: {', '.join(unread)}."
            )
        return stops

    def _settle_off_sheet(self, tested: pd.DataFrame, objective: str) -> list[str]:
        """Make inputs that the sheet does not deliver follow it. Give those that must be held."""
        names = [name for name in self.stops if name not in self.cures.names]
        whole = self.data.X.fillna(self.base)
        idle = off_sheet.without_effect(self.recipe, self.links, whole, names)
        sources = [
            name
            for name in self.spans
            if self.columns[name].quantity and name not in (*idle, *self.links.dependent)
        ]
        following = off_sheet.restated(self.recipe, tested, idle, sources)
        self.links = Links.of([*self.links.links, *following], self.columns)
        factor = "price" if objective == "cost" else "co2"
        unpriced = [name for name in names if self._has_no(factor, name)]
        held = [n for n in names if n in (*idle, *unpriced) and n not in self.links.dependent]
        held = [] if objective == "strength" else held
        for name in held:
            usual = np.clip(self.base[name], *self.stops[name][[0, -1]])
            is_fixed = name in self.limits.levels
            self.base[name] = float(self.limits.nearest(name, usual) if is_fixed else usual)
        self._held += held
        dropped = {*held, *self.links.dependent}
        self.stops = {name: stops for name, stops in self.stops.items() if name not in dropped}
        return held

    def _has_no(self, factor: str, name: str) -> bool:
        """Whether an input is an unfamiliar one or a fibre, with no CO₂ factor or price."""
        column = self.columns[name]
        if column.quantity not in (None, *FIBRE_NAMES):
            return False
        of_kind = [
            lots for (key, _), lots in self.recipe.lines.lots.items() if key == column.quantity
        ]
        lots = [lot for lots in of_kind for lot in lots] or [name]
        return any(np.isnan(self.recipe.materials.get(lot, factor)) for lot in lots)

    def _settle_cures(self, objective: str) -> None:
        """Let the temperature and the time take only those values that some cure has."""
        cures = self.cures
        if cures.table.empty:
            return
        is_unread = any(n in self._held and n not in self.limits.locks for n in cures.names)
        is_unpriced = objective == "cost" and self.recipe.curing.has_oven and len(cures.table) > 1
        if is_unread or is_unpriced:
            cures.hold(self.base)
        if is_unpriced:
            self.uncounted += cures.names
        for name, values in cures.table.items():
            self.base[name] = float(values.min())
            self.stops.pop(name, None)
            if len(values.unique()) > 1:
                # A blank, which marks a room, is reached from below the tested values.
                below = self.data.X[name].min() - BLANK * self.spans[name]
                self.stops[name] = np.unique(values.fillna(below))

    def _molarities(self, columns: Mapping[str, Any]) -> dict[str, np.ndarray]:
        """A mix with no hydroxide gets no credit for a molarity; one with some has a real one."""
        return {
            name: np.where(np.equal(columns[solution], 0), unused, np.fmax(columns[name], weakest))
            for name, solution, unused, weakest in self._optional_hydroxides
        }

    @cached_property
    def _optional_hydroxides(self) -> list[tuple[str, str, float, float]]:
        """Headers of strength and solution; the strength written for none, and the least used."""
        found, X = [], self.data.X
        for hydroxide in HYDROXIDES.values():
            solution = find(self.columns, hydroxide.key("solution"))
            for name in (find(self.columns, key) for key in hydroxide.strengths):
                if solution and name in self.stops and (X[solution] == 0).any():
                    unused = X[name][X[solution] == 0].mode(dropna=False).iloc[0]
                    found.append((name, solution, unused, X[name][X[solution] > 0].min()))
        return found

    def _is_fact(self, name: str) -> bool:
        """Whether an input comes with the materials, as an unfamiliar one does if it stays put."""
        column, share = self.columns[name], self.stock.shares.get(name)
        if share is not None:
            return share == 0 or column.unit in SHARE_UNITS
        mine = self.data.X[name][self.stock.rows]
        stays_put = column.quantity is None and len(mine) > 2 and mine.nunique() == 1
        return stays_put or name in self.stock.held

    def _flat_directions(self) -> tuple[np.ndarray, np.ndarray]:
        """What every tested mix of these materials obeys, such as a fixed ratio or total.

        Returns the matrix that takes a mix's offset from the centre to its correction. Free inputs
        make up for locked ones, so the centre is that of the mixes which meet the locks.
        """
        fixed = {*self.stock.held, *self.links.dependent, *self.cures.names}
        locked = [name for name in dict.fromkeys(self._held) if name not in fixed]
        names, count = self.free + locked, len(self.free)
        tested = self.data.X[names][self.stock.rows].dropna().drop_duplicates().to_numpy(float)
        if not count or len(tested) < len(names) + 5:
            return np.zeros((count, count)), np.zeros(count)
        spans, centre = np.array([self.spans[name] for name in names]), tested.mean(axis=0)
        _, spread, directions = np.linalg.svd((tested - centre) / spans, full_matrices=False)
        flat = directions[spread / np.sqrt(len(tested)) < FLAT]
        left, sizes, right = np.linalg.svd(flat[:, :count], full_matrices=False)
        undo = right[sizes > 0.1].T / sizes[sizes > 0.1] @ left[:, sizes > 0.1].T
        shift = (np.array([self.base[name] for name in locked]) - centre[count:]) / spans[count:]
        centre = centre[:count] - spans[:count] * (undo @ flat[:, count:] @ shift)
        return (undo @ flat[:, :count]).T * spans[:count] / spans[:count, None], centre

    def _wanted_volume(self) -> float | None:
        if not self.is_weighable or not self.recipe.as_written or self.recipe.is_partial:
            return None
        volumes = pd.Series(self.recipe.mixes(self.data.X[self.stock.rows]).volume).dropna()
        if volumes.empty or (volumes.quantile(0.1) < 1.04 and volumes.quantile(0.9) > 0.96):
            return 1.0
        self.notes.append(
            f"By the specific gravities under Materials, the tested mixes fill "
            f"{volumes.median():.2f} m³ and not 1 m³. Proposals match them; check those values."
        )
        return float(volumes.median())

    def _frame(self, free: dict[str, np.ndarray], count: int) -> pd.DataFrame:
        blend = [name for name in self.stock.shares if name in free]
        if blend:
            shares = self.stock.shares
            lead = next((n for n in shares if shares[n] and n not in free), blend[0])
            whole = free.get(lead, np.full(count, self.base[lead])) / shares[lead]
            free = free | {name: whole * shares[name] for name in blend}
        columns = {name: np.full(count, value) for name, value in self.base.items()}
        columns |= {name: nearest_stops(self.stops[name], values) for name, values in free.items()}
        if len(self.cures.table):
            columns |= self.cures.nearest(columns)
        columns |= self._molarities(columns)
        return pd.DataFrame(columns | self.links.changes(columns))

    def _filled(self, mixes: pd.DataFrame) -> dict[str, np.ndarray]:
        """The aggregates that bring each mix close to its volume, as in proportioning by hand."""
        names = [n for n in self.free if self.columns[n].family == "aggregate"]
        masses = {n: mixes[n].to_numpy() for n in names if self.columns[n].unit == "kg/m³"}
        weighed = self.recipe.mixes(mixes)
        stone = [line for line in weighed.ingredients if line.family == "aggregate"]
        with np.errstate(all="ignore"):
            density = sum(line.mass for line in stone) / np.sum([line.volume for line in stone], 0)
        filled = np.nan_to_num(sum(masses.values()) / density)
        error = np.nan_to_num(weighed.volume - self.volume)
        excess = error - error.clip(-VOLUME_SLACK / 2, VOLUME_SLACK / 2)
        return {n: mass * (1 - excess / np.maximum(filled, 0.01)) for n, mass in masses.items()}

    def _tidied(self, name: str, values: np.ndarray) -> np.ndarray:
        """A dependent column without stray digits. Rounded masses only come near a locked ratio."""
        if name in self.limits.ranges and self.limits.is_exact(name):
            lock = self.limits.nearest(name, values)
            values = np.where(np.abs(values - lock) <= NEAR * abs(lock), lock, values)
        size = max(abs(self.base[name]), self.spans[name], 1e-9)
        return values.round(4 - int(np.floor(np.log10(size))))
