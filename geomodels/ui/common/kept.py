"""Controls that keep their values through a change of page, a reload and a restart."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any

import streamlit as st

from geomodels.columns import display_units
from geomodels.models.gasvr.settings import Bounds
from geomodels.ui.common.session import Session
from geomodels.ui.common.typed_boxes import number_box


@dataclass(frozen=True)
class Kept:
    """A group of controls, saved together under ``slot`` with the active dataset, or for all."""

    me: Session
    slot: str
    per_dataset: bool = True

    def control(
        self,
        name: str,
        usual: Any,
        draw: Callable[..., Any],
        *arguments: Any,
        among: Container[Any] | None = None,
        **options: Any,
    ) -> Any:
        """Draw a Streamlit widget and return its value. ``among`` are those still on offer."""
        key, saved = self._key(name), self._saved(name, usual)
        if among is not None and saved not in among:
            saved = usual
        st.session_state.setdefault(key, saved)
        if (value := draw(*arguments, key=key, **options)) != saved:
            self._save(name, value)
        return value

    def decimal(
        self, name: str, usual: float, label: str, limits: Bounds, unit: str = "", **options: Any
    ) -> float:
        """A `number_box`, which takes a decimal comma. A blank brings back the usual value.

        The value is a difference in ``unit``, so it is converted here, without an offset.
        """

        def save(typed: float | None) -> None:
            self._save(name, display_units.stored(typed, unit, difference=True))

        saved = self._saved(name, usual)
        shown, least, most = (
            float(display_units.shown(value, unit, difference=True)) for value in (saved, *limits)
        )
        number_box(label, self._key(name), shown, save, limits=(least, most), **options)
        return saved

    def show_changes(self, count: int) -> None:
        """Say that folded-away controls differ from a preset's, and offer to put them back."""
        if count:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(f"Settings that differ from the preset: {count}.", width="content")
                st.button(
                    "Back to the preset",
                    key=f"forget/{self.slot}",
                    on_click=self._forget,
                    type="tertiary",
                    icon=":material/restart_alt:",
                )

    def _forget(self) -> None:
        """By their keys, since a box whose text was refused has saved nothing."""
        for key in list(st.session_state):
            if str(key).startswith(self._key("")):
                del st.session_state[key]
        self.me.choose(self.slot, {}, self._dataset)

    @property
    def _dataset(self) -> str:
        return self.me.dataset_id if self.per_dataset else ""

    def _save(self, name: str, value: Any) -> None:
        self.me.change(self.slot, {name: value}, per_dataset=self.per_dataset)

    def _key(self, name: str) -> str:
        return f"{self.slot}/{self._dataset}/{name}"

    def _saved(self, name: str, usual: Any) -> Any:
        saved = (self.me.choice(self.slot, self._dataset) or {}).get(name)
        return usual if saved is None else saved
