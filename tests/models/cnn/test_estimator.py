import subprocess
import sys
from dataclasses import replace

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from sklearn.exceptions import ConvergenceWarning

import geomodels as gm
from geomodels.models.cnn.tasks import keras_file
from geomodels.progress import finish


def test_the_default_learns_the_mortars_and_stops_early(mortar):
    result = gm.cross_validate(gm.CNN(networks=2), mortar, folds=3)
    assert result.metrics["rmse"] < 0.85 * result.baseline_metrics["rmse"]
    assert max(gm.CNN().fit(mortar.X, mortar.y).ensemble_.epochs) < 500


def test_early_stopping_watches_whole_mixes_and_each_once(mortar):
    numbered = replace(mortar, y=pd.Series(pd.factorize(mortar.mix)[0], dtype=float))
    watched = []
    for training in gm.CNN().start(numbered).trainings:
        mixes = set(training._watched[1])
        assert mixes.isdisjoint(training._descent.y)
        watched += mixes
    assert len(watched) == len(set(watched)) == 26


def test_held_out_strengths_reach_neither_scaling_nor_stopping(mortar):
    model = gm.CNN(epochs=20, networks=1)
    honest = gm.cross_validate(model, mortar, folds=2)
    first = honest.fold == 0
    changed = gm.cross_validate(model, replace(mortar, y=mortar.y + 50 * first), folds=2)
    np.testing.assert_array_equal(changed.predictions[first], honest.predictions[first])


def test_only_the_paper_preset_is_capped_at_the_training_range():
    x = np.linspace(0, 1, 60)[:, None]
    beyond = {
        preset: gm.CNN(preset=preset, epochs=150).fit(x, 20 + 30 * x[:, 0]).predict([[1.3]])[0]
        for preset in ("default", "paper")
    }
    assert beyond["paper"] <= 50
    assert beyond["default"] == pytest.approx(59, abs=3)


def test_a_named_setting_overrides_the_preset():
    settings = gm.CNN(preset="paper", learning_rate=0.003, dense=[16]).settings()
    assert (settings.learning_rate, settings.loss) == (0.003, "binary_crossentropy")
    assert settings.architecture(4).shapes == [(4, 1, 32), (32,), (32, 16), (16,), (16, 1), (1,)]


def test_an_input_that_never_varied_has_no_effect(mortar):
    X = mortar.X.assign(**{mortar.X.columns[1]: 0.1})
    model = gm.CNN(epochs=3).fit(X, mortar.y)
    np.testing.assert_array_equal(model.predict(mortar.X), model.predict(X))


@pytest.mark.parametrize(
    "setting",
    [
        {"preset": "best"},
        {"epochs": 0},
        {"epochs": 2.5},
        {"batch_size": -1},
        {"kernels": 10**6},
        {"width": "6"},
        {"dense": 64},
        {"dense": (64, 0)},
        {"learning_rate": float("nan")},
        {"loss": "hinge"},
        {"scaling": "log"},
        {"networks": 0},
    ],
    ids=str,
)
def test_a_bad_setting_is_refused_by_name(mortar, setting):
    with pytest.raises(gm.InputError, match=next(iter(setting))):
        gm.CNN(**setting).fit(mortar.X, mortar.y)


def test_a_huge_network_is_refused(mortar):
    with pytest.raises(gm.InputError, match="weights"):
        gm.CNN(dense=(2048, 2048, 2048)).fit(mortar.X, mortar.y)


@pytest.mark.parametrize(
    ("settings", "word"),
    [
        ({"preset": "paper", "learning_rate": 5.0}, "dead"),
        ({"learning_rate": 1e12}, "diverged"),
        ({"learning_rate": 1e12, "early_stopping": False}, "diverged"),
        ({"learning_rate": 50.0}, "diverged|dead"),
    ],
    ids=str,
)
def test_a_failed_network_is_reported(mortar, settings, word):
    model = gm.CNN(epochs=30, **settings)
    with pytest.raises(gm.InputError, match=word):
        model.fit(mortar.X, mortar.y)
    with pytest.warns(ConvergenceWarning, match=word):
        assert np.isfinite(gm.cross_validate(model, mortar, folds=2).predictions).all()


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_keras_file_takes_raw_inputs_and_agrees_in_mpa(mortar, tmp_path, preset):
    X = mortar.X.copy()
    X.iloc[::7, 1] = np.nan
    model = gm.CNN(preset=preset, epochs=20).fit(X, mortar.y)
    path = tmp_path / "cnn.keras"
    assert model.to_keras().layers[-1].name == "strength_mpa"
    path.write_bytes(finish(keras_file(model.ensemble_)).result.tobytes())
    strength = keras.saving.load_model(path).predict(X.to_numpy(), verbose=0)
    np.testing.assert_allclose(strength[:, 0], model.predict(X), rtol=0, atol=1e-4)


def test_the_keras_file_reads_categories_as_text(mortar, tmp_path):
    numbers = mortar.X.iloc[:, -4:]
    X = numbers.assign(Mould=np.resize(["cube", "cylinder", "prism ≥ 40"], len(mortar)))
    shrinkage = gm.Property("shrinkage", "Shrinkage", "µm/m")
    model = gm.CNN(epochs=20, networks=2).fit(X, mortar.y, target=shrinkage)
    model.to_keras().save(tmp_path / "cnn.keras")
    X.loc[:3, "Mould"] = "unseen"
    text = tf.constant(X[["Mould"]].to_numpy(object))
    inputs = {"numbers": numbers.to_numpy(), "categories": text}
    strength = keras.saving.load_model(tmp_path / "cnn.keras").predict(inputs, verbose=0)
    np.testing.assert_allclose(strength[:, 0], model.predict(X), rtol=0, atol=1e-4)


def test_a_saved_model_predicts_without_keras(mortar, tmp_path):
    model = gm.CNN(epochs=5, networks=2).fit(mortar.X, mortar.y)
    gm.save(model, tmp_path / "cnn.geomodel")
    script = f"""
import sys
import geomodels as gm, geomodels.ui.cnn.studies
model = gm.load({str(tmp_path / "cnn.geomodel")!r})
print(model.predict_interval(model.data_.X)[1][0])
assert not {{"keras", "tensorflow"}} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert float(printed) == pytest.approx(model.predict_interval(mortar.X)[1][0])
