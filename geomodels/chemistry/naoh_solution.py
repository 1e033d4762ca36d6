"""Sodium hydroxide solution: its density, and its solids at a given molarity."""

import numpy as np
from numpy.typing import ArrayLike

MOLAR_MASS = {
    "naoh": 39.997,
    "koh": 56.106,
    "na2o": 61.979,
    "k2o": 94.196,
    "sio2": 60.084,
    "al2o3": 101.961,
    "h2o": 18.015,
}
NA2O_IN_NAOH = MOLAR_MASS["na2o"] / (2 * MOLAR_MASS["naoh"])
K2O_IN_KOH = MOLAR_MASS["k2o"] / (2 * MOLAR_MASS["koh"])

_ROOM_C = 20.0
_WATER_KG_M3 = 998.204
_LALIBERTE = (
    319.020509469838,
    528.592358475315,
    -0.102197896602724,
    0.000350420706415566,
    765.970470238438,
)
_SATURATED = 0.53  # about the most that water dissolves at room temperature: 20 mol/L


def naoh_density(fraction: ArrayLike) -> np.ndarray:
    """Density at 20 °C, kg/m³, of a solution with this mass fraction of NaOH.

    The correlation is Laliberte's (2009, J. Chem. Eng. Data 54, 1725), fitted up to 0.503.
    """
    w = np.asarray(fraction, float)
    c0, c1, c2, c3, c4 = _LALIBERTE
    apparent_volume = (w + c2 + c3 * _ROOM_C) / ((c0 * w + c1) * np.exp(1e-6 * (_ROOM_C + c4) ** 2))
    return 1 / ((1 - w) / _WATER_KG_M3 + w * apparent_volume)


def naoh_molarity(fraction: ArrayLike) -> np.ndarray:
    """Mol/L of a solution with this mass fraction of NaOH."""
    return np.asarray(fraction, float) * naoh_density(fraction) / MOLAR_MASS["naoh"]


_FRACTIONS = np.linspace(0, _SATURATED, 1061)
_MOLARITIES = naoh_molarity(_FRACTIONS)


def naoh_fraction(molarity: ArrayLike) -> np.ndarray:
    """Kg of NaOH in a kg of solution; NaN where no such solution exists.

    A litre of 14 M solution weighs 1.42 kg, so it is 39% solids and not 56%.
    """
    moles = np.asarray(molarity, float)
    return np.interp(moles, _MOLARITIES, _FRACTIONS, left=np.nan, right=np.nan)
