"""Many columns put into a table at once, for code that runs at every move of a slider."""

from collections.abc import Mapping
from typing import Any

import pandas as pd


def with_columns(table: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """``table.assign(**columns)`` for arrays. That takes ten times as long, column by column."""
    if not columns:
        return table.copy(deep=False)
    both = pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)
    latest = {name: place for place, name in enumerate([*table.columns.tolist(), *columns])}
    return both if len(latest) == both.shape[1] else both.take(list(latest.values()), axis=1)
