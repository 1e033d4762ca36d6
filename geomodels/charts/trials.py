"""How a model's error has moved, round by round."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.columns.properties import Property


def error_by_round(
    held_out: Sequence[float], on_new: Sequence[float], target: Property
) -> go.Figure:
    """``held_out`` begins before the first round, and ``on_new`` with it."""
    figure = theme.figure("Round", target.with_unit("RMSE"), height=280)
    lines = [
        ("On held-out mixes, after the round", 0, held_out, theme.BLUE),
        ("On its new mixes, before they were learned", 1, on_new, theme.ORANGE),
    ]
    for name, first, errors, colour in lines:
        rounds = np.flatnonzero(np.isfinite(errors))
        figure.add_scatter(
            x=first + rounds,
            y=target.shown(np.array(errors, float)[rounds], difference=True),
            name=name,
            mode="lines+markers",
            showlegend=True,
            line={"color": colour},
            hovertemplate=f"{theme.hover('y', target, 1)}<extra></extra>",
        )
    figure.update_xaxes(dtick=theme.whole_step([0, len(on_new)]))
    return figure.update_yaxes(rangemode="tozero")
