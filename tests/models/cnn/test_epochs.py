"""The compiled trainer against plain Keras."""

from dataclasses import replace

import keras
import numpy as np
import pytest

import geomodels as gm
from geomodels.models.cnn import compiled_steps, keras_model
from geomodels.models.cnn.adam_state import PADDING, Descent
from geomodels.models.cnn.awake_units import AwakeUnits
from geomodels.models.cnn.parallel_fits import advance
from geomodels.models.folds import dataset_splits

PAPER = gm.CNN(preset="paper").settings()


def plain_keras(inputs, weights, settings):
    """The paper's network, written out as a Keras user would."""
    model = keras.Sequential(
        [
            keras.Input((inputs, 1)),
            keras.layers.Conv1D(32, 6, activation="relu"),
            keras.layers.Flatten(),
            keras.layers.Dense(128, activation="relu"),
            keras.layers.Dense(64, activation="relu"),
            keras.layers.Dense(1, activation=settings.output),
        ]
    )
    model.set_weights(weights)
    model.compile(keras.optimizers.Adam(settings.learning_rate), settings.loss)
    return model


def assert_same(first, second):
    for ours, theirs in zip(first.weights, second.weights, strict=True):
        for a, b in zip(ours, theirs, strict=True):
            np.testing.assert_array_equal(a, b)


def test_the_paper_preset_is_the_papers():
    assert (PAPER.learning_rate, PAPER.batch_size) == (0.01, 32)
    assert (PAPER.loss, PAPER.output) == ("binary_crossentropy", "sigmoid")
    assert (PAPER.early_stopping, PAPER.networks) == (False, 1)
    assert PAPER.architecture(10).size == 224 + 20_608 + 8_256 + 65


