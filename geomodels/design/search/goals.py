"""What a search can look for, and how each goal puts mixes in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from geomodels.design.search.picks import FOOTPRINT_OF, INFEASIBLE, distinct, in_order
from geomodels.design.specification.appraisal import Specification, doubt, miss, reach

Figures = Mapping[str, np.ndarray]
NICHES = 3  # runners-up that are sought, each unlike the best and the others
LEVELS = 10  # of strength, at which the front is pushed
SURE = 1e-4  # a chance beyond this is not worth guessing


class Marks(NamedTuple):
    """What decides between mixes, measured or guessed. Each has a row for each mix.

    Attributes
    ----------
    edge : ndarray
        Above 0 for a mix that may not be proposed; otherwise how far inside the tested region.
    values : ndarray
        A column for each figure that the goal wants low.
    scores : ndarray
        A column for each bound that it must meet: the chance of a miss, as a normal score.
    overlap : ndarray
        The chance that is counted twice when those chances are added up.
    """

    edge: np.ndarray
    values: np.ndarray
    scores: np.ndarray
    overlap: np.ndarray


@dataclass(frozen=True)
class Goal:
    """The lowest ``sign`` × figure of each of ``wanted``, among mixes that meet ``bounds``."""

    wanted: Mapping[str, int]
    bounds: Sequence[int]
    probability: float

    def marks(self, figures: Figures) -> Marks:
        misses = np.array([figures[miss(number)] for number in self.bounds])
        misses = misses.reshape(len(self.bounds), len(figures["edge"])).T
        return Marks(
            figures["edge"],
            np.column_stack([sign * figures[name] for name, sign in self.wanted.items()]),
            ndtri(misses.clip(SURE**2, 1 - SURE**2)),
            np.zeros(len(misses)),
        )

    def losses(self, marks: Marks) -> np.ndarray:
        """Of its first figure."""
        misses = ndtr(marks.scores)
        is_met = misses.sum(axis=1) - marks.overlap <= 1 - self.probability
        is_met &= np.isfinite(marks.values).all(axis=1)
        return in_order(marks.edge, np.where(is_met, 0, doubt(misses.T)), marks.values[:, 0])

    def order(self, points: np.ndarray, marks: Marks) -> np.ndarray:
        """Positions of the mixes, with those first that are most worth building on."""
        return np.argsort(self.losses(marks), kind="stable")


class Tightest(Goal):
    """How tight one bound could be while the others are met. Its own value plays no part."""

    @classmethod
    def of(cls, specification: Specification, bound: int) -> "Tightest":
        others = [number for number in range(len(specification.bounds)) if number != bound]
        wanted = {reach(bound): -specification.bounds[bound].sign}
        return cls(wanted, others, specification.probability)

    def marks(self, figures: Figures) -> Marks:
        marks = super().marks(figures)
        if reach(0) in self.wanted:
            # Where only the scatter is promised, all promises are alike: the prediction decides.
            marks.values[:, 0] -= 1e-9 * figures["strength"]
        return marks


@dataclass(frozen=True)
class Leanest(Goal):
    """The least CO₂ or cost that meets every bound, and runners-up that are ``apart`` from it."""

    apart: np.ndarray

    @classmethod
    def of(cls, specification: Specification, objective: str, apart: np.ndarray) -> "Leanest":
        bounds = range(len(specification.bounds))
        return cls({FOOTPRINT_OF[objective]: 1}, bounds, specification.probability, apart)

    def marks(self, figures: Figures) -> Marks:
        misses = sum(figures[miss(number)] for number in self.bounds)
        overlap = np.where(figures["chance"] > 0, misses - (1 - figures["chance"]), 0)
        return super().marks(figures)._replace(overlap=overlap)

    def order(self, points: np.ndarray, marks: Marks) -> np.ndarray:
        best_first = super().order(points, marks)
        queues = distinct(points, best_first, self.apart, 1 + NICHES)
        return _in_turn([best_first] * (NICHES - 1) + queues)


class Front(Goal):
    """The least CO₂, and cost, at each level of promised strength."""

    @classmethod
    def of(cls, specification: Specification, footprints: Sequence[str]) -> "Front":
        others = range(1, len(specification.bounds))
        wanted = {reach(0): -1} | dict.fromkeys(footprints, 1)
        return cls(wanted, others, specification.probability)

    def order(self, points: np.ndarray, marks: Marks) -> np.ndarray:
        losses = self.losses(marks)
        if not len(allowed := np.flatnonzero(losses < INFEASIBLE)):
            return super().order(points, marks)
        queues = []
        for footprint in marks.values.T[1:]:
            leanest_first = allowed[np.argsort(footprint[allowed], kind="stable")]
            weakness = losses[leanest_first]
            for level in np.linspace(weakness[0], weakness.min(), LEVELS, endpoint=False):
                queues.append(leanest_first[weakness <= level])
        return _in_turn(queues)


def _in_turn(queues: Sequence[np.ndarray]) -> np.ndarray:
    """The head of each queue, then the second of each, and so on, with no position twice."""
    places = np.concatenate([np.arange(len(queue)) for queue in queues])
    merged = np.concatenate(queues)[np.argsort(places, kind="stable")]
    return merged[np.sort(np.unique(merged, return_index=True)[1])]
