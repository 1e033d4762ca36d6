"""Ticks that mean something, and have room."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.charts import cnn, theme
from geomodels.charts.taylor import taylor


@pytest.fixture(scope="module")
def mortar():
    return gm.example("mortar")


@pytest.mark.parametrize(("folds", "step"), [([2], 1), ([2, 3], 1), ([2, 15], 2), ([2, 30], 5)])
def test_folds_are_ticked_at_whole_numbers(mortar, folds, step):
    scores = pd.DataFrame({"folds": folds, "epochs": 50, "inputs": "G1", "rmse": 4.0})
    assert cnn.against_folds(scores, "rmse", "", mortar).layout.xaxis.dtick == step


def test_the_loss_axes_have_few_round_ticks(mortar):
    loss = np.array([[1.1], [0.3], [0.04]])
    report = SimpleNamespace(epochs=np.array([1, 2, 3]), training_loss=loss, validation_loss=loss)
    layout = cnn.losses(report, "Squared error", mortar).layout
    assert layout.xaxis.tickvals == (1, 2)
    assert layout.yaxis.tickvals == (0.05, 0.1, 0.2, 0.5, 1)


def test_a_logarithmic_axis_of_any_reach_has_room_for_its_ticks():
    rng = np.random.default_rng(0)
    for low, decades in zip(rng.uniform(-9, 3, 300), rng.uniform(0.85, 5, 300) ** 2, strict=True):
        ticks = np.log10(theme.log_ticks([10**low, 10 ** (low + decades), np.nan, 0]))
        assert len(ticks) >= 2
        assert np.diff(ticks).min() / decades > 0.09


def test_taylors_half_circle_has_no_negative_spread(mortar):
    against = SimpleNamespace(predictions=-mortar.y.to_numpy(), metrics={"r": -1.0})
    found = SimpleNamespace(
        ranking=["Wrong"], scores={"Wrong": SimpleNamespace(validation=against)}
    )
    axis = taylor(found, mortar).layout.xaxis
    assert axis.tickvals[0] < 0
    assert [float(text) for text in axis.ticktext] == np.abs(axis.tickvals).tolist()
