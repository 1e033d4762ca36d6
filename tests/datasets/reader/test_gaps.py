"""Words in place of results, and rows without a recipe. The values are made up."""

import pytest

import geomodels as gm
from tests.shared import INPUTS

WORDS = ["awaiting", "due 3 May", "broken", "2 weeks", "3/5", "2025-05-03", "10:30", "no", "85%"]


def lines(*rows):
    return "\n".join(rows) + "\n"


def test_the_sample_with_results_still_due():
    data = gm.read_mixes(INPUTS / "results-still-due.csv")
    assert (len(data), data.ages) == (19, [7, 28])
    assert data.y.mean() == pytest.approx(33.521, abs=0.001)
    assert "28 days" not in data.X
    assert any(note.startswith("Rows 9–13") and "awaiting" in note for note in data.notes)


@pytest.mark.parametrize("word", WORDS)
@pytest.mark.parametrize("early, late", [("7 days", "28 days"), ("CS 7d", "28d"), ("fc7", "fc28")])
def test_one_result_among_words_is_kept(early, late, word):
    waiting = (f"{400 + n},10,{20 + n},{word}" for n in range(8))
    data = gm.read_mixes(lines(f"Fly ash,M,{early},{late}", *waiting, "380,12,25,36"))
    assert list(data.X) == ["Fly ash", "M", "Age (days)"]
    assert (len(data), data.at_age(28).y.tolist()) == (10, [36])
    assert any(word in note and "no result" in note for note in data.notes)


@pytest.mark.parametrize("late", ["28 days", "CS 28d (MPa)"])
def test_a_column_of_nothing_but_words_is_no_input(late):
    rows = (f"{400 + n},10,{20 + n},{WORDS[n % 2]}" for n in range(8))
    data = gm.read_mixes(lines(f"Fly ash,M,7 days,{late}", *rows))
    assert (list(data.X), data.ages) == (["Fly ash", "M"], [7])
    assert any(late in note and "no numbers yet" in note for note in data.notes)


@pytest.mark.parametrize("header", ["Cube 1,Cube 2", "Strength (MPa),"])
def test_a_replicate_that_is_mostly_broken_still_counts(header):
    rows = ["400,8,30,32", "380,10,33,broken", "360,12,37,broken", "340,14,41,lost"]
    data = gm.read_mixes(lines(f"Fly ash,M,{header}", *rows))
    assert (data.y.tolist(), list(data.X)) == ([31, 33, 37, 41], ["Fly ash", "M"])


@pytest.mark.parametrize("header", ["Slump", "28-day result", "RN"])
def test_another_result_with_words_is_no_input(header):
    waiting = (f"{400 + n},10,{20 + n},awaiting,awaiting" for n in range(8))
    data = gm.read_mixes(lines(f"Fly ash,M,CS7,CS28,{header}", "380,12,25,36,41", *waiting))
    assert list(data.X) == ["Fly ash", "M", "Age (days)"]


def test_an_unnamed_strength_with_words_is_offered():
    with pytest.raises(gm.InputError) as asked:
        gm.read_mixes(lines("a1,a2,y", "1,5,30", "2,6,awaiting", "3,7,awaiting"))
    assert asked.value.choices[0] == "y"


def test_the_sample_with_controls():
    data = gm.read_mixes(INPUTS / "controls-without-recipe.csv")
    assert (len(data), data.mix.nunique()) == (12, 6)
    assert data.y.mean() == pytest.approx(28.083, abs=0.001)
    note = "Rows 8–9: left out, since no recipe is given for “OPC control 1”, “OPC control 2”."
    assert note in data.notes


@pytest.mark.parametrize("header", ["Mix", "Sample", "", "Tag"])
@pytest.mark.parametrize("rest", [",,,", "-,-,-,", ",,,25", "n/a,n/a,-,25"])
@pytest.mark.parametrize("names", [("OPC", "Ref"), ("G4", "G5")])
def test_controls_are_left_out_by_name(header, rest, names):
    mixes = ["G1,400,8,4,60,30", "G2,380,10,5,60,33", "G3,360,12,6,80,37"]
    controls = [f"{name},{rest},58" for name in names]
    data = gm.read_mixes(lines(f"{header},Fly ash,M,SP,Temp,CS", *mixes, *controls))
    assert data.y.tolist() == [30, 33, 37]
    assert any(f"no recipe is given for “{names[0]}”, “{names[1]}”" in n for n in data.notes)


