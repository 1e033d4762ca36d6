from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.evaluation import sweep as sweeps
from geomodels.evaluation.input_groups import COMBINATIONS, InputGroups
from geomodels.evaluation.sweep import Plan, estimate_seconds, sweep, train_fold
from geomodels.models.folds import dataset_splits
from geomodels.progress import finish
from geomodels.serialization import pack, unpack
from tests.shared import benchmark_table

PLAN = Plan(gm.CNN(preset="paper"), folds=(2, 3), epochs=(10, 25), repeats=2)


@pytest.fixture(scope="module")
def mortar():
    return gm.example("mortar")


def test_the_papers_study_is_five_times_464_trainings():
    assert len(Plan(PLAN.model).pieces) == 464
    assert len(Plan(PLAN.model, combinations=COMBINATIONS).pieces) == 5 * 464


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_each_checkpoint_is_a_cross_validation_of_that_length(mortar, preset):
    plan = replace(PLAN, model=gm.CNN(preset=preset, networks=1))
    scores = finish(sweep(plan, mortar)).result.scores
    assert len(scores) == 8
    for row in scores.itertuples():
        model = gm.CNN(preset=preset, networks=1, epochs=row.epochs)
        expected = gm.cross_validate(model, mortar, row.folds, random_state=row.repeat)
        assert row.rmse == pytest.approx(expected.metrics["rmse"])
        assert row.fold_mae == pytest.approx(expected.fold_metrics["mae"].mean())


def test_a_stopped_sweep_resumes_where_it_was(mortar, monkeypatch):
    whole = finish(sweep(PLAN, mortar)).result
    trained = []

    def one_at_a_time(work, shared, pieces, scheduler):
        for piece in pieces:
            trained.append(piece)
            yield {piece: work(shared, piece, lambda: False)}

    monkeypatch.setattr(sweeps, "spread", one_at_a_time)
    stopped = next(update for update in sweep(PLAN, mortar) if update.fraction >= 0.3).result
    assert (len(stopped.scores), len(stopped.unfinished)) == (2, 1)
    resumed = finish(sweep(unpack(pack(PLAN)), mortar, previous=unpack(pack(stopped)))).result
    assert trained == PLAN.pieces
    pd.testing.assert_frame_equal(resumed.scores, whole.scores)


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"folds": (2, 27)}, "27 mixes"),
        ({"epochs": ()}, "at least one"),
        ({"epochs": (0, 5)}, "epochs"),
        ({"repeats": 0}, "repeats"),
        ({"combinations": ("G5",)}, "G5"),
    ],
)
def test_an_impossible_plan_is_refused_at_once(mortar, change, word):
    with pytest.raises(gm.InputError, match=word):
        next(sweep(replace(PLAN, **change), mortar))


def test_the_estimate_follows_the_work(mortar):
    def work(plan, threads):
        return estimate_seconds(plan, mortar, threads) - sweeps.START_SECONDS

    assert work(replace(PLAN, epochs=(10, 100)), 2) == pytest.approx(2 * work(PLAN, 1))


def test_groups_of_the_fly_ash_table():
    groups = InputGroups.of(benchmark_table("class_f"))
    quantities = {
        g: {groups.data.columns[n].quantity for n in m} for g, m in groups.members.items()
    }
    assert len(groups.members["G1"]) == 10
    assert {"fly_ash", "molarity", "curing_temp"} <= quantities["G1"]
    assert {"sio2", "cao", "silicate_na2o"} <= quantities["G2"]
    assert {"silicate_naoh", "activator_binder", "water_solids"} <= quantities["G3"]
    assert groups.distinct_combinations() == list(COMBINATIONS)
    first = groups.data.X.iloc[0]
    assert first["Silicate/NaOH (derived)"] == pytest.approx(103 / 41)


def test_combinations_that_repeat_are_run_once(mortar):
    assert InputGroups.of(mortar.with_inputs(mortar.X.columns[1:4])).distinct_combinations() == [
        "G1",
        "G1 + G3",
    ]


@pytest.fixture(scope="module")
def unnamed():
    """Fifteen unknown inputs, of which only the last matters."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((80, 15))).add_prefix("v")
    return gm.Dataset(X, 20 + 30 * X["v14"], pd.Series(range(80)))


def test_all_three_methods_find_the_input_that_matters(unnamed):
    groups = InputGroups.of(unnamed)
    shares = groups.importance(np.arange(80))
    assert list(shares) == ["Random forest", "CART", "XGBoost"]
    assert (shares.idxmax() == "v14").all()
    assert shares.sum().to_numpy() == pytest.approx(1, abs=1e-5)
    chosen = groups.inputs("G4", np.arange(80))
    assert len(chosen) == 12
    assert "v14" in chosen


def test_g4_is_chosen_without_the_held_out_rows(unnamed):
    plan = Plan(gm.CNN(networks=1, kernels=4, dense=()), (2,), (5,), ("G4",))
    y = unnamed.y.copy()
    held_out = dataset_splits(unnamed, 2)[0][1]
    y[held_out] = 1000 * unnamed.X.iloc[held_out, :14].sum(axis=1)
    [(first, _)], [(second, _)] = (
        train_fold((plan, data, InputGroups.of(data)), plan.pieces[0], lambda: False)
        for data in (unnamed, replace(unnamed, y=y))
    )
    np.testing.assert_array_equal(first, second)
