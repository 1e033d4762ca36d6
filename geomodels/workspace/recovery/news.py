"""The reports of rescues that one person has yet to see."""

import time
from typing import NamedTuple

from geomodels.workspace.database import Store
from geomodels.workspace.items import Item
from geomodels.workspace.recovery.report import EVERYONE, KIND, Rescue

# Whoever lost all their work cannot be told from a newcomer, so for this long both are warned.
WARNING_SECONDS = 30 * 24 * 3600


class Report(NamedTuple):
    """``fates`` has the names of one person's items, by what became of them."""

    rescue: Rescue
    fates: dict[str, list[str]]


def reports(store: Store, owner: str, since: float, is_host: bool) -> list[Report]:
    """Oldest first. The host hears of every rescue; others, of those that may have cost them."""
    found = []
    for item in store.items(owner=EVERYONE, kind=KIND):
        if item.created <= since or (saved := store.get(item)) is None:
            continue
        rescue, fates = Rescue(**saved), dict[str, list[str]]()
        for whose in (owner, "class") if is_host else (owner,):
            for fate, names in store.get(Item(whose, KIND, item.id), {}).items():
                fates[fate] = [*fates.get(fate, []), *names]
        is_recent = time.time() - rescue.when < WARNING_SECONDS
        if is_host or fates or (is_recent and not rescue.is_accounted_for):
            found.append(Report(rescue, fates))
    return found
