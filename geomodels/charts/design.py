"""Charts of mix design: where the CO₂ comes from, and what strength costs."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.chemistry.footprint import without
from geomodels.columns import display_units
from geomodels.design.search.trade_offs import FOOTPRINTS
from geomodels.design.search_result import Design
from geomodels.design.specification.appraisal import predicted

MAX_TESTED = 2000
LABEL_ROOM = (0.04, 0.05)  # of the two axes, that each letter of a label takes up


def co2_bars(parts: Mapping[str, float]) -> go.Figure:
    """By ingredient, the largest on top. ``parts`` are in kg/m³."""
    unit = display_units.unit("kg/m³")
    shown = sorted(
        (display_units.shown(value, "kg/m³"), name)
        for name, value in parts.items()
        if value >= 0.05
    )
    figure = theme.figure(f"CO₂, {unit}", "", height=90 + 28 * len(shown))
    return figure.add_bar(
        x=[value for value, _ in shown],
        y=[theme.text(name) for _, name in shown],
        name="CO₂",
        orientation="h",
        marker_color=theme.GREEN,
        texttemplate="%{x:.1f}",
        textposition="outside",
        cliponaxis=False,
        hovertemplate=f"%{{y}}: %{{x:.1f}} {unit}<extra></extra>",
    ).update_layout(margin={"t": 24, "r": 40}, yaxis_ticklabelstandoff=6)


class _Axis(NamedTuple):
    """One of a design's outcomes, as a chart shows it. ``limits`` are those required of it."""

    name: str
    title: str
    unit: str
    form: str
    limits: list[float]

    def shown(self, values: Any) -> Any:
        return display_units.shown(values, self.unit)

    def hover(self, field: str) -> str:
        return f"{theme.text(self.title)}: %{{{field}:{self.form}}}"


