"""What a table's columns, words and statements together say of each mix's cure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from geomodels.chemistry.cure import COLDEST_ROOM_C, ROOM_C, WARMEST_ROOM_C, Cure
from geomodels.chemistry.curing_text import HEATED, read_regimes, regime_column
from geomodels.chemistry.mass_balance import Stated
from geomodels.columns.schema import Columns, find
from geomodels.columns.units import convert

ASSUMED_OVEN_C = 60.0
ASSUMED_OVEN_H = 24.0


class Cures(NamedTuple):
    """The cures of some mixes. ``celsius`` is NaN where nothing says how a mix was cured."""

    celsius: np.ndarray
    hours: np.ndarray  # at that temperature; for a room, NaN or 0 unless the table gives a time
    rest: np.ndarray

    @classmethod
    def of(cls, cures: Sequence[Cure | None]) -> "Cures":
        figures = [
            (cure.celsius, cure.hours, cure.rest) if cure else [np.nan] * 3 for cure in cures
        ]
        return cls(*np.array(figures, float).reshape(-1, 3).T)

    @property
    def in_room(self) -> np.ndarray:
        return self.celsius <= WARMEST_ROOM_C

    @property
    def in_oven(self) -> np.ndarray:
        return self.celsius > WARMEST_ROOM_C

    @property
    def is_idle(self) -> np.ndarray:
        """An oven for 0 h: a model would credit a heat that the mix never gets."""
        return self.in_oven & (self.hours == 0)

    @property
    def co2(self) -> np.ndarray:
        """Kg of CO₂ to keep a cubic metre in its oven (Völker et al. 2022). A room costs none."""
        return np.where(self.in_room, 0.0, (0.6417 * self.celsius - 16.0417) * self.hours / 24)

    def differ_from(self, other: "Cures") -> np.ndarray:
        """Which of these are known, and are not the ``other``. Only an oven has a time and rest."""
        celsius, hours, rest = (
            ~np.isclose(np.nan_to_num(own), np.nan_to_num(theirs), atol=0.01)
            for own, theirs in zip(self, other, strict=True)
        )
        return np.isfinite(self.celsius) & (celsius | (self.in_oven & (hours | rest)))

    def one(self, row: int) -> Cure | None:
        celsius, hours, rest = (float(values[row]) for values in self)
        if np.isnan(celsius):
            return None
        return (
            Cure(celsius, hours, float(np.nan_to_num(rest))) if self.in_oven[row] else Cure(celsius)
        )


class CureColumns:
    """Reads cures as one table writes them.

    Tables have many ways to write "no oven": 0 °C, a blank, or the oven's temperature for 0 h.
    Each is a room only in a table whose tested mixes use it.

    Attributes
    ----------
    temperature, time, rest, words : str or None
        The headers that hold each.
    assumed : dict
        Figures that an oven needs and nothing gives, under the keys that would state them.
    is_known : bool
        Whether any tested mix has a known cure.
    """

    def __init__(self, X: pd.DataFrame, columns: Columns, stated: Stated) -> None:
        self._columns, self._stated = columns, stated
        self.temperature, self.time, self.rest = (
            find(columns, key) for key in ("curing_temp", "curing_time", "rest_time")
        )
        self.words = regime_column(X)
        celsius, hours, _, is_heated = self._as_written(X)
        ovens = np.where(np.isnan(celsius) & is_heated, ASSUMED_OVEN_C, celsius)
        self._idle_ovens = np.unique(ovens[(ovens > WARMEST_ROOM_C) & (hours == 0)])
        has_room = ((celsius <= WARMEST_ROOM_C) | (hours == 0)).any()
        self._blanks_are_rooms = bool(self.temperature and self.time and not has_room)
        self.assumed: dict[str, float] = {}
        if (is_heated & np.isnan(celsius) & (hours != 0)).any():
            self.assumed["curing_temp"] = ASSUMED_OVEN_C
        tested = self.read(X)
        if (tested.in_oven & np.isnan(hours)).any():
            self.assumed["curing_time"] = ASSUMED_OVEN_H
        self._tested = X
        self._rooms = X[tested.in_room].assign(celsius_=tested.celsius[tested.in_room])
        self.is_known = bool(np.isfinite(tested.celsius).any())
        self.has_oven = bool(tested.in_oven.any())
        self.remarks = [f"Curing is read from the words under {self.words}"] if self.words else []
        if self._blanks_are_rooms and (np.isnan(celsius) & np.isnan(hours)).any():
            self.remarks.append("A mix with no curing temperature or time is cured in the room")

    def read(self, mixes: pd.DataFrame) -> Cures:
        celsius, hours, rest, is_heated = self._as_written(mixes)
        celsius = np.where(np.isnan(celsius) & is_heated, ASSUMED_OVEN_C, celsius)
        is_blank = np.isnan(celsius)
        means_room = (hours == 0) & np.isin(celsius, self._idle_ovens)
        means_room |= (celsius >= 0) & (celsius < COLDEST_ROOM_C) & ~(hours > 0)
        means_room |= is_blank & (hours == 0) & bool(self.temperature)
        means_room |= is_blank & np.isnan(hours) & self._blanks_are_rooms
        means_room |= is_blank & bool(self.words)
        celsius = np.where(means_room, ROOM_C, celsius)
        hours = np.where(np.isnan(hours) & (celsius > WARMEST_ROOM_C), ASSUMED_OVEN_H, hours)
        return Cures(celsius, hours, rest)

    def write(self, cures: Cures, like: pd.DataFrame) -> pd.DataFrame:
        """``like`` with these cures, where they are known and are not its own already.

        A room is written as a tested one like it was.
        """
        columns = {}
        headers = (self.temperature, self.time, self.rest)
        for name, unit, figures in zip(headers, ("°C", "h", "h"), cures, strict=True):
            if name:
                columns[name] = convert(figures, unit, self._columns[name].unit or unit).copy()
        for _, room in self._rooms.drop_duplicates("celsius_").iterrows():
            for name, values in columns.items():
                values[cures.celsius == room["celsius_"]] = room[name]
        if self.words:
            columns[self.words] = self._words_for(cures, like)
        is_new = cures.differ_from(self.read(like))
        return like.assign(**{n: like[n].mask(is_new, values) for n, values in columns.items()})

    def _words_for(self, cures: Cures, like: pd.DataFrame) -> np.ndarray:
        """Those of the nearest tested cure; but "Steam" stays, if it suits and gives no figures."""
        tested, own = self.read(self._tested), like[self.words]
        gaps = np.abs(np.nan_to_num(np.array(cures)[:, :, None] - np.array(tested)[:, None]))
        gaps = np.where(cures.in_oven[:, None] == tested.in_oven, gaps.sum(axis=0), np.inf)
        nearest = self._tested[self.words].to_numpy()[gaps.argmin(axis=1)]
        has_figures = np.isfinite(read_regimes(own)[1:]).any(axis=0)
        return np.where((self.read(like).in_oven == cures.in_oven) & ~has_figures, own, nearest)

    def _as_written(self, mixes: pd.DataFrame) -> tuple[np.ndarray, ...]:
        """°C, hours, rest and whether heat is named: by columns, else words, else statements."""
        blank = np.full(len(mixes), np.nan)
        named, *worded = read_regimes(mixes[self.words]) if self.words else [blank] * 4
        is_heated = named == 1
        if self.time and not self.words and not self.temperature:
            is_heated = np.full(len(mixes), bool(HEATED.search(self.time)))
        celsius, hours, rest = (
            np.where(np.isnan(given := self._column(mixes, name, unit, blank)), said, given)
            for name, unit, said in zip(
                (self.temperature, self.time, self.rest), ("°C", "h", "h"), worded, strict=True
            )
        )
        # A stated oven is not for the mixes whose words name no heat.
        takes_oven = np.isnan(celsius) & (is_heated | (not self.words))
        celsius = np.where(takes_oven, self._stated.get("curing_temp", np.nan), celsius)
        takes_time = np.isnan(hours) & ~(celsius <= WARMEST_ROOM_C) & (is_heated | (celsius > 0))
        hours = np.where(takes_time, self._stated.get("curing_time", np.nan), hours)
        rest = np.where(np.isnan(rest), self._stated.get("rest_time", np.nan), rest)
        return celsius, hours, rest, is_heated

    def _column(
        self, mixes: pd.DataFrame, name: str | None, unit: str, blank: np.ndarray
    ) -> np.ndarray:
        if name is None:
            return blank
        return convert(mixes[name].to_numpy(float), self._columns[name].unit or unit, unit)
