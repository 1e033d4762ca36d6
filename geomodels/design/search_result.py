"""What a search found, and in words what it held and assumed."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from geomodels.chemistry.recipe import Recipe
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.feasible_region import Region
from geomodels.design.slider_space import space_of

OBJECTIVES = {"co2": "CO₂", "cost": "cost", "strength": "strength"}


@dataclass(frozen=True, eq=False)
class Design:
    """All that a search found.

    Attributes
    ----------
    mixes : DataFrame
        The proposals, best first, and then the front, strongest first.
    outcomes : DataFrame
        For each mix: predicted mean ``strength``, its 90% band from ``low`` to ``high``, and the
        strength ``promised`` at the asked probability; ``co2`` in kg/m³, ``cost`` per m³
        and ``volume`` in m³. A mix that holds anything with no factor has no ``co2``, and its
        ``counted_co2`` is that of all the rest. One with anything unpriced has no ``cost``.
    count : int
        How many of the mixes are proposals.
    objective : str
        What was optimised: strength, if what was asked for could not be worked out.
    measured : Property
        What the model predicts. Every strength here is a value of it, in its unit.
    target : float
        The strength that had to be promised, margin included.
    tested : DataFrame
        The ``mix``, measured ``strength``, ``counted_co2`` and ``cost`` of the results nearest
        in age.
    like
        A tested mix made of the materials that the proposals use.
    alternative
        If there is no proposal, a tested mix of other materials that does reach the target.
    left_out, left_out_of_cost : list of str
        What ``counted_co2`` lacks, and what ``cost`` does.
    unpriced : list of str
        Ingredients whose price must be given before there is a cost.
    obstacle : str
        What kept the search from more: why no mix is allowed at all, or which inputs were held.
    """

    mixes: pd.DataFrame
    outcomes: pd.DataFrame
    count: int
    objective: str
    measured: Property
    target: float
    probability: float
    age: float | None
    tested: pd.DataFrame
    like: Any
    alternative: Any
    notes: list[str]
    left_out: list[str]
    left_out_of_cost: list[str]
    unpriced: list[str]
    obstacle: str

    @property
    def when(self) -> str:
        """The age that the strengths are for, as words to follow one."""
        if not self.measured.changes_with_age:
            return ""
        if self.age is None:
            return " at an unstated age"
        return f" at {self.age:g} day{'' if self.age == 1 else 's'}"

    @property
    def most(self) -> float | None:
        """The most that can be promised; None if no mix is allowed at all."""
        return float(self.outcomes.promised.max()) if len(self.outcomes) else None

    @property
    def shortfall(self) -> str:
        """Why there is no proposal, or nothing if there is one."""
        if self.count:
            return ""
        sentences, say = [self.obstacle], self.measured.say
        if self.most is not None:
            scale = 10**self.measured.decimals
            most = math.floor(self.most * scale) / scale
            sentences[:0] = [
                f"No mix reaches {say(self.target, 'g')} with {self.probability:.0%} probability.",
                f"The most that can be promised is {say(most, 'g')}.",
            ]
        if self.alternative is not None:
            sentences.append(f"Other materials can: those of mix {self.alternative}.")
        return " ".join(filter(None, sentences))


def held_inputs(region: Region, objective: str) -> str:
    """In words, the inputs that were held because the objective would have had them for nothing."""
    if not region.uncounted:
        return ""
    space = space_of(region.data)
    values = "; ".join(space.phrase(name, region.base[name]) for name in region.uncounted)
    return (
        f"Held, because a change would not show in the {OBJECTIVES[objective]}: {values}. To "
        "change one, lock it at another value; to free a mass, enter its CO₂ factor or price."
    )


def caveats(region: Region) -> list[str]:
    data, notes = region.data, list(region.notes)
    if not region.stock.rows.all():
        mixes = data.mix[region.stock.rows].nunique()
        notes.append(
            f"Materials are held at those of mix {data.mix.iloc[region.stock.row]}, from which "
            f"{mixes} of the table's {data.mix.nunique()} mixes were made."
        )
    if len(data.ages) == 1 and data.target.changes_with_age:
        notes.append(f"{data.say_age(data.target.label + ' is')}, the table's only age.")
    if not data.ages and data.target.changes_with_age:
        notes.append("The table gives no age, so figures are for the age at which it was tested.")
    if assumptions := region.recipe.assumptions:
        notes.append(f"Assumptions. {'. '.join(assumptions)}.")
    return notes


def tested_results(data: Dataset, recipe: Recipe) -> pd.DataFrame:
    weighed = recipe.mixes(data.X)
    return pd.DataFrame(
        {
            "mix": data.mix.to_numpy(),
            "strength": data.y.to_numpy(),
            "counted_co2": weighed.co2.counted,
            "cost": weighed.cost.total,
        }
    )
