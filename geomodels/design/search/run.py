"""One search from start to end, and the gathering of what it found."""

from typing import Any

import numpy as np
import pandas as pd

from geomodels.design.request import Request
from geomodels.design.search.cure_choices import with_true_temperatures
from geomodels.design.search.feasible_region import Region
from geomodels.design.search.held_materials import most_tested
from geomodels.design.search.mix_search import MixSearch
from geomodels.design.search.picks import distinct, ranked
from geomodels.design.search.trade_offs import trade_offs
from geomodels.design.search_result import Design, caveats, held_inputs, tested_results
from geomodels.design.specification.appraisal import Specification, band_ends, predicted
from geomodels.design.specification.relaxation import (
    Relaxation,
    joint_relaxation,
    single_relaxation,
    smallest_first,
)
from geomodels.errors import InputError
from geomodels.models.conformal import BAND_LEVEL
from geomodels.models.new_lab import say_whose_error
from geomodels.models.seeds import Seed
from geomodels.models.validation import Validation, too_good

MAX_OTHERS = 1000


def run_search(request: Request, objective: str, count: int, random_state: Seed) -> Design:
    specification, region, class_steps = request
    objective, notes = _attainable(region, objective)
    trust = _about_errors(specification.rows[0].predictor.validation)
    search = MixSearch(region, specification, objective, random_state)
    search.explore()
    mixes, outcomes = search.allowed()
    queues = distinct(region.points(mixes), ranked(outcomes, objective), search.apart(), count)
    proposals = [int(queue[0]) for queue in queues]
    relaxations = [] if proposals or mixes.empty else _relaxations(search)
    first = proposals
    if len(mixes) and not proposals and not specification.is_simple:
        first = [int(outcomes.shortfall.argmin())]
    fronts = trade_offs(specification, mixes, outcomes)
    on_fronts = pd.Index(pd.unique(np.concatenate(list(fronts.values()))))
    mixes = mixes.iloc[[*first, *on_fronts]].reset_index(drop=True)
    outcomes = outcomes.iloc[[*first, *on_fronts]].reset_index(drop=True)
    data = region.data
    weighed = region.recipe.mixes(mixes if len(mixes) else data.X[region.stock.rows])
    held = f"{held_inputs(region, objective)} {region.cures.note}".strip()
    return Design(
        mixes,
        _with_bands(specification, mixes, outcomes.drop(columns=["faults", "stray"])),
        len(proposals),
        objective,
        specification,
        fronts={axes: len(first) + on_fronts.get_indexer(rows) for axes, rows in fronts.items()},
        relaxations=relaxations,
        needs_straying=not proposals and search.has_answer(strays_too=True),
        class_steps=class_steps,
        tested=tested_results(specification, region.recipe),
        like=data.mix.iloc[region.stock.row],
        alternative=None if proposals else _other_stock(region, specification),
        notes=[*notes, *([held] if held and proposals else []), *trust, *caveats(region)],
        left_out=weighed.co2.left_out,
        left_out_of_cost=weighed.cost.uncountable,
        unpriced=weighed.cost.unpriced,
        obstacle=held if len(mixes) else f"{search.obstacle()} {held}".strip(),
    )


def _about_errors(errors: Validation | None) -> list[str]:
    """What to know of the errors that the chances come from."""
    if errors is None:
        return []
    whose = [say_whose_error(errors)] if errors.by == "study" else []
    return [*whose, too_good(errors)] if errors.is_too_good else whose


def _relaxations(search: MixSearch) -> list[Relaxation]:
    specification, (mixes, outcomes) = search.specification, search.allowed()
    bounds = range(len(specification.bounds))
    each = [outcomes] if specification.is_simple else map(search.stretched, bounds)
    singles = [single_relaxation(specification, *pair) for pair in enumerate(each)]
    if any(singles) or specification.is_simple:
        return smallest_first([relaxation for relaxation in singles if relaxation])
    joint = joint_relaxation(specification, mixes, outcomes)
    return [joint] if joint else []


def _with_bands(
    specification: Specification, mixes: pd.DataFrame, outcomes: pd.DataFrame
) -> pd.DataFrame:
    bands: dict[str, np.ndarray] = {}
    for number, row in enumerate(specification.rows):
        names = (predicted(number), *band_ends(number))
        bands |= dict(zip(names, row.predictor.band(row.tested(mixes), BAND_LEVEL), strict=True))
    return outcomes.assign(**bands)


def _attainable(region: Region, objective: str) -> tuple[str, list[str]]:
    """The objective that the columns allow, and what is missing."""
    recipe = region.recipe
    if not region.is_weighable:
        cause = "the tested mixes have amounts that are blank, or work out at less than nothing"
        if recipe.missing:
            cause = f"the table does not give {' or '.join(recipe.missing)}"
        what = "cost" if objective == "cost" else "CO₂"
        return "strength", [
            f"Designed for {region.data.target.noun}. The {what} cannot be worked out, as {cause}."
        ]
    if objective != "cost":
        return objective, []
    if unpriced := recipe.mixes(region.data.X[region.stock.rows]).cost.unpriced:
        raise InputError(
            f"The least cost needs your price for each ingredient. Missing: {', '.join(unpriced)}.",
            argument="materials",
        )
    return objective, []


def _other_stock(region: Region, specification: Specification) -> Any:
    """A tested mix of other materials that is allowed and meets the rows, if there is one."""
    tested = region.data.X.assign(**region.age)
    rows = np.flatnonzero(~region.stock.rows & ~tested.duplicated().to_numpy())
    rows = rows[:: len(rows) // MAX_OTHERS + 1]
    if not len(rows) or region.stock.lots:  # the user has said what they cast with
        return None
    others = tested.iloc[rows]
    faults = region.faults(others, region.recipe.mixes(others), region.beyond(others))
    figures = specification.appraise(others)
    faults += sum(specification.untested(others).values()) + figures["stray"] + figures["shortfall"]
    true = with_true_temperatures(region.data, region.recipe)
    rows = rows[(faults == 0) & region.limits.within(true[region.cures.names].iloc[rows])]
    return most_tested(region.data, rows) if len(rows) else None