@pytest.mark.parametrize(
    ("header", "ids"),
    [
        ("Mix", ["G1", "", "G2", "", "G3", ""]),
        ("Mix", ["G1", "g1", "G2", "G2", "G3", "G3"]),
        ("Mix", ["G1", "〃", "G2", "do", "G3", "-"]),
        ("Mix", ["G1-1", "G1-2", "G2-1", "G2-2", "G3-1", "G3-2"]),
        ("Mix", ["G1a", "G1b", "G2a", "G2b", "G3a", "G3b"]),
        ("Mix", ["G1-7d", "G1-28d", "G2-7d", "G2-28d", "G3-7d", "G3-28d"]),
        ("Mix", ["G1", "G1 cube 2", "G2", "G2 cube 2", "G3", "G3 cube 2"]),
        ("Mix", ["G1", "Cube 2", "G2", "Cube 2", "G3", "Cube 2"]),
        ("Mix", ["A1", "A2", "B1", "B2", "C1", "C2"]),
        ("Mix", ["7D-G1", "28D-G1", "7D-G2", "28D-G2", "7D-G3", "28D-G3"]),
        ("Mix", ["G1", "b", "G2", "b", "G3", "b"]),
        ("Mix", ["G1-01", "G1-02", "G2-03", "G2-04", "G3-05", "G3-06"]),
        ("Mix", ["FA-i", "FA-ii", "FA70S30-i", "FA70S30-ii", "S100-i", "S100-ii"]),
        ("Specimen", ["A", "B", "C", "D", "E", "F"]),
        ("ID", ["1", "2", "3", "4", "5", "6"]),
        ("Sample", ["7A", "28A", "7B", "28B", "7C", "28C"]),
        ("Specimen", ["S01", "S02", "S03", "S04", "S05", "S06"]),
    ],
)
@pytest.mark.parametrize("control_at", [2, 6])
def test_recipes_are_copied_down_but_not_to_a_control(header, ids, control_at):
    cells = ["400,8,7,20", ",,28,30", "380,10,7,22", ",,28,33", "360,12,7,25", ",,28,37"]
    rows = [f"{name},{row}" for name, row in zip(ids, cells, strict=True)]
    rows[control_at:control_at] = ["OPC control,,,7,44", ",,,28,58"]
    data = gm.read_mixes(lines(f"{header},Fly ash,M,Age,CS", *rows))
    assert data.y.tolist() == [20, 30, 22, 33, 25, 37]
    assert data.X["Fly ash"].tolist() == [400, 400, 380, 380, 360, 360]
    assert any("no recipe is given for “OPC control”" in note for note in data.notes)


def cubes(header, ids, *more):
    """Four mixes of three cubes each, all under 50 MPa."""
    rows = (
        f"{ids.format(mix=mix + 1, cube=cube + 1, letter='abc'[cube], row=3 * mix + cube + 1)},"
        f"{',' if cube else f'{400 - 40 * mix},{8 + mix}'},{30 + 5 * mix + cube}"
        for mix in range(4)
        for cube in range(3)
    )
    return gm.read_mixes(lines(f"{header},Fly ash,M,CS", *rows, *more))


@pytest.mark.parametrize("header", ["Mix", "Sample"])
@pytest.mark.parametrize("ids", ["M{mix}-{cube}", "M{mix}{letter}", "{mix}{letter}"])
@pytest.mark.parametrize("names", [["C1", "C2"], ["C"], ["C4"], ["M5-1"], ["M5a"], ["M4-PC"]])
def test_a_short_id_after_numbered_cubes_is_a_control(header, ids, names):
    data = cubes(header, ids, *(f"{name},,,55" for name in names))
    assert (len(data), data.y.max()) == (12, 47)
    assert any(f"no recipe is given for “{names[0]}”" in note for note in data.notes)


def test_one_mix_may_have_a_cube_more():
    assert cubes("Mix", "M{mix}-{cube}", "M4-4,,,48").y.max() == 48


@pytest.mark.parametrize("header", ["ID", "Sample"])
def test_running_ids_beyond_any_other_mix_are_controls(header):
    assert len(cubes(header, "S{row}", "S13,,,55", "S14,,,56")) == 12


@pytest.mark.parametrize("control", ["C", "C{}", "Control", "M{}-OPC", "M{}-CC"])
def test_a_control_under_every_mix(control):
    rows = (f"M{n},{400 + n},{8 + n},3{n}\n{control.format(n)},,,55" for n in range(4))
    assert gm.read_mixes(lines("Mix,Fly ash,M,CS", *rows)).y.tolist() == [30, 31, 32, 33]


@pytest.mark.parametrize("header", ["Remarks", "Info"])
@pytest.mark.parametrize("second", ["OPC control", ""])
def test_a_control_that_only_a_remark_names(header, second):
    rows = (f"{400 + n},{8 + n},60,7,2{n},\n,,,28,3{n}," for n in range(4))
    controls = [",,25,7,55,OPC control", f",,25,28,66,{second}"]
    data = gm.read_mixes(lines(f"Fly ash,M,Temp,Age,CS,{header}", *rows, *controls))
    assert (len(data), data.y.max()) == (8, 33)
    assert any("no recipe is given for “OPC control”" in note for note in data.notes)


