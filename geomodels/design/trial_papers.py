"""What goes to the bench with some trials: batch sheets, an order, labels and a calendar."""

import datetime
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import jinja2
import pandas as pd

from geomodels.chemistry.mix import Mix, Mixes
from geomodels.chemistry.recipe import Recipe
from geomodels.chemistry.write_rows import first_difference
from geomodels.columns import display_units
from geomodels.columns.counts import say_days
from geomodels.datasets.trial import Casting, Trial
from geomodels.design.moulds import SLUMP_CONE, Size, mould_label
from geomodels.design.sheet import Sheet, lots_by_line
from geomodels.errors import InputError
from geomodels.paths import ASSETS

_AS_PLANNED = (
    "The dataset or its materials have changed since this trial was planned. This is the recipe as "
    "planned."
)


def size_of(casting: Casting) -> Size:
    count = casting.specimens * len(casting.ages)
    return Size(casting.mould, count, waste=casting.waste, also=casting.also)


def specimen_labels(trial: Trial) -> list[tuple[str, float]]:
    """Each label of its main mould, with its test day."""
    numbers = range(1, trial.casting.specimens + 1)
    return [(trial.specimen_label(day, n), day) for day in trial.casting.ages for n in numbers]


def sheet_of(trial: Trial, recipe: Recipe | None, row: pd.DataFrame | None) -> Sheet | None:
    """By the table's ``recipe`` for its ``row``, as long as that is the mix that was planned.

    The sheet then has today's moisture, and the table's other inputs. None if nothing is weighed.
    """
    size, sheet = size_of(trial.casting), None
    if recipe is not None and row is not None and not recipe.missing:
        is_possible = recipe.mixes(row).possible[0]
        if is_possible and (not trial.mix or _is_as_planned(trial.mix, mix_to_plan(recipe, row))):
            sheet = Sheet.of(recipe, row, size, trial.label)
    if sheet is None:
        if trial.mix is None:
            return None
        sheet = Sheet.of_mix(trial.mix, size, trial.label)
        if recipe is not None:
            cautions = [_AS_PLANNED, *sheet.batch.cautions]
            sheet = replace(sheet, batch=replace(sheet.batch, cautions=cautions))
    labels = tuple(label for label, _ in specimen_labels(trial))
    return replace(sheet, ages=trial.casting.ages, labels=labels)


def mix_to_plan(recipe: Recipe, row: pd.DataFrame) -> Mix | None:
    """A row's mix, with its lots in its materials' names. None where it has no whole recipe."""
    if recipe.missing or not (mixes := recipe.mixes(row)).possible[0]:
        return None
    lots = lots_by_line(recipe, row, mixes)
    try:
        mix = mixes[0]
    except InputError:  # a table with blanks can still be tested
        return None
    amounts = {
        replace(lot, name=f"{lot.name}: {lots[lot.name]}") if lot.name in lots else lot: mass
        for lot, mass in mix.amounts.items()
    }
    return replace(mix, amounts=amounts)


def _is_as_planned(planned: Mix, now: Mix | None) -> bool:
    if now is None or set(planned.masses.index) != set(now.masses.index):
        return False
    return not first_difference(Mixes.of([planned]), Mixes.of([now]))


def to_order(sheets: Sequence[Sheet]) -> pd.DataFrame:
    """The total of each material as it comes from the store, waste included.

    A hydroxide solution is made in the lab, so its solid and its water are listed.
    """
    totals: dict[str, float] = defaultdict(float)
    for batch in (sheet.batch for sheet in sheets):
        dissolved = {solution.hydroxide.kind for solution in batch.solutions}
        for line in batch.lines:
            if line.kind not in dissolved:
                totals[line.label] += line.mass
        for solution in batch.solutions:
            hydroxide = solution.hydroxide
            totals[f"{hydroxide.formula} {hydroxide.solid}"] += solution.pellets
            totals[f"Water for the {hydroxide.formula} solution"] += solution.water
    masses = [_rounded_up(display_units.shown(mass, "kg")) for mass in totals.values()]
    return pd.DataFrame({"Material": list(totals), f"Total, {display_units.unit('kg')}": masses})


def labels_html(trials: Sequence[Trial]) -> str:
    """A page of labels to cut out, one for each specimen."""
    labels = []
    for trial in trials:
        cast = f"Cast {trial.cast or '__________'}"
        for name, day in specimen_labels(trial):
            due = f"Test {trial.date_of(day) or '__________'} ({day:g} d)"
            labels.append((name, [mould_label(trial.casting.mould), cast, due]))
        others = [mould for mould, count in trial.casting.also for _ in range(count)]
        for number, mould in enumerate((m for m in others if m != SLUMP_CONE), 1):
            labels.append((f"{trial.label}-x{number}", [mould_label(mould), cast]))
    source = (ASSETS / "specimen_labels.html").read_text("utf-8")
    return jinja2.Template(source, autoescape=True).render(labels=labels)


def calendar(trials: Sequence[Trial], series: str) -> bytes:
    """An iCalendar file with a whole-day event for each test that is still to come.

    An event keeps its id, so importing the file again does not double it.
    """
    stamp = f"{datetime.datetime.now(datetime.UTC):%Y%m%dT%H%M%SZ}"
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//geomodels//Trials//EN"]
    for trial in (trial for trial in trials if trial.cast):
        for day in trial.open_days:
            lines += [
                "BEGIN:VEVENT",
                f"UID:{trial.label}-{day:g}d-{series}@geomodels",
                f"DTSTAMP:{stamp}",
                f"DTSTART;VALUE=DATE:{trial.date_of(day):%Y%m%d}",
                f"SUMMARY:Test {trial.label} at {say_days(day)}",
                "END:VEVENT",
            ]
    return "\r\n".join([*lines, "END:VCALENDAR", ""]).encode()


def _rounded_up(mass: float) -> float:
    return mass if math.isnan(mass) else math.ceil(round(100 * mass, 6)) / 100
