import numpy as np
import pytest

from geomodels.models.conformal import conformal_band, conformal_quantile


def test_a_band_is_the_prediction_give_or_take_a_ranked_error_and_never_below_zero():
    errors = [1, -2, 3, -4, 5, -6, 7, -8, 9]  # at 80%, the (9 + 1) × 0.8 = 8th smallest
    band = conformal_band([30, 5, -2], errors, 0.8)
    assert np.array(band).tolist() == [[30, 5, 0], [22, 0, 0], [38, 13, 8]]


def test_the_conformal_quantile_covers_what_it_promises():
    draws = np.abs(np.random.default_rng(0).standard_t(3, (4000, 20)))
    covered = [row[0] <= conformal_quantile(row[1:], 0.9) for row in draws]
    assert np.mean(covered) == pytest.approx(0.9, abs=0.015)
