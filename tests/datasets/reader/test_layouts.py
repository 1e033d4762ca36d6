"""The ways in which one table can be laid out. All the values are made up."""

import datetime

import pytest

import geomodels as gm
from tests.datasets.reader import books

ASH, MOLARITY = [400, 380, 360, 340], [8, 10, 12, 14]
EARLY, LATE = [20, 22, 25, 27], [30, 33, 37, 41]
ONE_AGE = [(a, m, None, y) for a, m, y in zip(ASH, MOLARITY, LATE, strict=True)]
AT_28 = [(a, m, 28, y) for a, m, _, y in ONE_AGE]
TWO_AGES = sorted(AT_28 + [(a, m, 7, y) for a, m, y in zip(ASH, MOLARITY, EARLY, strict=True)])


def body(form):
    """Four rows. In the form, n counts them, a is ash, m molarity, e and y the strengths."""
    values = zip(range(1, 5), ASH, MOLARITY, EARLY, LATE, strict=True)
    return "".join(
        form.format(n=n, a=a, m=m, e=e, y=y, low=y - 1, high=y + 1, kn=y * 22.5) + "\n"
        for n, a, m, e, y in values
    )


def results(data):
    held = {column.quantity: data.X[name] for name, column in data.columns.items()}
    assert set(held) <= {"fly_ash", "molarity", "age"}
    assert data.mix.nunique() == 4
    ages = [None] * len(data) if data.age is None else data.age
    return sorted(zip(held["fly_ash"], held["molarity"], ages, data.y.round(6), strict=True))


