"""Where each of a series' results stands: in its dataset, ready to go in, or held back."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from geomodels.columns.counts import counted, noun_for
from geomodels.columns.properties import STRENGTH
from geomodels.columns.schema import find, header_for
from geomodels.columns.tags import split_tag
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.tables.table import AGE
from geomodels.datasets.trial import Place, Result, Series, Trial
from geomodels.workspace.revisions import History
from geomodels.workspace.trials.book import FIRST_PLAN
from geomodels.workspace.trials.doubts import Doubt, doubts
from geomodels.workspace.user_work import Desk

FEWEST_RECIPES = 5  # with fewer, no error can be measured on held-out mixes
LABEL = "Mix"


class Record(NamedTuple):
    """A result as a dataset has it. ``age`` is None for the fresh mix."""

    label: str
    property: str
    age: float | None
    value: float


@dataclass(frozen=True, eq=False)
class Standing:
    """A series beside its dataset.

    Attributes
    ----------
    data : Dataset or None
        None until a first plan has results enough.
    usable : list
        Each trial and result that belongs in the dataset.
    learned : Counter
        The records that the dataset was last given.
    doubts : dict
        The results that are questioned, by label and place.
    held_back : list of str
        Why any others stay with their trial alone.
    """

    series: Series
    data: Dataset | None
    usable: list[tuple[Trial, Result]]
    learned: Counter[Record]
    doubts: dict[tuple[str, Place], Doubt]
    held_back: list[str]

    @classmethod
    def of(cls, desk: Desk, series: Series) -> "Standing":
        data = desk.dataset(series.id) if series.id in desk.dataset_names() else None
        questioned = doubts(series, data)
        sound = [
            (trial, result)
            for trial in series.trials
            for result in trial.results
            if (trial.label, result.place()) not in questioned
        ]
        ages = _only_ages(series, data)
        fitting = [(t, r) for t, r in sound if not ages or r.day is None or t.age_of(r) in ages]
        held_back = []
        if data is not None and sound != fitting:
            held_back.append(_of_another_age(data, ages, len(sound) - len(fitting)))
        usual = _usual_specimen(series, data)
        alike = [pair for pair in fitting if _is_of_its_shape(data, usual, *pair)]
        if unlike := len(fitting) - len(alike):
            held_back.append(
                "Cubes and cylinders give other strengths, and the dataset has the other shape. "
                f"Kept with the trials alone: {counted(unlike, 'result')}. "
                "Correct the mould under Schedule, or the table's specimen on the Materials page."
            )
        too_few = _too_few(series, data, alike)
        usable = [(trial, result) for trial, result in alike if result.property not in too_few]
        if data is None and STRENGTH.key not in {result.property for _, result in usable}:
            usable = []
        learned = Counter() if data is None else _learned(desk.history(series.id), series)
        return cls(series, data, usable, learned, questioned, held_back + list(too_few.values()))

    @property
    def records(self) -> Counter[Record]:
        return Counter(record_of(trial, result) for trial, result in self.usable)

    @property
    def new(self) -> Counter[Record]:
        return self.records - self.learned

    @property
    def withdrawn(self) -> Counter[Record]:
        """Those in the dataset that have since been corrected or cleared."""
        return self.learned - self.records


def record_of(trial: Trial, result: Result) -> Record:
    return _record(trial.label, result.property, trial.age_of(result), result.value)


def row_of(history: History, revision: int, trial: Trial) -> dict[str, Any]:
    """A trial's inputs under the headers and in the units of a revision."""
    first = history.table(1).X
    lasting = {header_for(first, name) or name: value for name, value in trial.inputs.items()}
    return history.translation(revision).shown(lasting)


def recipe_name(series: Series, trial: Trial) -> str:
    """The label of the first trial of its recipe."""
    return next(other.label for other in series.trials if _recipe(other) == _recipe(trial))


def _recipe(trial: Trial) -> frozenset[tuple[str, str]]:
    return frozenset(
        (split_tag(name).own, f"{value:.6g}" if isinstance(value, float) else str(value))
        for name, value in trial.inputs.items()
    )


def _record(label: str, key: str, age: float, value: float) -> Record:
    return Record(label, key, None if math.isnan(age) else float(age), float(value))


def _only_ages(series: Series, data: Dataset | None) -> list[float]:
    """The ages that a dataset can take; none where it can take any."""
    if data is None or series.is_from_plan or find(data.columns, "age"):
        return []
    return (data.ages or [series.usual_age]) if data.target.changes_with_age else []


def _of_another_age(data: Dataset, ages: list[float], results: int) -> str:
    days = ", ".join(f"{age:g}" for age in ages)
    holds = f"holds only {days}-day results"
    if not data.ages:
        holds = f"states no age, and is taken to be of {days} {noun_for(ages[-1], 'day')}"
    return f"The dataset {holds}. Kept with the trials alone: {counted(results, 'result')}."


def _usual_specimen(series: Series, data: Dataset | None) -> object:
    """The one that the dataset states, or else that of most of a first plan's strengths."""
    crushed = Counter(
        result.size or trial.casting.mould
        for trial in series.trials
        for result in trial.results
        if trial.source == FIRST_PLAN and result.property == STRENGTH.key
    )
    stated = data.stated.get("specimen") if data else None
    return stated or max(crushed, key=crushed.__getitem__, default=None)


def _is_of_its_shape(data: Dataset | None, usual: object, trial: Trial, result: Result) -> bool:
    """False for a cylinder's strength where the dataset is of cubes, and the reverse."""
    if result.property != STRENGTH.key or trial.is_uploaded:
        return True
    column = find(data.columns, "specimen") if data else None
    said = trial.inputs.get(column) if column else usual
    both = f"{said} {result.size or trial.casting.mould}".casefold()
    return not ("cube" in both and "cyl" in both)


def _too_few(
    series: Series, data: Dataset | None, results: list[tuple[Trial, Result]]
) -> dict[str, str]:
    """Why each property that the dataset lacks cannot be modelled yet, by its key."""
    recipes = defaultdict(set)
    for trial, result in results:
        recipes[result.property].add(_recipe(trial))
    needed = FEWEST_RECIPES
    if data is None:
        needed = max(3, min(needed, len({_recipe(trial) for trial in series.trials})))
        recipes.setdefault(STRENGTH.key, set())
    return {
        key: f"A model of {series.properties[key].noun} needs {needed} different mixes, and "
        f"{len(tested)} {'has' if len(tested) == 1 else 'have'} a result so far."
        for key, tested in recipes.items()
        if len(tested) < needed and (data is None or key not in data.properties)
    }


def _learned(history: History, series: Series) -> Counter[Record]:
    if not series.is_from_plan:
        return Counter(
            _record(row["label"], key, row["age"], value)
            for row in history.origin(history.current).added
            if "label" in row
            for key, value in row["results"].items()
        )
    table = pd.DataFrame(history.upload(history.current).content)
    return Counter(
        _record(label, key, age if measured.changes_with_age else math.nan, value)
        for key, measured in series.properties.items()
        if measured.header in table
        for label, age, value in zip(table[LABEL], table[AGE], table[measured.header], strict=True)
        if not math.isnan(value)
    )
