"""Which mixes to cast next."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from geomodels.chemistry.materials import GivenMaterials
from geomodels.datasets.dataset import Dataset
from geomodels.design.request import Strength, check_count, read_request
from geomodels.design.search.predictor import Predictor
from geomodels.design.search.user_limits import Levels
from geomodels.design.specification.appraisal import Specification, doubt, miss
from geomodels.design.specification.require import Require
from geomodels.models.encoding import Encoder
from geomodels.models.seeds import Seed, as_seed

LEVEL = 0.8
REACH = 2.5  # trials may go this many times as far from tested mixes as proposals may
CANDIDATES = 1500
LIKELY = 0.5  # the chance of meeting the other rows, below which a trial is probably wasted
FEWEST_CANDIDATES = 50
APART = 0.25  # in tested ranges: the distance at which one trial says little about another


def suggest_trials(
    model: Any,
    data: Dataset,
    strength: Strength,
    age: float | None = None,
    count: int = 4,
    *,
    one_oven: bool = False,
    under_way: pd.DataFrame | None = None,
    require: Sequence[Require] = (),
    models: Mapping[str, Any] | None = None,
    within_cast: bool = True,
    limits: Mapping[str, Any] | None = None,
    levels: Levels | None = None,
    like: Any = None,
    materials: GivenMaterials = None,
    random_state: Seed = 0,
) -> pd.DataFrame:
    """Up to ``count`` distinct, untested mixes whose results would say most about ``strength``.

    They are likelier than not to meet the rows in ``require``, or else the likeliest that there
    are. With ``one_oven`` they share the first one's curing temperature and time. They keep away
    from the mixes ``under_way``, whose results are still to come. The other parameters, and the
    result, are as for `design_mix`.
    """
    check_count(count)
    asked: dict[str, Any] = {
        "require": require,
        "models": models,
        "within_cast": within_cast,
        "limits": limits,
        "levels": levels,
        "like": like,
        "materials": materials,
    }
    specification, region, _ = read_request(model, data, strength, age, LIKELY, **asked)
    rng = np.random.default_rng(as_seed(random_state))
    around = np.vstack([region.anchors(), rng.uniform(size=(10, len(region.free)))])
    mixes = region.mixes(region.sample(around, CANDIDATES, rng)).drop_duplicates()
    familiar = region.of_tested_materials(mixes)  # a new lot is just what trials are for
    beyond = region.beyond(familiar, REACH)
    is_allowed = region.faults(familiar, region.recipe.mixes(mixes), beyond) == 0
    mixes = mixes[is_allowed][_could_meet_the_rest(specification, familiar[is_allowed])]
    predictor, target = specification.rows[0].predictor, specification.bounds[0].value
    trials = mixes.iloc[choose_trials(predictor, data, mixes, target, count, under_way)]
    oven = [name for name in region.free if name in region.cures.names]
    if one_oven and oven and len(trials):
        asked |= region.limits.as_given()
        asked["like"] = None if region.stock.lots else data.mix.iloc[region.stock.row]
        asked["limits"] |= trials[oven].iloc[0].dropna().to_dict()
        asked["under_way"] = under_way
        return suggest_trials(model, data, strength, age, count, random_state=random_state, **asked)
    return trials.reset_index(drop=True)


def choose_trials(
    predictor: Predictor,
    tested: Dataset,
    mixes: pd.DataFrame,
    target: float,
    count: int,
    under_way: pd.DataFrame | None = None,
) -> list[int]:
    """Positions in ``mixes`` of the most informative few.

    A mix is informative when its band reaches far to both sides of the target (the straddle
    rule). Where nothing reaches the target, that picks the highest top of a band. Each choice
    takes away the doubt around it, as its result will, and so does each mix that is ``under_way``.
    """
    if mixes.empty:
        return []
    strength, low, high = predictor.band(mixes, LEVEL)
    points, known = _scaled(pd.concat([mixes, under_way]), tested)
    points, awaited = np.split(points, [len(mixes)])
    gap = cdist(points, np.unique(known, axis=0)).min(axis=1)
    is_open, unknown = gap > 0.02, np.ones(len(mixes))
    chosen: list[int] = []

    def settle(point: np.ndarray) -> None:
        distance = np.linalg.norm(points - point, axis=1)
        unknown[:] *= np.sqrt(1 - np.exp(-((distance / (2 * APART)) ** 2)))
        is_open[:] &= distance > APART

    for point in awaited:
        settle(point)
    while is_open.any() and len(chosen) < count:
        above = strength + unknown * (high - strength) - target
        below = target - strength + unknown * (strength - low)
        chosen.append(int(np.where(is_open, np.minimum(above, below), -np.inf).argmax()))
        settle(points[chosen[-1]])
    return chosen


def _could_meet_the_rest(specification: Specification, mixes: pd.DataFrame) -> np.ndarray:
    """Marks the mixes that are worth casting for all but the first bound."""
    if len(specification.rows) == 1 and specification.is_simple:
        return np.ones(len(mixes), bool)
    figures = specification.appraise(mixes)
    untested = specification.vouching.untested(mixes, REACH)
    is_allowed = figures["stray"] + sum(untested.values()) == 0
    if specification.is_simple or not is_allowed.any():
        return is_allowed
    misses = np.array([figures[miss(number)] for number in range(1, len(specification.bounds))])
    doubts = doubt(misses)
    likeliest = doubts <= np.sort(doubts[is_allowed])[:FEWEST_CANDIDATES][-1]
    return is_allowed & (likeliest | (misses.sum(axis=0) <= 1 - LIKELY))


def _scaled(mixes: pd.DataFrame, tested: Dataset) -> list[np.ndarray]:
    """Both tables as points, each input over the range that the two span."""
    both = pd.concat([mixes, tested.X], ignore_index=True)
    points = Encoder.fit(both, tested.columns).transform(both)
    span = np.ptp(points, axis=0)
    return np.split(points / np.where(span > 0, span, 1), [len(mixes)])
