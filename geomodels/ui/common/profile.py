"""A mix's predictions and curves as the browser draws them: plain values, in the user's units."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import ref

import numpy as np
import pandas as pd

from geomodels.columns import display_units
from geomodels.columns.display_units import System
from geomodels.columns.properties import Property
from geomodels.columns.schema import Column
from geomodels.design.curves import Curve, Paths, slider_paths
from geomodels.design.shared_sliders import BAND, as_read_by, heading_of
from geomodels.design.slider_controls import shown_value
from geomodels.design.slider_space import MixSpace
from geomodels.models.base import Regressor
from geomodels.ui.common.slider_moves import take_moves


@dataclass(frozen=True, eq=False)
class Profile:
    """``mix`` as the active ``model`` sees it, and as ``others``, of other properties, do."""

    space: MixSpace
    mix: pd.DataFrame
    model: Regressor
    others: Sequence[Regressor] = ()
    units: System = field(default_factory=display_units.system)

    def headline(self) -> dict[str, Any]:
        noun = self.model.data_.target.noun
        active = self._property(self.model, self._drawn().at_mix, f"Predicted {noun}")
        only_mix = Paths([], self.mix).and_at(self.mix)
        others = [self._property(model, _along(model, only_mix)[0]) for model in self.others]
        return {"property": active, "now": active["now"], "band": BAND, "others": others}

    def curves(self) -> dict[str, dict[str, list]]:
        """Each numeric input's curve through the mix. They are shared: never change them."""
        return self._drawn().curves

    def _drawn(self) -> "_Drawing":
        """A drag has mostly asked for it already when its release does, or is still asking."""
        values = tuple(map(repr, self.mix.to_numpy(object)[0]))
        slot = _slot(ref(self.model), self.model.validation_, self.space, self.units, values)
        with slot.lock:
            slot.drawing = slot.drawing or self._draw()
        return slot.drawing

    def _draw(self) -> "_Drawing":
        *curves, at_mix = _along(self.model, slider_paths(self.space, self.mix).and_at(self.mix))
        points = {
            name: _points(curve, self.space.columns[name], self.model.data_.target)
            for name, curve in zip(self.space.stops, curves, strict=True)
            if name in self.space.numeric
        }
        return _Drawing(points, at_mix)

    def answer(self, asked: dict[str, Any]) -> dict[str, Any]:
        """For a drag that has got to the ``values`` asked: the curves, and what has moved too.

        If it names the slider as ``along``, also each other property's curve along that one.
        """
        with display_units.shown_in(self.units):
            mix, _ = take_moves(self.space, self.mix, asked.get("values"))
            as_saved = self.space.mix(self.space.stored(mix))
            curves = replace(self, mix=as_saved).curves()
            inputs = [
                {"name": name, "value": shown_value(self.space, mix, name)} | curves.get(name, {})
                for name in self.space.stops
            ]
            others = self._others_along(mix, asked.get("along"))
            return {"inputs": inputs, "following": following(self.space, mix), "others": others}

    def _others_along(self, mix: pd.DataFrame, name: Any) -> list[dict[str, list]]:
        if not self.others or name not in self.space.numeric:
            return []
        paths = Paths.of(self.space, mix, [{name: self.space.stops[name].tolist()}])
        column = self.space.columns[name]
        return [_points(_along(m, paths)[0], column, m.data_.target) for m in self.others]

    def _property(self, model: Regressor, found: Curve, words: str | None = None) -> dict[str, Any]:
        figures = {"predicted": found.strength, "low": found.low, "high": found.high}
        now = {name: float(model.data_.target.shown(value[0])) for name, value in figures.items()}
        heading = heading_of(model, self.space, self.mix, words)
        return heading | {"now": now | {"far": bool(found.far[0])}}


class _Drawing(NamedTuple):
    curves: dict[str, dict[str, list]]
    at_mix: Curve


@dataclass
class _Slot:
    drawing: _Drawing | None = None
    lock: Any = field(default_factory=threading.Lock)


@lru_cache(maxsize=64)
def _slot(*_what_a_drawing_depends_on: Hashable) -> _Slot:
    return _Slot()


def following(space: MixSpace, mix: pd.DataFrame) -> str:
    """The line under the sliders, of what is not set by one."""
    values = {name: tidied(space.columns[name], mix[name].item()) for name in space.following}
    phrases = [space.phrase(name, value) for name, value in values.items() if pd.notna(value)]
    return f"In this mix: {' · '.join(phrases)}" if phrases else ""


def tidied(column: Column, value: Any) -> Any:
    """A value that was worked out, such that it is shown with four figures."""
    return value if isinstance(value, str) else column.stored(float(f"{column.shown(value):.4g}"))


def _along(model: Regressor, paths: Paths) -> list[Curve]:
    return replace(paths, mixes=as_read_by(model, paths.mixes)).curves(model)


def _points(curve: Curve, column: Column, target: Property) -> dict[str, list]:
    """Those at which a mix can be made."""
    is_made = np.isfinite(curve.strength)
    lines = {"predicted": curve.strength, "low": curve.low, "high": curve.high}
    return {
        "x": column.shown(curve.x[is_made]).tolist(),
        "far": curve.far[is_made].tolist(),
        **{
            name: np.round(target.shown(values[is_made]), target.decimals + 3).tolist()
            for name, values in lines.items()
        },
    }
