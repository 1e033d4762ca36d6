"""Three ways to lay out a feature, so that distance between mixes is one matrix product."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

STEPS = 10
ROWS_AT_ONCE = 4000  # bounds the working memory
BUMPS = 9
MAX_FUNCTIONS = 700  # in one basis; a very wide table gets fewer for each feature
STEP_WIDTH = 0.7  # of the gap that it bridges
LEAST_WIDTH = 0.03  # of the tested range; anything sharper would show as a jump in a curve
BUMP_WIDTH = 0.92  # of their spacing
SHAPES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "line": np.positive,
    "steps": np.tanh,
    "bumps": lambda u: np.exp(-u * u),
}


@dataclass(frozen=True, eq=False)
class Basis:
    """Smooth functions of one feature each; a feature's functions have a total variance of 1.

    A "line" is the feature itself. "steps" rise softly between tested values, so that mixes are
    as far apart as the tested values between them are many, which is how trees see a table.
    "bumps" tile the tested range, and add up to any gentle curve.
    """

    shape: str
    source: np.ndarray
    centre: np.ndarray
    width: np.ndarray
    mean: np.ndarray | float = 0.0
    gain: np.ndarray | float = 1.0

    @classmethod
    def fit(cls, shape: str, recipes: np.ndarray) -> "Basis":
        most = max(2, MAX_FUNCTIONS // recipes.shape[1])
        layouts = [_layout(shape, np.unique(values.round(9)), most) for values in recipes.T]
        source = np.repeat(np.arange(len(layouts)), [layout.shape[1] for layout in layouts])
        centre, width, weight = np.hstack(layouts)
        basis = cls(shape, source, centre, width)
        values = basis.expand(recipes)
        variance = np.bincount(source, weight * values.var(axis=0))[source]
        gain = np.sqrt(weight / np.where(variance > 0, variance, 1.0))
        return replace(basis, mean=values.mean(axis=0), gain=gain)

    def expand(self, recipes: np.ndarray) -> np.ndarray:
        if len(recipes) <= ROWS_AT_ONCE:
            return self._expand(recipes)
        points = np.empty((len(recipes), len(self.source)))
        for start in range(0, len(recipes), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            points[rows] = self._expand(recipes[rows])
        return points

    def _expand(self, recipes: np.ndarray) -> np.ndarray:
        values = SHAPES[self.shape]((recipes[:, self.source] - self.centre) / self.width)
        return (values - self.mean) * self.gain


def _layout(shape: str, tested: np.ndarray, most: int) -> np.ndarray:
    """Rows of centres, widths and weights, for a feature whose tested values span 0 to 1."""
    if shape == "line" or len(tested) < 2:
        return np.array([[0.0], [1.0], [1.0]])
    if shape == "bumps":
        centres, spacing = np.linspace(0, 1, min(len(tested), BUMPS, most), retstep=True)
        return np.array(np.broadcast_arrays(centres, BUMP_WIDTH * spacing, 1.0))
    edges = np.quantile(tested, np.linspace(0, 1, min(len(tested), STEPS + 1, most + 1)))
    gaps = np.diff(edges)
    width = np.maximum(STEP_WIDTH * gaps, LEAST_WIDTH)
    return np.array([edges[:-1] + gaps / 2, width, 0.7 / len(gaps) + 0.3 * gaps])
