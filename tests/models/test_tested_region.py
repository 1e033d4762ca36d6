import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.columns.schema import describe, find
from geomodels.models.tested_region import Support


def mortar_with(**changes):
    """The paper's reference mix M4 at 28 days, changed."""
    data = gm.example("mortar")
    mix = data.X[(data.mix == "M4") & (data.age == 28)]
    return mix.assign(**{find(data.columns, q): value for q, value in changes.items()})


@pytest.mark.parametrize(
    ("changes", "far"),
    [
        ({}, False),
        ({"limestone": 0.3}, False),
        ({"molarity": 5.0, "age": 10.0}, False),
        *(({"activator_binder": ratio}, False) for ratio in (0.475, 0.485, 0.512)),
        ({"limestone": 0.4, "molarity": 8.0}, True),
        ({"limestone": 0.2, "molarity": 14.0}, True),
        ({"molarity": 15.0}, True),
        ({"age": 90.0}, True),
    ],
)
def test_only_the_arms_of_a_one_factor_series_are_supported(changes, far):
    data = gm.example("mortar")
    support = Support(data.X, data.columns)
    assert (support.remoteness(mortar_with(**changes))[0] > 1) == far


def test_the_nearest_mixes_differ_and_are_of_the_nearest_age():
    data = gm.example("mortar")
    rows = Support(data.X, data.columns).nearest(mortar_with(limestone=0.25, age=6.0), 3)[0]
    assert data.mix[rows].tolist() == ["M2", "M3", "M1"]
    assert data.age[rows].tolist() == [7, 7, 7]


@pytest.mark.parametrize("inputs", [2, 6, 20])
def test_a_scattered_design_supports_its_like_but_not_a_broken_correlation(inputs):
    values = np.random.default_rng(inputs).uniform(size=(400, inputs))
    values[:, 1:] = 0.8 * values[:, :1] + 0.2 * values[:, 1:]
    table = pd.DataFrame(values).add_prefix("q")
    support = Support(table[:200], describe(table))
    assert support.remoteness(table[:200]) == pytest.approx(0, abs=1e-5)
    assert np.mean(support.remoteness(table[200:]) <= 1) > 0.9
    assert support.remoteness(table.quantile([0.1]).assign(q0=0.9))[0] > 1
