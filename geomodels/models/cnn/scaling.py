"""Between a table in its own units and the numbers that a network sees."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.cnn.settings import CNNSettings
from geomodels.models.encoding import Encoder


@dataclass(frozen=True, eq=False)
class Scaling:
    """Learned from the training rows alone.

    An input that never varied has a gain of 0: the network can have learned nothing about it.
    """

    encoder: Encoder
    origin: np.ndarray
    gain: np.ndarray
    strength_origin: float
    strength_unit: float

    @classmethod
    def fit(cls, data: Dataset, settings: CNNSettings) -> "Scaling":
        encoder = Encoder.fit(data.X, data.columns)
        x, y = encoder.transform(data.X), data.y.to_numpy(float)
        if not x.size:
            raise InputError("Every input is blank, so there is nothing to learn from.")
        origin, unit = _origin_and_unit(x, to_range=settings.scaling == "range")
        varies = np.ptp(x, axis=0) > 1e-9 * np.abs(x).max(axis=0)
        gain = np.divide(1, unit, out=np.zeros_like(unit), where=varies)
        strength = _origin_and_unit(y, to_range=settings.output == "sigmoid")
        return cls(encoder, origin, gain, *map(float, strength))

    def inputs(self, X: pd.DataFrame) -> np.ndarray:
        return (self.encoder.transform(X) - self.origin) * self.gain

    def targets(self, strength: np.ndarray) -> np.ndarray:
        return (strength - self.strength_origin) / (self.strength_unit or 1.0)

    def strength(self, output: np.ndarray) -> np.ndarray:
        return self.strength_origin + self.strength_unit * output


def _origin_and_unit(values: np.ndarray, *, to_range: bool) -> tuple[np.ndarray, np.ndarray]:
    if to_range:
        return values.min(axis=0), np.ptp(values, axis=0)
    return values.mean(axis=0), values.std(axis=0)
