"""The Design page's fields, which keep what was typed."""

import math
from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from geomodels.columns.properties import Property
from geomodels.columns.schema import Column
from geomodels.datasets.typed_values import split_levels, typed_value
from geomodels.design.specification.rows import brief
from geomodels.design.term_views import TERM
from geomodels.ui.common import widgets
from geomodels.ui.common.session import Session
from geomodels.ui.common.typed_boxes import number_box


class Form:
    """Widgets whose values last through page changes, restarts and revisions, for each dataset.

    A field for an input is saved under its lasting header, and in its lasting unit.
    """

    def __init__(self, me: Session) -> None:
        self.me, self.translation = me, me.translation
        self.saved = me.choice("design", me.dataset_id) or {}

    def field(self, name: str, default: Any, valid: Any = None) -> dict[str, Any]:
        """A widget's arguments. A saved value that is not among the ``valid`` is dropped."""
        return self._widget(name, self.saved.get(name, default), default, valid, lambda new: new)

    def amount(
        self, name: str, measured: Property, words: str, default: float | None, **options: Any
    ) -> float | None:
        """A box for a value of a property. A blank is the ``default``.

        It shows the display units. What it gives and saves is in the stored ones.
        """
        saved = self.saved.get(name)
        value = default if saved is None or saved > measured.most else saved
        shown = None if value is None else measured.stored(float(brief(measured, value)))
        label, limits = measured.with_unit(words), (0.0, measured.most)
        self._box(name, label, shown, measured.unit, limits, **options)
        return value

    def number(
        self, name: str, label: str, default: float, limits: tuple[float, float], **options: Any
    ) -> float:
        """A box for a number that is the same in any units. A blank is the ``default``."""
        saved = self.saved.get(name)
        value = saved if saved is not None and limits[0] <= saved <= limits[1] else default
        self._box(name, label, value, "", limits, blank=default, **options)
        return float(value)

    def age(self, name: str, ages: list[float], default: float) -> float:
        """A box for an age within those tested."""
        limits = (ages[0], ages[-1])
        return self.number(name, "At age, days", default, limits, width=130, disabled=not ages[1:])

    def _box(
        self,
        name: str,
        label: str,
        value: float | None,
        unit: str,
        limits: tuple[float, float],
        blank: float | None = None,
        **options: Any,
    ) -> None:
        def save(typed: float | None) -> None:
            self.me.change("design", {name: blank if typed is None else typed})

        label, key = widgets.plain(label), self._key(name)
        number_box(label, key, value, save, unit, limits=limits, **options)

    def limit(self, end: str, header: str, default: Any, valid: Any = None) -> dict[str, Any]:
        """As `field`, for what a category ``is``."""
        name = self._name(end, header)
        return self._widget(
            name, self._shown(header, self.saved.get(name)), default, valid, self._saver(header)
        )

    def numbers(
        self,
        end: str,
        column: Column,
        label: str,
        tested: tuple[float, float] = (0, 0),
        **options: Any,
    ) -> list[float]:
        """A box for what an input ``is``, its ``least`` or ``most``, or all its ``levels``.

        It shows the display units. What it gives and saves is in the stored ones.
        The ``tested`` range tells a list of levels from a decimal comma.
        """

        def save() -> None:
            text = st.session_state[key]
            parts = split_levels(text, column, tested) if end == "levels" else [text]
            typed = [typed_value(part, column, (0, math.inf)) for part in parts if part.strip()]
            lasting = list(map(self._saver(column.name), typed))
            self.me.change(
                "design", {name: lasting if end == "levels" else next(iter(lasting), None)}
            )

        name = self._name(end, column.name)
        saved = self.saved.get(name)
        values = [
            self._shown(column.name, v) for v in (saved if isinstance(saved, list) else [saved])
        ]
        values = [value for value in values if isinstance(value, int | float)]
        key = self._key(name)
        st.session_state[key] = ", ".join(f"{column.shown(value):.6g}" for value in values)
        st.text_input(label, key=key, on_change=widgets.callback(save), max_chars=200, **options)
        return values

    @property
    def limited(self) -> list[str]:
        """The headers of the inputs that are limited, and the names of the terms."""
        saved = self.saved.get("limited", [])
        terms = [name for name in saved if name.startswith(TERM)]
        return [*self.translation.shown(dict.fromkeys(saved)), *terms]

    def limited_field(self, offered: Collection[str]) -> dict[str, Any]:
        """Saves only what is added or removed, so that another tab's limits stay."""

        def edited(saved: dict[str, Any]) -> dict[str, Any]:
            was, now = (
                [self.translation.lasting_header(header) for header in headers]
                for headers in (chosen, st.session_state[key])
            )
            kept = [name for name in saved.get("limited", []) if name in now or name not in was]
            return saved | {"limited": kept + [name for name in now if name not in was + kept]}

        key, chosen = self._key("limited"), [name for name in self.limited if name in offered]
        st.session_state[key] = chosen
        return {"key": key, "on_change": lambda: self.me.edit("design", edited)}

    def _name(self, end: str, header: str) -> str:
        return f"{end}/{self.translation.lasting_header(header)}"

    def _shown(self, header: str, saved: Any) -> Any:
        if header not in self.translation.data.columns:
            return saved
        return self.translation.shown({self.translation.lasting_header(header): saved}).get(header)

    def _saver(self, header: str) -> Callable[[Any], Any]:
        lasting = self.translation.lasting_header(header)
        return lambda new: self.translation.lasting({header: new})[lasting]

    def _key(self, name: str) -> str:
        return f"design/{self.me.dataset_id}/{self.me.revision}/{name}"

    def _widget(
        self, name: str, value: Any, default: Any, valid: Any, as_saved: Callable[[Any], Any]
    ) -> dict[str, Any]:
        def save() -> None:
            self.me.change("design", {name: as_saved(st.session_state[key])})

        key = self._key(name)
        st.session_state[key] = value if valid is None or value in valid else default
        return {"key": key, "on_change": save}


def revise(me: Session, **changes: Any) -> None:
    me.change("design", changes)
