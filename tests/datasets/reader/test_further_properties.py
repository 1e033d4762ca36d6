"""Everything that a table measured is kept, beside its strengths."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geomodels as gm
from geomodels.columns.properties import PROPERTIES
from geomodels.datasets.add_results import add_results, read_results, results_form
from geomodels.datasets.template import as_shown_table, as_table, blank_template
from geomodels.exports import csv_bytes, xlsx_bytes
from geomodels.serialization import pack, unpack

RECIPE = ["Fly ash (kg/m3)", "NaOH (M)"]
CURE = "Curing temp (°C)"
LAB = f"""Mix,{RECIPE[0]},{RECIPE[1]},{CURE},Slump (cm),Initial set (h),CS 7d,CS 28d,Flexural 28d
A1,400,12,25,11,1:30,20,30,3.1
A2,400,12,60,11,1:30,35,41,
B,380,10,25,15,,15,22,2.6
C,420,14,25,collapsed,0:45,25,35,
D,390,8,60,19,3:00,,,
"""


@pytest.fixture(scope="module")
def lab():
    return gm.read_mixes(LAB)


def table(columns, strength=True):
    recipes = {"Mix": list("ABC"), RECIPE[0]: [400, 380, 420], RECIPE[1]: [12, 10, 14]}
    return pd.DataFrame(recipes | ({"Strength (MPa)": [31, 22, 35]} if strength else {}) | columns)


def by_mix(data):
    return dict(zip(data.mix, data.y, strict=True))


def all_results(data):
    parts = {key: data.for_property(key) for key in data.properties}
    return {
        key: sorted(
            zip(
                part.names,
                part.y.round(4),
                [0] * len(part) if part.age is None else part.age,
                strict=True,
            )
        )
        for key, part in parts.items()
    }


def test_each_property_has_its_own_rows_and_inputs(lab):
    slump, flexural = lab.for_property("slump"), lab.for_property("flexural")
    assert list(lab.properties) == ["strength", "slump", "initial_set", "flexural"]
    assert (by_mix(slump), list(slump.X)) == ({"A1": 110, "B": 150, "D": 190}, RECIPE)
    assert by_mix(lab.for_property("initial_set")) == {"A1": 90, "C": 45, "D": 180}
    assert (list(flexural.X), flexural.ages) == ([*RECIPE, CURE], [28])
    assert (len(lab), len(lab.untested)) == (8, 1)


def test_a_property_is_one_object_that_leads_back(lab):
    slump = lab.for_property("slump")
    assert slump is lab.for_property("flexural").for_property("slump")
    assert slump.for_property("strength") is lab
    assert (slump.id, slump.notes, next(iter(slump.properties))) == (lab.id, lab.notes, "slump")
    for stored in (unpack(pack(slump)), pickle.loads(pickle.dumps(slump))):
        assert stored.for_property("strength").fingerprint() == lab.fingerprint()
    with pytest.raises(gm.InputError, match="strength, slump, initial_set, flexural"):
        lab.for_property("flow")


def test_a_mix_has_the_fresh_results_of_its_other_cure(lab):
    results = lab.results_of("A2").fillna(0).to_numpy().tolist()
    assert results == [
        ["strength", 7, 35],
        ["strength", 28, 41],
        ["slump", 0, 110],
        ["initial_set", 0, 90],
    ]
    assert lab.results_of("D")["value"].tolist() == [190, 180]


def test_a_part_has_only_its_own_mixes_other_results_but_an_age_has_all(lab):
    part = lab.take(lab.mix.isin(["A2", "C"]).to_numpy())
    assert list(part.properties) == ["strength", "slump", "initial_set"]
    assert by_mix(part.for_property("slump")) == {"A1": 110}
    first = lab.for_property("slump").take(np.array([0]))
    assert set(first.for_property("strength").mix) == {"A1", "A2"}
    assert len(lab.at_age(7).for_property("slump")) == 3
    assert list(lab.with_inputs([RECIPE[1], CURE]).for_property("slump").X) == [RECIPE[1]]


@pytest.mark.parametrize(
    ("header", "cell", "key", "value"),
    [
        ("Slump (in)", 4, "slump", 101.6),
        ("SLUMP (CM)", 12, "slump", 120),
        ("Slump", "12 cm", "slump", 120),
        ("Slump value", 120, "slump", 120),
        ("Workability (slump), mm", 120, "slump", 120),
        ("Slump flow (cm)", 62, "flow", 620),
        ("Flow (%)", 110, "flow_percent", 110),
        ("Flow", "110%", "flow_percent", 110),
        ("IST (min)", 95, "initial_set", 95),
        ("Initial setting time (h:mm)", "2:15", "initial_set", 135),
        ("Initial setting time (min)", "2 h", "initial_set", 120),
        ("Final set", "7:30", "final_set", 450),
        ("Final set", "7 h 30 min", "final_set", 450),
        ("Setting time, final (hrs)", 6, "final_set", 360),
        ("Fresh density (g/cm3)", 2.35, "fresh_density", 2350),
        ("Unit weight (pcf)", 145, "density", 2322.677),
        ("Modulus of rupture (psi)", 600, "flexural", 4.137),
        ("Split tensile strength (N/mm2)", 3.2, "splitting", 3.2),
        ("STS28", 3.2, "splitting", 3.2),
        ("Modulus of elasticity (MPa)", 24_500, "modulus", 24.5),
        ("Young's modulus (ksi)", 4000, "modulus", 27.579),
        ("Drying shrinkage (%)", 0.045, "shrinkage", 450),
        ("Shrinkage (microstrain)", -450, "shrinkage", 450),
        ("Shrinkage (mm/m)", 0.45, "shrinkage", 450),
        ("Shrinkage (x10^-6)", 450, "shrinkage", 450),
        ("Water absorption (%)", 4.2, "absorption", 4.2),
        ("RCPT (Coulombs)", 2100, "chloride", 2100),
        ("Charge passed (C)", 2100, "chloride", 2100),
        ("UPV (km/s)", 4.1, "upv", 4100),
    ],
)
def test_a_result_is_read_in_its_propertys_unit(header, cell, key, value):
    data = gm.read_mixes(table({header: [cell, "", cell]}))
    assert list(data.properties) == ["strength", key]
    assert data.for_property(key).y.tolist() == pytest.approx([value] * 2, abs=1e-3)
    assert list(data.X) == RECIPE


@pytest.mark.parametrize(
    "header",
    [
        *("Slump loss (mm)", "Target slump (mm)", "Slump after 30 min (mm)", "Slump at 1 h (mm)"),
        *("Predicted flexural strength (MPa)", "Flexural strength at 600 °C (MPa)"),
        *("Chloride penetration (mm)", "Shrinkage (mm)", "Slump"),
    ],
)
def test_what_may_be_something_else_is_left_out_with_a_note(header):
    data = gm.read_mixes(table({header: [11, 15, 9]}))
    assert (list(data.properties), list(data.X)) == (["strength"], RECIPE)
    assert any(header in note for note in data.notes)


def test_two_tests_of_one_property_are_both_kept():
    data = gm.read_mixes(
        table({"Slump flow (mm)": [610, 700, 560], "Flow table (mm)": [180, 220, 160]})
    )
    results = [data.for_property(key).y.tolist() for key in data.further]
    assert results == [[610, 700, 560], [180, 220, 160]]


def test_a_strength_that_is_still_due_is_waited_for_beside_its_slump():
    cells = f"""Mix,{RECIPE[0]},{CURE},Age,Slump (mm),Strength (MPa)
