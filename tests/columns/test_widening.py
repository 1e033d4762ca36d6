import numpy as np
import pandas as pd
import pytest

from geomodels.columns.widening import with_columns


@pytest.mark.parametrize("names", ["", "x", "xy", "ca", "xbya"])
def test_it_gives_what_assign_gives_and_leaves_the_table_alone(names):
    table = pd.DataFrame({"a": [1.0, 2.0], "b": ["ash", None], "c": [3.0, np.nan]}, index=[7, 7])
    kept = table.copy()
    columns = {name: np.array([10.0, 20.0]) + ord(name) for name in names}
    columns |= {"y": np.array(["slag", "ash"], object)} if "y" in names else {}
    pd.testing.assert_frame_equal(with_columns(table, columns), table.assign(**columns))
    pd.testing.assert_frame_equal(table, kept)
