"""The Papers page's first half: Al-Sodani et al.'s nine GA-SVR models, run again."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from geomodels.charts import papers as charts
from geomodels.charts.printing.printout import Printout
from geomodels.charts.printing.reproduction import Script
from geomodels.columns import display_units
from geomodels.columns.counts import counted
from geomodels.datasets.examples import example
from geomodels.models.gasvr.tasks import WARM_UP
from geomodels.models.metrics import METRICS
from geomodels.papers import rerun_tables
from geomodels.papers.al_sodani import CITATION, MEASURES, MODELS, correlations
from geomodels.papers.rerun_tables import label, shown
from geomodels.papers.reruns import METHODS, VALIDATION, Reruns, rerun, spread, stored
from geomodels.papers.verdicts import GASVR_LIMITS, gasvr_findings
from geomodels.ui.common import run_panel, widgets
from geomodels.ui.common.chart import chart
from geomodels.ui.common.print_button import print_button
from geomodels.ui.papers.whole_table import whole_table
from geomodels.workspace.jobs.runs import Run

KIND = f"{run_panel.ANY_DATASET}paper-gasvr"
_WHISKERS = "Ours is the median, and its whisker holds 90% of the splits."
_DIAMONDS = (
    "Like the paper's figures this shows all 26 mixes, of which 16 were fitted. Only the five "
    "diamonds say how a new mix would fare."
)


def show() -> None:
    st.markdown(
        f"{CITATION} trains nine GA-SVR models on 26 mortars, with one random split into 16 "
        "training, 5 testing and 5 validation mixes. We run its method on many such splits."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        splits = st.selectbox("Random splits", [25, 100, 300, 1000], 1, width=150)
        pressed = st.button("Run the nine models", type="primary", icon=":material/play_arrow:")
    with st.container():
        if pressed:
            run_panel.start(KIND, f"Nine GA-SVR models on {splits:,} splits", rerun, splits=splits)
    with st.container():
        run = run_panel.show(KIND, rerun, _draw_own, preload=WARM_UP)
        if run is None or (run.result is None and not run.live):
            _draw_stored()
        say_if_converted()
    st.subheader("What cannot be matched, and why", anchor=False)
    st.markdown("\n".join(f"- {limit}" for limit in GASVR_LIMITS))


def say_if_converted() -> None:
    if display_units.system() != "si":
        st.caption("The paper prints its figures in SI units. They are converted here.")


def printout(found: Reruns) -> Printout:
    """The page's figures and tables. Mix by mix, it has the first split."""
    splits = counted(len(found), "random split")
    about = f"The nine GA-SVR models of Al-Sodani et al. (2021), on {splits}."
    figures = {}
    for measure in MEASURES:
        name = f"Validation {METRICS[measure]}"
        boxes = "A box holds the middle half of the splits."
        figures[name] = _spread_figure(found, measure), f"{about} {name}. {boxes}"
        caption = f"{name} of the 28-day models, on {splits}. {_WHISKERS}"
        figures[f"{name} at 28 days"] = _bars_figure(found, measure), caption
    for name, model in MODELS.items():
        caption = f"{name}, {model.purpose}, on the first split. {_DIAMONDS}"
        figures[f"{name} mix by mix"] = _mixes_figure(found, name, 1), caption
    script = Script(
        "from geomodels.papers.rerun_tables import tables\n"
        "from geomodels.papers.reruns import rerun\n"
        "from geomodels.progress import finish",
        f"found = finish(rerun(splits={len(found)}, mortar=data)).result\n"
        "return tables(found, data)",
    )
    mortar = example("mortar")
    return Printout(mortar, figures, rerun_tables.tables(found, mortar), script)


def _draw_own(run: Run) -> None:
    """A run that was cut short says less than the stored one, which is shown unless asked."""
    if run.live or run.state == "done":
        _draw(run.result, run.live)
    elif st.toggle(f"Show its {counted(len(run.result), 'split')}", key=f"paper/{run.item.id}"):
        _draw(run.result, is_live=False)
    else:
        _draw_stored()


def _draw_stored() -> None:
    st.caption(
        f"Below is a finished run of {len(stored())} splits, with the seeds 0 to "
        f"{len(stored()) - 1}, that comes with geomodels. Run it yourself to watch it grow."
    )
    _draw(stored(), is_live=False)


