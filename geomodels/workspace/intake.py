"""Files that come in: which of a person's datasets each belongs to, or else a new one."""

import contextlib
import re
from dataclasses import replace
from typing import Any

import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import EXAMPLES
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.serialization import digest
from geomodels.workspace import later_file, revise
from geomodels.workspace.database import Item
from geomodels.workspace.large_files import in_turn
from geomodels.workspace.remembered_answers import read_with_remembered_answers
from geomodels.workspace.trials import book
from geomodels.workspace.user_work import Desk

DIFFERENCES = "file differences"
# The share of a file's rows that its later copy still has. Two series of tests on the same mixes
# differ in nearly every row.
INTACT = 0.5
_MOST_DATASETS = 8
_MOST_DIFFERENCES = 2000


def take_upload(desk: Desk, upload: Upload) -> tuple[str, int | None]:
    """The id of the file's dataset. If that was here already, also the revision that it is."""
    answered, data, _ = read_with_remembered_answers(desk, upload)
    known = desk.revision_like(data) or _same_file(desk, upload)
    key = known.dataset if known else desk.add_dataset(data)
    if known is None or known.revision == 1:
        with contextlib.suppress(InputError):  # without room for the file, the table stands in
            desk.history(key).keep_file(answered)
    return key, known.revision if known else None


def take_later_copy(desk: Desk, upload: Upload, active: str = "") -> str | None:
    """If the file is a later copy of a dataset's own, under its name, read it as a revision.

    Gives that dataset's id. Under another name it is for its user to say: see `dataset_like`.
    """
    if key := dataset_like(desk, upload, active, has_its_name=True):
        read_later_copy(desk, key, upload)
    return key


def dataset_like(
    desk: Desk, upload: Upload, active: str = "", *, has_its_name: bool = False
) -> str | None:
    """The dataset of whose file this could be a later copy: the ``active``, or the newest."""
    if desk.items(kind="value", name="source", fingerprint=digest(upload.content)):
        return None
    newest_first = [item.id for item in reversed(desk.items(kind="dataset"))]
    keys = sorted(newest_first, key=lambda key: key != active)[:_MOST_DATASETS]
    return _original_among(desk, keys, upload, has_its_name)


def is_later_copy(desk: Desk, key: str, upload: Upload) -> bool:
    """Never of an example, nor of a dataset whose only source is its trials."""
    return _original_among(desk, [key], upload, has_its_name=False) is not None


def _original_among(desk: Desk, keys: list[str], upload: Upload, has_its_name: bool) -> str | None:
    files = {}
    for key in keys:
        with contextlib.suppress(InputError):
            if key in EXAMPLES or upload.sheet or book.series_of(desk, key).is_from_plan:
                continue
            history = desk.history(key)
            old = history.upload(history.current)
            if not has_its_name or _are_namesakes(old.name, upload.name):
                files[key] = old
    return _first_intact_in(upload, **files) if files else None


@in_turn
def _first_intact_in(upload: Upload, /, **files: Upload) -> str | None:
    for key, old in files.items():
        with contextlib.suppress(InputError):  # it is then read alone, and raises its questions
            new = later_file.on_same_sheet(old, upload)
            if later_file.is_intact_in(old.table(), new.table(), INTACT):
                return key
    return None


def _are_namesakes(*names: str) -> bool:
    """As "lab 2027-01" and "Lab 2027-02" are, and "lab" and "lab March"."""
    short, long = sorted((re.findall(r"[^\W\d_]+", name.casefold()) for name in names), key=len)
    return long[: len(short)] == short and bool(short) == bool(long)


def read_later_copy(desk: Desk, key: str, upload: Upload) -> None:
    """The corrections and the added results carry over. What differs is kept as `DIFFERENCES`."""
    history = desk.history(key)
    saw = history.current
    new, differences, kinds = _compared(history.upload(saw), upload)
    if differences.empty:
        return
    counts = [
        f"{number} {str(what).lower().replace(' ', 's ' if number > 1 else ' ')}"
        for what, number in kinds.items()
    ]
    words = f"Uploaded again: {', '.join(counts)}"
    revise.read_again(history, saw, new, revise.added_to(history, saw), words, is_later_file=True)
    with contextlib.suppress(InputError):  # the revision stands, even with no room for this
        desk.remember(DIFFERENCES, (history.current, differences), history.key)


@in_turn
def _compared(old: Upload, upload: Upload) -> tuple[Upload, pd.DataFrame, pd.Series]:
    """The later copy with its corrections, its first differences, and the count of each kind."""
    new = later_file.with_corrections(old, upload)
    differences = later_file.Comparison.of(old.table(), new.table()).differences()
    return new, differences[:_MOST_DIFFERENCES], differences["What"].value_counts(sort=False)


def take_model(desk: Desk, model: Regressor, name: str) -> tuple[str, str]:
    """Save a model with the revision that it learned from. Gives the dataset's id, and its own."""
    data = model.data_
    known = desk.revision_like(data) or _revision_holding(desk, data)
    key = known.dataset if known else desk.add_dataset(replace(data, name=data.name or name))
    if data.say_age("") not in name:
        name = data.say_age(name)
    return key, desk.add_model(model, name, key, known.revision if known else 1)


def _same_file(desk: Desk, upload: Upload) -> Item | None:
    """A dataset of format 1 may begin with corrections, so that only its file is the same."""
    for source in desk.items(kind="value", name="source", fingerprint=digest(upload.content)):
        with contextlib.suppress(InputError):
            saved = desk.store.get(source)
            has_same_answers = all(
                _listed(saved.choices.get(question)) == _listed(answer)
                for question, answer in upload.choices.items()
            )
            revisions = desk.history(source.dataset).revisions()
            has_first = bool(revisions) and revisions[0].revision == 1  # unless lost to damage
            if has_first and has_same_answers and _is_same_table(saved, upload):
                return revisions[0]
    return None


@in_turn
def _is_same_table(saved: Upload, upload: Upload) -> bool:
    return saved.table().name == upload.table().name


def _listed(answer: Any) -> list[Any]:
    return answer if isinstance(answer, list) else [answer]


def _revision_holding(desk: Desk, part: Dataset) -> Item | None:
    """The revision that ``part`` names, if it has those rows: another's may have that number."""
    for item in desk.history(part.id).revisions():
        if item.revision == part.revision:
            whole = desk.history(part.id).table(item.revision)
            if part.target.key in whole.properties:
                whole = whole.for_property(part.target.key)
            if all(whole.columns.get(name) == column for name, column in part.columns.items()):
                return item if _rows(part, part) <= _rows(whole, part) else None
    return None


def _rows(data: Dataset, like: Dataset) -> set[int]:
    rows = pd.concat([data.X[list(like.X)], data.y], axis=1, ignore_index=True)
    return set(pd.util.hash_pandas_object(rows, index=False))
