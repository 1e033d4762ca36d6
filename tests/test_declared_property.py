"""One declaration carries a property from a spreadsheet to every model, table and chart."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.charts import cnn, curves, explore, forecast, gasvr, theme
from geomodels.charts import comparison as comparison_charts
from geomodels.charts.report import report
from geomodels.datasets import statistics
from geomodels.design.curves import response_curves, response_surface
from geomodels.design.optimiser import design
from geomodels.design.predict_table import predict_table
from geomodels.design.slider_space import space_of
from geomodels.evaluation import bootstrap_scores, comparison_tables, findings
from geomodels.evaluation.comparison import compare
from geomodels.evaluation.contributions import contributions
from geomodels.evaluation.forecast import Forecast
from geomodels.evaluation.methods import methods
from geomodels.models.gasvr.tasks import train
from geomodels.progress import finish
from geomodels.serialization import pack, unpack

SLUMP = gm.Property("slump", "Slump", "mm", most=300, changes_with_age=False)
SHRINKAGE = gm.Property("shrinkage", "Shrinkage", "%", most=0.5)
WATER, MOLARITY = "Water/binder", "NaOH (M)"
QUICK = [gm.StrengthModel(), gm.GASVR(10, generations=8), gm.CNN(epochs=60, networks=1)]


def lab():
    """30 mixes, whose slump is 600 × water/binder − 5 × molarity − 60."""
    rng = np.random.default_rng(0)
    water, molarity = rng.uniform(0.3, 0.5, 30).round(3), rng.choice([8, 10, 12, 14], 30)
    return pd.DataFrame(
        {
            WATER: water,
            MOLARITY: molarity,
            "Slump (mm)": (600 * water - 5 * molarity - 60 + rng.normal(0, 3, 30)).round(),
            "7-day strength (MPa)": (50 - 70 * water + molarity).round(1),
            "28-day strength (MPa)": (65 - 80 * water + molarity).round(1),
            "Shrinkage 7d (%)": 0.1 * water,
            "Shrinkage 28d (%)": 0.2 * water,
        }
    )


class Plane(gm.Regressor):
    LEARNED = ("slopes_",)

    def _fit(self):
        self.slopes_ = np.linalg.lstsq(self.data_.X.assign(one=1), self.data_.y)[0]

    def _predict(self, X):
        return X.assign(one=1).to_numpy() @ self.slopes_


@pytest.fixture(scope="module")
def data():
    return gm.read_mixes(lab(), target=SLUMP)


@pytest.fixture(scope="module")
def found(data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bootstrap_scores, "RESAMPLES", 100)
        task = compare(data, ["Mean", *QUICK, Plane()], folds=2, examine="Plane")
        return unpack(pack(finish(task).result))


def assert_in_its_own_words(text, unit="mm"):
    text = re.sub(r'"bdata":\s*"[^"]*"|StrengthModel', "", text)
    assert not re.findall(r"(?i).{0,30}(?:\bMPa\b|strength|unstated age).{0,30}", text)
    assert f" {unit}" in text


@pytest.mark.parametrize("estimator", QUICK, ids=lambda model: model.LABEL)
def test_every_estimator_learns_it_and_keeps_it_in_its_file(estimator, data, tmp_path):
    gm.save(estimator.fit_dataset(data), tmp_path / "slump.geomodel")
    model = gm.load(tmp_path / "slump.geomodel")
    assert model.data_.target == model.validate().target == SLUMP
    assert model.predict(pd.DataFrame({WATER: [0.4], MOLARITY: [10]})) == pytest.approx(130, abs=12)


def test_its_errors_are_in_its_unit(data):
    held_out = gm.cross_validate(Plane(), data, random_state=np.random.RandomState(0))
    assert (held_out.target, held_out.metrics["rmse"]) == (SLUMP, pytest.approx(3, abs=1))


def test_a_comparison_speaks_of_it_and_takes_an_estimator_of_ones_own(found, data):
    assert (found.remarks, found.ranking[-1]) == ({}, "Mean")
    assert found.scores["Plane"].rmse == pytest.approx(3, abs=1)
    assert theme.model_colour("Plane") not in theme.PALETTE
    assert_in_its_own_words(findings.verdict(found)[1])
    assert methods(found, data).startswith("Slump was predicted from 2 inputs")
    assert "; StrengthModel sized its own within" in methods(found, data)
    body = report(found, data).decode().rpartition("<body>")[2]
    assert_in_its_own_words(body.partition("How the table was read")[0])
    book = io.BytesIO(comparison_tables.workbook(found, data))
    sheets = pd.read_excel(book, None, engine="openpyxl")
    assert {"RMSE, mm", "MAE, mm", "Band width, mm"} <= set(sheets["Metrics"])
    assert_in_its_own_words("".join(sheet.to_csv() for sheet in sheets.values()))


def test_its_statistics_and_charts_have_its_name_and_unit(found, data):
    assert statistics.statistics(data).loc["Slump, mm", "r with slump"] == pytest.approx(1)
    model = Plane().fit_dataset(data)
    space, mix = space_of(model.data_), data.X.head(1)
    surface = response_surface(model, space, mix, WATER, MOLARITY)
    search = finish(train(gm.GASVR(6, generations=2), data)).result
    figures = [
        curves.curves_figure(
            space, mix, response_curves(model, space, mix, WATER, None, []), WATER, None, []
        ),
        curves.surface_figure(space, mix, surface, WATER, MOLARITY, False),
        curves.surface_figure(space, mix, surface, WATER, MOLARITY, True),
        comparison_charts.contributions(contributions(model, mix, space.links).by_input, data),
        explore.against(data.X[WATER], data, np.zeros(len(data), bool)),
        gasvr.convergence({6: search.history}, 6, data),
        gasvr.population(search.frames, max(search.frames), QUICK[1].settings(data), 0, 1, SLUMP),
        cnn.fold_bars(found.scores["CNN"].validation, "rmse", data),
    ]
    assert figures[0].layout.yaxis.title.text == "Slump, mm"
    for figure in figures:
        assert_in_its_own_words(figure.to_json())


def test_a_small_property_that_changes_with_age_is_forecast_and_shown_finely_enough():
    data = gm.read_mixes(lab(), target=SHRINKAGE)
    line = Forecast.by_line(data, [7])
    estimate = line.estimate({7: 0.04})
    assert SHRINKAGE.say(estimate.value) == "0.080 %"
    figure = forecast.later_against_early(line, {7: 0.04}, estimate)
    assert figure.layout.yaxis.title.text == "28-day shrinkage, %"
    assert_in_its_own_words(figure.to_json(), "%")


def test_two_estimators_of_one_kind_are_both_compared(data):
    first = next(compare(data, [gm.GASVR(6), gm.GASVR(8)])).result
    assert list(first.settings) == ["GA-SVR", "GA-SVR (2)"]


def test_a_small_property_keeps_its_decimals_in_a_table_and_in_a_shortfall():
    data = gm.read_mixes(lab(), target=SHRINKAGE).at_age(28)
    model = Plane().fit_dataset(data)
    table = predict_table(model, data, data.X.head(1).assign(**{WATER: 0.42}))
    assert table["Predicted at 28 days, %"].tolist() == [0.084]
    shortfall = design(model, data, strength=0.4, objective="strength").shortfall
    assert "The most that can be promised is 0.09" in shortfall
