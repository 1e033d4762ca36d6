"""Awkward files, real public files, and files past the limits."""

import io
import json

import openpyxl
import pandas as pd
import pytest

import geomodels as gm
from geomodels.datasets.reader import size_limits
from geomodels.datasets.reader.files import workbook
from geomodels.datasets.reader.size_precheck import refuse_oversized
from geomodels.datasets.template import as_table, blank_template
from geomodels.exports import csv_bytes
from tests.datasets.reader import books
from tests.shared import INPUTS, TABLES, benchmark_table, shared_file

EXPECTED = json.loads((INPUTS / "expected.json").read_text("utf-8"))
SMALL = [["Fly ash", "M", "CS"], [400, 8, 30], [380, 10, 33], [360, 12, 37]]
LONG_SHEET = b"<worksheet><sheetData>%s" % (b"<row><c><v>1</v></c></row>" * 40_000)


@pytest.mark.parametrize("file", [file for file in EXPECTED if "results" in EXPECTED[file]])
def test_awkward_file(file):
    data = gm.read_mixes(INPUTS / file)
    assert len(data) == EXPECTED[file]["results"]
    assert data.y.mean() == pytest.approx(EXPECTED[file]["mean_mpa"], abs=0.001)
    assert data.X.shape[1] == 6 + (len(data.ages) > 1)
    assert (data.X.dtypes == "float64").all()
    assert data.mix.nunique() == min(26, len(data))


def test_a_batch_record_is_refused_for_what_it_lacks():
    with pytest.raises(gm.InputError, match="No compressive strength column"):
        gm.read_mixes(INPUTS / "form.xlsx")


@pytest.mark.parametrize(
    ("file", "header", "quantity"),
    [
        ("semicolons.csv", "Curing temp (°C)", "curing_temp"),
        ("chinese.csv", "养护温度(℃)", "curing_temp"),
        ("short-names.csv", "FA/B", "sand_binder"),
        ("short-names.csv", "NA", None),
        ("replicates-psi.csv", "Time", "age"),
        ("markup-in-text.csv", "=SUM(A1)", None),
        ("markup-in-text.csv", "Activator/binder", "activator_binder"),
    ],
)
def test_headers_survive(file, header, quantity):
    assert gm.read_mixes(INPUTS / file).columns[header].quantity == quantity


@pytest.mark.parametrize("header", ["Temp (°C)", "d50 (µm)"])
def test_a_lone_windows_symbol_is_not_taken_for_chinese(header):
    raw = books.delimited([[header, "M", "CS"], *SMALL[1:]], encoding="cp1252")
    assert list(gm.read_mixes(raw).X) == [header, "M"]


def test_each_typed_cell_has_a_note_with_its_row_and_column():
    data = gm.read_mixes(INPUTS / "typed-cells.csv")
    cells = {
        (3, "H"): "~22.6",
        (7, "H"): "<7",
        (8, "H"): "-1",
        (13, "D"): "ambient",
        (14, "D"): "40-50",
    }
    for (row, column), text in cells.items():
        assert any(n.startswith(f"Row {row}, column {column}") and text in n for n in data.notes)
    temperature = data.X["Curing temp (°C)"].set_axis(data.mix)
    assert temperature["M12"] == 25
    assert pd.isna(temperature["M13"])
    assert len(data.untested) == 6


@pytest.mark.parametrize("name", TABLES)
def test_benchmark_tables_keep_their_inputs_and_mixes(name):
    data = gm.read_mixes(shared_file(f"data/benchmarks/{name}.csv"))
    expected = benchmark_table(name)
    assert data.X.shape == expected.X.shape
    assert (pd.factorize(data.mix)[0] == pd.factorize(expected.mix)[0]).all()


def test_every_kind_of_source_reads_alike(tmp_path):
    raw = books.delimited(SMALL)
    (path := tmp_path / "spring.csv").write_bytes(raw)
    frame = pd.DataFrame(SMALL[1:], columns=SMALL[0])
    sources = [path, str(path), raw, io.BytesIO(raw), raw.decode().replace(",", "\t"), frame]
    assert len({gm.read_mixes(source).fingerprint() for source in sources}) == 1
    assert gm.read_mixes(path).name == "spring"


def test_an_exported_table_reads_back():
    data = gm.example("mortar").at_age(7)
    again = gm.read_mixes(csv_bytes(as_table(data)))
    pd.testing.assert_frame_equal(again.X, data.X)
    assert (list(again.y), list(again.mix), again.ages) == (list(data.y), list(data.mix), [7])


