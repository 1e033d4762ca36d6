"""Trials as records, and the way of their results into a dataset. All results are made up."""

import datetime
import math

import numpy as np
import pytest

import geomodels as gm
from geomodels.datasets.trial import Entry, Result
from geomodels.evaluation.trial_forecast import forecast_trials
from geomodels.serialization import pack, unpack
from geomodels.workspace import revise
from geomodels.workspace.database import Store
from geomodels.workspace.trials import book, learning
from geomodels.workspace.trials.best import Bounds, best_by_round
from geomodels.workspace.user_work import Desk
from tests.workspace.lab import CELSIUS, OVEN, SLAG, add, correct, lab_table, load
from tests.workspace.plans import (
    CUBES,
    crush,
    first_plan,
    made_up_strength,
    plan_rows,
    planned_mixes,
    standing,
)


def test_labels_last_and_are_never_used_again(desk, tmp_path):
    key = first_plan(desk)
    assert first_plan(desk) == key
    before = {trial.label: trial.mix for trial in book.series_of(desk, key).trials}
    assert list(before) == [f"T{number}" for number in range(1, 10)]
    book.remove(desk, key, ["T2", "T9"])
    crush(desk, key, "T5", 7, 20)
    with pytest.raises(gm.InputError, match="T5 has results"):
        book.remove(desk, key, ["T4", "T5"])

    store = Store(tmp_path)
    after = book.series_of(Desk("ann", store, desk.runs), key).trials
    store.close()
    assert {t.label: t.mix for t in after} == {
        n: m for n, m in before.items() if n not in ("T2", "T9")
    }
    assert plan_rows(desk, load(desk).key, {SLAG: 45.0}) == ["T10"]


def test_a_second_click_plans_nothing_more_until_the_first_is_cast(desk):
    key = load(desk, lab_table().replace("L1", "T1")).key
    assert plan_rows(desk, key, {SLAG: 45.0}) == plan_rows(desk, key, {SLAG: 45.0}) == ["T2"]
    book.set_cast_date(desk, key, ["T2"], datetime.date(2027, 1, 1))
    assert plan_rows(desk, key, {SLAG: 45.0}) == ["T3"]


def test_a_trial_is_planned_then_curing_then_due_then_done(desk):
    key = first_plan(desk)

    def states():
        trial = book.series_of(desk, key).trial("T1")
        return [trial.state(datetime.date(2027, 3, day)) for day in (1, 2, 8, 9, 30)]

    assert set(states()) == {"Planned"}
    book.set_cast_date(desk, key, ["T1"], datetime.date(2027, 3, 2))
    assert states() == ["Planned", "Curing", "Curing", "Due", "Due"]
    crush(desk, key, "T1", 7, 20)
    assert states()[-2:] == ["Curing", "Due"]
    crush(desk, key, "T1", 28, 30)
    assert set(states()) == {"Done"}


@pytest.mark.parametrize(
    ("terms", "vary", "stated"),
    [
        ({}, {"GGBS": (10, 50), "molarity": (8, 14)}, {"silicate_na2o": 9, "curing_temp": 25}),
        ({"cure": gm.Cure(70, 24, 12)}, {"binder": (350, 450)}, {"molarity": 10, "rest_time": 12}),
        ({}, {"curing_temp": (25, 80), "GGBS": (0, 100)}, {"silicate_sio2": 28}),
        (
            {"activator_binder": None, "silicate_naoh": None, "molarity": None}
            | {"na2o_dosage": 5, "silica_modulus": 1, "water_solids": 0.4, "aggregates": ()},
            {"na2o_dosage": (4, 7), "silica_modulus": (0, 1.5)},
            {"silicate_na2o": 9},
        ),
    ],
)
def test_a_first_plan_becomes_a_dataset_of_the_very_mixes_that_were_cast(desk, terms, vary, stated):
    mixes = planned_mixes(vary, **terms)
    key = book.plan_first(desk, "Ash A", mixes, CUBES)
    for number, mix in enumerate(mixes, 1):
        crush(desk, key, f"T{number}", 7, made_up_strength(mix), made_up_strength(mix) + 1)
    assert learning.learn(desk, key) == key
    data = desk.dataset(key)
    assert (data.name, data.ages, data.stated["specimen"]) == ("Ash A", [7], "100 mm cube")
    assert {name: data.stated[name] for name in stated} == pytest.approx(stated)
    assert data.names.tolist() == [f"T{n}" for n in range(1, 10) for _ in range(2)]
    assert data.mix.nunique() == len({(*mix.masses, mix.cure) for mix in mixes}) < 9
    read = data.recipe().mixes(data.X.iloc[::2])
    for row, mix in enumerate(mixes):
        assert read[row].cure == mix.cure
        for ratio in ("na2o_dosage", "silica_modulus", "water_solids"):
            assert read[row].ratios[ratio] == pytest.approx(mix.ratios[ratio], abs=1e-4)
    assert desk.history("mortar").current == 1


