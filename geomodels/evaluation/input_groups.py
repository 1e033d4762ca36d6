"""The input groups of Ramujee et al. (2024), and their five combinations, for any table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from geomodels.chemistry.proportions import derive
from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.schema import Column
from geomodels.datasets.dataset import Dataset
from geomodels.evaluation.rivals import load_library
from geomodels.models.encoding import Encoder

TOP = 12
ROWS_A_TREE = 2000
GROUPS = {
    "G1": "Well-known factors",
    "G2": "Composition",
    "G3": "Ratios",
    "G4": f"The top {TOP}",
}
AS_GIVEN = "All inputs"
COMBINATIONS = ("G1", "G1 + G2", "G1 + G3", "G1 + G2 + G3", "G4")


@dataclass(frozen=True)
class InputGroups:
    """A dataset widened by the ratios that follow from it, and the headers in G1, G2 and G3."""

    data: Dataset
    members: dict[str, list[str]]

    @classmethod
    def of(cls, data: Dataset) -> "InputGroups":
        wide = _with_ratios(data)
        group = {name: _group(column) for name, column in wide.columns.items()}
        return cls(
            wide, {g: [name for name in group if group[name] == g] for g in ("G1", "G2", "G3")}
        )

    def union(self, combination: str = "G1 + G2 + G3") -> list[str]:
        return [name for group in combination.split(" + ") for name in self.members[group]]

    def width(self, combination: str) -> int:
        """How many inputs a combination has."""
        return min(TOP, len(self.union())) if combination == "G4" else len(self.union(combination))

    def distinct_combinations(self) -> list[str]:
        """The combinations that are neither empty nor the same as an earlier one."""
        first: dict[tuple[str, ...], str] = {}
        for combination in COMBINATIONS[:-1]:
            first.setdefault(tuple(self.union(combination)), combination)
        first.pop((), None)
        return [*first.values(), *(["G4"] if len(self.union()) > TOP else [])]

    def inputs(self, combination: str, rows: np.ndarray) -> list[str]:
        """A combination's headers. G4 is chosen from ``rows`` alone, which must not be held out."""
        if combination != "G4":
            return self.union(combination)
        top = set(self.importance(rows).index[:TOP])
        return [name for name in self.union() if name in top]

    def importance(self, rows: np.ndarray) -> pd.DataFrame:
        """Each input's share of the importance by three methods, highest mean share first."""
        data = self.data.take(rows).with_inputs(self.union())
        encoder, sample = Encoder.fit(data.X, data.columns), min(len(data), ROWS_A_TREE)
        methods = {
            "Random forest": RandomForestRegressor(max_samples=sample, random_state=0),
            "CART": DecisionTreeRegressor(random_state=0),
            "XGBoost": load_library("xgboost").XGBRegressor(n_jobs=1, random_state=0),
        }
        x = encoder.transform(data.X)
        shares = {name: m.fit(x, data.y).feature_importances_ for name, m in methods.items()}
        table = (
            pd.DataFrame(shares, encoder.sources, dtype=float).groupby(level=0, sort=False).sum()
        )
        return table.loc[table.mean(axis=1).sort_values(ascending=False, kind="stable").index]


def _group(column: Column) -> str | None:
    """A column of unknown role counts as well known, since its lab thought it worth recording."""
    if column.family == "specimen":
        return None  # describes the test, and not the mix
    if column.is_of_materials or column.unit == "mol %":
        return "G2"
    return "G3" if column.family == "ratio" else "G1"


def _with_ratios(data: Dataset) -> Dataset:
    columns, ratios = dict(data.columns), {}
    for key, values in derive(data.X, data.stated, data.columns).items():
        quantity = QUANTITIES[key]
        name = f"{quantity.label} (derived)"
        if quantity.family == "ratio" and values.nunique() > 1 and name not in columns:
            ratios[name], columns[name] = values, Column(name, key, quantity.unit, quantity.label)
    return replace(data, X=data.X.assign(**ratios), columns=columns)