def test_other_remarks_and_a_control_with_a_recipe_keep_their_results():
    rows = ["400,0,7,20,", ",,28,30,chipped", "0,400,7,44,OPC control", ",,28,58,OPC control"]
    data = gm.read_mixes(lines("Fly ash,Cement,Age,CS,Remarks", *rows))
    assert data.X["Cement"].tolist() == [0, 0, 400, 400]


@pytest.mark.parametrize(
    ("last", "kept"),
    [([7, 28], 11), ([7], 10), ([7, 28, 56, 90], 13), ([7, 28, 7, 28], 11), ([7, 28, 56, 56], 12)],
)
def test_running_ids_with_uneven_ages(last, kept):
    rows = [
        f"{',' if at else f'{400 + mix},{8 + mix}'},{age},{20 + mix + age / 4}"
        for mix, ages in enumerate([[7, 28, 56]] * 3 + [last])
        for at, age in enumerate(ages)
    ]
    numbered = (f"{number},{row}" for number, row in enumerate(rows, 1))
    data = gm.read_mixes(lines("ID,Fly ash,M,Age,CS", *numbered))
    assert data.X["Fly ash"].tolist() == [400] * 3 + [401] * 3 + [402] * 3 + [403] * (kept - 9)


@pytest.mark.parametrize(
    ("oven", "air"), [("M{}-OC", "M{}-AC"), ("M{}", "M{}A"), ("M{}", "M{}"), ("M{}", "")]
)
def test_one_recipe_under_two_cures(oven, air):
    rows = (
        f"{oven.format(n)},{400 + n},{8 + n},Oven,3{n}\n{air.format(n)},,,Ambient,2{n}"
        for n in range(3)
    )
    data = gm.read_mixes(lines("Mix,Fly ash,M,Curing,CS", *rows, "CC-AC,,,Ambient,55"))
    assert data.X["Fly ash"].tolist() == [400, 400, 401, 401, 402, 402]
    assert data.X["Curing"].tolist() == ["Oven", "Ambient"] * 3


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Curing for 7 days", ["Water", "Air", "60"] * 3),
        ("Curing for 7 days", ["Water", "Air"] * 4 + ["60"]),
        ("First 3 days", ["Water", "60", "80"] * 3),
    ],
)
def test_a_category_with_an_age_in_its_header_is_an_input(header, cells):
    rows = (f"{400 + n},10,{cell},{30 + n}" for n, cell in enumerate(cells))
    assert gm.read_mixes(lines(f"Fly ash,M,{header},CS", *rows)).X[header].tolist() == cells


def test_an_unknown_test_with_an_age_and_words_is_no_input():
    rows = (f"{400 + n},10,{40 + n if n < 3 else 'awaiting'},{30 + n}" for n in range(9))
    assert list(gm.read_mixes(lines("Fly ash,M,RN 28d,CS", *rows)).X) == ["Fly ash", "M"]


def test_numbered_mixes_without_recipes_are_not_cubes():
    rows = ["M1,400,8,30", "M2,,,50", "M3,380,10,33", "M4,,,55"]
    assert gm.read_mixes(lines("Mix,Fly ash,M,CS", *rows)).y.tolist() == [30, 33]
    at_one_age = (f"{row},28" for row in rows)
    assert gm.read_mixes(lines("Mix,Fly ash,M,CS,Age", *at_one_age)).y.tolist() == [30, 33]


def test_nameless_rows_under_one_mix_of_many_are_not_its_cubes():
    rows = ["400,8,20,30", "380,10,22,33", "360,12,25,37", ",,44,58", ",,47,62"]
    assert gm.read_mixes(lines("Fly ash,M,CS7,CS28", *rows)).y.max() == 37


def test_a_mix_named_again_further_down_has_its_own_recipe():
    rows = ["A,400,8,7,20", "B,380,10,7,22", "A,,,28,30", "B,,,28,33"]
    data = gm.read_mixes(lines("Mix,Fly ash,M,Age,CS", *rows))
    assert data.X["Fly ash"].tolist() == [400, 380, 400, 380]


def test_a_result_whose_mix_is_not_among_the_recipes_is_left_out():
    recipes = ["Mix,Fly ash,NaOH (M)", "A,400,8", "B,380,10", "C,360,12"]
    tests = ["Mix,7-day CS,28-day CS", "A,20,30", "B,22,33", "C,25,37", "X,44,58", "Y,47,62"]
    assert gm.read_mixes(lines(*recipes, "", *tests)).y.max() == 37
