"""Reference files that sit beside the checkout and are never committed."""

from pathlib import Path

import pandas as pd
import pytest

from geomodels.columns.schema import describe, find
from geomodels.datasets.dataset import Dataset

INPUTS = Path(__file__).parent / "inputs"  # small made-up spreadsheets, which are committed
SHARED = Path(__file__).resolve().parents[2] / "shared"
TABLES = [
    "mortar",
    "class_f",
    "alkali_activated",
    "fly_ash_slag",
    "pozzolan_slag",
    "one_part",
    "portland",
]


def shared_file(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is not beside this checkout")
    return path


def benchmark_table(name):
    """A benchmark table with its own mix and study ids."""
    table = pd.read_csv(shared_file(f"data/benchmarks/{name}.csv"))
    X = table.drop(columns=["strength_mpa", "mix", "study"], errors="ignore")
    X = X.astype(dict.fromkeys(X.select_dtypes("number"), float))
    columns = describe(X)
    age = find(columns, "age")
    return Dataset(
        X,
        table["strength_mpa"],
        table["mix"],
        study=table.get("study"),
        age=X[age] if age else None,
        name=name,
    )
