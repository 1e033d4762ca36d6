"""One network's weights as Adam moves them."""

import math
from typing import Any

import numpy as np
import tensorflow as tf

from geomodels.models.cnn import compiled_steps
from geomodels.models.cnn.architecture import Architecture, Weights
from geomodels.models.cnn.awake_units import AT_REST, AwakeUnits, smallest_shape
from geomodels.models.cnn.settings import CNNSettings

PADDING = -1


class Descent:
    """Takes the same steps as ``keras.Model.fit`` would on the same batches.

    The state has three rows: the weights laid end to end, and Adam's two moments of each. Only
    the `awake` part of it goes through the compiled steps.
    """

    _state: Any
    _watched: Any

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
        rows = np.column_stack([x, y, np.ones(len(y))]).astype(np.float32)
        self._rows = np.vstack([rows, rows[-1]])
        self._rows[PADDING, -1] = 0
        self._whole = np.zeros((3, architecture.size), np.float32)
        self._whole[0] = np.concatenate([array.ravel() for array in weights])
        self._take_up(AwakeUnits.all_of(architecture))

    def run(self, batches: np.ndarray) -> np.ndarray:
        """Take a step for each row of positions in ``batches``; give each step's summed loss."""
        room, losses = compiled_steps.capacity(batches.shape[1]), []
        while len(batches):
            block = batches[:room]
            taken = self._steps(block)
            if len(taken) < len(block):  # a sleeping unit fires on the next batch
                self._put_back()
                self._take_up(AwakeUnits.all_of(self.architecture))
                taken = np.append(taken, self._steps(block[len(taken) :][:1]))
                self._regroup()
            losses.append(taken)
            batches = batches[len(taken) :]
        return np.concatenate(losses)

    def weights(self) -> Weights:
        """A copy of the whole network's weights."""
        flat = self._whole[0].copy()
        flat[self.awake.trained] = np.asarray(memoryview(self._state))[0]
        return _arrays(flat, self.architecture)

    def rest_idle_units(self) -> None:
        """Stop computing updates that are zero, if that makes for a smaller network."""
        biases = _arrays(np.asarray(memoryview(self._state))[1], self.awake.shape)[1:-2:2]
        moving = [int((np.abs(momentum) > AT_REST).sum()) for momentum in biases]
        if smallest_shape(self.architecture, moving) != self.awake.shape:
            self._regroup()

    def _steps(self, block: np.ndarray) -> np.ndarray:
        """The losses of the steps taken, which end early if a sleeping unit would fire."""
        count, size = block.shape
        batches = np.zeros((compiled_steps.capacity(size), size, self._rows.shape[1]), np.float32)
        batches[:count] = self._rows.take(block, axis=0)
        counts, rate = np.array([count, self.done], np.int32), self.settings.learning_rate
        run = compiled_steps.compiled(self.architecture, self.awake.shape, self.settings.loss, size)
        self._state, losses, steps = run(
            self._state, self._watched, *map(tf.constant, (batches, counts, np.float32(rate)))
        )
        taken = int(steps)
        self.done += taken
        return losses.numpy()[:taken]

    def _regroup(self) -> None:
        self._put_back()
        weights, momentum = (_arrays(row, self.architecture) for row in self._whole[:2])
        self._take_up(AwakeUnits.needed(self.architecture, weights, momentum, self.x))

    def _take_up(self, awake: AwakeUnits) -> None:
        self.awake, self._since = awake, self.done
        self._state = tf.constant(self._whole.take(awake.trained, axis=1))
        self._watched = tf.constant(self._whole[0, awake.watched])

    def _put_back(self) -> None:
        """Bring the whole state up to date. A sleeper's moments have faded at every step."""
        self._whole[1:] *= compiled_steps.fading(self.done - self._since)
        for row, awake in zip(self._whole, np.asarray(memoryview(self._state)), strict=True):
            row[self.awake.trained] = awake


def _arrays(flat: np.ndarray, architecture: Architecture) -> Weights:
    shapes = architecture.shapes
    parts = np.split(flat, np.cumsum([math.prod(shape) for shape in shapes[:-1]]))
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
