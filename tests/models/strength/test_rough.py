from dataclasses import replace

import numpy as np
import pytest

import geomodels as gm
from geomodels.models.strength import fitting
from tests.models.strength.tables import cliffs, lab


@pytest.fixture(scope="module")
def rough():
    return gm.StrengthModel().fit_roughly(cliffs(500))


def test_the_mixes_that_size_its_band_play_no_part_in_its_predictions(rough):
    data, held = rough.data_, rough.validation_.held_out
    assert held.sum() == len(data) // 5
    assert not set(data.mix[held]) & set(data.mix[~held])
    assert rough.validation_.predictions[held] == pytest.approx(rough.predict(data.X[held]))

    X, y = data.X.copy(), data.y.copy()
    X[held], y[held] = 3 * X[held], y[held] + 40
    spoilt = gm.StrengthModel().fit_roughly(replace(data, X=X, y=y))
    assert (spoilt.predict(data.X) == rough.predict(data.X)).all()
    assert (spoilt.multipliers_ != rough.multipliers_).any()


def test_its_error_and_band_hold_for_new_mixes(rough):
    new = cliffs(1000, seed=1)
    predicted, low, high = rough.predict_band(new.X)
    assert np.mean((low <= new.y) & (new.y <= high)) == pytest.approx(0.9, abs=0.06)
    error = np.sqrt(np.mean((predicted - new.y) ** 2))
    assert rough.validation_.metrics["rmse"] == pytest.approx(error, rel=0.25)


def test_a_smaller_table_gives_more_folds_until_a_hundred_mixes_size_its_band():
    validation = gm.StrengthModel().fit_roughly(cliffs(150)).validation_
    assert np.bincount(validation.fold[validation.held_out]).tolist() == [30, 30, 30, 30]


def test_it_learns_from_a_bounded_part_and_only_where_mixes_can_be_spared(monkeypatch):
    monkeypatch.setattr(fitting, "ROUGH_ROWS", 50)
    model = gm.StrengthModel().fit_roughly(cliffs(400))
    assert (len(model.process_.sites), model.validation_.held_out.sum()) == (50, 100)
    assert gm.StrengthModel().fit_roughly(lab(70, (7, 28))) is None
    assert gm.StrengthModel().fit_roughly(lab(20, tuple(range(1, 11)))) is None
