"""Which mixes to cast next."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from geomodels.chemistry.materials import Materials
from geomodels.datasets.dataset import Dataset
from geomodels.design.optimiser import check_count, check_number, prepare
from geomodels.design.search.predictor import Predictor
from geomodels.models.encoding import Encoder
from geomodels.models.seeds import Seed, as_seed

LEVEL = 0.8
REACH = 2.5  # trials may go this many times as far from tested mixes as proposals may
CANDIDATES = 1500
APART = 0.25  # in tested ranges: the distance at which one trial says little about another


def suggest_trials(
    model: Any,
    data: Dataset,
    strength: float,
    age: float | None = None,
    count: int = 4,
    *,
    one_oven: bool = False,
    limits: Mapping[str, Any] | None = None,
    like: Any = None,
    materials: Materials | None = None,
    random_state: Seed = 0,
) -> pd.DataFrame:
    """Up to ``count`` distinct, untested mixes whose results would say most about ``strength``.

    With ``one_oven`` they share the first one's curing temperature and time. The other
    parameters, and the result, are as for `design_mix`.
    """
    check_number("strength", strength)
    check_count(count)
    predictor, region, _ = prepare(model, data, age, limits, like, materials)
    rng = np.random.default_rng(as_seed(random_state))
    around = np.vstack([region.anchors(), rng.uniform(size=(10, len(region.free)))])
    mixes = region.mixes(region.sample(around, CANDIDATES, rng)).drop_duplicates()
    mixes = mixes[region.faults(mixes, region.recipe.mixes(mixes), REACH) == 0]
    trials = mixes.iloc[choose_trials(predictor, data, mixes, strength, count)]
    oven = [name for name in region.free if name in region.cures.names]
    if one_oven and oven and len(trials):
        shared = (
            region.limits.ranges | region.limits.levels | trials[oven].iloc[0].dropna().to_dict()
        )
        same = {"like": data.mix.iloc[region.stock.row], "materials": materials}
        return suggest_trials(
            model, data, strength, age, count, limits=shared, random_state=random_state, **same
        )
    return trials.reset_index(drop=True)


def choose_trials(
    predictor: Predictor, tested: Dataset, mixes: pd.DataFrame, target: float, count: int
) -> list[int]:
    """Positions in ``mixes`` of the most informative few.

    A mix is informative when its band reaches far to both sides of the target (the straddle
    rule). Where nothing reaches the target, that picks the highest top of a band. Each choice
    takes away the doubt around it, as its result will.
    """
    if mixes.empty:
        return []
    strength, low, high = predictor.band(mixes, LEVEL)
    points, known = _scaled(mixes, tested)
    gap = cdist(points, np.unique(known, axis=0)).min(axis=1)
    is_open, doubt = gap > 0.02, np.ones(len(mixes))
    chosen: list[int] = []
    while is_open.any() and len(chosen) < count:
        above = strength + doubt * (high - strength) - target
        below = target - strength + doubt * (strength - low)
        chosen.append(int(np.where(is_open, np.minimum(above, below), -np.inf).argmax()))
        distance = np.linalg.norm(points - points[chosen[-1]], axis=1)
        doubt *= np.sqrt(1 - np.exp(-((distance / (2 * APART)) ** 2)))
        is_open &= distance > APART
    return chosen


def _scaled(mixes: pd.DataFrame, tested: Dataset) -> list[np.ndarray]:
    """Both tables as points, each input over the range that the two span."""
    both = pd.concat([mixes, tested.X], ignore_index=True)
    points = Encoder.fit(both, tested.columns).transform(both)
    span = np.ptp(points, axis=0)
    return np.split(points / np.where(span > 0, span, 1), [len(mixes)])
