"""A table of test results, ready for a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from geomodels.chemistry.materials import GivenMaterials
from geomodels.chemistry.recipe import Recipe
from geomodels.columns.counts import say_days
from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.schema import Columns, describe, find
from geomodels.datasets import simulated
from geomodels.errors import InputError
from geomodels.serialization import digest

# The fields that all the properties of a table share.
_OF_THE_WHOLE = ("notes", "name", "credit", "stated", "id", "revision", "same_batch")


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table of mixes and their results: one row for each result of one property.

    `read_mixes` and `example` make one. It never changes: its methods return another.

    Parameters
    ----------
    X : DataFrame
        Inputs under the user's own headers, age included. Numbers are floats, categories are
        text, and blanks are NaN. A header that would be misread has a tag: "Reife [as age, days]".
    y : Series
        The results, in the unit of ``target``.
    mix : Series
        An id shared by all rows of one recipe. Validation holds them out together.
    study, age : Series, optional
        Where each result came from, and its age in days.
    notes : list of str, optional
        Everything that was converted, guessed or left out.
    untested : DataFrame, optional
        Rows that had no result, with the columns of ``X``: mixes to predict.
    name, credit : str, optional
        What the table is called, and its source.
    stated : dict, optional
        What holds for every row but is in no column, by quantity. Amounts are % of the binder.
    columns : dict, optional
        Each input's quantity, unit and label, by header. Any that is not given is recognised.
    id : str, optional
        It lasts through corrections and added results.
    revision : int, default 1
        Each correction, and each addition of results, is a new revision.
    target : Property, default compressive strength in MPa
        What ``y`` measures.
    label : Series, optional
        Each row's id in the file, where that is not its ``mix``: two ids may share a recipe.
    further : dict, optional
        The rows of each other measured property, by key. Use `for_property` to get at them.
    same_batch : dict, optional
        For a mix that differs from another only in its cure: the id of that other, under which the
        results of their fresh mix stand.
    replicates : DataFrame, optional
        For each result that stands for several columns of replicates: its ``mix``, its value as
        ``mean``, and their ``var`` and ``count``.

    Each of these is also an attribute.

    See Also
    --------
    read_mixes : Reads one from a spreadsheet.

    Examples
    --------
    >>> import geomodels as gm
    >>> data = gm.example("mortar")
    >>> len(data), data.mix.nunique(), data.ages
    (130, 26, [1.0, 3.0, 7.0, 14.0, 28.0])
    >>> week = data.at_age(7)
    >>> len(week), week.heading()
    (26, 'Strength at 7 days, MPa')
    >>> data = gm.example("slump")
    >>> list(data.properties), data.for_property("slump").heading()
    (['strength', 'slump', 'flow'], 'Slump, mm')
    """

    X: pd.DataFrame
    y: pd.Series
    mix: pd.Series
    study: pd.Series | None = None
    age: pd.Series | None = None
    notes: list[str] = field(default_factory=list)
    untested: pd.DataFrame = field(default_factory=pd.DataFrame)
    name: str = ""
    credit: str = ""
    stated: dict[str, float | str] = field(default_factory=dict)
    columns: Columns = field(default_factory=dict)
    id: str = ""
    revision: int = 1
    target: Property = STRENGTH
    label: pd.Series | None = None
    further: dict[str, "Dataset"] = field(default_factory=dict)
    same_batch: dict[str, str] = field(default_factory=dict)
    replicates: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", describe(self.X, self.columns))

    def __len__(self) -> int:
        return len(self.y)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_by_property"}

    @property
    def properties(self) -> dict[str, Property]:
        """Everything that was measured, by key, the target first."""
        return {part.target.key: part.target for part in (self, *self.further.values())}

    def for_property(self, key: str) -> "Dataset":
        """The same mixes with another of `properties` as ``y``, in its own unit.

        It has the inputs that bear on that property: a fresh one has no age, specimen or cure.
        Each call gives the same object, whose own `for_property` leads back here.
        """
        if key not in self.properties:
            raise InputError(f"The table has no {key!r}. It has {', '.join(self.properties)}.")
        if key == self.target.key:
            return self
        known = vars(self).setdefault("_by_property", {self.target.key: self})
        if key not in known:
            others = {self.target.key: self.rows_alone(), **self.further}
            shared = {name: getattr(self, name) for name in _OF_THE_WHOLE}
            other = replace(others.pop(key), further=others, **shared)
            vars(other)["_by_property"] = known
            known.setdefault(key, other)
        return known[key]

    def rows_alone(self) -> "Dataset":
        """As ``further`` holds it: without its words, its id and its other properties."""
        blank = Dataset(self.X, self.y, self.mix, columns=self.columns)
        return replace(self, further={}, **{name: getattr(blank, name) for name in _OF_THE_WHOLE})

    def results_of(self, mix: str) -> pd.DataFrame:
        """All the results of a mix: each one's ``property`` key, ``age`` in days and ``value``.

        ``mix`` is an id in ``mix`` or ``label``. The age is NaN if it is unstated, and for a
        property of the fresh mix.
        """
        parts, found = (self, *self.further.values()), []
        named = (part.mix[(part.mix == mix) | (part.names == mix)] for part in parts)
        if not (ids := next((list(ids) for ids in named if len(ids)), None)):
            raise InputError(f"No mix of the table is called “{mix}”.")
        for part in parts:
            rows = self._is_of(part, ids, not part.target.changes_with_age)
            age = np.nan if part.age is None else part.age[rows]
            results = pd.DataFrame({"property": part.target.key, "age": age, "value": part.y[rows]})
            found.append(results.sort_values("age", kind="stable"))
        return pd.concat(found, ignore_index=True)

    def _is_of(self, part: "Dataset", mixes: Iterable[str], by_batch: bool) -> np.ndarray:
        """Marks the rows of these mixes, or with ``by_batch`` of their fresh recipes."""
        wanted = set(mixes)
        if by_batch:
            wanted = {self.same_batch.get(mix, mix) for mix in wanted}
            wanted |= {mix for mix, batch in self.same_batch.items() if batch in wanted}
        return part.mix.isin(wanted).to_numpy()

    @property
    def names(self) -> pd.Series:
        """What each row's mix is called in the user's file."""
        return self.mix if self.label is None else self.label

    @property
    def ages(self) -> list[float]:
        """The distinct ages, in days."""
        return [] if self.age is None else sorted(self.age.dropna().unique().tolist())

    def heading(self, words: str | None = None, days: float | None = None) -> str:
        """A title for values in the target's unit: "Strength at 7 days, MPa", or for ``words``."""
        words = self.target.label if words is None else words
        return self.target.with_unit(words + self._when(days))

    def say_age(self, label: str, days: float | None = None) -> str:
        """``label`` with the age that a model of this table predicts at: "GA-SVR at 7 days".

        Where age is an input that varies, each mix has its own: give it as ``days``, or the label
        is left as it is. So it is for a property of the fresh mix. The target's unit stays last.
        """
        words = label.removesuffix(f", {self.target.shown_unit}")
        return label + self._when(days) if words == label else self.heading(words, days)

    def _when(self, days: float | None) -> str:
        column = find(self.columns, "age")
        is_an_input = days is None and column and self.X[column].nunique() > 1
        if is_an_input or not self.target.changes_with_age:
            return ""
        ages = self.ages if days is None else [days]
        if not ages:
            when = "an unstated age"
        elif len(ages) == 1:
            when = say_days(ages[0])
            if days is None and self.age is not None and self.age.isna().any():
                when += " or an unstated age"
        else:
            when = f"mixed ages of {ages[0]:.4g} to {ages[-1]:.4g} days"
        return f" at {when}"

    def recipe(self, materials: GivenMaterials = None) -> Recipe:
        """How to weigh out this table's mixes, from these materials or the default ones."""
        age = self.ages[0] if len(self.ages) == 1 else None
        return Recipe(self.X, self.stated, materials, age, self.columns)

    def fingerprint(self) -> str:
        """SHA-256 of the rows and of what their columns hold. Names and notes play no part."""
        meanings = [(column.quantity, column.unit) for column in self.columns.values()]
        series = (self.y, self.mix, self.study, self.age)
        values = [None if part is None else part.to_numpy() for part in series]
        untested = self.untested.reset_index(drop=True) if len(self.untested) else None
        measured = [] if self.target == STRENGTH else [self.target.key, self.target.unit]
        measured += [self.further[key].fingerprint() for key in sorted(self.further)]
        return digest([self.X.reset_index(drop=True), meanings, values, untested, *measured])

    def identified(self) -> "Dataset":
        """The same table as the first revision of a dataset, with an id that its content gives.

        So everyone who loads one file has one id, and a link to a mix works for them all.
        """
        return replace(self, id=self.fingerprint()[:16], revision=1)

    def duplicated(self) -> pd.Series:
        """Which results repeat an earlier one, inputs and value alike."""
        return pd.concat([self.X, self.y], axis=1, ignore_index=True).duplicated()

    def take(self, rows: np.ndarray) -> "Dataset":
        """The rows at these positions, or under this mask, and only their mixes' other results."""
        taken, further = self._rows(rows), {}
        for key, part in self.further.items():
            by_batch = not (self.target.changes_with_age and part.target.changes_with_age)
            if (is_kept := self._is_of(part, taken.mix.unique(), by_batch)).any():
                further[key] = part if is_kept.all() else part._rows(is_kept)
        return replace(taken, further=further) if self.further else taken

    def _rows(self, rows: np.ndarray) -> "Dataset":
        parts = {name: getattr(self, name) for name in ("X", "y", "mix", "study", "age", "label")}
        taken = {k: v.iloc[rows].reset_index(drop=True) for k, v in parts.items() if v is not None}
        return replace(self, **taken)

    def with_inputs(self, names: Sequence[str]) -> "Dataset":
        """The same results with fewer inputs. The other properties lose them too, but for age."""
        dropped, further = set(self.X) - set(names), {}
        for key, part in self.further.items():
            kept = [n for n, c in part.columns.items() if n not in dropped or c.family == "age"]
            if kept:
                further[key] = part if len(kept) == len(part.columns) else part.with_inputs(kept)
        X, untested = self.X[list(names)], self.untested.filter(names)
        return replace(self, X=X, untested=untested, further=further)

    @property
    def is_simulated(self) -> bool:
        """Whether its results come from the virtual lab, and not from concrete."""
        return self.credit == simulated.CREDIT

    @property
    def obtained(self) -> str:
        """How its results were got, as the word for a legend: "Measured" or "Simulated"."""
        return "Simulated" if self.is_simulated else "Measured"

    def at_age(self, days: float) -> "Dataset":
        """The results of one age, which is then no longer an input. Other properties stay whole."""
        if self.age is None or days not in self.ages:
            known = ", ".join(f"{age:g}" for age in self.ages) or "none"
            raise InputError(f"No result is {say_days(days)} old. Ages in the table: {known}.")
        age = find(self.columns, "age")
        same_age = self._rows((self.age == days).to_numpy())
        return same_age.with_inputs([name for name in self.X if name != age])


def recipe_ids(X: pd.DataFrame, columns: Columns) -> np.ndarray:
    """A number for each row, shared by rows that differ only in age or specimen."""
    recipe = [name for name, c in columns.items() if c.family not in ("age", "specimen")]
    return X.groupby(recipe or list(X), dropna=False, sort=False).ngroup().to_numpy()
