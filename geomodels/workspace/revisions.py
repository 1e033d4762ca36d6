"""The revisions of one person's dataset, as they are stored."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import BUNDLED_NAMES, example
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.serialization import digest
from geomodels.workspace.database import Item, Store
from geomodels.workspace.translation import Change, Translation

BUNDLED = tuple(BUNDLED_NAMES)
MAX_NAME = 100
bundled = cache(example)
_FIRST = "As first loaded"
_LATER = "later source"


@dataclass(frozen=True, eq=False)
class Origin:
    """How a revision's table is made from the dataset's file. That of the first is empty.

    Attributes
    ----------
    parent : int or None
        The revision that it was made from.
    reading : dict
        The ``choices`` and ``age`` of its `Upload`, where they are not those of the first.
    added : list of dict
        Results that are not in the file: ``inputs`` in lasting terms, ``age``, and ``results``
        by property. Those of a trial also have its ``label``.
    changes : dict
        Its `Translation`.
    file : str
        The digest of a later copy of the file, if it is read from one.
    """

    parent: int | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    added: list[dict[str, Any]] = field(default_factory=list)
    changes: dict[str, Change] = field(default_factory=dict)
    file: str = ""


class History:
    """A revision never changes, and its number is never used again.

    The ``dataset`` item says which one is current. A bundled example has none until it is revised.
    Each change names the revision that its user ``saw``, and is refused if that is out of date.
    """

    def __init__(self, store: Store, owner: str, key: str) -> None:
        self.store, self.owner, self.key = store, owner, key

    @property
    def current(self) -> int:
        return self._label().revision

    def revisions(self) -> list[Item]:
        """Oldest first. Each one's name says what changed."""
        saved = self.store.items(owner=self.owner, kind="revision", dataset=self.key)
        if self.key in BUNDLED:
            first = self._item("revision", 1)
            saved.append(replace(first, name=_FIRST, fingerprint=_bundled_fingerprint(self.key)))
        return sorted(saved, key=lambda item: item.revision)

    def table(self, number: int) -> Dataset:
        if self.key in BUNDLED and number == 1:
            return bundled(self.key)
        item = self._item("revision", number)
        if (data := self.store.get(replace(item, name=self._label().name))) is None:
            raise InputError(f"Revision {number} of this dataset has been deleted or lost.")
        return data

    def origin(self, number: int) -> Origin:
        return self.store.get(self._item("origin", number), Origin())

    def translation(self, number: int) -> Translation:
        return Translation(self.table(number), self.origin(number).changes)

    def upload(self, number: int) -> Upload:
        """The file with a revision's corrections. With no file, the first table stands in."""
        origin = self.origin(number)
        file = self.store.get(self._later_source(origin.file) if origin.file else self._source)
        upload = replace(file or Upload.of_dataset(self.table(1)), **origin.reading)
        columns = self.table(number).columns
        unknown = [name for name, column in columns.items() if not column.quantity]
        return upload.choosing(were_inputs=unknown) if unknown else upload

    def begin(self, data: Dataset, name: str) -> None:
        """Save a new dataset, or give one back the first revision that it lost to damage."""
        with self.store.transaction():
            if not self.store.items(owner=self.owner, kind="dataset", id=self.key):
                left = self.store.items(owner=self.owner, dataset=self.key)
                newest = max((item.revision for item in left), default=1)
                self.store.put(Item(self.owner, "dataset", self.key, name=name), {"newest": newest})
            self._put_table(data, 1, _FIRST)

    def keep_file(self, upload: Upload) -> None:
        """Save what the first revision was read from, unless that is saved."""
        if not self.store.items(owner=self.owner, kind="value", id=self._source.id):
            self.store.put(replace(self._source, fingerprint=digest(upload.content)), upload)

    def keep_later_file(self, upload: Upload) -> str:
        """Save a later copy of the file. Gives what an `Origin` knows it by."""
        file = digest([upload.content, upload.sheet])[:24]
        self.store.put(self._later_source(file), upload)
        return file

    def add(self, data: Dataset, origin: Origin, words: str, saw: int) -> None:
        """Save a new revision, which becomes the current one."""
        with self.store.transaction():
            self.check(saw)
            label = self._label()
            number = self.store.get(label, {"newest": 1})["newest"] + 1
            if origin.reading:  # its corrections name rows and columns, which must stay as they are
                self.keep_file(self.upload(1))
            self._put_table(data, number, words)
            self.store.put(self._item("origin", number), replace(origin, parent=saw))
            self.store.put(replace(label, revision=number), {"newest": number})

    def go_to(self, number: int, saw: int) -> None:
        """Make another revision the current one. None is lost, and no room is needed."""
        with self.store.transaction():
            self.check(saw)
            self.table(number)
            if number != saw:
                self.store.put(
                    replace(self._label(), revision=number), self.store.get(self._label())
                )

    def take_back(self, saw: int) -> None:
        """Undo the current revision, and forget its fingerprint, as it is of some other table."""
        with self.store.transaction():
            self.go_to(self.before(saw) or 1, saw)
            item = next(item for item in self.revisions() if item.revision == saw)
            self.store.put(replace(item, fingerprint=""), self.table(saw))

    def before(self, number: int) -> int | None:
        """Where an undo leads: to the parent, or to the first revision if that was deleted."""
        parent = self.origin(number).parent
        kept = [item.revision for item in self.revisions()]
        return parent if parent is None or parent in kept else 1

    def unused(self) -> list[int]:
        """The revisions that can go: not the first, the current, or that of a model or a run."""
        items = self.store.items(owner=self.owner, dataset=self.key)
        used = {item.revision for item in items if item.kind not in ("revision", "origin")}
        needed = {1, self.current, *used}
        return [item.revision for item in self.revisions() if item.revision not in needed]

    def delete_unused(self) -> None:
        def delete() -> None:
            for number in self.unused():
                self.store.delete(self._item("revision", number))
                self.store.delete(self._item("origin", number))
            read = {self.origin(item.revision).file for item in self.revisions()}
            for item in self.store.items(owner=self.owner, dataset=self.key, name=_LATER):
                if item.kind == "value" and item.fingerprint not in read:
                    self.store.delete(item)

        self.store.freeing(delete)

    def check(self, saw: int) -> None:
        if saw != self.current:
            raise InputError(
                f"Nothing was changed: another tab has taken this dataset from revision {saw} to "
                f"revision {self.current}. Look at it as it is now, then try again."
            )

    @property
    def _source(self) -> Item:
        return Item(self.owner, "value", f"{self.key}/source", self.key, "source")

    def _later_source(self, file: str) -> Item:
        return replace(self._source, id=f"{self._source.id}/{file}", name=_LATER, fingerprint=file)

    def _label(self) -> Item:
        if saved := self.store.items(owner=self.owner, kind="dataset", id=self.key):
            return saved[0]
        if self.key not in BUNDLED:
            raise InputError("This dataset has been deleted.")
        return Item(self.owner, "dataset", self.key, name=BUNDLED_NAMES[self.key])

    def _item(self, kind: str, number: int) -> Item:
        return Item(self.owner, kind, f"{self.key}/{number}", self.key, revision=number)

    def _put_table(self, data: Dataset, number: int, words: str) -> None:
        name = words if len(words) <= MAX_NAME else f"{words[: MAX_NAME - 1]}…"
        item = replace(self._item("revision", number), name=name, fingerprint=data.fingerprint())
        self.store.put(item, replace(data, id=self.key, revision=number))


@cache
def _bundled_fingerprint(key: str) -> str:
    return bundled(key).fingerprint()
