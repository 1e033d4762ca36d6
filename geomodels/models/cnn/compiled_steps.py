"""Many of Keras' training steps in one compiled call."""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from geomodels.models.cnn.architecture import Architecture
from geomodels.models.cnn.keras_model import WindowedConv1D, build, row_losses

State = tuple[Any, Any, Any]  # weights laid end to end, and Adam's two moments of each
LARGE = 2  # among the weights, the place of the kernel that reads the convolution
_ADAM = keras.optimizers.Adam()
_TRACING = threading.Lock()


def capacity(batch_size: int) -> int:
    """The most steps that one call takes."""
    return min(256, max(1, 8192 // batch_size))


def fading(steps: int) -> np.ndarray:
    """The share of each of Adam's moments that outlasts steps with no gradient, as a column."""
    return np.array([[_ADAM.beta_1**steps], [_ADAM.beta_2**steps]], np.float32)


def compiled(
    whole: Architecture, awake: Architecture, loss: str, batch_size: int
) -> Callable[..., Any]:
    """``run(state, watched, batches, [steps, done], rate)``: the state, losses and steps taken.

    ``state`` has three rows: the weights of ``awake``, and Adam's two moments of each. ``watched``
    holds the weights into the other dense units of ``whole``; the run ends before a step in which
    one of those would fire. Of the `capacity` ``batches``, the first ``steps`` are used. Each of
    their rows has the inputs, the result, and a 1, or a 0 if it only pads a short batch.

    No shape depends on the number of rows and the function holds no state, so all folds and
    threads share one compilation.
    """
    with _TRACING:
        return _trace(whole, awake, loss, batch_size)


@lru_cache(maxsize=64)
def _trace(
    whole: Architecture, awake: Architecture, loss: str, batch_size: int
) -> Callable[..., Any]:
    model, room = _with_hidden_signals(awake), capacity(batch_size)
    watched_shapes: list[tuple[int, ...]] = []
    for layer, units in zip(awake.layers[1:], whole.dense, strict=False):
        sources, asleep = layer.kernel[0], units - layer.units
        watched_shapes += [(sources, asleep), (asleep,)]

    def run(state: Any, watched: Any, batches: Any, counts: Any, rate: Any) -> Any:
        sleepers, (steps, done) = _split(watched, watched_shapes), tf.unstack(counts)

        def step(i: Any, _: Any, pieces: list[State], losses: Any) -> tuple[Any, ...]:
            x, y, present = tf.split(batches[i], [awake.inputs, 1, 1], axis=1)
            weights = _weights(pieces, awake)
            with tf.GradientTape() as tape:
                tape.watch(weights)
                *signals, outputs = keras.tree.flatten(model.stateless_call(weights, [], x)[0])
                total = tf.reduce_sum(row_losses(loss, y, outputs) * present[:, 0])
                mean = total / tf.reduce_sum(present)
            gradients = _in_pieces(tape.gradient(mean, weights))
            quiet = _stay_off(sleepers, signals)
            pieces = [
                _update(piece, gradient, done + i + 1, rate, tf.cast(quiet, tf.float32))
                for piece, gradient in zip(pieces, gradients, strict=True)
            ]
            losses = tf.where(tf.range(room) == i, total, losses)
            return i + tf.cast(quiet, tf.int32), quiet, pieces, losses

        start = 0, True, _cut(state, awake), tf.zeros(room)
        taken, _, pieces, losses = tf.while_loop(lambda i, go, *_: go & (i < steps), step, start)
        return _joined(pieces, awake), losses, taken

    return tf.function(run, autograph=False, jit_compile=True).get_concrete_function(
        tf.TensorSpec((3, awake.size)),
        tf.TensorSpec((sum(map(math.prod, watched_shapes)),)),
        tf.TensorSpec((room, batch_size, awake.inputs + 2)),
        tf.TensorSpec((2,), tf.int32),
        tf.TensorSpec(()),
    )


def _with_hidden_signals(architecture: Architecture) -> keras.Model:
    """The network, giving what each hidden dense layer reads and then its own output."""
    network = build(architecture, WindowedConv1D)
    *hidden, last = (layer for layer in network.layers if isinstance(layer, keras.layers.Dense))
    return keras.Model(network.inputs[0], [*(layer.input for layer in hidden), last.output])


def _cut(state: Any, architecture: Architecture) -> list[State]:
    """The state in two pieces: all the small arrays, and the large one.

    An update for each array is slow to compile, and XLA spreads a single one over threads, which
    costs more than it saves.
    """
    sizes = [architecture.layers[0].size, math.prod(architecture.shapes[LARGE]), -1]
    before, large, after = tf.split(state, sizes, axis=1)
    return [tuple(tf.unstack(piece)) for piece in (tf.concat([before, after], 1), large)]


def _joined(pieces: list[State], architecture: Architecture) -> Any:
    small, large = map(tf.stack, pieces)
    before = architecture.layers[0].size
    return tf.concat([small[:, :before], large, small[:, before:]], 1)


def _weights(pieces: list[State], architecture: Architecture) -> list[Any]:
    (small, *_), (large, *_) = pieces
    shapes = architecture.shapes
    large = tf.reshape(large, shapes.pop(LARGE))
    weights = _split(small, shapes)
    weights.insert(LARGE, large)
    return weights


def _in_pieces(arrays: list[Any]) -> list[Any]:
    small = [tf.reshape(array, [-1]) for array in arrays]
    large = small.pop(LARGE)
    return [tf.concat(small, 0), large]


def _split(flat: Any, shapes: list[tuple[int, ...]]) -> list[Any]:
    ends = np.cumsum([math.prod(shape) for shape in shapes], dtype=int)
    return [
        tf.reshape(flat[end - math.prod(shape) : end], shape)
        for end, shape in zip(ends, shapes, strict=True)
    ]


def _stay_off(sleepers: list[Any], signals: list[Any]) -> Any:
    """Whether no sleeping unit fires on what the dense layers are given."""
    quiet = tf.constant(True)
    for signal, kernel, bias in zip(signals, sleepers[::2], sleepers[1::2], strict=True):
        quiet &= ~tf.reduce_any(tf.reduce_max(signal @ kernel, axis=0) + bias > 0)
    return quiet


def _update(state: State, gradient: Any, step: Any, rate: Any, taken: Any) -> State:
    """Keras' Adam rule on tensors, as its ``stateless_apply`` refuses to run on TensorFlow.

    ``taken`` is 1, or 0 to leave the state as it is. XLA flushes denormal numbers to zero, so the
    fading moments of idle units cost nothing extra.
    """
    step = tf.cast(step, tf.float32)
    alpha = rate * tf.sqrt(1 - _ADAM.beta_2**step) / (1 - _ADAM.beta_1**step)
    weight, mean, square = state
    mean += (gradient - mean) * (taken * (1 - _ADAM.beta_1))
    square += (tf.square(gradient) - square) * (taken * (1 - _ADAM.beta_2))
    weight -= mean * (taken * alpha) / (tf.sqrt(square) + _ADAM.epsilon)
    return weight, mean, square