def test_results_come_in_over_several_sittings_and_none_counts_twice(desk):
    key = first_plan(desk)
    trials = book.series_of(desk, key).trials
    for number, trial in enumerate(trials):
        slump = Result("slump", None, 1, 100.0 + 10 * number)
        book.enter_results(desk, key, {trial.label: Entry((slump,))})
    for trial in trials[:3]:
        crush(desk, key, trial.label, 7, 0.7 * made_up_strength(trial.mix))
    learning.learn(desk, key)
    assert key not in desk.dataset_names()
    assert "strength needs 5 different mixes" in standing(desk, key).held_back[0]

    for day, share in ((7, 0.7), (28, 1.0)):
        for trial in trials:
            crush(desk, key, trial.label, day, share * made_up_strength(trial.mix))
        learning.learn(desk, key)
        learning.learn(desk, key)
    data = desk.dataset(key)
    assert (data.revision, len(data), data.ages) == (2, 18, [7, 28])
    assert data.for_property("slump").y.tolist() == [100.0 + 10 * n for n in range(9)]

    correct(desk.history(key), cells={(2, "Slump (mm)"): "95"})
    crush(desk, key, "T2", 28, 33.3)
    crush(desk, key, "T3", 28, math.nan)
    learning.learn(desk, key)
    data = desk.dataset(key)
    assert (len(data), data.y[(data.names == "T2") & (data.age == 28)].tolist()) == (17, [33.3])
    assert data.for_property("slump").y[0] == 95
    rounds = book.series_of(desk, key).rounds
    assert [each.results for each in rounds] == [18, 9, 1]
    assert rounds[2].tested == (("T2", 28),)


def test_the_best_is_the_least_co2_that_met_the_target_by_the_mean_of_its_casts(desk):
    key = load(desk).key
    lucky, rich, stiff, lean = plan_rows(desk, key, *({SLAG: 41.0 + n} for n in range(4)))
    for label, strength, slump in [(lucky, 42, 120), (rich, 50, 120), (stiff, 45, 20)]:
        crush(desk, key, label, 28, strength)
        book.enter_results(desk, key, {label: Entry((Result("slump", None, 1, slump),))})
    learning.learn(desk, key)
    [again] = plan_rows(desk, key, {SLAG: 41.0})
    crush(desk, key, again, 28, 36)
    crush(desk, key, lean, 28, 30)
    learning.learn(desk, key)
    now, co2 = standing(desk, key), {lucky: 150, again: 150, rich: 200, stiff: 170, lean: 100}

    def best(least, *rows):
        target = [Bounds("strength", least, None, 28), *rows]
        found = best_by_round(now, now.series.rounds, target, co2)
        return [(each.labels, each.strength, each.meets) for each in found]

    assert best(40) == [([lucky], 42, True), ([stiff], 45, True)]
    assert best(40, Bounds("slump", 100, None, None))[1] == ([rich], 50, True)
    assert best(38)[1] == ([lucky, again], 39, True)
    assert best(60)[1] == ([rich], 50, False)


def test_a_first_plans_dataset_states_the_mould_that_was_filled(desk):
    key = first_plan(desk)
    for trial in book.series_of(desk, key).trials:
        book.set_casting(desk, key, [trial.label], mould="100 × 200 mm cylinder")
        crush(desk, key, trial.label, 28, made_up_strength(trial.mix))
    assert desk.dataset(learning.learn(desk, key)).stated["specimen"] == "100 × 200 mm cylinder"


def test_a_test_day_that_was_passed_over_is_not_due_for_ever(desk):
    key = first_plan(desk)
    crush(desk, key, "T1", 28, 30)
    assert book.series_of(desk, key).trial("T1").state(datetime.date.today()) == "Done"


def test_a_cylinder_does_not_join_a_table_of_cubes(desk):
    key = load(desk).key
    desk.remember("stated", {"specimen": "100 mm cube"}, key)
    cube, cylinder = plan_rows(desk, key, {SLAG: 45.0}, {SLAG: 55.0})
    book.set_casting(desk, key, [cylinder], mould="100 × 200 mm cylinder")
    crush(desk, key, cube, 28, 35)
    crush(desk, key, cylinder, 28, 29)
    assert desk.dataset(learning.learn(desk, key)).y[12:].tolist() == [35]
    assert "has the other shape" in standing(desk, key).held_back[0]


