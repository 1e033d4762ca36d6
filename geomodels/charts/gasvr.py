"""A genetic search: its convergence, and its population in the space of the genes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.columns import display_units
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.models.gasvr.settings import GASVRSettings

COLOUR = theme.model_colour("GA-SVR")
MAX_TRAIL = 1500


def gene_units(target: Property) -> tuple[str, str, str]:
    """The stored units of C, ε and σ. The first two are differences on the model's scale."""
    unit = f"ln({target.unit or target.noun})" if target.multiplicative else target.unit
    return unit, unit, ""


def gene_labels(target: Property) -> list[str]:
    names = ("Penalty C", "Tube half-width ε", "Kernel width σ")
    units = map(display_units.unit, gene_units(target))
    return [", ".join(filter(None, parts)) for parts in zip(names, units, strict=True)]


def shown_genes(rows: np.ndarray, target: Property) -> np.ndarray:
    """Rows of C, ε and σ, and perhaps their fitness, in the units of their labels."""
    units = (*gene_units(target), target.unit)[: np.shape(rows)[-1]]
    return np.multiply(rows, [display_units.shown(1.0, unit, difference=True) for unit in units])


def convergence(histories: Mapping[int, pd.DataFrame], shown: int, data: Dataset) -> go.Figure:
    """Best and mean fitness by generation, for each population size; ``shown`` is the main one."""
    title = data.heading("Fitness: RMSE in tuning")
    step = theme.whole_step([0, *map(len, histories.values())])
    figure = theme.figure("Generation", title, showlegend=True, xaxis_dtick=step)
    others = iter([colour for colour in theme.PALETTE if colour != COLOUR] * len(histories))
    for size, history in sorted(histories.items()):
        colour = COLOUR if size == shown else next(others)
        suffix = f" of {size}" if len(histories) > 1 else ""
        for column, line in (("best", {"width": 3}), ("mean", {"width": 1.5, "dash": "dot"})):
            figure.add_scatter(
                x=history["generation"].to_numpy(),
                y=data.target.shown(history[column].to_numpy(), difference=True),
                name=column.capitalize() + suffix,
                mode="lines" if len(history) > 1 else "markers",
                line={"color": colour, **line},
                hovertemplate="Generation %{x}: " + theme.hover("y", data.target, 2),
            )
    return figure


def gene_space(
    settings: GASVRSettings, x: int, y: int, target: Property, height: int = 360
) -> go.Figure:
    """Empty axes that span the ranges of two genes, given by their positions in `gene_labels`."""
    axes = {}
    for name, gene in (("xaxis", x), ("yaxis", y)):
        ends = shown_genes(settings.bounds, target)[:, gene]
        low, high = np.log10(ends) if settings.log_genes else ends
        pad = 0.04 * (high - low) or 0.1
        scale = {"type": "log", "dtick": 1} if settings.log_genes else {"type": "linear"}
        axes[name] = {"range": [low - pad, high + pad], **scale}
    labels = gene_labels(target)
    return theme.figure(labels[x], labels[y], height, **axes)


def population(
    frames: Mapping[int, np.ndarray],
    generation: int,
    settings: GASVRSettings,
    x: int,
    y: int,
    target: Property,
) -> go.Figure:
    """One generation coloured by fitness, over the trail of those before it."""
    frames = {number: shown_genes(frame, target) for number, frame in frames.items()}
    now, first = frames[generation], frames[min(frames)][:, -1]
    earlier = [frame for number, frame in frames.items() if number < generation]
    trail = np.unique(np.vstack([now[:0], *earlier]), axis=0)
    trail = trail[:: 1 + len(trail) // MAX_TRAIL]
    figure = gene_space(settings, x, y, target)
    fitness = theme.text(target.with_unit("Fitness"))
    value = theme.hover("marker.color", target, 2)
    figure.add_scatter(
        x=trail[:, x],
        y=trail[:, y],
        name="Earlier",
        mode="markers",
        marker={"color": theme.faded(theme.GREY, 0.35), "size": 5},
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=now[::-1, x],
        y=now[::-1, y],
        name=f"Generation {generation}",
        mode="markers",
        marker={
            "color": now[::-1, -1],
            "colorscale": theme.SEQUENTIAL,
            "cmin": min(frame[0, -1] for frame in frames.values()),
            "cmax": np.percentile(first[np.isfinite(first)], 75),
            "colorbar": {
                "title": {"text": fitness, "side": "right", "font": {"size": 14}},
                "thickness": 10,
            },
            "size": 9,
            "line": {"color": theme.GREY, "width": 0.5},
        },
        hovertemplate="%{x:.3g}, %{y:.3g}: " + value + "<extra></extra>",
    )
    star = {"symbol": "star", "size": 15, "color": COLOUR, "line": {"color": "white", "width": 1}}
    return figure.add_scatter(x=now[:1, x], y=now[:1, y], name="Best", mode="markers", marker=star)
