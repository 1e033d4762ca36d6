"""Ratios, chemistry and masses are views of one mix, and each slider gives one that can be cast."""

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.design.curves import response_curves, slider_curves
from geomodels.design.slider_space import FAULT, space_of
from tests.design import labs
from tests.design.labs import ASH, GLASS, GRAVEL, MOLARITY, NAOH, SAND, SLAG, WATER, lab
from tests.shared import INPUTS, TABLES, benchmark_table

BINDER, SHARE, ACTIVATOR, RATIO = (
    f"term:{key}" for key in ("binder", "slag_share", "activator_binder", "silicate_naoh")
)
DOSAGE, MODULUS, WETNESS = "term:na2o_dosage", "term:silica_modulus", "term:water_solids"
CELSIUS, HOURS = "Curing temperature (°C)", "Curing time (h)"


@pytest.fixture(scope="module")
def three_cures():
    return gm.read_mixes(INPUTS / "three-cures.csv")


@pytest.mark.parametrize(
    ("layout", "offered"),
    [
        ("masses", ["ratios", "chemistry", "masses"]),
        ("with a ratio beside", ["ratios", "chemistry", "masses"]),
        ("grams", ["ratios", "chemistry", "masses"]),
        ("ratios", ["table", "ratios", "chemistry", "masses"]),
    ],
)
def test_the_terms_on_offer(layout, offered):
    assert list(space_of(lab(layout)).offered) == offered


def test_a_table_with_no_whole_recipe_keeps_its_own_columns():
    space = space_of(gm.read_mixes(INPUTS / "short-names.csv"), "chemistry")
    assert list(space.offered) == [space.terms] == ["table"]


def test_ratios_weigh_out_as_by_hand():
    space = space_of(lab(), "ratios")
    asked = {
        BINDER: 400,
        SHARE: 30,
        ACTIVATOR: 0.45,
        RATIO: 2,
        MOLARITY: 12,
        "term:water_dosage": 2,
    }
    mix = space.moved(space.mix({}), asked)
    assert mix[[ASH, SLAG, NAOH, GLASS, WATER]].iloc[0].tolist() == pytest.approx(
        [280, 120, 60, 120, 8]
    )
    # The paste fills 302.2 L, the air 20, and the aggregate has a density of 2,632 kg/m³.
    assert mix[[SAND, GRAVEL]].iloc[0].tolist() == pytest.approx([624.4, 1159.6], abs=0.3)


def test_chemistry_weighs_out_as_by_hand():
    space = space_of(lab(), "chemistry")
    asked = {WETNESS: 0.32, BINDER: 400, MOLARITY: 10, DOSAGE: 8, MODULUS: 1.1}
    mix = space.moved(space.mix({}), asked)
    # 32 kg of Na₂O bring 34.12 of SiO₂, in 116.07 of silicate, which holds 17.06 of the Na₂O.
    # The other 14.94 are 19.28 of NaOH, in 63.97 of solution. With 470.47 kg of solids the water
    # is 150.55, of which the solutions hold 64.88 and 44.69.
    assert mix[[GLASS, NAOH, WATER]].iloc[0].tolist() == pytest.approx(
        [116.07, 63.97, 40.98], abs=0.03
    )
    assert labs.volume(mix).item() == pytest.approx(labs.FULL, abs=1e-4)


def test_a_mix_of_0_mol_per_litre_still_moves_in_chemistry():
    data = gm.example("mortar")
    space = space_of(data, "chemistry")
    start = space.mix({"naoh_molarity": 0})
    moved = space.moved(start, {"term:limestone_share": 20})
    expected = space.stored(start) | {"limestone_fraction": 0.2}
    assert space.stored(moved) == pytest.approx(expected, abs=1e-4)
    richer = space.mix(space.stored(space.moved(start, {"term:na2o_dosage": 3})))
    assert richer["term:na2o_dosage"].item() == pytest.approx(3)
    richer = space.mix(space.stored(space.moved(start, {"term:silica_modulus": 2})))
    assert richer["term:silica_modulus"].item() == pytest.approx(2)
    assert richer["naoh_molarity"].item() > 0


def test_with_no_added_water_the_molarity_follows_water_solids():
    space = space_of(lab("no added water"), "chemistry")
    mix = space.moved(space.mix({}), {BINDER: 400, DOSAGE: 8, MODULUS: 1.1, WETNESS: 0.23})
    # Of 108.21 kg of water the silicate holds 64.88. The rest dissolves 19.28 of NaOH: 30.8%.
    assert MOLARITY not in space.stops
    assert mix[[NAOH, MOLARITY]].iloc[0].tolist() == pytest.approx([62.61, 10.27], abs=0.02)


