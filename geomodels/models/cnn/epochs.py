"""One network's epochs: shuffling, early stopping and health."""

import math

import numpy as np

from geomodels.models.cnn.adam_state import PADDING, Descent
from geomodels.models.cnn.architecture import Architecture, Weights
from geomodels.models.cnn.keras_model import initial_weights
from geomodels.models.cnn.settings import CNNSettings

STEPS_A_CHECK = {True: 40, False: 512}  # with and without early stopping; at least one epoch
PATIENCE = 10  # checks
WORTHWHILE = 0.99  # a smaller gain in squared error does not renew the patience
PROBE_ROWS = 64  # the training rows on which health is judged


class Training:
    """A network that can be advanced epoch by epoch.

    Every decision falls on a fixed grid of epochs, so the outcome does not depend on how the
    caller divides them.

    Parameters
    ----------
    x, y : ndarray
        Scaled inputs and results, float32.
    watched : ndarray
        Marks the rows that are not learned from, and decide when to stop. May mark none.
    """

    def __init__(
        self,
        architecture: Architecture,
        settings: CNNSettings,
        x: np.ndarray,
        y: np.ndarray,
        watched: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.architecture, self.rng = architecture, rng
        self.epoch, self.loss, self.stopped = 0, math.nan, False
        self.stops_early, self._watched = bool(watched.any()), (x[watched], y[watched])
        x, y = x[~watched], y[~watched]
        self._kept = initial_weights(architecture, rng)
        self._descent = Descent(architecture, settings, self._kept, x, y)
        # A batch larger than the table is cut to a power of two, which folds can share.
        self._batch = min(settings.batch_size, max(32, 1 << (len(y) - 1).bit_length()))
        self._steps = math.ceil(len(y) / self._batch)
        self._stride = max(1, STEPS_A_CHECK[self.stops_early] // self._steps)
        self._best, self._to_beat, self._waited = math.inf, math.inf, 0
        self._probe = x[:: math.ceil(len(y) / PROBE_ROWS)], y[:: math.ceil(len(y) / PROBE_ROWS)]
        self._untrained = self._error(self._kept, *self._probe)

    def take_turn(self, epoch: int) -> bool:
        """Train towards ``epoch``, as far as the next check; say whether more remains."""
        if self.epoch < epoch and not self.stopped:
            count = min(epoch - self.epoch, self._stride - self.epoch % self._stride)
            losses = self._descent.run(self._batches(count))
            self.loss = float(losses[-self._steps :].sum(dtype=float)) / len(self._descent.y)
            self.epoch += count
            if self.epoch % self._stride == 0:
                self._check()
        return self.epoch < epoch and not self.stopped

    def outcome(self) -> tuple[Weights, str]:
        """The weights to predict with, and whether they are "sound", "dead" or "diverged"."""
        weights = self._descent.weights()
        if not self._is_finite(weights):
            return self._kept, "diverged"
        if self.stops_early and self._error(weights, *self._watched) >= self._best:
            weights = self._kept
        return weights, self._health(weights)

    def _health(self, weights: Weights) -> str:
        x, y = self._probe
        if np.ptp(y) == 0 or not np.ptp(x, axis=0).any():
            return "sound"  # there was nothing to learn
        with np.errstate(over="ignore", invalid="ignore"):
            output = self.architecture.forward(weights, x)
            if np.ptp(output) < 1e-4 * np.ptp(y):
                return "dead"
            bounded = np.mean((output - y) ** 2) <= 4 * max(self._untrained, y.var())
        return "sound" if bounded else "diverged"

    def _batches(self, epochs: int) -> np.ndarray:
        rows = len(self._descent.y)
        order = np.full((epochs, self._steps * self._batch), PADDING)
        order[:, :rows] = self.rng.permuted(np.tile(np.arange(rows), (epochs, 1)), axis=1)
        return order.reshape(-1, self._batch)

    def _check(self) -> None:
        weights = self._descent.weights()
        if not self._is_finite(weights):
            self.stopped = True
        elif self.stops_early:
            error = self._error(weights, *self._watched)
            if error < self._best:
                self._best, self._kept = error, weights
            self._waited += 1
            if error < self._to_beat:
                self._to_beat, self._waited = WORTHWHILE * error, 0
            self.stopped = self._waited >= PATIENCE
        else:
            self._descent.rest_idle_units()

    def _is_finite(self, weights: Weights) -> bool:
        return math.isfinite(self.loss) and all(np.isfinite(array).all() for array in weights)

    def _error(self, weights: Weights, x: np.ndarray, y: np.ndarray) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return float(np.mean((self.architecture.forward(weights, x) - y) ** 2))
