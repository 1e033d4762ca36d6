"""One person's datasets, models and remembered values."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from geomodels.chemistry.materials import Materials
from geomodels.datasets import simulated
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import BUNDLED_NAMES
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.serialization import digest
from geomodels.workspace.automatic_model import AutomaticModel
from geomodels.workspace.database import Item, Store
from geomodels.workspace.jobs.runs import AUTOMATIC, Runs
from geomodels.workspace.jobs.sharing import with_words
from geomodels.workspace.names import distinct, unused
from geomodels.workspace.revisions import BUNDLED, MAX_NAME, History, bundled
from geomodels.workspace.shelf import Shelf


class Desk:
    """All that one owner can reach. Nothing here takes another owner's name."""

    def __init__(self, owner: str, store: Store, runs: Runs) -> None:
        self.owner, self.store, self.runs = owner, store, runs

    def items(self, **equal: str) -> list[Item]:
        return self.store.items(owner=self.owner, **equal)

    def work(self) -> list[Item]:
        """The items but for automatic models, of which merely opening a page leaves one."""
        return [item for item in self.items() if item.kind not in AUTOMATIC]

    def dataset_names(self) -> dict[str, str]:
        """The bundled and the saved datasets, by id, no two alike."""
        saved = {item.id: item.name for item in self.items(kind="dataset")}
        return distinct(BUNDLED_NAMES | saved)

    def history(self, key: str) -> History:
        return History(self.store, self.owner, key)

    def dataset(self, key: str, revision: int | None = None) -> Dataset:
        """A revision, by default the current one, with the owner's name and statements on it."""
        history = self.history(key)
        number = revision or history.current
        table = history.table(number)
        stated = self.recall("stated", table.stated, key)
        return relabelled(table, stated, id=key, revision=number, name=self.dataset_names()[key])

    def revision_with(self, fingerprint: str, likely: str = "") -> Item | None:
        """A revision whose fingerprint begins so: best of the dataset ``likely``, and current.

        A bundled example is found only if it is the ``likely`` one. A copy of it is one's own.
        """
        revisions = [*self.history(likely).revisions(), *self.items(kind="revision")]
        return min(
            (item for item in revisions if item.fingerprint.startswith(fingerprint)),
            key=lambda item: (
                item.dataset != likely,
                item.revision != self.history(item.dataset).current,
            ),
            default=None,
        )

    def revision_like(self, data: Dataset) -> Item | None:
        """The revision that has the rows and columns of ``data``, if one is here."""
        # In format 1 a table had no id, but an example had its credit.
        credited = (key for key in BUNDLED if bundled(key).credit == data.credit)
        return self.revision_with(data.fingerprint(), data.id or next(credited, ""))

    def add_dataset(self, data: Dataset, key: str = "") -> str:
        """Save a dataset, unless it is here already, and give its id.

        That follows from its content, unless it is an example, which has a ``key`` of its own.
        """
        with self.store.transaction():
            if known := self.revision_like(data):
                return known.dataset
            names = self.dataset_names()
            if not key or key in names:
                key = data.identified().id
            name = unused(data.name[:MAX_NAME] or "My mixes", names.values())
            self.history(key).begin(data, name)
            return key

    def model_names(self, dataset: str) -> dict[str, str]:
        """The saved models of a dataset, by id, newest first, no two alike."""
        saved = {item.id: item.name for item in self.items(kind="model", dataset=dataset)}
        return dict(reversed(distinct(saved).items()))

    def saved_model(self, key: str) -> Regressor:
        return self.store.get(Item(self.owner, "model", key))

    def under_its_name(self, data: Dataset, key: str) -> Dataset:
        """A table that a run or a model kept, with the name that the dataset ``key`` has now."""
        return relabelled(data, data.stated, name=self.dataset_names().get(key, data.name))

    def model_to_share(self, item: Item) -> Regressor:
        """A saved model, for its file."""
        model = self.saved_model(item.id)
        return with_words(model, self.under_its_name(model.data_, item.dataset))

    def add_model(
        self, model: Regressor, name: str, dataset: str, revision: int | None = None
    ) -> str:
        """Save a model that learned from a revision, by default the current one."""
        key = digest([dataset, with_words(model, None)])[:24]
        revision = revision or self.history(dataset).current
        measured = model.data_.target.key
        item = Item(self.owner, "model", key, dataset, revision=revision, fingerprint=measured)
        self.store.put(replace(item, name=self._unused_name(item, name)), model)
        return key

    def automatic_model(self, dataset: str, key: str = "") -> AutomaticModel:
        """That of the property with this key, by default the table's first."""
        materials = self.materials(dataset)
        return AutomaticModel(self.runs, self.owner, self.dataset(dataset), materials, key)

    def shelf(self, dataset: str = "") -> Shelf:
        """The owner's lots. Those that are tied to the columns of ``dataset`` are the current."""
        shelf = Shelf.of(self.recall("materials"))
        if not dataset:
            return shelf
        currency = self.recall("currency", shelf.currency, dataset)  # a handout has its own
        return replace(shelf.using(self.recall("lots", {}, dataset)), currency=currency)

    def materials(self, dataset: str) -> Materials:
        return self.shelf(dataset).materials

    def recall(self, key: str, default: Any = None, dataset: str = "") -> Any:
        return self.store.get(Item(self.owner, "value", f"{dataset}/{key}"), default)

    def remember(self, key: str, value: Any, dataset: str = "") -> None:
        self.store.put(Item(self.owner, "value", f"{dataset}/{key}", dataset, key), value)

    def update(
        self, key: str, change: Callable[[Any], Any], default: Any, dataset: str = ""
    ) -> None:
        """Save ``change(value)`` of the value as it is now, so no other tab's change is lost."""
        with self.store.transaction():
            self.remember(key, change(self.recall(key, default, dataset)), dataset)

    def rename(self, item: Item, name: str) -> None:
        """A name that another has gets a number."""
        if not name.strip():
            raise InputError("A name cannot be empty.")
        self.store.rename(item, self._unused_name(item, name))

    def hand_over(self, heir: str) -> None:
        """File all of this work under another owner. Runs are stopped, and keep what they have."""
        automatic = [
            run
            for dataset in self.dataset_names()
            for kind in AUTOMATIC
            for run in self.runs.of(self.owner, kind, dataset)
        ]
        self.runs.stop(*self.runs.under_way(self.owner), *automatic)
        self.store.hand_over(self.owner, heir)

    def _unused_name(self, item: Item, name: str) -> str:
        dataset = item.id if item.kind == "dataset" else item.dataset
        with contextlib.suppress(InputError):  # a damaged dataset can still be renamed
            if self.history(dataset).table(1).is_simulated:
                name = simulated.named(name.strip(), MAX_NAME)
        if item.kind == "dataset":
            names = self.dataset_names()
        elif item.kind == "model":
            names = self.model_names(item.dataset)
        else:
            names = {run.id: run.name for run in self.items(kind=item.kind, dataset=item.dataset)}
        names.pop(item.id, None)
        return unused(name.strip()[:MAX_NAME], names.values())


def relabelled(data: Dataset, stated: Mapping[str, float | str], **labels: Any) -> Dataset:
    """``data`` with these statements and fields. Each call gives one object, for caches to know."""
    return _relabelled(data, tuple(sorted(stated.items())), **labels)


@lru_cache(maxsize=128)
def _relabelled(
    data: Dataset, stated: tuple[tuple[str, float | str], ...], **labels: Any
) -> Dataset:
    changes = {"stated": dict(stated), **labels}
    is_same = all(getattr(data, name) == value for name, value in changes.items())
    return data if is_same else replace(data, **changes)