@pytest.mark.parametrize("layout", labs.LAYOUTS)
def test_any_mix_goes_through_each_set_of_terms_and_back(layout):
    data, rng = lab(layout), np.random.default_rng(1)
    for terms in space_of(data).offered:
        space = space_of(data, terms)
        start = space.mix({})
        asked = {name: rng.uniform(*space.stops[name][[0, -1]], 40) for name in space.numeric}
        mixes = space.vary(start, [asked])
        made = mixes[mixes[FAULT] == ""]
        assert len(made) >= 5
        assert data.recipe().mixes(made[list(data.X)]).possible.all()
        for other in space.offered:
            there = space_of(data, other)
            sliders = there.with_terms(made[list(data.X)])[[*there.numeric, *there.following]]
            sliders = sliders.drop(columns=set(there.following) & set(data.X))
            rows = there.vary(there.mix({}), [sliders.to_dict("list")])
            assert set(rows[FAULT]) == {""}
            back = space.with_terms(rows[list(data.X)])[list(space.columns)]
            np.testing.assert_allclose(back, made[list(space.columns)], rtol=2e-3, atol=0.01)


@pytest.mark.parametrize("name", TABLES)
def test_on_real_tables_a_moved_term_is_read_back_from_the_columns(name):
    data = benchmark_table(name)
    for terms in space_of(data).offered:
        space = space_of(data, terms)
        start = space.mix({})
        for term in set(space.numeric) - set(data.X):
            mixes = space.vary(start, [{term: space.stops[term]}]).query(f"`{FAULT}` == ''")
            back = space.with_terms(mixes[list(data.X)])[term].fillna(mixes[term])
            np.testing.assert_allclose(back, mixes[term], atol=0.01 * np.ptp(space.stops[term]))


@pytest.mark.parametrize("terms", ["ratios", "chemistry", "masses"])
def test_every_slider_keeps_a_constant_binder_total_and_the_cubic_metre(three_cures, terms):
    space = space_of(three_cures, terms)
    start = space.mix({})
    mixes = space.vary(start, [{name: stops} for name, stops in space.stops.items()])
    made, recipe, names = mixes[mixes[FAULT] == ""], three_cures.recipe(), list(three_cures.X)
    assert made[SLAG].nunique() > 10
    assert (made[ASH] + made[SLAG]).tolist() == pytest.approx([400] * len(made))
    assert recipe.mixes(made[names]).volume == pytest.approx(recipe.mixes(start[names]).volume[0])


def test_a_lab_that_keeps_the_total_mass_gets_its_own_mixes_back():
    table = labs.scattered()
    aggregate = 2400 - table[[ASH, SLAG, NAOH, GLASS, WATER]].sum(axis=1)
    space = space_of(
        gm.read_mixes(table.assign(**{SAND: 0.3 * aggregate, GRAVEL: 0.7 * aggregate})), "ratios"
    )
    rows = space.vary(space.mix({}), [space.table[space.numeric].to_dict("list")])
    np.testing.assert_allclose(rows[list(space.data.X)], space.data.X, rtol=1e-4)


def test_a_mortar_of_one_sand_ratio_fills_the_cubic_metre_with_more_of_everything():
    table = labs.scattered().drop(columns=GRAVEL)
    table[SAND] = 3 * (table[ASH] + table[SLAG])
    masses = [ASH, SLAG, NAOH, GLASS, WATER, SAND]
    table[masses] = table[masses].div(labs.volume(table), axis=0)
    space = space_of(gm.read_mixes(table), "ratios")
    mix = space.moved(space.mix({}), {ACTIVATOR: 0.36})
    assert BINDER not in space.stops
    assert (mix[SAND] / (mix[ASH] + mix[SLAG])).item() == pytest.approx(3)
    assert labs.volume(mix).item() == pytest.approx(1, abs=1e-4)


def test_negative_water_is_out_of_reach_with_the_reason():
    space = space_of(lab(), "chemistry")
    mix = space.moved(space.mix({}), {WETNESS: 0.32, BINDER: 400, MOLARITY: 10, DOSAGE: 8})
    mix = space.moved(mix, {MODULUS: 1.1})
    reach = space.reach(mix, WETNESS)
    assert 0 <= reach.low - (64.88 + 44.69) / 470.47 < 0.006
    assert "more water" in reach.why_low
    assert space.moved(mix, {WETNESS: 0.2})[WETNESS].item() == reach.low


def test_the_modulus_stops_at_the_silicates_own():
    space = space_of(lab(), "chemistry")
    wet = space.moved(space.mix({}), {WETNESS: space.limits(WETNESS)[1]})
    reasons = space.vary(wet, [{MODULUS: [2.06, 2.07]}])[FAULT].tolist()  # 29.4/14.7 is 2.063 molar
    assert reasons[0] == ""
    assert "the silicate's own" in reasons[1]


def test_shares_cannot_overfill_the_binder():
    table = labs.scattered()
    table["Metakaolin (kg/m3)"] = table[ASH] * np.random.default_rng(0).uniform(0, 0.7, len(table))
    table[ASH] -= table["Metakaolin (kg/m3)"]
    space = space_of(gm.read_mixes(table), "ratios")
    mix = space.moved(space.mix({}), {"term:metakaolin_share": 55})
    assert space.reach(mix, SHARE).high == 45
    assert space.moved(mix, {SHARE: 50})[ASH].item() == 0


