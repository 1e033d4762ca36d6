"""Charts of mix design: where the CO₂ comes from, and what strength costs."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.chemistry.footprint import without
from geomodels.design.search_result import Design

MAX_TESTED = 2000


def co2_bars(parts: Mapping[str, float]) -> go.Figure:
    """Kg of CO₂ in a cubic metre by ingredient, the largest on top."""
    shown = sorted((value, name) for name, value in parts.items() if value >= 0.05)
    figure = theme.figure("CO₂, kg/m³", "", height=90 + 28 * len(shown))
    return figure.add_bar(
        x=[value for value, _ in shown],
        y=[theme.text(name) for _, name in shown],
        name="CO₂",
        orientation="h",
        marker_color=theme.GREEN,
        texttemplate="%{x:.1f}",
        textposition="outside",
        cliponaxis=False,
        hovertemplate="%{y}: %{x:.1f} kg/m³<extra></extra>",
    ).update_layout(margin={"t": 24, "r": 40}, yaxis_ticklabelstandoff=6)


def front_chart(design: Design, currency: str, along: str, picked: int | None) -> go.Figure:
    """Promised strength against CO₂ or cost, coloured by the other. Points carry their row."""
    other = "counted_co2" if along == "cost" else "cost"
    titles = {
        "counted_co2": f"CO₂{without(design.left_out)}, kg/m³",
        "cost": f"Cost{without(design.left_out_of_cost)}, {currency}/m³",
    }
    measured = design.measured
    figure = theme.figure(
        titles[along], measured.with_unit(measured.label + design.when), height=430
    )
    hover = f"{theme.hover('y', measured)}<br>{theme.text(titles[along])}: %{{x:.0f}}"
    tested = design.tested.iloc[:: len(design.tested) // MAX_TESTED + 1]
    figure.add_scatter(
        x=tested[along],
        y=tested.strength,
        text=[theme.text(mix) for mix in tested.mix],
        name="Tested mixes, measured",
        mode="markers",
        marker={"color": theme.faded(theme.GREY, 0.55), "size": 6, "symbol": "x"},
        hovertemplate=f"Mix %{{text}}<br>{hover}<extra></extra>",
    )
    front, proposals = design.outcomes.iloc[design.count :], design.outcomes.iloc[: design.count]
    marker: dict[str, object] = {"color": theme.BLUE, "size": 9}
    shading = ""
    if front[other].notna().all():
        shade = theme.text(titles[other])
        bar = {"title": {"text": shade, "side": "right"}, "thickness": 12}
        marker |= {"color": front[other], "colorscale": theme.SEQUENTIAL, "colorbar": bar}
        shading = f"<br>{shade}: %{{marker.color:.0f}}"
    figure.add_scatter(
        **_points(front, along),
        name=f"Best trade-offs, promised at {design.probability:.0%}",
        marker=marker,
        hovertemplate=f"{hover}{shading}<extra></extra>",
    )
    figure.add_scatter(
        **_points(proposals, along) | {"mode": "markers+text"},
        name="Proposals",
        text=[letter(row) for row in proposals.index],
        textposition="top center",
        marker={"color": theme.RED, "size": 12, "symbol": "diamond"},
        hovertemplate=f"Mix %{{text}}<br>{hover}<extra></extra>",
    )
    if picked is not None:
        ring = {"color": theme.RED, "size": 18, "symbol": "circle-open", "line": {"width": 2}}
        point = _points(design.outcomes.loc[[picked]], along)
        figure.add_scatter(**point, name="Your pick", marker=ring, hoverinfo="skip")
    line = {"color": theme.GREY, "dash": "dash", "width": 1}
    level = {"y0": design.target, "y1": design.target, "x0": 0, "x1": 1, "xref": "paper"}
    span = _span(tested[along], design.outcomes[along])
    return figure.update_layout(shapes=[{"type": "line", "line": line, **level}], xaxis_range=span)


def letter(row: int) -> str:
    return chr(ord("A") + row)


def _span(tested: pd.Series, found: pd.Series) -> list[float]:
    """An axis on which a few extreme tested mixes do not squeeze the front into a corner."""
    first, third = tested.quantile([0.25, 0.75])
    shown = pd.concat([tested[tested <= third + 4 * (third - first)], found])
    margin = 0.05 * (shown.max() - shown.min()) or 1.0
    return [shown.min() - margin, shown.max() + margin]


def _points(outcomes: pd.DataFrame, along: str) -> dict[str, object]:
    rows = np.asarray(outcomes.index).tolist()
    return {"x": outcomes[along], "y": outcomes.promised, "customdata": rows, "mode": "markers"}
