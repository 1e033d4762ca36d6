import pandas as pd
import pytest

from geomodels.chemistry.cure import Cure
from geomodels.chemistry.footprint import HEAT_CURING
from geomodels.chemistry.recipe import Recipe

MIX = {
    "Fly ash (kg/m3)": 408.0,
    "NaOH solution (kg/m3)": 41.0,
    "Sodium silicate (kg/m3)": 103.0,
    "Coarse aggregate (kg/m3)": 1848.0,
}


def heat(regimes, stated=None, header="Curing"):
    X = pd.DataFrame(MIX | {header: regimes})
    recipe = Recipe(X, stated)
    return recipe.mixes(X).co2.parts.get(HEAT_CURING)


def test_curing_in_words_counts_its_heat():
    found = heat(["Ambient", "Oven", "60C 48h", "steam, 90 °C for 2 days", "Water, 20 °C", None])
    assert found == pytest.approx([0, 22.46, 44.92, 83.42, 0, 0], abs=0.01)


def test_a_stated_oven_applies_only_to_heated_mixes():
    assert heat(["Oven", "No heat"], {"curing_temp": 90.0}) == pytest.approx([41.71, 0], abs=0.01)


def test_other_text_is_not_taken_for_curing():
    assert heat(["Class 40C", "Class 50C"], header="Ash type") is None


@pytest.mark.parametrize(
    ("columns", "cure"),
    [
        ({"Curing": "Oven 176°F 24h"}, Cure(80, 24)),
        ({"Curing": "24h rest then 80C for 6h"}, Cure(80, 6, rest=24)),
        ({"Curing": "80 °C for 90 min after 2 h delay"}, Cure(80, 1.5, rest=2)),
        ({"Curing": "60°C 24 h + 27 d ambient"}, Cure(60, 24)),
        ({"Curing": "Oven 72h", "Curing temperature (C)": 80.0}, Cure(80, 72)),
        ({"Curing": "Oven", "Curing time (h)": 0.0}, Cure(25)),
        ({"Oven temperature (C)": 0.0}, Cure(25)),
        ({"Curing temperature (C)": 30.0, "Curing time (h)": 672.0}, Cure(30)),
    ],
)
def test_words_and_columns_together_give_one_cure(columns, cure):
    X = pd.DataFrame([MIX | columns])
    assert Recipe(X).mixes(X).cures.one(0) == cure
