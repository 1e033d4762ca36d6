"""The mixes nearest to one, among all that were cast, whatever each has been tested for so far."""

from typing import NamedTuple

import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.design.slider_space import MixSpace

OF_ANOTHER_PROPERTY = -1


class Cast(NamedTuple):
    """Mixes, each with its id, its name in the file, and its position among a space's results.

    One that was tested only for other properties has the position `OF_ANOTHER_PROPERTY`, and a
    blank for any input that those do not depend on.
    """

    X: pd.DataFrame
    mixes: list[str]
    names: list[str]
    rows: list[int]


def nearest_cast(space: MixSpace, whole: Dataset, mix: pd.DataFrame, count: int) -> Cast:
    """The nearest first. ``whole`` has every property of the table that ``space`` is of."""
    data = space.data
    own = space.support.nearest(mix, count)[0]
    found = [(data, own, own.tolist())]
    others = [p for p in map(whole.for_property, whole.properties) if not p.mix.equals(data.mix)]
    seen = set(data.mix.to_numpy()) if others else set()
    for part in others:
        is_fresh = not (part.target.changes_with_age and data.target.changes_with_age)
        batches = {whole.same_batch.get(each, each) for each in seen} if is_fresh else set()
        is_new = ~part.mix.isin(seen) & ~part.mix.replace(whole.same_batch).isin(batches)
        if len(rows := (is_new & ~part.mix.duplicated()).to_numpy().nonzero()[0]):
            found.append((part, rows, [OF_ANOTHER_PROPERTY] * len(rows)))
            seen |= set(part.mix.to_numpy())
    tables = [part.X.iloc[rows] for part, rows, _ in found]
    absent = [{name: mix[name].item() for name in data.X if name not in X} for X in tables]
    alike = pd.concat([X.assign(**values) for X, values in zip(tables, absent, strict=True)])
    order = space.support.distances(mix, alike).argsort(kind="stable")[:count]
    ids = pd.concat([part.mix.iloc[rows] for part, rows, _ in found])
    names = pd.concat([part.names.iloc[rows] for part, rows, _ in found]).astype(str)
    positions = [position for _, _, each in found for position in each]
    return Cast(
        pd.concat(tables, ignore_index=True)[list(data.X)].iloc[order],
        ids.iloc[order].tolist(),
        names.iloc[order].tolist(),
        [positions[place] for place in order],
    )
