"""Every chart: updated in place, themed, and exported as SVG, PNG or CSV from its toolbar."""

from typing import Any

import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.ui.common import clicks, provisional_mark, simulated_mark
from geomodels.ui.common.components import mount


def chart(figure: go.Figure, key: str, *, clickable: bool = False) -> Any:
    """Draw a figure. Under one ``key`` it keeps its zoom until the axis titles change.

    The key also names exported files. A clickable chart returns the ``customdata`` of a point in
    the run that follows a click on it, and otherwise None.
    """
    if simulated_mark.is_marked():
        figure, key = theme.marked_simulated(figure), f"{key}-simulated"
    data = {
        "figure": figure.to_json(validate=False),
        "name": f"{key}-provisional" if provisional_mark.is_marked() else key,
        "clickable": clickable,
        "answered": clicks.answered(),
    }
    return mount("chart", f"chart/{key}", data, on_clicked_change=lambda: None).clicked
