"""Of the mixes that a search has seen: the best, the ones that really differ, and the front."""

import numpy as np
import pandas as pd

FOOTPRINT_OF = {"co2": "counted_co2", "cost": "cost"}  # each objective's figure
INFEASIBLE = 1e12


def in_order(faults: np.ndarray, shortfall: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Allowed mixes come first, then those that fall short of nothing, and then the least value."""
    reached = np.where(shortfall <= 0, values, INFEASIBLE * (1 + shortfall))
    return np.where(faults > 0, INFEASIBLE * (3 + faults), reached)


def ranked(outcomes: pd.DataFrame, objective: str) -> np.ndarray:
    """Positions of the mixes that meet the specification, best first."""
    if objective in FOOTPRINT_OF:
        values = outcomes[FOOTPRINT_OF[objective]].to_numpy()
    else:  # where only the scatter is promised, all promises are alike, and the prediction decides
        values = -(outcomes.promised + 1e-9 * outcomes.strength).to_numpy()
    meeting = np.flatnonzero(outcomes.shortfall <= 0)
    return meeting[np.argsort(values[meeting], kind="stable")]


def distinct(
    points: np.ndarray, order: np.ndarray, apart: np.ndarray, count: int
) -> list[np.ndarray]:
    """``order``; then those in it that are ``apart`` from its first on any axis; and so on."""
    queues: list[np.ndarray] = []
    while len(order) and len(queues) < count:
        queues.append(order)
        order = order[(np.abs(points[order] - points[order[0]]) > apart).any(axis=1)]
    return queues


def front(outcomes: pd.DataFrame) -> np.ndarray:
    """Positions of the mixes that no other beats on promised strength, CO₂ and cost at once."""
    scores = np.column_stack([-outcomes.promised, outcomes.counted_co2, outcomes.cost])
    scores = np.nan_to_num(scores, nan=INFEASIBLE)
    left, kept = np.lexsort(scores.T[::-1]), []
    left = left[outcomes.promised.notna().to_numpy()[left]]
    while len(left):
        kept.append(left[0])
        left = left[(scores[left] < scores[left[0]]).any(axis=1)]
    return np.array(kept, int)
