"""The terms in which a user sets mixes: masses, ratios or chemistry. All pages share them."""

import streamlit as st

from geomodels.datasets.dataset import Dataset
from geomodels.design.shared_sliders import covers, has_every_ingredient
from geomodels.design.slider_space import MixSpace, space_of
from geomodels.design.term_views import Terms
from geomodels.models.base import Regressor
from geomodels.ui.common.material_forms import materials_of, tested_choice
from geomodels.ui.common.session import Session
from geomodels.workspace.user_work import relabelled


def terms_switch(me: Session, data: Dataset) -> Terms:
    """The terms in force, with a small switch if the columns of ``data`` allow several."""
    space, key = space_in_terms(me, data), f"terms/{me.dataset_id}"
    if len(space.offered) < 2 or not has_every_ingredient(me.model_translation.data, data):
        return space.terms
    st.session_state[key] = space.terms
    st.segmented_control(
        "Terms",
        list(space.offered),
        format_func=space.offered.__getitem__,
        required=True,
        key=key,
        on_change=lambda: me.choose("terms", st.session_state[key], me.dataset_id),
        label_visibility="collapsed",
    )
    return space.terms


def space_for(me: Session, model: Regressor) -> MixSpace:
    """The sliders for ``model``, in the user's terms. Its ``data`` suits `terms_switch`.

    The model of a further property gets those of the whole table, so that they stay as they are
    whichever property is chosen.
    """
    data, whole = model.data_, me.model_translation.data
    is_further = data.target.key != whole.target.key and data.target.key in whole.properties
    return space_in_terms(me, whole if is_further and covers(whole, data) else data)


def get_sliders_ready(me: Session) -> None:
    """Survey the table while a worker fits its first model, instead of afterwards."""
    if not me.has_own_model and me.property_key == me.whole_data.target.key:
        automatic = me.desk.automatic_model(me.dataset_id)
        if automatic.run().update is None:
            _ = space_in_terms(me, automatic.table).stops


def space_in_terms(me: Session, data: Dataset) -> MixSpace:
    """The space of ``data`` in the user's terms, weighed as its batch sheets are."""
    materials, holds_lots = materials_of(me), tested_choice(me) is None
    if not has_every_ingredient(me.model_translation.data, data):
        return space_of(data, None, materials, holds_lots=holds_lots)
    if me.has_own_model or not me.data.stated.items() <= data.stated.items():
        data = relabelled(data, me.data.stated)
    first = next(iter(space_of(data, None, materials, holds_lots=holds_lots).offered))
    terms = me.choice("terms", me.dataset_id) or first
    return space_of(data, terms, materials, holds_lots=holds_lots)
