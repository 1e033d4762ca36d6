"""What is kept of a reading, and the process that large files are read in."""

from dataclasses import replace

import pytest

from geomodels.datasets import upload as uploads
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.workspace import intake, large_files, outline
from tests.workspace.lab import correct, lab_file, lab_table, load

LONG = "Fly ash (kg/m3),NaOH (M),CS (MPa)\n" + "".join(f"{n},8,30\n" for n in range(300, 750))


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr(large_files, "LARGE_BYTES", 0)
    monkeypatch.setattr(Upload, "tables", None)  # no cell can be parsed in this process


@pytest.mark.parametrize("part", [slice(0, 450), slice(199, 201), slice(400, 450), slice(0, 200)])
def test_any_part_of_the_cells_comes_back_under_the_files_row_numbers(part):
    cells = outline.outline_of(Upload("Long", LONG)).cells(part)
    positions = range(450)[part]
    assert list(cells.index) == [str(at + 2) for at in positions]
    assert list(cells["Fly ash (kg/m3)"]) == [str(at + 300) for at in positions]


def test_a_file_is_read_once_on_its_way_to_the_page(desk, monkeypatch):
    history = load(desk, lab_table().assign(Knob=[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9]))
    monkeypatch.setattr(uploads, "read_table", None)
    assert "Knob" in outline.outline_of(history.upload(1)).fields


def test_an_outline_is_not_reused_where_a_saved_input_reads_otherwise():
    table = lab_table()
    file = lab_file(table.assign(Knob=table.iloc[:, -1].fillna(40) / 9 + table.index % 3 / 20))
    assert not outline.outline_of(file).fields["Knob"].is_input
    assert outline.outline_of(file.choosing(were_inputs=["Knob"])).fields["Knob"].is_input
    assert not outline.outline_of(file).fields["Knob"].is_input


def test_a_question_comes_back_whole_from_the_process_of_a_large_file(all_are_large):
    with pytest.raises(InputError) as refusal:
        outline.read(replace(lab_file(), sheet="Nothing"))
    assert (refusal.value.argument, refusal.value.choices) == ("sheet", ("table 1",))


@pytest.mark.long
def test_a_large_file_is_loaded_corrected_and_uploaded_again_without_a_cell_here(
    desk, all_are_large
):
    history = load(desk)
    correct(history, cells={(2, "Slag (kg/m3)"): "41"})
    later = lab_table().fillna(50.0)
    assert intake.take_later_copy(desk, lab_file(later)) == history.key
    data = history.table(3)
    assert (len(data), data.X["Slag (kg/m3)"][0], data.y.iloc[-1]) == (13, 41, 50)
