from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import geomodels as gm
from geomodels.chemistry.recipe import Recipe
from geomodels.design.optimiser import design
from geomodels.design.search.cure_choices import no_oven
from geomodels.models.tested_region import Support
from tests.design.surfaces import ASH, MOLARITY, NAOH, OVEN, PRICES, SILICATE, SLAG, Surface, carbon
from tests.shared import benchmark_table


def fitted(data):
    return gm.StrengthModel().fit_dataset(data), data


def with_columns(data, X):
    return replace(data, X=X)


@pytest.fixture(scope="module")
def concrete():
    return fitted(Surface(1).dataset(100))


@pytest.fixture(scope="module")
def mortar():
    return fitted(gm.example("mortar"))


def test_proposals_are_promised_supported_weighable_distinct_and_in_order(concrete):
    model, data = concrete
    mixes = gm.design_mix(model, data, strength=40, age=28, probability=0.9)
    assert list(mixes) == list(data.X)
    assert len(mixes) == 4
    assert (model.predict_interval(mixes, 0.8)[0] >= 40 - 1e-9).all()
    assert (Support(data.X, data.columns).remoteness(mixes) <= 1).all()
    assert Recipe(data.X).mixes(mixes).volume == pytest.approx(1, abs=0.02)
    assert (mixes * 2 == (mixes * 2).round()).all(axis=None)
    assert (np.diff(carbon(mixes)) >= 0).all()
    scaled = (mixes / (data.X.max() - data.X.min())).to_numpy()
    assert all(np.abs(scaled[i] - scaled[:i]).max(axis=1).min() > 0.2 for i in range(1, 4))
    pd.testing.assert_frame_equal(mixes, gm.design_mix(model, data, 40, 28))


def test_proposals_keep_their_promise_near_the_true_least_co2():
    chances, excesses = [], []
    for surface in map(Surface, range(6)):  # one lab's chance varies by about 0.1
        model, data = fitted(surface.dataset())
        target = data.y.median()
        top = gm.design_mix(model, data, target).head(1)
        chances.append(surface.chance(top, target)[0])
        excesses.append(carbon(top)[0] / surface.least_co2(target, 0.9))
    assert np.mean(chances) >= 0.85
    assert np.median(excesses) <= 1.1


def test_each_objective_wins_on_its_own_measure(concrete):
    best = {
        goal: design(*concrete, 35, objective=goal, materials=PRICES).outcomes.iloc[0]
        for goal in ("co2", "cost", "strength")
    }
    assert best["co2"].co2 < best["strength"].co2
    assert best["cost"].cost < best["co2"].cost
    assert best["strength"].promised > best["co2"].promised + 10


def test_a_margin_raises_the_target(concrete):
    found = design(*concrete, 30, margin=1.64 * 5)
    assert found.outcomes.promised[: found.count].min() >= 38.2


def test_limits_hold_after_rounding(concrete):
    limits = {"molarity": (None, 11.8), OVEN: 42.5, SLAG: (100.4, 150.6)}
    mixes = gm.design_mix(*concrete, 35, limits=limits)
    assert len(mixes)
    assert (mixes[MOLARITY] <= 11.8).all() and (mixes[OVEN] == 42.5).all()
    assert mixes[SLAG].between(100.4, 150.6).all()


def test_linked_columns_stay_consistent_and_can_be_locked(concrete):
    X = concrete[1].X.copy()
    X["SS/SH"], X["Total binder (kg/m3)"] = (X[SILICATE] / X[NAOH]).round(2), X[ASH] + X[SLAG]
    model, data = fitted(with_columns(concrete[1], X))
    mixes = gm.design_mix(model, data, 35, limits={"SS/SH": 2.5})
    assert len(mixes) and (mixes["SS/SH"] == 2.5).all()
    assert (mixes[SILICATE] / mixes[NAOH]).to_numpy() == pytest.approx(2.5, abs=0.006)
    assert mixes["Total binder (kg/m3)"].equals(mixes[ASH] + mixes[SLAG])


def test_a_better_ash_is_offered_but_never_chosen_for_the_user():
    data = Surface(2).dataset(90)
    is_rich = np.arange(90) < 35
    X = data.X.assign(**{"Ash CaO (%)": np.where(is_rich, 9.0, 2.0)})
    model, data = fitted(replace(with_columns(data, X), y=data.y + 40 * is_rich))
    assert set(gm.design_mix(model, data, 30)["Ash CaO (%)"]) == {2}
    target = design(model, data).most + 5
    strong = design(model, data, target)
    assert strong.count == 0 and strong.alternative <= 35
    assert set(gm.design_mix(model, data, target, like=strong.alternative)["Ash CaO (%)"]) == {9}


