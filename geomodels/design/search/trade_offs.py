"""The best trade-offs between any two things that a design weighs up."""

from itertools import combinations

import numpy as np
import pandas as pd

from geomodels.design.search.picks import FOOTPRINT_OF, front
from geomodels.design.specification.appraisal import Specification, miss, predicted
from geomodels.design.specification.rows import Row

FOOTPRINTS = tuple(FOOTPRINT_OF.values())
FRONT_SIZE = 60
POOL_SIZE = 2000
_LESS_IS_BETTER = ("shrinkage", "absorption", "porosity", "chloride", "carbonation", "vebe")

Fronts = dict[frozenset[str], np.ndarray]


def trade_offs(specification: Specification, mixes: pd.DataFrame, outcomes: pd.DataFrame) -> Fronts:
    """Under each pair of names among the outcomes, the positions of the mixes on their front.

    The first is the front of promised strength, CO₂ and cost. Every other is of predicted values,
    among the mixes that meet the rows which are not on its axes.
    """
    main = _thinned(front(outcomes), FRONT_SIZE)
    fronts = {frozenset((predicted(0), footprint)): main for footprint in FOOTPRINTS}
    rows = dict(enumerate(specification.rows))
    if len(rows) == 1:
        return fronts
    pool = np.union1d(main, _thinned(np.arange(len(mixes)), POOL_SIZE))
    mixes, outcomes = mixes.iloc[pool], outcomes.iloc[pool]
    # The less of each of these, the better.
    scores = {footprint: outcomes[footprint].to_numpy() for footprint in FOOTPRINTS}
    for number, row in rows.items():
        name = predicted(number)
        values = outcomes[name] if name in outcomes else row.predictor.predict(row.tested(mixes))
        scores[name] = -_better_way(row) * np.asarray(values)
    for axes in map(frozenset, combinations(scores, 2)):
        if axes not in fronts and axes != set(FOOTPRINTS):
            bounds = enumerate(specification.bounds)
            others = [miss(number) for number, b in bounds if predicted(b.row) not in axes]
            meets = outcomes[others].sum(axis=1).to_numpy() <= 1 - specification.probability
            best = _unbeaten(*(scores[name][meets] for name in sorted(axes)))
            fronts[axes] = pool[meets][_thinned(best, FRONT_SIZE // 2)]
    return fronts


def _better_way(row: Row) -> int:
    """1 if more of it is better, and -1 if less is."""
    if row.is_required:
        return -1 if row.least is None else 1
    return -1 if row.measured.key in _LESS_IS_BETTER else 1


def _unbeaten(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    order = np.lexsort([second, first])
    order = order[np.isfinite(first + second)[order]]
    least_before = np.minimum.accumulate(np.r_[np.inf, second[order]])[:-1]
    return order[second[order] < least_before]


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).astype(int)]
