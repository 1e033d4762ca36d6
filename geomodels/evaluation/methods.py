"""The methods of a comparison, as a paper would state them."""

import math

from geomodels.columns.counts import counted
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.evaluation import rivals
from geomodels.evaluation.bootstrap_scores import CONFIDENCE, RESAMPLES
from geomodels.evaluation.comparison_record import Comparison
from geomodels.evaluation.findings import listed, scored_rivals
from geomodels.evaluation.fold_fits import MOST_TRAINING_ROWS
from geomodels.evaluation.importance import SHUFFLES
from geomodels.models.conformal import BAND_LEVEL
from geomodels.models.folds import UNITS
from geomodels.models.nature import bounded

_GROUPING = {
    "row": "Folds were drawn by result, so a mix could be in both training and test data.",
    "mix": "All results of a mix were kept in one fold.",
    "study": "All results of a study were kept in one fold.",
}


def methods(found: Comparison, data: Dataset) -> str:
    """Paragraphs for a paper or a report, true of this run alone."""
    names = [name for name in found.settings if name in found.scores]
    software = ", ".join(f"{name} {number}" for name, number in found.versions.items())
    paragraphs = [
        _protocol(found, names, data),
        _models(found, names),
        _measures(found, names, data),
        _examination(found),
        [f"Software: {software}."],
    ]
    return "\n\n".join(" ".join(filter(None, said)) for said in paragraphs if any(said))


def _protocol(found: Comparison, names: list[str], data: Dataset) -> list[str]:
    inputs = counted(data.X.shape[1], "input")
    return [
        f"{data.say_age(data.target.full_name)} was predicted from {inputs} in a "
        f"table of {len(data):,} results on {data.mix.nunique():,} mixes.",
        "The results were simulated." if data.is_simulated else "",
        f"{listed(names)} {'were' if names[1:] else 'was'} scored by {found.folds}-fold "
        f"cross-validation on identical folds (seed {found.seed}).",
        _GROUPING[found.by],
        "Filling of blanks, scaling, tuning and early stopping used each fold's training rows "
        f"only, and predictions {_limits(data.target)}.",
        f"Every model but the mean learned the logarithm of {data.target.noun}, and bands were "
        "sized on that scale; errors are in its own unit."
        if data.target.multiplicative
        else "",
    ]


def _models(found: Comparison, names: list[str]) -> list[str]:
    said = [f"{name} is {found.about[name]}." for name in names if name in found.about]
    tunable, usual = scored_rivals(found), {*rivals.RIVALS} - {rivals.MEAN, *found.custom}
    if scaled := [name for name in names if name in usual or name in tunable]:
        inputs = "standardised inputs with any age as log(1 + days) and categories as 0/1 columns"
        said.append(f"{listed(scaled)} ran on {inputs}.")
    if not tunable:
        return said
    who = f"{listed(tunable)} {'were' if tunable[1:] else 'was'}"
    if not found.tune:
        return [*said, f"{who} untuned, and otherwise at the library's defaults."]
    return [
        *said,
        f"In every fold, {who} tuned on the same budget of {found.tune} settings: the "
        f"untuned ones and {found.tune - 1} drawn at random from a search space. The "
        f"setting with the least squared error in {rivals.INNER_FOLDS} inner folds of whole "
        "training mixes was refitted to all the fold's training rows.",
        "The ensemble averaged its members as each was tuned alone."
        if rivals.ENSEMBLE in tunable
        else "",
        "No other model was given this search, or held to its budget."
        if set(names) - {*tunable, rivals.MEAN}
        else "",
    ]


def _measures(found: Comparison, names: list[str], data: Dataset) -> list[str]:
    own_bands = [name for name in names if found.scores[name].has_own_band]
    whose = "their" if own_bands[1:] else "its"
    return [
        "R, R², RMSE, MAE and MAPE were pooled over all held-out results; MAPE leaves out "
        f"{data.target.plural} of 0.",
        f"Their {CONFIDENCE:.0%} intervals are percentiles of {RESAMPLES:,} bootstrap resamples of "
        f"whole {UNITS['study' if found.by == 'study' else 'mix']}.",
        "The a20 index is the share of held-out results that were 0.8 to 1.2 times their "
        "prediction.",
        "Training scores were pooled over the rows that each fold's model was fitted to"
        + (f", at most {MOST_TRAINING_ROWS:,} a fold." if len(data) > MOST_TRAINING_ROWS else ".")
        if found.training
        else "",
        f"Two models were called different only where the {CONFIDENCE:.0%} t interval of their "
        "paired difference in RMSE, over the same resamples, excluded 0; this allows for neither "
        "multiple comparisons nor the variation between training sets.",
        "To allow for picking the best of several, each fold was also predicted by the model with "
        "the least squared error in the other folds."
        if len(set(names) - {rivals.MEAN}) > 1
        else "",
        f"Each fold's {BAND_LEVEL:.0%} band was sized from the absolute errors in the other folds"
        + (f"; {listed(own_bands)} sized {whose} own within the fold." if own_bands else "."),
        "Rank scores follow Ramujee et al. (2024, doi:10.32604/cmes.2023.043384).",
    ]


def _examination(found: Comparison) -> list[str]:
    said = []
    if found.importance is not None:
        said.append(
            f"Importance is the rise in {found.examined}'s RMSE on held-out mixes when an input is "
            f"shuffled, averaged over {SHUFFLES} shuffles."
        )
    if found.shapley is not None:
        said.append(
            f"Shapley values of {len(found.shapley)} results were estimated from random orders of "
            "the inputs and their reverses, each by the model that had not seen its mix, against "
            "training results spread from the lowest to the highest."
        )
    if found.dependence is not None and not found.dependence.empty:
        said.append(
            f"Individual curves move one input of {found.dependence['row'].nunique()} held-out "
            "results, with totals, shares and ratios recomputed, and stop where the mix cannot be "
            "made; partial dependence is their average."
        )
    if found.learning is not None and len(found.learning) > 1:
        shares = listed([f"{share:.0%}" for share in found.learning["share"][:-1]])
        said.append(
            f"For the learning curve, the model was refitted to a random {shares} of each fold's "
            "training mixes, and scored on the same held-out mixes."
        )
    return said


def _limits(target: Property) -> str:
    least, most = bounded([-math.inf, math.inf], target)
    if most == math.inf:
        return f"below {target.figure(least, 'g')} were set to {target.figure(least, 'g')}"
    return f"were kept from {target.figure(least, 'g')} to {target.say(most, 'g')}"
