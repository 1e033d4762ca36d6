"""The tested recipes that lie nearest to other points, found quickly among many thousands."""

import math
from collections.abc import Iterator

import numpy as np

CHUNK_CELLS = 400_000  # points × recipes at once: small enough to stay in the processor's cache
SPARE = 4  # candidates beyond those asked for, in case single precision has put some out of order
BEYOND = 1e-5  # how far past a point a recipe must lie to be on its other side
_NEVER = 1e12


class Neighbours:
    """Candidates are picked in single precision, by one matrix product, and then ranked exactly."""

    def __init__(self, recipes: np.ndarray) -> None:
        self._recipes, self._centre = recipes, recipes.mean(axis=0)
        centred = recipes - self._centre
        # They are laid out in layers, and padded with some that are never the nearest.
        self._layers = max(1, math.isqrt(len(recipes)) // 8)
        self._table = np.zeros(
            (recipes.shape[1] + 2, len(recipes) + -len(recipes) % self._layers), np.float32
        )
        self._table[-2] = _NEVER
        squares, ones = (centred**2).sum(axis=1), np.ones(len(recipes))
        self._table[:, : len(recipes)] = np.vstack([centred.T, squares, ones])

    def nearest(self, points: np.ndarray, count: int) -> np.ndarray:
        """For each point, the positions of ``count`` recipes or of all, the nearest first."""
        wanted = min(count + SPARE, len(self._recipes))
        found = np.vstack([self._least(self._squares(part), wanted) for part in self._cut(points)])
        found = np.sort(np.minimum(found, len(self._recipes) - 1))  # padding, from absurdly far off
        offsets = self._recipes[found] - points[:, None]
        order = np.einsum("nij,nij->ni", offsets, offsets).argsort(axis=1, kind="stable")
        return np.take_along_axis(found, order[:, :count], axis=1)

    def opposite(self, points: np.ndarray, near: np.ndarray) -> np.ndarray:
        """For each point, the nearest recipe on its other side from the first of its ``near`` ones.

        Where there is none, it is that first one.
        """
        back = self._recipes[near[:, 0]] - points
        length = np.linalg.norm(back, axis=1, keepdims=True)
        back = np.divide(back, length, out=np.zeros_like(back), where=length > 1e-9)
        is_beyond = self._are_beyond(points, back, near)
        found = near[np.arange(len(near)), is_beyond.argmax(axis=1)]
        for rows in self._cut(np.flatnonzero(~is_beyond.any(axis=1) & back.any(axis=1))):
            along = ((points[rows] - self._centre) * back[rows]).sum(axis=1)
            sides = self._product(_NEVER * back[rows], 0, _NEVER * (BEYOND - along))
            best = np.maximum(self._squares(points[rows]), sides, out=sides).argmin(axis=1)
            best = np.minimum(best, len(self._recipes) - 1)
            is_found = self._are_beyond(points[rows], back[rows], best[:, None])[:, 0]
            found[rows] = np.where(is_found, best, found[rows])
        return found

    def _are_beyond(self, points: np.ndarray, back: np.ndarray, recipes: np.ndarray) -> np.ndarray:
        return np.einsum("nij,nj->ni", self._recipes[recipes] - points[:, None], back) < -BEYOND / 2

    def _squares(self, points: np.ndarray) -> np.ndarray:
        """By point and recipe: the squared distance, less a constant for each point."""
        return self._product(-2 * (points - self._centre), 1, 0)

    def _product(
        self, weights: np.ndarray, of_square: float, constant: float | np.ndarray
    ) -> np.ndarray:
        factors = np.empty((len(weights), len(self._table)), np.float32)
        factors[:, :-2], factors[:, -2], factors[:, -1] = weights, of_square, constant
        return factors @ self._table

    def _least(self, squares: np.ndarray, count: int) -> np.ndarray:
        """Each row's least values lie in those stacks of layers whose own least are the least."""
        width = squares.shape[1] // self._layers
        if self._layers == 1 or count > width:
            return squares.argpartition(count - 1, axis=1)[:, :count]
        stacks = squares.reshape(-1, self._layers, width).min(axis=1)
        best = stacks.argpartition(count - 1, axis=1)[:, :count]
        places = np.hstack([best + layer * width for layer in range(self._layers)])
        least = np.take_along_axis(squares, places, axis=1).argpartition(count - 1, axis=1)
        return np.take_along_axis(places, least[:, :count], axis=1)

    def _cut(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        size = max(32, CHUNK_CELLS // len(self._recipes))
        return (rows[start : start + size] for start in range(0, max(len(rows), 1), size))
