"""The button that starts a comparison, and its settings."""

from typing import Any

import streamlit as st

from geomodels import libraries
from geomodels.columns.counts import counted
from geomodels.errors import InputError
from geomodels.evaluation import findings
from geomodels.evaluation.comparison import check, compare
from geomodels.evaluation.contestants import MODELS
from geomodels.evaluation.rivals import INNER_FOLDS, MEAN, MOST_BUDGET, USUAL_BUDGET
from geomodels.models.strength.estimator import StrengthModel
from geomodels.ui.common import run_panel, session, widgets

KIND = "compare"
MAX_FOLDS = 30
_OTHERS = [name for name in MODELS if name != MEAN]
_NEEDS: dict[str, libraries.Library] = {"CNN": "tensorflow", "GA-SVR": "numba"}
_USUAL = {
    "models": _OTHERS,
    "is_tuned": False,
    "budget": USUAL_BUDGET,
    "by": "mix",
    "folds": 5,
    "seed": 0,
    "examine": StrengthModel.LABEL,
}


def show_controls(me: session.Session) -> None:
    """The button, with the settings folded beside it; or why this table cannot be compared."""
    try:
        check(me.data)
    except InputError as error:
        st.info(widgets.plain(error))
        st.button("Try it on the bundled mortars", on_click=me.use_dataset, args=["mortar"])
        st.stop()
    with st.container(horizontal=True):
        pressed = st.button("Compare models", type="primary", icon=":material/play_arrow:")
        with st.popover("Settings", icon=":material/tune:"):
            settings = _settings(me)
    for name, library in _NEEDS.items():
        if name in settings["models"] and (reason := libraries.missing(library)):
            st.caption(reason)
    if not pressed:
        return
    try:
        check(me.data, settings["folds"], settings["by"])
    except InputError as error:
        widgets.show_error(error)
        return
    held_out = findings.HELD_OUT[settings["by"]].lower()
    models = me.data.say_age(counted(len(settings["models"]), "model"))
    title = f"{models}, {settings['folds']} folds of {held_out}, seed {settings['seed']}"
    if settings["tune"]:
        title += f", rivals tuned on {settings['tune']} settings"
    run_panel.start(KIND, title, compare, data=me.data, **settings)


def _settings(me: session.Session) -> dict[str, Any]:
    saved = _USUAL | (me.choice(KIND, me.dataset_id) or {})

    def kept(name: str, value: Any = None) -> dict[str, Any]:
        """What makes a widget show the saved setting, or ``value``, and save a change."""
        key = f"{KIND}/{name}"
        st.session_state[key] = saved[name] if value is None else value
        return {"key": key, "on_change": lambda: me.change(KIND, {name: st.session_state[key]})}

    picked = st.pills("Models, besides the mean", _OTHERS, selection_mode="multi", **kept("models"))
    models = [MEAN, *(name for name in _OTHERS if name in picked)]
    about = (
        f"In each fold, every rival tries the same number of settings, in {INNER_FOLDS} inner "
        "folds of whole mixes. It takes minutes."
    )
    tune = 0
    if st.toggle("Tune the rivals", help=about, **kept("is_tuned")):
        tune = st.number_input("Settings that each tries", 2, MOST_BUDGET, **kept("budget"))
    units = [by for by in ("mix", "row", "study") if by != "study" or me.data.study is not None]
    by = st.radio(
        "Hold out",
        units,
        format_func=findings.HELD_OUT.__getitem__,
        captions=[findings.MEANING[by] for by in units],
        **kept("by", saved["by"] if saved["by"] in units else "mix"),
    )
    with st.container(horizontal=True):
        folds = st.number_input("Folds", 2, MAX_FOLDS, **kept("folds"))
        about = "Another seed deals other folds."
        seed = st.number_input("Seed", 0, 999_999, help=about, **kept("seed"))
    closest = next(n for n in (saved["examine"], _USUAL["examine"], models[-1]) if n in models)
    about = "It gets the leakage test, a learning curve, Shapley values and dependence plots."
    examine = st.selectbox("Look closely at", models, help=about, **kept("examine", closest))
    plan = {"folds": folds, "by": by, "seed": seed, "tune": tune}
    return {"models": models, **plan, "examine": examine}
