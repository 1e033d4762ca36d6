"""A user's requirements matched to a table: each with its property, its age and its model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from geomodels.columns.counts import say_days
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.design.search.predictor import Predictor
from geomodels.design.search.user_limits import design_age
from geomodels.design.specification.require import Require
from geomodels.errors import InputError
from geomodels.models.strength.estimator import StrengthModel

LEAST_MIXES = 5
# What decides whether a mix can be placed at all, and so is never left to chance.
PLACING = ("slump", "flow", "flow_percent", "initial_set", "final_set")


@dataclass(frozen=True, eq=False)
class Row:
    """One property at one age. With no bound, it is only predicted and shown.

    Attributes
    ----------
    least, most : float or None
        What a result must meet.
    cast : (float, float) or None
        The range of the lab's results, if the prediction must stay within it.
    """

    predictor: Predictor
    age: float | None
    least: float | None = None
    most: float | None = None
    cast: tuple[float, float] | None = None

    @property
    def measured(self) -> Property:
        return self.predictor.data.target

    @property
    def is_required(self) -> bool:
        return self.least is not None or self.most is not None

    @property
    def when(self) -> str:
        """Its age, as words to follow a value."""
        if not self.measured.changes_with_age:
            return ""
        if self.age is None:
            return " at an unstated age"
        return f" at {say_days(self.age)}"

    @property
    def title(self) -> str:
        """Such as "Strength at 28 days", or "Slump"."""
        return self.measured.label + self.when * (self.age is not None)

    @property
    def wanted(self) -> str:
        """Such as "≥ 40 MPa", or "100 to 180 mm"."""
        return say_range(self.measured, self.least, self.most)

    @property
    def phrase(self) -> str:
        """Within a sentence: "strength at 1 day ≥ 15 MPa"."""
        return self.measured.noun + str(self).removeprefix(self.measured.label)

    def __str__(self) -> str:
        return f"{self.title} {self.wanted}".strip()

    def tested(self, mixes: pd.DataFrame) -> pd.DataFrame:
        """``mixes``, as they would be tested for this row."""
        return self.predictor.at_age(mixes, self.age)


def say_range(measured: Property, least: float | None, most: float | None) -> str:
    if least is not None and most is not None:
        return f"{brief(measured, least)} to {say_briefly(measured, most)}"
    if least is not None:
        return f"≥ {say_briefly(measured, least)}"
    return "" if most is None else f"≤ {say_briefly(measured, most)}"


def brief(measured: Property, value: float) -> str:
    """A value as it is shown, without zeros at its end: "40" or "48.25"."""
    return f"{round(measured.shown(value), measured.decimals + bool(measured.decimals)):g}"


def say_briefly(measured: Property, value: float) -> str:
    return f"{brief(measured, value)} {measured.shown_unit}".strip()


def can_be_modelled(data: Dataset) -> list[str]:
    """The keys of the table's other properties that enough mixes were tested for."""
    others = [key for key in data.properties if key != data.target.key]
    return [key for key in others if data.for_property(key).mix.nunique() >= LEAST_MIXES]


def needed(data: Dataset, required: Iterable[str], within_cast: bool) -> list[str]:
    """The other properties without whose models there can be no proposal."""
    keys = {*required, *PLACING * within_cast}
    return [key for key in can_be_modelled(data) if key in keys]


def read_rows(
    main: Row, require: Sequence[Require], models: Mapping[str, Any] | None, within_cast: bool
) -> list[Row]:
    """``main`` first, then the other requirements, then what is only shown.

    Requirements for the same property and age become one row.
    """
    data = main.predictor.data
    require = _checked(data, require)
    required = [str(each.property) for each in require]
    predictors = {data.target.key: main.predictor}
    given = {key: model for key, model in (models or {}).items() if model is not None}
    predictors |= _predictors(
        data, given, needed(data, required, within_cast), main.predictor.new_lab
    )
    rows = {(data.target.key, main.age): main}
    for key, each in zip(required, require, strict=True):
        age = _age(predictors[key], each.age, main.age)
        rows[key, age] = _tightened(rows.get((key, age), Row(predictors[key], age)), each)
    for key, predictor in predictors.items():
        if key != data.target.key and key not in required:
            results, age = predictor.data.y, _age(predictor, None, main.age)
            cast = (results.min(), results.max()) if within_cast and key in PLACING else None
            rows[key, age] = Row(predictor, age, cast=cast)
    return list(rows.values())


def predictors_for(data: Dataset, models: Mapping[str, Any] | None) -> dict[str, Predictor]:
    """For each other property that can be modelled, and whose model is not None."""
    models = models or {}
    given = {key: model for key, model in models.items() if model is not None}
    return _predictors(data, given, [key for key in can_be_modelled(data) if key not in models])


def _checked(data: Dataset, require: Any) -> list[Require]:
    require = [require] if isinstance(require, Require) else require
    is_list = isinstance(require, Iterable) and not isinstance(require, str | Mapping)
    rows = list(require) if is_list else [require] * (require is not None)
    for each in rows:
        if not isinstance(each, Require):
            raise InputError(
                f"require takes a list such as [Require('slump', at_least=100)], not {each!r}."
            )
        results = data.for_property(str(each.property))
        if (count := results.mix.nunique()) < LEAST_MIXES:
            raise InputError(
                f"A promise of {results.target.noun} needs at least {LEAST_MIXES} mixes that were "
                f"tested for it, and the table has {count}."
            )
    return rows


def _predictors(
    data: Dataset, models: Mapping[str, Any], keys: Sequence[str], new_lab: bool = False
) -> dict[str, Predictor]:
    """For the properties that have a model, and with a default one for the rest of ``keys``."""
    for key, model in models.items():
        wanted, learned = data.for_property(key).target, getattr(model, "data_", None)
        if learned is not None and learned.target.key != key:
            raise InputError(f"The model for {wanted.noun} predicts {learned.target.noun}.")
    return {
        key: Predictor(models[key], data.for_property(key), new_lab=new_lab)
        if key in models
        else Predictor(
            _default_model(data.for_property(key)), data.for_property(key), new_lab=new_lab
        )
        for key in data.properties
        if key != data.target.key and (key in models or key in keys)
    }


@lru_cache(maxsize=16)
def _default_model(data: Dataset) -> StrengthModel:
    return StrengthModel().fit_dataset(data)


def _age(predictor: Predictor, asked: float | None, usual: float | None) -> float | None:
    """The age of a row: that which is ``asked``, or else the nearest tested to the design's."""
    measured, ages = predictor.data.target, predictor.learned.ages
    if asked is not None and not measured.changes_with_age:
        raise InputError(f"{measured.label} has no age.")
    if asked is not None and not ages:
        raise InputError(
            f"The table gives no age for its {measured.plural}, "
            f"so says nothing of {say_days(asked)}."
        )
    if not ages or not measured.changes_with_age:
        return None
    if asked is None and usual is not None:
        return float(np.clip(usual, ages[0], ages[-1]))
    try:
        return design_age(ages, asked)
    except InputError as error:
        raise InputError(f"{measured.label}: {error}") from None


def _tightened(row: Row, require: Require) -> Row:
    least = max((v for v in (row.least, require.at_least) if v is not None), default=None)
    most = min((v for v in (row.most, require.at_most) if v is not None), default=None)
    row = replace(row, least=least, most=most)
    if least is not None and most is not None and least >= most:
        say = row.measured.say
        raise InputError(f"{row.title} cannot be at least {say(least)} and at most {say(most)}.")
    return row
