"""How far a mix lies from those that were tested."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from geomodels.chemistry.mass_balance import Stated
from geomodels.columns.schema import Columns
from geomodels.models.encoding import Encoder
from geomodels.models.neighbours import Neighbours
from geomodels.models.tested_habits import UsualCures, UsualRatios

NEIGHBOURS = 8
LEAST_REACH = 0.1  # of an input's tested range
BEYOND = 0.05  # of its tested range, the most that an input may lie outside it
FLAT = 0.004  # spread, in tested ranges, below which the mixes never varied in a direction
CHUNK, SAMPLE = 250, 500


class Support:
    """The region that tested mixes vouch for: near them, or on a line between two neighbours.

    A box around each input's range is not enough. In a one-factor-at-a-time series only the arms
    of the star were cast, and a mix that moves two factors at once is a guess. Distances are
    between recipes, each input scaled by its tested range. Age is only held to its range.

    With many inputs even the nearest mix is some way off, so a mix must also keep to what all the
    tested ones have in common: their constant totals, the range of their ratios, and their cures.
    """

    def __init__(self, X: pd.DataFrame, columns: Columns, stated: Stated | None = None) -> None:
        self._encoder = Encoder.fit(X, columns)
        matrix = self._encoder.transform(X)
        self._low, self._high = matrix.min(axis=0), matrix.max(axis=0)
        # An input that never varied is untested once it has moved a tenth of its value.
        span = np.where(self._high > self._low, self._high - self._low, np.abs(self._high))
        sources = self._encoder.sources
        # Aggregate makes up the volume, so its small swings are no factor of their own.
        is_filler = np.array([columns[name].family == "aggregate" for name in sources])
        span = np.where(is_filler, np.maximum(span, self._high), span)
        self._span = np.where(span > 0, span, 1.0)
        self._slack = np.where(is_filler, 2 * BEYOND, BEYOND)
        self._is_recipe = np.array([columns[name].family != "age" for name in sources])
        rows = (matrix - self._low) / self._span
        self._ages = rows[:, ~self._is_recipe]
        self._recipes, self._recipe_of = np.unique(
            rows[:, self._is_recipe], axis=0, return_inverse=True
        )
        self._neighbours = Neighbours(self._recipes)
        self._reach = max(LEAST_REACH, 1.5 * self._usual_gap())
        self._is_factor = self._is_recipe & ~is_filler
        self._centre, self._flats = self._flat_directions()
        self._habits = (UsualRatios(X, columns, stated or {}), UsualCures(X, columns, stated or {}))

    def remoteness(self, mixes: pd.DataFrame) -> np.ndarray:
        """0 at a tested mix and 1 at the edge of the supported region."""
        return self._remoteness(mixes, self._scaled(mixes))[0]

    def locate(self, mixes: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each mix's `remoteness` and its one `nearest` row, from a single search."""
        scaled = self._scaled(mixes)
        remoteness, near = self._remoteness(mixes, scaled)
        return remoteness, self._at_nearest_age(scaled, near[:, :1])[:, 0]

    def nearest(self, mixes: pd.DataFrame, k: int = 3) -> np.ndarray:
        """For each mix, the row positions of its ``k`` nearest recipes, each at the nearest age."""
        scaled = self._scaled(mixes)
        return self._at_nearest_age(scaled, self._neighbours.nearest(scaled[:, self._is_recipe], k))

    def distances(self, mix: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
        """From the recipe of one mix to that of each other, as `nearest` measures them."""
        recipes = (self._scaled(each)[:, self._is_recipe] for each in (mix, others))
        return cdist(*recipes)[0]

    def _remoteness(self, mixes: pd.DataFrame, scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Also each mix's nearest recipes."""
        points = scaled[:, self._is_recipe]
        near = self._neighbours.nearest(points, NEIGHBOURS)
        chunks = np.array_split(np.arange(len(points)), len(points) // CHUNK + 1)
        gap = np.concatenate([self._gap(points[rows], near[rows]) for rows in chunks])
        top = (self._high - self._low) / self._span
        beyond = (np.maximum(-scaled, scaled - top) / self._slack).max(axis=1, initial=0.0)
        off_flat = np.linalg.norm((scaled[:, self._is_factor] - self._centre) @ self._flats, axis=1)
        unusual = [habit.remoteness(mixes) for habit in self._habits]
        return np.max([gap / self._reach, beyond, off_flat / BEYOND, *unusual], axis=0), near

    def _at_nearest_age(self, scaled: np.ndarray, recipes: np.ndarray) -> np.ndarray:
        found, ages = np.empty_like(recipes), scaled[:, ~self._is_recipe]
        for recipe in np.unique(recipes):
            rows = np.flatnonzero(self._recipe_of == recipe)
            numbers, places = np.nonzero(recipes == recipe)
            found[numbers, places] = rows[cdist(ages[numbers], self._ages[rows]).argmin(axis=1)]
        return found

    def _scaled(self, mixes: pd.DataFrame) -> np.ndarray:
        return (self._encoder.transform(mixes) - self._low) / self._span

    def _flat_directions(self) -> tuple[np.ndarray, np.ndarray]:
        """The middle of the recipes, and the sums of their inputs that never varied."""
        tested = np.unique(self._recipes[:, self._is_factor[self._is_recipe]], axis=0)
        centre = tested.mean(axis=0)
        varying = np.ptp(tested, axis=0) > 0
        if len(tested) < varying.sum() + 3 or not varying.any():
            return centre, np.zeros((len(centre), 0))
        _, _, directions = np.linalg.svd((tested - centre)[:, varying], full_matrices=False)
        offsets = np.abs((tested - centre)[:, varying] @ directions.T)
        is_flat = (offsets.std(axis=0) < FLAT) & (offsets.max(axis=0) < 3 * FLAT)
        flats = np.zeros((len(centre), is_flat.sum()))
        flats[varying] = directions[is_flat].T
        return centre, flats

    def _usual_gap(self) -> float:
        """The median distance from a tested recipe to the region that the others span."""
        if len(self._recipes) < 3:
            return 0.0
        sample = self._recipes[:: len(self._recipes) // SAMPLE + 1]
        others = self._neighbours.nearest(sample, NEIGHBOURS + 1)[:, 1:]
        return float(np.median(self._gap(sample, others)))

    def _gap(self, points: np.ndarray, near: np.ndarray) -> np.ndarray:
        """Distance to the nearest recipe, or line between two recipes with no third between."""
        # The far end of a long step can lie behind many nearer recipes, so it is sought apart.
        far_end = self._neighbours.opposite(points, near)
        offsets = self._recipes[np.column_stack([near, far_end])] - points[:, None]
        dots = offsets @ offsets.transpose(0, 2, 1)
        to_end = np.einsum("nii->ni", dots)[:, :, None]
        length = to_end + to_end.transpose(0, 2, 1) - 2 * dots
        direct = np.ones(length.shape, bool)
        for third in length.transpose(1, 0, 2):
            direct &= np.maximum(third[:, :, None], third[:, None, :]) > length - 1e-9
        along = np.clip((to_end - dots) / np.maximum(length, 1e-12), 0, 1) * direct
        square = to_end - 2 * along * (to_end - dots) + along**2 * length
        return np.sqrt(np.maximum(square.min(axis=(1, 2)), 0))
