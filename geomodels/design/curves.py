"""How predicted strength responds to one input, or to two, with the rest held."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from geomodels.design.slider_space import FAULT, Change, MixSpace, space_of
from geomodels.models.base import Regressor
from geomodels.models.conformal import BAND_LEVEL

SLIDER_POINTS = 700  # for all sliders together, so that a wide table is as quick as a narrow one
MANY_RESULTS = 5000  # beyond which each point costs about twice as much, and half are drawn
WIDEST_BAND = 2.0  # times that of the nearest tested mix; a wider one is the model's own doubt


@dataclass(frozen=True, eq=False)
class Curve:
    """The prediction and its 90% band along ``x``.

    ``far`` marks what no tested mix supports. Where no mix can be made the figures are NaN, and
    ``why`` has the reason.
    """

    x: np.ndarray
    strength: np.ndarray
    low: np.ndarray
    high: np.ndarray
    far: np.ndarray
    why: np.ndarray


@dataclass(frozen=True, eq=False)
class Paths:
    """The mixes along some curves. Any number of models can then be asked about them."""

    grids: list[np.ndarray]
    mixes: pd.DataFrame

    @classmethod
    def of(cls, space: MixSpace, mix: pd.DataFrame, changes: Sequence[Change]) -> "Paths":
        """A path for each change, along the first input that it names."""
        grids = [np.asarray(next(iter(change.values()))) for change in changes]
        return cls(grids, space.vary(mix, changes) if changes else mix)

    def and_at(self, mix: pd.DataFrame) -> "Paths":
        """With a last path that is only ``mix``, which saves asking the model a second time."""
        own = mix.assign(**{FAULT: pd.Series("", mix.index, object)})
        mixes = pd.concat([self.mixes, own], ignore_index=True) if self.grids else own
        return Paths([*self.grids, np.zeros(1)], mixes)

    def curves(self, model: Regressor) -> list[Curve]:
        if not self.grids:
            return []
        ends = np.cumsum([len(grid) for grid in self.grids])[:-1]
        assessed = assess(model, self.mixes).assign(why=self.mixes[FAULT].to_numpy())
        parts = [np.split(column.to_numpy(), ends) for _, column in assessed.items()]
        return [Curve(*fields) for fields in zip(self.grids, *parts, strict=True)]


def assess(model: Regressor, mixes: pd.DataFrame) -> pd.DataFrame:
    """``strength``, ``low``, ``high`` and ``far`` for each mix; NaN for one that cannot be made."""
    (strength, low, high), remoteness = band_and_remoteness(model, mixes)
    return pd.DataFrame({"strength": strength, "low": low, "high": high, "far": remoteness > 1})


def band_and_remoteness(model: Regressor, mixes: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Three rows, of predictions and their bands' ends; and a figure that is above 1 if far.

    A mix is far if it lies outside the tested region, or if its band is much wider than that of
    the nearest tested mix and than a new mix ordinarily needs.
    """
    data, support = model.data_, space_of(model.data_).support
    is_made = (mixes[FAULT] == "").to_numpy() if FAULT in mixes else np.ones(len(mixes), bool)
    figures, remoteness = np.full((3, len(mixes)), np.nan), np.full(len(mixes), np.inf)
    if count := is_made.sum():
        made = mixes.loc[is_made, list(data.X)]
        distance, rows = support.locate(made)
        nearest, nearest_of = np.unique(rows, return_inverse=True)
        band = np.array(model.predict_band(pd.concat([made, data.X.iloc[nearest]])))
        width = band[2] - band[1]
        usual = np.maximum(width[count:][nearest_of], _least_usual_width(model))
        figures[:, is_made] = band[:, :count]
        with np.errstate(all="ignore"):  # results that are all the same have a band of no width
            doubt = width[:count] / (WIDEST_BAND * usual)
        remoteness[is_made] = np.fmax(distance, doubt)
    return figures, remoteness


def _least_usual_width(model: Regressor) -> float:
    """The band at a tested mix can be too narrow to judge others by.

    A large table pins it down, and a slump's may end at zero. So it counts as no narrower than
    held-out mixes needed, up to where twice that would span half of the results' own range.
    """
    results, held_out = model.data_.y.to_numpy(), model.validation_
    least = 0.1 * float(np.std(results))
    if held_out is None or held_out.is_of_the_mean:
        return least
    needed = 2 * np.quantile(np.abs(held_out.errors), BAND_LEVEL)
    scatter = np.ptp(np.quantile(results, [(1 - BAND_LEVEL) / 2, (1 + BAND_LEVEL) / 2]))
    return max(least, float(min(needed, scatter / 2 / WIDEST_BAND)))


def slider_paths(space: MixSpace, mix: pd.DataFrame) -> Paths:
    """A path through ``mix`` for each of ``space.stops``, in their order."""
    points = SLIDER_POINTS if len(space.data) <= MANY_RESULTS else SLIDER_POINTS // 2
    each = max(9, points // max(1, len(space.stops)))
    grids = dict(space.stops)
    for name in space.numeric:
        stops = space.stops[name]
        kept = stops[np.linspace(0, len(stops) - 1, min(each, len(stops))).round().astype(int)]
        grids[name] = np.union1d(kept, [] if np.isnan(own := mix[name].item()) else [own])
    return Paths.of(space, mix, [{name: grid} for name, grid in grids.items()])


def slider_curves(model: Regressor, space: MixSpace, mix: pd.DataFrame) -> dict[str, Curve]:
    """Each settable input's curve through ``mix``, all from one call of the model."""
    return dict(zip(space.stops, slider_paths(space, mix).curves(model), strict=True))


def response_curves(
    model: Regressor,
    space: MixSpace,
    mix: pd.DataFrame,
    x: str,
    by: str | None,
    levels: Sequence[Any],
) -> list[Curve]:
    """The prediction against ``x``: a curve for each level of ``by``, or one curve without it."""
    stops = space.stops[x]
    grid = np.union1d(stops, (stops[1:] + stops[:-1]) / 2)
    held = [{by: [level] * len(grid)} for level in levels] if by else [{}]
    return Paths.of(space, mix, [{x: grid, **level} for level in held]).curves(model)


def response_surface(
    model: Regressor, space: MixSpace, mix: pd.DataFrame, x: str, y: str
) -> tuple[np.ndarray, list[Curve]]:
    """Values of ``y``, and at each of them a curve along ``x``."""
    stops = space.stops
    rows: list[Change] = [{x: stops[x], y: [level] * len(stops[x])} for level in stops[y]]
    return stops[y], Paths.of(space, mix, rows).curves(model)
