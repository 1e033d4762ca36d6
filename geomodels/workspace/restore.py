"""Adds the work in a backup to a person's own. Nothing of theirs is replaced or doubled."""

from dataclasses import dataclass, field, replace
from typing import Any

from geomodels.datasets.trial import Series, Trial
from geomodels.errors import InputError
from geomodels.serialization import digest
from geomodels.workspace.backup_file import Work, dataset_of
from geomodels.workspace.items import Item
from geomodels.workspace.names import unused
from geomodels.workspace.recovery.report import in_words
from geomodels.workspace.revisions import BUNDLED, bundled
from geomodels.workspace.shelf import Shelf
from geomodels.workspace.user_work import Desk


@dataclass
class Outcome:
    """In words: what was ``added``, and what ``differs`` and stays as it was here."""

    added: list[str] = field(default_factory=list)
    differs: list[str] = field(default_factory=list)


def restore(desk: Desk, work: Work) -> Outcome:
    """All of it is saved, or none. A dataset that went another way here comes as a second one."""
    parts: dict[str, Work] = {}
    for item, value in work.items():
        parts.setdefault(dataset_of(item), {})[item] = value
    try:
        with desk.store.transaction():
            adding = _Adding(desk)
            for key, part in parts.items():
                while key and _has_diverged(desk, part):
                    key, part = _as_another(key, part)
                adding.add(part)
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError("The backup is damaged: its parts do not fit together.") from error
    outcome = adding.outcome
    return Outcome(list(dict.fromkeys(outcome.added)), list(dict.fromkeys(outcome.differs)))


def _has_diverged(desk: Desk, part: Work) -> bool:
    """Whether a revision's number or a trial's label stands for something else here."""
    for item, theirs in part.items():
        if item.kind not in ("revision", "origin", "trials"):
            continue
        if (own := desk.store.get(item)) is None:
            continue
        if item.kind == "revision" and own.fingerprint() != theirs.fingerprint():
            return True
        if item.kind == "origin" and digest(own) != digest(theirs):
            return True
        if item.kind == "trials":
            recipes = {trial.label: digest(trial.inputs) for trial in own.trials}
            if any(recipes.get(t.label) not in (None, digest(t.inputs)) for t in theirs.trials):
                return True
    return False


def _as_another(key: str, part: Work) -> tuple[str, Work]:
    """The same work under an id that follows from its own, so that it is found there again."""
    new = digest(["restored", key])[:16]
    if key in BUNDLED:  # a copy of an example needs what the example has without saving it
        owner, data = next(iter(part)).owner, bundled(key)
        first = Item(owner, "revision", f"{key}/1", key, "As first loaded")
        part = part | {replace(first, fingerprint=data.fingerprint()): data}
        if all(item.kind != "dataset" for item in part):
            part[Item(owner, "dataset", key, name=data.name)] = {"newest": 1}
    models = {item.id: digest([new, item.id])[:24] for item in part if item.kind == "model"}
    moved = {}
    for item, value in part.items():
        its_id = models[item.id] if item.kind == "model" else new + item.id.removeprefix(key)
        if item.kind in ("revision", "trials"):
            value = replace(value, id=new)
        if item.kind == "value" and isinstance(value, str):
            value = models.get(value, value)
        moved[replace(item, id=its_id, dataset=item.dataset and new)] = value
    return new, moved


