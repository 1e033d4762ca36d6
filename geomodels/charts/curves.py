"""Response curves and surfaces, with what was measured on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.columns.properties import Property
from geomodels.design.curves import Curve
from geomodels.design.slider_space import MixSpace
from geomodels.models.conformal import BAND_LEVEL


def curves_figure(
    space: MixSpace,
    mix: pd.DataFrame,
    curves: Sequence[Curve],
    x: str,
    by: str | None,
    levels: Sequence[Any],
) -> go.Figure:
    """Solid where tested mixes support a curve, and thin and dotted where it is a guess."""
    title, target = _title(space, mix, [x, by]), space.data.target
    figure = theme.figure(space.columns[x].label, title, 500, yaxis_rangemode="tozero")
    same = space.matching(mix, [x, by or x])
    traces = []
    if by is None:
        traces += [*_band(curves[0]), *_line(curves[0], "Predicted", theme.BLUE, target)]
        traces.append(_measured(space, same, x, "Predicted", theme.BLUE))
    else:
        figure.update_layout(legend_title_text=theme.text(space.columns[by].label))
        colours = theme.ordered_colours(len(levels)) if by in space.numeric else theme.PALETTE * 3
        for curve, level, colour in zip(curves, levels, colours, strict=False):
            name = f"{level:g}" if by in space.numeric else theme.text(level)
            traces += _line(curve, name, colour, target)
            traces.append(_measured(space, same & space.at_level(by, level), x, name, colour))
    if x == space.age and space.stops[x][0] > 0:
        days = [d for d in (1, 3, 7, 14, 28, 56, 90, 180, 365) if d <= space.stops[x][-1]]
        figure.update_xaxes(type="log", tickvals=days or None)
    return figure.add_traces(traces)


def surface_figure(
    space: MixSpace,
    mix: pd.DataFrame,
    surface: tuple[np.ndarray, Sequence[Curve]],
    x: str,
    y: str,
    solid: bool,
) -> go.Figure:
    """A contour map, or a solid surface, veiled where no tested mix supports it."""
    grid = {"x": surface[1][0].x, "y": surface[0]}
    target = space.data.target
    predicted = np.array([curve.strength for curve in surface[1]])
    far = np.array([curve.far for curve in surface[1]])
    labels = space.columns[x].label, space.columns[y].label
    rows = space.matching(mix, [x, y])
    tested = {
        "x": space.data.X[x][rows],
        "y": space.data.X[y][rows],
        "text": [theme.text(f"Measured: {target.say(value)}") for value in space.data.y[rows]],
        "mode": "markers",
        "name": "Measured",
        "hoverinfo": "text",
    }
    marker = {"color": "white", "line": {"color": "black", "width": 1.5}}
    title = _title(space, mix, [x, y])
    scale = {
        "title": {"text": theme.text(title), "side": "right", "font": {"size": 14}},
        "thickness": 14,
    }
    colours = {"colorscale": theme.SEQUENTIAL, "colorbar": scale}
    if solid:
        titles = zip(("xaxis", "yaxis", "zaxis"), (*labels, title), strict=True)
        scene = {axis: {"title": theme.text(t), "gridcolor": theme.GRID} for axis, t in titles}
        grey = {"colorscale": [[0, theme.GREY], [1, theme.GREY]], "showscale": False}
        traces = [
            go.Surface(**grid, z=predicted, opacity=0.3, name="Predicted", **grey),
            go.Surface(**grid, z=np.where(far, np.nan, predicted), name="Supported", **colours),
            go.Scatter3d(**tested, z=space.data.y[rows], marker={**marker, "size": 4}),
        ]
        return theme.figure(*labels, 560, scene=scene, xaxis_visible=False).add_traces(traces)
    hover = "%{x:.4g}, %{y:.4g}: " + theme.hover("z", target) + "<extra></extra>"
    veil = [[0, "rgba(200, 203, 208, 0)"], [1, "rgba(200, 203, 208, 0.78)"]]
    traces = [
        go.Contour(
            **grid, z=predicted, name="Predicted", hovertemplate=hover, line_width=0.5, **colours
        ).update(contours_showlabels=True),
        go.Heatmap(**grid, z=far.astype(int), name="Untested", colorscale=veil).update(
            zmin=0, zmax=1, zsmooth="best", showscale=False, hoverinfo="skip", zorder=1
        ),
        go.Scatter(**tested, marker={**marker, "size": 10}, cliponaxis=False, zorder=2),
    ]
    ranges: dict[str, Any] = {f"{axis}axis_range": values[[0, -1]] for axis, values in grid.items()}
    return theme.figure(*labels, 500, showlegend=False, **ranges).add_traces(traces)


def _title(space: MixSpace, mix: pd.DataFrame, varied: Sequence[str | None]) -> str:
    """With the model's only age, or the one at which the mix is held."""
    days = mix[space.age].item() if space.age and space.age not in varied else None
    return space.data.heading(space.data.target.full_name, days)


def _line(curve: Curve, name: str, colour: str, target: Property) -> list[go.Scatter]:
    # A guessed stretch runs on to its supported neighbours, so that the line has no gaps.
    joined = np.convolve(curve.far, [1, 1, 1], "same") > 0
    shared = {"x": curve.x, "mode": "lines", "legendgroup": name}
    hover = "%{x:.4g}: " + theme.hover("y", target)
    return [
        go.Scatter(
            **shared,
            y=np.where(curve.far, np.nan, curve.strength),
            name=name,
            line={"color": colour, "width": 3.5},
            hovertemplate=hover,
        ),
        go.Scatter(
            **shared,
            y=np.where(joined, curve.strength, np.nan),
            name=f"{name} (untested)",
            line={"color": colour, "width": 1.5, "dash": "dot"},
            hovertemplate=hover,
            showlegend=False,
        ),
    ]


def _band(curve: Curve) -> list[go.Scatter]:
    edge = {"x": curve.x, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    fill = {"fill": "tonexty", "fillcolor": theme.faded(theme.BLUE)}
    return [
        go.Scatter(**edge, y=curve.low, name=f"{BAND_LEVEL:.0%} band, low end", showlegend=False),
        go.Scatter(**edge, y=curve.high, name=f"{BAND_LEVEL:.0%} band", **fill),
    ]


def _measured(space: MixSpace, rows: np.ndarray, x: str, group: str, colour: str) -> go.Scatter:
    value = theme.hover("y", space.data.target)
    return go.Scatter(
        x=space.data.X[x][rows],
        y=space.data.y[rows],
        text=[theme.text(mix) for mix in space.data.mix[rows]],
        name="Measured" if group == "Predicted" else f"{group} (measured)",
        legendgroup=group,
        showlegend=False,
        mode="markers",
        marker={"color": colour, "size": 11, "line": {"color": "white", "width": 1.5}},
        hovertemplate=f"Mix %{{text}}: {value} measured<extra></extra>",
    )
