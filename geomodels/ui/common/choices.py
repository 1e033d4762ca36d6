"""What a person has chosen or typed, kept for each browser tab and through restarts."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from geomodels.columns import display_units
from geomodels.errors import InputError
from geomodels.workspace.user_work import Desk


class Choices:
    """The part of a `Session` that remembers. Most is kept apart for each dataset."""

    desk: Desk
    dataset_id: str

    def recall(self, key: str, default: Any = None, *, per_dataset: bool = True) -> Any:
        """A value that was remembered, through refreshes and restarts."""
        return self.desk.recall(key, default, self.dataset_id if per_dataset else "")

    def update(
        self, key: str, change: Callable[[Any], Any], default: Any, *, per_dataset: bool = True
    ) -> None:
        """Change a value that all tabs show; raises `InputError` when there is no room."""
        self.desk.update(key, change, default, self.dataset_id if per_dataset else "")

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

    def change(self, key: str, changes: Mapping[str, Any], *, per_dataset: bool = True) -> None:
        """Change some fields of this dataset's `choice`, a dict. Other tabs' changes are kept."""
        self.edit(key, lambda fields: {**fields, **changes}, per_dataset=per_dataset)

    def edit(
        self,
        key: str,
        edited: Callable[[dict[str, Any]], dict[str, Any]],
        *,
        per_dataset: bool = True,
    ) -> None:
        """As `change`, for a change that depends on what is there."""
        dataset = self.dataset_id if per_dataset else ""
        st.session_state[f"choice/{dataset}/{key}"] = edited(self.choice(key, dataset) or {})
        with contextlib.suppress(InputError):
            self.update(key, lambda saved: edited(saved or {}), None, per_dataset=per_dataset)


def _chosen_units() -> display_units.System | None:
    """Those of the tab whose page, fragment or callback this thread is running, if any."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return None
    return "us" if st.session_state.get("choice//units") == "us" else "si"


display_units.follow(_chosen_units)
