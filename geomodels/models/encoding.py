"""A table of inputs as a matrix of numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from geomodels.columns.arrays import as_matrix
from geomodels.columns.schema import Columns, find

MAX_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Encoder:
    """Numbers first, blanks filled with the training median; then a 0/1 column a category.

    Age enters as log(1 + days), since strength grows with the logarithm of time.
    """

    medians: dict[str, float]
    levels: dict[str, list[str]]
    age: str | None

    @classmethod
    def fit(cls, X: pd.DataFrame, columns: Columns) -> "Encoder":
        numbers = [name for name in X if is_numeric_dtype(X[name])]
        in_one_block = pd.DataFrame(as_matrix(X, numbers), columns=numbers)  # several times quicker
        medians = in_one_block.median().fillna(0.0).to_dict()
        levels = {
            name: sorted(X[name].value_counts().index[:MAX_LEVELS])
            for name in X
            if name not in medians
        }
        age = find(columns, "age")
        return cls(medians, levels, age if age in medians else None)

    @property
    def sources(self) -> list[str]:
        """For each column of the matrix, the input that it comes from."""
        return [*self.medians, *(name for name, levels in self.levels.items() for _ in levels)]

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        numbers = as_matrix(X, self.medians)
        numbers = np.where(np.isnan(numbers), list(self.medians.values()), numbers)
        if self.age:
            position = list(self.medians).index(self.age)
            numbers[:, position] = np.log1p(np.maximum(numbers[:, position], 0))
        flags = [
            X[name].to_numpy(object)[:, None] == np.array(levels, object)
            for name, levels in self.levels.items()
        ]
        return np.hstack([numbers, *flags], dtype=float)