HEAD = "Mix,Fly ash,NaOH (M)"
MIX = "M{n},{a},{m}"
PLAIN = f"{HEAD},CS\n" + body(MIX + ",{y}")
LAYOUTS = {
    "form fields above": ("Project:,Spring\nOperator:,AB\nBatches:,4\n\n" + PLAIN, ONE_AGE),
    "fields touching the header": ("Project,Spring\nLab,North\n" + PLAIN, ONE_AGE),
    "title off to the side": (",Compressive strength tests\n" + PLAIN, ONE_AGE),
    "shuffled index": ("Unnamed: 0,Fly ash,M,CS\n" + body("{e},{a},{m},{y}"), ONE_AGE),
    "margins": ("\n\n,," + PLAIN.replace("\n", "\n,,"), ONE_AGE),
    "comments": ("# made by a script, version 2\n# 4 mixes\n" + PLAIN, ONE_AGE),
    "footnotes": (PLAIN + "\n* mean of 3\nNote:,cubes of 100 mm\nChecked by,AB\n", ONE_AGE),
    "summaries": (PLAIN + "Mean,370,11,35.2\nStd. Dev.,25,2.5,4.8\nMax,400,14,41\n", ONE_AGE),
    "unlabelled average": (PLAIN + ",,,35.25\n", ONE_AGE),
    "unlabelled averages": (PLAIN + ",370,11,35.25\n", ONE_AGE),
    "section titles": (PLAIN.replace("M1", "Series A\nM1").replace("M3", "Series B\nM3"), ONE_AGE),
    "blank columns": ("Mix,,Fly ash,,M,CS\n" + body("M{n},,{a},,{m},{y}"), ONE_AGE),
    "index of a DataFrame": (",Fly ash,M,CS\n" + body("{n},{a},{m},{y}"), ONE_AGE),
    "unit row": ("Mix,Fly ash,NaOH,Strength\n-,kg/m3,M,MPa\n" + body(MIX + ",{y}"), ONE_AGE),
    "labelled unit row": (
        "Mix,FA,NaOH,fc\nUnit,[kg/m³],[mol/L],[MPa]\n" + body(MIX + ",{y}"),
        ONE_AGE,
    ),
    "wrapped header": (
        "Mix,Fly,NaOH,Compressive\nno.,ash,molarity,strength\n" + body(MIX + ",{y}"),
        ONE_AGE,
    ),
    "line breaks in headers": (
        'Mix,"Fly\nash","NaOH\n(M)","CS\n(MPa)"\n' + body(MIX + ",{y}"),
        ONE_AGE,
    ),
    "symbols under names": (
        "Mix,Fly ash,NaOH molarity,Compressive strength\nID,X1,X2,Y\n" + body(MIX + ",{y}"),
        ONE_AGE,
    ),
    "groups": (",Inputs,,Output\nMix,Fly ash,Molarity,CS\n" + body(MIX + ",{y}"), ONE_AGE),
    "spaces": ("Mix  FA  M   CS\n" + body("M{n}  {a}  {m}  {y}"), ONE_AGE),
    "markdown": (
        "| Mix | FA | M | CS |\n|---|---|---|---|\n" + body("| M{n} | {a} | {m} | {y} |"),
        ONE_AGE,
    ),
    "tabs and decimal commas": ("FA\tM\tCS\n" + body("{a},0\t{m},0\t{y},0"), ONE_AGE),
    "sep line": ("sep=;\n" + PLAIN.replace(",", ";"), ONE_AGE),
    "trailing delimiters": (f"{HEAD},CS\n" + body(MIX + ",{y},"), ONE_AGE),
    "mixes across": (
        "Table 2\nMix,A,B,C,D\nFly ash,400,380,360,340\nNaOH (M),8,10,12,14\nCS,30,33,37,41\n",
        ONE_AGE,
    ),
    "mixes across with units": (
        "Item,Unit,A,B,C,D\nFly ash,kg/m3,400,380,360,340\nNaOH,M,8,10,12,14\n"
        "7-day strength,MPa,20,22,25,27\n28-day strength,MPa,30,33,37,41\n",
        TWO_AGES,
    ),
    "ages as numbers": (f"{HEAD},Strength (MPa),\n,,,7,28\n" + body(MIX + ",{e},{y}"), TWO_AGES),
    "ages beside names": (f",,,Strength (MPa),\n{HEAD},7,28\n" + body(MIX + ",{e},{y}"), TWO_AGES),
    "ages under a title": (
        f"Strength in MPa\n\n{HEAD},7 days,28 days\n" + body(MIX + ",{e},{y}"),
        TWO_AGES,
    ),
    "ages in symbols": (f"{HEAD},fc7,fc28\n" + body(MIX + ",{e},{y}"), TWO_AGES),
    "ages with units": (f"{HEAD},7d (MPa),28d (MPa)\n" + body(MIX + ",{e},{y}"), TWO_AGES),
    "ages after one name": (f"{HEAD},Strength 7 d,28 d\n" + body(MIX + ",{e},{y}"), TWO_AGES),
    "ages of two tests": (
        f"{HEAD},Compressive (MPa),,Flexural (MPa),\n,,,7 d,28 d,7 d,28 d\n"
        + body(MIX + ",{e},{y},3,4"),
        TWO_AGES,
    ),
    "tests at two ages": (
        f"{HEAD},7 days,,28 days,\n,,,CS,SD,CS,SD\n" + body(MIX + ",{e},0.{n},{y},1.{n}"),
        TWO_AGES,
    ),
    "three header rows": (
        f"{HEAD},Compressive strength (MPa),,,,,\n,,,7 days,,,28 days,,\n,,,1,2,Avg,1,2,Avg\n"
        + body(MIX + ",{e},{e},{e},{low},{high},{y}"),
        TWO_AGES,
    ),
    "ages down": (f"{HEAD},Age,CS\n" + body(f"{MIX},7 days,{{e}}\n{MIX},28d,{{y}}"), TWO_AGES),
    "ages in hours": (f"{HEAD},Age (h),CS\n" + body(f"{MIX},168,{{e}}\n{MIX},672,{{y}}"), TWO_AGES),
    "ages in mixed units": (
        f"{HEAD},Age,CS\n" + body(f"{MIX},168 h,{{e}}\n{MIX},4 weeks,{{y}}"),
        TWO_AGES,
    ),
    "recipe written once": (f"{HEAD},Age,CS\n" + body(MIX + ",7,{e}\n,,,28,{y}"), TWO_AGES),
    "ages from dates": (
        f"{HEAD},Cast date,Test date,CS\n"
        + body(f"{MIX},01/02/2024,08/02/2024,{{e}}\n{MIX},01/02/2024,29/02/2024,{{y}}"),
        TWO_AGES,
    ),
    "replicates": (f"{HEAD},CS1,CS2,CS3\n" + body(MIX + ",{low},{y},{high}"), ONE_AGE),
    "replicates by name": (
        f"{HEAD},Sample 1,Sample 2,Average\n" + body(MIX + ",{low},{high},{y}"),
        ONE_AGE,
    ),
    "replicates of one name": (f"{HEAD},CS,CS\n" + body(MIX + ",{low},{high}"), ONE_AGE),
    "replicates under one cell": (
        f"{HEAD},Strength (MPa),,\n" + body(MIX + ",{low},{y},{high}"),
        ONE_AGE,
    ),
    "replicates at an age": (f"{HEAD},28d CS #1,28d CS #2\n" + body(MIX + ",{low},{high}"), AT_28),
    "replicates and a result": (
        f"{HEAD},Cube 1,Cube 2,Strength\n" + body(MIX + ",{low},{high},{y}"),
        ONE_AGE,
    ),
    "mean and extremes": (
        f"{HEAD},Min strength,Max strength,Mean strength\n" + body(MIX + ",{low},{high},{y}"),
        ONE_AGE,
    ),
    "loads beside the strength": (
        f"{HEAD},Weight (kg),Load (kN),Strength\n" + body(MIX + ",8.{n},{kn},{y}"),
        ONE_AGE,
    ),
    "a copy under another name": (f"{HEAD},CS,Z\n" + body(MIX + ",{y},{kn}") * 2, ONE_AGE * 2),
    "mixes above results": (
        f"Table 1\n{HEAD}\n"
        + body(MIX)
        + "\nTable 2\nMix,7-day CS,28-day CS\n"
        + body("m {n},{e},{y}"),
        TWO_AGES,
    ),
    "another table below": (
        PLAIN + "\nMaterial,SiO2,Al2O3,CaO\nAsh,55,26,3\nSlag,35,12,41\n",
        ONE_AGE,
    ),
    "another table above": (
        "Material,SiO2,Al2O3,CaO\nAsh,55,26,3\nSlag,35,12,41\n\n" + PLAIN,
        ONE_AGE,
    ),
    "columns reordered halfway": (
        f"{HEAD},CS\nM1,400,8,30\nM2,380,10,33\n"
        "Mix,NaOH (M),Fly ash,CS\nM3,12,360,37\nM4,14,340,41\n",
        ONE_AGE,
    ),
    "a block for each age": (
        f"7 days\n{HEAD},CS\n"
        + body(MIX + ",{e}")
        + f"\n28 days\n{HEAD},CS\n"
        + body(MIX + ",{y}"),
        TWO_AGES,
    ),
    "a block for another test": (
        f"Compressive strength\n{HEAD},28 d\n"
        + body(MIX + ",{y}")
        + f"Flexural strength\n{HEAD},28 d\n"
        + body(MIX + ",{n}"),
        AT_28,
    ),
    "values with units": (f"{HEAD},CS\n" + body("M{n},{a} kg/m3,{m} M,{y} MPa"), ONE_AGE),
    "values with scatter": (f"{HEAD},CS\n" + body(MIX + ",{y} ± 1.{n}"), ONE_AGE),
    "remarks": (f"{HEAD},CS,Observations\n" + body(MIX + ",{y},fine"), ONE_AGE),
}