def _draw(found: Reruns, is_live: bool) -> None:
    views = {
        "Spread over splits": _spread,
        "Settings (tables 3, 5)": _genes,
        "Errors (tables 4, 6)": _errors,
        "28-day models (figures 6–8)": _bars,
        "Mix by mix (figures 3, 9–11)": _per_mix,
    }
    tabs = {title: partial(view, found) for title, view in views.items()}
    widgets.tabs("paper-gasvr-view", tabs | {"Correlations (table 2)": _correlations})
    if not is_live:
        print_button(partial(printout, found), "GA-SVR paper")


def _spread(found: Reruns) -> None:
    chart(_spread_figure(found, _pick_measure("paper/spread")), "paper-spread")
    findings = gasvr_findings(found.summary(), len(found))
    st.markdown("\n".join(f"- {finding}" for finding in findings))
    st.caption(
        f"Validation {label('rmse')}. The last three columns are medians over the same splits."
    )
    whole_table(rerun_tables.summary(found), "paper-spread.csv")


def _spread_figure(found: Reruns, measure: str) -> go.Figure:
    ours = {name: shown(measure, found.of(name, measure)) for name in MODELS}
    return charts.spreads(ours, _printed(list(ours), measure), f"Validation {label(measure)}")


def _printed(names: list[str], measure: str) -> list[float]:
    return [shown(measure, getattr(MODELS[name], measure)[VALIDATION]) for name in names]


def _genes(found: Reruns) -> None:
    st.caption("Ours is the median over the splits, with the range that holds 90% of them.")
    whole_table(rerun_tables.genes(found), "paper-settings.csv")


def _errors(found: Reruns) -> None:
    with st.container(horizontal=True):
        measure = _pick_measure("paper/errors")
        method = st.segmented_control(
            "C, ε and σ from", METHODS[:2], default=METHODS[0], required=True, key="paper/method"
        )
    st.caption(
        f"{label(measure)}. Ours is the median over the splits, with the range that holds 90% "
        "of them."
    )
    whole_table(rerun_tables.errors(found, measure, method), f"paper-{measure}.csv")


def _bars(found: Reruns) -> None:
    st.caption(f"Validation scores. {_WHISKERS}")
    for column, measure in zip(st.columns(3), MEASURES, strict=True):
        with column:
            chart(_bars_figure(found, measure), f"paper-{measure}")


def _bars_figure(found: Reruns, measure: str) -> go.Figure:
    late = [name for name, model in MODELS.items() if model.age == 28]
    ours = {name: spread(shown(measure, found.of(name, measure))) for name in late}
    return charts.bars(ours, _printed(late, measure), label(measure))


def _per_mix(found: Reruns) -> None:
    with st.container(horizontal=True):
        titles = {name: f"{name}: {model.purpose}" for name, model in MODELS.items()}
        name = st.selectbox(
            "Paper's model",
            list(titles),
            format_func=titles.__getitem__,
            key="paper/model",
            width=420,
        )
        split = min(st.number_input("Split", 1, value=1, key="paper/split", width=150), len(found))
    chart(_mixes_figure(found, name, split), "paper-mixes")
    st.caption(f"Split {split} of {len(found)}. {_DIAMONDS}")


def _mixes_figure(found: Reruns, name: str, split: int) -> go.Figure:
    table, place = MODELS[name].table(example("mortar")), (split - 1, list(MODELS).index(name))
    predicted, stage = found.predicted[place], found.stage[place]
    return charts.per_mix(table.mix, table.y, predicted, stage, MODELS[name].age)


def _correlations() -> None:
    table = correlations(example("mortar"))
    gap = np.abs(table["Printed"] - table["Ours"]).max()
    st.markdown(
        f"Worked out from the paper's table 1, all {len(table)} correlations of an input with "
        f"strength come within {gap:.3f} of the printed ones."
    )
    widgets.table(table.round(3), "paper-correlations.csv")


def _pick_measure(key: str) -> str:
    return st.segmented_control(
        "Measure", MEASURES, default="rmse", required=True, format_func=label, key=key
    )
