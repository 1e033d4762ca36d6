import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.neighbors import KNeighborsRegressor

import geomodels as gm
from geomodels.models.folds import dataset_splits
from geomodels.models.metrics import score


def test_metrics_against_a_worked_example():
    assert score([10, 20, 30], [12, 18, 33]) == pytest.approx(
        {"r": 0.970725, "r2": 0.915, "rmse": 2.380476, "mae": 7 / 3, "mape": 40 / 3}, rel=1e-5
    )


def test_a_zero_strength_counts_in_every_metric_but_mape():
    metrics = score([0, 10], [4, 11])
    assert (metrics["mape"], metrics["mae"]) == pytest.approx((10, 2.5))
    assert np.isnan(score([0, 0], [1, 2])["mape"])


@pytest.mark.parametrize("folds", [2, 5, 26])
def test_every_row_is_held_out_once_and_no_mix_is_parted(folds):
    data = gm.example("mortar")
    splits = dataset_splits(data, folds)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(130))
    assert all(set(data.mix[train]).isdisjoint(data.mix[test]) for train, test in splits)


def test_leaving_out_each_mortar_gives_the_known_error_of_the_mean():
    result = gm.cross_validate(DummyRegressor(), gm.example("mortar").at_age(28), folds=26)
    assert result.metrics["rmse"] == pytest.approx(6.79, abs=0.005)
    assert result.predictions == pytest.approx(result.baseline)


def test_holding_out_rows_flatters_a_model_that_only_remembers():
    data = gm.example("mortar")
    data = data.with_inputs([name for name, c in data.columns.items() if c.family != "age"])
    rows, mixes = (gm.cross_validate(KNeighborsRegressor(1), data, by=b) for b in ("row", "mix"))
    assert rows.metrics["rmse"] < 0.6 * mixes.metrics["rmse"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"folds": 27}, "the table has 26"),
        ({"folds": 1}, "2 or more"),
        ({"by": "study"}, "no study column"),
        ({"by": "cube"}, "by must be"),
    ],
)
def test_impossible_folds_are_refused(options, cause):
    with pytest.raises(gm.InputError, match=cause):
        gm.cross_validate(DummyRegressor(), gm.example("mortar"), **options)