def test_an_oven_comes_with_a_time_and_a_room_with_none(three_cures):
    space = space_of(three_cures, "ratios")
    room = space.moved(space.mix({}), {CELSIUS: 25})
    oven = space.moved(room, {CELSIUS: 70})
    assert [room[HOURS].item(), oven[HOURS].item()] == [0, 24]
    assert space.reach(room, HOURS).high == 0
    assert space.reach(oven, HOURS).low > 0


@pytest.mark.parametrize("terms", ["ratios", "chemistry", "masses"])
def test_no_slider_blends_two_fibres(terms):
    data = gm.read_mixes(INPUTS / "fibre-properties.csv")
    sizes = ["Fibre diameter (mm)", "Fibre length (mm)", "Fibre modulus (GPa)"]
    space = space_of(data, terms)
    mixes = space.vary(space.mix({}), [{name: stops} for name, stops in space.stops.items()])
    assert set(mixes[sizes].itertuples(False)) == set(data.X[sizes].itertuples(False))
    assert mixes["Fibre (vol%)"].nunique() > 10


def test_some_fibre_has_a_kind_and_none_has_none():
    amount, length, width = "Steel fibre (kg/m3)", "Fibre length (mm)", "Fibre diameter (mm)"
    fibres = {
        amount: [0, 20, 40, 30] * 10,
        length: [0, 30, 30, 60] * 10,
        width: [0, 0.5, 0.5, 0.9] * 10,
    }
    space = space_of(gm.read_mixes(labs.scattered().assign(**fibres)), "ratios")
    menu = next(name for name in space.stops if name not in space.numeric)
    plain = space.moved(space.mix({}), {menu: "None"})
    dosed = space.moved(plain, {amount: 25})
    chosen = space.moved(plain, {menu: next(s for s in space.stops[menu] if "60" in s)})
    mixes = pd.concat([plain, dosed, chosen, space.moved(chosen, {amount: 0})])
    assert mixes[[amount, length]].to_numpy().tolist() == [[0, 0], [25, 30], [30, 60], [0, 0]]
    assert space.mix(space.stored(chosen))[menu].item() == chosen[menu].item()


def test_koh_is_weighed_by_its_own_molar_mass_and_named():
    space = space_of(gm.read_mixes(INPUTS / "koh.csv"), "chemistry")
    mix = space.moved(space.mix({}), {DOSAGE: 7, MODULUS: 1.2})
    mixes = space.data.recipe().mixes(mix)
    # 28 kg of Na₂O bring 32.57 of SiO₂, in 110.79 of silicate. The other 11.71 are 21.21 of KOH.
    assert mix[GLASS].item() == pytest.approx(110.79, abs=0.02)
    assert mixes.known["koh_solids"][0] == pytest.approx(21.21, abs=0.02)
    assert space_of(space.data, "ratios").columns[RATIO].title == "Silicate/KOH"


def test_switching_terms_shows_the_same_mix():
    chemistry, masses = space_of(lab(), "chemistry"), space_of(lab(), "masses")
    mix = chemistry.moved(chemistry.mix({}), {WETNESS: 0.32, BINDER: 340, DOSAGE: 5})
    stored = chemistry.stored(mix)
    assert masses.stored(masses.mix(stored)) == stored
    assert chemistry.mix(stored)[DOSAGE].item() == 5


def test_ratios_of_masses_in_whole_kg_have_the_levels_that_were_meant():
    table = labs.one_factor_series().round()
    space = space_of(gm.read_mixes(table), "ratios")
    assert space.levels(RATIO) == [1.5, 2, 2.5, 3]
    assert space.levels(ACTIVATOR) == [0.35, 0.4, 0.45, 0.5, 0.55]
    assert list(space.stops) == [SHARE, ACTIVATOR, RATIO, MOLARITY]
    assert space.matching(space.mix({}), [SHARE]).sum() == 5


def test_curves_of_slag_share_have_the_true_slope_at_each_molarity():
    space, model = space_of(lab(), "ratios"), labs.model_of(lab())
    curves = response_curves(model, space, space.mix({}), SHARE, MOLARITY, space.levels(MOLARITY))
    slopes = [np.polyfit(curve.x, curve.strength, 1)[0] for curve in curves]
    assert slopes == pytest.approx([0.4] * 4, abs=0.1)


def test_a_curve_has_no_figure_where_no_mix_can_be_made():
    space = space_of(lab(), "chemistry")
    curve = slider_curves(labs.model_of(lab()), space, space.mix({}))[WETNESS]
    assert pd.Series(curve.why != "").equals(pd.Series(np.isnan(curve.strength)))
    assert 0 < np.isnan(curve.strength).sum() < len(curve.x)


def test_stops_are_round_in_the_units_shown():
    with gm.shown_in("us"):
        space = space_of(lab(), "ratios")
        shown = space.columns[BINDER].shown(space.stops[BINDER][1:-1])
    assert shown == pytest.approx(np.arange(shown[0].round(), shown[-1] + 1, 5))
