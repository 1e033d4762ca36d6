"""Which rows are held out together."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import GroupKFold

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.checks import require_choice
from geomodels.models.seeds import Seed, as_seed

Split = tuple[np.ndarray, np.ndarray]
UNITS = {"row": "results", "mix": "mixes", "study": "studies"}


def group_splits(groups: ArrayLike, folds: int, random_state: Seed = 0) -> list[Split]:
    """Training and held-out positions that never part a group; one fold a group if few."""
    # Given names and not numbers, scikit-learn compares every row with every group.
    names, groups = np.unique(np.asarray(groups), return_inverse=True)
    count = min(folds, len(names))
    splitter = GroupKFold(count, shuffle=True, random_state=as_seed(random_state))
    return list(splitter.split(groups, groups=groups))


def dataset_splits(
    data: Dataset, folds: int = 5, by: str = "mix", random_state: Seed = 0
) -> list[Split]:
    """``folds`` splits of a dataset that hold out whole mixes, whole studies or single rows."""
    require_choice("by", by, UNITS)
    if not isinstance(folds, Integral) or folds < 2:
        raise InputError(f"folds must be a whole number, 2 or more, not {folds!r}.")
    groups = {"row": np.arange(len(data)), "mix": data.mix, "study": data.study}[by]
    if groups is None:
        raise InputError("The table has no study column, so studies cannot be held out.")
    if (count := len(np.unique(groups))) < folds:
        raise InputError(f"{folds} folds need at least {folds} {UNITS[by]}; the table has {count}.")
    return group_splits(groups, folds, random_state)