class _Adding:
    """It keeps the names that are taken at hand, as everyone waits while it writes."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.outcome = desk, Outcome()
        self.labels = {item.key: item for item in desk.items(kind="dataset")}
        self.names: dict[str, dict[str, str]] = {"": desk.dataset_names()}  # or a dataset's models

    def add(self, part: Work) -> None:
        is_new = False  # a new dataset's parts need no mention
        for item in sorted(part, key=lambda item: item.kind != "dataset"):
            if saved := self.desk.items(kind=item.kind, id=item.id):
                self._join(saved[0], item, part[item])
                continue
            named = self._named(item)
            self.desk.store.put(named, part[item])
            if not is_new or item.kind in ("model", "trials"):
                self.outcome.added.append(in_words(named, self.labels))
            if item.kind == "dataset":
                self.labels[item.key], is_new = named, True

    def _join(self, saved: Item, item: Item, theirs: Any) -> None:
        if item.kind not in ("dataset", "trials", "value"):  # the others never change
            return
        own = self.desk.store.get(saved)
        both, is_whole = _joined(item, own, theirs)
        if digest(both) != digest(own):
            self.desk.store.put(saved, both)
            if item.kind != "dataset":
                self.outcome.added.append(in_words(item, self.labels))
        if item.kind == "dataset" and item.revision != saved.revision:
            self.outcome.differs.append(f"the current revision of “{saved.name}”")
        elif not is_whole:
            self.outcome.differs.append(in_words(item, self.labels))

    def _named(self, item: Item) -> Item:
        if item.kind not in ("dataset", "model"):
            return item
        if item.dataset not in self.names:
            self.names[item.dataset] = self.desk.model_names(item.dataset)
        names = self.names[item.dataset]
        names.pop(item.id, None)  # an example's own
        names[item.id] = unused(item.name, names.values())
        return replace(item, name=names[item.id])


def _joined(item: Item, own: Any, theirs: Any) -> tuple[Any, bool]:
    """One's own with what it lacks, and whether all that the backup says is then in it."""
    if item.kind == "dataset":
        return {"newest": max(own["newest"], theirs["newest"])}, True
    if item.kind == "trials":
        return _joined_series(own, theirs)
    if item.id == "/materials":
        shelf, is_whole = _joined_shelves(Shelf.of(own), Shelf.of(theirs))
        return own if shelf == Shelf.of(own) else shelf, is_whole
    if item.id == "/last trial":
        return max(own, theirs), True
    if item.id == f"{item.dataset}/pins":
        pins = dict(own)
        for name, mix in theirs.items():
            if digest(mix) not in map(digest, pins.values()):
                pins[unused(name, pins)] = mix
        return pins, True
    return own, digest(own) == digest(theirs)


def _joined_series(own: Series, theirs: Series) -> tuple[Series, bool]:
    if own.is_simulated != theirs.is_simulated:
        return own, False
    trials, is_whole = {trial.label: trial for trial in own.trials}, True
    for trial in theirs.trials:
        trials[trial.label] = joined = _joined_trial(trials.get(trial.label, trial), trial)
        is_whole &= all(result.repeats(joined.result(result.place())) for result in trial.results)
    known = {each.revision for each in own.rounds}
    rounds = (*own.rounds, *(each for each in theirs.rounds if each.revision not in known))
    return replace(own, trials=tuple(trials.values()), rounds=rounds), is_whole


def _joined_trial(own: Trial, theirs: Trial) -> Trial:
    for result in theirs.results:
        if own.result(result.place()) is None:
            at = (result.day or 0.0, result.specimen)
            ages = {at: theirs.tested_at[at]} if at in theirs.tested_at else {}
            own = replace(own.with_result(result), tested_at=ages | own.tested_at)
    return replace(own, cast=own.cast or theirs.cast)


def _joined_shelves(own: Shelf, theirs: Shelf) -> tuple[Shelf, bool]:
    """The lots that are in use here stay in use. A price is never put under another currency."""
    if not own.lots:
        return (theirs if theirs.lots else own), True
    is_whole = True
    for key, lot in theirs.lots.items():
        if theirs.currency != own.currency and "price" in lot.values:
            unpriced = {name: v for name, v in lot.values.items() if not name.startswith("price")}
            lot, is_whole = replace(lot, values=unpriced), False
        if key not in own.lots:
            own = own.with_lot(key, lot)
        is_whole &= own.lots[key].values == lot.values
    return own, is_whole and theirs.current.items() <= own.current.items()
