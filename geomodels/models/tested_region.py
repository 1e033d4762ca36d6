"""How far a mix lies from those that were tested."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from geomodels.columns.schema import Columns
from geomodels.models.encoding import Encoder

NEIGHBOURS = 8
LEAST_REACH = 0.1  # of an input's tested range
CHUNK, SAMPLE = 100, 500


class Support:
    """The region that tested mixes vouch for: near them, or on a line between two neighbours.

    A box around each input's range is not enough. In a one-factor-at-a-time series only the arms
    of the star were cast, and a mix that moves two factors at once is a guess. Distances are
    between recipes, each input scaled by its tested range. Age is only held to its range.
    """

    def __init__(self, X: pd.DataFrame, columns: Columns) -> None:
        self._encoder = Encoder.fit(X, columns)
        matrix = self._encoder.transform(X)
        self._low, self._high = matrix.min(axis=0), matrix.max(axis=0)
        # An input that never varied is untested once it has moved a tenth of its value.
        span = np.where(self._high > self._low, self._high - self._low, np.abs(self._high))
        self._span = np.where(span > 0, span, 1.0)
        sources = self._encoder.sources
        self._is_recipe = np.array([columns[name].family != "age" for name in sources])
        self._rows = (matrix - self._low) / self._span
        self._recipes, self._recipe_of = np.unique(
            self._rows[:, self._is_recipe], axis=0, return_inverse=True
        )
        self._norms = (self._recipes**2).sum(axis=1)
        self._reach = max(LEAST_REACH, 1.5 * self._usual_gap())

    def remoteness(self, mixes: pd.DataFrame) -> np.ndarray:
        """0 at a tested mix and 1 at the edge of the supported region."""
        scaled = self._scaled(mixes)
        chunks = np.array_split(scaled[:, self._is_recipe], len(scaled) // CHUNK + 1)
        gap = np.concatenate([self._gap(chunk) for chunk in chunks])
        top = (self._high - self._low) / self._span
        beyond = np.maximum(-scaled, scaled - top).max(axis=1, initial=0.0)
        return np.maximum(gap / self._reach, beyond / (LEAST_REACH / 2))

    def nearest(self, mixes: pd.DataFrame, k: int = 3) -> np.ndarray:
        """For each mix, the row positions of its ``k`` nearest recipes, each at the nearest age."""
        scaled = self._scaled(mixes)
        recipes = np.argsort(cdist(scaled[:, self._is_recipe], self._recipes), axis=1)[:, :k]
        found = np.empty_like(recipes)
        for (number, place), recipe in np.ndenumerate(recipes):
            rows = np.flatnonzero(self._recipe_of == recipe)
            found[number, place] = rows[cdist(scaled[[number]], self._rows[rows]).argmin()]
        return found

    def _scaled(self, mixes: pd.DataFrame) -> np.ndarray:
        return (self._encoder.transform(mixes) - self._low) / self._span

    def _usual_gap(self) -> float:
        """The median distance from a tested recipe to the region that the others span."""
        if len(self._recipes) < 3:
            return 0.0
        sample = self._recipes[:: len(self._recipes) // SAMPLE + 1]
        return float(np.median(self._gap(sample, skip=1)))

    def _gap(self, points: np.ndarray, skip: int = 0) -> np.ndarray:
        """Distance to the nearest recipe, or line between two recipes with no third between."""
        count = min(NEIGHBOURS + skip, len(self._recipes))
        squares = (-2 * points) @ self._recipes.T
        squares += self._norms
        near = np.argpartition(squares, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(squares, near, axis=1).argsort(axis=1)
        near = np.take_along_axis(near, order, axis=1)[:, skip:]
        # The far end of a long step can lie behind many nearer recipes, so it is sought apart.
        back = self._recipes[near[:, 0]] - points
        opposite = back @ self._recipes.T < (back * points).sum(axis=1, keepdims=True) - 1e-9
        far_end = np.where(opposite, squares, np.inf).argmin(axis=1)
        far_end = np.where(opposite.any(axis=1), far_end, near[:, 0])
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
