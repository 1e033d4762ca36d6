"""A round: a series' results are scored, and then become a revision of its dataset."""

import datetime
import math
from dataclasses import replace
from typing import Any

import pandas as pd

from geomodels.columns.counts import counted
from geomodels.columns.schema import find
from geomodels.columns.tags import INPUT, split_tag
from geomodels.datasets import simulated
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.examples import EXAMPLES
from geomodels.datasets.reader.tables.table import AGE
from geomodels.datasets.trial import Round, Score, Series
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.serialization import digest
from geomodels.workspace import later_file, lots, revise
from geomodels.workspace.added_results import same_recipe
from geomodels.workspace.names import unused
from geomodels.workspace.trials import book, change
from geomodels.workspace.trials.standing import LABEL, Standing, recipe_name, record_of, row_of
from geomodels.workspace.user_work import Desk

_NOT_COPIED = ("source", "later source", "model")


def learn(desk: Desk, key: str, model: Regressor | None = None) -> str:
    """Bring a series' dataset up to date with its results, and give that dataset's id.

    A first plan's dataset is made here. So is a copy of an example, which never takes results.
    New results are first scored against ``model``, which is of the dataset as it now is.
    """
    standing = Standing.of(desk, book.series_of(desk, key))
    if not standing.new and not standing.withdrawn:
        return key
    if standing.series.is_simulated and not standing.series.is_from_plan:
        raise InputError(simulated.NEVER_MIXED)
    scores = _scores(desk, standing, model) if model and standing.data else ()
    saw = standing.data.revision if standing.data else 0
    with desk.store.transaction():
        if key in EXAMPLES:
            key, saw = _moved_to_a_copy(desk, standing.series), 1
            standing = Standing.of(desk, book.series_of(desk, key))
        (_from_plan if standing.series.is_from_plan else _to_table)(desk, standing, saw)
        validation = model.validation_ if model else None
        this_round = Round(
            desk.history(key).current,
            str(datetime.date.today()),
            standing.new.total(),
            scores,
            validation.metrics["rmse"] if validation else math.nan,
            tuple(dict.fromkeys((new.label, new.age) for new in standing.new if new.age)),
        )
        book.update(desk, key, lambda series: _after(series, standing, saw, this_round))
    return key


def _after(series: Series, standing: Standing, saw: int, this_round: Round) -> Series:
    """Rounds after the revision that it ``saw`` have been undone."""
    for trial, result in standing.usable:
        if (
            not result.is_accepted
            and (now := series.trial(trial.label)).result(result.place()) == result
        ):
            series = series.with_trials([now.with_result(replace(result, is_accepted=True))])
    kept = [each for each in series.rounds if each.revision <= saw]
    return replace(series, rounds=(*kept, this_round), noticed=min(series.noticed, saw))


def _words(standing: Standing) -> str:
    new, gone = standing.new.total(), standing.withdrawn.total()
    parts = [f"{counted(new, 'result')} added from trials"] * bool(new)
    return "; ".join(parts + [f"{counted(gone, 'result')} taken back"] * bool(gone))


def _to_table(desk: Desk, standing: Standing, saw: int) -> None:
    history = desk.history(standing.series.id)
    added = [row for row in revise.added_to(history, saw) if "label" not in row]
    added += [
        {
            "label": trial.label,
            "name": trial.name_in_file,
            "inputs": trial.inputs,
            "age": trial.age_of(result),
            "results": {result.property: result.value},
        }
        for trial, result in standing.usable
    ]
    revise.read_again(history, saw, history.upload(saw), added, _words(standing))