@pytest.mark.parametrize(
    "settings", [{"preset": "paper"}, {"loss": "mse"}, {"loss": "huber"}], ids=str
)
def test_uneven_folds_with_short_last_batches_follow_plain_keras(mortar, monkeypatch, settings):
    model = gm.CNN(**settings, networks=1, early_stopping=False)
    fits = [model.start(mortar.take(np.arange(rows))) for rows in (97, 75, 64)]
    starts = [fit.trainings[0]._descent.weights() for fit in fits]
    seen, run = {}, Descent.run

    def recording(descent, batches):
        seen[descent] = batches, run(descent, batches)
        return seen[descent][1]

    monkeypatch.setattr(Descent, "run", recording)
    advance(fits, 4)

    for fit, start, sizes in zip(
        fits, starts, ([32] * 3 + [1], [32, 32, 11], [32] * 2), strict=True
    ):
        descent = fit.trainings[0]._descent
        padded, losses = seen[descent]
        batches = [batch[batch != PADDING] for batch in padded]
        assert [len(batch) for batch in batches] == sizes * 4
        assert sorted(np.concatenate(batches[: len(sizes)])) == list(range(sum(sizes)))
        reference = plain_keras(7, start, model.settings())
        for rows, loss in zip(batches, losses, strict=True):
            reference.reset_metrics()
            expected = reference.train_on_batch(descent.x[rows, :, None], descent.y[rows])
            assert loss / len(rows) == pytest.approx(float(expected), rel=1e-4)
        for ours, theirs in zip(fit.ensemble().weights[0], reference.get_weights(), strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("model", [gm.CNN(preset="paper", epochs=90), gm.CNN(epochs=45)], ids=str)
def test_a_fold_is_the_same_alone_in_a_stack_and_in_any_chunks(mortar, model):
    parts = [mortar.take(train) for train, _ in dataset_splits(mortar, 3)]
    poisoned = replace(parts[1], y=parts[1].y * 1000)
    alone = model.fit_dataset(parts[0]).ensemble_
    assert_same(alone, model.fit_each(parts)[0].ensemble_)
    assert_same(alone, model.fit_each([poisoned, parts[0]])[1].ensemble_)

    chunked = model.start(parts[0])
    for epoch in (1, 2, 13, 14, 40, model.epochs):
        advance([chunked], epoch)
        chunked.ensemble()
    assert_same(alone, chunked.ensemble())


def partly_dead():
    """Rows, and a network in which all but 14 kernels and 20 units of each layer are off."""
    rng = np.random.default_rng(0)
    x, y = rng.random((64, 7), np.float32), rng.random(64, np.float32)
    weights = [array.copy() for array in keras_model.initial_weights(PAPER.architecture(7), rng)]
    for bias, alive in zip(weights[1:6:2], (14, 20, 20), strict=True):
        bias[rng.permutation(len(bias))[alive:]] = -5
    return weights, x, y


def assert_same_state(thinned, whole):
    """The weights, and both of Adam's moments."""
    thinned._put_back()
    whole._put_back()
    np.testing.assert_allclose(thinned._whole[0], whole._whole[0], atol=1e-4)
    np.testing.assert_allclose(thinned._whole[1:], whole._whole[1:], rtol=1e-2, atol=1e-7)


def test_resting_idle_units_changes_no_weight():
    weights, x, y = partly_dead()
    batches = np.random.default_rng(0).integers(64, size=(12, 32))
    whole, thinned = (Descent(PAPER.architecture(7), PAPER, weights, x, y) for _ in range(2))
    for descent in (whole, thinned):  # as if every unit had once had a gradient
        descent._whole[2] = 1e-3
        descent._take_up(descent.awake)

    expected = whole.run(batches)
    thinned.run(batches[:6])
    thinned.rest_idle_units()
    losses = thinned.run(batches[6:])

    assert (thinned.awake.shape.kernels, thinned.awake.shape.dense) == (16, (32, 32))
    np.testing.assert_allclose(losses, expected[6:], rtol=1e-5)
    assert_same_state(thinned, whole)
    np.testing.assert_allclose(thinned._whole[2].min(), 1e-3 * 0.999**12, rtol=1e-5)


@pytest.mark.parametrize("layer", [1, 2])
def test_a_sleeping_unit_learns_from_the_very_batch_on_which_it_fires(layer):
    weights, x, y = partly_dead()
    x *= 5
    shape, rng = PAPER.architecture(7), np.random.default_rng(0)
    awake = AwakeUnits.needed(shape, weights, [0 * array for array in weights], x)
    kernel, bias = weights[2 * layer : 2 * layer + 2]
    unit = awake.masks[layer].argmin()
    kernel[:, unit], bias[unit] = 1, -0.5
    x[:32] = 0  # the unit is off on these rows, and fires on the others
    batches = np.vstack([rng.integers(32, size=(2, 32)), rng.integers(32, 64, size=(3, 32))])
    whole, thinned = (Descent(shape, PAPER, weights, x, y) for _ in range(2))
    thinned._take_up(awake)
    assert not thinned.awake.masks[layer][unit]

    np.testing.assert_allclose(thinned.run(batches), whole.run(batches), rtol=1e-4)

    assert thinned.awake.masks[layer][unit]
    assert thinned.weights()[2 * layer + 1][unit] != -0.5
    assert_same_state(thinned, whole)


def test_a_unit_that_still_fires_does_not_sleep_for_being_at_rest():
    rng = np.random.default_rng(0)
    shape = PAPER.architecture(7)
    weights = keras_model.initial_weights(shape, rng)
    weights[1][:] = weights[3][:] = 5
    descent = Descent(shape, PAPER, weights, rng.random((64, 7), np.float32), np.zeros(64))
    descent.rest_idle_units()
    assert descent.awake.shape == shape


def test_a_network_without_hidden_dense_layers_trains(mortar):
    model = gm.CNN(preset="paper", dense=(), epochs=2).fit_dataset(mortar)
    assert [array.shape for array in model.ensemble_.weights[0]][2:] == [(64, 1), (1,)]


def test_idle_moments_never_become_denormal():
    shape, room = PAPER.architecture(7), compiled_steps.capacity(32)
    state = np.zeros((3, shape.size), np.float32)
    state[1:] = 1.3e-38
    batches = np.zeros((room, 32, 9), np.float32)
    batches[..., 7:] = 0.5, 1
    run = compiled_steps.compiled(shape, shape, PAPER.loss, 32)
    after, _, taken = run(state, np.zeros(0, np.float32), batches, np.int32([room, 0]), 0.01)
    moments = np.abs(after.numpy()[1:])
    assert taken == room
    assert ((moments == 0) | (moments >= np.finfo(np.float32).tiny)).all()
