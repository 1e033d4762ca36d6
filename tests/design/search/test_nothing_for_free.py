"""A proposal pays for all that the model credits it with, and a refusal gives its true cause."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.chemistry.materials import Materials
from geomodels.design.batch import Size
from geomodels.design.next_trials import suggest_trials
from geomodels.design.optimiser import design
from geomodels.design.search.cure_choices import no_oven
from geomodels.design.sheet import Sheet
from tests.design.surfaces import ASH, MOLARITY, NAOH, OVEN, PRICES, SILICATE, SLAG, Surface
from tests.shared import INPUTS

CELSIUS, HOURS, KILN = "Curing temperature (°C)", "Curing time (h)", "Kiln residue (kg/m3)"


def fitted(table):
    data = gm.read_mixes(table)
    return gm.StrengthModel().fit_dataset(data), data


def table_of(name):
    return pd.read_csv(INPUTS / f"{name}.csv")


@cache
def lab(name):
    return fitted(table_of(name))


def cures(mixes):
    return set(zip(mixes[CELSIUS], mixes[HOURS], strict=True))


def is_as_tested(cure):
    return cure == (25, 0) or (60 <= cure[0] <= 80 and cure[1] == 24)


@pytest.mark.parametrize("strength", [30, 40, 50])
def test_every_mix_offered_has_the_room_or_an_oven_like_those_tested(strength):
    found = design(*lab("three-cures"), strength)
    trials = suggest_trials(*lab("three-cures"), strength)
    assert found.count and len(trials)
    assert all(map(is_as_tested, cures(found.mixes) | cures(trials)))


def test_no_oven_is_the_labs_one_room_and_never_beats_a_free_search():
    model, data = lab("three-cures")
    cold, free = design(model, data, 40, limits=no_oven(data)), design(model, data, 40)
    assert cures(cold.mixes) == {(25, 0)}
    assert free.outcomes.co2[0] <= 1.02 * cold.outcomes.co2[0]


def test_of_several_rooms_the_most_tested_is_kept_with_its_own_time():
    table = table_of("three-cures")
    rooms = table.index[table[HOURS] == 0]
    table.loc[rooms, [CELSIUS, HOURS]] = 22, 672
    table.loc[rooms[:3], CELSIUS] = 30
    model, data = fitted(table)
    assert cures(design(model, data, 30, limits=no_oven(data)).mixes) == {(22, 672)}


def test_a_room_written_as_an_oven_for_0_h_is_still_a_room():
    model, data = fitted(table_of("three-cures").assign(**{CELSIUS: 60}))
    assert cures(design(model, data, 30, limits=no_oven(data)).mixes) == {(60, 0)}


def test_ovens_between_tested_ones_keep_to_the_line_that_joins_them():
    table = table_of("three-cures")
    table.loc[table[CELSIUS] == 80, HOURS] = 4
    found = cures(design(*fitted(table), 45).mixes) - {(25, 0)}
    assert found and all(hours == 84 - celsius for celsius, hours in found)


def test_a_cure_that_nobody_tested_is_named_as_the_cause():
    found = design(*lab("three-cures"), 30, limits={CELSIUS: 70, HOURS: 2})
    assert found.most is None
    assert found.shortfall.startswith("No cure within these limits was tested")


def test_a_binder_with_no_factor_is_held_until_it_has_one():
    found = design(*lab("unpriced-binder"), 32)
    assert found.count and found.mixes[KILN].nunique() == 1
    assert found.left_out == ["Kiln residue"] and found.outcomes.co2.isna().all()
    assert "Kiln residue" in found.notes[0]
    priced = design(*lab("unpriced-binder"), 32, materials=Materials({KILN: {"co2": 0.3}}))
    assert priced.mixes[KILN].nunique() > 1 and priced.outcomes.co2.notna().all()


@pytest.mark.parametrize("name", ["unpriced-binder", "blank-amounts", "three-cures"])
def test_what_is_said_to_be_the_most_can_be_had_and_is_below_the_target(name):
    found = design(*lab(name), 70)
    assert found.most < 70 and "limit" not in found.shortfall
    assert design(*lab(name), np.floor(found.most)).count


def test_ratios_beside_empty_masses_get_proposals():
    assert len(gm.design_mix(*lab("blank-amounts"), 20)) == 4


def test_a_fibre_that_is_not_weighed_is_held_at_one_that_was_tested():
    model, data = lab("fibre-properties")
    fibres = design(model, data, 38).mixes.filter(like="Fibre").drop_duplicates()
    assert len(fibres) == 1 and len(fibres.merge(data.X))


def surface_table(**columns):
    data = Surface(4).dataset(80)
    return data.X.assign(**columns, **{"Strength (MPa)": data.y})


def test_a_ratio_that_strays_from_its_masses_still_follows_them():
    def ratio(X):
        return (X[NAOH] + X[SILICATE]) / (X[ASH] + X[SLAG])

    noise = np.random.default_rng(0).uniform(0.85, 1.15, 80)
    table = surface_table(**{"Activator/binder": lambda X: (ratio(X) * noise).round(2)})
    mixes = gm.design_mix(*fitted(table), 35)
    assert len(mixes)
    assert mixes["Activator/binder"].to_numpy() == pytest.approx(ratio(mixes), rel=0.03)


def test_a_mix_with_no_naoh_has_no_molarity():
    table = surface_table()
    table.loc[::3, [NAOH, MOLARITY]] = 0
    mixes = design(*fitted(table), 25).mixes
    assert (mixes[NAOH] == 0).any()
    assert ((mixes[NAOH] == 0) == (mixes[MOLARITY] == 0)).all()
    assert not mixes[MOLARITY].between(0, 6, inclusive="neither").any()


def test_no_oven_runs_past_the_day_of_the_test():
    hours = np.resize([24.0, 672.0], 80)
    table = surface_table(**{HOURS: hours}).assign(**{OVEN: 60.0})
    strength = table.pop("Strength (MPa)") + hours / 50
    model, data = fitted(table.assign(**{"7-day strength (MPa)": strength}))
    assert design(model, data, objective="strength").mixes[HOURS].max() <= 7 * 24


def test_the_least_cost_names_each_missing_price():
    some = PRICES.with_value("slag", "price", None)
    with pytest.raises(gm.InputError, match=r"Missing: Slag\.$"):
        gm.design_mix(*lab("three-cures"), 40, objective="cost", materials=some)
    assert design(*lab("three-cures"), 40, materials=some).outcomes.cost.isna().all()


def cured(columns, *cures):
    """A lab whose mixes take turns at these cures; each ends with the MPa that it adds."""
    table = surface_table().drop(columns=OVEN)
    chosen = pd.DataFrame(list(cures) * 40, columns=[*columns, "gain"]).head(len(table))
    room = Surface(4).strength(table.assign(**{OVEN: 25.0}))
    table = table.drop(columns="Strength (MPa)").join(chosen[columns])
    return fitted(table.assign(**{"28-day strength (MPa)": room + chosen["gain"]}))


def curing_on_sheet(model, data, strength, **options):
    mix = gm.design_mix(model, data, strength, **options).head(1)
    return Sheet.of(data.recipe(), mix, Size()).sections["Curing"][0]


@pytest.mark.parametrize("rest", ["Rest before heating (h)", "Rest period (h)"])
def test_a_rest_goes_with_the_oven_that_had_it(rest):
    model, data = cured([CELSIUS, HOURS, rest], (25, 0, 0, 0), (60, 24, 2, 12), (60, 24, 24, 20))
    mixes = design(model, data, 45).mixes
    assert set(mixes[[CELSIUS, HOURS, rest]].itertuples(index=False)) <= {
        (25, 0, 0),
        (60, 24, 2),
        (60, 24, 24),
    }


@pytest.mark.parametrize("room", [(np.nan, 0), ("-", "-"), (0, 0), (25, np.nan)])
def test_however_a_table_writes_its_room_no_oven_finds_it_as_written(room):
    model, data = cured([CELSIUS, HOURS], (*room, 0), (60, 24, 15), (80, 24, 20))
    for limits in (no_oven(data), {CELSIUS: 25}):
        mix = gm.design_mix(model, data, 25, limits=limits).head(1)
        assert np.allclose(mix[[CELSIUS, HOURS]], data.X[[CELSIUS, HOURS]].head(1), equal_nan=True)
        assert "25 °C, with no oven" in curing_on_sheet(model, data, 25, limits=limits)


def test_an_oven_with_only_a_time_is_offered_and_paid_for():
    model, data = cured(["Oven time (h)"], (0, 0), (24, 15), (48, 20))
    assert "60 °C for 24 h" in curing_on_sheet(model, data, 35, limits={"curing_time": 24})
    assert "Curing temperature: 60 °C" in data.recipe().assumptions
    assert design(model, data, 0).mixes["Oven time (h)"].max() > 24


def test_a_time_in_the_room_is_a_choice_and_is_on_the_sheet():
    model, data = cured([CELSIUS, HOURS], (25, 72, 0), (25, 672, 14))
    assert curing_on_sheet(model, data, 40).startswith("Cure for 672 h at room temperature")


def test_the_least_cost_does_not_help_itself_to_the_oven():
    found = design(*lab("three-cures"), 30, objective="cost", materials=PRICES)
    assert len(cures(found.mixes)) == 1 and "Curing temperature" in found.notes[0]
