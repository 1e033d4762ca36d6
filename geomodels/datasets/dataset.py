"""A table of test results, ready for a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from geomodels.chemistry.materials import Materials
from geomodels.chemistry.recipe import Recipe
from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.schema import Columns, describe, find
from geomodels.errors import InputError
from geomodels.serialization import digest


@dataclass(frozen=True, eq=False)
class Dataset:
    """One row a result.

    Attributes
    ----------
    X : DataFrame
        Inputs under the user's own headers, age included. Numbers are floats, categories are
        text, and blanks are NaN.
    y : Series
        Compressive strength, MPa.
    mix : Series
        An id shared by all rows of one recipe.
    study, age : Series or None
        Where each result came from, and its age in days.
    notes : list of str
        Everything that was converted, guessed or left out.
    untested : DataFrame
        Rows that had no strength, with the columns of ``X``: mixes to predict.
    stated : dict
        What holds for every row but is in no column, by quantity. Amounts are % of the binder.
    columns : dict
        Each input's quantity, unit and label, by header. Any that is not given is recognised.
    id, revision : str, int
        The id lasts through corrections and added results, each of which is a new revision.
    target : Property
        What ``y`` measures, with its unit.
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", describe(self.X, self.columns))

    def __len__(self) -> int:
        return len(self.y)

    @property
    def ages(self) -> list[float]:
        """The distinct ages, in days."""
        return [] if self.age is None else sorted(self.age.dropna().unique().tolist())

    def say_age(self, label: str, days: float | None = None) -> str:
        """``label`` with the age that a model of this table predicts at: "Strength at 7 days, MPa".

        Where age is an input that varies, each mix has its own: give it as ``days``, or the label
        is left as it is.
        """
        column = find(self.columns, "age")
        if days is None and column and self.X[column].nunique() > 1:
            return label
        ages = self.ages if days is None else [days]
        if not ages:
            when = "an unstated age"
        elif len(ages) == 1:
            when = "1 day" if ages[0] == 1 else f"{ages[0]:.4g} days"
            if days is None and self.age is not None and self.age.isna().any():
                when += " or an unstated age"
        else:
            when = f"mixed ages of {ages[0]:.4g} to {ages[-1]:.4g} days"
        unit = next((unit for unit in (", MPa", ", %") if label.endswith(unit)), "")
        return f"{label.removesuffix(unit)} at {when}{unit}"

    def recipe(self, materials: Materials | None = None) -> Recipe:
        """How to weigh out this table's mixes, from these materials or the default ones."""
        age = self.ages[0] if len(self.ages) == 1 else None
        return Recipe(self.X, self.stated, materials, age, self.columns)

    def fingerprint(self) -> str:
        """SHA-256 of the rows and of what their columns hold. Names and notes play no part."""
        meanings = [(column.quantity, column.unit) for column in self.columns.values()]
        series = (self.y, self.mix, self.study, self.age)
        values = [None if part is None else part.to_numpy() for part in series]
        untested = self.untested.reset_index(drop=True) if len(self.untested) else None
        return digest([self.X.reset_index(drop=True), meanings, values, untested])

    def identified(self) -> "Dataset":
        """The same table as the first revision of a dataset, with an id that its content gives.

        So everyone who loads one file has one id, and a link to a mix works for them all.
        """
        return replace(self, id=self.fingerprint()[:16], revision=1)

    def duplicated(self) -> pd.Series:
        """Which results repeat an earlier one, inputs and strength alike."""
        return pd.concat([self.X, self.y], axis=1, ignore_index=True).duplicated()

    def take(self, rows: np.ndarray) -> "Dataset":
        """The rows at these positions, or under this mask."""
        parts = {name: getattr(self, name) for name in ("X", "y", "mix", "study", "age")}
        taken = {k: v.iloc[rows].reset_index(drop=True) for k, v in parts.items() if v is not None}
        return replace(self, **taken)

    def with_inputs(self, names: Sequence[str]) -> "Dataset":
        """The same results with fewer inputs."""
        return replace(self, X=self.X[list(names)], untested=self.untested.filter(names))

    def at_age(self, days: float) -> "Dataset":
        """The results of one age, which is then no longer an input."""
        if self.age is None or days not in self.ages:
            known = ", ".join(f"{age:g}" for age in self.ages) or "none"
            raise InputError(f"No result is {days:g} days old. Ages in the table: {known}.")
        age = find(self.columns, "age")
        same_age = self.take((self.age == days).to_numpy())
        return same_age.with_inputs([name for name in self.X if name != age])


def recipe_ids(X: pd.DataFrame, columns: Columns) -> np.ndarray:
    """A number for each row, shared by rows that differ only in age or specimen."""
    recipe = [name for name, c in columns.items() if c.family not in ("age", "specimen")]
    return X.groupby(recipe or list(X), dropna=False, sort=False).ngroup().to_numpy()
