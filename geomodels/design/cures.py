"""The cures that may be proposed: the lab's own room, and ovens between those that were tested.

Temperature and time are one choice. Searched apart, they give an oven for 0 h, whose heat the
model credits and nobody pays for.
"""

import numpy as np
import pandas as pd

from geomodels.chemistry.columns import find
from geomodels.chemistry.cure import WARMEST_ROOM_C, is_heated, is_idle_oven, is_unheated
from geomodels.chemistry.recipe import Recipe
from geomodels.chemistry.units import convert
from geomodels.datasets.dataset import Dataset
from geomodels.design.limits import Limits
from geomodels.design.rounding import weighable
from geomodels.design.stock import Stock

LAB_ROOM_C = 23.0  # of rooms that were tested equally often, the nearest to this is taken
FEW = 30  # tested values, up to which each is offered as it is


def _cure_columns(data: Dataset) -> list[str]:
    """The headers of the curing temperature and time, as far as the table has them."""
    names = (find(data.columns, quantity) for quantity in ("curing_temp", "curing_time"))
    return [name for name in names if name]


def no_oven(data: Dataset) -> dict[str, tuple[None, float]]:
    """The limit that keeps curing in the room; none if the table cannot say so."""
    temperature, time = (find(data.columns, key) for key in ("curing_temp", "curing_time"))
    celsius, hours = _figures(data.recipe(), data.X)
    if time and is_idle_oven(celsius, hours).any() and not (celsius <= WARMEST_ROOM_C).any():
        return {time: (None, 0.0)}
    if temperature is None:
        return {}
    return {temperature: (None, convert(WARMEST_ROOM_C, "°C", data.columns[temperature].unit))}


def is_in_room(recipe: Recipe, mixes: pd.DataFrame) -> np.ndarray:
    return is_unheated(*_figures(recipe, mixes))


def allowed_cures(
    data: Dataset, recipe: Recipe, stock: Stock, limits: Limits, age: float | None
) -> pd.DataFrame | None:
    """A row for each cure, under the table's own headers; None if no column is part of a cure."""
    celsius, hours = _figures(recipe, data.X)
    in_room, in_oven = is_unheated(celsius, hours), is_heated(celsius, hours)
    if not (names := _cure_columns(data)) or not (in_room | in_oven).any():
        return None
    # Words such as "Steam" are held, so only the figures that were tested with them will do.
    words = data.X.select_dtypes(exclude="number").fillna("")
    alike = (words == words.iloc[stock.row]).all(axis=1).to_numpy()
    in_oven &= alike
    if age is not None and (in_oven & (hours <= 24 * age)).any():
        in_oven &= hours <= 24 * age  # heat after the test does a specimen no good
    tested = data.X[names].assign(celsius_=celsius, is_own_=stock.rows)
    cures = [_room(tested[in_room & alike], names, limits), _ovens(data, in_oven, names, limits)]
    return pd.concat(cures, ignore_index=True).astype(float)


def _figures(recipe: Recipe, X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    known, blank = recipe.contents(X).known, np.full(len(X), np.nan)
    return known.get("curing_temp", blank), known.get("curing_time", blank)


def _room(tested: pd.DataFrame, names: list[str], limits: Limits) -> pd.DataFrame:
    """One room, written as the table writes it: a lab does not get to choose its climate."""
    tested = tested.assign(
        fits_=limits.within(tested[names]), usual_=-(tested["celsius_"] - LAB_ROOM_C).abs()
    )
    scores = tested.groupby(names, dropna=False).agg(
        fits=("fits_", "all"),
        own=("is_own_", "sum"),
        count=("is_own_", "size"),
        usual=("usual_", "max"),
    )
    room = scores.sort_values(list(scores), ascending=False).index.to_frame(index=False).head(1)
    # The user's own room may be a little warmer or cooler than the tested one.
    first = names[0]
    if len(room) and first in limits.ranges and tested[first].equals(tested["celsius_"]):
        own = room[first].clip(*limits.ranges[first])
        room[first] = own.where(own <= WARMEST_ROOM_C, room[first])
    return room[limits.within(room)]


def _ovens(data: Dataset, rows: np.ndarray, names: list[str], limits: Limits) -> pd.DataFrame:
    """Round settings between the tested ovens, with the times that were tested about as hot."""
    tested = data.X[names][rows].dropna().round(2)
    if tested.empty:
        return tested
    stops = []
    for name, values in tested.items():
        low, high = limits.ranges.get(name, (-np.inf, np.inf))
        found = weighable(data.columns[name], values.to_numpy(), low, high)
        found = np.union1d(found, values if values.nunique() <= FEW else [])
        stops.append(found[(found >= values.min()) & (found <= values.max())])
    if len(names) == 1:
        ovens = pd.DataFrame({names[0]: stops[0]})
        return ovens[limits.within(ovens)]
    spans = tested.groupby(names[0])[names[1]].agg(["min", "max"])
    pairs = []
    for temperature in stops[0]:
        ends = np.array([np.interp(temperature, spans.index, spans[end]) for end in spans])
        if temperature not in spans.index:
            ends = np.where(ends < 5, ends.round(1), ends.round())
        between = stops[1][(stops[1] > ends[0]) & (stops[1] < ends[1])]
        pairs += [(temperature, time) for time in np.union1d(ends, between)]
    ovens = pd.DataFrame(pairs, columns=names)
    return ovens[limits.within(ovens)]
