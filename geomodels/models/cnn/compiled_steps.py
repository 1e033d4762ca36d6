"""Many of Keras' training steps in one compiled call."""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import keras
import tensorflow as tf

from geomodels.models.cnn.architecture import Architecture
from geomodels.models.cnn.keras_model import WindowedConv1D, build, row_losses

State = tuple[list[Any], list[Any], list[Any]]  # the weights, and Adam's two moments of each
_TRACING = threading.Lock()


def capacity(batch_size: int) -> int:
    """The most steps that one call takes."""
    return min(256, max(1, 8192 // batch_size))


def compiled(architecture: Architecture, loss: str, batch_size: int) -> Callable[..., Any]:
    """``run(state, x, y, present, steps, done, rate)``, which gives the new state and the losses.

    ``state`` has three rows: all the weights, and Adam's two moments of each. ``x``, ``y`` and
    ``present`` hold `capacity` batches, of which the first ``steps`` are used;
    ``present`` is 0 on the rows that pad a short batch. No shape depends on the number of rows
    and the function holds no state, so all folds and threads share one compilation.
    """
    with _TRACING:
        return _trace(architecture, loss, batch_size)


@lru_cache(maxsize=64)
def _trace(architecture: Architecture, loss: str, batch_size: int) -> Callable[..., Any]:
    model, adam = build(architecture, WindowedConv1D), keras.optimizers.Adam()
    room = capacity(batch_size)
    shapes = architecture.shapes

    def run(flat: Any, x: Any, y: Any, present: Any, steps: Any, done: Any, rate: Any) -> Any:
        def step(i: Any, state: State, losses: Any) -> tuple[Any, State, Any]:
            with tf.GradientTape() as tape:
                tape.watch(state[0])
                outputs, _ = model.stateless_call(state[0], [], x[i])
                total = tf.reduce_sum(row_losses(loss, y[i][:, None], outputs) * present[i])
                mean = total / tf.reduce_sum(present[i])
            state = _update(adam, state, tape.gradient(mean, state[0]), done + i + 1, rate)
            return i + 1, state, tf.where(tf.range(room) == i, total, losses)

        start = 0, tuple(_split(part, shapes) for part in tf.unstack(flat)), tf.zeros(room)
        _, state, losses = tf.while_loop(lambda i, *_: i < steps, step, start)
        joined = tf.concat([tf.reshape(array, [-1]) for part in state for array in part], 0)
        return tf.reshape(joined, flat.shape), losses

    state, rows = tf.TensorSpec((3, architecture.size)), tf.TensorSpec((room, batch_size))
    inputs, count = tf.TensorSpec((*rows.shape, architecture.inputs)), tf.TensorSpec((), tf.int32)
    function = tf.function(run, autograph=False, jit_compile=True)
    return function.get_concrete_function(
        state, inputs, rows, rows, count, count, tf.TensorSpec(())
    )


def _split(flat: Any, shapes: list[tuple[int, ...]]) -> list[Any]:
    parts = tf.split(flat, [math.prod(shape) for shape in shapes])
    return [tf.reshape(part, shape) for part, shape in zip(parts, shapes, strict=True)]


def _update(adam: Any, state: State, gradients: list[Any], step: Any, rate: Any) -> State:
    """Keras' Adam rule on tensors, as its ``stateless_apply`` refuses to run on TensorFlow.

    XLA flushes denormal numbers to zero, so the fading moments of idle units cost nothing extra.
    """
    step = tf.cast(step, tf.float32)
    alpha = rate * tf.sqrt(1 - adam.beta_2**step) / (1 - adam.beta_1**step)
    new: State = ([], [], [])
    for weight, mean, square, gradient in zip(*state, gradients, strict=True):
        mean += (gradient - mean) * (1 - adam.beta_1)
        square += (tf.square(gradient) - square) * (1 - adam.beta_2)
        weight -= mean * alpha / (tf.sqrt(square) + adam.epsilon)
        for part, value in zip(new, (weight, mean, square), strict=True):
            part.append(value)
    return new
