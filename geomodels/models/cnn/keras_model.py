"""The architecture as a Keras model."""

from typing import Any

import keras
import numpy as np

from geomodels.models.cnn.architecture import Architecture, Weights


class WindowedConv1D(keras.layers.Conv1D):
    """Conv1D on one channel as a matrix product, which XLA differentiates far faster on a CPU."""

    def call(self, inputs: Any) -> Any:
        width, _, kernels = self.kernel.shape
        positions = inputs.shape[1] - width + 1
        windows = keras.ops.take(inputs, np.add.outer(range(positions), range(width)), axis=1)
        product = keras.ops.reshape(windows, (-1, width)) @ self.kernel[:, 0]
        return keras.ops.reshape(self.activation(product + self.bias), (-1, positions, kernels))


def build(architecture: Architecture, convolution: type = keras.layers.Conv1D) -> keras.Sequential:
    """A model from scaled inputs to scaled results, with Keras' own layers by default."""
    stack = [keras.Input((architecture.inputs,)), keras.layers.Reshape((architecture.inputs, 1))]
    for layer in architecture.layers:
        if layer.is_convolution:
            stack.append(convolution(layer.units, layer.kernel[0], activation=layer.activation))
            stack.append(keras.layers.Flatten())
        else:
            stack.append(keras.layers.Dense(layer.units, activation=layer.activation))
    return keras.Sequential(stack)


def initial_weights(architecture: Architecture, rng: np.random.Generator) -> Weights:
    """Keras' default start, Glorot-uniform kernels and zero biases, drawn from ``rng``."""
    weights = []
    for layer in architecture.layers:
        draw = keras.initializers.GlorotUniform(seed=int(rng.integers(2**31)))
        weights += [np.asarray(draw(layer.kernel)), np.zeros(layer.units, np.float32)]
    return weights


def row_losses(loss: str, targets: Any, outputs: Any) -> Any:
    """Keras' loss of that name for each row, from two single columns."""
    return keras.losses.get(loss)(targets, outputs)


def mean_loss(loss: str, targets: np.ndarray, outputs: np.ndarray) -> float:
    """The loss on any rows. Cross-entropy counts a result beyond its range as at its end."""
    if loss == "binary_crossentropy":
        targets = np.clip(targets, 0, 1)
    return float(np.mean(row_losses(loss, targets[:, None], outputs[:, None])))
