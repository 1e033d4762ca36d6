import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geomodels as gm
from geomodels.chemistry.cure import Cure
from geomodels.chemistry.materials import Material
from geomodels.chemistry.mix import Mix
from geomodels.chemistry.recipe import Recipe
from tests.shared import INPUTS

ASH = Material("Ash A", "fly_ash", oxides={"SiO2": 55, "Al2O3": 26})
SLAG, GLASS = Material("GGBS", "slag"), Material("Grade D", "silicate")
SAND, WATER = Material("Sand", "fine_aggregate"), Material("Water", "water")
# Worked by hand: 57.58 + 30.70 kg of water over 408 + 45.42 + 10.30 kg of solids.
WORKED = Mix({ASH: 408, Material.naoh_solution(8): 41, GLASS: 103, SAND: 1848}, Cure(60, 24))


def test_ratios_volume_and_co2_agree_with_a_hand_calculation():
    ratios = WORKED.ratios
    assert ratios["water_solids"] == pytest.approx(88.28 / 463.72, abs=2e-4)
    assert ratios["silicate_naoh"] == pytest.approx(103 / 41)
    assert ratios["molarity"] == pytest.approx(8, abs=1e-3)
    assert ratios["na2o_dosage"] == pytest.approx((15.141 + 10.295 * 0.7748) / 4.08, abs=2e-3)
    assert ratios["si_al"] == pytest.approx((224.4 + 30.282) / 60.084 / (2 * 106.08 / 101.961))
    assert WORKED.volume == pytest.approx(408 / 2150 + 41 / 1274.1 + 103 / 1530 + 1848 / 2600, 1e-4)
    assert WORKED.co2 == pytest.approx(1.632 + 19.715 + 37.08 + 8.870 + 22.46, abs=0.02)
    assert np.isnan(WORKED.cost)


def test_two_ashes_coexist_with_their_own_values():
    light = Material("Ash B", "fly_ash", specific_gravity=2.0, price=3)
    heavy = Material("Ash C", "fly_ash", specific_gravity=2.5, price=2)
    mix = Mix({light: 200, heavy: 250, Material("Tap", "water", price=0): 0})
    assert (mix.volume, mix.cost) == (pytest.approx(0.2), 1100)
    assert mix.masses.to_dict() == {"Ash B": 200, "Ash C": 250, "Tap": 0}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Material("x", "moon dust"),
        lambda: Material("x", "slag", specific_gravity=0),
        lambda: Material("x", "slag", moisture=2),
        lambda: Material("x", "slag", oxides={"SiO2": 60, "CaO": 60}),
        lambda: Material("x", "slag", concentration=30),
        lambda: Material.naoh_solution(25),
        lambda: Mix({SLAG: -1}),
        lambda: Mix({SLAG: np.nan}),
        lambda: Mix({"slag": 400}),
        lambda: Mix({}),
        lambda: Mix({SLAG: "400"}),
        lambda: Mix({SLAG: 400}, 60),
        lambda: Material("x", "silicate", oxides={"K2O": 12.5, "SiO2": 26.3}),
        lambda: Material("x", "silicate", oxides={"Na2O": 14.7, "SiO2": 29.4, "H2O": 55.9}),
        lambda: Cure(60),
        lambda: Cure(25, hours=24),
    ],
)
def test_what_cannot_exist_is_refused(make):
    with pytest.raises(gm.InputError):
        make()


@pytest.mark.parametrize(
    "data",
    [
        gm.example("mortar"),
        gm.example("concrete"),
        gm.read_mixes(INPUTS / "three-cures.csv"),
        gm.read_mixes(INPUTS / "unpriced-binder.csv"),
        gm.read_mixes(INPUTS / "fibre-properties.csv"),
    ],
    ids=lambda data: data.name,
)
def test_rows_become_mixes_and_then_the_same_rows(data):
    recipe, rows = data.recipe(), data.X.iloc[::9].reset_index(drop=True)
    mixes = recipe.mixes(rows)
    amounts = [name for name, column in data.columns.items() if column.family != "age"]
    like = rows.assign(**{name: rows[name] + 1 for name in amounts if "Fibre" not in name})
    back = recipe.rows([mixes[row] for row in range(len(rows))], like)
    pd.testing.assert_frame_equal(back, rows, atol=1e-3)


