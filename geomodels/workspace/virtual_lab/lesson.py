"""One student's lesson. Its casts are counted here, where nothing can undo or delete them."""

import datetime
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mean

from geomodels.chemistry.mix import Mix
from geomodels.columns.counts import counted
from geomodels.datasets.trial import USUAL_AGE, Casting, Entry, Result, Series, Trial
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.workspace.database import Item
from geomodels.workspace.trials import book, learning
from geomodels.workspace.trials.standing import FEWEST_RECIPES
from geomodels.workspace.user_work import Desk
from geomodels.workspace.virtual_lab.simulator import BRIEF, Performance, Simulator, stocked

CASTS = 12
FIRST_CASTS = 6
FIRST_RANGES = {"Slag": (20.0, 50.0), "activator_binder": (0.4, 0.56), "molarity": (6.0, 12.0)}
LONGEST_NAME = 40
KIND = "lesson"
CASTING = Casting("100 mm cube", (7.0, USUAL_AGE), 3)
# How Design opens. A trial is there to learn from, so an even chance is enough.
_DESIGN = {
    "strength": BRIEF["strength"],
    "age": USUAL_AGE,
    "p": 50,
    "rows": ["slump", "initial_set"],
    **{f"row/{key}/property": key for key in ("slump", "initial_set")},
    **{f"row/{key}/least": BRIEF[key] for key in ("slump", "initial_set")},
}


@dataclass(frozen=True)
class Cast:
    """A mix that was cast, and what its tests showed. The strength is the mean of its cubes."""

    label: str
    mix: Mix
    strength: float
    slump: float
    initial_set: float
    co2: float

    @property
    def tested(self) -> Performance:
        return Performance(self.strength, self.slump, self.initial_set, self.co2)


@dataclass(frozen=True)
class Lesson:
    """``ideal`` is the true best mix of these materials. ``series`` are the ids of its plans."""

    name: str
    seed: int
    ideal: Mix
    series: tuple[str, ...] = ()
    casts: tuple[Cast, ...] = ()

    @property
    def left(self) -> int:
        return CASTS - len(self.casts)

    @property
    def best(self) -> Cast | None:
        """Of those whose tests met the brief, the one with the least CO₂."""
        qualifying = (cast for cast in self.casts if not cast.tested.misses)
        return min(qualifying, key=lambda cast: cast.co2, default=None)

    def excess(self, cast: Cast) -> float:
        """Its CO₂ above the least that these materials allow, in %."""
        return 100 * (cast.co2 / self.ideal.co2 - 1)


def lesson_of(desk: Desk) -> Lesson | None:
    return desk.store.get(_item(desk))


def start(desk: Desk, name: str, seed: int | None = None, *, again: bool = False) -> None:
    """Deliver a student's materials. A lesson that has begun is replaced only ``again``."""
    seed = secrets.randbits(32) if seed is None else seed
    lesson = Lesson(_checked(name), seed, Simulator.of(seed).best())
    with desk.store.transaction():
        if again or lesson_of(desk) is None:
            desk.store.put(_item(desk), lesson)


def rename(desk: Desk, name: str) -> None:
    with desk.store.transaction():
        desk.store.put(_item(desk), replace(_begun(desk), name=_checked(name)))


def series_ids(desk: Desk, lesson: Lesson) -> list[str]:
    """Those of its plans that have not been deleted, oldest first."""
    names = book.series_names(desk)
    return [key for key in lesson.series if key in names]


def plan_first(desk: Desk, mixes: Sequence[Mix]) -> str:
    """Begin a simulated series, and give its id."""
    with desk.store.transaction():
        lesson = _begun(desk)
        if len(mixes) > lesson.left:
            raise InputError(
                f"This plan has {counted(len(mixes), 'cast')}, and you have {lesson.left} left."
            )
        if len(set(map(repr, mixes))) < FEWEST_RECIPES <= lesson.left:
            raise InputError(f"A model needs at least {FEWEST_RECIPES} different mixes.")
        mixes = [stocked(mix) for mix in mixes]
        key = book.plan_first(desk, "Virtual lab", mixes, CASTING, is_simulated=True)
        if key not in lesson.series:
            desk.store.put(_item(desk), replace(lesson, series=(*lesson.series, key)))
            desk.remember("design", _DESIGN, key)
    return key


def waiting(series: Series) -> list[Trial]:
    return [trial for trial in series.trials if not trial.results]


def cast(desk: Desk, key: str, model: Regressor | None = None) -> list[Cast]:
    """Cast and test a series' planned trials, as many as there are casts left, and learn them.

    If the lab cannot make one of them, none is cast. ``model`` is as for `learning.learn`.
    """
    with desk.store.transaction():
        lesson = _begun(desk)
        if key not in lesson.series:
            raise InputError("These trials are not of your virtual lab.")
        if not lesson.left:
            raise InputError(f"All {CASTS} casts have been used.")
        simulator, entries, casts = Simulator.of(lesson.seed), {}, []
        for trial in waiting(book.series_of(desk, key))[: lesson.left]:
            mix = _castable(trial)
            results = simulator.test(mix, trial.casting)
            entries[trial.label] = Entry(results, cast=str(datetime.date.today()))
            strength, slump, minutes = (_mean(results, measured) for measured in BRIEF)
            casts.append(Cast(trial.label, mix, strength, slump, minutes, mix.co2))
        book.enter_results(desk, key, entries, is_simulated=True)
        desk.store.put(_item(desk), replace(lesson, casts=(*lesson.casts, *casts)))
    learning.learn(desk, key, model)
    return casts


def _castable(trial: Trial) -> Mix:
    try:
        if trial.mix is None:
            raise InputError("It has no whole recipe.")
        return stocked(trial.mix)
    except InputError as error:
        raise InputError(f"Nothing was cast. Remove {trial.label} on Trials. {error}") from error


def _mean(results: Sequence[Result], key: str) -> float:
    """Rounded as it is shown, so that a mix which reads 40.0 MPa has reached 40."""
    values = (r.value for r in results if r.property == key and r.day in (None, USUAL_AGE))
    return round(mean(values), 1)


def _checked(name: str) -> str:
    if not (name := " ".join(name.split())[:LONGEST_NAME]):
        raise InputError("Give a name first.")
    return name


def _begun(desk: Desk) -> Lesson:
    if (lesson := lesson_of(desk)) is None:
        raise InputError("Start the virtual lab on the Learn page first.")
    return lesson


def _item(desk: Desk) -> Item:
    return Item(desk.owner, KIND, "virtual lab")