def rows_of(text):
    return [[float(c) if c.isdigit() else c for c in line.split(",")] for line in text.splitlines()]


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    text, expected = LAYOUTS[name]
    assert results(gm.read_mixes(text)) == sorted(expected)


def test_cells_merged_down_belong_to_each_row():
    rows = rows_of(f"{HEAD},Age,CS\n" + body(MIX + ",7,{e}\n,,{m},28,{y}"))
    merges = [f"{column}{row}:{column}{row + 1}" for column in "AB" for row in (2, 4, 6, 8)]
    assert results(gm.read_mixes(books.xlsx({"S": rows}, merges))) == TWO_AGES


def test_dates_in_a_workbook_give_the_age():
    header, *rows = rows_of(PLAIN)
    dates = [datetime.date(2024, 1, 1), datetime.datetime(2024, 1, 29, 9)]
    sheet = [[*header, "Casting date", "Date of test"], *(row + dates for row in rows)]
    assert results(gm.read_mixes(books.xlsx({"S": sheet}))) == sorted(AT_28)


@pytest.mark.parametrize("write", [books.xlsx, books.xls, books.ods])
def test_recipes_and_results_on_two_sheets_are_joined(write):
    tests = "Mix,Age,Strength\n" + body("M{n},7,{e}\nM{n},28,{y}")
    book = write({"Mixes": rows_of(f"{HEAD}\n" + body(MIX)), "Tests": rows_of(tests)})
    assert results(gm.read_mixes(book)) == TWO_AGES


def test_like_sheets_are_asked_about_and_can_be_stacked():
    book = books.xlsx(
        {"7 days": rows_of(f"{HEAD},CS\n" + body(MIX + ",{e}")), "28 days": rows_of(PLAIN)}
    )
    with pytest.raises(gm.InputError, match="sheet=") as asked:
        gm.read_mixes(book)
    assert asked.value.choices == ("all", "7 days", "28 days")
    assert results(gm.read_mixes(book, sheet="28 days")) == sorted(AT_28)
    assert results(gm.read_mixes(book, sheet="all")) == TWO_AGES


@pytest.mark.parametrize("address", ["XFD1048576", "XFD2", "ZZ99999", "D5000", "K3"])
def test_a_stray_cell_is_left_out_with_a_note(address):
    data = gm.read_mixes(books.xlsx({"S": rows_of(PLAIN)}, cells={address: 99}))
    assert results(data) == sorted(ONE_AGE)
    places = (address, f"Row {address[1:]}", f"Column {address[0]}")
    assert any(place in note for note in data.notes for place in places)


def test_the_last_cell_of_an_ods_sheet_is_left_out_with_a_note():
    data = gm.read_mixes(books.ods({"S": rows_of(PLAIN)}, stray=(1_048_570, 16_383)))
    assert results(data) == sorted(ONE_AGE)
    assert any("far from any table" in note for note in data.notes)


def test_a_shifted_row_is_refused():
    with pytest.raises(gm.InputError, match="Row 3 has 5 cells under 4 headers"):
        gm.read_mixes(PLAIN.replace("380", "380,5"))


def test_an_unclosed_quote_does_not_swallow_rows():
    with pytest.raises(gm.InputError, match=r"Row 3 .* stray quote"):
        gm.read_mixes(PLAIN.replace("M2", '"M2'))


def test_numbers_without_headers_are_refused():
    with pytest.raises(gm.InputError, match="row of headers"):
        gm.read_mixes(body("{a},{m},{y}"))
