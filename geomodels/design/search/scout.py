"""Looking for one goal: it is asked for mixes to try, and told how they turned out."""

import numpy as np

from geomodels.design.search.feasible_region import Region
from geomodels.design.search.goals import Figures, Goal, Marks
from geomodels.design.search.guess import Guess

PARENTS = 40
CHILDREN = 200
GENERATIONS = 3  # that are bred on guesses alone, for each round of judged mixes
SHORTEST_STEP = 0.15  # times the difference between two parents
STEP_RANGE = 10.0  # the longest over the shortest
JUMPS = (0.03, 0.1, 0.3)  # of an input's range
JUMPING = 0.3  # the share of children that move an input or two, and not as their parents differ


class Scout:
    """Differential evolution, whose children are sifted by a `Guess` before any is judged.

    Judging takes the mass balance and every model, and costs far more than breeding does.
    """

    def __init__(self, goal: Goal, region: Region, rng: np.random.Generator) -> None:
        self.goal, self._region, self._rng = goal, region, rng
        self._points: list[np.ndarray] = []
        self._marks: list[Marks] = []
        self._tried: set[bytes] = set()
        self.least_loss = np.inf

    def tell(self, points: np.ndarray, figures: Figures) -> None:
        new = self._untried(points, len(points))
        marks = _taken(self.goal.marks(figures), new)
        self._points.append(points[new])
        self._marks.append(marks)
        self._tried.update(point.tobytes() for point in points[new])
        self.least_loss = self.goal.losses(marks).min(initial=self.least_loss)

    def ask(self, count: int) -> np.ndarray:
        """Up to ``count`` untried points."""
        points, marks = np.vstack(self._points), _joined(self._marks)
        best = self.goal.order(points, marks)[:PARENTS]
        guess = Guess(points, marks, points[best])
        elders, their_marks = points[best], _taken(marks, best)
        parents, asked = elders, elders[:0]
        for generation in range(1, GENERATIONS + 1):
            children = self._breed(parents, elders)
            family = np.vstack([elders, children])
            order = self.goal.order(family, _joined([their_marks, guess.marks(children)]))
            parents = family[order[:PARENTS]]
            asked = np.vstack([asked, family[order]])
            asked = asked[self._untried(asked, count * generation // GENERATIONS)]
        return asked

    def _breed(self, parents: np.ndarray, elders: np.ndarray) -> np.ndarray:
        rng, inputs = self._rng, parents.shape[1]
        starts = parents[(len(parents) * rng.random(CHILDREN) ** 2).astype(int)]  # more of the best
        first, second = elders[rng.integers(len(elders), size=(2, CHILDREN))]
        steps = SHORTEST_STEP * STEP_RANGE ** rng.random((CHILDREN, 1)) * (first - second)
        jumping = int(JUMPING * CHILDREN)
        jumps = rng.normal(size=(jumping, inputs)) * rng.choice(JUMPS, (jumping, 1))
        steps[:jumping] = jumps * (rng.random(jumps.shape) < 1.5 / inputs)
        return self._region.rounded((starts + steps).clip(0, 1))

    def _untried(self, points: np.ndarray, most: int) -> list[int]:
        """The positions of the first few, and of only one of any that are the same."""
        found: dict[bytes, int] = {}
        for position, point in enumerate(points):
            if len(found) == most:
                break
            if (key := point.tobytes()) not in self._tried:
                found.setdefault(key, position)
        return list(found.values())


def _taken(marks: Marks, rows: np.ndarray | list[int]) -> Marks:
    return Marks(*(mark[rows] for mark in marks))


def _joined(several: list[Marks]) -> Marks:
    return Marks(*map(np.concatenate, zip(*several, strict=True)))
