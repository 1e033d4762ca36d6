"""Tables that `read_mixes` reads as they are: a blank one to fill in, and a dataset's own."""

import pandas as pd

from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.schema import tagged_headers
from geomodels.datasets.dataset import Dataset
from geomodels.exports import xlsx_bytes

_INPUTS = (
    *("fly_ash", "slag", "fine_aggregate", "coarse_aggregate", "naoh_solution", "molarity"),
    *("silicate_solution", "silicate_na2o", "silicate_sio2", "water", "superplasticizer"),
    *("curing_temp", "curing_time"),
)
_ADVICE = [
    "Write one row for each mix on the Mixes sheet.",
    "Leave a column empty, or delete it, if it does not apply. Add any others that you varied.",
    "Write 0 for a material that a mix does not have.",
    "Keep each unit in its header. Ratios such as Activator/binder can stand in for masses.",
    "A mix with no strength is kept as one to predict.",
]


def blank_template() -> bytes:
    """A workbook with the usual headers and no rows."""
    inputs = [f"{QUANTITIES[key].label} ({QUANTITIES[key].unit})" for key in _INPUTS]
    headers = ["Mix", *inputs, "Specimen", "7-day strength (MPa)", "28-day strength (MPa)"]
    advice = pd.DataFrame({"How to fill it in": _ADVICE})
    return xlsx_bytes({"Mixes": pd.DataFrame(columns=headers), "Read me": advice})


def as_table(data: Dataset) -> pd.DataFrame:
    """One row a result: its mix, its study, its inputs and its strength."""
    has_age = any(column.family == "age" for column in data.columns.values())
    is_one_age = len(data.ages) == 1 and not has_age
    strength = f"{data.ages[0]:g}-day strength (MPa)" if is_one_age else "Strength (MPa)"
    table = data.X.set_axis(tagged_headers(data.X, data.columns, among_results=True), axis=1)
    for at, name, values in [
        (0, "Study", data.study),
        (0, "Mix", data.mix),
        (None, strength, data.y),
    ]:
        while name in table:
            name += "′"
        if values is not None:
            table.insert(table.shape[1] if at is None else at, name, values)
    return table
