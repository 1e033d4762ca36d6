"""The Learn page's three lessons."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from geomodels.charts import lessons as charts
from geomodels.charts.gasvr import gene_labels, gene_units
from geomodels.columns import display_units
from geomodels.columns.counts import counted
from geomodels.columns.properties import STRENGTH
from geomodels.models.gasvr.svr import Genes
from geomodels.papers import lessons
from geomodels.papers.al_sodani import MODELS
from geomodels.papers.reruns import VALIDATION
from geomodels.ui.common import session
from geomodels.ui.common.chart import chart
from geomodels.ui.common.kept import Kept

STEPS = ("Fitness", "Selection", "Crossover", "Mutation")
GENERATIONS = 15
MAX_DRAWS = 1000
_KERNELS = {"gaussian": "Gaussian", "exponential": "The paper's exponential"}
_SLIDERS = (
    ([0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000], 30, "What a miss outside the tube costs."),
    ([0, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 11], 2, "Misses smaller than this cost nothing."),
    ([0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1, 2], 0.3, "How far one mix's influence reaches."),
)


def _say(words: str) -> None:
    """Text that the back row can read."""
    st.markdown(f'<p style="font-size: 1.35rem">{words}</p>', unsafe_allow_html=True)


def show_tube() -> None:
    _say(
        "An SVR draws the flattest curve that keeps the results inside a tube. Only the results "
        "on or outside the tube, the <b>support vectors</b>, shape it."
    )
    left, right = st.columns([3, 4], gap="large")
    kept = Kept(session.current(), "lesson/tube", per_dataset=False)
    with left:
        genes = [
            kept.control(
                gene,
                start,
                st.select_slider,
                f"{label}. {meaning}",
                options,
                format_func=partial(display_units.figure, si_unit=unit, form=".3g"),
            )
            for gene, label, unit, (options, start, meaning) in zip(
                Genes._fields, gene_labels(STRENGTH), gene_units(STRENGTH), _SLIDERS, strict=True
            )
        ]
        look: dict[str, Any] = {"format_func": _KERNELS.__getitem__, "horizontal": True}
        kernel = kept.control("kernel", "gaussian", st.radio, "Kernel", list(_KERNELS), **look)
    fit = lessons.tube(Genes(*genes), kernel)
    with left.container(horizontal=True):
        st.metric("RMSE, fitted", STRENGTH.say(fit.fitted_rmse))
        about = "Each mix predicted from the other five."
        st.metric("RMSE, held out", STRENGTH.say(fit.held_out_rmse), help=about)
    with right:
        figure = charts.tube(fit.x, fit.y, fit.is_support, fit.grid, fit.curve, fit.epsilon)
        chart(figure, "lesson-tube")
    most = STRENGTH.figure(_SLIDERS[0][0][-1], ".3g")
    _say(f"<b>Try:</b> ε at 0, C at {most}, σ at 0.02. The fit is perfect. Would you cast from it?")


def show_breeding() -> None:
    seed, step = session.current().choice("lesson/breeding") or (0, 0)
    number, phase = divmod(step, len(STEPS))
    generation = lessons.generations(seed, GENERATIONS)[number]
    brood, last = generation.brood, len(STEPS) * (GENERATIONS - 1)
    moves = [
        (generation.population, generation.population),
        (brood.selected, brood.selected),
        (brood.selected, brood.crossed),
        (brood.crossed, brood.mutated),
    ]
    _say(
        "Each dot is a <b>chromosome</b>: one choice of C and σ for the 26 mortars. "
        "The GA cannot see the blue valley of low error. It has to breed its way there."
    )
    left, right = st.columns([1, 2], gap="large")
    with left:
        with st.container(horizontal=True):
            label = f"Next: {STEPS[(phase + 1) % len(STEPS)].lower()}"
            _go(label, "breeding", (seed, step + 1), type="primary", disabled=step >= last)
            _go("Back", "breeding", (seed, step - 1), disabled=step == 0)
            _go("Start afresh", "breeding", (seed + 1, 0))
        st.subheader(f"Generation {number + 1}: {STEPS[phase].lower()}", anchor=False)
        _say(_explain(phase, *moves[phase]))
        with st.container(horizontal=True):
            st.metric("Best fitness", STRENGTH.say_error(generation.fitness.min()))
            st.metric("Mean fitness", STRENGTH.say_error(generation.fitness.mean()))
    with right:
        chart(charts.breeding(lessons.CLASS_GA, lessons.landscape(), *moves[phase]), "lesson-ga")


def _explain(phase: int, before: np.ndarray, after: np.ndarray) -> str:
    size, changed = len(after), int((before != after).any(axis=1).sum())
    winners = len(np.unique(after, axis=0))
    return (
        f"Each of the {size} chromosomes is scored: an SVR with its genes predicts mixes that it "
        "was not fitted to. Lower is fitter.",
        "Pairs are drawn at random, and the fitter usually wins a place as a parent. "
        f"Here {counted(winners, 'different chromosome')} won the {size} places.",
        "Parents pair off and may swap genes, so that a child has one's C and the other's σ. "
        f"Here {changed} of {size} children differ from their parent.",
        "Now and then a gene is drawn afresh, which is the only way to a value that nobody has. "
        f"It happened to {changed} of {size} children.",
    )[phase]


def show_luck() -> None:
    count = session.current().choice("lesson/draws") or 1
    draws = [lessons.draw(seed) for seed in range(count)]
    scores = [draw.rmse for draw in draws]
    _say(
        "The same 26 mortars and the paper's printed 28-day settings. Only the choice of "
        "16 training, 5 testing and <b>5 validation</b> mixes changes."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(horizontal=True):
            full = count >= MAX_DRAWS
            _go("Redraw the split", "draws", count + 1, type="primary", disabled=full)
            _go("Draw 50 more", "draws", min(count + 50, MAX_DRAWS), disabled=full)
            _go("Start afresh", "draws", 1)
        for label, value in (
            ("This split", scores[-1]),
            ("Luckiest", min(scores)),
            ("Unluckiest", max(scores)),
        ):
            st.metric(label, STRENGTH.say(value), width=150)
    left, right = st.columns(2, gap="large")
    with left:
        measured, latest = lessons.mortars().y.to_numpy(), draws[-1]
        chart(charts.split_parity(measured, latest.predicted, latest.stage), "lesson-split")
    with right:
        chart(charts.luck(scores, MODELS[lessons.SPLIT_MODEL].rmse[VALIDATION]), "lesson-luck")
    _say("<b>Ask:</b> which of these would you publish, and which should an engineer rely on?")


def _go(label: str, key: str, state: object, **options: Any) -> None:
    """A button that moves a lesson to ``state``."""
    slot = f"{key}/{label.partition(':')[0]}"
    st.button(
        label, slot, on_click=session.current().choose, args=(f"lesson/{key}", state), **options
    )
