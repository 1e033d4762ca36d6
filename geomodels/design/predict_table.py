"""Predictions for a whole table of mixes, with what to doubt about each."""

from typing import Any

import numpy as np
import pandas as pd

from geomodels.chemistry import footprint
from geomodels.chemistry.materials import Materials
from geomodels.columns.schema import find
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.predictor import Predictor
from geomodels.design.slider_space import space_of
from geomodels.models.conformal import BAND_LEVEL

OFF_VOLUME = 0.05
OFF_LINK = 0.03  # of the linked column's value, or of its tested range if that is more


def predict_table(
    model: Any, data: Dataset, mixes: pd.DataFrame, materials: Materials | None = None
) -> pd.DataFrame:
    """Each mix's name, strength, 90% band, flags, CO₂ and cost, and then its inputs.

    ``mixes`` has the columns of ``data.X``, and names for an index.
    """
    recipe = data.recipe(materials)
    weighed = recipe.mixes(mixes)
    strength, low, high = Predictor(model, data).band(mixes, BAND_LEVEL)
    flags, learned = _flags(data, mixes), getattr(model, "data_", data)
    if age := find(data.columns, "age"):
        other_age = ~mixes[age].isin(learned.ages) & (len(learned.ages) == 1)
        flags["The model does not know this age"] = other_age.to_numpy()
    if not recipe.missing:
        flags["Cannot be weighed out"] = ~weighed.possible
        flags["Does not fill 1 m³"] = (np.abs(weighed.volume - 1) > OFF_VOLUME) & (
            not recipe.is_partial
        )
    texts = np.array(list(flags))
    carbon = f"CO₂{footprint.without(weighed.co2.left_out)}"
    price = f"Cost{footprint.without(weighed.cost.uncountable)}"
    decimals = data.target.decimals
    found = pd.DataFrame(
        {
            "Mix": mixes.index.astype(str),
            data.target.with_unit(learned.say_age("Predicted")): strength.round(decimals),
            data.target.with_unit("90% band from"): low.round(decimals),
            data.target.with_unit("90% band to"): high.round(decimals),
            "Flags": ["; ".join(texts[row]) for row in np.column_stack(list(flags.values()))],
            f"{carbon}, kg/m³": weighed.co2.counted.round(1),
            f"{price}, {recipe.materials.currency}/m³": weighed.cost.total.round(1),
        }
    )
    found = found.rename(columns=lambda name: f"{name} (result)" if name in mixes else name)
    return found.dropna(axis=1, how="all").join(mixes.reset_index(drop=True))


def _flags(data: Dataset, mixes: pd.DataFrame) -> dict[str, np.ndarray]:
    space = space_of(data)
    flags = {"Far from tested mixes": space.support.remoteness(mixes) > 1}
    consistent = space.links.apply(mixes)
    for name, column in space.columns.items():
        title, tested, values = column.title or name, data.X[name].dropna(), mixes[name]
        flags[f"{title} is blank"] = values.isna()
        if not pd.api.types.is_numeric_dtype(tested):
            flags[f"{title} was never tested"] = values.notna() & ~values.isin(tested)
            continue
        flags[f"{title} is outside the tested range"] = (values < tested.min()) | (
            values > tested.max()
        )
        allowed = OFF_LINK * np.fmax(values.abs(), tested.max() - tested.min())
        flags[f"{title} disagrees with the other inputs"] = (
            values - consistent[name]
        ).abs() > allowed
    return flags
