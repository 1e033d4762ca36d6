from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import geomodels as gm
from geomodels.charts.design import front_chart, proposal_labels
from geomodels.design.next_trials import suggest_trials
from geomodels.design.optimiser import design
from geomodels.design.predict_table import predict_table
from tests.design.surfaces import OVEN
from tests.design.whole_lab import WholeLab, requirements

LAB = WholeLab(3)
TABLE = LAB.table(LAB.mixes(40))
DAY, MONTH = "1-day strength (MPa)", "28-day strength (MPa)"


def fitted(table):
    data = gm.read_mixes(table)
    return gm.StrengthModel().fit_dataset(data), data


@pytest.fixture(scope="module")
def lab():
    return fitted(TABLE)


@pytest.fixture(scope="module")
def found(lab):
    return design(*lab, 38, require=requirements())


@pytest.fixture(scope="module")
def twelve():
    """A small lab at room temperature, whose strength comes from slag that sets it quickly."""
    lab = WholeLab(0)
    lab.slag, lab.usual_set, lab.quick, lab.noise = 1.6, 44, 4.5, 1.5
    return lab, *fitted(lab.table(lab.mixes(12).assign(**{OVEN: 25.0})))


def test_twelve_mixes_whose_proposals_for_40_mpa_set_in_half_an_hour(twelve):
    lab, model, data = twelve
    alone = gm.design_mix(model, data, 40)
    truly = lab.initial_set(alone)
    assert len(alone) == 4 and truly.max() < 45
    shown = pd.DataFrame(alone.attrs["predicted"])["Initial set (min)"]
    assert shown.to_numpy() == pytest.approx(truly, rel=0.3)
    assert shown.min() >= data.for_property("initial_set").y.min() - 0.05

    slow = [gm.Require("initial_set", at_least=60)]
    both = gm.design_mix(model, data, 40, require=slow)
    assert both.empty and "instead of" in both.attrs["notes"][0]
    weaker = next(way[0] for way in both.attrs["relax"] if way[0].property == "strength")
    placeable = gm.design_mix(model, data, weaker.at_least, require=slow)
    assert len(placeable) and lab.initial_set(placeable).min() >= 60


def test_the_probability_is_that_of_all_rows_together(found):
    mixes = found.proposals()
    chances, together = pd.DataFrame(mixes.attrs["chances"]), np.array(mixes.attrs["probability"])
    assert list(chances) == [
        "Strength at 28 days ≥ 38 MPa",
        "Slump 100 to 180 mm",
        "Initial set ≥ 60 min",
    ]
    assert len(mixes) == 4 and (together >= 0.9).all()
    assert (together < chances.min(axis=1)).all()
    assert (together >= 1 - (1 - chances).sum(axis=1) - 1e-8).all()
    assert mixes.attrs["binds"] == chances.idxmin(axis=1).tolist()
    assert LAB.meets(mixes, 38).all() and LAB.chance(mixes, 38).mean() > 0.8


def test_a_row_s_chance_is_that_of_its_model_s_band_widened_by_a_twentieth(lab, found):
    mix = found.mixes.head(1)
    spread = found.specification.spreads(mix)[0]
    assert found.chances.iloc[0, 0] == pytest.approx(1 - spread.below(38)[0], abs=1e-3)
    for level in (0.6, 0.9, 0.98):
        mean, low, _ = lab[0].predict_band(mix, level)
        assert spread.below(float((mean - 1.05 * (mean - low))[0])) == pytest.approx(
            (1 - level) / 2
        )


def test_relaxing_any_one_row_as_advised_gives_a_proposal(lab):
    rows = {
        "strength": gm.Require("strength", at_least=52),
        "set": gm.Require("initial_set", at_least=110),
    }
    ways = gm.design_mix(*lab, require=rows.values(), within_cast=False).attrs["relax"]
    assert {way[0].property for way in ways} == {"strength", "initial_set"}
    for (relaxed,) in ways:
        others = [row for row in rows.values() if row.property != relaxed.property]
        assert len(gm.design_mix(*lab, require=[*others, relaxed], within_cast=False))


def test_where_no_one_row_can_give_way_enough_several_do(lab):
    hopeless = [gm.Require("initial_set", at_least=900)]
    (way,) = gm.design_mix(*lab, 120, require=hopeless, within_cast=False).attrs["relax"]
    assert [row.property for row in way] == ["strength", "initial_set"]
    assert len(gm.design_mix(*lab, require=way, within_cast=False))


def test_strength_alone_stays_within_what_was_cast_unless_that_is_dropped(lab):
    slump = lab[1].for_property("slump")
    # By this line, the least liquid, which has the least CO₂, is stiffer than any that was cast.
    line = LinearRegression().fit(slump.X, 2 * slump.y - slump.y.mean())
    kept, dropped = (
        gm.design_mix(*lab, 35, models={"slump": line}, within_cast=within)
        for within in (True, False)
    )
    assert line.predict(kept[list(slump.X)]).min() >= slump.y.min() - 0.05
    assert "within what you have cast: slump" in kept.attrs["notes"][-1]
    assert line.predict(dropped[list(slump.X)]).min() < slump.y.min() - 10


