"""What makes a revision: a correction, added results, or a later copy of the file."""

from dataclasses import replace
from typing import Any

import pandas as pd

from geomodels.columns.counts import counted
from geomodels.columns.schema import find
from geomodels.columns.tags import INPUT
from geomodels.datasets import simulated
from geomodels.datasets.add_results import measured_header
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.values.clean_column import MAY_BE_NEGATIVE
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.workspace.added_results import Added, as_form, count, with_added
from geomodels.workspace.copied_results import without_copies
from geomodels.workspace.large_files import in_turn
from geomodels.workspace.outline import Outline, keep
from geomodels.workspace.revisions import History, Origin
from geomodels.workspace.translation import Change, Translation, changes_since


def correct(history: History, saw: int, upload: Upload, words: str) -> None:
    """Read the file again with the choices of ``upload``. Added results are added again."""
    if history.table(1).is_simulated:
        raise InputError(simulated.NEVER_TYPED)
    read_again(history, saw, upload, added_to(history, saw), words)


def read_again(
    history: History,
    saw: int,
    upload: Upload,
    added: list[Added],
    words: str,
    *,
    is_later_file: bool = False,
) -> None:
    """Make the revision that ``upload`` and ``added`` give."""
    history.check(saw)
    first = history.table(1)
    data, changes, outline = _read_beside(first, history.upload(1), upload)
    keep(upload, outline)
    file = history.origin(saw).file
    still = added
    if file or is_later_file:
        still = without_copies(Translation(data, changes), added, first)
        still = [row for row in still if row["results"]]
    if copied := count(added) - count(still):
        note = f"{counted(copied, 'result')} from trials now in the file, and counted only there."
        data = replace(data, notes=[*data.notes, note])
    data = with_added(data, changes, still)
    if upload.age is not None:
        data = data.at_age(upload.age)
    choices = {"choices": upload.choices, "age": upload.age}
    with history.store.transaction():
        file = history.keep_later_file(upload) if is_later_file else file
        history.add(data, Origin(saw, choices, added, changes, file), words, saw)


@in_turn
def _read_beside(
    first: Dataset, first_upload: Upload, upload: Upload
) -> tuple[Dataset, dict[str, Change], Outline]:
    """What ``upload`` gives, and how its columns differ from those of the first revision."""
    reading = upload.read()
    if not first.is_simulated and simulated.has_label(reading.data.names.unique()):
        raise InputError(simulated.NEVER_MIXED)
    outline = Outline.of(upload, reading)
    changes = changes_since(first, first_upload.read(), reading)
    data = replace(reading.data, name=first.name, credit=first.credit, stated=first.stated)
    return data, changes, outline


def added_form(history: History, number: int) -> pd.DataFrame:
    """The results that were added up to a revision and are of no trial, with its columns."""
    return as_form(_unlabelled(history, number), history.translation(number))


def correct_added(history: History, saw: int, edits: dict[int, dict[str, Any]]) -> None:
    """Change cells of `added_form`, by row and header. A result that is cleared is removed."""
    translation, added = history.translation(saw), []
    age = find(translation.data.columns, "age")
    keys = {measured_header(held): key for key, held in translation.data.properties.items()}
    for row, result in enumerate(_unlabelled(history, saw)):
        inputs = dict(edits.get(row, {}))
        values = result["results"] | {keys[h]: inputs.pop(h) for h in keys if h in inputs}
        _refuse_negatives(translation.data, inputs)
        days = inputs[age] if age and age in inputs else result["age"]
        if values := {key: value for key, value in values.items() if pd.notna(value)}:
            inputs = result["inputs"] | translation.lasting(inputs)
            added.append({"inputs": inputs, "age": days, "results": values})
    added += [row for row in added_to(history, saw) if "label" in row]
    read_again(history, saw, history.upload(saw), added, "Added results corrected")


def _unlabelled(history: History, number: int) -> list[Added]:
    return [row for row in added_to(history, number) if "label" not in row]


def added_to(history: History, number: int) -> list[Added]:
    """Earlier releases saved one result a row, as ``measured``: that of the table's target."""
    added = history.origin(number).added
    if all("results" in row for row in added):
        return added
    key = history.table(number).target.key
    return [
        {
            "inputs": row["inputs"],
            "age": row["age"],
            "results": row.get("results") or {key: row["measured"]},
        }
        for row in added
    ]


def _refuse_negatives(data: Dataset, values: dict[str, Any]) -> None:
    for name, column in data.columns.items():
        may_be = (column.quantity or INPUT) in MAY_BE_NEGATIVE
        if isinstance(value := values.get(name), int | float) and value < 0 and not may_be:
            raise InputError(f"Nothing was changed: “{column.label}” cannot be negative.")
