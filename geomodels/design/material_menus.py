"""A material's tested sets of properties as one input, so that no slider blends two of them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from geomodels.columns.schema import Column
from geomodels.datasets.dataset import Dataset
from geomodels.design import tested_sets
from geomodels.design.term_views import TERM

MOST_CHOICES = 40
UNTESTED = "As saved, and never tested"


class Menu:
    """One `MaterialSet`. Its values are the set's labels, in the units in force when it is made."""

    def __init__(self, data: Dataset, material: tested_sets.MaterialSet) -> None:
        self._X, self._set = data.X, material
        self.headers = list(material.columns)
        self.name = f"{TERM}set/{self.headers[0]}"
        self.column = Column(self.name, "material_source", "", f"{material.title}, as tested")
        self._labels = np.array([*material.labels, UNTESTED], object)
        is_optional = material.amount and data.columns[material.amount].family == "admixture"
        self._amount = material.amount if is_optional else None

    def choices(self, start: pd.DataFrame) -> np.ndarray:
        """The most tested sets, and that of ``start``. Only an admixture may be left out."""
        offered = self._labels[:-1][~self._set.is_absent | bool(self._amount)][:MOST_CHOICES]
        return pd.unique(np.append(offered, self.read(start)))

    def read(self, rows: pd.DataFrame) -> np.ndarray:
        return self._labels[self._positions(rows)]

    def write(
        self, rows: dict[str, np.ndarray], was_set: dict[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        """The columns that change with the menu, or with the amount of its material."""
        count = len(rows[self.name])
        is_chosen = was_set.get(self.name, np.zeros(count, bool))
        position = self._by_label.get_indexer(pd.Index(rows[self.name], object))
        written = {}
        if self._amount:
            amounts, absent = rows[self._amount], self._set.is_absent
            is_dosed = was_set.get(self._amount, np.zeros(count, bool))
            usual = np.where(amounts > 0, amounts, self._usual_amounts[position])
            usual = np.where(absent[position], 0.0, usual)
            written[self._amount] = np.where(is_chosen & ~is_dosed, usual, amounts)
            # None of a fibre has no length, and some of one must be of some kind.
            is_at_odds = is_dosed & absent.any() & (absent[position] == (amounts > 0))
            fitting = np.where(amounts > 0, absent.argmin(), absent.argmax())
            position, is_chosen = np.where(is_at_odds, fitting, position), is_chosen | is_at_odds
        is_chosen = is_chosen & (position >= 0)
        for name, values in self._set.combinations.items():
            written[name] = np.where(is_chosen, values.to_numpy()[position], rows[name])
        return written | {self.name: self._labels[position]}

    def _positions(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's place among the tested sets, or -1."""
        return np.array([self._places.get(key, -1) for key in self._keys(rows)], int)

    def _keys(self, rows: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
        """Each row's values, with None for a blank, since NaN equals nothing."""
        columns = (rows[name].to_numpy() for name in self.headers)
        return zip(
            *(np.where(pd.isna(each), np.array(None), each) for each in columns), strict=True
        )

    @cached_property
    def _places(self) -> dict[tuple[Any, ...], int]:
        return {key: place for place, key in enumerate(self._keys(self._set.combinations))}

    @cached_property
    def _by_label(self) -> pd.Index:
        return pd.Index(self._labels[:-1], object)

    @cached_property
    def _usual_amounts(self) -> np.ndarray:
        amounts = self._X[self._amount].groupby(self._positions(self._X)).median()
        return amounts.fillna(0).to_numpy()


def described_together(data: Dataset) -> list[tested_sets.MaterialSet]:
    """The sets that need a menu. One property alone, such as a fineness, keeps its slider."""
    return [material for material in tested_sets.tested_sets(data) if len(material.columns) > 1]
