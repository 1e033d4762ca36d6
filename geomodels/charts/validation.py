"""Held-out predictions against what was measured."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.columns.counts import say_days
from geomodels.datasets.dataset import Dataset
from geomodels.models.validation import Validation

MAX_POINTS = 2000
MAX_AGES = 8  # with more, those near one usual age share its entry in the legend
TOLERANCE = 0.2
HEIGHT = 440
_PREDICTED = "Held-out prediction"
_GUIDE = {"color": theme.GREY, "width": 1.5}


def parity(validation: Validation, model: str, data: Dataset) -> go.Figure:
    """Predicted against measured results, on a square, under the name of the ``model``."""
    both = data.target.shown(np.array([validation.measured, validation.predictions]))
    top, lowest = 1.05 * float(np.nanmax(both)) or 1.0, float(np.nanmin(both))
    # From 0, densities would be one blot in the corner.
    foot = 0.95 * lowest if lowest > 0.6 * top else 0.0
    across = data.heading(f"{data.obtained} {data.target.noun}")
    figure = _points(validation, both[0], both[1], model, data, across, data.heading(_PREDICTED))
    square = {"range": [foot - 0.02 * (top - foot), top], "constrain": "domain"}
    figure.update_layout(
        xaxis=square | {"constraintoward": "left"},
        yaxis=square | {"constraintoward": "top", "scaleanchor": "x"},
    )
    line = {"type": "line", "layer": "below"}
    shapes = [line | {"x0": foot, "y0": foot, "x1": top, "y1": top, "line": _GUIDE}]
    for slope in (1 + TOLERANCE, 1 - TOLERANCE):
        ends = {"x0": foot, "y0": slope * foot, "x1": top, "y1": slope * top}
        shapes.append(line | ends | {"line": _GUIDE | {"dash": "dash", "width": 1}})
    corner = {"xref": "x domain", "yref": "y domain", "x": 0.02, "y": 0.98}
    anchor = {"xanchor": "left", "yanchor": "top", "align": "left", "showarrow": False}
    scores = corner | anchor | {"text": _scores(validation, model)}
    return figure.update_layout(shapes=shapes, annotations=[scores])


def residuals(validation: Validation, model: str, data: Dataset) -> go.Figure:
    predictions = data.target.shown(validation.predictions)
    errors = data.target.shown(validation.measured) - predictions
    titles = data.heading(_PREDICTED), data.heading(f"{data.obtained} less predicted")
    figure = _points(validation, predictions, errors, model, data, *titles)
    level = {"xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0}
    return figure.add_shape(type="line", line=_GUIDE, layer="below", **level)


def _scores(validation: Validation, model: str) -> str:
    metrics = validation.metrics
    r2 = "–" if np.isnan(metrics["r2"]) else f"{metrics['r2']:z.2f}".replace("-", "−")
    rmse = theme.text(validation.target.say_error(metrics["rmse"]))
    return f"<b>{theme.text(model)}</b><br>R² = {r2}<br>RMSE = {rmse}<br>Dashed: ±{TOLERANCE:.0%}"


def _points(
    validation: Validation, x: np.ndarray, y: np.ndarray, model: str, data: Dataset, *titles: str
) -> go.Figure:
    """A series for each age. Results without one have the colour of the model."""
    rows = np.flatnonzero(validation.held_out)
    step = -(-len(rows) // MAX_POINTS)
    rows = rows[::step]
    values = f"%{{x:{validation.target.form()}}}, {theme.hover('y', validation.target)}"
    traces = [
        go.Scatter(
            x=x[part],
            y=y[part],
            text=[theme.text(mix) for mix in validation.mix[part]],
            name=name,
            mode="markers",
            marker=marker | {"size": 8 if len(rows) < 400 else 6, "opacity": 0.75},
            hovertemplate=f"Mix %{{text}}<br>{values}<extra></extra>",
        )
        for name, part, marker in _by_age(rows, model, data)
    ]
    legend = {"title": {"text": f"One result in {step}"}} if step > 1 else {}
    is_explained = step > 1 or len(traces) > 1
    figure = theme.figure(titles[0], titles[1], HEIGHT, showlegend=is_explained, legend=legend)
    return figure.add_traces(traces)


def _by_age(
    rows: np.ndarray, model: str, data: Dataset
) -> Iterator[tuple[str, np.ndarray, dict[str, Any]]]:
    """Each series' name, rows and marker."""
    has_age = data.age is not None and data.target.changes_with_age
    ages = pd.Series(np.asarray(data.age, float)[rows] if has_age else np.nan, rows)
    known = ages.dropna()
    groups = known if known.nunique() <= MAX_AGES else known.map(theme.nearest_usual_age)
    for _, part in known.groupby(groups):
        first, last = part.min(), part.max()
        usual = theme.nearest_usual_age(first)
        colour = theme.age_colour(first if first == last else usual)
        name = say_days(first) if first == last else f"{first:.4g}–{last:.4g} days"
        yield name, part.index.to_numpy(), {"color": colour, "symbol": theme.AGES[usual][1]}
    if len(known) < len(ages):
        colour = theme.GREY if len(known) else theme.model_colour(model)
        name = "Age unstated" if len(known) else theme.text(model)
        yield name, rows[ages.isna()], {"color": colour}
