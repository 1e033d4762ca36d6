"""A table of inputs as numbers of one size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geomodels.columns.schema import Columns
from geomodels.models.encoding import Encoder

ROUNDING = 1e-9  # values that differ by less than this share of their size are one value


@dataclass(frozen=True, eq=False)
class Scaler:
    """Each encoded input less its origin, over its spread; both learned from training rows only.

    An input that never varied has an infinite spread, and so no weight: nothing can have been
    learned about it.
    """

    encoder: Encoder
    origin: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, X: pd.DataFrame, columns: Columns, *, to_range: bool = False) -> "Scaler":
        """To a mean of 0 and a standard deviation of 1, or with ``to_range`` to between 0 and 1."""
        encoder = Encoder.fit(X, columns)
        matrix = encoder.transform(X)
        origin, spread = origin_and_spread(matrix, to_range=to_range)
        varies = np.ptp(matrix, axis=0) > ROUNDING * np.abs(matrix).max(axis=0)
        return cls(encoder, origin, np.where(varies, spread, np.inf))

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        return (self.encoder.transform(X) - self.origin) / self.spread


def origin_and_spread(values: np.ndarray, *, to_range: bool) -> tuple[np.ndarray, np.ndarray]:
    """Of each column: the least value and the range, or else the mean and standard deviation."""
    if to_range:
        return values.min(axis=0), np.ptp(values, axis=0)
    return values.mean(axis=0), values.std(axis=0)
