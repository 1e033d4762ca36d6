"""Taylor's diagram: how the held-out predictions of several models vary with the results."""

import numpy as np
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.datasets.dataset import Dataset
from geomodels.evaluation.comparison_record import Comparison
from geomodels.evaluation.rivals import MEAN

CORRELATIONS = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
ERRORS = (0.25, 0.5, 0.75, 1.0)  # of the results' standard deviation
WIDEST = 3  # times that; a model that varies more would crowd all the others into a corner
_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x")
_SYMBOLS = (*_SHAPES, *(f"{shape}-open" for shape in _SHAPES))


def taylor(found: Comparison, data: Dataset) -> go.Figure:
    """A model lies at its standard deviation from the origin, at the angle whose cosine is R.

    Its distance from the star is then its RMSE once its bias is taken out. The mean is left out.
    """
    shown = data.target.shown
    of_results = float(shown(data.y.std(ddof=0), difference=True))
    places = {}
    for name in (name for name in found.ranking if name != MEAN):
        held_out = found.scores[name].validation
        spread = float(shown(held_out.predictions.std(), difference=True))
        places[name] = spread, float(np.nan_to_num(held_out.metrics["r"]))
    near = {name: at for name, at in places.items() if at[0] <= WIDEST * of_results}
    reach = 1.15 * max([of_results, *(spread for spread, _ in near.values())]) or 1.0
    is_half = any(r < 0 for _, r in near.values())

    title = data.heading("Standard deviation")
    legend = {"orientation": "v", "x": 1, "xanchor": "left", "y": 1, "yanchor": "top"}
    figure = theme.figure(title, "" if is_half else title, 460, legend=legend)
    _grid(figure, reach, of_results, is_half, data.target.form())
    star = {"symbol": "star", "size": 14, "color": theme.GREY}
    figure.add_scatter(x=[of_results], y=[0], name=data.obtained, mode="markers", marker=star)
    for place, (name, (spread, r)) in enumerate(places.items()):
        symbol, colour = _SYMBOLS[place % len(_SYMBOLS)], theme.model_colour(name)
        said = f"SD {spread:{data.target.form(1)}} {theme.text(data.target.shown_unit)}, R {r:.3f}"
        figure.add_scatter(
            x=[spread * r],
            y=[spread * np.sqrt(max(0, 1 - r**2))],
            name=theme.text(name if name in near else f"{name} (off the scale)"),
            mode="markers",
            marker={"symbol": symbol, "size": 10, "color": colour},
            hovertemplate=f"{theme.text(name)}<br>{said}<extra></extra>",
        )
    plain = {"showgrid": False, "constrain": "domain"}
    figure.update_xaxes(range=[-1.12 * reach if is_half else -0.03 * reach, 1.12 * reach], **plain)
    if is_half:  # to the left a spread goes with a negative R, and is not itself negative
        step = float(f"{reach / 3:.1g}")
        ticks = step * np.arange(-int(reach / step), int(reach / step) + 1)
        figure.update_xaxes(tickvals=ticks, ticktext=[f"{abs(tick):g}" for tick in ticks])
    return figure.update_yaxes(
        range=[-0.03 * reach, 1.12 * reach], scaleanchor="x", showticklabels=not is_half, **plain
    )


def _grid(figure: go.Figure, reach: float, of_results: float, is_half: bool, form: str) -> None:
    """Arcs about the origin, rays of equal R, and arcs of equal error about the star."""
    angles = np.linspace(0, np.pi if is_half else np.pi / 2, 61)
    arc = np.exp(1j * angles)  # points of the plane are complex numbers here
    correlations = sorted({*CORRELATIONS, *(-r for r in CORRELATIONS if is_half), 1})
    rays = {r: reach * np.exp(1j * np.arccos(r)) for r in correlations}
    _lines(figure, "Equal R", [reach * arc, *(np.array([0, end]) for end in rays.values())])
    _lines(figure, "Spread of the results", [of_results * arc], "dash")
    for r, end in rays.items():
        if r < 1 and not (is_half and abs(r) in (0.2, 0.7, 0.95)):
            _label(figure, f"{r:g}", 1.06 * end)
    _label(figure, "Correlation, R", 1.19 * reach * np.exp(0.25j * np.pi), textangle=45, size=13)
    around, arcs = np.exp(1j * np.linspace(0, np.pi, 121)), []
    for error in of_results * np.array(ERRORS):
        points = of_results + error * around
        arcs.append(points[(abs(points) <= reach) & (is_half | (points.real >= 0))])
        if abs(label := of_results + error * np.exp(0.62j * np.pi)) < 0.95 * reach:
            _label(figure, f"{error:{form}}", label)
    _lines(figure, "Equal centred RMSE", arcs, "dot")


def _lines(figure: go.Figure, name: str, lines: list[np.ndarray], dash: str = "solid") -> None:
    points = np.concatenate([np.append(line, complex(np.nan, np.nan)) for line in lines])
    colour = theme.faded(theme.GREY, 0.35) if dash == "solid" else theme.GREY
    line = {"color": colour, "width": 1, "dash": dash}
    unlisted = {"showlegend": False, "hoverinfo": "skip"}
    x, y = points.real.tolist(), points.imag.tolist()
    figure.add_scatter(x=x, y=y, name=name, mode="lines", line=line, **unlisted)


def _label(figure: go.Figure, words: str, at: complex, size: int = 11, textangle: int = 0) -> None:
    place = {"x": at.real, "y": at.imag, "textangle": textangle, "showarrow": False}
    figure.add_annotation(text=words, font={"size": size}, **place)
