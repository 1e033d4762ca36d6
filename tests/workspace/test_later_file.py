import numpy as np
import pandas as pd
import pytest

from geomodels.datasets.upload import Upload
from geomodels.workspace.later_file import Comparison, is_intact_in


@pytest.mark.parametrize("seed", range(8))
def test_the_short_cut_agrees_with_comparing_every_cell(seed):
    rng = np.random.default_rng(seed)
    headers = ["Fly ash (kg/m3)", "Slag (kg/m3)", "NaOH molarity", "Age (days)", "Strength (MPa)"]
    whole = pd.DataFrame(rng.integers(10, 90, (30, 5)).astype(float), columns=headers)
    old = whole.mask(rng.random(whole.shape) < 0.05)
    new = whole.mask(rng.random(whole.shape) < seed / 20, 99.5).sample(frac=0.9, random_state=seed)
    tables = [Upload("lab", table.to_csv(index=False)).table() for table in (old, new)]
    intact = Comparison.of(*tables).intact
    assert is_intact_in(*tables, intact)
    assert not is_intact_in(*tables, intact + 0.01)