def _from_plan(desk: Desk, standing: Standing, saw: int) -> None:
    """The results are written as a table, which stands where an uploaded file would."""
    series, history = standing.series, desk.history(standing.series.id)
    roles = {name: column.quantity or INPUT for name, column in series.columns.items()}
    moulds = {trial.casting.mould for trial, _ in standing.usable}
    stated = {key: value for key, value in series.stated.items() if key != "specimen"}
    upload = Upload(
        series.name,
        _as_table(standing),
        choices={"roles": roles | {LABEL: "mix", AGE: "age"}},
        credit=simulated.CREDIT if series.is_simulated else "",
        stated=stated | {"specimen": moulds.pop()} if len(moulds) == 1 else stated,
    )
    if saw:
        upload = later_file.with_corrections(history.upload(saw), upload)
    for slip in upload.read().slips:  # every value here was planned, or has been questioned already
        upload = upload.choosing(cells=slip.cells(slip.typed))
    if saw:
        revise.read_again(history, saw, upload, [], _words(standing), is_later_file=True)
    elif series.id not in desk.dataset_names():
        history.begin(upload.dataset(), unused(series.name, desk.dataset_names().values()))
        history.keep_file(upload)
        first = (trial for trial in series.trials if trial.source == book.FIRST_PLAN)
        lots.tie_to_mixes(desk, series.id, (trial.mix for trial in first if trial.mix))


def _as_table(standing: Standing) -> pd.DataFrame:
    """A row for each specimen. The tests of the fresh mix stand in a trial's first."""
    rows: dict[tuple[str, float | None, int], dict[str, Any]] = {}
    hardened_first = sorted(standing.usable, key=lambda pair: pair[1].day is None)
    for trial, result in hardened_first:
        place = (trial.label, result.day, result.specimen)
        if result.day is None:
            place = next((other for other in rows if other[0] == trial.label), place)
        inputs = {split_tag(name).own: value for name, value in trial.inputs.items()}
        recipe = {name: inputs.get(name, math.nan) for name in standing.series.columns}
        row = rows.setdefault(place, {LABEL: trial.label, **recipe, AGE: trial.age_of(result)})
        row[standing.series.properties[result.property].header] = result.value
    return pd.DataFrame(list(rows.values()))


def _moved_to_a_copy(desk: Desk, series: Series) -> str:
    """Copy an example as it now is, with what its user has set, and move its trials there."""
    data, history = desk.dataset(series.id), desk.history(series.id)
    key = digest([desk.owner, series.id, [trial.label for trial in series.trials]])[:16]
    while key in desk.dataset_names():  # a backup has brought back trials that were moved before
        key = digest(key)[:16]
    name = unused(f"{data.name}, with your trials", desk.dataset_names().values())
    desk.history(key).begin(data, name)
    if not history.origin(data.revision).changes:  # else they are in other terms than the copy's
        for item in desk.items(kind="value", dataset=series.id):
            if not item.name.startswith(_NOT_COPIED):
                desk.remember(item.name, desk.store.get(item), key)
    trials = (replace(t, inputs=row_of(history, data.revision, t)) for t in series.trials)
    book.save(desk, replace(series, id=key, name=name, trials=tuple(trials)))
    book.delete(desk, series.id)
    return key


def _scores(desk: Desk, standing: Standing, model: Regressor) -> tuple[Score, ...]:
    """Only of tests that are wholly new: the model has seen the fellows of a corrected cube."""
    learned, history = model.data_, desk.history(standing.series.id)
    seen = {record[:3] for record in standing.learned}
    fresh = [
        (trial, result)
        for trial, result in standing.usable
        if result.property == learned.target.key and record_of(trial, result)[:3] not in seen
    ]
    rows, results = [], []
    recipes = _recipes(learned)
    for trial, result in fresh:
        row = row_of(history, history.current, trial)
        if _can_predict_at(learned, age := trial.age_of(result)):
            rows.append(row | {find(learned.columns, "age") or AGE: age})
            is_new = not any(same_recipe(row, other) for other in recipes)
            results.append((trial.label, recipe_name(standing.series, trial), result.value, is_new))
    if not rows:
        return ()
    X = pd.DataFrame(rows).reindex(columns=learned.X.columns).astype(learned.X.dtypes)
    return change.score(
        model, X, pd.DataFrame(results, columns=["label", "recipe", "value", "is_new"])
    )


def _recipes(data: Dataset) -> list[dict[str, Any]]:
    names = [name for name, c in data.columns.items() if c.family not in ("age", "specimen")]
    return data.X[names].drop_duplicates().to_dict("records")


def _can_predict_at(data: Dataset, age: float) -> bool:
    """A model of 7-day results says nothing of 28 days, so a miss there would mean nothing."""
    return math.isnan(age) or not data.ages or 0.8 * data.ages[0] <= age <= 1.25 * data.ages[-1]
