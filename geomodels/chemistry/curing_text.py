"""Curing that a table gives in words, such as "Ambient", "Oven" or "24 h rest, then 60C 6h"."""

import re
from math import nan

import numpy as np
import pandas as pd

from geomodels.columns.units import convert

HEATED = re.compile(r"(?<!no )(?<![a-z])(oven|steam|heat(?:ed|ing)?|hot|thermal)(?![a-z])", re.I)
_TEMPERATURE = re.compile(r"(\d+(?:\.\d+)?)\s*(?:°\s*([CF]?)|(℃|℉|[CF]\b))", re.I)
_TIME = re.compile(r"(\d+(?:\.\d+)?)\s*(h|d|min)(?:rs?|ours?|ays?|s|utes?)?\b", re.I)
_STAGES = re.compile(r"\bthen\b|\bfollowed by\b|\bafter\b|[;+→]|->|,(?=.*\d.*°)", re.I)
_WAITING = re.compile(r"rest|delay|pre-?cur|ambient|room|\bRT\b", re.I)
_HOURS_IN = {"h": 1.0, "d": 24.0, "min": 1 / 60}


def regime_column(X: pd.DataFrame) -> str | None:
    """The text column that says how mixes were cured, if it names any heat."""
    for name, column in X.select_dtypes(exclude="number").items():
        texts = " / ".join(map(str, column.dropna().unique()))
        is_curing = re.search(r"\bcur(e|ing)|regime", str(name), re.I)
        if HEATED.search(texts) or (is_curing and _TEMPERATURE.search(texts)):
            return str(name)
    return None


def read_regimes(texts: pd.Series) -> np.ndarray:
    """For each mix: whether its words name heat, its °C, its hours of that, and its rest before.

    A figure that the words do not give is NaN.
    """
    known = {text: _read(str(text)) for text in texts.fillna("").unique()}
    return np.array([known[text] for text in texts.fillna("")], float).reshape(-1, 4).T


def _read(text: str) -> tuple[bool, float, float, float]:
    stages = _STAGES.split(text)
    hottest = max(stages, key=lambda stage: _celsius(stage) if _celsius(stage) > 0 else 0)
    if np.isnan(_celsius(hottest)):
        hottest = next((stage for stage in stages if HEATED.search(stage)), hottest)
    earlier = stages[: stages.index(hottest)]
    if re.search(r"\bafter\b", text, re.I):
        earlier = stages[stages.index(hottest) + 1 :]
    waits = [stage for stage in earlier if _WAITING.search(stage) or _celsius(stage) > 0]
    hours = _hours(hottest)
    if np.isnan(hours):  # "Oven 80 °C; 24 h"
        hours = _hours(" ".join(s for s in stages if s not in waits and not _WAITING.search(s)))
    return bool(HEATED.search(text)), _celsius(hottest), hours, _hours(" ".join(waits))


def _celsius(text: str) -> float:
    found = [
        convert(float(figure), "°F", "°C")
        if (first or second) in ("F", "f", "℉")
        else float(figure)
        for figure, first, second in _TEMPERATURE.findall(text)
    ]
    return round(max(found, default=nan), 1)


def _hours(text: str) -> float:
    """The time that follows the temperature, or else the first."""
    temperature = _TEMPERATURE.search(text)
    time = _TIME.search(text, temperature.end() if temperature else 0) or _TIME.search(text)
    return float(time[1]) * _HOURS_IN[time[2].lower()] if time else nan
