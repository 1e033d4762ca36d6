"""A support vector regression with fixed C, ε and σ: fitted once, predicting with NumPy alone."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from geomodels.columns.schema import Columns
from geomodels.models.gasvr.kernels import Kernel
from geomodels.models.gasvr.solver import solve
from geomodels.models.scaler import Scaler

SCALINGS = {"standard": "Mean 0, standard deviation 1", "minmax": "From 0 to 1"}
BLOCK_ROWS = 2000
BLOCK_CELLS = 1_000_000
TOLERANCE = 1e-3  # at a `magnitude` of 1
BLOCK_TOLERANCE = 0.05  # far below the scatter between blocks, and several times quicker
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
        pieces = np.array_split(points, 1 + len(points) * len(self.vectors) // BLOCK_CELLS)
        sums = [
            self.kernel.values(self.kernel.geometry(piece, self.vectors), self.sigma) @ self.weights
            for piece in pieces
        ]
        return np.concatenate(sums) + self.intercept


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
        """One SVR; on a large table, the mean of one for each random block of rows.

        A kernel matrix grows with the square of its rows. Blocks keep memory flat and time linear,
        and every row still counts.
        """
        order = np.random.default_rng(0).permutation(len(self.y))
        blocks = np.array_split(order, -(-len(order) // BLOCK_ROWS))
        weights, intercepts = np.zeros(len(order)), []
        tolerance = self.magnitude * (TOLERANCE if len(blocks) == 1 else BLOCK_TOLERANCE)
        for rows in blocks:
            beta, intercept = self._solve(rows, genes, tolerance)
            weights[rows] = beta / len(blocks)
            intercepts.append(intercept)
        support = np.flatnonzero(weights)
        return Machine(
            self.scaler,
            self.kernel,
            float(genes.sigma),
            support,
            self.points[support],
            weights[support],
            float(np.mean(intercepts)),
        )

    def geometry(self, points: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """`Kernel.geometry` from ``points`` to training rows, in the solver's precision."""
        columns = self.points[rows]
        pieces = np.array_split(points, 1 + len(points) * len(columns) // BLOCK_CELLS)
        return np.vstack([self.kernel.geometry(p, columns).astype(np.float32) for p in pieces])

    def _solve(self, rows: np.ndarray, genes: Genes, tolerance: float) -> tuple[np.ndarray, float]:
        matrix = self.kernel.values(self.geometry(self.points[rows], rows), genes.sigma)
        beta, steps = np.zeros(len(rows)), STEPS_PER_ROW * min(len(rows), 500)
        y, (C, epsilon, _) = self.y[rows], genes
        return beta, solve(matrix, y, beta, C, epsilon, self.ridge, tolerance, steps)
