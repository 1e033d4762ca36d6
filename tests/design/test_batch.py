import io

import openpyxl
import pandas as pd
import pytest

import geomodels as gm
from geomodels.chemistry.activators import NAOH
from geomodels.chemistry.materials import Materials
from geomodels.chemistry.recipe import Recipe
from geomodels.columns.properties import STRENGTH
from geomodels.datasets.add_results import add_results, measured_header, read_results
from geomodels.design.moulds import Size, usual_mould
from geomodels.design.sheet import Sheet
from tests.design.surfaces import GRAVEL, SAND, Surface
from tests.shared import INPUTS

MORTAR = gm.example("mortar")
LITRES = Size(litres=10, waste=0)


def weigh(recipe, row, size):
    return Sheet.of(recipe, row, size).batch


def weighed(batch):
    return {line.label: line.mass for line in batch.lines}


@pytest.mark.parametrize("mix", ["M2", "M4", "M11", "M16", "M21", "M26"])
def test_the_mortars_masses_give_back_its_ratios_molarity_and_volume(mix):
    row = MORTAR.X[MORTAR.mix == mix].head(1)
    batch = weigh(Recipe(MORTAR.X, MORTAR.stated), row, Size("50 mm cube", 12, waste=10))
    kg = weighed(batch)
    limestone, pozzolan, naoh = kg["Limestone powder"], kg["Natural pozzolan"], kg["NaOH solution"]
    silicate, sand = kg.get("Sodium silicate solution", 0), kg["Fine aggregate"]
    binder, fraction = limestone + pozzolan, 0.98 * batch.solutions[0].pellets / naoh
    back = [limestone / binder, NAOH.molarity_at(fraction), row.iloc[0, 2], silicate / naoh]
    back += [sand / binder, (silicate + naoh) / binder]
    assert back == pytest.approx(row.iloc[0, :6].tolist(), abs=1e-4)
    assert kg["Added water"] == pytest.approx(0.1 * binder)
    assert batch.solutions[0].pellets + batch.solutions[0].water == pytest.approx(naoh)
    litres = limestone / 2.7 + pozzolan / 2.4 + silicate / 1.391 + sand / 2.6 + binder / 9.98
    assert litres + 1000 * naoh / NAOH.density(fraction) == pytest.approx(12 * 0.125 * 1.1, 1e-3)


def test_the_bundled_mortar_assumes_no_mass():
    assert Recipe(MORTAR.X, MORTAR.stated).assumptions == []


def test_contents_of_a_cubic_metre_are_scaled_to_the_batch():
    X = Surface(0).mixes(20)
    X[GRAVEL] -= 50  # which leaves room for air
    size = Size("100 × 200 mm cylinder", 3, waste=20)
    assert size.volume == pytest.approx(3 * 0.0015708 * 1.2, 1e-4)
    kg = weighed(weigh(Recipe(X), X.head(1), size))
    assert kg["Coarse aggregate"] == pytest.approx(X[GRAVEL][0] * size.volume)


def test_a_mix_that_falls_short_of_a_cubic_metre_still_fills_the_moulds():
    X = Surface(0).mixes(20)
    short = X.head(1).assign(**{GRAVEL: X[GRAVEL][0] - 265})
    batch = weigh(Recipe(X), short, LITRES)
    assert weighed(batch)["Fine aggregate"] == pytest.approx(X[SAND][0] / 100 / 0.9, 0.01)
    assert "fills 0.9" in batch.cautions[0]


@pytest.mark.parametrize("moisture", [0, 3])
def test_moisture_moves_water_between_the_sand_and_the_jug(moisture):
    materials = Materials({"fine_aggregate": {"moisture": moisture}})
    plain, damp = (
        weighed(weigh(Recipe(MORTAR.X, MORTAR.stated, m), MORTAR.X.head(1), LITRES))
        for m in (None, materials)
    )
    assert damp["Fine aggregate"] == pytest.approx(plain["Fine aggregate"] * (100 + moisture) / 101)
    assert sum(damp.values()) == pytest.approx(sum(plain.values()))
    assert damp["NaOH solution"] == plain["NaOH solution"]


def test_sand_too_wet_to_correct_for_is_a_caution_and_no_negative_mass():
    X = Surface(0).mixes(20)
    batch = weigh(
        Recipe(X, None, Materials({"fine_aggregate": {"moisture": 5}})), X.head(1), LITRES
    )
    assert "Dry it first" in batch.cautions[0]
    assert min(weighed(batch).values()) > 0


