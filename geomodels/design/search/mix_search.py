"""Searching a region for the best mixes. Every mix that is looked at is kept."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from geomodels.design.search.feasible_region import Region
from geomodels.design.search.goals import Figures, Front, Leanest, Tightest
from geomodels.design.search.picks import FOOTPRINT_OF
from geomodels.design.search.scout import Scout
from geomodels.design.specification.appraisal import Specification
from geomodels.models.seeds import Seed, as_seed

TESTED = 400  # the most tested mixes in the first look
BETWEEN = 250  # and the mixes between them
ROUNDS = 9
FRONT_ROUNDS = 5  # the last of them
LEAD = 60  # mixes a round for the chief goal
SIDE = 18  # and for each other
FRONT = 45
DIFFERENT = 0.25  # of the range that an input spans among the allowed mixes
_OWN = ("edge", "in_room")  # figures that only steer the search


class MixSearch:
    """Mixes are rounded before they are judged, so what is kept is what would be weighed.

    A round costs much the same for ten mixes as for a hundred, so all goals share each round.
    """

    def __init__(
        self, region: Region, specification: Specification, objective: str, random_state: Seed
    ) -> None:
        self.region, self.specification, self.objective = region, specification, objective
        self._seed = as_seed(random_state)
        self._mixes: list[pd.DataFrame] = []
        self._looks: list[tuple[np.ndarray, Figures]] = []
        self._stretchers: dict[int, Scout] = {}
        self._stretched: dict[Scout, list[Figures]] = {}
        rng = np.random.default_rng(self._seed)
        anchors = rng.permutation(region.anchors())
        self._look(np.vstack([anchors[:TESTED], region.sample(anchors, BETWEEN, rng)]))

    def explore(self) -> None:
        """First for any answer, then for the best.

        Until there is an answer, nothing depends on the strength that was asked for. So asked for
        the most that it found, the search finds that mix again.
        """
        strongest = self._stretcher(0)
        self._pursue({strongest: LEAD}, with_front=True)
        if not self.has_answer():
            others = range(1, len(self.specification.bounds))
            self._pursue({self._stretcher(bound): SIDE for bound in others})
        if self.has_answer() and self.objective in FOOTPRINT_OF:
            self._pursue({strongest: SIDE}, self._savers(), with_front=True)

    def allowed(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The distinct mixes so far that may be proposed, and their outcomes."""
        mixes, outcomes = pd.concat(self._mixes), pd.DataFrame(self._figures())
        keep = (outcomes.faults == 0).to_numpy() & ~mixes.duplicated().to_numpy()
        outcomes = outcomes.drop(columns=list(_OWN))
        return mixes[keep].reset_index(drop=True), outcomes[keep].reset_index(drop=True)

    def stretched(self, bound: int) -> pd.DataFrame:
        """The outcomes of the search for how tight one bound could be while the others are met.

        Nothing in that search depends on the bound's own value. So with the bound relaxed to what
        was found, the same search finds the same mix again.
        """
        outcomes = pd.DataFrame(_joined(self._stretched[self._stretchers[bound]]))
        return outcomes[outcomes.faults == 0]

    def has_answer(self, strays_too: bool = False) -> bool:
        """Whether a mix so far meets the specification, if need be outside the range cast."""
        figures = self._figures()
        faults = figures["faults"] - strays_too * figures["stray"]
        return bool(((faults == 0) & (figures["shortfall"] == 0)).any())

    def obstacle(self) -> str:
        """Why the mix that comes closest to being allowed is not."""
        figures = self._figures()
        nearest = figures["faults"].argmin()
        mix = pd.concat(self._mixes).iloc[[nearest]]
        if figures["stray"][nearest] > 0:
            return f"No mix stays within what you have cast: {self.specification.cast_ranges()}."
        causes = [cause for cause, fault in self.specification.untested(mix).items() if fault[0]]
        return causes[0] if causes else self.region.obstacle(mix)

    def apart(self) -> np.ndarray:
        """On each axis, the gap from which two mixes really differ. Aggregates do not count."""
        points = np.vstack([points for points, _ in self._looks])[self._figures()["faults"] == 0]
        gaps = DIFFERENT * np.ptp(points, axis=0) if len(points) else np.zeros(points.shape[1])
        is_paste = [self.region.columns[name].family != "aggregate" for name in self.region.free]
        return np.where(is_paste, gaps, np.inf) if any(is_paste) else gaps

    def _pursue(
        self,
        stretchers: Mapping[Scout, int],
        savers: Mapping[bool, Scout] | None = None,
        *,
        with_front: bool = False,
    ) -> None:
        """Rounds in which each scout has some mixes judged.

        Without ``savers`` they end at the first answer, unless strength is all that is wanted.
        """
        counts, front = dict(stretchers), None
        for rounds_left in range(ROUNDS if self.region.free and counts else 0, 0, -1):
            if savers:
                counts |= self._shares(list(savers.values()))
            elif self.objective in FOOTPRINT_OF and self.has_answer():
                return
            if with_front and rounds_left == FRONT_ROUNDS and (front := self._front_scout()):
                counts[front] = FRONT
            asked = {scout: scout.ask(count) for scout, count in counts.items()}
            if not (askers := [scout for scout, points in asked.items() for _ in points]):
                continue
            points, figures = self._look(np.vstack(list(asked.values())))
            for scout in stretchers:
                own = np.array([asker is scout for asker in askers])
                self._stretched[scout].append(_taken(figures, own))
                scout.tell(points[own], self._stretched[scout][-1])
            _tell_by_cure(savers or {}, points, figures)
            if front:
                front.tell(points, figures)

    def _shares(self, savers: Sequence[Scout]) -> dict[Scout, int]:
        """Of the next round. Their runners-up must differ by the ranges seen so far."""
        goal = Leanest.of(self.specification, self.objective, self.apart())
        for saver in savers:
            saver.goal = goal
        leader = min(savers, key=lambda saver: saver.least_loss)
        return {saver: LEAD if saver is leader else SIDE for saver in savers}

    def _stretcher(self, bound: int) -> Scout:
        """It knows only the first look and its own finds: see `stretched`."""
        scout = Scout(Tightest.of(self.specification, bound), self.region, self._rng(0, bound))
        scout.tell(*self._looks[0])
        self._stretchers[bound], self._stretched[scout] = scout, [self._looks[0][1]]
        return scout

    def _savers(self) -> dict[bool, Scout]:
        """One for the room and one for ovens: whichever led early would crowd out the other."""
        goal = Leanest.of(self.specification, self.objective, self.apart())
        cures = np.unique(self._figures()["in_room"]).tolist()
        savers = {in_room: Scout(goal, self.region, self._rng(1, in_room)) for in_room in cures}
        for points, figures in self._looks:
            _tell_by_cure(savers, points, figures)
        return savers

    def _front_scout(self) -> Scout | None:
        figures = self._figures()
        footprints = [name for name in FOOTPRINT_OF.values() if np.isfinite(figures[name]).any()]
        if not footprints:
            return None
        scout = Scout(Front.of(self.specification, footprints), self.region, self._rng(2, 0))
        for look in self._looks:
            scout.tell(*look)
        return scout

    def _rng(self, kind: int, number: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, kind, number])

    def _figures(self) -> Figures:
        return _joined([figures for _, figures in self._looks])

    def _look(self, points: np.ndarray) -> tuple[np.ndarray, Figures]:
        """Judge the mixes nearest to ``points``. Gives where they lie, and their figures."""
        mixes = self.region.mixes(points)
        weighed = self.region.recipe.mixes(mixes)
        beyond = self.region.beyond(mixes)
        faults = self.region.faults(mixes, weighed, beyond)
        carbon, price = weighed.co2, weighed.cost
        if self.objective != "strength":
            faults += np.isnan(carbon.counted if self.objective == "co2" else price.total)
        faults += sum(self.specification.untested(mixes).values())
        fit = faults == 0
        figures = {}
        for name, values in self.specification.appraise(mixes[fit]).items():
            figures[name] = np.full(len(mixes), np.nan)
            figures[name][fit] = values
        faults += np.nan_to_num(figures["stray"])
        figures |= {
            "co2": carbon.total,
            "counted_co2": carbon.counted,
            "cost": price.total,
            "volume": weighed.volume,
            "faults": faults,
            "edge": np.where(faults > 0, 10 * faults, beyond),
            "in_room": weighed.cures.in_room if weighed.cures else np.ones(len(mixes), bool),
        }
        self._mixes.append(mixes)
        self._looks.append((self.region.rounded(self.region.points(mixes)), figures))
        return self._looks[-1]


def _tell_by_cure(savers: Mapping[bool, Scout], points: np.ndarray, figures: Figures) -> None:
    for in_room, scout in savers.items():
        alike = figures["in_room"] == in_room
        scout.tell(points[alike], _taken(figures, alike))


def _taken(figures: Figures, rows: np.ndarray) -> Figures:
    return {name: values[rows] for name, values in figures.items()}


def _joined(several: Sequence[Figures]) -> Figures:
    return {name: np.concatenate([figures[name] for figures in several]) for name in several[0]}