CURE = {"Curing temperature (°F)": 140, "Curing time (h)": 24}
WAYS_TO_WRITE = [
    {"Fly ash (kg/m3)": 300, "Slag (kg/m3)": 100, "NaOH solution (kg/m3)": 50, "Molarity": 10}
    | {"Sodium silicate (kg/m3)": 110, "Added water (kg/m3)": 10, "Sand (kg/m3)": 1750},
    {"Fly ash (%)": 75, "Slag (%)": 25, "Activator/binder": 0.4, "SS/SH": 2, "Molarity": 10}
    | {"Added water (%)": 2, "Sand/binder": 3},
    {"Fly ash (g)": 600, "Slag (g)": 200, "Binder/activator": 2.5, "NaOH/Na2SiO3": 0.5}
    | {"Molarity": 10, "Water/solids": 0.24, "Sand (g)": 2400},
]


@pytest.mark.parametrize("row", WAYS_TO_WRITE)
@given(
    masses=st.tuples(*(st.floats(*span) for span in [(100, 400), (0, 200), (30, 90), (60, 160)])),
    molarity=st.floats(4, 16),
    celsius=st.floats(40, 90),
)
def test_any_mix_goes_through_each_way_of_writing_it_and_comes_back(row, masses, molarity, celsius):
    materials = (ASH, SLAG, Material.naoh_solution(molarity), GLASS)
    amounts = dict(zip(materials, masses, strict=True)) | {WATER: 20, SAND: 1600}
    mix, recipe = Mix(amounts, Cure(celsius, 6)), Recipe(pd.DataFrame([row | CURE], dtype=float))
    back = recipe.mixes(recipe.rows([mix]))[0]
    assert (back.cure.celsius, back.cure.hours) == (pytest.approx(celsius), 6)
    for key in ("water_solids", "na2o_dosage", "silica_modulus", "sand_binder"):
        assert back.ratios[key] == pytest.approx(mix.ratios[key], 1e-4)
    assert back.masses.get("Slag", 0) / back.masses["Fly ash"] == pytest.approx(
        masses[1] / masses[0], abs=1e-9
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({Material("OPC", "cement"): 40}, "OPC"),
        ({WATER: 30}, "Water"),
        ({GLASS: 0, Material("Lean", "silicate", oxides={"Na2O": 8.8}): 103}, "of silicate"),
    ],
)
def test_a_mix_that_the_columns_cannot_describe_is_refused_by_name(change, cause):
    recipe = gm.read_mixes(INPUTS / "three-cures.csv").recipe()
    assert recipe.rows([WORKED]).iloc[0].tolist() == pytest.approx(
        [408, 0, 41, 103, 8, 1848, 0, 60, 24], abs=1e-3
    )
    with pytest.raises(gm.InputError, match=cause):
        recipe.rows([Mix(WORKED.amounts | change, WORKED.cure)])


PLAIN = {
    "Fly ash (kg/m3)": [400, 380, 420, 390, 410, 370, 430, 405],
    "NaOH solution (kg/m3)": [41, 57, 66, 48, 73, 52, 61, 44],
    "Sodium silicate (kg/m3)": [103, 121, 97, 134, 112, 141, 108, 126],
    "Molarity": 8,
    "Sand (kg/m3)": 1800,
}
OVEN = {"Curing temperature (°C)": [25, 60, 80, 60] * 2, "Curing time (h)": [0, 24, 24, 6] * 2}


def lab(more=None):
    X = pd.DataFrame(PLAIN | OVEN | (more or {}))
    X = X.astype(dict.fromkeys(X.select_dtypes("number"), float))
    return X, Recipe(X)


