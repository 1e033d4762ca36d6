"""Curing that a table gives only in words, such as "Ambient", "Oven" or "60C 24h"."""

import re

import numpy as np
import pandas as pd

from geomodels.chemistry.cure import ROOM_C, WARMEST_ROOM_C

_HEATED = re.compile(r"(?<!no )\b(oven|steam|heat(?:ed)?|hot|thermal)\b", re.I)
_CELSIUS = re.compile(r"(\d+(?:\.\d+)?)\s*(?:°\s*C?|℃|C\b)", re.I)
_TIME = re.compile(r"(\d+(?:\.\d+)?)\s*(h|d)(?:rs?|ours?|ays?)?\b", re.I)


def regime_column(X: pd.DataFrame) -> str | None:
    """The text column that says how mixes were cured, if it names any heat."""
    for name, column in X.select_dtypes(exclude="number").items():
        texts = " / ".join(map(str, column.dropna().unique()))
        is_curing = re.search(r"\bcur(e|ing)|regime", str(name), re.I)
        if _HEATED.search(texts) or (is_curing and _CELSIUS.search(texts)):
            return str(name)
    return None


def read_regimes(texts: pd.Series, oven: float, hours: float) -> np.ndarray:
    """Each mix's °C and hours of heat. ``oven`` and ``hours`` stand in for missing figures."""

    def read(text: str) -> tuple[float, float]:
        usual = oven if _HEATED.search(text) else ROOM_C
        celsius = max(map(float, _CELSIUS.findall(text)), default=usual)
        if celsius <= WARMEST_ROOM_C:
            return celsius, 0.0
        time = _TIME.search(text)
        return celsius, float(time[1]) * (24 if time[2] in "dD" else 1) if time else hours

    known = {text: read(str(text)) for text in texts.fillna("").unique()}
    return np.array([known[text] for text in texts.fillna("")]).reshape(-1, 2).T
