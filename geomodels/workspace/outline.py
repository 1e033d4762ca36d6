"""As much of a file's reading as a page needs, at a fiftieth of its memory."""

import pickle
import zlib
from collections import deque
from dataclasses import dataclass, replace

import pandas as pd

from geomodels.columns import display_units
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.doubts import Answer, Doubt, as_a_batch, doubts_of
from geomodels.datasets.reader.files.grid import as_text
from geomodels.datasets.reader.pipeline import Reading
from geomodels.datasets.reader.values.column_roles import Field
from geomodels.datasets.reader.values.parse_cell import TypedColumn
from geomodels.datasets.reader.values.slips import Slip
from geomodels.datasets.upload import Upload
from geomodels.serialization import digest
from geomodels.workspace.large_files import in_turn

FIRST_VALUES = 5
_BLOCK_ROWS = 200


@dataclass(frozen=True, eq=False)
class Outline:
    """How a file was read. Its ``fields`` have only their first distinct cells, and no rows."""

    tables: list[str]  # the names of all that the file has
    table: str
    row_word: str
    rows: pd.Index  # as the file numbers them
    headers: list[str]
    fields: dict[str, Field]
    target: Property
    properties: dict[str, Property]
    ages: list[float]
    notes: list[str]
    slips: list[Slip]
    doubts: list[Doubt]
    fault: str  # why the columns give no recipe
    as_a_batch: Answer | None
    were_inputs: frozenset[str]
    blocks: list[bytes]  # of cells, compressed; never stored

    @classmethod
    def of(cls, upload: Upload, reading: Reading) -> "Outline":
        data, table = reading.data, reading.table
        cells, starts = table.cells.to_numpy(object), range(0, len(table.cells), _BLOCK_ROWS)
        return cls(
            tables=list(upload.tables()),
            table=table.name,
            row_word=table.row_word,
            rows=table.cells.index,
            headers=list(table.cells),
            fields={name: _abridged(field) for name, field in reading.fields.items()},
            target=data.target,
            properties=data.properties,
            ages=data.ages,
            notes=data.notes,
            slips=reading.slips,
            doubts=doubts_of(reading),
            fault=reading.recipe.fault,
            as_a_batch=as_a_batch(reading),
            were_inputs=frozenset(upload.choices.get("were_inputs", ())),
            blocks=[zlib.compress(pickle.dumps(cells[at : at + _BLOCK_ROWS]), 1) for at in starts],
        )

    def cells(self, part: slice) -> pd.DataFrame:
        """These rows as text, under the file's row numbers."""
        first, skipped = divmod(part.start, _BLOCK_ROWS)
        blocks = self.blocks[first : (part.stop - 1) // _BLOCK_ROWS + 1]
        rows = [row for block in blocks for row in pickle.loads(zlib.decompress(block))]
        labels = pd.Index(map(str, self.rows[part]), name=self.row_word.capitalize())
        texts = [list(map(as_text, row)) for row in rows[skipped : skipped + len(labels)]]
        return pd.DataFrame(texts, labels, self.headers)

    def holds_for(self, upload: Upload) -> bool:
        """Whether its file reads the same with the ``were_inputs`` of ``upload``."""
        wanted = set(upload.choices.get("were_inputs", ()))
        return all(
            field.state != "unknown" or (field.is_input and name in wanted)
            for name, field in self.fields.items()
            if (name in wanted) != (name in self.were_inputs)
        )


# A file is read as it comes in or is corrected, and its page then asks how it was read.
_newest: deque[tuple[str, Outline]] = deque(maxlen=8)


def read(upload: Upload) -> tuple[Dataset, Outline]:
    data, outline = _read(upload)
    keep(upload, outline)
    return data, outline


def keep(upload: Upload, outline: Outline) -> None:
    _newest.appendleft((_key(upload), outline))


def outline_of(upload: Upload) -> Outline:
    """The file is read only if it has not just been."""
    key = _key(upload)
    kept = (outline for known, outline in _newest.copy() if known == key)
    return next((outline for outline in kept if outline.holds_for(upload)), None) or read(upload)[1]


@in_turn
def first_rows(upload: Upload, count: int) -> pd.DataFrame:
    """As text, even of a file that cannot be read until a question is answered."""
    return upload.table().cells.head(count).map(as_text)


@in_turn
def _read(upload: Upload) -> tuple[Dataset, Outline]:
    reading = upload.read()
    return upload.dataset(reading), Outline.of(upload, reading)


def _key(upload: Upload) -> str:
    choices = {name: chosen for name, chosen in upload.choices.items() if name != "were_inputs"}
    return digest([upload.content, upload.sheet, choices, display_units.system()])


def _abridged(field: Field) -> Field:
    cells, numbers = field.cells, field.numbers and field.numbers[:FIRST_VALUES]
    codes = cells.codes[:0].copy()
    first = TypedColumn(cells.distinct[:FIRST_VALUES], cells.typed[:FIRST_VALUES], codes)
    return replace(field, cells=first, numbers=numbers)