def test_every_assumption_is_on_the_page_and_in_the_workbook():
    recipe = Recipe(MORTAR.X)
    sheet = Sheet.of(recipe, MORTAR.X.head(1), LITRES)
    notes = set(pd.read_excel(io.BytesIO(sheet.xlsx()), "Instructions", engine="openpyxl").Note)
    assert "Curing time: 24 h" in recipe.assumptions
    assert all(text in sheet.html() and text in notes for text in recipe.assumptions)
    assert "never the reverse" in sheet.html()


def test_users_text_stays_text():
    X = Surface(0).mixes(20).assign(**{"=<b>fibre</b> (kg/m3)": 4.0})
    sheet = Sheet.of(Recipe(X), X.head(1), LITRES, title="<script>")
    assert "&lt;b&gt;fibre" in sheet.html() and "<script>" not in sheet.html()
    book = openpyxl.load_workbook(io.BytesIO(sheet.xlsx()))
    assert all(cell.data_type != "f" for page in book for row in page.rows for cell in row)


def test_the_workbook_can_be_filled_in_and_uploaded():
    mix = MORTAR.X.tail(1).assign(**{MORTAR.X.columns[1]: 11.5})
    sheet = Sheet.of(Recipe(MORTAR.X, MORTAR.stated), mix, Size("50 mm cube", 3))
    book, filled = openpyxl.load_workbook(io.BytesIO(sheet.xlsx())), io.BytesIO()
    column = [cell.value for cell in book["Results"][1]].index(measured_header(STRENGTH)) + 1
    book["Results"].cell(2, column, 21.5), book["Results"].cell(3, column, 22.5)
    book.save(filled)
    longer = add_results(MORTAR, read_results(filled.getvalue(), MORTAR))
    assert longer.y[130:].tolist() == [21.5, 22.5]
    assert longer.X.iloc[-1].equals(mix.iloc[0])


def curing(data, **changes):
    return Sheet.of(data.recipe(), data.X.head(1).assign(**changes), LITRES).sections["Curing"]


def test_the_mortar_rests_before_its_oven_as_in_the_paper():
    temperature = MORTAR.X.columns[2]
    assert curing(MORTAR, **{temperature: 75.0}) == [
        "Cure: 24 h at room temperature, then 75 °C for 24 h, then as the tested mixes were kept.",
        "Test at 1 day.",
    ]
    assert curing(MORTAR, **{temperature: 25.0})[0].endswith("25 °C, with no oven.")


def test_a_table_of_one_age_or_none_says_when_to_test():
    assert curing(MORTAR.at_age(7))[-1] == "Test at 7 days."
    assert "the table does not give it" in curing(Surface(0).dataset(10))[-1]


def test_an_oven_for_no_time_has_no_sheet():
    data = gm.read_mixes(INPUTS / "three-cures.csv")
    with pytest.raises(gm.InputError, match="62 °C for 0 h is no cure"):
        curing(data, **{"Curing temperature (°C)": 62.0, "Curing time (h)": 0.0})


def test_impure_pellets_are_weighed_heavier_and_take_no_water_away():
    X = pd.DataFrame([{"Slag": 1200.0, "NaOH pellets": 98.0, "Added water": 530.0}])
    lines = {line.label: line for line in weigh(Recipe(X), X, LITRES).lines}
    assert lines["NaOH pellets"].mass == pytest.approx(1.0)
    assert (lines["Added water"].mass, lines["Added water"].remark) == (pytest.approx(5.3), "")


def test_the_mould_follows_the_specimen():
    assert usual_mould("cylinder 150x300 mm", True) == "150 × 300 mm cylinder"
    assert usual_mould("Cube 150 mm", True) == "150 mm cube"
    assert usual_mould(None, False) == "50 mm cube"


@pytest.mark.parametrize("size", [{"litres": 0}, {"waste": -5}, {"mould": "bucket"}])
def test_impossible_sizes_are_refused(size):
    with pytest.raises(gm.InputError):
        Size(**size)


def test_the_sheets_ratios_are_those_of_what_it_weighs_and_not_of_a_tabled_total():
    """41 kg of 8 M NaOH and 103 kg of silicate hold 88.3 kg of water, whatever the table says."""
    row = {"Fly ash": 408, "NaOH solution": 41, "Sodium silicate": 103, "Molarity": 8}
    X = pd.DataFrame([row | {"Added water": 0, "Total water": 80, "Sand": 1848}], dtype=float)
    assert "water/binder 0.216" in Sheet.of(Recipe(X), X, Size()).sections["The mix"][1]
