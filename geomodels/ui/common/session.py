"""The person in front of a page: their active dataset, property, model and slider mix."""

import contextlib
import copy
from collections.abc import Mapping
from typing import Any

import streamlit as st

from geomodels.columns.properties import STRENGTH
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.models.strength.tasks import is_provisional
from geomodels.ui.common import awaited_models
from geomodels.ui.common.choices import Choices
from geomodels.ui.server.access import HOST, OWNER_HEADER
from geomodels.ui.server.lifespan import server
from geomodels.workspace.automatic_model import AutomaticModel, run_in_turn
from geomodels.workspace.database import Item
from geomodels.workspace.jobs.runs import Run
from geomodels.workspace.names import distinct
from geomodels.workspace.revisions import BUNDLED, History
from geomodels.workspace.translation import Translation

DEFAULT = "default"


class Session(Choices):
    """Made by `current` in every run of a page. What it returns is shared: never change it.

    It keeps to the revision that was current when it was made. So the one that a callback is
    handed, which is from the run before, knows what its user was looking at.
    """

    def __init__(self) -> None:
        self.desk = server().desk(st.context.headers.get(OWNER_HEADER, HOST))
        self.choice("units")
        key = self.choice("dataset")
        self._open(key if key in self.desk.dataset_names() else BUNDLED[0])

    def _open(self, dataset: str) -> None:
        self.dataset_id = dataset
        self.revision = self.history.current
        self._properties = [STRENGTH.key]
        with contextlib.suppress(InputError):  # a damaged dataset can still be switched from
            self._properties = list(self.history.table(self.revision).properties)
        chosen = self.choice("property", dataset)
        self.property_key: str = chosen if chosen in self._properties else self._properties[0]
        self._models = self._saved_models()
        self.model_id = self._active_model(self.property_key)

    def _saved_models(self) -> dict[str, Item]:
        """One whose revision was lost to damage has no sliders, and is only on Saved work."""
        models = self.desk.items(kind="model", dataset=self.dataset_id)
        revisions = {item.revision for item in self.history.revisions()} if models else set()
        return {item.id: item for item in models if item.revision in revisions}

    def about(self, key: str) -> "Session":
        """The same session as if this property were the chosen one. No choice is changed."""
        other = copy.copy(self)
        other.property_key, other.model_id = key, self._active_model(key)
        return other

    def _active_model(self, key: str) -> str:
        """The id of the model that is chosen for a property."""
        chosen = self.choice(self._model_slot(key), self.dataset_id)
        is_its_own = chosen in self._models and self._property_of(self._models[chosen]) == key
        return chosen if is_its_own else DEFAULT

    def _model_slot(self, key: str) -> str:
        return "model" if key == self._properties[0] else f"model/{key}"

    def _property_of(self, item: Item) -> str:
        return item.property_key(self._properties[0])

    def is_of_property(self, item: Item) -> bool:
        """Whether a model or a run of this dataset predicts the chosen property."""
        return self._property_of(item) == self.property_key

    @property
    def history(self) -> History:
        return self.desk.history(self.dataset_id)

    @property
    def data(self) -> Dataset:
        """The active dataset, with the chosen property as its target."""
        return self.whole_data.for_property(self.property_key)

    @property
    def whole_data(self) -> Dataset:
        """The active dataset as it was read, with its user's name and statements."""
        return self.desk.dataset(self.dataset_id, self.revision)

    @property
    def translation(self) -> Translation:
        """Between saved values and the columns of `data`."""
        return self.history.translation(self.revision)

    @property
    def model_translation(self) -> Translation:
        """Between saved values and the columns of the active model, which are those of sliders."""
        return self.history.translation(self.model_revision)

    @property
    def model_revision(self) -> int:
        return self._models[self.model_id].revision if self.has_own_model else self.revision

    @property
    def model_reads_data(self) -> bool:
        """False once a correction has changed an input of the active model, or what it predicts.

        The second is so of another age, unit or column of results: most of its own are then gone.
        """
        if self.model_revision == self.revision:
            return True
        then, now = self.model_translation, self.translation
        learned = self.desk.saved_model(self.model_id).data_
        if self.property_key not in then.data.properties:
            return False
        was, now_is = then.data.for_property(self.property_key), self.data
        return (
            all(then.agrees_with(now, name) for name in learned.columns)
            and (was.ages == now_is.ages or bool({*learned.ages} & {*now_is.ages}))
            and bool(learned.y.isin(now_is.y).mean() >= 0.5)
        )

    @property
    def model_name(self) -> str:
        return self.model_names()[self.model_id]

    @property
    def has_own_model(self) -> bool:
        return self.model_id != DEFAULT

    def model_names(self) -> dict[str, str]:
        """The models of the chosen property, by id."""
        automatic, kind = "StrengthModel", "automatic"
        with contextlib.suppress(InputError):  # a damaged dataset can still be switched from
            automatic = self.data.say_age(automatic)
            kind = "automatic, simulated" if self.data.is_simulated else kind
        items = self._saved_models()
        saved = {
            key: self.with_revision(name, items[key].revision)
            for key, name in self.desk.model_names(self.dataset_id).items()
            if key in items and self.is_of_property(items[key])
        }
        return distinct({DEFAULT: f"{automatic} ({kind})"} | saved)

    def with_revision(self, name: str, revision: int) -> str:
        """The name of a model or a run, which says so if it is not of the current revision."""
        return name if revision == self.revision else f"{name} (revision {revision})"

    def model(self, *, first_look: bool = False) -> Regressor:
        """The active model. Until there is one, the page ends here and then comes back by itself.

        Its inputs are those of ``model.data_``, which may be fewer than the dataset's. On a
        large table it is provisional at first, its ``validation_`` may come later, and the page is
        then run again. While it is refitted to a new statement, the one before stands in. The page
        says so in both cases. With ``first_look``, a rough model will do until there is another.
        """
        if self.has_own_model:
            return self.desk.saved_model(self.model_id)
        if self.history.current != self.revision:
            st.rerun()
        run = awaited_models.settled(self._automatic(), first_look=first_look)
        if run.item.revision != self.revision:
            st.rerun()
        results = len(self.data)
        return awaited_models.model_or_wait(self._automatic, run, results, first_look=first_look)

    def model_if_ready(self) -> Regressor | None:
        """As `model`, but never one that stands in or is provisional."""
        if self.has_own_model:
            return self.desk.saved_model(self.model_id)
        update = awaited_models.settled(self._automatic()).update
        return update.model if update and not is_provisional(update) else None

    def models(self, *, watch: bool = True) -> dict[str, Regressor | None]:
        """The active model of every property, in the table's order; None until it is fitted.

        It never waits. The page is run again as models arrive, unless ``watch`` is False, as it
        must be in a callback.
        """
        fits = self._fits()
        if watch:
            awaited_models.watch(self._fits, fits)
        models: dict[str, Regressor | None] = {}
        for key in self._properties:
            if key not in fits:
                models[key] = self.desk.saved_model(self._active_model(key))
            else:
                models[key] = run.update.model if (run := fits[key]) and run.update else None
        return models

    def failed_fits(self) -> dict[str, str]:
        """Why a property has no model and will get none, by its key."""
        fits = self._fits().items()
        return {key: run.error for key, run in fits if run and run.state == "failed"}

    def use_property(self, key: str) -> None:
        self.choose("property", key, self.dataset_id)
        self._open(self.dataset_id)

    def use_dataset(self, key: str) -> None:
        """Make a dataset the active one, at its current revision."""
        self.choose("dataset", key)
        self._open(key)
        st.session_state[f"seen/{key}"] = self.revision

    def news(self) -> str:
        """What has become of this tab's dataset since it was last shown here, if anything."""
        chosen = self.choice("dataset") or self.dataset_id
        seen = st.session_state.pop(f"seen/{chosen}", None)
        st.session_state[f"seen/{self.dataset_id}"] = self.revision
        if seen and chosen != self.dataset_id:
            return "The dataset that was open here has been deleted."
        if seen and seen != self.revision:
            return f"The dataset has changed, and is now at revision {self.revision}."
        return ""

    def use_model(self, key: str) -> None:
        """Make a model the active one, and its property the chosen one."""
        self._open(self.dataset_id)
        if key in self._models and not self.is_of_property(self._models[key]):
            self.use_property(self._property_of(self._models[key]))
        self.choose(self._model_slot(self.property_key), key, self.dataset_id)
        self._open(self.dataset_id)

    @property
    def mix(self) -> dict[str, Any]:
        """The slider mix, by header. Inputs that were never set are missing."""
        return self.model_translation.shown(self.choice("mix", self.dataset_id) or {})

    def set_mix(self, values: Mapping[str, Any], terms: Translation) -> None:
        """``terms`` is `translation` for a row of `data`, and `model_translation` for sliders."""
        saved = self.choice("mix", self.dataset_id) or {}
        self.choose("mix", saved | terms.lasting(values), self.dataset_id)

    def _automatic(self) -> AutomaticModel:
        return self.desk.automatic_model(self.dataset_id, self.property_key)

    def _fits(self) -> dict[str, Run | None]:
        """Of the automatic models of those properties for which no other is active."""
        if self.history.current != self.revision:
            st.rerun()
        keys = [key for key in self._properties if self._active_model(key) == DEFAULT]
        models = {key: self.desk.automatic_model(self.dataset_id, key) for key in keys}
        return run_in_turn(models, self._properties[0])


def current() -> Session:
    return Session()