def test_the_template_reads_once_filled_in():
    headers = list(next(openpyxl.load_workbook(io.BytesIO(blank_template())).active.values))
    row = [
        "A",
        400,
        0,
        600,
        1200,
        45,
        12,
        110,
        14.7,
        29.4,
        0,
        6,
        60,
        24,
        120,
        "",
        "",
        "cube",
        25,
        35,
    ]
    data = gm.read_mixes(books.xlsx({"Mixes": [headers, row]}))
    assert (data.y.tolist(), data.ages) == ([25, 35], [7, 28])
    assert sum(column.quantity is not None for column in data.columns.values()) == 15


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "No table"),
        (lambda: "missing.csv", "Cannot open missing.csv"),
        (lambda: 42, "Expected a path"),
        (lambda: bytes(range(256)) * 4, "neither a workbook nor text|No table"),
        (lambda: b"1" * (size_limits.MAX_BYTES + 1), "larger than 20 MB"),
        (lambda: books.delimited(SMALL + SMALL[1:2] * 24_998), "25,001 results"),
        (lambda: books.delimited(SMALL + SMALL[1:2] * 60_000), "up to 25,000 results"),
        (lambda: "FA,CS7,CS28\n" + "400,20,30\n" * 12_501, "25,002 results"),
        (lambda: books.delimited([row + [f"x{row[0]}"] * 198 for row in SMALL]), "200 columns"),
        (lambda: books.xlsx({"S": SMALL})[:-200], "damaged"),
        (lambda: books.xls({"S": SMALL})[:1500], "damaged"),
        (
            lambda: books.repacked(books.xlsx({"S": SMALL}), sheet1=b" " * 160_000_000),
            "unpacks to 153 MB",
        ),
        (lambda: books.ods({"S": SMALL}, stray=(5_000, 16_383)), "stray cells"),
        (lambda: books.repacked(books.xlsx({"S": SMALL}), sheet1=LONG_SHEET), "25,000 results"),
        (
            lambda: books.xlsx({"S": SMALL}, cells={f"XFD{10**6 + n}": 1 for n in range(150)}),
            "stray",
        ),
        (lambda: "FA,CS\n1" + "," * 20_000 + "1\n", "200 columns"),
        (lambda: "".join(f"FA,CS,x{n}\n400,30,1\n" for n in range(60)), "more than 50 tables"),
        (lambda: "CS\n30\n33\n", "No table"),
        (lambda: "Mix,CS\nA,30\nB,33\n", "nothing to predict them from"),
        (lambda: "FA,M,CS\n400,8,\n380,10,\n", "holds no numbers"),
    ],
)
def test_refusal_names_its_cause(make, cause):
    with pytest.raises(gm.InputError, match=cause):
        gm.read_mixes(make())


def test_a_very_long_cell_is_only_text():
    data = gm.read_mixes(books.delimited([*SMALL, ["1" + " " * 100_000 + "x1", 14, 41]]))
    assert data.y.tolist() == [30, 33, 37, 41]


def test_tables_at_the_limits_are_read():
    assert len(gm.read_mixes(books.delimited(SMALL + SMALL[1:2] * 24_997))) == 25_000
    wide = [[f"x{n}" for n in range(197)] + SMALL[0], *(row[:1] * 197 + row for row in SMALL[1:])]
    assert gm.read_mixes(books.delimited(wide)).X.shape[1] == 199


def test_a_large_workbook_is_counted_by_its_strengths_before_it_is_read(monkeypatch):
    monkeypatch.setattr(workbook, "_SLOW_BYTES", 0)
    monkeypatch.setattr(size_limits, "MAX_RESULTS", 600)
    rows = [["Mix", "FA", "CS 7d", "CS 28d"], *([f"M{n}", 300 + n, 20, 30] for n in range(300))]
    untested = [["U", 400, "-", "-"], ["Mean", 450, 20, 30]]
    assert len(gm.read_mixes(books.xlsx({"S": rows + untested}))) == 600
    with pytest.raises(gm.InputError, match="601 results"):
        refuse_oversized(books.xlsx({"S": [*rows, *[["L", 400, 20]] * 11]}))
    with pytest.raises(gm.InputError, match="200 columns"):
        refuse_oversized(books.xlsx({"S": [row + row[1:2] * 197 for row in rows[:3]]}))


@pytest.mark.parametrize("write", [lambda rows: books.xls({"S": rows}), books.long_ods])
def test_an_oversized_xls_or_ods_is_refused_from_its_strengths_alone(write, monkeypatch):
    monkeypatch.setattr(workbook, "_SLOW_BYTES", 0)
    monkeypatch.setattr(size_limits, "MAX_RESULTS", 600)
    headers = ["Fly ash", "GGBS", "CS 7d", "NaOH (M)", "CS 28d"]
    rows = [headers, *([200, 200, 8 + n % 2, 8, 8 + n % 3] for n in range(300))]  # with repeats
    raw = write([*rows, [200, 200, "-", 8, "-"]])
    refuse_oversized(raw)
    (sheet,) = workbook.read_workbook(raw, [4])
    assert (sheet.rows[2], sheet.rows[301]) == ([200, 200, 8, 8, 8], ["", "", "", "", 10])
    with pytest.raises(gm.InputError, match="601 results"):
        refuse_oversized(write([*rows, *[[200, 200, 20]] * 11]))
    with pytest.raises(gm.InputError, match="200 columns"):
        refuse_oversized(write([row + row[1:2] * 197 for row in rows[:3]]))


@pytest.mark.parametrize("mixes", [40, 280])
def test_the_numbers_of_a_table_further_down_are_not_counted_as_strengths(mixes, monkeypatch):
    monkeypatch.setattr(workbook, "_SLOW_BYTES", 0)
    monkeypatch.setattr(size_limits, "MAX_RESULTS", 600)
    rows = [["Fly ash", "CS 7d", "CS 28d"], *([300 + n, 20, 30] for n in range(mixes))]
    rows += [["Sand", "NaOH (M)", "Slump (mm)"], *([900 + n, 8, 90] for n in range(600))]
    refuse_oversized(books.long_ods(rows))
