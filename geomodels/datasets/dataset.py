"""A table of test results, ready for a model."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from geomodels.chemistry.materials import Materials
from geomodels.chemistry.recipe import Recipe
from geomodels.columns.schema import Columns, describe, find
from geomodels.errors import InputError
from geomodels.serialization import pack, storable


@storable("dataset")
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

    def __len__(self) -> int:
        return len(self.y)

    @property
    def columns(self) -> Columns:
        return describe(self.X)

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
        return Recipe(self.X, self.stated, materials, self.ages[0] if len(self.ages) == 1 else None)

    def fingerprint(self) -> str:
        """SHA-256 of the inputs, the strengths and the mix ids."""
        return hashlib.sha256(pack([self.X, self.y, self.mix])).hexdigest()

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


def recipe_ids(X: pd.DataFrame) -> np.ndarray:
    """A number for each row, shared by rows that differ only in age or specimen."""
    recipe = [name for name, c in describe(X).items() if c.family not in ("age", "specimen")]
    return X.groupby(recipe or list(X), dropna=False, sort=False).ngroup().to_numpy()