def test_a_column_that_the_lab_works_out_its_own_way_stays_in_its_terms():
    """This lab takes a litre of 8 M solution for a kilogram: 32% solids, and not 25%."""
    X, recipe = lab({"NaOH solids (kg/m3)": 0.32 * np.array(PLAIN["NaOH solution (kg/m3)"])})
    tested = recipe.mixes(X)[2]
    same = recipe.rows([tested], like=X.iloc[[2]])
    assert same.iloc[0].tolist() == pytest.approx(X.iloc[2].tolist(), abs=1e-3)
    richer = Mix(WORKED.amounts | {Material.naoh_solution(8): 50}, WORKED.cure)
    assert recipe.rows([richer])["NaOH solids (kg/m3)"][0] == pytest.approx(16)


def test_an_unrecognised_total_follows_the_mix():
    liquids = np.add(PLAIN["NaOH solution (kg/m3)"], PLAIN["Sodium silicate (kg/m3)"])
    _, recipe = lab({"Summe": liquids})
    assert recipe.rows([Mix(WORKED.amounts | {GLASS: 130}, WORKED.cure)])["Summe"][0] == 171


def test_a_fibre_that_is_not_weighed_is_never_taken_from_the_first_row_unasked():
    X, recipe = lab({"Fibre (vol%)": [2, 0, 1, 0, 0.5, 0, 1, 2]})
    with pytest.raises(gm.InputError, match="Fibre"):
        recipe.rows([WORKED])
    assert recipe.rows([WORKED], like=X.iloc[[1]])["Fibre (vol%)"][0] == 0


@pytest.mark.parametrize("kind", ["other", "superplasticizer"])
def test_a_small_dose_that_has_no_column_is_refused(kind):
    with pytest.raises(gm.InputError, match="Dose"):
        lab()[1].rows([Mix(WORKED.amounts | {Material("Dose", kind): 1}, WORKED.cure)])


def test_a_mix_of_unknown_cure_does_not_cost_the_others_theirs():
    X, recipe = lab()
    rows = recipe.rows([WORKED, Mix(WORKED.amounts, None)], like=X.iloc[[2]])
    assert rows[list(OVEN)].to_numpy().tolist() == [[60, 24], [80, 24]]


def test_a_rest_other_than_the_stated_one_is_refused():
    recipe = Recipe(lab()[0], {"rest_time": 24})
    assert len(recipe.rows([Mix(WORKED.amounts, Cure(60, 24, rest=24))])) == 1
    with pytest.raises(gm.InputError, match="24 h at room temperature"):
        recipe.rows([WORKED])


def test_the_words_for_a_cure_follow_it():
    X, recipe = lab({"Curing": ["Ambient", "Oven", "Oven", "Steam"] * 2})
    assert recipe.rows([WORKED])["Curing"][0] == "Oven"
    assert recipe.rows([WORKED], like=X.iloc[[3]])["Curing"][0] == "Steam"
    in_words = pd.DataFrame(PLAIN, dtype=float).assign(Curing=["Ambient", "60C for 24h"] * 4)
    assert Recipe(in_words).rows([WORKED])["Curing"][0] == "60C for 24h"


def test_an_activator_in_moles_is_written_back():
    moles = {"SiO2 (mol %)": [6, 8], "Na2O (mol %)": [5, 6], "K2O (mol %)": [2, 0]}
    X = pd.DataFrame(moles | {"H2O (mol %)": [87, 86], "Activator/binder": [0.5, 0.6]}, dtype=float)
    recipe = Recipe(X)
    assert recipe.rows([recipe.mixes(X)[1]]).iloc[0].tolist() == pytest.approx([8, 6, 0, 86, 0.6])


def test_koh_counts_as_activator_and_as_solids():
    ratios = Mix({SLAG: 400, Material("KOH", "koh"): 60, WATER: 200, SAND: 1000}).ratios
    assert ratios["activator_binder"] == pytest.approx(60 / 400)
    assert ratios["water_solids"] == pytest.approx(200 / 460)
    assert ratios["solids_aggregate"] == pytest.approx(0.46)


@pytest.mark.parametrize("oxides", [{"na2o": 9, "sio2": 28}, {"Na₂O": 9, "SiO₂": 28}])
def test_oxides_count_however_their_formulas_are_typed(oxides):
    assert Material("Lean", "silicate", oxides=oxides).oxides == {"Na2O": 9, "SiO2": 28}
