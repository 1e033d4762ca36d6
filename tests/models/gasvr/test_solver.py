"""The solver and the fitted machine, held to scikit-learn's SVR."""

import subprocess
import sys

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVR

import geomodels as gm
from geomodels.columns.schema import describe
from geomodels.models.gasvr import solver, working_sets
from geomodels.models.gasvr.kernels import Kernel
from geomodels.models.gasvr.svr import Genes, Trainer

SIGMA = 4.0
PEERS = {
    "gaussian": {"kernel": "rbf", "gamma": 0.5 / SIGMA**2},
    "exponential": {"kernel": lambda a, b: np.exp(-cdist(a, b) / SIGMA)},
    "polynomial": {"kernel": "poly", "gamma": SIGMA**-2, "coef0": 0.2, "degree": 3},
    "sigmoid": {"kernel": "sigmoid", "gamma": SIGMA**-2, "coef0": 0.2},
}


def made_up(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.uniform(0, [1, 10, 400], (rows, 3)), columns=["p", "q", "r"])
    return X, (30 + 10 * np.sin(3 * X["p"]) + X["q"] + rng.normal(size=rows)).to_numpy()


@pytest.mark.parametrize("kernel", PEERS)
@pytest.mark.parametrize("scaling", ["standard", "minmax"])
@pytest.mark.parametrize("C", [0.1, 30])
def test_each_kernel_predicts_as_scikit_learn_does(kernel, scaling, C):
    (X, y), (new, _) = made_up(81), made_up(20, seed=1)
    scaler = StandardScaler() if scaling == "standard" else MinMaxScaler()
    peer = make_pipeline(scaler, SVR(C=C, epsilon=0.5, tol=1e-5, **PEERS[kernel])).fit(X, y)
    ours = Trainer(X, describe(X), y, Kernel(kernel, 3, 0.2), scaling).fit(Genes(C, 0.5, SIGMA))
    np.testing.assert_allclose(ours.predict(new), peer.predict(new), atol=0.02)


@given(
    rows=st.integers(2, 70),
    seed=st.integers(0, 100),
    C=st.floats(0.1, 1000),
    epsilon=st.floats(0.01, 8),
    ridge=st.sampled_from([0.0, 0.1]),
    stride=st.sampled_from([1.0, solver.LONG_STRIDE]),
)
def test_any_feasible_start_reaches_libsvms_optimum(rows, seed, C, epsilon, ridge, stride):
    X, y = made_up(rows, seed)
    points = X.to_numpy() / [1, 10, 400]
    points[-1] = points[0]  # a replicate, which makes the kernel singular
    K = np.exp(-cdist(points, points))
    ridged = K + ridge * np.eye(rows)
    peer = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-5).fit(ridged, y)
    beta = np.random.default_rng(seed).uniform(-C / 2, C / 2, rows)
    beta -= beta.mean()
    options = (ridge, 1e-3, 10**6, stride)
    level = solver.solve(K.astype("f4"), y.astype("f4"), beta, C, epsilon, *options)
    assert abs(beta.sum()) < 1e-6 and np.abs(beta).max() <= C * (1 + 1e-12)
    np.testing.assert_allclose(ridged @ beta + level, peer.predict(ridged), atol=0.03)


def test_the_solver_refuses_arrays_that_it_would_overrun():
    with pytest.raises(ValueError, match="square kernel"):
        solver.solve(np.eye(3, dtype="f4"), np.ones(4, "f4"), np.zeros(4), 1, 0.1, 0, 1e-3, 10)


@pytest.mark.parametrize("kernel", ["gaussian", "exponential", "polynomial"])
@pytest.mark.parametrize(("C", "ridge"), [(1, 0.0), (100, 0.0), (100, 0.1)])
def test_working_sets_reach_the_svr_of_the_whole_table(monkeypatch, kernel, C, ridge):
    (X, y), (new, _) = made_up(600), made_up(100, seed=1)
    trainer = Trainer(X, describe(X), y, Kernel(kernel, 3, 0.2), "standard", ridge)
    whole = trainer.fit(Genes(C, 0.5, SIGMA)).predict(new)
    monkeypatch.setattr(working_sets, "WORKING_ROWS", 150)
    in_sets = trainer.fit(Genes(C, 0.5, SIGMA)).predict(new)
    assert 0 < np.abs(in_sets - whole).mean() < 0.12  # the results scatter by 1


def test_the_sigmoid_kernel_does_not_run_wild_on_more_rows_than_it_was_tuned_on(monkeypatch):
    (X, y), (new, measured) = made_up(600), made_up(100, seed=1)
    monkeypatch.setattr(working_sets, "WORKING_ROWS", 150)

    def error(rows):
        trainer = Trainer(X[:rows], describe(X), y[:rows], Kernel("sigmoid", 3, 0.2), "standard")
        return np.abs(trainer.fit(Genes(15, 0.5, SIGMA)).predict(new) - measured).mean()

    assert error(600) < 1.1 * error(150) < 4


@pytest.mark.parametrize("result", [0.0, 30.0])
def test_working_sets_take_results_that_are_all_alike(monkeypatch, result):
    monkeypatch.setattr(working_sets, "WORKING_ROWS", 20)
    X, _ = made_up(50)
    trainer = Trainer(X, describe(X), np.full(50, result), Kernel(), "standard")
    np.testing.assert_allclose(trainer.fit(Genes(10, 0.1, 1)).predict(X), result, atol=0.1)


def test_an_input_that_never_varied_changes_nothing():
    X, y = made_up(30)
    fitted = Trainer(X.assign(s=0.1), describe(X.assign(s=0.1)), y, Kernel(), "standard").fit(
        Genes(30, 0.5, 2)
    )
    np.testing.assert_array_equal(fitted.predict(X.assign(s=9)), fitted.predict(X.assign(s=0.1)))


def test_the_solver_compiles_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(made_up)
    arrays = np.eye(2, dtype="f4"), np.array([10, 20], "f4"), np.zeros(2), np.empty((4, 2), "f4")
    assert solver.compiled.__wrapped__()(*arrays, 100, 1, 0, 1e-3, 10, 1) == pytest.approx(15)


def test_a_saved_model_predicts_without_numba(tmp_path):
    X, y = made_up(20)
    gm.save(gm.GASVR(4, 1).fit(X, y), tmp_path / "m.geomodel")
    script = (
        "import sys, geomodels as gm; m = gm.load(sys.argv[1]); m.predict_interval(m.data_.X); "
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "m.geomodel"], check=True)