def test_blended_oxides_follow_the_binders():
    model, data = fitted(benchmark_table("fly_ash_slag"))
    mixes = gm.design_mix(model, data, 45)
    slag = mixes.ggbs_kg_m3 / (mixes.ggbs_kg_m3 + mixes.fly_ash_kg_m3)
    # Tested blends have 12.58% CaO at 30% slag and 18.30% at 50%.
    assert mixes.binder_cao_pct.to_numpy() == pytest.approx(4 + 28.6 * slag, abs=0.02)
    assert set(mixes.silicate_na2o_pct) == {11.5}


def test_an_unreachable_target_gives_nothing_but_the_most_that_can_be_promised(mortar):
    mixes = gm.design_mix(*mortar, strength=60, age=28)
    assert mixes.empty and list(mixes) == list(mortar[1].X)
    assert "The most that can be promised" in mixes.attrs["notes"][0]
    most = design(*mortar, 60, 28).most
    assert 15 < most < 27
    assert len(gm.design_mix(*mortar, np.floor(most), 28))


def test_without_an_oven_the_mortar_stays_by_its_one_cold_mix(mortar):
    found = design(*mortar, 5, 28, limits=no_oven(mortar[1]))
    assert found.count
    assert set(found.mixes.iloc[:, 2]) == {25}
    assert found.most < 14


def test_a_lock_far_from_every_tested_mix_promises_nothing(mortar):
    assert design(*mortar, 1, limits={"curing_temp": 200}).most is None


def test_with_every_input_locked_that_mix_is_judged(mortar):
    locks = mortar[1].X.iloc[0, :-1].to_dict()
    assert gm.design_mix(*mortar, 1, limits=locks).iloc[:, :-1].to_dict("records") == [locks]


def test_the_front_holds_no_mix_that_another_beats(concrete):
    found = design(*concrete, 40, materials=PRICES)
    scores = found.outcomes[found.count :].eval("promised = -promised")[["promised", "co2", "cost"]]
    beats = (scores.to_numpy()[:, None] < scores.to_numpy()).all(axis=2)
    assert len(scores) > 20 and not beats.any()


def test_unfamiliar_columns_are_designed_for_strength(concrete):
    X = pd.DataFrame(concrete[1].X.to_numpy()).add_prefix("input ")
    model, data = fitted(with_columns(concrete[1], X))
    with pytest.warns(UserWarning, match="does not give the amount of binder"):
        assert len(gm.design_mix(model, data, 40))


def test_any_regressor_will_do_and_what_it_ignores_is_not_saved_on(concrete):
    data = concrete[1]
    model = LinearRegression().fit(data.X.drop(columns=SILICATE), data.y)
    mixes = gm.design_mix(model, data, 35)
    assert (model.predict(mixes.drop(columns=SILICATE)) > 37).all()
    assert mixes[SILICATE].nunique() == 1 and mixes[SILICATE][0] > 100


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"strength": np.nan}, "strength"),
        ({"strength": "40"}, "strength"),
        ({"probability": 90}, "probability"),
        ({"age": 365}, "1 to 28 days"),
        ({"objective": "beauty"}, "objective"),
        ({"limits": {"salt": 1}}, "No input is called"),
        ({"limits": {"molarity": (12, 8)}}, "at least 12"),
        ({"limits": {"molarity": "high"}}, "give a number"),
        ({"like": "M99"}, "M99"),
    ],
)
def test_bad_requests_are_refused_by_their_cause(mortar, options, cause):
    with pytest.raises(gm.InputError, match=cause):
        gm.design_mix(*mortar, **({"strength": 15} | options))


def test_too_few_mixes_promise_nothing():
    with pytest.raises(gm.InputError, match="at least 5"):
        gm.design_mix(*fitted(Surface(0).dataset(3)), 10)


def test_blanks_in_the_table_leave_none_in_a_proposal(concrete):
    rng = np.random.default_rng(0)
    X = concrete[1].X.mask(rng.random(concrete[1].X.shape) < 0.05)
    X["Ash source"] = pd.Series(rng.choice(["a", "b", None, None], len(X)), dtype="str")
    mixes = gm.design_mix(*fitted(with_columns(concrete[1], X)), 30)
    assert len(mixes) and mixes.notna().all(axis=None)
