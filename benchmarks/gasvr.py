"""GA-SVR against sklearn-genetic-opt's GASearchCV, and the waits of a live run.

Both searches get one thread and the same encoded inputs, folds, ranges, population and number of
generations, and both breed two children a place. scikit-learn scores both winners.
"""

import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import geomodels as gm
from benchmarks.report import Row, fresh, seconds, show
from geomodels.datasets.dataset import Dataset
from geomodels.models.encoding import Encoder
from geomodels.models.folds import dataset_splits
from geomodels.models.gasvr.settings import GASVRSettings
from geomodels.models.gasvr.solver import compiled
from geomodels.models.gasvr.tasks import train
from geomodels.progress import finish
from tests.shared import SHARED, benchmark_table

SCORING = "neg_root_mean_squared_error"
# Population, generations and the least speed-up. GASearchCV's time sets the sizes.
RACES = {"class_f": (30, 10, 10), "portland": (15, 8, 5)}


def run() -> Iterator[Row]:
    compiled()
    mortar = gm.example("mortar")
    yield from race("26 mortars", mortar.at_age(28), 50, 15, 10)
    for name, sizes in RACES.items():
        if SHARED.exists():
            yield from race(name, benchmark_table(name), *sizes)
        else:
            print(f"{name} is skipped: ../shared is not beside this checkout.", file=sys.stderr)
    cold = fresh(first_point_cold)
    yield Row("GA-SVR, first live point", cold, "s", at_most=2, detail="compiling the solver first")
    for data, most in ((mortar, 10), (gm.example("concrete"), None)):
        taken = seconds(lambda data=data: finish(train(gm.GASVR(), data)))
        yield Row(f"Default GA-SVR with held-out error, {len(data):,} rows", taken, "s", most)
    peak = fresh(peak_megabytes)
    yield Row("GA-SVR, peak memory", peak, "MB", detail="25,000 made-up rows, 2 generations")


def race(name: str, data: Dataset, population: int, generations: int, least: int) -> Iterator[Row]:
    from sklearn_genetic import GASearchCV  # it imports TensorFlow
    from sklearn_genetic.space import Continuous

    X, splits = Encoder.fit(data.X, data.columns).transform(data.X), dataset_splits(data)
    pipeline = make_pipeline(StandardScaler(), SVR())
    ranges = {
        "svr__C": GASVRSettings.c_bounds,
        "svr__epsilon": GASVRSettings.epsilon_bounds,
        "svr__gamma": sorted(0.5 / sigma**2 for sigma in GASVRSettings.sigma_bounds),
    }
    random.seed(0)
    np.random.seed(0)
    peer = GASearchCV(
        pipeline,
        cv=splits,
        scoring=SCORING,
        param_grid={k: Continuous(*v, "log-uniform", random_state=0) for k, v in ranges.items()},
        population_size=population,
        generations=generations - 1,  # it does not count the first, random one
        verbose=False,
    )
    ours = gm.GASVR(population, generations, patience=generations, cv=splits, n_jobs=1)
    theirs, mine = seconds(lambda: peer.fit(X, data.y)), seconds(lambda: ours.fit_dataset(data))
    C, epsilon, sigma = ours.best_params_.values()
    pipeline.set_params(svr__C=C, svr__epsilon=epsilon, svr__gamma=0.5 / sigma**2)
    rmse = -cross_val_score(pipeline, X, data.y, cv=splits, scoring=SCORING).mean()
    detail = (
        f"population {population}, {generations} generations: {mine:.2f} s for "
        f"{ours.n_candidates_} candidates, against {theirs:.0f} s for "
        f"{len(peer.cv_results_['params'])}"
    )
    yield Row(f"GA-SVR's speed over GASearchCV, {name}", theirs / mine, "×", None, least, detail)
    detail = f"{rmse:.3f} against {-peer.best_score_:.3f} MPa"
    yield Row(
        f"Its best RMSE over theirs, {name}", rmse / -peer.best_score_, "×", 1.02, None, detail
    )


def first_point_cold() -> float:
    data = gm.example("mortar")
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        start = time.perf_counter()
        next(train(gm.GASVR(), data))
        return time.perf_counter() - start


def peak_megabytes(rows: int = 25_000) -> float:
    X, y = make_friedman1(rows, noise=1.0, random_state=0)
    table = pd.DataFrame(X).add_prefix("input ")
    finish(
        train(gm.GASVR(generations=2), Dataset(table, pd.Series(2 * y + 5), pd.Series(range(rows))))
    )
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


if __name__ == "__main__":
    show(run())
