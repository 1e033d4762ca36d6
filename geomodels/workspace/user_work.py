"""One person's datasets, models and remembered values."""

import hashlib
from dataclasses import replace
from functools import cache
from typing import Any

from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import example
from geomodels.errors import InputError
from geomodels.models.base import StrengthRegressor
from geomodels.models.strength.estimator import StrengthModel
from geomodels.models.strength.tasks import fit_default
from geomodels.progress import Task
from geomodels.serialization import pack
from geomodels.workspace.database import Item, Store
from geomodels.workspace.jobs.runs import DEFAULT_MODEL, Run, Runs
from geomodels.workspace.names import distinct, unused

BUNDLED = ("mortar", "concrete")
MAX_NAME = 100
bundled = cache(example)


class Desk:
    """All that one owner can reach. Nothing here takes another owner's name."""

    def __init__(self, owner: str, store: Store, runs: Runs) -> None:
        self.owner, self.store, self.runs = owner, store, runs

    def items(self, **equal: str) -> list[Item]:
        return self.store.items(owner=self.owner, **equal)

    def dataset_names(self) -> dict[str, str]:
        """The bundled and the saved datasets, by id, no two alike."""
        saved = {item.id: item.name for item in self.items(kind="dataset")}
        return distinct({key: bundled(key).name for key in BUNDLED} | saved)

    def dataset(self, key: str) -> Dataset:
        return bundled(key) if key in BUNDLED else self.store.get(Item(self.owner, "dataset", key))

    def add_dataset(self, data: Dataset) -> str:
        """Save a dataset, unless it is here already, and give its id."""
        key, names = _identity(data), self.dataset_names()
        key = next((name for name in BUNDLED if _identity(bundled(name)) == key), key)
        if key not in names:
            name = unused(data.name[:MAX_NAME] or "My mixes", names.values())
            self.store.put(Item(self.owner, "dataset", key, name=name), data)
        return key

    def model_names(self, dataset: str) -> dict[str, str]:
        """The saved models of a dataset, by id, newest first, no two alike."""
        saved = {item.id: item.name for item in self.items(kind="model", dataset=dataset)}
        return dict(reversed(distinct(saved).items()))

    def saved_model(self, key: str) -> StrengthRegressor:
        return self.store.get(Item(self.owner, "model", key))

    def add_model(self, model: StrengthRegressor, name: str, dataset: str) -> str:
        key = hashlib.sha256(pack([dataset, model])).hexdigest()[:24]
        item = Item(self.owner, "model", key, dataset)
        self.store.put(replace(item, name=self._unused_name(item, name)), model)
        return key

    def default_model(self, dataset: str, *, again: bool = False) -> Run:
        """The run that fits a dataset's default model, started if need be."""
        found = self.runs.of(self.owner, DEFAULT_MODEL, dataset)
        if again or not found or (run := self.runs.look(found[-1])).state == "interrupted":
            run = self.runs.look(self.runs.start(*self._default_request(dataset)))
        return run

    def prepare_first_model(self) -> None:
        """The home page's model is small, and fitted in less time than a worker takes to start."""
        self.runs.prepare(*self._default_request(BUNDLED[0]))

    def _default_request(self, dataset: str) -> tuple[Item, Task, dict[str, Any]]:
        label = Item(self.owner, DEFAULT_MODEL, "", dataset, StrengthModel.LABEL)
        return label, fit_default, {"data": self.dataset(dataset)}

    def recall(self, key: str, default: Any = None, dataset: str = "") -> Any:
        return self.store.get(Item(self.owner, "value", f"{dataset}/{key}"), default)

    def remember(self, key: str, value: Any, dataset: str = "") -> None:
        self.store.put(Item(self.owner, "value", f"{dataset}/{key}", dataset, key), value)

    def rename(self, item: Item, name: str) -> None:
        """A name that another has gets a number."""
        if not name.strip():
            raise InputError("A name cannot be empty.")
        self.store.rename(item, self._unused_name(item, name))

    def _unused_name(self, item: Item, name: str) -> str:
        if item.kind == "dataset":
            names = self.dataset_names()
        elif item.kind == "model":
            names = self.model_names(item.dataset)
        else:
            names = {run.id: run.name for run in self.items(kind=item.kind, dataset=item.dataset)}
        names.pop(item.id, None)
        return unused(name.strip()[:MAX_NAME], names.values())


def _identity(data: Dataset) -> str:
    """The same for one table under any name, so that a link to a mix works for all who have it."""
    return hashlib.sha256(pack(replace(data, name=""))).hexdigest()[:16]
