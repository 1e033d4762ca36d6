"""The person in front of a page: their active dataset and model, and what they have saved."""

import contextlib
from typing import Any

import streamlit as st

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.base import StrengthRegressor
from geomodels.ui.common.widgets import show_error
from geomodels.ui.server.access import HOST, OWNER_HEADER
from geomodels.ui.server.lifespan import server
from geomodels.workspace.names import distinct
from geomodels.workspace.user_work import BUNDLED

DEFAULT = "default"


class Session:
    """Made by `current` in every run of a page. What it returns is shared: never change it."""

    def __init__(self) -> None:
        self.desk = server().desk(st.context.headers.get(OWNER_HEADER, HOST))
        key = self.choice("dataset")
        self.dataset_id: str = key if key in self.desk.dataset_names() else BUNDLED[0]
        key = self.choice("model", dataset=self.dataset_id)
        self.model_id: str = key if key in self.desk.model_names(self.dataset_id) else DEFAULT

    @property
    def data(self) -> Dataset:
        return self.desk.dataset(self.dataset_id)

    @property
    def model_name(self) -> str:
        return self.model_names()[self.model_id]

    @property
    def has_own_model(self) -> bool:
        return self.model_id != DEFAULT

    def model_names(self) -> dict[str, str]:
        automatic = "StrengthModel"
        with contextlib.suppress(InputError):  # a damaged dataset can still be switched from
            automatic = self.data.say_age(automatic)
        saved = self.desk.model_names(self.dataset_id)
        return distinct({DEFAULT: f"{automatic} (automatic)"} | saved)

    def model(self) -> StrengthRegressor:
        """The active model. Until there is one, the page ends here and then comes back by itself.

        Its inputs are those of ``model.data_``, which may be fewer than the dataset's. On a
        large table its ``validation_`` comes later, and the page is then run again.
        """
        if (model := self.model_if_ready()) is None:
            st.fragment(self._await_default, run_every=0.15)()
            st.stop()
        if model.validation_ is None and self.desk.default_model(self.dataset_id).live:
            st.fragment(self._await_error, run_every=1)()
        return model

    def model_if_ready(self) -> StrengthRegressor | None:
        if self.has_own_model:
            return self.desk.saved_model(self.model_id)
        update = self.desk.default_model(self.dataset_id).update
        return update.model if update else None

    def add_dataset(self, data: Dataset) -> None:
        """Save a dataset and make it the active one. Follow with ``st.rerun()``, or call back."""
        self.use_dataset(self.desk.add_dataset(data))
        self.desk.default_model(self.dataset_id)

    def use_dataset(self, key: str) -> None:
        self.choose("dataset", key)
        self.dataset_id = key

    def use_model(self, key: str) -> None:
        self.choose("model", key, self.dataset_id)
        self.model_id = key

    def recall(self, key: str, default: Any = None, *, per_dataset: bool = True) -> Any:
        """A value that was remembered, through refreshes and restarts."""
        return self.desk.recall(key, default, self.dataset_id if per_dataset else "")

    def remember(self, key: str, value: Any, *, per_dataset: bool = True) -> None:
        """Save any storable value; raises `InputError` when there is no room."""
        self.desk.remember(key, value, self.dataset_id if per_dataset else "")

    @property
    def mix(self) -> dict[str, Any]:
        """The slider mix, by header. Inputs that were never set are missing."""
        return self.choice("mix", dataset=self.dataset_id) or {}

    def set_mix(self, values: dict[str, Any]) -> None:
        self.choose("mix", self.mix | values, self.dataset_id)

    def choice(self, key: str, dataset: str = "") -> Any:
        """A choice of this browser tab, which starts from the one last made in any."""
        slot = f"choice/{dataset}/{key}"
        if slot not in st.session_state:
            st.session_state[slot] = self.desk.recall(key, dataset=dataset)
        return st.session_state[slot]

    def choose(self, key: str, value: Any, dataset: str = "") -> None:
        st.session_state[f"choice/{dataset}/{key}"] = value
        with contextlib.suppress(InputError):  # a full disk must not freeze the controls
            self.desk.remember(key, value, dataset)

    def _await_error(self) -> None:
        if not self.desk.default_model(self.dataset_id).live:
            st.rerun()

    def _await_default(self) -> None:
        run = self.desk.default_model(self.dataset_id)
        if run.update is not None:
            st.rerun()
        if run.place:
            st.info(f"Your model is number {run.place} in the queue.", icon="spinner")
        elif run.live:
            doing = f"Fitting a model to {len(self.data):,} results"
            st.info(f"{doing}… {run.seconds:.0f} s", icon="spinner")
        else:
            show_error(run.error)
            if st.button("Try again"):
                self.desk.default_model(self.dataset_id, again=True)


def current() -> Session:
    return Session()
