"""Large made-up tables of concrete. No real one has so many results. Nothing here was measured.

Every mix is drawn afresh, so none has a near copy in another fold, and a held-out error means
what it does on a real table.
"""

import numpy as np
import pandas as pd

from geomodels.datasets import simulated
from geomodels.datasets.dataset import Dataset

AGES = np.array([3.0, 7.0, 14.0, 28.0, 56.0, 90.0])


def made_up_concrete(rows: int, seed: int = 0) -> Dataset:
    """Blended cements that follow Abrams' law, each tested at about three ages, with scatter."""
    rng = np.random.default_rng(seed)
    mix, at = (found[:rows] for found in np.nonzero(rng.random((rows, len(AGES))) < 0.5))
    age = AGES[at]

    def each_mix(least: float, most: float, share_with_any: float = 1.0) -> np.ndarray:
        return (rng.uniform(least, most, rows) * (rng.random(rows) < share_with_any))[mix]

    binder, water = each_mix(280, 560), each_mix(140, 220)
    slag, ash = binder * each_mix(0.1, 0.5, 0.55), binder * each_mix(0.1, 0.35, 0.45)
    cement, plasticizer = binder - slag - ash, each_mix(2, 14, 0.65)
    sand_share = each_mix(0.34, 0.5)
    aggregate = 2.65 * (980 - cement / 3.15 - slag / 2.9 - ash / 2.3 - water)

    reacted = cement + slag * age / (age + 9) + 0.8 * ash * age / (age + 35)
    matured = np.exp(0.25 * (1 - np.sqrt(28 / age)))
    dryness = (0.42 - water / binder) / 0.04 - plasticizer / 3
    compacted = 1 - 0.2 / (1 + np.exp(-dryness)) - 12 * (sand_share - 0.41) ** 2
    strength = 135 / 9 ** (water / reacted) * matured * compacted
    scatter = 0.06 * rng.normal(size=rows)[mix] + 0.04 * rng.normal(size=rows)
    X = pd.DataFrame(
        {
            "cement_kg_m3": cement,
            "slag_kg_m3": slag,
            "fly_ash_kg_m3": ash,
            "water_kg_m3": water,
            "superplasticizer_kg_m3": plasticizer,
            "coarse_aggregate_kg_m3": aggregate * (1 - sand_share),
            "fine_aggregate_kg_m3": aggregate * sand_share,
            "age_days": age,
        }
    )
    y = pd.Series(strength * np.exp(scatter))
    return Dataset(
        X, y, pd.Series(mix), age=X["age_days"], name="made-up concrete", credit=simulated.CREDIT
    )
