"""The four kernels, each split into a part that σ does not change and a part that it does."""

from dataclasses import dataclass

import numpy as np

KERNELS = {
    "gaussian": "Gaussian, exp(−d²/2σ²)",
    "exponential": "Exponential, exp(−d/σ)",
    "polynomial": "Polynomial, (x·x′/σ² + c)ᵖ",
    "sigmoid": "Sigmoid, tanh(x·x′/σ² + c)",
}
LEAST_EXPONENT = -50.0  # below it come denormal numbers, on which processors crawl
LEAST_PIECE_ROWS = 100
PIECE_CELLS = 200_000  # of a matrix that is worked on piece by piece, to stay in the cache


@dataclass(frozen=True)
class Kernel:
    """How alike two mixes are. "exponential" is the paper's equation 5."""

    name: str = "gaussian"
    degree: int = 3
    coef0: float = 1.0

    def geometry(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Distances or inner products between rows: what all values of σ share."""
        if self.name in ("polynomial", "sigmoid"):
            return a @ b.T
        # Half of each squared distance, |a|²/2 + |b|²/2 − a·b, as one product of matrices.
        left = np.column_stack([-a, _half_square(a), np.ones(len(a))])
        right = np.column_stack([b, np.ones(len(b)), _half_square(b)])
        halves = left @ right.T
        halves.clip(0, np.inf, out=halves)
        return halves if self.name == "gaussian" else np.sqrt(2 * halves)

    def coarse_geometry(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """`geometry` in the solver's single precision."""
        return np.vstack([self.geometry(piece, b).astype(np.float32) for piece in _pieces(a, b)])

    def sums(self, a: np.ndarray, b: np.ndarray, weights: np.ndarray, sigma: float) -> np.ndarray:
        """The kernel matrix times ``weights``, in their precision, without ever holding it all."""
        return np.concatenate(
            [
                self.values(self.geometry(piece, b).astype(weights.dtype, copy=False), sigma)
                @ weights
                for piece in _pieces(a, b)
            ]
        )

    def values(self, geometry: np.ndarray, sigma: float) -> np.ndarray:
        """The kernel matrix, in the precision of ``geometry``."""
        sigma = float(sigma)
        if self.name == "polynomial":
            return (geometry / sigma**2 + self.coef0) ** self.degree
        if self.name == "sigmoid":
            return np.tanh(geometry / sigma**2 + self.coef0)
        exponent = geometry * (-1 / (sigma**2 if self.name == "gaussian" else sigma))
        return np.exp(exponent.clip(LEAST_EXPONENT, 0, out=exponent), out=exponent)


def _half_square(rows: np.ndarray) -> np.ndarray:
    """Shaved, so that rounding never puts a row at a distance from itself."""
    return np.einsum("ij,ij->i", rows, rows) * (0.5 - 5e-15)


def _pieces(a: np.ndarray, b: np.ndarray) -> list[np.ndarray]:
    """Each has enough rows to repay the work that `Kernel.geometry` does on all of ``b``."""
    rows = max(PIECE_CELLS // max(len(b), 1), LEAST_PIECE_ROWS)
    return np.array_split(a, 1 + len(a) // rows)
