"""GA-SVR as an estimator and as a live task."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import geomodels as gm
from geomodels.models.folds import dataset_splits
from geomodels.models.gasvr import fitness, tuning, working_sets
from geomodels.models.gasvr.settings import resolve
from geomodels.models.gasvr.tasks import train
from geomodels.models.gasvr.tuning import Search
from geomodels.progress import finish
from geomodels.serialization import pack, unpack


@pytest.fixture(scope="module")
def mortar():
    return gm.example("mortar")


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_seed_alone_sets_the_history(mortar, preset):
    def history(seed):
        return gm.GASVR(10, 5, random_state=seed, preset=preset).fit_dataset(mortar).history_

    assert history(0).equals(history(0))
    assert not history(0).equals(history(1))


def test_best_and_mean_are_what_scikit_learn_scores_though_candidates_are_dropped(mortar):
    data = mortar.at_age(28)
    splits = dataset_splits(data)
    search = Search(data, resolve(population=10, generations=8, cv=splits)).run()

    def rmse(C, epsilon, sigma):
        svr = make_pipeline(StandardScaler(), SVR(C=C, epsilon=epsilon, gamma=0.5 / sigma**2))
        scoring = "neg_root_mean_squared_error"
        return -cross_val_score(svr, data.X, data.y, cv=splits, scoring=scoring).mean()

    scores = [rmse(*genes) for genes in search.algorithm.population]
    assert any(np.isinf(errors).all() for errors in search.fitness.errors.values())
    assert search.best_rmse == pytest.approx(scores[0], rel=0.005)
    assert search.history["mean"].iloc[-1] == pytest.approx(np.mean(scores), rel=0.005)
    assert search.history["best"].is_monotonic_decreasing


def test_the_search_stops_once_it_has_stalled(mortar):
    best = gm.GASVR(10, patience=7).fit_dataset(mortar).history_["best"]
    assert (best == best.iloc[-1]).sum() == 8


def test_a_search_ends_once_its_mean_is_close_to_its_best(mortar):
    search = Search(mortar.at_age(28), resolve(population=50, convergence=0.02)).run()
    excess = search.history["mean"] / search.history["best"] - 1
    assert excess.iloc[-1] <= 0.02 < excess.iloc[:-1].min()


def test_two_members_that_score_alike_do_not_end_a_search(mortar):
    search = Search(mortar.at_age(28), resolve(population=2, generations=9, convergence=0.5)).run()
    assert search.generation == 9


def test_only_the_default_preset_on_a_table_that_is_not_small_ends_on_convergence(mortar):
    large = mortar.take(np.arange(200) % len(mortar))
    assert gm.GASVR().settings(large).convergence == 0.005
    assert gm.GASVR().settings(mortar).convergence == 0
    assert gm.GASVR(preset="paper").settings(large).convergence == 0
    assert gm.GASVR(convergence=0).settings(large).convergence == 0


def test_the_solvers_noise_never_counts_as_progress(mortar):
    history = gm.GASVR(preset="paper").fit_dataset(mortar).history_
    gains = -history["best"].diff().dropna()
    assert ((gains == 0) | (gains > 0.0009)).all() and len(history) < 200
    assert (history["best"] <= history["mean"]).all()


def test_the_paper_preset_splits_whole_mixes_and_never_touches_validation(mortar):
    model = gm.GASVR(10, 5, preset="paper").fit_dataset(mortar)
    assert mortar.mix.groupby(model.stage_).nunique().tolist() == [16, 5, 5]
    assert model.stage_metrics().loc["Testing", "rmse"] == pytest.approx(model.best_rmse_, rel=0.01)
    spoiled = replace(mortar, y=mortar.y + 50 * (model.stage_ == 2))
    again = gm.GASVR(10, 5, preset="paper").fit_dataset(spoiled)
    np.testing.assert_array_equal(again.predict(mortar.X), model.predict(mortar.X))


def test_a_named_setting_overrides_the_preset():
    settings = gm.GASVR(preset="paper", cv=5, mutation_rate=0.0, elitism=True).settings()
    assert (settings.split, settings.mutation_rate, settings.elitism) == (None, 0.0, True)
    assert (settings.kernel, settings.crossover_rate) == ("exponential", 0.65)


def test_default_ranges_follow_the_size_of_another_property_and_given_ones_do_not(mortar):
    minutes = replace(mortar, y=20 * mortar.y)  # they spread by 140, where strengths do by about 10
    assert gm.GASVR().settings(minutes).c_bounds == (0.1, 3000)
    minutes = replace(minutes, target=gm.Property("initial_set", "Initial set", "min"))
    settings = gm.GASVR(epsilon_bounds=(1, 5)).settings(minutes)
    assert (settings.c_bounds, settings.epsilon_bounds) == ((1, 30_000), (1, 5))
    live = finish(train(gm.GASVR(6, 2), minutes)).model
    assert live.best_params_ == gm.GASVR(6, 2).fit_dataset(minutes).best_params_


@pytest.mark.parametrize("kernel", ["gaussian", "exponential", "polynomial", "sigmoid"])
def test_every_kernel_learns_a_trend_from_blanks_and_categories(kernel):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"dose": rng.uniform(0, 10, 80), "kind": rng.choice(["a", "b"], 80)})
    y = 20 + 3 * X["dose"] + 10 * (X["kind"] == "b")
    X.loc[0, "dose"] = np.nan
    assert gm.GASVR(12, 5, kernel=kernel).fit(X[:60], y[:60]).score(X[60:], y[60:]) > 0.9


@pytest.mark.parametrize(
    "cv",
    [lambda d: KFold(3), lambda d: GroupKFold(3), lambda d: GroupKFold(3).split(d.X, d.y, d.mix)],
)
def test_a_model_tuned_on_scikit_learn_splits_has_a_band_and_a_file(mortar, tmp_path, cv):
    model = gm.GASVR(6, 2, cv=cv(mortar)).fit_dataset(mortar)
    gm.save(model, tmp_path / "m.geomodel")
    loaded = gm.load(tmp_path / "m.geomodel")
    np.testing.assert_array_equal(loaded.predict_band(mortar.X), model.predict_band(mortar.X))


def test_a_large_table_is_tuned_on_a_sample_and_fitted_whole(mortar):
    search = Search(mortar, resolve(max_rows=40, epsilon_bounds=(1e-3, 1e-3), generations=1)).run()
    assert {len(fold.geometry) for fold in search.fitness.folds} == {40}
    assert len(search.machine().support) > 120


@pytest.mark.parametrize(
    "setting",
    [
        {"population": 1},
        {"population": 10**7},
        {"generations": 2.5},
        {"patience": 0},
        {"convergence": 1},
        {"cv": 1},
        {"cv": "five"},
        {"cv": []},
        {"cv": [([0, 1], [999])]},
        {"cv": GroupKFold(50)},
        {"cv": 3, "split": (6, 2, 2)},
        {"split": (1, 0, 0)},
        {"kernel": "rbf"},
        {"preset": ["paper"]},
        {"mutation_rate": float("nan")},
        {"c_bounds": (10, 1)},
        {"sigma_bounds": (0, 1)},
        {"epsilon_bounds": 0.1},
    ],
    ids=str,
)
def test_a_bad_setting_is_refused_by_name(mortar, setting):
    with pytest.raises(gm.InputError, match=next(iter(setting))):
        gm.GASVR(**setting).fit_dataset(mortar)


def test_a_kernel_that_overflows_is_refused(mortar):
    model = gm.GASVR(4, 1, kernel="polynomial", degree=5, sigma_bounds=(1e-6, 1e-6))
    with pytest.raises(gm.InputError, match="overflows"):
        model.fit_dataset(mortar)


def test_too_few_mixes_get_a_plain_message(mortar):
    with pytest.raises(gm.InputError, match="at least 4 mixes; there are 3"):
        finish(train(gm.GASVR(), mortar.take(mortar.mix.isin(["M1", "M2", "M3"]).to_numpy())))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_run_stopped_early_holds_what_a_shorter_fit_and_cross_validation_give(mortar, preset):
    updates = train(gm.GASVR(8, 50, preset=preset), mortar)
    third = next(u for u in updates if u.model and len(u.model.history_) == 3)
    list(islice(updates, 3))  # later work must leave an update as it was
    kept = unpack(pack(third)).model
    short = gm.GASVR(8, 3, preset=preset)
    expected = gm.cross_validate(short, mortar).predictions
    np.testing.assert_allclose(kept.validation_.predictions, expected)
    np.testing.assert_allclose(kept.predict(mortar.X), short.fit_dataset(mortar).predict(mortar.X))


@pytest.mark.parametrize("is_large", [False, True])
def test_a_held_out_mix_has_no_say_in_its_own_prediction(mortar, monkeypatch, is_large):
    model = gm.GASVR(8, 3)
    if is_large:  # tuned on a sample until it converges, then fitted in working sets, on threads
        monkeypatch.setattr(working_sets, "WORKING_ROWS", 60)
        monkeypatch.setattr(tuning, "LEAST_CANDIDATES", 10)
        monkeypatch.setattr(fitness, "ROWS_WORTH_THREADS", 10)
        model = gm.GASVR(8, 6, max_rows=60, convergence=0.1, n_jobs=2)

    def held_out(data):
        return finish(train(model, data)).model.validation_.predictions

    own = (mortar.mix == "M4").to_numpy()
    before, after = held_out(mortar), held_out(replace(mortar, y=mortar.y + 40 * own))
    np.testing.assert_array_equal(before[own], after[own])
    assert not np.allclose(before[~own], after[~own])
