import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor

import geomodels as gm
from geomodels.charts.comparison_figures import figures
from geomodels.charts.report import report
from geomodels.chemistry.dependent_columns.links import Links
from geomodels.evaluation import bootstrap_scores, comparison_tables, findings, learning_curve
from geomodels.evaluation.baselines import BASELINES, Baseline
from geomodels.evaluation.bootstrap_scores import Score, rank_scores
from geomodels.evaluation.comparison import compare
from geomodels.evaluation.contributions import contributions
from geomodels.models.validation import Validation
from geomodels.progress import finish
from geomodels.serialization import pack, unpack
from tests.models.strength.tables import dataset, lab

LINEAR, RIDGE, TREE = BASELINES[:3]
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module", autouse=True)
def less_work():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bootstrap_scores, "RESAMPLES", 200)
        patch.setattr(learning_curve, "SHARES", (0.25,))
        patch.setattr("geomodels.evaluation.contributions.MOST_EXPLAINED", 10)
        yield


@pytest.fixture(scope="module")
def data():
    plain = lab(30, (7, 28))
    X = plain.X.rename(columns={"Sand/binder": MARKUP})
    return replace(plain, X=X, mix=plain.mix.map("=1+{}".format), name=MARKUP)


@pytest.fixture(scope="module")
def updates(data):
    return list(compare(data, ["Mean", LINEAR, TREE, "StrengthModel"], examine="StrengthModel"))


@pytest.fixture(scope="module")
def found(updates):
    return unpack(pack(updates[-1].result))


def run(data, models, **settings):
    return finish(compare(data, models, **settings)).result


class Broken(Baseline):
    LABEL = "Broken"

    def _fit(self):
        raise ZeroDivisionError


def test_every_model_gets_the_same_folds_and_no_mix_is_parted(found, data):
    folds = pd.DataFrame({name: score.validation.fold for name, score in found.scores.items()})
    assert (folds.nunique(axis=1) == 1).all()
    assert (folds["Mean"].groupby(data.mix).nunique() == 1).all()
    alone = gm.cross_validate(gm.StrengthModel(), data)
    assert found.scores["StrengthModel"].validation.predictions == pytest.approx(alone.predictions)


def test_a_baseline_is_scikit_learns_own():
    data = lab(20).with_inputs(["Water/binder", "Slag (%)"])
    expected = gm.cross_validate(RandomForestRegressor(random_state=0), data, 2).metrics["rmse"]
    found = run(data, ["Random forest"], folds=2)
    assert found.scores["Random forest"].rmse == pytest.approx(expected, rel=0.01)


def test_rows_fill_in_one_at_a_time(updates):
    assert {len(update.result.scores) for update in updates} == {0, 1, 2, 3, 4}
    assert np.diff([update.fraction for update in updates]).min() > -1e-9


@pytest.mark.parametrize("scored", [2, 4])
def test_a_stopped_comparison_goes_on_where_it_was(data, scored):
    models = ["Mean", LINEAR, TREE, RIDGE]
    *states, whole = (update.result for update in compare(data, models, 2, examine=RIDGE))
    stopped = next(state for state in states if len(state.scores) == scored)
    is_partial = f"leaves out {TREE} and {RIDGE}" in findings.verdict(stopped)[1]
    assert is_partial == (scored == 2)
    resumed = run(data, models, folds=2, examine=RIDGE, previous=stopped)
    assert resumed.scores[LINEAR] is stopped.scores[LINEAR]
    assert comparison_tables.summary(resumed, data).equals(comparison_tables.summary(whole, data))
    assert resumed.learning.equals(whole.learning)


def test_the_methods_own_up_to_help_from_the_literature(found):
    slag = np.linspace(0, 200, 8)
    masses = {"Fly ash": 400 - slag, "Slag": slag, "NaOH solution": 60, "Sodium silicate": 120}
    masses |= {"Fine aggregate": 650, "Coarse aggregate": 1150}
    X = pd.DataFrame(masses).add_suffix(" (kg/m3)").assign(**{"NaOH molarity": 12.0})
    about = run(dataset(X, 25 + slag / 8), ["StrengthModel"], folds=2).about["StrengthModel"]
    assert "other labs' published results, which the rivals did not have" in about
    assert "other labs" not in found.about["StrengthModel"]


def test_one_failing_model_leaves_the_others_standing(data):
    found = run(data, ["Mean", Broken(), gm.GASVR(population=-1), LINEAR])
    assert found.ranking == [LINEAR, "Mean"]
    assert "ZeroDivisionError" in found.remarks["Broken"]
    assert "population" in found.remarks["GA-SVR"]


@pytest.mark.parametrize(
    ("mixes", "settings", "message"),
    [
        (4, {}, "at least 5 different mixes"),
        (6, {"folds": 7}, "7 folds need"),
        (6, {"by": "study"}, "no study column"),
        (6, {"models": ["Oracle"]}, "No model is called"),
        (6, {"models": []}, "at least one model"),
        (6, {"seed": -1}, "seed"),
    ],
)
def test_what_cannot_be_compared_is_refused_plainly(mixes, settings, message):
    with pytest.raises(gm.InputError, match=message):
        next(compare(lab(mixes), **settings))


def test_verdicts(found, data):
    assert findings.verdict(found)[0] == "StrengthModel is the most accurate"
    assert "too close to call" in findings.verdict(run(data, [LINEAR, RIDGE]))[0]
    shuffled = replace(data, y=data.y.sample(frac=1, random_state=0, ignore_index=True))
    assert findings.verdict(run(shuffled, [LINEAR]))[0] == "No model beats the mean"


