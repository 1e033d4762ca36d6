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


@dataclass(frozen=True)
class Kernel:
    """How alike two mixes are. "exponential" is the paper's equation 5."""

    name: str = "gaussian"
    degree: int = 3
    coef0: float = 1.0

    def geometry(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Distances or inner products between rows: what all values of σ share."""
        products = a @ b.T
        if self.name in ("polynomial", "sigmoid"):
            return products
        # Shaved, so that rounding never puts a row at a distance from itself.
        lengths = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1)
        squares = np.maximum(lengths * (1 - 1e-14) - 2 * products, 0)
        return squares / 2 if self.name == "gaussian" else np.sqrt(squares)

    def values(self, geometry: np.ndarray, sigma: float) -> np.ndarray:
        """The kernel matrix, in the precision of ``geometry``."""
        sigma = float(sigma)
        if self.name == "polynomial":
            return (geometry / sigma**2 + self.coef0) ** self.degree
        if self.name == "sigmoid":
            return np.tanh(geometry / sigma**2 + self.coef0)
        exponent = geometry * (-1 / (sigma**2 if self.name == "gaussian" else sigma))
        return np.exp(np.maximum(exponent, LEAST_EXPONENT, out=exponent), out=exponent)
