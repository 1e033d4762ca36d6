"""Searching a region for the best mixes. Every mix that is looked at is kept."""

import numpy as np
import pandas as pd
from scipy.optimize import differential_evolution

from geomodels.design.search.feasible_region import Region
from geomodels.design.search.predictor import Predictor
from geomodels.models.seeds import Seed, as_seed

FIRST_LOOK = 800
POPULATION = 80
GENERATIONS = 50
FRONT_ROUNDS = 2
DIFFERENT = 0.25  # of the range that an input spans among the allowed mixes
_INFEASIBLE = 1e12


class MixSearch:
    """Mixes are rounded before they are judged, so what is kept is what would be weighed."""

    def __init__(
        self,
        region: Region,
        predictor: Predictor,
        objective: str,
        probability: float,
        random_state: Seed,
    ) -> None:
        self.objective = objective
        self.region, self.predictor, self.probability = region, predictor, probability
        self.rng = np.random.default_rng(as_seed(random_state))
        self._seen: list[tuple[pd.DataFrame, pd.DataFrame]] = []
        anchors = self.rng.permutation(region.anchors())
        self._look(np.vstack([anchors[:FIRST_LOOK], region.sample(anchors, FIRST_LOOK, self.rng)]))

    def allowed(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The distinct mixes so far that may be proposed, and their outcomes."""
        mixes, outcomes = self._all()
        keep = (outcomes.faults == 0) & ~mixes.duplicated()
        return mixes[keep].reset_index(drop=True), outcomes[keep].reset_index(drop=True)

    def nearest_miss(self) -> pd.DataFrame:
        """The mix so far that comes closest to being allowed."""
        mixes, outcomes = self._all()
        return mixes.iloc[[outcomes.faults.argmin()]]

    def improve_room_and_ovens(self, objective: str, target: float) -> None:
        """Give each its own start: whichever leads early would otherwise crowd out the other."""
        mixes, outcomes = self._all()
        in_room = self.region.recipe.curing.read(mixes).in_room
        if in_room.all() or not in_room.any():
            return self.improve(objective, target)
        for rows in (in_room, ~in_room):
            self._evolve(mixes[rows], outcomes[rows], objective, target, GENERATIONS // 2)
        return self.improve(objective, target, GENERATIONS // 2)

    def improve(self, objective: str, target: float, generations: int = GENERATIONS) -> None:
        """Differential evolution from the best mixes so far."""
        self._evolve(*self._all(), objective, target, generations)

    def _evolve(
        self,
        mixes: pd.DataFrame,
        outcomes: pd.DataFrame,
        objective: str,
        target: float,
        generations: int,
    ) -> None:
        if not self.region.free:
            return
        order = np.argsort(_loss(outcomes, objective, target), kind="stable")
        points = pd.DataFrame(self.region.points(mixes)[order]).drop_duplicates().to_numpy()
        differential_evolution(
            lambda trial: _loss(self._look(trial.T), objective, target),
            [(0, 1)] * len(self.region.free),
            init=np.resize(points, (POPULATION, points.shape[1])),
            strategy="currenttobest1bin",
            maxiter=generations,
            recombination=0.9,
            tol=0,
            polish=False,
            updating="deferred",
            vectorized=True,
            rng=self.rng,
        )

    def widen_front(self) -> None:
        """Look between the mixes of the strength–CO₂–cost front."""
        for _ in range(FRONT_ROUNDS):
            mixes, outcomes = self.allowed()
            if len(mixes):
                around = self.region.points(mixes.iloc[front(outcomes)])
                self._look(self.region.sample(around, FIRST_LOOK // 2, self.rng))

    def _all(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        mixes, outcomes = (
            pd.concat(part, ignore_index=True) for part in zip(*self._seen, strict=True)
        )
        return mixes, outcomes

    def _look(self, points: np.ndarray) -> pd.DataFrame:
        mixes = self.region.mixes(points)
        recipe = self.region.recipe
        weighed = recipe.mixes(mixes)
        faults = self.region.faults(mixes, weighed)
        carbon, price = weighed.co2, weighed.cost
        if self.objective != "strength":
            faults += np.isnan(carbon.counted if self.objective == "co2" else price.total)
        strength, promised = np.full((2, len(mixes)), np.nan)
        fit = faults == 0
        strength[fit], promised[fit] = self.predictor.promise(mixes[fit], self.probability)
        outcomes = pd.DataFrame(
            {
                "strength": strength,
                "promised": promised,
                "co2": carbon.total,
                "counted_co2": carbon.counted,
                "cost": price.total,
                "volume": weighed.volume,
                "faults": faults,
            }
        )
        self._seen.append((mixes, outcomes))
        return outcomes


def front(outcomes: pd.DataFrame) -> np.ndarray:
    """Positions of the mixes that no other beats on promised strength, CO₂ and cost at once."""
    scores = np.column_stack([-outcomes.promised, outcomes.counted_co2, outcomes.cost])
    scores = np.nan_to_num(scores, nan=_INFEASIBLE)
    left, kept = np.lexsort(scores.T[::-1]), []
    while len(left):
        kept.append(left[0])
        left = left[(scores[left] < scores[left[0]]).any(axis=1)]
    return np.array(kept, int)


def ranked(outcomes: pd.DataFrame, objective: str, target: float) -> np.ndarray:
    """Positions of the mixes that reach ``target``, best first."""
    loss = _loss(outcomes, objective, target)
    return np.argsort(loss, kind="stable")[: (loss < _INFEASIBLE).sum()]


def distinct(region: Region, mixes: pd.DataFrame, order: np.ndarray, count: int) -> list[int]:
    """The first few in ``order`` that really differ, and in more than their aggregates."""
    paste = [name for name in region.free if region.columns[name].family != "aggregate"]
    table = mixes[paste or region.free].to_numpy(float)
    chosen: list[int] = []
    while len(order) and len(chosen) < count:
        chosen.append(order[0])
        apart = np.abs(table[order] - table[order[0]]) > DIFFERENT * np.ptp(table, axis=0)
        order = order[apart.any(axis=1)]
    return chosen


def _loss(outcomes: pd.DataFrame, objective: str, target: float) -> np.ndarray:
    """Allowed mixes come first, then those that reach the target, and only then the objective."""
    values = {"strength": -outcomes.promised, "co2": outcomes.counted_co2, "cost": outcomes.cost}
    shortfall = (target - outcomes.promised).to_numpy()
    weak = _INFEASIBLE * (1 + np.maximum(shortfall, 0) / (target + 1))
    reached = np.where(shortfall <= 0, values[objective], weak)
    faults = outcomes.faults.to_numpy()
    return np.where(faults > 0, _INFEASIBLE * (3 + faults), reached)
