"""One SVR on more rows than a kernel matrix can hold, solved a working set of rows at a time.

Each round solves the rows that are furthest from their optimum while the others stay as they are
(Joachims, 1999). Memory stays that of one working set.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from geomodels.models.gasvr.kernels import Kernel
from geomodels.models.gasvr.solver import BLOCKED, LONG_STRIDE, solve

WORKING_ROWS = 2000
MOST_SWEEPS = 8  # through as many rows as the table has
STEPS_PER_ROW = 50
TOLERANCE = 0.02  # of the results' standard deviation
SHARE_OF_VIOLATION = 0.1  # a round is solved no finer: the next ones will disturb it again
DUALITY_GAP = 0.01  # the fit ends once its cost is proved to be this close to the least


@dataclass(frozen=True, eq=False)
class Fit:
    """A weight for each row, the kernel's weighted sum at each row, and the intercept."""

    weights: np.ndarray
    sums: np.ndarray
    intercept: float

    def towards(self, other: "Fit", share: float) -> "Fit":
        return Fit(
            self.weights + share * (other.weights - self.weights),
            self.sums + share * (other.sums - self.sums),
            self.intercept + share * (other.intercept - self.intercept),
        )


@dataclass(frozen=True, eq=False)
class LargeProblem:
    """Scaled training rows and their results, with the settings of the SVR to be fitted."""

    points: np.ndarray
    y: np.ndarray
    kernel: Kernel
    ridge: float
    C: float
    epsilon: float
    sigma: float

    def solve(self) -> Fit:
        """The cheapest blend of the rounds' fits.

        Each round's own fit suits its working set and swings about on the other rows. The blend
        only improves, so it is a good model long before the rounds have settled.
        """
        count = len(self.y)
        latest = best = Fit(np.zeros(count), np.zeros(count), float(np.median(self.y)))
        rows, violation = np.random.default_rng(0).permutation(count)[:WORKING_ROWS], 0.0
        for _ in range(MOST_SWEEPS * -(-count // WORKING_ROWS)):
            tolerance = max(TOLERANCE * float(self.y.std()), SHARE_OF_VIOLATION * violation)
            latest = self._round(latest, rows, tolerance)
            best = self._cheapest_between(best, latest)
            if self._cost(best) - self._least_cost(latest) <= DUALITY_GAP * self._cost(best):
                break
            rows, violation = self._next_rows(latest, rows)
        return best

    def _round(self, fit: Fit, rows: np.ndarray, tolerance: float) -> Fit:
        points, beta = self.points[rows], fit.weights[rows]
        matrix = self.kernel.values(self.kernel.coarse_geometry(points, points), self.sigma)
        left = self.y[rows] - fit.sums[rows] + matrix @ beta.astype(np.float32)
        options = (self.ridge, tolerance, STEPS_PER_ROW * len(rows), LONG_STRIDE)
        intercept = solve(matrix, left.astype(np.float32), beta, self.C, self.epsilon, *options)
        weights = fit.weights.copy()
        weights[rows] = beta
        moved = np.flatnonzero(weights != fit.weights)
        change = (weights - fit.weights)[moved].astype(np.float32)
        added = self.kernel.sums(self.points, self.points[moved], change, self.sigma)
        return Fit(weights, fit.sums + added, intercept)

    def _next_rows(self, fit: Fit, rows: np.ndarray) -> tuple[np.ndarray, float]:
        """The next working set, and the widest gap between two rows' demands on the intercept.

        It keeps rows that are on the tube's edge, and is filled with those that would gain most
        by a higher weight and by a lower one, in equal numbers.
        """
        residual = self.y - fit.sums - self.ridge * fit.weights
        up, down = residual + self._slope(fit.weights), residual - self._slope(-fit.weights)
        place = np.minimum(np.argsort(np.argsort(-up)), np.argsort(np.argsort(down)))
        size = np.abs(fit.weights[rows])
        on_edge = rows[(size > 0) & (size < self.C)]
        place[np.random.default_rng(0).permutation(on_edge)[: WORKING_ROWS // 2]] = -1
        return np.argsort(place, kind="stable")[:WORKING_ROWS], float(up.max() - down.min())

    def _slope(self, weights: np.ndarray) -> np.ndarray:
        """What raising each weight gains besides its residual, as the solver reckons it."""
        dust = 1e-10 * self.C
        return np.select(
            [weights > self.C - dust, weights < -dust], [-BLOCKED, self.epsilon], -self.epsilon
        )

    def _cheapest_between(self, one: Fit, other: Fit) -> Fit:
        found = minimize_scalar(lambda share: self._cost(one.towards(other, share)), bounds=(0, 1))
        return one.towards(other, found.x)

    def _cost(self, fit: Fit) -> float:
        """What an SVR minimises: its roughness, and C times its misses beyond the tube.

        A ridge rounds off the start of each miss's cost.
        """
        miss = np.maximum(np.abs(self.y - fit.sums - fit.intercept) - self.epsilon, 0)
        price = np.minimum(miss / self.ridge, self.C) if self.ridge else self.C
        roughness = abs(fit.weights @ fit.sums) / 2  # the sigmoid kernel would reward a wild fit
        return float(roughness + np.sum(price * (miss - self.ridge * price / 2)))

    def _least_cost(self, fit: Fit) -> float:
        """The dual objective, below which no fit's cost can lie."""
        gain = self.y - (fit.sums + self.ridge * fit.weights) / 2
        return float(fit.weights @ gain - self.epsilon * np.abs(fit.weights).sum())
