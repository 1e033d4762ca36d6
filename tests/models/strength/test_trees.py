import numpy as np
import pytest

import geomodels as gm
from geomodels.models.strength import shares
from geomodels.models.strength.fitting import Fitting
from geomodels.models.strength.ramps import LEAST_REACH
from geomodels.models.strength.tasks import fit_default
from geomodels.models.strength.trees import Grower
from geomodels.serialization import pack, unpack
from tests.models.strength.tables import cliffs, lab


@pytest.fixture(scope="module")
def stages():
    return [update.model for update in fit_default(cliffs(90))]


def test_trees_help_on_thresholds_and_are_left_out_of_a_tidy_series():
    fitting, new = Fitting(cliffs(200), 0), cliffs(500, seed=1)
    alone, helped = (fitting.process(set(), trees=trees) for trees in (False, True))
    errors = [np.std(new.y - process.predict(new.X)[0]) for process in (alone, helped)]
    assert errors[1] < errors[0]
    assert Fitting(lab(70, (7, 28), noise=0.2), 0).process(set()).trees is None


def test_a_quick_model_comes_first_and_each_has_its_own_errors(stages):
    quick, refined = stages
    assert quick.process_.trees is None
    assert refined.process_.trees is not None
    nested = gm.cross_validate(gm.StrengthModel(), refined.data_)
    assert refined.validation_.predictions == pytest.approx(nested.predictions)
    assert quick.validation_.predictions != pytest.approx(nested.predictions)


def test_trees_are_stored_and_predict_a_mix_alike_in_any_company(stages):
    model, X = stages[-1], cliffs(300, seed=2).X
    assert (np.array(unpack(pack(model)).predict_band(X)) == model.predict_band(X)).all()
    assert model.predict(X.iloc[[217]]) == pytest.approx(model.predict(X)[217], rel=1e-9)


def test_a_threshold_becomes_a_ramp_without_a_step_or_a_kink_and_ages_stay_apart():
    x = np.linspace(0, 1, 61).repeat(2)[:, None]
    knot, mix = np.tile([0, 1], 61), np.arange(61).repeat(2)
    y = 10 + 20 * (x[:, 0] > 0.505) + 5 * knot
    forest = Grower(x, knot, y, mix, np.ones(122), seed=0).forest(knots=3)
    curves = forest.at_knots(np.linspace(0, 1, 2001)[:, None])
    assert curves[[400, 1600]] == pytest.approx(np.array([[10, 15, 15], [30, 35, 35]]), abs=0.3)
    slopes = np.diff(curves[:, 0]) * 2000
    assert slopes.max() < 1.5 * 20 / LEAST_REACH
    assert np.abs(np.diff(slopes)).max() < 0.1 * slopes.max()


def test_held_out_errors_are_those_of_fitting_again():
    rng = np.random.default_rng(0)
    root, y, fold = rng.normal(size=(12, 12)), rng.normal(size=12), np.arange(12) % 3
    covariance, rest = root @ root.T + np.eye(12), fold != 1
    again = covariance[~rest][:, rest] @ np.linalg.solve(covariance[rest][:, rest], y[rest])
    errors = shares.held_out_errors(np.linalg.inv(covariance), y, fold)
    assert errors[~rest] == pytest.approx(y[~rest] - again)


def test_a_share_follows_many_mixes_and_stays_near_the_usual_one_for_few():
    own, partner = np.random.default_rng(0).normal(size=(2, 20_000)) * [[1], [2]]
    assert shares.partner_share(own, partner, 0.9, 20_000) == pytest.approx(1 / 5, abs=0.01)
    assert shares.partner_share(own, partner, 0.9, 3) == pytest.approx(0.76, abs=0.01)