def test_a_first_plan_becomes_a_dataset_of_one_shape(desk):
    key, cylinder = first_plan(desk), "100 × 200 mm cylinder"
    trials = book.series_of(desk, key).trials
    book.set_casting(desk, key, ["T1"], mould=cylinder)
    for trial in trials:
        crush(desk, key, trial.label, 28, made_up_strength(trial.mix))
    data = desk.dataset(learning.learn(desk, key))
    assert "T1" not in set(data.names) and data.stated["specimen"] == "100 mm cube"
    book.set_casting(desk, key, [trial.label for trial in trials], mould=cylinder)
    desk.remember("stated", data.stated | {"specimen": cylinder}, key)
    assert [record.label for record in standing(desk, key).new] == ["T1"]


def test_a_deleted_dataset_is_made_again_from_its_first_plan(desk):
    key = first_plan(desk)
    for trial in book.series_of(desk, key).trials:
        crush(desk, key, trial.label, 28, made_up_strength(trial.mix))
    learning.learn(desk, key)
    before = desk.dataset(key)
    assert before.name == "Ash A"
    desk.store.delete(desk.items(kind="dataset", id=key)[0])
    learning.learn(desk, key)
    assert desk.dataset(key).fingerprint() == before.fingerprint()


def test_an_example_never_takes_results(desk):
    desk.remember("design", {"strength": 33}, "mortar")
    [label] = plan_rows(desk, "mortar", {})
    crush(desk, "mortar", label, 28, 25)
    key = learning.learn(desk, "mortar")
    assert (desk.history("mortar").current, book.series_of(desk, "mortar").trials) == (1, ())
    assert (len(desk.dataset(key)), desk.dataset(key).names.iloc[-1]) == (131, label)
    assert desk.recall("design", dataset=key) == {"strength": 33}
    assert learning.learn(desk, "mortar") == "mortar"


def test_restored_trials_of_an_example_overwrite_no_earlier_copy(desk):
    [label] = plan_rows(desk, "mortar", {})
    crush(desk, "mortar", label, 28, 25)
    backed_up = book.series_of(desk, "mortar")
    key = learning.learn(desk, "mortar")
    [later] = plan_rows(desk, key, {})
    book.save(desk, backed_up)
    assert learning.learn(desk, "mortar") != key
    assert [trial.label for trial in book.series_of(desk, key).trials] == [label, later]


def test_trials_follow_a_tables_corrections_and_keep_its_earlier_added_results(desk):
    history = load(desk)
    add(history, 29.0)
    [first] = plan_rows(desk, history.key, {OVEN: 158.0})
    crush(desk, history.key, first, 28, 41, 42)
    [second] = plan_rows(desk, history.key, {OVEN: 158.0})
    correct(history, units={OVEN: "°F"})
    crush(desk, history.key, second, 28, 43)
    learning.learn(desk, history.key)
    revise.correct_added(history, history.current, {0: {SLAG: 41.0}})
    data = desk.dataset(history.key)
    assert data.y[12:].tolist() == [29, 41, 42, 43]
    assert data.X[CELSIUS][13:].tolist() == [70] * 3
    assert (data.names[13:].tolist(), set(data.mix[13:])) == (["T1", "T1", "T2"], {"T1"})

    history.go_to(3, history.current)
    assert standing(desk, history.key).new.total() == 3


def test_no_other_age_is_stored_as_28_days(desk):
    history = load(desk)
    first, second = plan_rows(desk, history.key, {SLAG: 45.0}, {SLAG: 55.0})
    crush(desk, history.key, first, 7, 21)
    crush(desk, history.key, first, 28, 31, 35)
    crush(desk, history.key, second, 7, 22)
    book.enter_results(desk, history.key, {first: Entry(tested_at={(28.0, 2): 56.0})})
    learning.learn(desk, history.key)
    data = desk.dataset(history.key)
    assert (data.ages, data.y[12:].tolist()) == ([28], [31])
    assert standing(desk, history.key).held_back == [
        "The dataset holds only 28-day results. Kept with the trials alone: 3 results."
    ]


