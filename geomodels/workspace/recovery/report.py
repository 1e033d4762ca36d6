"""What a rescue cost each person, in the names that they gave their work."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from geomodels.workspace.items import Item, Key, Row

KIND = "recovery"
EVERYONE = "server"  # the owner of the part that names nothing
LOST, OLDER, UNSURE = "lost", "older", "unsure"
_NOT_WORK = ("run/default", "run/further", "run/print", KIND)  # the first two are fitted again
_VALUES = {
    "materials": "your materials",
    "pins": "the pinned mixes",
    "source": "the uploaded file",
    "later source": "a later copy of the uploaded file",
    "stated": "the statements",
}


@dataclass(frozen=True)
class Rescue:
    """One repair of the workspace.

    Attributes
    ----------
    when : float
    kept_as : str
        The name of the damaged file, in the home folder; blank if the file was missing.
    backed_up : float or None
        Until when the rolling backup is known to hold everything, if it is sound.
    is_accounted_for : bool
        Whether all that had been saved is known, so that no loss can have gone unnoticed.
    """

    when: float
    kept_as: str
    backed_up: float | None
    is_accounted_for: bool


def report_rows(rescue: Rescue, fates: Mapping[Key, str], labels: Mapping[Key, Item]) -> list[Row]:
    """One for everyone, and one for each owner whose work has one of the three ``fates``."""
    reports: dict[str, dict[str, list[str]]] = {}
    for key, fate in fates.items():
        item = labels[key]
        if item.kind not in _NOT_WORK and item.owner != EVERYONE:
            names = reports.setdefault(item.owner, {}).setdefault(fate, [])
            is_set_back = (item.kind, fate) == ("dataset", OLDER)
            names.append(in_words(item, labels) + is_set_back * f", at revision {item.revision}")
    contents = {
        owner: {fate: _once_each(names) for fate, names in report.items()}
        for owner, report in reports.items()
    }
    return [
        Row.of(Item(owner, KIND, str(rescue.when), created=rescue.when), content)
        for owner, content in {**contents, EVERYONE: asdict(rescue)}.items()
    ]


def _once_each(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (not name.startswith("the dataset"), name))


def in_words(item: Item, labels: Mapping[Key, Item]) -> str:
    dataset = labels.get((item.owner, "dataset", item.dataset))
    of = f" of “{dataset.name}”" if dataset and dataset.name else ""
    if item.dataset and not dataset:
        is_example = item.dataset.isalpha()  # any other id is a hash
        of = f" of the {item.dataset} example" if is_example else " of a dataset"
    match item.kind:
        case "dataset" | "handout":
            return f"the {item.kind} “{item.name}”" if item.name else f"a {item.kind}"
        case "revision" | "origin":
            return f"revision {item.revision}{of}"
        case "value":
            return _VALUES.get(item.name, "some settings") + of
        case "trials":
            return f"the trials{of}" if dataset else f"the trials of “{item.name}”"
        case "lesson":
            return "your virtual lab"
    return f"the {item.kind.partition('/')[0]} “{item.name}”{of}"