def test_an_early_strength_is_met_at_its_own_age_and_its_errors_count_as_related():
    table = TABLE.drop(columns=["Slump (mm)", "Initial set (min)"])
    model, data = fitted(table.assign(**{DAY: table[MONTH] * (0.2 + table[OVEN] / 170)}))
    found = design(model, data, 38, require=[gm.Require("strength", at_least=22, age=1)])
    age = data.X.columns[-1]
    mixes = found.proposals()
    assert len(mixes) and set(mixes[age]) == {28}
    assert model.predict_interval(mixes.assign(**{age: 1.0}), 0.8)[0].min() >= 22
    assert found.specification.pairs[0].correlation > 0.3


def test_a_model_that_is_passed_is_the_one_that_is_used(lab):
    slump = lab[1].for_property("slump")
    line = LinearRegression().fit(slump.X, slump.y)
    asked = {"require": [gm.Require("slump", at_least=100)], "within_cast": False}
    mixes = gm.design_mix(*lab, 30, models={"slump": line}, **asked)
    assert [mix["Slump (mm)"] for mix in mixes.attrs["predicted"]] == pytest.approx(
        line.predict(mixes[list(slump.X)])
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"at_least": -1},
        {"at_least": "100"},
        {"at_most": np.nan},
        {"at_least": 180, "at_most": 100},
        {"at_least": 1, "age": 0},
    ],
)
def test_a_row_that_means_nothing_is_refused(options):
    with pytest.raises(gm.InputError, match="slump"):
        gm.Require("slump", **options)


def test_a_row_never_changes():
    with pytest.raises(FrozenInstanceError):
        gm.Require("slump", at_least=100).at_least = 50


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"require": [gm.Require("flow", at_least=400)]}, "has no 'flow'"),
        ({"require": [gm.Require("slump", at_least=100, age=1)]}, "Slump has no age"),
        ({"require": [gm.Require("strength", at_least=15, age=1)]}, "nothing of 1 day\\."),
        ({"require": [gm.Require("strength", at_most=30)]}, "at least 38.0 MPa and at most 30"),
        ({"require": {"slump": 100}}, "require takes a list"),
        ({"limits": {"slump": (100, None)}}, "require="),
    ],
)
def test_a_row_that_the_table_cannot_answer_is_refused(lab, options, cause):
    with pytest.raises(gm.InputError, match=cause):
        gm.design_mix(*lab, 38, **options)


def test_the_model_of_one_property_is_not_taken_for_another(lab):
    with pytest.raises(gm.InputError, match="The model for slump predicts strength"):
        gm.design_mix(*lab, 38, models={"slump": lab[0]})


def test_trials_respect_the_rows(lab):
    trials = suggest_trials(*lab, 45, count=6, require=requirements())
    assert len(trials) == 6 and LAB.meets(trials, 0).mean() > 0.6
    assert LAB.meets(suggest_trials(*lab, 45, count=6), 0).mean() < 0.6


def test_a_table_of_candidates_gets_every_property_in_the_units_shown(lab):
    mixes = lab[1].X.head(5)
    table = predict_table(*lab, mixes)
    assert table["Slump, mm"].to_numpy() == pytest.approx(LAB.slump(mixes), abs=30)
    assert (table["Initial set, 90% band from, min"] < table["Initial set, min"]).all()
    with gm.shown_in("us"):
        inches = predict_table(*lab, mixes, models={"initial_set": None})
    assert inches["Slump, in"].to_numpy() == pytest.approx(table["Slump, mm"] / 25.4, abs=0.01)
    assert "Initial set, min" not in inches and "Fly ash (lb/yd³)" in inches


def test_any_two_properties_have_a_front_that_keeps_to_the_other_rows(found):
    rows = found.fronts[frozenset(("strength", "predicted 2"))]
    front = found.outcomes.iloc[rows].sort_values("strength")
    assert len(front) > 5 and front["predicted 2"].is_monotonic_decreasing
    assert (found.chances.iloc[rows][1] >= 0.9).all()
    figure = front_chart(found, "€", "predicted 2", "strength", None)
    assert figure.layout.xaxis.title.text == "Initial set, min"
    assert list(figure.data[1].customdata) == list(rows)


def test_labels_that_would_overprint_are_joined():
    places = pd.DataFrame({"x": [0.1, 0.11, 0.5, 0.12], "y": [0.4, 0.41, 0.4, 0.4]})
    assert proposal_labels(places) == ["", "", "C", "A, B, D"]
    places.loc[2, "x"] = 0.18  # clear of each letter, but not of the label of three
    assert proposal_labels(places) == ["", "", "A, B, C, D", ""]
