"""Which rows train a candidate, and which give its fitness."""

import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.folds import Split, group_splits
from geomodels.models.metrics import score

STAGES = ("Training", "Testing", "Validation")
MAX_FOLDS = 1000


class Splitter(Protocol):
    """As scikit-learn's ``KFold`` and ``GroupKFold``."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[ArrayLike, ArrayLike]]: ...


Folds = int | Splitter | Iterable[tuple[ArrayLike, ArrayLike]]


def draw_stages(mix: ArrayLike, shares: Iterable[float], rng: np.random.Generator) -> np.ndarray:
    """Each row's position in `STAGES`, from a random split of whole mixes."""
    ids, names = pd.factorize(np.asarray(mix))
    if len(names) < len(STAGES):
        raise InputError(
            "A training, testing and validation split needs at least 3 mixes; "
            f"the table has {len(names)}."
        )
    weights = np.array(list(shares), float)
    counts = np.maximum(np.round(weights / weights.sum() * len(names)).astype(int), 1)
    counts[counts.argmax()] += len(names) - counts.sum()
    return rng.permutation(np.repeat(np.arange(len(STAGES)), counts))[ids]


def stage_metrics(measured: ArrayLike, predicted: ArrayLike, stage: np.ndarray) -> pd.DataFrame:
    """The measures of error within each of `STAGES`, one a row."""
    y, p = np.asarray(measured), np.asarray(predicted)
    return pd.DataFrame(
        [score(y[stage == k], p[stage == k]) for k in range(len(STAGES))], index=list(STAGES)
    )


def names_rows(cv: Any) -> bool:
    """Whether ``cv`` lists positions, and so suits one table only."""
    return isinstance(cv, Iterable) and not hasattr(cv, "split")


def cv_splits(cv: Any, data: Dataset, seed: int) -> list[Split]:
    """The splits that ``cv`` stands for: folds of whole mixes, a splitter's, or those it lists."""
    if isinstance(cv, Integral) and 2 <= int(cv) <= MAX_FOLDS:
        if data.mix.nunique() < 2:
            raise InputError("GA-SVR needs at least 2 mixes: it cannot be tuned on one sample.")
        return group_splits(data.mix, int(cv), seed)
    wanted = f"cv must be 2 to {MAX_FOLDS} folds, or scikit-learn splits of this table"
    if isinstance(cv, str) or not (names_rows(cv) or hasattr(cv, "split")):
        raise InputError(f"{wanted}, not {cv!r}.")
    rows = np.arange(len(data))
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            pairs = cv if names_rows(cv) else cv.split(data.X, data.y, data.mix)
            splits = [(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in pairs]
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(f"{wanted}: {error}") from error
    if not splits or any(part.ndim != 1 or not len(part) for split in splits for part in split):
        raise InputError(f"{wanted}, each with rows to train on and rows to score.")
    return splits


def thin(splits: list[Split], rows: int, most: int, rng: np.random.Generator) -> list[Split]:
    """The splits within a random ``most`` of a table's rows; each side keeps at least one."""
    kept = rng.permutation(rows) < most

    def within(part: np.ndarray) -> np.ndarray:
        return part[kept[part]][:most] if kept[part].any() else part[:1]

    return [(within(train), within(test)) for train, test in splits]
