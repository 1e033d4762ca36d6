"""The waits of a live GA-SVR run, and its race against sklearn-genetic-opt's GASearchCV.

``python -m benchmarks.gasvr waits`` or ``races`` runs one part alone.

In a race both searches get one thread and the same encoded inputs, folds, ranges, population and
number of generations, and both breed two children a place. scikit-learn scores both winners.
"""

import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Literal

import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import geomodels as gm
from benchmarks.made_up_concrete import made_up_concrete
from benchmarks.report import Row, fresh, most_bytes_held, seconds, show
from geomodels.datasets.dataset import Dataset
from geomodels.models.encoding import Encoder
from geomodels.models.folds import dataset_splits
from geomodels.models.gasvr.settings import GASVRSettings
from geomodels.models.gasvr.solver import compiled
from geomodels.models.gasvr.svr import Genes, Trainer
from geomodels.models.gasvr.tasks import train
from geomodels.models.metrics import score
from geomodels.progress import finish
from tests.shared import SHARED, benchmark_table

SCORING = "neg_root_mean_squared_error"
# Population and generations. GASearchCV's time sets the sizes.
RACES = {"class_f": (30, 10), "portland": (15, 8)}
# Factors on C, ε and σ. The first two follow the valley in which good settings lie.
MOVES = [(1 / 4, 1, 0.7), (4, 1, 1 / 0.7), (1, 1, 0.75), (1 / 3, 1, 1), (1, 3, 1), (1, 1 / 3, 1)]


def run() -> Iterator[Row]:
    yield from waits()
    yield from races()


def waits() -> Iterator[Row]:
    for table, most in (("mortar", 2), ("concrete", 3)):
        for can_write, where in ((True, "an empty cache"), (False, "nowhere to write a cache")):
            cold = fresh(first_point_cold, table, can_write)
            detail = f"importing Numba and compiling the solver, with {where}"
            yield Row(f"GA-SVR's first live point, {table}", cold, "s", most, None, detail)
    peak = fresh(peak_megabytes)  # early, as a new process starts from its parent's peak
    yield Row("GA-SVR, peak memory", peak, "MB", detail="25,000 made-up rows, 1 generation")
    compiled()
    yield timed_run(gm.example("mortar"), 10)[0]
    yield timed_run(gm.example("concrete"), 12)[0]
    row, model = timed_run(made_up_concrete(2000), 30)
    yield from (row, against_full_search(model))
    row, model = timed_run(made_up_concrete(20_000), 90)
    yield from (row, against_hindsight(model))


def races() -> Iterator[Row]:
    compiled()
    yield from race("26 mortars", gm.example("mortar").at_age(28), 50, 15)
    for name, sizes in RACES.items():
        if SHARED.exists():
            yield from race(name, benchmark_table(name), *sizes)
        else:
            print(f"{name} is skipped: ../shared is not beside this checkout.", file=sys.stderr)


def timed_run(data: Dataset, most: float) -> tuple[Row, gm.GASVR]:
    start = time.perf_counter()
    model = finish(train(gm.GASVR(), data)).model
    taken = time.perf_counter() - start
    rows = f"{len(data):,} {'made-up rows' if data.is_simulated else 'rows'}"
    detail = f"RMSE {model.validate().metrics['rmse']:.3f} MPa"
    return Row(f"Default GA-SVR with held-out error, {rows}", taken, "s", most, None, detail), model


def against_full_search(model: gm.GASVR) -> Row:
    """In the same outer folds, searches that tune on every row and never end on convergence."""
    data = model.data_
    full = gm.cross_validate(gm.GASVR(max_rows=len(data), convergence=0), data).metrics["rmse"]
    ours = model.validate().metrics["rmse"]
    detail = f"{ours:.3f} against {full:.3f} MPa"
    return Row("Its error over the full search's", ours / full, "×", 1.02, None, detail)


def against_hindsight(model: gm.GASVR) -> Row:
    """A full search would take hours. In its place, settings are picked on the held-out rows.

    In the first outer fold they are moved for as long as that lowers the error there, with each
    SVR fitted to all of the fold's training rows. That flatters the rival, never GA-SVR.
    """
    data, settings = model.data_, model.settings(model.data_)
    fitted, held_out = (data.take(rows) for rows in dataset_splits(data)[0])
    trainer = Trainer(
        fitted.X, data.columns, fitted.y.to_numpy(), settings.kernel_function, settings.scaling
    )

    def error(genes: np.ndarray) -> float:
        return score(held_out.y, trainer.fit(Genes(*genes)).predict(held_out.X))["rmse"]

    genes = np.array(list(model.best_params_.values()))
    least = error(genes)
    for move in MOVES:
        while (moved := error(tried := (genes * move).clip(*settings.bounds))) < least:
            genes, least = tried, moved
    predicted = np.asarray(model.validate().predictions)[dataset_splits(data)[0][1]]
    ours = score(held_out.y, predicted)["rmse"]
    detail = f"{ours:.3f} against {least:.3f} MPa, in the first outer fold"
    return Row("Its error over that of hindsight's settings", ours / least, "×", 1.02, None, detail)


def race(name: str, data: Dataset, population: int, generations: int) -> Iterator[Row]:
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
    ours = gm.GASVR(
        population, generations, patience=generations, cv=splits, convergence=0, n_jobs=1
    )
    theirs, mine = seconds(lambda: peer.fit(X, data.y)), seconds(lambda: ours.fit_dataset(data))
    C, epsilon, sigma = ours.best_params_.values()
    pipeline.set_params(svr__C=C, svr__epsilon=epsilon, svr__gamma=0.5 / sigma**2)
    rmse = -cross_val_score(pipeline, X, data.y, cv=splits, scoring=SCORING).mean()
    detail = (
        f"population {population}, {generations} generations: {mine:.2f} s for "
        f"{ours.n_candidates_} candidates, against {theirs:.0f} s for "
        f"{len(peer.cv_results_['params'])}"
    )
    yield Row(f"GA-SVR's speed over GASearchCV, {name}", theirs / mine, "×", None, 100, detail)
    detail = f"{rmse:.3f} against {-peer.best_score_:.3f} MPa"
    yield Row(
        f"Its best RMSE over theirs, {name}", rmse / -peer.best_score_, "×", 1.02, None, detail
    )


def first_point_cold(table: Literal["mortar", "concrete"], can_write: bool) -> float:
    data = gm.example(table)
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        if not can_write:  # the one place left to try is that of notebooks, which this is not
            os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "IPythonCacheLocator"
        start = time.perf_counter()
        next(train(gm.GASVR(), data))
        return time.perf_counter() - start


def peak_megabytes(rows: int = 25_000) -> float:
    finish(train(gm.GASVR(generations=1), made_up_concrete(rows)))
    return most_bytes_held() / 1e6


if __name__ == "__main__":
    show({"waits": waits, "races": races}[sys.argv[1]]() if sys.argv[1:] else run())
