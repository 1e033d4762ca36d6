"""A later result from a mix's early tests, by the better of a straight line and GA-SVR."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from geomodels.columns.counts import noun_for, say_days
from geomodels.columns.properties import Property
from geomodels.columns.schema import Column
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.conformal import BAND_LEVEL, conformal_band
from geomodels.models.gasvr.estimator import GASVR
from geomodels.models.gasvr.tasks import OUTER_FOLDS, train
from geomodels.models.nature import bounded
from geomodels.models.tested_region import Support
from geomodels.models.validation import Validation, cross_validate
from geomodels.progress import Update

LINE = "Straight line"
LEAST_MIXES = 6


def results_by_age(data: Dataset) -> pd.DataFrame:
    """Mean results, with a column an age and a row for each mix in each kind of specimen."""
    if data.age is None or not data.target.changes_with_age:
        return pd.DataFrame()
    specimens = [data.X[name] for name, c in data.columns.items() if c.family == "specimen"]
    keys = [key.to_numpy() for key in (data.mix, *specimens, data.age)]
    table = data.y.groupby(keys, dropna=False, sort=False).mean().unstack(sort=False)
    table.index = table.index.get_level_values(0)
    return table[data.ages]


def forecastable(data: Dataset) -> dict[float, list[float]]:
    """For each age that can be forecast, the earlier ages that enough of its mixes share."""
    tested = results_by_age(data).notna()
    tested = tested.loc[:, tested.sum() >= LEAST_MIXES]
    earlier = {}
    for target in tested:
        mixes = tested[tested[target]].groupby(level=0).any().sum()
        earlier[target] = [age for age in tested if age < target and mixes[age] >= LEAST_MIXES]
    return {target: ages for target, ages in earlier.items() if ages}


def early_tests(data: Dataset, early: Sequence[float], target: float = 28) -> Dataset:
    """A table of the results at ``target`` days, with those at the ``early`` ages as inputs."""
    if not early or max(early) >= target or len(set(early)) < len(early):
        raise InputError(f"Give one or more different ages before {say_days(target)}.")
    table = results_by_age(data).reindex(columns=[*early, target]).dropna()
    if (count := table.index.nunique()) < LEAST_MIXES:
        raise InputError(
            f"A forecast needs {LEAST_MIXES} mixes that were each tested at "
            f"{', '.join(f'{age:g}' for age in early)} and {target:g} days; the table has {count}."
        )
    X = _inputs(table[list(early)].to_numpy(), early, data.target)
    return Dataset(
        X,
        pd.Series(table[target].to_numpy()),
        pd.Series(table.index),
        name=data.name,
        columns={name: Column(name, None, data.target.unit, name) for name in X},
        target=data.target,
    )


def result_name(measured: Property, age: float) -> str:
    """Such as "7-day strength"."""
    return f"{age:g}-day {measured.noun}"


def _inputs(results: np.ndarray, ages: Sequence[float], measured: Property) -> pd.DataFrame:
    names = [result_name(measured, age) for age in ages]
    return pd.DataFrame(results, columns=names, dtype=float)


@dataclass(frozen=True)
class Estimate:
    """A forecast, whose band should hold a share ``level`` of results if ``is_tested``."""

    method: str
    value: float
    low: float
    high: float
    level: float
    is_tested: bool


@dataclass(frozen=True, eq=False)
class Forecast:
    """Both methods, fitted to one set of early ages, with their errors on the same folds."""

    early: list[float]
    target: float
    table: Dataset
    slopes: np.ndarray
    intercept: float
    line_validation: Validation
    gasvr: GASVR | None = None

    @classmethod
    def by_line(cls, data: Dataset, early: Sequence[float], target: float = 28) -> "Forecast":
        """The straight line alone, which takes no time."""
        table = early_tests(data, early, target)
        line = LinearRegression().fit(table.X, table.y)
        errors = cross_validate(line, table, OUTER_FOLDS)
        errors = replace(errors, predictions=bounded(errors.predictions, data.target))
        return cls(list(early), target, table, line.coef_, float(line.intercept_), errors)

    @property
    def measured(self) -> Property:
        """What is forecast. ``target`` is the age that it is forecast at."""
        return self.table.target

    @property
    def validations(self) -> dict[str, Validation]:
        tuned = {GASVR.LABEL: self.gasvr.validate()} if self.gasvr else {}
        return {LINE: self.line_validation, **tuned}

    @property
    def better(self) -> str:
        """The method with the lower held-out RMSE; the line wins a tie."""
        validations = self.validations
        return min(validations, key=lambda method: validations[method].metrics["rmse"])

    @property
    def level(self) -> float:
        """90%, or as much as the errors of so few mixes can vouch for."""
        mixes = self.table.mix.nunique()
        return min(BAND_LEVEL, mixes / (mixes + 1))

    def predict(self, results: np.ndarray, method: str) -> np.ndarray:
        """The result at the target age, for rows of results at the early ages."""
        if self.gasvr and method == GASVR.LABEL:
            return self.gasvr.predict(_inputs(results, self.early, self.measured))
        return bounded(results @ self.slopes + self.intercept, self.measured)

    def estimate(self, results: Mapping[float, float], method: str | None = None) -> Estimate:
        """The forecast from early ``results``, by age.

        It is by the better method unless one is named. For results unlike the table's it is by
        the line, since far from its data an SVR falls back to a constant.
        """
        row = np.array([[results.get(age, np.nan) for age in self.early]], float)
        if not (np.isfinite(row) & (row >= 0)).all():
            ages = ", ".join(f"{age:g}" for age in self.early)
            days = noun_for(self.early[-1], "day")
            raise InputError(f"This forecast needs a result, 0 or more, at {ages} {days}.")
        support = Support(self.table.X, self.table.columns)
        is_tested = bool(support.remoteness(_inputs(row, self.early, self.measured))[0] <= 1)
        method = method or (self.better if is_tested else LINE)
        errors = self.validations[method].scaled_errors
        band = conformal_band(self.predict(row, method), errors, target=self.measured)
        value, low, high = (float(part[0]) for part in band)
        return Estimate(method, value, low, high, self.level, is_tested)


def fit_forecast(data: Dataset, early: Sequence[float], target: float = 28) -> Iterator[Update]:
    """A task whose result is a `Forecast`: the line at once, and GA-SVR as it is tuned."""
    forecast = Forecast.by_line(data, early, target)
    yield Update(0.0, "Tuning GA-SVR", forecast)
    for update in train(GASVR(), forecast.table):
        yield Update(update.fraction, "Tuning GA-SVR", replace(forecast, gasvr=update.model))