@pytest.mark.parametrize(("key", "day"), [("slump", None), ("flexural", 28.0)])
def test_a_test_that_the_table_lacks_joins_it_once_five_mixes_have_it(desk, key, day):
    history = load(desk)
    labels = plan_rows(desk, history.key, *({SLAG: 45.0 + 10 * n} for n in range(5)))
    for number, label in enumerate(labels):
        assert list(desk.dataset(history.key).properties) == ["strength"]
        entry = Entry((Result(key, day, 1, 4.0 + number / 2),))
        book.enter_results(desk, history.key, {label: entry})
        learning.learn(desk, history.key)
    part = desk.dataset(history.key).for_property(key)
    assert (part.y.tolist(), part.names.tolist()) == ([4, 4.5, 5, 5.5, 6], labels)
    assert (OVEN in part.X, part.ages) == (day is not None, [day] if day else [])


@pytest.mark.parametrize(
    ("cubes", "questioned"),
    [
        ([41.5, 40.2, 44.0], []),
        ([415], [1]),
        ([41.5, 415], [2]),
        ([41.5, 4.15, 40], [2]),
        ([4.15], [1]),
        ([41.5, 14.5, 40], [2]),
        ([4150, -3], [1, 2]),
    ],
)
def test_a_slip_is_kept_but_not_learned(desk, cubes, questioned):
    key = load(desk).key
    [label] = plan_rows(desk, key, {SLAG: 45.0})
    crush(desk, key, label, 28, *cubes)
    found = standing(desk, key)
    assert [place[2] for _, place in found.doubts] == questioned
    assert [result.value for result in found.series.trial(label).results] == cubes
    assert found.new.total() == len(cubes) - len(questioned)


def test_a_confirmed_result_of_a_first_plan_is_learned_as_it_is(desk):
    key = first_plan(desk)
    for trial in book.series_of(desk, key).trials:
        crush(desk, key, trial.label, 28, made_up_strength(trial.mix))
    crush(desk, key, "T1", 28, 415)
    assert "is above 150 MPa" in standing(desk, key).doubts["T1", ("strength", 28, 1)].why
    confirmed = Result("strength", 28.0, 1, 415.0, is_accepted=True)
    book.enter_results(desk, key, {"T1": Entry((confirmed,))})
    learning.learn(desk, key)
    assert desk.dataset(key).y[0] == 415
    assert not standing(desk, key).new


def test_new_results_are_scored_by_the_model_from_before_them(desk):
    history = load(desk)
    data = desk.dataset(history.key)
    model = gm.StrengthModel().fit_dataset(data)
    new, tested = plan_rows(desk, history.key, {SLAG: 45.0}, {})
    crush(desk, history.key, new, 28, 50, 52)
    crush(desk, history.key, tested, 28, data.y[0])
    learning.learn(desk, history.key, model)
    [first] = book.series_of(desk, history.key).rounds
    expected = model.predict(data.X.head(1).assign(**{SLAG: 45.0}))[0]
    assert (first.scores[0].measured, first.scores[0].predicted) == (51, pytest.approx(expected))
    assert [(score.side, score.is_new) for score in first.scores] == [(1, True), (0, False)]
    assert first.error_before == model.validation_.metrics["rmse"]

    crush(desk, history.key, new, 28, 50, 51)
    learning.learn(desk, history.key, model)
    series = book.series_of(desk, history.key)
    assert series.rounds[-1].scores == ()
    assert unpack(pack(series)).trials == series.trials


def test_an_early_result_gives_a_forecast_or_the_reason_for_none(desk):
    key = load(desk).key
    labels = plan_rows(desk, key, *({SLAG: 45.0 + 10 * n} for n in range(7)))
    crush(desk, key, labels[-1], 7, 22, 23)

    def forecast():
        found = standing(desk, key)
        [(label, result)] = forecast_trials(found.series, found.data, found.doubts).items()
        assert label == labels[-1]
        return result

    assert (
        forecast().why == "it takes 6 mixes that were tested at both 7 and 28 days, and there are 0"
    )
    for number, label in enumerate(labels[:-1]):
        crush(desk, key, label, 7, 20 + number)
        crush(desk, key, label, 28, 3 + 1.5 * (20 + number))
    assert forecast().estimate.value == pytest.approx(3 + 1.5 * 22.5)


def test_a_trials_forecast_is_the_straight_line_of_its_dataset(desk):
    [label] = plan_rows(desk, "mortar", {})
    crush(desk, "mortar", label, 7, 20)
    found = standing(desk, "mortar")
    table = found.data.y.groupby([found.data.mix, found.data.age]).mean().unstack()
    expected = np.polyval(np.polyfit(table[7], table[28], 1), 20)
    assert forecast_trials(found.series, found.data, {})[label].estimate.value == pytest.approx(
        expected
    )
