"""Large tables made from small ones: for timing only."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.datasets.dataset import Dataset


def enlarged(data: Dataset, rows: int) -> Dataset:
    """Copies of a table with every input but age moved a little, so that each is a new mix."""
    copy, original = np.divmod(np.arange(rows), len(data))
    large = data.take(original)
    mix = pd.Series(copy * len(data)) + large.mix
    X = large.X.copy()
    moved = [name for name in X.select_dtypes("number") if data.columns[name].family != "age"]
    X[moved] *= np.random.default_rng(0).normal(1, 0.01, (mix.max() + 1, len(moved)))[mix]
    return replace(large, X=X, mix=mix)
