import numpy as np
import pytest

import geomodels as gm
from geomodels.models.cnn.tasks import train
from geomodels.progress import duration, finish
from geomodels.serialization import pack, unpack


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_live_training_gives_what_the_api_gives(mortar, preset):
    model = gm.CNN(preset=preset, epochs=40, networks=2)
    _, *updates = train(model, mortar, folds=3)
    last = updates[-1]
    expected = gm.cross_validate(model, mortar, folds=3).predictions
    np.testing.assert_allclose(last.model.validation_.predictions, expected)
    np.testing.assert_array_equal(
        last.model.predict(mortar.X), model.fit_dataset(mortar).predict(mortar.X)
    )
    assert last.fraction == 1
    assert last.result.validation_loss.shape == (len(updates), 3)
    assert (last.result.training_loss[-1] < last.result.training_loss[0]).all()


def test_a_stopped_run_keeps_a_model_with_the_error_of_its_own_epoch(mortar):
    updates = list(train(gm.CNN(epochs=30, networks=1), mortar, folds=3))
    kept = unpack(pack(updates[4]))
    short = gm.CNN(epochs=int(kept.result.epochs[-1]), networks=1)
    expected = gm.cross_validate(short, mortar, folds=3).predictions
    np.testing.assert_allclose(kept.model.validation_.predictions, expected)
    np.testing.assert_array_equal(
        kept.model.predict(mortar.X), short.fit_dataset(mortar).predict(mortar.X)
    )


def test_row_folds_never_set_the_models_band(mortar):
    last = finish(train(gm.CNN(epochs=3, networks=1), mortar, folds=4, by="row"))
    assert last.result.validation.by == "row"
    band = last.model.validation_
    assert all(len(set(band.fold[band.mix == mix])) == 1 for mix in band.mix)


def test_a_dead_network_is_reported_and_not_kept(mortar):
    last = finish(train(gm.CNN(preset="paper", learning_rate=5.0, epochs=30), mortar, folds=2))
    assert (last.result.health, last.result.fold_health) == ("dead", ["dead", "dead"])
    assert last.model is None


@pytest.mark.parametrize(("seconds", "text"), [(0.2, "1 s"), (600, "10 min"), (9000, "2.5 h")])
def test_duration(seconds, text):
    assert duration(seconds) == text
