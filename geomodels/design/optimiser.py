"""From a target strength to the mixes that reach it."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from geomodels.chemistry import footprint
from geomodels.chemistry.materials import Materials
from geomodels.chemistry.recipe import Recipe
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.cure_choices import with_true_temperatures
from geomodels.design.search.evolution import GENERATIONS, MixSearch, distinct, front, ranked
from geomodels.design.search.feasible_region import Region
from geomodels.design.search.held_materials import most_tested
from geomodels.design.search.predictor import BAND_LEVEL, Predictor
from geomodels.design.search.user_limits import design_age, nearest_age
from geomodels.design.slider_space import space_of
from geomodels.errors import InputError

OBJECTIVES = {"co2": "CO₂", "cost": "cost", "strength": "strength"}
LEAST_MIXES = 5
FRONT_SIZE = 60
MAX_OTHERS = 2000


@dataclass(frozen=True, eq=False)
class Design:
    """All that a search found.

    Attributes
    ----------
    mixes : DataFrame
        The proposals, best first, and then the front, strongest first.
    outcomes : DataFrame
        For each mix: predicted mean ``strength``, its 90% band from ``low`` to ``high``, and the
        strength ``promised`` at the asked probability, in MPa; ``co2`` in kg/m³, ``cost`` per m³
        and ``volume`` in m³. A mix that holds anything with no factor has no ``co2``, and its
        ``counted_co2`` is that of all the rest. One with anything unpriced has no ``cost``.
    count : int
        How many of the mixes are proposals.
    objective : str
        What was optimised: strength, if what was asked for could not be worked out.
    target : float
        The strength that had to be promised, MPa, margin included.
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
        """The age that the strengths are for, in words."""
        if self.age is None:
            return "at the table's unstated age"
        return f"at {self.age:g} day{'' if self.age == 1 else 's'}"

    @property
    def most(self) -> float | None:
        """The most that can be promised, MPa; None if no mix is allowed at all."""
        return float(self.outcomes.promised.max()) if len(self.outcomes) else None

    @property
    def shortfall(self) -> str:
        """Why there is no proposal, or nothing if there is one."""
        if self.count:
            return ""
        sentences = [self.obstacle]
        if self.most is not None:
            sentences[:0] = [
                f"No mix reaches {self.target:g} MPa with {self.probability:.0%} probability.",
                f"The most that can be promised is {math.floor(self.most * 10) / 10:g} MPa.",
            ]
        if self.alternative is not None:
            sentences.append(f"Other materials can: those of mix {self.alternative}.")
        return " ".join(filter(None, sentences))


def design_mix(
    model: Any,
    data: Dataset,
    strength: float = 0.0,
    age: float | None = None,
    probability: float = 0.9,
    **options: Any,
) -> pd.DataFrame:
    """Trial mixes that reach a strength with the least CO₂.

    Parameters
    ----------
    model : regressor
        Trained on ``data``.
    data : Dataset
    strength : float
        The strength to reach, MPa.
    age : float, optional
        Days, within the tested ages. By default 28, or the nearest to it.
    probability : float
        The chance of reaching it, from 0.5 up to but not including 1.
    objective : {"co2", "cost", "strength"}
        What to minimise, or for strength to maximise. Where the columns cannot be weighed out, it
        warns and designs for strength. "cost" needs every ingredient's price in ``materials``.
    limits : mapping, optional
        Under a header or a quantity key, a value to lock or ``(least, most)``, with None for no
        limit: ``{"molarity": (None, 12), "curing_temp": 25}``.
    margin : float
        MPa added to ``strength`` for production scatter: k × s.
    like : optional
        A mix id. Oxides, other properties of materials and categories are held at that mix's
        values, unless locked. By default, at those of the most tested materials.
    materials : Materials, optional
        Specific gravities, CO₂ factors and prices.
    count : int
        The most proposals to return.
    random_state : int

    Returns
    -------
    DataFrame
        With the columns of ``data.X``, best first; empty if none qualifies. ``attrs["notes"]``
        says what was assumed or is missing, and if it is empty the most that can be promised.
    """
    found = design(model, data, strength, age, probability, **options)
    if found.objective != options.get("objective", "co2"):
        warnings.warn(found.notes[0], stacklevel=2)
    mixes = found.mixes.iloc[: found.count].copy()
    mixes.attrs = {"notes": [note for note in (found.shortfall, *found.notes) if note]}
    return mixes


