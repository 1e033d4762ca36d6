"""A support vector regression with fixed C, ε and σ: fitted once, predicting with NumPy alone."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from geomodels.columns.schema import Columns
from geomodels.models.gasvr import working_sets
from geomodels.models.gasvr.kernels import Kernel
from geomodels.models.gasvr.solver import solve
from geomodels.models.scaler import Scaler

SCALINGS = {"standard": "Mean 0, standard deviation 1", "minmax": "From 0 to 1"}
TOLERANCE = 1e-3  # at a `magnitude` of 1
STEPS_PER_ROW = 2000


class Genes(NamedTuple):
    """What the genetic algorithm chooses. C and ε are in the unit of y; σ in scaled inputs."""

    C: float
    epsilon: float
    sigma: float


@dataclass(frozen=True, eq=False)
class Machine:
    """A fitted SVR.

    Attributes
    ----------
    support : ndarray
        The positions, among the training rows, of the support vectors.
    vectors, weights : ndarray
        Their scaled inputs and dual coefficients.
    """

    scaler: Scaler
    kernel: Kernel
    sigma: float
    support: np.ndarray
    vectors: np.ndarray
    weights: np.ndarray
    intercept: float

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        points = self.scaler.transform(X)
        return self.kernel.sums(points, self.vectors, self.weights, self.sigma) + self.intercept


class Trainer:
    """Training rows, scaled once, to which a machine with any genes can be fitted."""

    def __init__(
        self,
        X: pd.DataFrame,
        columns: Columns,
        y: np.ndarray,
        kernel: Kernel,
        scaling: str,
        ridge: float = 0.0,
        magnitude: float = 1.0,
    ) -> None:
        self.scaler = Scaler.fit(X, columns, to_range=scaling == "minmax")
        self.magnitude = magnitude
        self.points = self.scaler.transform(X)
        self.y, self.kernel, self.ridge = np.asarray(y, np.float32), kernel, ridge

    def fit(self, genes: Genes) -> Machine:
        """The SVR of these genes on every row."""
        if len(self.y) <= working_sets.WORKING_ROWS:
            weights, intercept = self._solve(genes)
        else:
            y = self.y.astype(float)
            fit = working_sets.LargeProblem(self.points, y, self.kernel, self.ridge, *genes).solve()
            weights, intercept = fit.weights, fit.intercept
        support = np.flatnonzero(weights)
        return Machine(
            self.scaler,
            self.kernel,
            float(genes.sigma),
            support,
            self.points[support],
            weights[support],
            float(intercept),
        )

    def _solve(self, genes: Genes) -> tuple[np.ndarray, float]:
        # The order settles ties between rows, and so a model's last digits.
        order = np.random.default_rng(0).permutation(len(self.y))
        points, y, (C, epsilon, sigma) = self.points[order], self.y[order], genes
        matrix = self.kernel.values(self.kernel.coarse_geometry(points, points), sigma)
        beta, steps = np.zeros(len(y)), STEPS_PER_ROW * min(len(y), 500)
        tolerance = self.magnitude * TOLERANCE
        intercept = solve(matrix, y, beta, C, epsilon, self.ridge, tolerance, steps)
        return beta[np.argsort(order)], intercept
