"""The model that every property has: fitted unasked, and again whenever what it reads changes."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

from geomodels.chemistry.activators import SILICATES
from geomodels.chemistry.assumptions import assumed_solutions
from geomodels.chemistry.mass_balance import numbers
from geomodels.chemistry.materials import Materials
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.models.nature import with_what_matters
from geomodels.models.strength.estimator import StrengthModel
from geomodels.models.strength.tasks import fit_default, is_provisional, is_rough
from geomodels.workspace.database import Item
from geomodels.workspace.jobs.runs import DEFAULT_MODEL, FURTHER_MODEL, Run, Runs
from geomodels.workspace.jobs.sharing import anonymous, identified

AT_ONCE = 3
_TABLES: WeakValueDictionary[str, Dataset] = WeakValueDictionary()  # by the id of their run


class AutomaticModel:
    """That of one person's ``data``, with what they have stated and with their silicate.

    It predicts the property that has this ``key``, by default the table's first.
    """

    def __init__(
        self, runs: Runs, owner: str, data: Dataset, materials: Materials, key: str = ""
    ) -> None:
        if (silicates := _oxides(materials)) != _oxides(Materials()):
            data = _with_silicates(data, silicates)
        label = Item(owner, DEFAULT_MODEL, "", data.id, StrengthModel.LABEL, revision=data.revision)
        if key and key != data.target.key:
            data = data.for_property(key)
            label = replace(label, kind=FURTHER_MODEL, fingerprint=key)
        self._runs, self._arguments = runs, {"data": data}
        self._item = identified(label, fit_default, self._arguments)

    def run(self, *, again: bool = False) -> Run:
        """Its fit, started if need be. Earlier ones are deleted once they cannot stand in.

        It has no update while its model is only good for a `first_look`. A fit that was stopped or
        interrupted is begun again, so that a provisional model never stays.
        """
        fits = self._fits()
        own = next((self._look(fit) for fit in fits if fit.id == self._item.id), None)
        if earlier := [fit for fit in fits if fit.id != self._item.id]:
            kept = None if own and own.update else self._earlier()
            for fit in earlier:
                if kept is None or fit.id != kept.item.id:
                    self._runs.delete(fit)
        if again and own and own.state == "failed":
            self._runs.delete(own.item)  # or a server that is killed meanwhile would show it anew
        if again or own is None or own.state in ("interrupted", "stopped"):
            return self._look(self._runs.start(self._item, fit_default, self._arguments))
        return own

    def final(self) -> Run:
        """As `run`, with no update until its model is final: for figures that will be stored."""
        run = self.run()
        return replace(run, update=None) if is_provisional(run.update) else run

    def first_look(self) -> Regressor | None:
        """Whatever model its fit has: even a rough one, or one that could not be refined."""
        update = self._on_one_table(self._runs.look(self._item)).update
        return update.model if update else None

    @cached_property
    def table(self) -> Dataset:
        """What its models have as ``data_``: one object, so that it is surveyed only once."""
        if (table := _TABLES.get(self._item.id)) is None:
            table = with_what_matters(anonymous(self._arguments)["data"])
        return _TABLES.setdefault(self._item.id, table)

    def has_begun(self) -> bool:
        return any(fit.id == self._item.id for fit in self._fits())

    def stand_in(self) -> Regressor | None:
        """While it is fitted again: the last one of the same revision."""
        earlier = self._earlier()
        return earlier.update.model if earlier and earlier.update else None

    def prepare(self) -> None:
        """Fit it here and now, for whoever asks for the same."""
        self._runs.prepare(self._item, fit_default, self._arguments)
        self.run()

    def _look(self, fit: Item) -> Run:
        run = self._runs.look(fit)
        if is_rough(run.update) or (is_provisional(run.update) and not run.live):
            return replace(run, update=None)
        return self._on_one_table(run)

    def _on_one_table(self, run: Run) -> Run:
        """Each model arrives from its worker, or from the store, with a copy of the same table."""
        if run.update:
            run.update.model.data_ = self.table
        return run

    def _fits(self) -> list[Item]:
        fits = self._runs.of(self._item.owner, self._item.kind, self._item.dataset)
        return [fit for fit in fits if fit.fingerprint == self._item.fingerprint]

    def _earlier(self) -> Run | None:
        for fit in reversed(self._fits()):
            if fit.id != self._item.id and fit.revision == self._item.revision:
                with contextlib.suppress(InputError):  # a damaged one is only in the way
                    run = self._runs.look(fit)
                    if run.update and not is_rough(run.update):
                        return run
        return None


def run_in_turn(models: Mapping[str, AutomaticModel], first: str) -> dict[str, Run | None]:
    """The fits of a table's properties, of which the next are started. None for those to come.

    No other begins until that of the ``first`` property predicts. Then only a few are queued at
    a time, so that a table of many properties cannot fill the queue.
    """
    runs: dict[str, Run | None] = {}
    room = AT_ONCE
    for key, model in models.items():
        runs[key] = None
        if room > 0 or model.has_begun():
            with contextlib.suppress(InputError):  # the queue is full, and is asked again later
                runs[key] = model.run()
        if (run := runs[key]) and run.live and run.update is None:
            room -= AT_ONCE if key == first else 1
    return runs


def _oxides(materials: Materials) -> tuple[tuple[str, str, float], ...]:
    return tuple(
        (kind, oxide, materials.get(kind, oxide))
        for kind, silicate in SILICATES.items()
        for oxide in silicate.oxides.values()
    )


@lru_cache(maxsize=32)
def _with_silicates(data: Dataset, oxides: tuple[tuple[str, str, float], ...]) -> Dataset:
    """``data``, stating the oxides that its batch sheets take from the user's materials."""
    edits: dict[str, dict[str, float]] = {}
    for kind, oxide, value in oxides:
        edits.setdefault(kind, {})[oxide] = value
    assumed = assumed_solutions(numbers(data.X), data.columns, data.stated, Materials(edits))
    own = {key: value for key, value in assumed.items() if "silicate_" in key}
    return replace(data, stated=data.stated | own)
