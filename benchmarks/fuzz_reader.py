"""Coverage-guided fuzz of the table reader: ``python -m benchmarks.fuzz_reader [SECONDS]``.

It needs ``atheris``. Anything but a sound dataset or an InputError ends it, and is a bug.
"""

import contextlib
import sys
import tempfile
import warnings
import zipfile
from io import BytesIO

import atheris
import numpy as np

with atheris.instrument_imports(include=["geomodels"]):
    from geomodels.datasets import statistics
    from geomodels.datasets.reader.api import read_candidates, read_mixes
    from geomodels.datasets.upload import Upload
    from geomodels.errors import InputError
    from geomodels.serialization import pack

from tests.columns.test_recognise import HEADERS
from tests.datasets.reader import books
from tests.datasets.reader.test_layouts import LAYOUTS, PLAIN, rows_of

TEXTS = [text for text, _ in LAYOUTS.values()]
CELLS = [
    *(header for header, *_ in HEADERS),
    *{cell for text in TEXTS for line in text.splitlines() for cell in line.split(",")[:8]},
    *"0|-1|1e308|1.234|1,234|1:0|12M|10%|~18|ambient|--|nil|Study|Specimen|Age (days)".split("|"),  # noqa: SIM905
]
CELLS.sort()
BOOKS = [write({"S": rows_of(PLAIN)}) for write in (books.xlsx, books.xls, books.ods)]
LIKE = read_mixes(PLAIN)


def edited_text(choices: atheris.FuzzedDataProvider) -> bytes:
    """A known layout with cells, rows and columns changed, so that most of it still parses."""
    rows = [line.split(",") for line in choices.PickValueInList(TEXTS).splitlines()]
    while choices.remaining_bytes() > 4:
        row = choices.PickValueInList(rows)
        at, edit = choices.ConsumeIntInRange(0, len(row)), choices.ConsumeIntInRange(0, 6)
        cell = choices.PickValueInList(CELLS) if edit else choices.ConsumeUnicodeNoSurrogates(6)
        if edit == 6:
            rows.insert(at, row[: choices.ConsumeIntInRange(0, 9)])
        elif edit == 5:
            rows = [other[:at] + other[at + 1 :] for other in rows]
        elif edit == 4:
            rows = [
                [*other, cell if other is row else "".join(other[at : at + 1])] for other in rows
            ]
        else:
            row[at : at + 1] = [cell]
    return books.delimited(rows, ";")


def edited_book(choices: atheris.FuzzedDataProvider) -> bytes:
    def overwritten(content: bytes) -> bytes:
        at, noise = choices.ConsumeIntInRange(0, len(content)), choices.ConsumeBytes(8)
        return content[:at] + noise + content[at + len(noise) :]

    book = choices.PickValueInList(BOOKS)
    if book is not BOOKS[0] or choices.ConsumeBool():
        return overwritten(book)
    sheet = zipfile.ZipFile(BytesIO(book)).read("xl/worksheets/sheet1.xml")
    return books.repacked(book, sheet1=overwritten(sheet))


def read_one(data: bytes) -> None:
    choices = atheris.FuzzedDataProvider(data)
    kind = choices.ConsumeIntInRange(0, 31)
    raw = data if kind == 30 else edited_book(choices) if kind == 31 else edited_text(choices)
    try:
        with contextlib.suppress(InputError):
            read_candidates(raw, LIKE) if kind % 8 == 1 else check(raw, everything=kind % 8 == 2)
    except Exception:
        print(f"Failed on {raw[:2000]!r}")
        raise


def check(raw: bytes, everything: bool) -> None:
    try:
        data = read_mixes(raw)
    except InputError as asked:
        if not asked.argument or not asked.choices or asked.argument == "units":
            raise
        data = read_mixes(raw, **{asked.argument: asked.choices[0]})
    assert len(data.X) == len(data.mix) == data.mix.count() == (data.y >= 0).sum() > 0
    assert data.X.columns.is_unique and list(data.untested) == list(data.X)
    assert not np.isinf(data.X.select_dtypes("number")).any(axis=None)
    if everything:
        (
            pack(data),
            statistics.statistics(data),
            statistics.outliers(data),
            Upload.of_dataset(data).read(),
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    limits = [
        f"-max_total_time={(sys.argv[1:] or [120])[0]}",
        "-timeout=20",
        "-max_len=96",
        "-len_control=0",
    ]
    atheris.Setup([sys.argv[0], *limits, f"-artifact_prefix={tempfile.mkdtemp()}/"], read_one)
    atheris.Fuzz()
