"""The parts of a Plotly figure, read in such a way that nothing is dropped unseen."""

import html
import re
from collections.abc import Container, Iterator
from fnmatch import fnmatch
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geomodels.errors import InputError

# Pointing, zooming, and the sizes and spacing that print sets for itself.
_OF_THE_SCREEN = (
    *("hover*", "customdata", "ids", "uid", "meta.*", "dragmode", "clickmode"),
    *("uirevision", "*.fixedrange", "height", "width", "margin.*", "*.automargin", "*standoff"),
    *("*font.*", "*.tickangle", "*.gridcolor", "*.tickformat", "*.constrain*", "*.ticks"),
    *("legend.[xy]*", "legend.orientation", "legend.item*", "legend.tracegroupgap"),
    *("*.title.side", "*colorbar.thickness", "*colorbar.len", "*colorbar.outline*"),
    *("*.cornerradius", "error_?.width", "error_?.thickness", "error_?.color", "marker.line.*"),
)


def plain_values(figure: go.Figure) -> dict[str, Any]:
    """A figure as dictionaries and arrays, which can be sent to a worker."""
    layout = figure.layout.to_plotly_json()
    layout.pop("template", None)
    return {"data": [trace.to_plotly_json() for trace in figure.data], "layout": layout}


class Part:
    """A trace, shape, annotation or layout, whose settings go by dotted names: "line.dash"."""

    def __init__(self, kind: str, settings: dict[str, Any]) -> None:
        self.kind = kind
        self._settings = dict(_flattened(settings))
        self._unread = set(self._settings)

    def get(self, name: str, default: Any = None) -> Any:
        self._unread.discard(name)
        return self._settings.get(name, default)

    def pass_over(self, *names: str) -> None:
        """For settings that print has its own way of showing."""
        self._unread -= set(names)

    def one_of(self, name: str, options: Container[Any], default: Any = None) -> Any:
        """A setting of which only some values can be drawn."""
        value = self.get(name, default)
        if np.ndim(value) or value not in options:
            raise self.refusal(f"{name} = {value!r}")
        return value

    def choice(self, name: str, options: dict[Any, Any], default: Any = None) -> Any:
        """What ``options`` has for the setting's value."""
        return options[self.one_of(name, options, default)]

    def refusal(self, what: str) -> InputError:
        return InputError(f"Print cannot draw {what} ({self.kind}).")

    def finish(self) -> None:
        """Refuse a setting that nothing has read, as the picture would lack it."""
        for name in sorted(self._unread):
            if not any(fnmatch(name, pattern) for pattern in _OF_THE_SCREEN):
                raise self.refusal(name)


def _flattened(settings: dict[str, Any], start: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{start}{name}.")
        elif value is not None:
            yield start + name, value


def words(text: object) -> str:
    """What Plotly shows for ``text``. Users' text has been escaped, so any tag is one of ours."""
    lines = re.split(r"<br\s*/?>", re.sub(r"</?[bi]>", "", str(text)))
    for line in lines:
        if tag := re.search(r"</?\w+[^<>]*>", line):
            raise InputError(f"Print cannot draw the tag {tag[0]}.")
    return "\n".join(" ".join(html.unescape(line).split()) for line in lines)


def one_line(text: object) -> str:
    return words(text).replace("\n", " ")


def numbers(values: Any) -> np.ndarray:
    """Floats, with NaN for each gap."""
    return pd.Series(values).astype(float).to_numpy()


def is_text(values: Any) -> bool:
    return np.ndim(values) == 1 and any(isinstance(value, str) for value in values)
