"""Random settings of the sliders, at which the real model is asked."""

import numpy as np

from geomodels.predictor.rules import Rules
from geomodels.predictor.settings import Settings

NEIGHBOURS = 6
WIDEST_STEP = 0.15  # of a slider's length
AROUND_START = 0.05  # of the draws, since those curves are the first that a reader sees


class Draws:
    """Each draw goes on from the last, and gives only settings that the ``rules`` allow."""

    def __init__(self, settings: Settings, rules: Rules, seed: int = 0) -> None:
        from sklearn.neighbors import NearestNeighbors  # too slow to import at a launch

        self._settings, self._rules = settings, rules
        self.random = np.random.default_rng(seed)
        self._is_age = np.array([name == settings.space.age for name in settings.names])
        self._start = settings.along(settings.of(settings.start)) * ~self._is_age
        self._recipes = np.unique(settings.along(settings.tested) * ~self._is_age, axis=0)
        nearest = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(self._recipes)))
        self._neighbours = nearest.fit(self._recipes).kneighbors(self._recipes)[1]

    def near_tested(self, count: int) -> np.ndarray:
        """Where a reader goes: to tested mixes, between and beside them, and along their curves.

        A tenth have every slider anywhere.
        """
        random, is_number = self.random, self._settings.is_number
        shape = (count, len(is_number))
        chosen = random.integers(len(self._recipes), size=count)
        other = self._neighbours[chosen, random.integers(self._neighbours.shape[1], size=count)]
        own = self._recipes[chosen]
        toward = self._some(count, 0.5) * random.random((count, 1)) * is_number
        shares = own + toward * (self._recipes[other] - own)
        shares = np.where(self._some(count, AROUND_START), self._start, shares)
        is_nudged = (random.random(shape) < random.random((count, 1))) & is_number
        shares += (
            is_nudged * WIDEST_STEP * random.random((count, 1)) ** 2 * random.normal(size=shape)
        )
        how_many = random.choice([0, 1, 2, shape[1]], (count, 1), p=[0.4, 0.35, 0.15, 0.1])
        is_moved = (random.random(shape).argsort(axis=1) < how_many) | self._is_age
        anywhere = random.uniform(-0.03, 1.03, shape)  # so that the ends are visited
        return self._settled(np.where(is_moved, anywhere, shares), is_moved)

    def beside(self, rows: np.ndarray, count: int) -> np.ndarray:
        """A short step from some of these ``rows``."""
        shares = self._settings.along(self.random.choice(rows, count))
        is_moved = (self.random.random(shares.shape) < 0.4) & self._settings.is_number
        steps = (
            WIDEST_STEP / 3 * self.random.random((count, 1)) * self.random.normal(size=shares.shape)
        )
        shares = np.where(self._is_age, self.random.random(shares.shape), shares + is_moved * steps)
        return self._settled(shares, is_moved)

    def extreme(self, count: int) -> np.ndarray:
        """Each with its own share of sliders at an end, where mixes that cannot be made are."""
        shares = self.random.random((count, len(self._is_age)))
        is_at_end = self.random.random(shares.shape) < self.random.random((count, 1))
        return self._settled(np.where(is_at_end, shares.round(), shares), is_at_end)

    def in_line(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows as if every slider had been moved there, and which of them the rules allow."""
        rows = self._rules.followed(rows, np.ones(rows.shape, bool))
        return rows, self._rules.allow(rows)

    def _some(self, count: int, share: float) -> np.ndarray:
        return self.random.random((count, 1)) < share

    def _settled(self, shares: np.ndarray, is_moved: np.ndarray) -> np.ndarray:
        """A third are put at stops, as when dragged, and the rest stay between, as when typed."""
        rows = self._settings.at(shares)
        rows = np.where(self._some(len(rows), 1 / 3), self._settings.at_stops(rows), rows)
        rows, is_allowed = self.in_line(self._rules.followed(rows, is_moved))
        return rows[is_allowed]
