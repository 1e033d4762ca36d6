import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.evaluation.forecast import LINE, Forecast, early_tests, fit_forecast, forecastable
from geomodels.progress import finish
from geomodels.serialization import pack, unpack


def lab(early, late):
    """Made-up mixes, each tested at 7 and 28 days."""
    count = len(early)
    mix, age = np.tile(np.arange(count), 2), pd.Series(np.repeat([7.0, 28.0], count))
    X = pd.DataFrame({"dose": mix.astype(float), "age_days": age})
    return gm.Dataset(X, pd.Series([*early, *late], dtype=float), pd.Series(mix), age=age)


@pytest.mark.parametrize(("age", "rmse"), [(1, 2.45), (3, 2.12), (7, 1.67), (14, 0.96)])
def test_the_mortars_lines_have_their_known_errors(age, rmse):
    forecast = Forecast.by_line(gm.example("mortar"), [age])
    assert forecast.line_validation.metrics["rmse"] == pytest.approx(rmse, rel=0.06)


def test_replicates_are_averaged_and_specimens_are_never_paired_across_kinds():
    rows = [
        (mix, kind, age, mix + strength)
        for mix in range(6)
        for kind, age, strength in [
            ("cube", 7, 10),
            ("cube", 7, 12),
            ("cube", 28, 20),
            ("cylinder", 28, 15),
        ]
    ]
    table = pd.DataFrame(rows, columns=["mix", "specimen", "age_days", "y"])
    data = gm.Dataset(
        table[["specimen", "age_days"]], table["y"], table["mix"], age=table["age_days"]
    )
    pairs = early_tests(data, [7])
    assert pairs.X.iloc[:, 0].tolist() == [11, 12, 13, 14, 15, 16]
    assert pairs.y.tolist() == [20, 21, 22, 23, 24, 25]


def test_only_ages_with_enough_paired_mixes_are_offered():
    assert forecastable(lab(range(6), range(6))) == {28: [7]}
    assert forecastable(lab(range(5), range(5))) == {}
    assert forecastable(gm.example("mortar").at_age(28)) == {}
    with pytest.raises(gm.InputError, match="needs 6 mixes"):
        early_tests(lab(range(9), range(9)), [3, 7])


def test_gasvr_is_used_where_the_gain_bends_but_not_beyond_the_data():
    early = np.linspace(5, 40, 24)
    forecast = unpack(
        pack(finish(fit_forecast(lab(early, 50 - 45 * np.exp(-early / 9)), [7])).result)
    )
    inside, beyond = forecast.estimate({7: 15}), forecast.estimate({7: 70})
    assert (inside.method, inside.is_tested) == ("GA-SVR", True)
    assert inside.value == pytest.approx(50 - 45 * np.exp(-15 / 9), abs=0.3)
    assert (beyond.method, beyond.is_tested) == (LINE, False)


def test_the_line_is_used_where_the_gain_is_straight():
    early = np.linspace(5, 40, 8)
    estimate = finish(fit_forecast(lab(early, 1.3 * early + 2), [7])).result.estimate({7: 20})
    assert (estimate.method, estimate.value) == (LINE, pytest.approx(28))
    assert estimate.level == pytest.approx(8 / 9)


def test_the_band_covers_nine_new_mixes_in_ten():
    rng, covered = np.random.default_rng(0), []
    for _ in range(20):
        early = rng.uniform(10, 40, 240)
        late = 1.2 * early + 4 + rng.normal(0, 2, 240)
        forecast = Forecast.by_line(lab(early[:40], late[:40]), [7])
        errors = late[40:] - forecast.predict(early[40:, None], LINE)
        estimate = forecast.estimate({7: 25})
        covered.append(np.mean(np.abs(errors) <= estimate.high - estimate.value))
    assert 0.87 < np.mean(covered) < 0.95


def test_early_results_that_contradict_each_other_are_flagged():
    forecast = Forecast.by_line(gm.example("mortar"), [1, 14])
    assert forecast.estimate({1: 18, 14: 22}).is_tested
    assert not forecast.estimate({1: 22, 14: 7}).is_tested
    with pytest.raises(gm.InputError, match="at 1, 14 days"):
        forecast.estimate({1: 18})