def front_chart(
    design: Design,
    currency: str,
    along: str,
    up: str,
    picked: int | None,
    obtained: str = "Measured",
) -> go.Figure:
    """The best trade-offs between two of a design's outcomes. Points carry their row.

    Against CO₂ or cost, strength is as promised, and the colour is the other of the two. Any other
    pair is as predicted. ``obtained`` is as in `Dataset`.
    """
    x, y = _axis(design, currency, along), _axis(design, currency, up)
    is_promised = up == predicted(0) and along in FOOTPRINTS
    outcomes = design.outcomes
    places = pd.DataFrame(
        {"x": x.shown(outcomes[along]), "y": y.shown(outcomes["promised" if is_promised else up])}
    )
    figure, hover = theme.figure(x.title, y.title, height=430), f"{y.hover('y')}<br>{x.hover('x')}"
    tested = design.tested.iloc[:: len(design.tested) // MAX_TESTED + 1]
    figure.add_scatter(
        x=x.shown(tested[along]),
        y=y.shown(tested[up]),
        text=[theme.text(mix) for mix in tested.mix],
        name=f"Tested mixes, {obtained.lower()}",
        mode="markers",
        marker={"color": theme.faded(theme.GREY, 0.55), "size": 6, "symbol": "x"},
        hovertemplate=f"Mix %{{text}}<br>{hover}<extra></extra>",
    )
    front = design.fronts[frozenset((along, up))]
    marker: dict[str, object] = {"color": theme.BLUE, "size": 9}
    shade, shading = _axis(design, currency, FOOTPRINTS[along == FOOTPRINTS[0]]), ""
    if len(front) and (colours := outcomes[shade.name].iloc[front]).notna().all():
        bar = {"title": {"text": theme.text(shade.title), "side": "right"}, "thickness": 12}
        marker |= {"color": shade.shown(colours), "colorscale": theme.SEQUENTIAL, "colorbar": bar}
        shading = f"<br>{shade.hover('marker.color')}"
    figure.add_scatter(
        **_points(places.iloc[front]),
        name="Best trade-offs, "
        + (f"promised at {design.probability:.0%}" if is_promised else "predicted"),
        marker=marker,
        hovertemplate=f"{hover}{shading}<extra></extra>",
    )
    span = _span(x.shown(tested[along]), [*places.x.iloc[front], *places.x[: design.count]], x)
    heights = pd.concat([y.shown(tested[up]), places.y.iloc[front], places.y[: design.count]])
    proposals, ends = places.iloc[: design.count], places.iloc[front].sort_values("x").y
    is_falling = len(ends) and ends.iloc[-1] < ends.iloc[0]  # labels keep clear of the front
    figure.add_scatter(
        **_points(proposals) | {"mode": "markers+text"},
        name="Proposals",
        text=proposal_labels(proposals / [span[1] - span[0], heights.max() - heights.min() or 1]),
        hovertext=[letter(row) for row in proposals.index],
        textposition="bottom left" if is_falling else "bottom right",
        cliponaxis=False,
        marker={"color": theme.RED, "size": 12, "symbol": "diamond"},
        hovertemplate=f"Mix %{{hovertext}}<br>{hover}<extra></extra>",
    )
    if picked is not None:
        ring = {"color": theme.RED, "size": 18, "symbol": "circle-open", "line": {"width": 2}}
        point = _points(places.iloc[[picked]])
        figure.add_scatter(**point, name="Your pick", marker=ring, hoverinfo="skip")
    line = {"type": "line", "line": {"color": theme.GREY, "dash": "dash", "width": 1}}
    shapes = [
        *(line | {"y0": v, "y1": v, "x0": 0, "x1": 1, "xref": "paper"} for v in y.limits),
        *(line | {"x0": v, "x1": v, "y0": 0, "y1": 1, "yref": "paper"} for v in x.limits),
    ]
    return figure.update_layout(shapes=shapes, xaxis_range=span)


def letter(row: int) -> str:
    return chr(ord("A") + row)


def proposal_labels(places: pd.DataFrame) -> list[str]:
    """Letters that would overprint share one label, on the last of their points.

    ``places`` has ``x`` and ``y`` as shares of the axes.
    """
    x, y = (places[["x", "y"]].fillna(0).to_numpy() / LABEL_ROOM).T
    groups = {row: [row] for row in range(len(places))}  # by the row that bears their label

    def overprint(first: int, second: int) -> bool:
        letters = max(len(groups[first]), len(groups[second]))
        return bool(abs(x[first] - x[second]) < letters and abs(y[first] - y[second]) < 1)

    while pair := next((pair for pair in combinations(groups, 2) if overprint(*pair)), None):
        left, right = sorted(pair, key=x.__getitem__)
        groups[right] = sorted(groups[right] + groups.pop(left))
    return [", ".join(map(letter, groups.get(row, []))) for row in range(len(places))]


def _axis(design: Design, currency: str, name: str) -> _Axis:
    unit = display_units.unit
    if name == "counted_co2":
        return _Axis(name, f"CO₂{without(design.left_out)}, {unit('kg/m³')}", "kg/m³", ".0f", [])
    if name == "cost":
        title = f"Cost{without(design.left_out_of_cost)}, {currency}/{unit('m³')}"
        return _Axis(name, title, "per m³", ".0f", [])
    row = next(row for n, row in enumerate(design.specification.rows) if predicted(n) == name)
    measured = row.measured
    limits = [measured.shown(end) for end in (row.least, row.most) if end is not None]
    title = measured.with_unit(measured.label + row.when)
    return _Axis(name, title, measured.unit, measured.form(), limits)


def _span(tested: pd.Series, found: list[float], axis: _Axis) -> list[float]:
    """An axis on which a few extreme tested mixes do not squeeze the front into a corner."""
    first, third = tested.quantile([0.25, 0.75])
    shown = pd.Series([*tested[tested <= third + 4 * (third - first)], *found, *axis.limits])
    margin = 0.05 * (shown.max() - shown.min()) or 1.0
    return [shown.min() - margin, shown.max() + margin]


def _points(places: pd.DataFrame) -> dict[str, object]:
    return {"x": places.x, "y": places.y, "customdata": places.index.tolist(), "mode": "markers"}
