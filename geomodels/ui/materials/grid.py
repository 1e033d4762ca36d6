"""The current lot of each material, with its values in columns that Tab runs down."""

from functools import reduce
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.chemistry.activators import HYDROXIDES, SILICATES
from geomodels.chemistry.materials import PROPERTIES, kind_of, material_label
from geomodels.chemistry.recipe import Recipe
from geomodels.ui.common import widgets
from geomodels.ui.common.material_forms import ask_currency, per_mass, use_own_lots
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.ui.materials import undo
from geomodels.ui.materials.shown import Shown, heading
from geomodels.workspace import lots
from geomodels.workspace.names import distinct
from geomodels.workspace.shelf import Shelf

_GROUPS = {
    "specific_gravity": "specific gravities",
    "co2": "CO₂ factors",
    "price": "prices",
    "moisture": "moisture contents",
    "absorption": "absorptions",
}
_USUAL = ("fly_ash", "slag", "naoh", "silicate", "water", "fine_aggregate", "coarse_aggregate")
_ROW = 40  # pixels, as high as a box


def uses_of(recipe: Recipe, shelf: Shelf) -> list[str]:
    """The table's materials, the user's others, and cement, which Predict compares a mix with."""
    own = [lot.kind for lot in shelf.lots.values() if lot.kind != "other"]
    own += [use for use in shelf.current if kind_of(use).key == "other"]
    return list(dict.fromkeys([*(recipe.lots or _USUAL), *own, "cement"]))


def show_grid(me: Session, recipe: Recipe, shelf: Shelf) -> None:
    rows = [Shown.of(me, shelf, use) for use in uses_of(recipe, shelf)]
    groups = [name for name in _GROUPS if any(row.has(name) for row in rows)]
    names, choices, *columns = st.columns([3, 4, *[2] * len(groups)], gap="xsmall")
    refusals = st.container()
    with names.container(gap="xsmall"):
        for words in ("**Material**", *(plain(material_label(row.use)) for row in rows)):
            _cell(words)
    with choices.container(gap="xsmall"):
        _cell("**Current lot**")
        for row in rows:
            _choose_lot(row, shelf)
    for name, column in zip(groups, columns, strict=True):
        with column.container(gap="xsmall"):
            _column(me, name, rows, refusals)
    _notes(recipe, rows)
    ask_currency(me, me.dataset_id)


def show_sources(recipe: Recipe, shelf: Shelf) -> None:
    table = [
        (material_label(use), PROPERTIES[name][0], value, source)
        for use in uses_of(recipe, shelf)
        for name, (value, source) in kind_of(use).defaults.items()
        if name in PROPERTIES and pd.notna(value)
    ]
    widgets.table(pd.DataFrame(table, columns=["Material", "Property", "Usual value", "Source"]))
    st.caption("CO₂ factors leave out transport.")


def _cell(words: str = "") -> None:
    with st.container(height=_ROW, border=False, vertical_alignment="center"):
        if words:
            st.markdown(words, wrap=False)


def _choose_lot(row: Shown, shelf: Shelf) -> None:
    @widgets.callback
    def make_current() -> None:
        lots.make_current(row.me.desk, row.use, st.session_state[key], row.me.dataset_id)
        use_own_lots(row.me)

    own = {
        key: "Your values" if lot.name == material_label(row.use) else lot.name
        for key, lot in shelf.of_kind(row.lot.kind).items()
    }
    inherits = row.use != row.lot.kind and row.lot.kind in shelf.current
    usual = f"As {shelf.lots[shelf.current[row.lot.kind]].name}" if inherits else "Usual values"
    if not own:
        _cell(f":gray[{plain(usual)}]")
        return
    names, key = distinct(own | {"": usual}), f"lot/{row.use}"
    st.session_state[key] = row.key or ""
    st.selectbox(
        widgets.plain(f"{material_label(row.use)}, current lot"),
        names,
        format_func=names.__getitem__,
        key=key,
        on_change=make_current,
        label_visibility="collapsed",
    )


def _column(me: Session, name: str, rows: list[Shown], refusals: Any) -> None:
    _cell(f"**{heading(name)}**")
    for row in rows:
        if not row.has(name):
            _cell()
            continue
        label = widgets.plain(f"{material_label(row.use)}, {heading(name)}")
        row.box(
            name,
            label,
            f"lots/{row.use}",
            width="stretch",
            label_visibility="collapsed",
            refusals=refusals,
        )
    if keys := [row.key for row in rows if row.key and name in row.lot.values]:

        def cleared(shelf: Shelf) -> Shelf:
            return reduce(lambda now, key: now.with_values(key, {name: None}), keys, shelf)

        words = f"The {_GROUPS[name]} of the current lots were reset."
        st.button(
            "Reset",
            key=f"reset/{name}",
            type="tertiary",
            on_click=undo.change,
            args=(me, words, cleared),
        )


def _notes(recipe: Recipe, rows: list[Shown]) -> None:
    materials, notes = recipe.materials, []
    for row in (row for row in rows if row.has("co2_basis")):
        co2, price = (per_mass(materials.get(row.use, f"{n}_basis")) for n in ("co2", "price"))
        basis = f"CO₂ and price {co2}" if co2 == price else f"CO₂ {co2}, price {price}"
        of_solid = ", specific gravity of the solid" if row.lot.kind in HYDROXIDES else ""
        notes.append(f"{material_label(row.use)}: {basis}{of_solid}.")
    if own := _given_by_the_table(recipe):
        notes.append(f"The table's own columns or statements overrule a value of: {own}.")
    if notes:
        st.caption(plain(" ".join(notes)))
    is_stated = "specific_gravity" in recipe.lines.stated_of("fibre", "")
    unweighed = [use for use in recipe.lots if pd.isna(materials.get(use, "specific_gravity"))]
    if unweighed and not is_stated:
        labels = plain(", ".join(map(material_label, unweighed)))
        st.info(f"Give the specific gravity of {labels}: it is needed for its mass and volume.")


def _given_by_the_table(recipe: Recipe) -> str:
    own = [name for key, name in recipe.lines.lots if recipe.lines.stated_of(key, name)]
    for kind, silicate in SILICATES.items():
        is_assumed = all(silicate.key(o) in recipe.assumed for o in silicate.oxides.values())
        if kind in recipe.lots and not is_assumed:
            own.append(f"{material_label(kind)} (its oxides)")
    return ", ".join(own)
