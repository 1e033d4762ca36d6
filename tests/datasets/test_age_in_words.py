from dataclasses import replace

import geomodels as gm


def test_a_table_says_the_age_that_its_models_predict_at():
    every = gm.example("mortar")
    week = every.at_age(7)
    recipe = list(week.X)
    tables = {
        "Strength": every,
        "Strength at 7 days": week,
        "Strength at 1 day": every.take((every.age == 1).to_numpy()),
        "Strength at an unstated age": replace(week, age=None),
        "Strength at 7 days or an unstated age": replace(week, age=week.age.shift()),
        "Strength at mixed ages of 1 to 28 days": every.with_inputs(recipe),
    }
    assert [data.say_age("Strength") for data in tables.values()] == list(tables)


def test_the_age_goes_before_the_unit_and_can_be_that_of_one_mix():
    assert gm.example("mortar").say_age("Strength, MPa", 14) == "Strength at 14 days, MPa"
