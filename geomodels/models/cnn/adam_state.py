"""One network's weights as Adam moves them."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import tensorflow as tf

from geomodels.models.cnn import compiled_steps
from geomodels.models.cnn.architecture import ROWS_AT_ONCE, Architecture, Weights
from geomodels.models.cnn.settings import CNNSettings

PADDING = -1
AT_REST = 1e-20  # momentum too small to change a float32 weight
SHARES = (1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4)  # each smaller network costs a compilation


class Descent:
    """Takes the same steps as ``keras.Model.fit`` would on the same batches."""

    def __init__(
        self,
        architecture: Architecture,
        settings: CNNSettings,
        weights: Weights,
        x: np.ndarray,
        y: np.ndarray,
    ) -> None:
        self.architecture, self.settings, self.x, self.y = architecture, settings, x, y
        self.done = 0
        self._all = weights
        self._moving, self._shape = np.arange(architecture.kernels), architecture
        zeros = [np.zeros_like(array) for array in weights]
        self._state: Any = _join([weights, zeros, zeros])

    def run(self, batches: np.ndarray) -> np.ndarray:
        """Take a step for each row of positions in ``batches``; give each step's summed loss."""
        size = batches.shape[1]
        run, room = (
            compiled_steps.compiled(self._shape, self.settings.loss, size),
            compiled_steps.capacity(size),
        )
        losses = []
        for block in np.split(batches, range(room, len(batches), room)):
            x = np.zeros((room, size, self._shape.inputs), np.float32)
            y, present = np.zeros((2, room, size), np.float32)
            count = len(block)
            x[:count], y[:count], present[:count] = self.x[block], self.y[block], block != PADDING
            numbers = np.int32(count), np.int32(self.done), np.float32(self.settings.learning_rate)
            self._state, loss = run(
                *map(tf.convert_to_tensor, (self._state, x, y, present, *numbers))
            )
            self.done += count
            losses.append(loss.numpy()[:count])
        return np.concatenate(losses)

    def weights(self) -> Weights:
        """A copy of the whole network's weights."""
        current = self._part(0)
        if len(self._moving) == self.architecture.kernels:
            return current
        whole = [array.copy() for array in self._all[:3]]
        for target, source in zip(self._by_kernel(whole), self._by_kernel(current), strict=True):
            target[self._moving] = source
        return whole + current[3:]

    def retire_dead_kernels(self) -> None:
        """Stop computing the updates that are zero from here on.

        A kernel whose ReLU is off on every training row has no gradient, nor have the weights
        that read it. Once their momentum is spent nothing can move them again. They stay in
        `weights`, as such a kernel may still fire on a new mix.
        """
        sizes = [max(1, round(share * self.architecture.kernels)) for share in SHARES]
        sizes = [size for size in sizes if size < len(self._moving)]
        if not sizes or (np.abs(self._part(1)[1]) > AT_REST).sum() > sizes[-1]:
            return
        state = [self._part(row) for row in range(3)]
        needed = self._firing(state[0])
        for momentum in self._by_kernel(state[1]):
            needed |= (np.abs(momentum) > AT_REST).reshape(len(needed), -1).any(axis=1)
        if size := next((size for size in sizes if size >= needed.sum()), None):
            keep = np.sort(np.argsort(~needed, kind="stable")[:size])
            self._all, self._moving = self.weights(), self._moving[keep]
            self._state = _join([self._select(part, keep) for part in state])
            self._shape = replace(self.architecture, kernels=size)

    def _part(self, row: int) -> Weights:
        """The moving kernels' weights (0), or their first (1) or second (2) moments."""
        shapes = self._shape.shapes
        flat = np.asarray(memoryview(self._state))[row].copy()
        arrays = np.split(flat, np.cumsum([math.prod(shape) for shape in shapes[:-1]]))
        return [array.reshape(shape) for array, shape in zip(arrays, shapes, strict=True)]

    def _firing(self, weights: Weights) -> np.ndarray:
        convolution = self._shape.layers[0]
        firing = np.zeros(convolution.units, bool)
        for rows in np.split(self.x, range(ROWS_AT_ONCE, len(self.x), ROWS_AT_ONCE)):
            firing |= convolution.apply(rows, *weights[:2]).reshape(-1, len(firing)).any(axis=0)
        return firing

    def _by_kernel(self, arrays: Weights) -> Weights:
        """Views, with the kernel on the first axis, of the arrays that have a part for each."""
        kernel, bias, reader = arrays[:3]
        reader = reader.reshape(self.architecture.positions, len(bias), -1)
        return [kernel.T, bias, reader.swapaxes(0, 1)]

    def _select(self, arrays: Weights, keep: np.ndarray) -> Weights:
        kernel, bias, reader = (view[keep] for view in self._by_kernel(arrays))
        return [kernel.T, bias, reader.swapaxes(0, 1).reshape(-1, reader.shape[-1]), *arrays[3:]]


def _join(parts: list[Weights]) -> np.ndarray:
    """One array for the whole state, since each argument of a compiled call has its price."""
    return np.stack([np.concatenate([array.ravel() for array in part]) for part in parts])