A,400,25,7,110,20
A,400,25,28,110,
A,400,60,7,110,
B,380,25,7,150,15
"""
    assert gm.read_mixes(cells).untested.to_numpy().tolist() == [[400, 25, 28], [400, 60, 7]]


def test_a_bad_cell_costs_only_that_result():
    data = gm.read_mixes(table({"Slump (mm)": [110, 1500, "shear"]}))
    assert (len(data), by_mix(data.for_property("slump"))) == (3, {"A": 110})
    assert any("above 300 mm" in note for note in data.notes)


def test_a_fibres_density_is_not_the_concretes():
    rows = pd.concat([table({}, strength=False)] * 3, ignore_index=True)
    rows = rows.assign(**{"Fibre (%)": range(9), "Density (g/cm3)": [0.91, 7.85, 1.3] * 3})
    assert list(gm.read_mixes(rows.assign(Strength=range(30, 39))).properties) == ["strength"]


def test_any_column_can_be_marked_as_a_result():
    columns = {
        "Wear 7d (g/cm2)": [0.5, 0.7, 0.4],
        "Wear 28d (g/cm2)": [0.3, 0.5, 0.2],
        "K": [9, 14, 7],
    }
    roles = dict.fromkeys(columns, "result") | {"K": "slump"}
    data = gm.read_mixes(table(columns), roles=roles, units={"K": "cm"})
    wear = data.for_property("wear")
    assert (wear.target.say(0.5), wear.ages) == ("0.50 g/cm2", [7, 28])
    assert data.for_property("slump").y.tolist() == [90, 140, 70]
    assert all_results(gm.read_mixes(csv_bytes(as_table(data)))) == all_results(data)


def test_a_table_without_strengths_is_read_for_what_it_has():
    for columns in ({}, {"28-day strength (MPa)": ["", "due", ""]}):
        data = gm.read_mixes(table({"Slump (mm)": [110, 150, 90]} | columns, strength=False))
        assert (data.target.key, data.y.tolist()) == ("slump", [110, 150, 90])
    with pytest.raises(gm.InputError, match="name it with strength="):
        gm.read_mixes(table({"Slump (mm)": [110, 150, 90], "Qx": [31, 22, 35]}, strength=False))


def test_a_result_that_is_forced_among_the_inputs_is_known_to_be_one():
    data = gm.read_mixes(table({"Slump (mm)": [110, 150, 90]}), inputs=[RECIPE[0], "Slump (mm)"])
    assert [column.is_result for column in data.columns.values()] == [False, True]
    assert list(data.properties) == ["strength"]


def test_a_value_repeated_beside_each_age_is_one_result_of_no_stated_age():
    rows = [table({"Age": age, "Density (kg/m3)": [2310, 2280, 2350]}) for age in (7, 28)]
    data = gm.read_mixes(pd.concat(rows, ignore_index=True))
    density = data.for_property("density")
    assert (density.y.tolist(), density.age, list(density.X)) == ([2310, 2280, 2350], None, RECIPE)
    again = gm.read_mixes(as_table(data))
    assert (all_results(again), len(again.untested)) == (all_results(data), 0)


@pytest.mark.parametrize("units", ["si", "us"])
def test_a_download_holds_every_built_in_property(units):
    columns = {
        held.header: [
            round(held.least + (held.most - held.least) * share, 2) for share in (0.2, 0.25, 0.3)
        ]
        for held in list(PROPERTIES.values())[1:]
    }
    data = gm.read_mixes(table(columns))
    with gm.shown_in(units):
        written = csv_bytes(as_shown_table(data))
    assert list(data.properties) == list(PROPERTIES)
    assert all_results(gm.read_mixes(written)) == all_results(data)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.booleans(), min_size=16, max_size=16))
def test_a_download_is_read_as_it_was_whichever_results_are_missing(is_measured):
    mixes = {"Mix": list("ABCD"), RECIPE[0]: [400, 380, 420, 390], CURE: [25, 60, 25, 80]}
    headers = ["CS 28d (MPa)", "Slump (mm)", "Flexural 7d (MPa)", "Flexural 28d (MPa)"]
    values = np.outer([1, 1.1, 1.2, 1.3], [30, 100, 3, 4]).round(2)
    values[1:] = np.where(np.reshape(is_measured, (4, 4))[1:], values[1:], np.nan)
    data = gm.read_mixes(pd.DataFrame(mixes).join(pd.DataFrame(values, columns=headers)))
    again = gm.read_mixes(as_table(data.for_property("slump"), untested=True))
    assert all_results(again) == all_results(data)
    assert len(again.untested) == len(data.untested)


def test_the_template_takes_fresh_results():
    headers = pd.read_excel(pd.io.common.BytesIO(blank_template()), engine="openpyxl").columns
    filled = pd.DataFrame(
        {"Mix": list("AB"), "Fly ash (kg/m³)": [400, 380], "Initial set (min)": [45, 80]}
    )
    data = gm.read_mixes(filled.reindex(columns=headers))
    assert (data.target.key, data.y.tolist()) == ("initial_set", [45, 80])


def test_added_results_join_their_property_and_their_mix(lab):
    mixes = pd.DataFrame(
        [
            [390, 8, 60, 28],
            [380, 10, 80, 28],
            [450, 16, 25, 7],
            [450, 16, 25, 28],
            [450, 16, 60, 28],
        ],
        columns=lab.X.columns,
    )
    form = results_form(mixes, list("vwxyz"), *lab.properties.values())
    form["Measured strength (MPa)"] = [19, 33, np.nan, 44, 50]
    form["Measured slump (mm)"] = [np.nan, np.nan, 70, 70, np.nan]
    form["Measured flexural strength (MPa)"] = [np.nan, np.nan, 3.3, np.nan, np.nan]
    longer = add_results(lab, read_results(xlsx_bytes({"Results": form}), lab))
    assert longer.mix.tolist()[8:] == ["D", "Trial 1", "Trial 2", "Trial 3"]
    assert by_mix(longer.for_property("slump")) == {"A1": 110, "B": 150, "D": 190, "Trial 2": 70}
    assert longer.results_of("Trial 1")["value"].tolist() == [33, 150]
    assert longer.results_of("Trial 3")["value"].tolist() == [50, 70]
    assert longer.for_property("flexural").X["Age (days)"].tolist() == [28, 28, 7]
    with pytest.raises(gm.InputError, match="Each slump must be from 0 to 300 mm"):
        add_results(lab, form.assign(**{"Measured slump (mm)": 700}))


def test_a_form_may_give_one_property_alone_in_another_unit(lab):
    form = lab.X.head(1).assign(**{"Measured slump (in)": 5})
    longer = add_results(lab, read_results(csv_bytes(form), lab))
    assert (len(longer), longer.for_property("slump").y.iloc[-1]) == (8, 127)


def test_yehs_slumps_are_in_millimetres():
    data = gm.example("slump")
    assert data.results_of("1")["value"].tolist() == [34.99, 230, 620]
    assert [len(data.for_property(key)) for key in data.properties] == [103] * 3
