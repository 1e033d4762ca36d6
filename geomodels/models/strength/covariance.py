"""How alike two results should be, and how that changes with each parameter.

The covariance is a sum of terms, each a likeness of recipes times a likeness of ages:

smooth    a broad response to all features together;
local     the same at a fifth of the reach: what one series of mixes has in common;
stepped   thresholds and plateaus, by the order of values rather than their size;
additive  one curve a feature, which carries a one-factor-at-a-time series to untested pairs;
age       the gain that all mixes share.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

BASES = ("line", "steps", "bumps")
TERMS = ("smooth", "local", "stepped", "additive", "age")
LOCAL = 5.0
LEAST_NOISE = 1e-4

Points = Sequence[np.ndarray]  # recipes expanded in each of BASES


@dataclass(frozen=True, eq=False)
class RecipeKernel:
    """The parameters, for strength scaled to a variance of 1.

    Attributes
    ----------
    noise, batch : float
        The variance of one result, and the variance shared by all results of one mix.
    variance, ageing : ndarray
        For each of `TERMS`, its size and how fast it changes with log age.
    relevance : ndarray
        For each of `BASES` and each feature, the inverse of a length scale.
    """

    noise: float
    batch: float
    variance: np.ndarray
    ageing: np.ndarray
    relevance: np.ndarray

    @classmethod
    def from_logs(cls, logs: np.ndarray) -> "RecipeKernel":
        """From the logarithms of the attributes, end to end."""
        noises, variance, ageing, relevance = np.split(
            np.exp(logs), np.cumsum([2, len(TERMS), len(TERMS)])
        )
        return cls(noises[0], noises[1], variance, ageing, relevance.reshape(len(BASES), -1))

    def stretch(self, points: Points, sources: Points) -> list[np.ndarray]:
        """``points`` with each function scaled by the relevance of its source feature."""
        return [p * r[s] for p, s, r in zip(points, sources, self.relevance, strict=True)]

    def over_ages(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each term's variance times its likeness of ages, and that likeness's elasticity."""
        r = self.ageing[:, None, None] * np.abs(a[:, None] - b)
        return self.variance[:, None, None] * (1 + r) * np.exp(-r), -r * r / (1 + r)

    def own_variance(self, points: Points) -> np.ndarray:
        """The prior variance of the true strength at stretched ``points``."""
        return 1 + self.variance.sum() + self.variance[3] * ((points[2] ** 2).sum(axis=1) - 1)


def square_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    squares = a @ b.T  # half the work where ``b`` is ``a``
    squares *= -2
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    return np.abs(squares, out=squares)


class Likeness:
    """The terms' likenesses between two sets of stretched recipes.

    Fitting and predicting spend most of their time here, so arrays are reused where they can be.
    """

    def __init__(self, a: Points, b: Points) -> None:
        self.squares = square_distances(a[0], b[0])
        distance = np.sqrt(self.squares)
        self._broad, decay = _matern(distance * -np.sqrt(5))
        local, self._near_decay = _matern(distance * (-np.sqrt(3) * LOCAL))
        decay *= self.squares
        decay *= 5 / 3
        smooth = np.add(decay, self._broad, out=decay)  # from Matérn 3/2 to 5/2
        stepped = square_distances(a[1], b[1])
        stepped *= -0.5
        self.terms = [smooth, local, np.exp(stepped, out=stepped), a[2] @ b[2].T]

    def slopes(self) -> list[tuple[float, np.ndarray]]:
        """Each distance-based term's derivative by its squared distance: a number × a matrix."""
        return [(-5 / 6, self._broad), (-1.5 * LOCAL**2, self._near_decay), (-0.5, self.terms[2])]


def _matern(minus_r: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(1 + r)·exp(-r), which overwrites the argument, and exp(-r)."""
    decay = np.exp(minus_r)
    value = np.subtract(1, minus_r, out=minus_r)
    value *= decay
    return value, decay


class Covariance:
    """The covariance of the true strengths of two sets of results."""

    def __init__(
        self, kernel: RecipeKernel, a: Points, ages_a: np.ndarray, b: Points, ages_b: np.ndarray
    ) -> None:
        self._points, self._likeness = a, Likeness(a, b)
        first, self._rows = np.unique(ages_a, return_inverse=True)
        self._by_age, self._elasticity = kernel.over_ages(first, ages_b)
        self._scratch = np.empty_like(self._likeness.squares)
        self.matrix = (1 + self._by_age[-1])[self._rows]  # 1: the overall mean is uncertain too
        for number, term in enumerate(self._likeness.terms):
            self.matrix += self._aged(number, term)

    def gradient(self, weights: np.ndarray, sources: Points) -> np.ndarray:
        """The gradient of sum(weights × matrix) by log variance, ageing and relevance.

        Holds where both sets are the same and ``weights`` is symmetric.
        """
        rows = np.arange(len(self._rows))
        of_age = sparse.csr_array((np.ones(len(rows)), (self._rows, rows)))
        terms = (np.multiply(weights, term, out=self._scratch) for term in self._likeness.terms)
        totals = np.array([*(of_age @ term for term in terms), of_age @ weights]) * self._by_age
        line, steps, bumps = self._points
        smooth, local, stepped = (
            factor * _by_stretch(self._aged(number, slope, weights), points)
            for number, ((factor, slope), points) in enumerate(
                zip(self._likeness.slopes(), (line, line, steps), strict=True)
            )
        )
        additive = 2 * np.einsum("ij,ij->j", bumps, self._aged(3, weights) @ bumps)
        return np.concatenate(
            [
                totals.sum(axis=(1, 2)),
                (totals * self._elasticity).sum(axis=(1, 2)),
                *map(np.bincount, sources, [smooth + local, stepped, additive]),
            ]
        )

    def _aged(self, term: int, *matrices: np.ndarray) -> np.ndarray:
        """A term's factor for age times ``matrices``, valid until the next call."""
        product = self._by_age[term].take(self._rows, axis=0, out=self._scratch, mode="clip")
        for matrix in matrices:
            product *= matrix
        return product


def _by_stretch(weights: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The gradient of sum(weights × squared distances) by the log scale of each column."""
    return 4 * (weights.sum(axis=1) @ points**2 - np.einsum("ij,ij->j", points, weights @ points))
