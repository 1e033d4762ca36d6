"""A dataset, and perhaps a model, that the lecturer offers and each student copies."""

from dataclasses import replace

from geomodels.errors import InputError
from geomodels.workspace.database import Item
from geomodels.workspace.user_work import Desk

_HANDOUT = Item("class", "handout", "current")


def give(desk: Desk, dataset: str, model: str | None) -> None:
    name = desk.dataset_names()[dataset]
    content = {"data": desk.dataset(dataset), "model": None, "model_name": ""}
    content["stated"] = desk.recall("stated", dataset=dataset)
    if model:
        model_name = desk.model_names(dataset)[model]
        content |= {"model": desk.saved_model(model), "model_name": model_name}
        name = f"{name}, with {model_name}"
    desk.store.put(replace(_HANDOUT, name=name), content)


def offered(desk: Desk) -> Item | None:
    return next(iter(desk.store.items(owner=_HANDOUT.owner, kind=_HANDOUT.kind)), None)


def withdraw(desk: Desk) -> None:
    desk.store.delete(_HANDOUT)


def take(desk: Desk) -> tuple[str, str | None]:
    """Copy the handout to a desk, and give the ids of its dataset and model there."""
    if (content := desk.store.get(_HANDOUT)) is None:
        raise InputError("The lecturer has withdrawn the handout.")
    dataset = desk.add_dataset(content["data"])
    if content["stated"] is not None:
        desk.remember("stated", content["stated"], dataset)
    if content["model"] is None:
        return dataset, None
    return dataset, desk.add_model(content["model"], content["model_name"], dataset)
