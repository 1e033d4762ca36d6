"""How predicted strength responds to one input, or to two, with the rest held."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from geomodels.design.slider_space import space_of
from geomodels.models.base import Regressor

SLIDER_POINTS = 700  # for all sliders together, so that a wide table is as quick as a narrow one


@dataclass(frozen=True, eq=False)
class Curve:
    """Strength and its 90% band along ``x``; ``far`` marks what no tested mix supports."""

    x: np.ndarray
    strength: np.ndarray
    low: np.ndarray
    high: np.ndarray
    far: np.ndarray


def assess(model: Regressor, mixes: pd.DataFrame) -> pd.DataFrame:
    """``strength``, ``low``, ``high`` and ``far`` for each mix."""
    strength, low, high = model.predict_band(mixes)
    far = space_of(model.data_).support.remoteness(mixes) > 1
    return pd.DataFrame({"strength": strength, "low": low, "high": high, "far": far})


def slider_curves(model: Regressor, mix: pd.DataFrame) -> dict[str, Curve]:
    """Each settable input's curve through ``mix``, all from one call of the model."""
    space = space_of(model.data_)
    each = max(9, SLIDER_POINTS // max(1, len(space.stops)))
    grids = {}
    for name, stops in space.stops.items():
        grids[name] = stops
        if name in space.numeric:
            kept = stops[np.linspace(0, len(stops) - 1, min(each, len(stops))).round().astype(int)]
            grids[name] = np.union1d(kept, mix[name])
    curves = _curves(model, mix, [{name: grid} for name, grid in grids.items()])
    return dict(zip(grids, curves, strict=True))


def response_curves(
    model: Regressor, mix: pd.DataFrame, x: str, by: str | None, levels: Sequence[Any]
) -> list[Curve]:
    """Strength against ``x``: a curve for each level of ``by``, or one curve without it."""
    grid = _fine_grid(model, x)
    held = [{by: [level] * len(grid)} for level in levels] if by else [{}]
    return _curves(model, mix, [{x: grid, **level} for level in held])


def response_surface(
    model: Regressor, mix: pd.DataFrame, x: str, y: str
) -> tuple[np.ndarray, list[Curve]]:
    """Values of ``y``, and at each of them a curve along ``x``."""
    stops = space_of(model.data_).stops
    rows = [{x: stops[x], y: [level] * len(stops[x])} for level in stops[y]]
    return stops[y], _curves(model, mix, rows)


def _fine_grid(model: Regressor, name: str) -> np.ndarray:
    stops = space_of(model.data_).stops[name]
    return np.union1d(stops, (stops[1:] + stops[:-1]) / 2)


def _curves(model: Regressor, mix: pd.DataFrame, changes: Sequence[dict[str, Any]]) -> list[Curve]:
    """A curve for each change, along the first input that it names."""
    if not changes:
        return []
    grids = [np.asarray(next(iter(change.values()))) for change in changes]
    ends = np.cumsum([len(grid) for grid in grids])[:-1]
    mixes = space_of(model.data_).vary(mix, changes)
    assessed = assess(model, mixes)
    # Where shares overfill the binder they are scaled down, so that point is not the mix asked for.
    blocks = np.split(np.arange(len(mixes)), ends)
    scaled = [
        np.any([mixes[name].to_numpy()[rows] != asked for name, asked in change.items()], axis=0)
        for change, rows in zip(changes, blocks, strict=True)
    ]
    assessed["far"] |= np.concatenate(scaled)
    parts = [np.split(column.to_numpy(), ends) for _, column in assessed.items()]
    return [Curve(*fields) for fields in zip(grids, *parts, strict=True)]
