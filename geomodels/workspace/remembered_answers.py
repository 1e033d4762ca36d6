"""What one person has said of their columns, for their next file with those headers."""

import contextlib
from typing import Any

from geomodels.datasets.dataset import Dataset
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.workspace.outline import Outline, outline_of, read
from geomodels.workspace.user_work import Desk

_KEY = "column answers"
_MOST_FILES = 50


def remember_answers(desk: Desk, before: Upload, after: Upload) -> None:
    """Keep the roles and units that a correction changed, with the headers of their file."""
    headers = outline_of(after).headers
    answers = {}
    for name in headers:
        was, now = (_answer(upload, name) for upload in (before, after))
        if now != was:
            answers[name] = now

    def added(files: list[dict[str, Any]]) -> list[dict[str, Any]]:
        same: dict[str, Any] = next(
            (file["answers"] for file in files if file["headers"] == headers), {}
        )
        others = [file for file in files if file["headers"] != headers]
        return [*others, {"headers": headers, "answers": same | answers}][-_MOST_FILES:]

    if answers:
        with contextlib.suppress(InputError):  # the correction stands, even with no room for this
            desk.update(_KEY, added, [])


def read_with_remembered_answers(desk: Desk, upload: Upload) -> tuple[Upload, Dataset, Outline]:
    """The upload with its owner's earlier answers, unless they do not fit it, and what it gives.

    An answer holds for a file that shares most headers with its own. In any other it holds only
    for a column that is unknown: there "FA" may well be something else.
    """
    data, outline = read(upload)
    headers = set(outline.fields)
    answers: dict[str, dict[str, str]] = {}
    for file in desk.recall(_KEY, []):
        is_alike = len(headers & set(file["headers"])) > len(headers | set(file["headers"])) / 2
        answers |= {
            name: answer
            for name, answer in file["answers"].items()
            if name in headers and (is_alike or outline.fields[name].state == "unknown")
        }
    answers = {name: answer for name, answer in answers.items() if answer}
    if not answers:
        return upload, data, outline
    answered = upload.choosing(
        roles={name: answer["roles"] for name, answer in answers.items() if "roles" in answer},
        units={name: answer["units"] for name, answer in answers.items() if "units" in answer},
        remembered=list(answers),
    )
    with contextlib.suppress(InputError):
        answered_data, again = read(answered)
        if outline.fault or not again.fault:
            return answered, answered_data, again
    return upload, data, outline


def _answer(upload: Upload, name: str) -> dict[str, str]:
    kinds = {kind: upload.choices.get(kind, {}) for kind in ("roles", "units")}
    return {kind: by_header[name] for kind, by_header in kinds.items() if name in by_header}
