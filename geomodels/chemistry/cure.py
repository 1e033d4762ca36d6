"""How a mix is cured: in the room, or after a rest in an oven."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from geomodels.errors import InputError

ROOM_C = 25.0  # what "ambient" is taken to mean
WARMEST_ROOM_C = 32.0  # anything warmer takes an oven
COLDEST_ROOM_C = 1.0  # tables write 0 °C for 0 h to mean "no oven"
HOTTEST_OVEN_C = 1200.0


@dataclass(frozen=True)
class Cure:
    """A rest, then a temperature for a time.

    Parameters
    ----------
    celsius : float
        Of the oven, or up to 32 °C of the room.
    hours : float
        In the oven. A room has none, and an oven always has some.
    rest : float
        Hours at room temperature before the oven.

    Examples
    --------
    >>> print(Cure(75, hours=24, rest=24))
    24 h at room temperature, then 75 °C for 24 h
    """

    celsius: float = ROOM_C
    hours: float = 0.0
    rest: float = 0.0

    def __post_init__(self) -> None:
        if not -60 <= self.celsius <= HOTTEST_OVEN_C:
            raise InputError(f"No mix is cured at {self.celsius:g} °C.")
        if not (0 <= self.hours < math.inf and 0 <= self.rest < math.inf):
            raise InputError("The rest and the time in the oven must be 0 h or more.")
        if self.is_heated and not self.hours:
            raise InputError(f"An oven at {self.celsius:g} °C needs a time of more than 0 h.")
        if not self.is_heated and (self.hours or self.rest):
            raise InputError(f"{self.celsius:g} °C is a room, which has no oven time and no rest.")

    @classmethod
    def as_tabled(cls, celsius: float, hours: float, rest: float = 0.0) -> "Cure":
        """The cure that a table's figures mean: they give a room a time, or an oven 0 h."""
        if is_heated(celsius, hours):
            return cls(celsius, hours, 0.0 if math.isnan(rest) else rest)
        is_placeholder = hours == 0 and not COLDEST_ROOM_C <= celsius <= WARMEST_ROOM_C
        return cls(ROOM_C if is_placeholder else celsius)

    @property
    def is_heated(self) -> bool:
        return self.celsius > WARMEST_ROOM_C

    def __str__(self) -> str:
        if not self.is_heated:
            return f"{self.celsius:g} °C, with no oven"
        rest = f"{self.rest:g} h at room temperature, then " if self.rest else ""
        return f"{rest}{self.celsius:g} °C for {self.hours:g} h"


def is_heated(celsius: ArrayLike, hours: ArrayLike) -> np.ndarray:
    """Which of these figures mean an oven. A blank time does not rule one out."""
    return np.greater(celsius, WARMEST_ROOM_C) & np.not_equal(hours, 0)


def is_unheated(celsius: ArrayLike, hours: ArrayLike) -> np.ndarray:
    """Which of these figures mean a room. With a blank, they may mean neither."""
    return np.less_equal(celsius, WARMEST_ROOM_C) | np.equal(hours, 0)


def is_idle_oven(celsius: ArrayLike, hours: ArrayLike) -> np.ndarray:
    """Which are an oven for 0 h: a model would credit a heat that the mix never gets."""
    return np.greater(celsius, WARMEST_ROOM_C) & np.equal(hours, 0)


def curing_co2(celsius: np.ndarray, hours: np.ndarray) -> np.ndarray:
    """Kg of CO₂ to keep a cubic metre in an oven (Völker et al. 2022). A room costs none."""
    return np.where(is_unheated(celsius, hours), 0.0, (0.6417 * celsius - 16.0417) * hours / 24)
