"""What the Predict page says around its sliders."""

import pandas as pd
import streamlit as st

from geomodels.design.curves import assess
from geomodels.design.space import as_text, space_of
from geomodels.errors import InputError
from geomodels.models.base import StrengthRegressor
from geomodels.models.folds import UNITS
from geomodels.ui import widgets
from geomodels.ui.session import Session

MAX_PINS = 12


def show_trust(model: StrengthRegressor) -> None:
    """How far the model missed on mixes that it never saw."""
    key = "Solid curves are close to tested mixes; dotted ones are guesses."
    if model.data_.mix.nunique() < 2:
        st.warning("One mix is too few to measure this model's error. Treat it as a guess.")
        return
    if (validation := model.validation_) is None:
        st.caption(f"{key} The model's error on held-out mixes is still being measured…")
        return
    st.caption(
        f"{key} On held-out {UNITS[validation.by]} this model misses by "
        f"**{validation.metrics['rmse']:.1f} MPa** (RMSE); predicting the mean misses by "
        f"{validation.baseline_metrics['rmse']:.1f} MPa."
    )
    widgets.warn_if_useless(validation)


def show_nearest(model: StrengthRegressor, mix: pd.DataFrame) -> None:
    """The nearest tested mixes, and how each differs from this one."""
    data, space = model.data_, space_of(model.data_)
    rows = space.support.nearest(mix, 5)[0]
    names = sorted(space.stops, key=lambda name: space.columns[name].is_of_materials)
    differs = {name: ~space.at_level(name, mix[name].iloc[0])[rows] for name in names}
    changes = [
        "; ".join(space.phrase(n, data.X[n].iloc[row]) for n in differs if differs[n][place])
        for place, row in enumerate(rows)
    ]
    measured = data.say_age("Measured, MPa")
    nearest = {
        "Mix": data.mix.iloc[rows].astype(str).to_numpy(),
        measured: data.y.iloc[rows].to_numpy(),
        "Where it differs": [change or "Nowhere: this is the mix" for change in changes],
    }
    layout = {
        "Mix": st.column_config.TextColumn(width=90),
        measured: st.column_config.NumberColumn(format="%.1f"),
        "Where it differs": st.column_config.TextColumn(width=700),
    }
    widgets.table(pd.DataFrame(nearest), column_config=layout)


def show_actions(me: Session, mix: pd.DataFrame) -> None:
    with st.container(horizontal=True):
        st.button("Pin this mix", icon=":material/keep:", on_click=_pin, args=(me, mix))
        st.button(
            "Reset",
            icon=":material/restart_alt:",
            help="Back to the tested mix in the middle of the table",
            on_click=me.choose,
            args=("mix", {}, me.dataset_id),
        )


def show_pins(me: Session, model: StrengthRegressor) -> None:
    """Pinned mixes side by side, as the active model sees them."""
    if not (pins := me.recall("pins", {})):
        return
    space = space_of(model.data_)
    mixes = pd.concat([space.mix(values) for values in pins.values()], ignore_index=True)
    found = assess(model, mixes)
    results = {
        model.data_.say_age("Predicted, MPa"): found.strength.map("{:.1f}".format),
        "90% band, MPa": [f"{row.low:.1f} to {row.high:.1f}" for row in found.itertuples()],
        "Near tested mixes": found.far.map({True: "No: a guess", False: "Yes"}),
    }
    changed_first = sorted(space.stops, key=lambda name: mixes[name].nunique() == 1)
    inputs = {space.columns[name].label: mixes[name].map(as_text) for name in changed_first}
    st.subheader("Pinned mixes", anchor=False)
    side_by_side = pd.DataFrame(results | inputs).set_axis(list(pins)).T
    widgets.table(side_by_side.reset_index(names=" "), "pinned mixes.csv")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Pinned mix", list(pins), width=200)
        st.button("Set the sliders to it", on_click=me.set_mix, args=(pins[name],))
        st.button("Unpin", on_click=_unpin, args=(me, name))
        st.text_input(
            "Rename it", name, 40, f"pin/{name}", on_change=_rename, args=(me, name), width=200
        )


@widgets.callback
def _unpin(me: Session, name: str) -> None:
    me.remember("pins", {k: values for k, values in me.recall("pins", {}).items() if k != name})


@widgets.callback
def _pin(me: Session, mix: pd.DataFrame) -> None:
    pins = me.recall("pins", {})
    if len(pins) >= MAX_PINS:
        raise InputError(f"{MAX_PINS} mixes are pinned, which is the most. Unpin one first.")
    name = next(name for n in range(1, MAX_PINS + 1) if (name := f"Pin {n}") not in pins)
    me.remember("pins", pins | {name: mix.iloc[0].to_dict()})


@widgets.callback
def _rename(me: Session, old: str) -> None:
    pins, new = me.recall("pins", {}), st.session_state.pop(f"pin/{old}").strip()
    if not new or new in pins:
        raise InputError("Each pinned mix needs a name of its own.")
    me.remember("pins", {new if name == old else name: values for name, values in pins.items()})
