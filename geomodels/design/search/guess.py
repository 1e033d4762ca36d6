"""A quick guess at the marks of untried mixes, from those that a search has judged nearby.

It only chooses what is judged next. No guess is ever shown or promised.
"""

import numpy as np
from scipy.spatial.distance import cdist

from geomodels.design.search.goals import Marks

NEARBY = 110  # mixes that it learns from
HUBS = 15  # the best mixes, to one of which they are near
NOISE = 1e-3
TREND = 4.0  # the weight of a plane, beside that of the bumps on it
LEAST_SCALE = 0.03  # of an input's range
WIDEST_SCORE = 3.7
WIDEST_EDGE = 0.5


class Guess:
    """Kernel ridge regression about the ``best`` points: a plane, with bumps on it."""

    def __init__(self, points: np.ndarray, marks: Marks, best: np.ndarray) -> None:
        self._centre, self._scale = best.mean(axis=0), np.maximum(best.std(axis=0), LEAST_SCALE)
        gaps = cdist(self._scaled(best[:HUBS]), self._scaled(points), "sqeuclidean").min(axis=0)
        near = np.argsort(gaps, kind="stable")[:NEARBY]
        self._scale *= np.sqrt(2 * (self._scaled(points[near]) ** 2).sum(axis=1).mean()) or 1.0
        known = self._scaled(points[near])
        # One product with this gives −|point − known|², far sooner than subtracting does.
        self._exponents = np.vstack([2 * known.T, -np.ones(len(near)), -(known**2).sum(axis=1)])
        edge, values, scores, overlap = (mark[near] for mark in marks)
        edge, scores = (
            edge.clip(-WIDEST_EDGE, WIDEST_EDGE),
            scores.clip(-WIDEST_SCORE, WIDEST_SCORE),
        )
        self._first_score = 2 + values.shape[1]
        likeness = self._bumps(known) + TREND * known @ known.T + NOISE * np.eye(len(near))
        table = np.column_stack([edge, overlap, values, scores])
        self._means, self._heights = _fitted(likeness, table)
        self._slopes = TREND * known.T @ self._heights

    def marks(self, points: np.ndarray) -> Marks:
        scaled = self._scaled(points)
        table = self._means + scaled @ self._slopes + self._bumps(scaled) @ self._heights
        values, scores = table[:, 2 : self._first_score], table[:, self._first_score :]
        return Marks(table[:, 0], values, scores, table[:, 1])

    def _scaled(self, points: np.ndarray) -> np.ndarray:
        return (points - self._centre) / self._scale

    def _bumps(self, scaled: np.ndarray) -> np.ndarray:
        extended = np.column_stack([scaled, (scaled**2).sum(axis=1), np.ones(len(scaled))])
        return np.exp(extended @ self._exponents, dtype=np.float32)


def _fitted(likeness: np.ndarray, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean, and the height of each point's bump. Blanks are left out."""
    means, heights = np.zeros(table.shape[1]), np.zeros(table.shape)
    is_known = np.isfinite(table).T
    for rows in {column.tobytes(): column for column in is_known if column.any()}.values():
        columns = (is_known == rows).all(axis=1)  # those with the same blanks are solved together
        part = np.ix_(rows, columns)
        means[columns] = table[part].mean(axis=0)
        heights[part] = np.linalg.solve(likeness[rows][:, rows], table[part] - means[columns])
    return means, heights
