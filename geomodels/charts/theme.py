"""One palette and one layout for every chart.

The colours are Okabe and Ito's and Paul Tol's, which stay apart under colour blindness and read
on light and dark pages. Text and grid colours are left to the page.
"""

import html
import zlib
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from plotly.colors import hex_to_rgb, sample_colorscale

from geomodels.columns.properties import Property
from geomodels.datasets import simulated
from geomodels.serialization.registry import built_in_estimators

BLUE, ORANGE, GREEN, PINK = "#1F83C3", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, OLIVE, GREY = "#56B4E9", "#D55E00", "#999933", "#8A8F98"
PALETTE = [BLUE, ORANGE, GREEN, PINK, SKY, RED, OLIVE, GREY]
SEQUENTIAL = "Viridis"
DIVERGING = [[0, BLUE], [0.5, "#F2F2F2"], [1, RED]]
GRID = "rgba(138, 143, 152, 0.22)"
MAX_UPRIGHT = 36  # letters
MOST_TICKS = 8

_OF_ESTIMATORS = (BLUE, ORANGE, GREEN, "#8C6BB1")  # in the registry's order
_OF_OTHERS = ("#A6761D", "#CC6677", "#4F9D3A", "#5E81AC")
_OF_BASELINES = {
    "mean": GREY,
    "random forest": PINK,
    "gradient boosting": RED,
    "linear": SKY,
    "ridge": "#7B6FD0",
    "decision tree": OLIVE,
    "adaboost": "#AA4499",
    "ensemble": "#44AA99",
    "xgboost": "#B5651D",
    "lightgbm": "#6B9E2E",
    "svr": "#D1495B",
}
# The usual test ages, in days, each with a colour and a symbol.
AGES = {
    0.1: (GREY, "hexagon"),
    1: ("#7B52AB", "circle"),
    3: (BLUE, "square"),
    7: (GREEN, "triangle-up"),
    14: (ORANGE, "diamond"),
    28: (RED, "triangle-down"),
    56: (PINK, "cross"),
    90: (SKY, "x"),
    180: (OLIVE, "pentagon"),
    365: ("#8C564B", "star"),
}
_TITLE = {"standoff": 12, "font": {"size": 14}}
_AXIS = {"gridcolor": GRID, "zeroline": False, "automargin": True, "title": _TITLE}
_TEMPLATE = {
    "layout": {
        "colorway": PALETTE,
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "margin": {"l": 8, "r": 12, "t": 12, "b": 8},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "title": {"font": {"size": 14}, "side": "top"},
        },
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "polar": {
            "bgcolor": "rgba(0, 0, 0, 0)",
            "angularaxis": {"gridcolor": GRID, "linecolor": GRID},
            "radialaxis": {"gridcolor": GRID, "linecolor": GRID},
        },
    }
}


def figure(x: str = "", y: str = "", height: int = 360, **layout: Any) -> go.Figure:
    """An empty figure with these axis titles, which are taken as plain text."""
    titles = {"xaxis": {"title": {"text": text(x)}}, "yaxis": {"title": {"text": upright(y)}}}
    # Plotly spends longer checking a template than drawing a chart.
    made = go.Figure(layout={"template": _TEMPLATE, "height": height, **titles}, _validate=False)
    made._validate = made.layout._validate = True
    return made.update_layout(**layout) if layout else made


def text(value: object) -> str:
    """A user's text such that Plotly reads no tag, formula or hover field in it."""
    return html.escape(str(value), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def upright(title: str) -> str:
    """A title that runs up a figure, on two lines where its age makes it too long for one."""
    words, at, age = text(title).rpartition(" at ")
    return f"{words} <br>at {age}" if at and len(title) > MAX_UPRIGHT else text(title)


def hover(field: str, target: Property, finer: int = 0) -> str:
    """A hover template's part for a shown value of ``target``: "%{y:.1f} MPa"."""
    return f"%{{{field}:{target.form(finer)}}} {text(target.shown_unit)}".strip()


def whole_step(counts: ArrayLike) -> int:
    """A round step between ticks for an axis of whole numbers, where 2.2 would mean nothing."""
    least = max(1.0, float(np.ptp(counts)) / MOST_TICKS)
    decade = 10 ** int(np.log10(least))
    return next(decade * step for step in (1, 2, 5, 10) if decade * step >= least)


def log_ticks(values: ArrayLike, *, whole: bool = False) -> list[float] | None:
    """Round values for a logarithmic axis, as many as have room. None leaves them to Plotly."""
    shown = np.asarray(values, float)
    if not len(shown := shown[np.isfinite(shown) & (shown > 0)]):
        return None
    low, high = np.log10([shown.min(), shown.max()])
    if high - low < 0.7 and not whole:  # Plotly then spaces them evenly
        return None
    steps = (1, 2, 5) if high - low <= MOST_TICKS / 3 else (1,)
    stride = max(1, int(np.ceil((high - low) / MOST_TICKS)))
    powers = range(int(np.floor(low)), int(np.ceil(high)) + 1, stride)
    ticks = (float(f"{step}e{power}") for power in powers for step in steps)
    return [tick for tick in ticks if shown.min() / 1.1 <= tick <= shown.max() * 1.1]


def model_colour(name: str) -> str:
    """The colour of the model whose name this begins with. Any other name picks its own."""
    labels = (estimator.LABEL.lower() for estimator in built_in_estimators())
    for model, colour in [*zip(labels, _OF_ESTIMATORS, strict=False), *_OF_BASELINES.items()]:
        if name.lower().startswith(model):
            return colour
    return _OF_OTHERS[zlib.crc32(name.encode()) % len(_OF_OTHERS)]


def age_colour(days: float) -> str:
    """The same on every chart. An age between two usual ones has a colour between theirs."""
    channels = np.array([hex_to_rgb(colour) for colour, _ in AGES.values()]).T
    place, usual = np.log(max(days, min(AGES))), np.log(list(AGES))
    return "#" + "".join(f"{round(np.interp(place, usual, each)):02X}" for each in channels)


def nearest_usual_age(days: float) -> float:
    """A key of `AGES`."""
    return min(AGES, key=lambda usual: abs(np.log(max(days, min(AGES)) / usual)))


def marked_simulated(figure: go.Figure) -> go.Figure:
    """A copy that says it is simulated, in its picture and on each row of its CSV."""
    marked, meta = go.Figure(figure), figure.layout.meta or {}
    marked.layout.meta = meta | {"held": meta.get("held", {}) | {"Source": simulated.CREDIT}}
    place = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
    return marked.add_annotation(text="Simulated", font_size=28, opacity=0.2, **place)


def ordered_colours(count: int) -> list[str]:
    """Colours for levels that have an order."""
    return sample_colorscale(SEQUENTIAL, max(count, 2), low=0.22, high=0.85)[:count]


def faded(colour: str, opacity: float = 0.18) -> str:
    """A hex colour, seen through."""
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(colour), opacity)
