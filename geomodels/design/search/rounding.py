"""The round values that an input may take in a proposal."""

import numpy as np

from geomodels.columns.schema import Column


def weighable(column: Column, tested: np.ndarray, low: float, high: float) -> np.ndarray:
    """Round values within both the tested range and the limits; else the limit nearest to it."""
    least, most = np.clip([tested.min(), tested.max()], low, high)
    levels = np.unique(tested)
    if least == most:
        return np.array([least])
    is_mass = column.unit in ("kg/m³", "kg", "g")
    steps = np.outer(10.0 ** np.arange(-12, 13), [1, 5]).ravel()
    finest = max(np.ptp(levels) / (50 if is_mass else 20), steps[0])
    step = steps[steps <= finest * (1 + 1e-9)][-1]
    if column.unit == "kg/m³":
        step = min(step, 5.0 if column.family == "aggregate" else 1.0)
    if column.quantity is None and (levels == levels.round()).all():
        step = max(step, 1.0)  # it may be a count or a code
    values = np.round(np.arange(np.floor(least / step), most / step + 1) * step, 12)
    values = values[(values >= least) & (values <= most)]
    if is_mass and levels[0] == 0 and len(levels) > 1 and most >= levels[1]:
        # An ingredient is left out or used in earnest: nobody tested a pinch of it.
        values = values[(values == 0) | (values > levels[1] - step)]
    if not len(values) or (len(levels) <= 10 and not is_mass):
        values = np.unique([*values, least, most])
    return values


def nearest_stops(stops: np.ndarray, values: np.ndarray) -> np.ndarray:
    return stops[np.searchsorted((stops[1:] + stops[:-1]) / 2, values)]
