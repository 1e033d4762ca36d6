"""The one definition of the network, read by Keras, by NumPy and by the diagram."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

Weights = list[np.ndarray]  # in Keras' order: each layer's kernel, then its bias
ROWS_AT_ONCE = 256  # keeps the convolution's output in the processor's cache
ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda signal: np.maximum(signal, 0, out=signal),
    "sigmoid": expit,
    "linear": lambda signal: signal,
}


@dataclass(frozen=True)
class Layer:
    """A layer with weights: a convolution if its kernel has three axes, else a dense layer."""

    kernel: tuple[int, ...]
    activation: str

    @property
    def is_convolution(self) -> bool:
        return len(self.kernel) == 3

    @property
    def units(self) -> int:
        return self.kernel[-1]

    @property
    def size(self) -> int:
        return math.prod(self.kernel) + self.units

    def apply(self, signal: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
        """The layer's output, one flat row for each row of ``signal``."""
        rows = len(signal)
        if self.is_convolution:
            signal = sliding_window_view(signal, len(kernel), axis=1).reshape(-1, len(kernel))
        total = signal @ kernel.reshape(-1, self.units)
        total += bias
        return ACTIVATIONS[self.activation](total).reshape(rows, -1)


@dataclass(frozen=True)
class Architecture:
    """Conv1D with stride 1, flattened into dense layers and one output."""

    inputs: int
    kernels: int
    width: int
    dense: tuple[int, ...]
    output: str

    @property
    def positions(self) -> int:
        """The places that a kernel takes as it slides along the inputs."""
        return self.inputs - self.width + 1

    @property
    def layers(self) -> list[Layer]:
        sizes = [self.positions * self.kernels, *self.dense]
        return [
            Layer((self.width, 1, self.kernels), "relu"),
            *(Layer(shape, "relu") for shape in zip(sizes, self.dense, strict=False)),
            Layer((sizes[-1], 1), self.output),
        ]

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        """Of the arrays in `Weights`."""
        return [shape for layer in self.layers for shape in (layer.kernel, (layer.units,))]

    @property
    def size(self) -> int:
        """The number of weights."""
        return sum(layer.size for layer in self.layers)

    def forward(self, weights: Sequence[np.ndarray], x: np.ndarray) -> np.ndarray:
        """The output for each row of scaled inputs, computed in the precision of ``x``."""
        weights = [array.astype(x.dtype, copy=False) for array in weights]
        stages = list(zip(self.layers, weights[::2], weights[1::2], strict=True))
        output = np.empty(len(x), x.dtype)
        for start in range(0, len(x), ROWS_AT_ONCE):
            signal = x[start : start + ROWS_AT_ONCE]
            for layer, kernel, bias in stages:
                signal = layer.apply(signal, kernel, bias)
            output[start : start + ROWS_AT_ONCE] = signal[:, 0]
        return output
