"""A first series of trial mixes, laid out before there is any result to learn from."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Literal

import numpy as np
import pydoe
from scipy.cluster.vq import kmeans2, vq
from scipy.stats import qmc

from geomodels.chemistry.cure import WARMEST_ROOM_C
from geomodels.chemistry.factors import Variants
from geomodels.chemistry.mass_balance import Values
from geomodels.chemistry.mix import Mix
from geomodels.columns import display_units
from geomodels.columns.counts import counted
from geomodels.errors import InputError
from geomodels.models.seeds import Seed, as_seed

Layout = Literal["space_filling", "taguchi", "box_behnken", "central_composite"]
LAYOUTS: dict[Layout, str] = {
    "space_filling": "Space-filling",
    "taguchi": "Taguchi",
    "box_behnken": "Box–Behnken",
    "central_composite": "Central composite",
}
MOST_TRIALS = 120
MOST_FACTORS = 10
# By the number of levels: each orthogonal array, after the most factors that it can take.
_ARRAYS = {
    2: {3: "L4(2^3)", 7: "L8(2^7)", 11: "L12(2^11)"},
    3: {4: "L9(3^4)", 7: "L18(2^1 3^7)", 13: "L27(3^13)"},
    4: {5: "L16(4^5)", 9: "L32(2^1 4^9)"},
    5: {6: "L25(5^6)", 11: "L50(2^1 5^11)"},
}
_STEPS = 10  # at least, across a range: a space-filling plan's values are rounded to them


def plan_trials(
    mix: Mix,
    vary: Mapping[str, tuple[float, float]],
    count: int | None = None,
    *,
    design: Layout = "space_filling",
    replicates: int = 3,
    levels: int = 3,
    random_state: Seed = 0,
) -> list[Mix]:
    """Mixes to cast first, in random order. They promise no strength.

    Parameters
    ----------
    mix : Mix
        Whatever is not varied stays as it is here, and aggregates refill its volume.
    vary : dict
        ``(least, most)`` for each factor: "binder"; "activator_binder", "silicate_naoh" or else
        "na2o_dosage", "silica_modulus", "water_solids"; "molarity", "water_binder", "curing_temp",
        "curing_time"; or a material's name, for its % of the binder or of the aggregate.
    count : int, optional
        The casts of a space-filling plan, with the replicates; by default, four for each factor
        and the replicates. The other designs have a size of their own.
    design : {"space_filling", "taguchi", "box_behnken", "central_composite"}
        A Latin hypercube; the smallest orthogonal array; or a design for a quadratic surface. The
        central composite is face-centred, so that it keeps to the ranges.
    replicates : int
        How often the centre is cast. Its results show the lab's own scatter.
    levels : int
        For a Taguchi array, 2 to 5.
    random_state : int, RandomState or None

    Returns
    -------
    list of Mix

    Raises
    ------
    InputError
        If a factor is unknown, or a mix of the design cannot be made; the message names it. A
        space-filling plan instead keeps to the part of the ranges that can be made.

    References
    ----------
    .. [1] Box and Behnken, Technometrics 2(4), 455–475 (1960).

    Examples
    --------
    >>> import geomodels as gm
    >>> ash, slag = gm.Material("Ash A", "fly_ash"), gm.Material("GGBS", "slag")
    >>> mix = gm.proportion(
    ...     [(ash, 70), (slag, 30)], na2o_dosage=5, silica_modulus=1.2, water_solids=0.38
    ... )
    >>> plan = gm.plan_trials(mix, vary={"GGBS": (10, 50), "na2o_dosage": (4, 7)}, count=12)
    >>> len(plan), all(40 <= trial.masses["GGBS"] <= 200 for trial in plan)
    (12, True)
    """
    if not isinstance(mix, Mix):
        raise InputError("A plan starts from a Mix, such as one from proportion.")
    space = _Ranges(Variants(mix), vary)
    _whole("replicates", replicates, 0, 20)
    rng = np.random.default_rng(as_seed(random_state))
    if design == "space_filling":
        count = 4 * len(vary) + replicates if count is None else count
        _whole("count", count, replicates + 2, MOST_TRIALS)
        values = _space_filling(space, count - replicates, rng)
    else:
        points = _classical(design, len(vary), levels)
        if count not in (None, size := len(points) + replicates) or size > MOST_TRIALS:
            raise InputError(
                f"This {LAYOUTS[design]} design has {size} casts. "
                + ("Leave count out." if size <= MOST_TRIALS else "Vary fewer factors.")
            )
        values = space.at(points)
    centre = space.at(np.full((replicates, len(vary)), 0.5))
    values = {key: np.append(values[key], centre[key]) for key in vary}
    space.refuse_unmade(values)
    mixes = space.variants.mixes(values)
    return [mixes[row] for row in rng.permutation(len(mixes))]


class _Ranges:
    """The factors of a plan, each from 0 at its least to 1 at its most."""

    def __init__(self, variants: Variants, vary: Mapping[str, tuple[float, float]]) -> None:
        if not isinstance(vary, Mapping) or not 1 <= len(vary) <= MOST_FACTORS:
            raise InputError(f"Vary from 1 to {MOST_FACTORS} factors, as {{'molarity': (8, 14)}}.")
        self.variants, self.ends = variants, dict(vary)
        for key, ends in vary.items():
            if key not in variants.factors:
                known = ", ".join(variants.factors)
                raise InputError(f"{key!r} cannot be varied in this mix. These can: {known}.")
            is_pair = isinstance(ends, tuple | list) and [isinstance(e, Real) for e in ends]
            if is_pair != [True, True] or not 0 <= ends[0] < ends[1] < math.inf:
                label = variants.factors[key].label
                raise InputError(f"{label}: give (least, most), from 0, with the least below.")
        coolest = vary.get("curing_temp", [variants.factors["curing_temp"].value])[0]
        if "curing_time" in vary and (coolest <= WARMEST_ROOM_C or not vary["curing_time"][0]):
            raise InputError("To vary the oven's time, every mix needs an oven, for over 0 h.")

    def at(self, points: np.ndarray) -> Values:
        return {
            key: np.round(low + shares * (high - low), 9)
            for (key, (low, high)), shares in zip(self.ends.items(), points.T, strict=True)
        }

    def rounded(self, points: np.ndarray) -> Values:
        values = self.at(points)
        for key, (low, high) in self.ends.items():
            decimals = -math.floor(math.log10((high - low) / _STEPS))
            values[key] = values[key].round(max(decimals, 0)).clip(low, high)
        return values

    def refuse_unmade(self, values: Values) -> None:
        for row, reason in enumerate(self.variants.faults(values)):
            if reason:
                factors = [(self.variants.factors[key], values[key][row]) for key in values]
                words = (f"{f.label} {display_units.say(v, f.unit, '.4g')}" for f, v in factors)
                raise InputError(
                    f"No mix has {', '.join(words)}. {reason} Narrow a range, or change the mix."
                )


def _space_filling(space: _Ranges, count: int, rng: np.random.Generator) -> Values:
    """A Latin hypercube; or where some of that cannot be made, a spread of what can."""
    factors = len(space.ends)
    method: Literal["random-cd"] | None = "random-cd" if factors > 1 else None
    points = qmc.LatinHypercube(factors, scramble=False, optimization=method, rng=rng).random(count)
    points = (points * count - 0.5) / (count - 1)  # so that each range is tested to its ends
    if not any(space.variants.faults(space.rounded(points))):
        return space.rounded(points)
    many = qmc.Sobol(factors, rng=rng).random(2048)
    many = many[space.variants.faults(space.rounded(many)) == ""]
    if len(many) < 5 * count:
        return space.rounded(points)
    centres, _ = kmeans2(many, count, minit="++", rng=rng)
    return space.rounded(many[vq(centres, many)[0]])


def _classical(design: str, factors: int, levels: int) -> np.ndarray:
    """The points of a design from 0 to 1, without its centre."""
    if design == "taguchi":
        _whole("levels", levels, min(_ARRAYS), max(_ARRAYS))
        name = next((name for most, name in _ARRAYS[levels].items() if factors <= most), None)
        if name is None:
            raise InputError(f"No array has {counted(factors, 'factor')} at {levels} levels.")
        array = pydoe.get_orthogonal_array(name)
        return array[:, array.max(axis=0) == levels - 1][:, :factors] / (levels - 1)
    if design not in LAYOUTS:
        raise InputError(f"design must be one of {', '.join(LAYOUTS)}, not {design!r}.")
    if factors < (least := 3 if design == "box_behnken" else 2):
        raise InputError(f"A {LAYOUTS[design]} design needs at least {least} factors.")
    if design == "box_behnken":
        return (pydoe.bbdesign(factors, center=0) + 1) / 2
    return (pydoe.ccdesign(factors, center=(0, 0), face="faced") + 1) / 2


def _whole(name: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
