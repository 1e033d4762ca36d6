"""Rows that a table says little of must not be promised as if it said much."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.tree import DecisionTreeRegressor

import geomodels as gm
from geomodels.design.nearest_cast import nearest_cast
from geomodels.design.optimiser import design
from geomodels.design.slider_space import space_of
from tests.design.surfaces import ASH, OVEN, SLAG
from tests.design.test_specification import DAY, MONTH, fitted
from tests.design.whole_lab import WholeLab


def slag_share(X):
    return (X[SLAG] / (X[SLAG] + X[ASH])).to_numpy()


def strengths(lab, count):
    return lab.table(lab.mixes(count)).drop(columns=["Slump (mm)", "Initial set (min)"])


@pytest.mark.parametrize("has_two_ages", [False, True])
def test_a_strength_that_is_noise_is_promised_only_as_its_scatter_allows(has_two_ages):
    lab = WholeLab(3)
    table = strengths(lab, 24).assign(**{MONTH: lab.rng.normal(40, 6, 24).round(1)})
    if has_two_ages:
        table[DAY] = 0.4 * table[MONTH]
    found = design(*fitted(table), objective="strength")
    assert found.most <= np.quantile(table[MONTH], 0.1, method="weibull") + 1e-6
    assert norm.sf(found.most, 40, 6) > 0.85
    assert "the model of strength at 28 days" in found.proposals().attrs["notes"][0]


def test_so_is_a_slump_that_is_noise_whoever_made_its_model():
    lab = WholeLab(3)
    slumps = lab.rng.normal(120, 30, 24).round()
    model, data = fitted(strengths(lab, 24).assign(**{"Slump (mm)": slumps}))
    slump = data.for_property("slump")
    tree = DecisionTreeRegressor(random_state=0).fit(slump.X, slump.y)
    asked = [gm.Require("slump", at_least=105)]
    found = design(model, data, 20, require=asked, models={"slump": tree})
    assert not found.count and found.chances[1].max() <= np.mean(slumps >= 105) + 0.05


@pytest.mark.parametrize("tested", [2, 8])
def test_an_early_strength_is_promised_only_near_mixes_that_were_tested_so_young(tested):
    def at_one_day(X):
        return lab.strength(X) * slag_share(X)

    lab = WholeLab(3)
    table = strengths(lab, 30)
    is_tested = slag_share(table) >= np.sort(slag_share(table))[-tested]
    model, data = fitted(table.assign(**{DAY: np.where(is_tested, at_one_day(table), np.nan)}))
    as_a_row = gm.design_mix(model, data, 25, require=[gm.Require("strength", at_least=10, age=1)])
    for mixes in (as_a_row, gm.design_mix(model, data, 10, age=1)):
        if tested < 5:
            assert mixes.empty and "the table has 2" in mixes.attrs["notes"][0]
        else:
            assert len(mixes) and at_one_day(mixes).min() >= 10


def test_strength_alone_truly_sets_no_sooner_than_what_was_cast():
    lab = WholeLab(9)
    table = lab.table(lab.mixes(12))
    mixes = gm.design_mix(*fitted(table), round(0.85 * table[MONTH].median()))
    assert len(mixes) and lab.initial_set(mixes).min() >= table["Initial set (min)"].min()
    assert lab.slump(mixes).min() >= table["Slump (mm)"].min() - 5  # as a cone is read


def test_a_mix_with_only_a_slump_is_among_the_nearest_and_none_is_there_twice():
    lab = WholeLab(1)
    table = lab.table(lab.mixes(8)).assign(Mix=list("ABCDEFGH"))
    table.loc[0, MONTH] = np.nan
    data = gm.read_mixes(table)
    cast = nearest_cast(space_of(data), data, table.loc[[0], list(data.X)], 20)
    assert cast.names[0] == "A" and sorted(cast.names) == list("ABCDEFGH")
    assert cast.X[ASH].iloc[0] == table[ASH][0] and pd.isna(cast.X[OVEN].iloc[0])
