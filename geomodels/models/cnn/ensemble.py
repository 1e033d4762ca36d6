"""Trained networks as plain arrays."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geomodels.models.cnn.architecture import Architecture, Weights
from geomodels.models.cnn.scaling import Scaling

HEALTH = {
    "sound": "",
    "dead": "The network is dead: it gives one value for every mix. "
    "Lower the learning rate, or try another seed.",
    "diverged": "The network diverged: training made its error grow. Lower the learning rate.",
}


@dataclass(frozen=True, eq=False)
class Ensemble:
    """One or more networks of one architecture, whose outputs are averaged.

    Attributes
    ----------
    weights : list
        For each network, its arrays in the order of ``keras.Model.get_weights``.
    epochs : list of int
        How long each network trained.
    health : {"sound", "dead", "diverged"}
        That of the worst network.
    """

    architecture: Architecture
    scaling: Scaling
    weights: list[Weights]
    epochs: list[int]
    health: str

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """In the unit of the results."""
        return self.scaling.from_output(self.output(X))

    def output(self, X: pd.DataFrame) -> np.ndarray:
        """The prediction on the scale that the networks were trained on."""
        x = self.scaling.inputs.transform(X)
        outputs = [self.architecture.forward(weights, x) for weights in self.weights]
        return np.mean(outputs, axis=0)
