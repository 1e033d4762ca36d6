"""The user's materials, their prices, and what they state about a table: all saved as typed."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from geomodels.chemistry import stated_constants
from geomodels.chemistry.materials import PROPERTIES, Materials, material_label
from geomodels.chemistry.recipe import Recipe
from geomodels.columns import display_units
from geomodels.columns.material_kinds import binders
from geomodels.datasets.dataset import Dataset
from geomodels.serialization import pack, unpack
from geomodels.ui.common import widgets
from geomodels.ui.common.session import Session
from geomodels.ui.common.typed_boxes import number_box, text_box
from geomodels.workspace import lots
from geomodels.workspace.user_work import relabelled

_PER_MASS = {"dry": "per dry {}", "solution": "per {} of solution"}


def materials_of(me: Session) -> Materials:
    return me.desk.materials(me.dataset_id)


def tested_choice(me: Session) -> str | None:
    """The mix whose tested materials the user chose for this dataset, in place of their lots."""
    like = (me.choice("design", me.dataset_id) or {}).get("like")
    return like if like is not None and (me.whole_data.mix.astype(str) == like).any() else None


def recipe_of(me: Session, data: Dataset) -> Recipe:
    """How to weigh the mixes of ``data``, which may hold only the inputs that a model reads.

    The statements are the user's latest, and not those that a model was fitted with.
    """
    whole = me.data
    if me.model_revision != me.revision and data.columns != whole.columns:
        read = {me.model_translation.lasting_header(name) for name in data.X}
        read = set(map(me.translation.header, read))
    else:
        read = set(data.X)
    unread = tuple(c.title or name for name, c in whole.columns.items() if name not in read)
    return _recipe(relabelled(data, whole.stated), unread, pack(materials_of(me)))


def use_own_lots(me: Session) -> None:
    me.change("design", {"like": None})


def show_statements(me: Session, recipe: Recipe, key: str) -> None:
    """A field for each thing that the columns do not say. Blank ones show what is assumed."""
    with st.container(horizontal=True):
        for name in recipe.open_keys:
            _statement(me, recipe, name, f"{key}/{me.dataset_id}/{name}")


def show_prices(me: Session, data: Dataset) -> None:
    """A field for the price of each ingredient of ``data``."""
    materials = materials_of(me)
    with st.container(horizontal=True):
        ask_currency(me, me.dataset_id)
        for use in recipe_of(me, data).lots:
            lot = materials.lot(use)
            save = partial(lots.set_values, me.desk, me.dataset_id, use)
            price_box(lot.name, f"price/{use}", lot.price, lot.price_basis, save)


def price_box(
    name: str,
    key: str,
    price: float | None,
    basis: str | None,
    save: Callable[[dict[str, Any]], object],
) -> None:
    number_box(
        widgets.plain(f"{name}, {per_mass(basis)}"),
        key,
        price,
        lambda typed: save({"price": typed}),
        "per kg",
        limits=PROPERTIES["price"][1:],
        placeholder="Your price",
        width=200,
    )


def per_mass(basis: str | None) -> str:
    """What a price or a CO₂ factor is for, in the display units."""
    return _PER_MASS.get(basis or "", "per {}").format(display_units.unit("kg"))


def ask_currency(me: Session, dataset: str = "") -> None:
    def rename(typed: str) -> None:
        lots.set_currency(me.desk, typed or currency, dataset)

    currency = me.desk.shelf(dataset).currency
    text_box("Currency of your prices", "currency", currency, rename, max_chars=8, width=200)


def _statement(me: Session, recipe: Recipe, name: str, key: str) -> None:
    label, saved, save = (
        stated_constants.title(name),
        recipe.stated.get(name),
        partial(_state, me, name),
    )
    options: dict[str, Any] = {"width": 215, "placeholder": "Not stated"}
    if name == "rest_of_binder":
        st.session_state[key] = saved
        chosen = widgets.callback(lambda: save(st.session_state[key]))
        st.selectbox(label, binders(), None, material_label, key=key, on_change=chosen, **options)
    elif name in stated_constants.WORDS:
        text_box(label, key, saved or "", save, max_chars=60, **options)
    else:
        unit, most = stated_constants.NUMBERS[name]
        if isinstance(assumed := recipe.assumed.get(name), int | float):
            options["placeholder"] = f"{display_units.figure(assumed, unit)} assumed"
        label = f"{label}, {display_units.unit(unit)}".strip(", ")
        number_box(label, key, saved, save, unit, limits=(0.0, most), **options)


def _state(me: Session, name: str, value: float | str | None) -> None:
    def restated(earlier: dict[str, Any]) -> dict[str, Any]:
        stated = {k: v for k, v in (earlier | {name: value}).items() if v not in (None, "")}
        stated_constants.check(stated)
        return stated

    me.update("stated", restated, me.data.stated)


def ask_for_missing(me: Session, recipe: Recipe, key: str) -> None:
    """In place of figures that cannot be worked out: why, and the fields that settle it."""
    missing = widgets.plain(" or ".join(recipe.missing))
    if recipe.fault:
        advice = "Check its columns, or state here what it leaves out."
    else:
        advice = "If that was the same in every mix, state it here."
    st.info(f"The table does not give {missing}. {advice}")
    if recipe.fault:
        st.page_link("pages/data.py", label="Check the columns", icon=":material/table:")
    show_statements(me, recipe, key)


@lru_cache(maxsize=32)
def _recipe(data: Dataset, unread: tuple[str, ...], materials: bytes) -> Recipe:
    recipe = data.recipe(unpack(materials))
    if unread:
        recipe.remarks.append(f"Left out, as the model does not read them: {', '.join(unread)}")
    return recipe
