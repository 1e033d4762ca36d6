"""The two things that make a revision: a correction, and added results."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from geomodels.columns.schema import find
from geomodels.datasets.add_results import add_results, counted, measured_header
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.upload import Upload
from geomodels.workspace.revisions import History, Origin
from geomodels.workspace.translation import Translation, changes_since

Result = dict[str, Any]


def correct(history: History, saw: int, upload: Upload, words: str) -> None:
    """Read the file again with the choices of ``upload``. Added results are added again."""
    _read_again(history, saw, upload, history.origin(saw).added, words)


def add_trials(history: History, saw: int, form: pd.DataFrame) -> None:
    """Add the results on a form that has the columns of revision ``saw``."""
    history.check(saw)
    origin, translation = history.origin(saw), history.translation(saw)
    longer = add_results(translation.data, form)
    new = longer.take(np.arange(len(translation.data), len(longer)))
    ages = [np.nan] * len(new) if new.age is None else new.age
    results = [
        {"inputs": translation.lasting(inputs), "age": age, "measured": measured}
        for inputs, age, measured in zip(new.X.to_dict("records"), ages, new.y, strict=True)
    ]
    origin = replace(origin, added=[*origin.added, *results])
    history.add(longer, origin, f"{counted(len(new))} added", saw)


def added_form(history: History, number: int) -> pd.DataFrame:
    """All the results that were added up to a revision, with its columns."""
    return _form(history.origin(number).added, history.translation(number))


def correct_added(history: History, saw: int, edits: dict[int, dict[str, Any]]) -> None:
    """Change cells of `added_form`, by row and header. A result that is cleared is removed."""
    translation, added = history.translation(saw), []
    measured = measured_header(translation.data.target)
    for row, result in enumerate(history.origin(saw).added):
        inputs = dict(edits.get(row, {}))
        if pd.notna(value := inputs.pop(measured, result["measured"])):
            inputs = result["inputs"] | translation.lasting(inputs)
            added.append(result | {"inputs": inputs, "measured": value})
    _read_again(history, saw, history.upload(saw), added, "Added results corrected")


def _read_again(
    history: History, saw: int, upload: Upload, added: list[Result], words: str
) -> None:
    history.check(saw)
    first, reading = history.table(1), upload.read()
    changes = changes_since(first, history.upload(1).read(), reading)
    data = replace(reading.data, name=first.name, credit=first.credit, stated=first.stated)
    data = _with_added(Translation(data, changes), added)
    if upload.age is not None:
        data = data.at_age(upload.age)
    choices = {"choices": upload.choices, "age": upload.age}
    history.add(data, Origin(saw, choices, added, changes), words, saw)


def _with_added(translation: Translation, added: list[Result]) -> Dataset:
    """The file's table, followed by those of the added results that are of its ages."""
    data = translation.data
    notes = list(data.notes)
    if data.ages and not find(data.columns, "age"):
        fitting = [r for r in added if pd.isna(r["age"]) or r["age"] in data.ages]
        if left_out := len(added) - len(fitting):
            notes.append(f"{counted(left_out)} from trials kept aside, as of another age.")
        added = fitting
    blank: dict[str, None] = {}
    for _, alike in groupby(added, lambda result: translation.shown(result["inputs"]).keys()):
        form = _form(list(alike), translation)
        blank |= dict.fromkeys(name for name in data.X if name not in form)
        data = add_results(data, form)
    if added:
        notes.append(f"{counted(len(added))} added from trials.")
    notes += [f"“{name}” is blank in results added before it was an input." for name in blank]
    return replace(data, notes=notes)


def _form(added: list[Result], translation: Translation) -> pd.DataFrame:
    data, rows = translation.data, []
    age = find(data.columns, "age")
    for result in added:
        inputs = translation.shown(result["inputs"])
        if age:
            inputs.setdefault(age, result["age"])
        rows.append({measured_header(data.target): result["measured"]} | inputs)
    return pd.DataFrame(rows)
