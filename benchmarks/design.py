"""Whether proposals keep their promise, how long one takes, and how much trials save."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from joblib import Parallel, delayed

import geomodels as gm
from benchmarks.report import Row, seconds, show
from geomodels.design.next_trials import choose_trials
from geomodels.design.search.predictor import Predictor
from tests.design.surfaces import Surface, carbon
from tests.shared import benchmark_table

SURFACES = 100
FIRST_SEED = 1000  # the search was developed on lower ones
REPLAYS = 30
START = 5


def judge(seed: int) -> tuple[float, float, float]:
    """A top proposal's true chance, true mean less target, and CO₂ over the true least."""
    surface = Surface(seed)
    data = surface.dataset()
    target = round(data.y.quantile(surface.rng.uniform(0.3, 0.8)))
    model = gm.StrengthModel().fit_dataset(data)
    top = gm.design_mix(model, data, strength=target, probability=0.9).head(1)
    if top.empty:
        return 0.0, -np.inf, np.inf
    excess = carbon(top)[0] / surface.least_co2(target, 0.9)
    return surface.chance(top, target)[0], surface.strength(top)[0] - target, excess


def replay(data: gm.Dataset, seed: int) -> int:
    """Trials, one at a time from five mixes of the weaker half, until a top-5% mix is cast."""
    means = data.y.groupby(data.mix).mean()
    goal = means.quantile(0.95)
    weak = means.index[means < means.median()]
    cast = list(np.random.default_rng(seed).choice(weak, START, replace=False))
    while means[cast[-1]] < goal:
        known = data.take(data.mix.isin(cast).to_numpy())
        rest = data.take((~data.mix.isin(cast) & ~data.mix.duplicated()).to_numpy())
        predictor = Predictor(gm.StrengthModel().fit_dataset(known), known)
        cast.append(rest.mix[choose_trials(predictor, known, rest.X, goal, 1)[0]])
    return len(cast) - START


def promises(surfaces: int = SURFACES) -> Iterator[Row]:
    seeds = range(FIRST_SEED, FIRST_SEED + surfaces)
    chance, surplus, excess = np.array(Parallel(-1)(map(delayed(judge), seeds))).T
    detail = f"{surfaces} surfaces, 150 mixes each"
    yield Row(
        "Tests of top proposals, promised at 90%, that truly reach the target",
        100 * chance.mean(),
        "%",
        at_least=85,
        detail=detail,
    )
    yield Row(
        "Top proposals whose true mean reaches it, within 10% of the true least CO₂",
        100 * np.mean((surplus >= 0) & (excess <= 1.1)),
        "%",
        at_least=85,
        detail=detail,
    )
    worst = f"worst {excess.max():.2f}"
    yield Row("Their CO₂ over the true least, median", np.median(excess), "×", 1.1, detail=worst)


def savings(name: str, replays: int = REPLAYS) -> Row:
    data = benchmark_table(name)
    means = data.y.groupby(data.mix).mean()
    # The expected number of draws, without replacement, to the first of the top mixes.
    at_random = (len(means) - START + 1) / ((means >= means.quantile(0.95)).sum() + 1)
    trials = np.mean(Parallel(-1)(delayed(replay)(data, seed) for seed in range(replays)))
    return Row(
        f"Trials to a top-5% mix on {name}, over random picking",
        trials / at_random,
        "×",
        at_most=round(1 / 3, 3),
        detail=f"{trials:.1f} against {at_random:.1f}; {replays} seeds",
    )


def speed() -> Iterator[Row]:
    """The first design from a model, and the median of five more with other seeds."""
    for name, most in (("mortar", None), ("class_f", None), ("alkali_activated", 0.38)):
        data = benchmark_table(name)
        model = gm.StrengthModel().fit_dataset(data)
        ask = partial(gm.design_mix, model, data, 0.8 * data.y.median(), same_materials=True)
        first, *later = (seconds(partial(ask, random_state=seed)) for seed in range(6))
        what = f"design_mix on {name}, {len(data):,} results"
        yield Row(what, np.median(later), "s", at_most=most, detail=f"the first took {first:.2f} s")


def run() -> Iterator[Row]:
    yield from speed()
    yield from promises()
    yield savings("fly_ash_slag")
    yield savings("class_f")


if __name__ == "__main__":
    show(run())
