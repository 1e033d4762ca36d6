"""The lessons' charts, in type and marks large enough for a projector."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.charts.gasvr import COLOUR, gene_space, shown_genes
from geomodels.columns.properties import STRENGTH
from geomodels.models.gasvr.settings import GASVRSettings
from geomodels.models.gasvr.splits import STAGES

HEIGHT = 405  # what a screen of 1280×720 has left under a lesson's words
HEIGHT_UNDER_BUTTONS = 330
LARGE: dict[str, Any] = {f"{part}font_size": 18 for part in ("", "xaxis_title_", "yaxis_title_")}
STAGE_MARKS = (
    {"color": theme.GREY, "symbol": "circle", "size": 10},
    {"color": theme.BLUE, "symbol": "square", "size": 12},
    {"color": theme.RED, "symbol": "diamond", "size": 17},
)


def tube(
    x: np.ndarray,
    y: np.ndarray,
    is_support: np.ndarray,
    grid: np.ndarray,
    curve: np.ndarray,
    epsilon: float,
) -> go.Figure:
    """A fitted curve in its tube, with the support vectors marked."""
    title = STRENGTH.with_unit("28-day strength")
    figure = theme.figure("Limestone share of the binder", title, HEIGHT, **LARGE)
    y, curve, epsilon = STRENGTH.shown(y), STRENGTH.shown(curve), STRENGTH.shown(epsilon)
    figure.update_layout(yaxis_range=[0, 1.3 * y.max()], xaxis_range=[-0.03, 1.03])
    figure.add_scatter(
        x=np.concatenate([grid, grid[::-1]]),
        y=np.concatenate([curve + epsilon, curve[::-1] - epsilon]),
        name="Tube, ± ε",
        mode="none",
        fill="toself",
        fillcolor=theme.faded(COLOUR, 0.25),
    )
    figure.add_scatter(x=grid, y=curve, name="SVR", line={"color": COLOUR, "width": 4})
    for name, rows, marker in (
        ("Support vector", is_support, {"color": theme.BLUE, "symbol": "diamond", "size": 20}),
        ("Inside the tube", ~is_support, {"color": theme.GREY, "size": 15}),
    ):
        figure.add_scatter(x=x[rows], y=y[rows], name=name, mode="markers", marker=marker)
    return figure


def breeding(
    settings: GASVRSettings, landscape: Sequence[np.ndarray], before: np.ndarray, after: np.ndarray
) -> go.Figure:
    """Chromosomes on the map of fitness, with an arrow for each that has moved from ``before``."""
    C, sigma, fitness = STRENGTH.shown(landscape[0]), landscape[1], STRENGTH.shown(landscape[2])
    before, after = shown_genes(before, STRENGTH), shown_genes(after, STRENGTH)
    figure = gene_space(settings, 0, 2, STRENGTH, HEIGHT).update_layout(**LARGE, showlegend=False)
    figure.add_contour(
        x=C,
        y=sigma,
        z=fitness,
        name="Fitness",
        colorscale=[[0, theme.BLUE], [1, "#EEF2F6"]],
        zmin=fitness.min(),
        zmax=np.percentile(fitness, 90),
        line={"width": 0},
        colorbar={
            "title": {
                "text": STRENGTH.with_unit("Fitness: RMSE"),
                "side": "right",
                "font": {"size": 18},
            },
            "thickness": 14,
        },
        hoverinfo="skip",
    )
    places, copies = np.unique(after, axis=0, return_counts=True)
    figure.add_scatter(
        x=places[:, 0],
        y=places[:, 2],
        text=[f"×{count}" if count > 1 else "" for count in copies],
        name="Chromosomes",
        mode="markers+text",
        textposition="top center",
        textfont={"color": "black"},
        marker={"color": COLOUR, "size": 18, "line": {"color": "black", "width": 1.5}},
    )
    moved = (before != after).any(axis=1)
    arrows = [
        {"ax": start[0], "ay": start[2], "x": end[0], "y": end[2], "axref": "x", "ayref": "y"}
        | {"text": "", "arrowhead": 2, "arrowwidth": 2, "arrowcolor": "black", "standoff": 10}
        for start, end in zip(np.log10(before[moved]), np.log10(after[moved]), strict=True)
    ]
    return figure.update_layout(annotations=arrows)


def split_parity(measured: np.ndarray, predicted: np.ndarray, stage: np.ndarray) -> go.Figure:
    """Predicted against measured, marked by the part that each mix played."""
    measured, predicted = STRENGTH.shown(measured), STRENGTH.shown(predicted)
    top = 1.15 * measured.max()
    across, up = (STRENGTH.with_unit(f"{words} at 28 days") for words in ("Measured", "Predicted"))
    figure = theme.figure(across, up, HEIGHT_UNDER_BUTTONS, **LARGE)
    figure.update_layout(xaxis_range=[0, top], yaxis_range=[0, top])
    guide = {"color": theme.GREY, "dash": "dot"}
    figure.add_shape(type="line", x0=0, y0=0, x1=top, y1=top, line=guide, layer="below")
    for k, (name, marker) in enumerate(zip(STAGES, STAGE_MARKS, strict=True)):
        rows = stage == k
        figure.add_scatter(
            x=measured[rows], y=predicted[rows], name=name, mode="markers", marker=marker
        )
    return figure


def luck(scores: Sequence[float], printed: float) -> go.Figure:
    """Every draw's score so far, the latest marked, against the paper's."""
    draws = np.arange(1, len(scores) + 1)
    title = STRENGTH.with_unit("Validation RMSE")
    figure = theme.figure("Draw", title, HEIGHT_UNDER_BUTTONS, **LARGE)
    top = STRENGTH.shown(1.1 * max(10, *scores))
    scores, printed = [STRENGTH.shown(score) for score in scores], STRENGTH.shown(printed)
    ends = [0, max(10, 1.04 * len(scores))]
    figure.update_layout(xaxis_range=ends, yaxis_range=[0, top])
    line = {"color": theme.GREEN, "dash": "dash", "width": 3}
    figure.add_scatter(x=ends, y=[printed] * 2, name="Printed", mode="lines", line=line)
    for name, rows, marker in (
        ("Earlier", slice(-1), STAGE_MARKS[0]),
        ("This split", slice(-1, None), STAGE_MARKS[2]),
    ):
        figure.add_scatter(x=draws[rows], y=scores[rows], name=name, mode="markers", marker=marker)
    return figure