def test_equally_good_models_are_seldom_told_apart_though_rows_come_in_fives():
    rng, mix = np.random.default_rng(0), np.repeat(np.arange(20), 5)

    def noisy():
        y = np.full(100, 30.0)
        validation = Validation(y, y + rng.normal(size=20)[mix], y, mix % 5, mix)
        return Score.of(validation, pd.Series(mix), 0)

    rivals = [noisy() for _ in range(30)]
    assert np.mean([a.lead_over(b).is_clear for a in rivals for b in rivals]) < 0.05


def test_intervals_hold_their_metric_and_bands_hold_most_results(found):
    for score in found.scores.values():
        assert score.intervals["rmse"][0] < score.rmse < score.intervals["rmse"][1]
        assert 0.8 < score.coverage <= 1
    assert found.scores["StrengthModel"].band_width < found.scores["Mean"].band_width / 2


def test_rank_scores_follow_the_paper():
    names = ["r", "rmse", "mae", "mape"]
    figures = {"a": [0.9, 3, 2, 9], "b": [0.8, 4, 2, 6], "c": [np.nan, 9, 7, 20]}
    ranks = rank_scores({model: dict(zip(names, v, strict=True)) for model, v in figures.items()})
    assert ranks.to_numpy().tolist() == [[3, 3, 2.5, 2, 10.5], [2, 2, 2.5, 3, 9.5], [1, 1, 1, 1, 4]]


def test_leakage_shows_a_model_that_only_remembers_labs_and_mixes():
    rng, mix = np.random.default_rng(1), np.repeat(np.arange(48), 4)
    study = mix // 6
    X = pd.DataFrame({"ash": rng.random(8)[study], "dose": rng.random(48)[mix]})
    y = 50 + rng.normal(0, 12, 8)[study] + rng.normal(0, 3, 48)[mix] + rng.normal(0, 0.3, 192)
    data = replace(dataset(X, y, mix), study=pd.Series(study))
    found = run(data, [TREE], examine=TREE)
    assert 3 * found.leakage["row"].rmse < found.leakage["mix"].rmse < found.leakage["study"].rmse
    assert "Quote the error on whole mixes" in findings.leakage_findings(found, data)[0]
    [warning] = findings.leakage_warnings(found)
    assert "another lab's materials" in warning


def test_there_is_no_leakage_where_each_mix_has_one_result():
    data = lab(20)
    found = run(replace(data, mix=data.mix.map("M{}".format)), [TREE], examine=TREE)
    assert found.leakage["row"].rmse == found.leakage["mix"].rmse


def test_importance_puts_the_idle_input_last(found):
    assert found.importance["input"].iloc[-1] == MARKUP
    assert abs(found.importance["rise"].iloc[-1]) < 0.3 < 1.5 < found.importance["rise"].iloc[-2]


def test_contributions_of_a_linear_model_are_its_terms():
    X = lab(40).X[["Water/binder", "Slag (%)", "Sand/binder"]]
    slopes = pd.Series([-50, 0.2, 0], X.columns)
    model = Baseline(LINEAR).fit(X, 60 + X @ slopes)
    found = contributions(model, X.head(1), Links.find(X))
    assert found.reference == pytest.approx(model.data_.y.mean())
    assert found.by_input.to_dict() == pytest.approx((slopes * (X.iloc[0] - X.mean())).to_dict())


@pytest.mark.parametrize("inputs", [[], ["Slag (%)"], ["Slag (%)", "Water/binder", "Age (days)"]])
def test_contributions_add_up_to_the_prediction(inputs):
    data = lab(200, (7, 28))
    X = data.X[inputs].assign(oven=60.0, ash="a" if not inputs else ["a", "a", "b", None] * 100)
    model = Baseline(TREE).fit(X, data.y)
    found = contributions(model, model.data_.X.tail(1), Links.find(model.data_.X))
    assert found.reference + found.by_input.sum() == pytest.approx(model.predict(X.tail(1))[0])


def test_the_workbook_lets_a_reader_recompute_the_result(found, data):
    sheets = pd.read_excel(
        io.BytesIO(comparison_tables.workbook(found, data)), None, engine="openpyxl"
    )
    rows, metrics = sheets["Predictions"], sheets["Metrics"].set_index("Model")
    rmse = np.sqrt(np.mean((rows["StrengthModel, MPa"] - rows["Measured, MPa"]) ** 2))
    assert metrics.loc["StrengthModel", "RMSE, MPa"] == pytest.approx(rmse)
    assert rows["Mix"].tolist() == data.mix.tolist()
    assert set(rows["Fold"]) == {1, 2, 3, 4, 5}
    assert {data.fingerprint(), np.__version__} <= set(sheets["Seeds and versions"]["Value"])
    assert "60 results on 30 mixes" in sheets["Methods"]["Text"][1]


def test_the_report_is_whole_and_keeps_text_as_text(found, data):
    page = report(found, data).decode()
    body = page[page.rindex("<body>") :]
    assert body.count("Plotly.newPlot") == len(figures(found, data)) == 16 + 2 * len(found.scores)
    assert data.fingerprint() in body
    assert "<img src=x" not in page
    assert "&lt;img src=x" in body


def test_every_sheet_table_and_figure_of_one_age_says_which():
    week = gm.example("mortar").at_age(7)
    found = run(week, ["Mean", LINEAR], folds=3, examine=LINEAR)
    sheets = pd.read_excel(
        io.BytesIO(comparison_tables.workbook(found, week)), None, engine="openpyxl"
    )
    silent = [name for name, sheet in sheets.items() if "at 7 days" not in sheet.to_csv()]
    assert silent == ["Inputs"]
    body = report(found, week).decode().rpartition("<body>")[2]
    parts = re.findall(r"<table.*?</table>|Plotly.newPlot.*?</script>", body, re.DOTALL)
    assert len(parts) == 6 + 16 + 4
    assert all("at 7 days" in part for part in parts)