def design(
    model: Any,
    data: Dataset,
    strength: float = 0.0,
    age: float | None = None,
    probability: float = 0.9,
    *,
    objective: str = "co2",
    limits: Mapping[str, Any] | None = None,
    margin: float = 0.0,
    like: Any = None,
    materials: Materials | None = None,
    count: int = 4,
    random_state: int | None = 0,
) -> Design:
    """As `design_mix`, with each proposal's outcomes, the front and the tested mixes."""
    _check(strength, margin, probability, objective, count)
    if data.mix.nunique() < LEAST_MIXES:
        raise InputError(f"A promise needs at least {LEAST_MIXES} tested mixes. Cast trials first.")
    predictor, region, age = prepare(model, data, age, limits, like, materials, objective)
    target = float(strength + margin)
    objective, notes = _attainable(region, objective)
    search = MixSearch(region, predictor, objective, probability, random_state)
    search.improve("strength", target, GENERATIONS // (1 if objective == "strength" else 4))
    if objective != "strength":
        search.improve_room_and_ovens(objective, target)
    search.widen_front()
    mixes, outcomes = search.allowed()
    proposals = distinct(region, mixes, ranked(outcomes, objective, target), count)
    rows = [*proposals, *_thinned(front(outcomes))]
    mixes, outcomes = mixes.iloc[rows].reset_index(drop=True), outcomes.iloc[rows]
    _, low, high = predictor.band(mixes, BAND_LEVEL)
    outcomes = outcomes.drop(columns="faults").reset_index(drop=True).assign(low=low, high=high)
    recipe = region.recipe
    contents = recipe.contents(mixes if len(mixes) else data.X[region.stock.rows])
    held = f"{_held(region, objective)} {region.cures.note}".strip()
    obstacle = held if len(mixes) else f"{region.obstacle(search.nearest_miss())} {held}".strip()
    return Design(
        mixes,
        outcomes,
        len(proposals),
        objective,
        target,
        probability,
        age if data.ages else None,
        tested=_tested(nearest_age(data, age), region.recipe),
        like=data.mix.iloc[region.stock.row],
        alternative=None if proposals else _other_stock(region, predictor, probability, target),
        notes=[*notes, *([held] if held and proposals else []), *_caveats(region)],
        left_out=footprint.left_out(contents, recipe.materials),
        left_out_of_cost=footprint.left_out_of_cost(contents),
        unpriced=footprint.cost(contents, recipe.materials).unpriced,
        obstacle=obstacle,
    )


def prepare(
    model: Any,
    data: Dataset,
    age: float | None,
    limits: Mapping[str, Any] | None,
    like: Any,
    materials: Materials | None,
    objective: str = "strength",
) -> tuple[Predictor, Region, float | None]:
    """The model's band, the mixes that may be proposed, and the age that they are for."""
    learned = getattr(model, "data_", data)
    age = design_age(data.ages, design_age(learned.ages, age))
    predictor = Predictor(model, data)
    recipe = data.recipe(materials)
    return predictor, Region(data, recipe, age, limits, like, predictor.inputs, objective), age


def check_number(name: str, value: Any) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} must be a number of MPa, 0 or more, not {value!r}.")


def check_count(count: Any, most: int = 50) -> None:
    if not isinstance(count, Integral) or not 1 <= int(count) <= most:
        raise InputError(f"count must be a whole number from 1 to {most}, not {count!r}.")


def _check(strength: Any, margin: Any, probability: Any, objective: Any, count: Any) -> None:
    check_number("strength", strength)
    check_number("margin", margin)
    check_count(count)
    if not isinstance(probability, Real) or not 0.5 <= float(probability) < 1:
        raise InputError(f"probability must be at least 0.5 and below 1, not {probability!r}.")
    if objective not in OBJECTIVES:
        raise InputError(f"objective must be one of {', '.join(OBJECTIVES)}, not {objective!r}.")


def _attainable(region: Region, objective: str) -> tuple[str, list[str]]:
    """The objective that the columns allow, and what is missing."""
    recipe = region.recipe
    if not region.is_weighable:
        cause = "the tested mixes have amounts that are blank, or work out at less than nothing"
        if recipe.missing:
            cause = f"the table does not give {' or '.join(recipe.missing)}"
        what = "cost" if objective == "cost" else "CO₂"
        return "strength", [f"Designed for strength. The {what} cannot be worked out, as {cause}."]
    contents = recipe.contents(region.data.X[region.stock.rows])
    if objective == "cost" and (unpriced := footprint.cost(contents, recipe.materials).unpriced):
        raise InputError(
            f"The least cost needs your price for each ingredient. Missing: {', '.join(unpriced)}.",
            argument="materials",
        )
    return objective, []


def _held(region: Region, objective: str) -> str:
    """In words, the inputs that were held because the objective would have had them for nothing."""
    if not region.uncounted:
        return ""
    space = space_of(region.data)
    values = "; ".join(space.phrase(name, region.base[name]) for name in region.uncounted)
    return (
        f"Held, because a change would not show in the {OBJECTIVES[objective]}: {values}. To "
        "change one, lock it at another value; to free a mass, enter its CO₂ factor or price."
    )


def _caveats(region: Region) -> list[str]:
    data, notes = region.data, list(region.notes)
    if not region.stock.rows.all():
        mixes = data.mix[region.stock.rows].nunique()
        notes.append(
            f"Materials are held at those of mix {data.mix.iloc[region.stock.row]}, from which "
            f"{mixes} of the table's {data.mix.nunique()} mixes were made."
        )
    if len(data.ages) == 1:
        notes.append(f"{data.say_age('Strengths are')}, the table's only age.")
    if not data.ages:
        notes.append("The table gives no age, so strengths are for the age at which it was tested.")
    if assumptions := region.recipe.assumptions:
        notes.append(f"Assumptions. {'. '.join(assumptions)}.")
    return notes


def _other_stock(region: Region, predictor: Predictor, probability: float, target: float) -> Any:
    """A tested mix of other materials that is allowed and reaches the target, if there is one."""
    rows = np.flatnonzero(~region.stock.rows)
    rows = rows[:: len(rows) // MAX_OTHERS + 1]
    if not len(rows):
        return None
    others = region.data.X.iloc[rows].assign(**region.age)
    is_allowed = region.faults(others, region.recipe.contents(others)) == 0
    true = with_true_temperatures(region.data, region.recipe)
    is_allowed &= region.limits.within(true[region.cures.names].iloc[rows])
    rows = rows[is_allowed & (predictor.promise(others, probability)[1] >= target)]
    return most_tested(region.data, rows) if len(rows) else None


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), FRONT_SIZE)).astype(int)]


def _tested(data: Dataset, recipe: Recipe) -> pd.DataFrame:
    contents = recipe.contents(data.X)
    return pd.DataFrame(
        {
            "mix": data.mix.to_numpy(),
            "strength": data.y.to_numpy(),
            "counted_co2": footprint.co2(contents, recipe.materials).counted,
            "cost": footprint.cost(contents, recipe.materials).total,
        }
    )
