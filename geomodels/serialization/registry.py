"""Everything that can be stored: its name in a file, where its class lives, and its fields.

This table is the file format. A class may move, be renamed or gain fields without touching a file.
A field that is added here needs a default, which older files then get. Any other change takes a new
format number, with a step in `upgrades` and new samples in ``tests/samples``.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

_FITTED = "data_ validation_ study_validation_ n_features_in_ feature_names_in_"
_GASVR_SETTINGS = (
    "population generations patience cv random_state preset split kernel degree coef0 ridge "
    "scaling c_bounds epsilon_bounds sigma_bounds log_genes resolution tournament selection_rate "
    "crossover crossover_rate mutation mutation_rate brood elitism max_rows n_jobs founders "
    "convergence"
)
_GASVR_LEARNED = "machine_ history_ best_params_ best_rmse_ n_candidates_ stage_"
_CNN_SETTINGS = (
    "preset epochs batch_size kernels width dense learning_rate loss scaling early_stopping "
    "networks random_state n_jobs"
)

# A field that ends in "_" is learned, and set on the object. The others are passed to its class.
_DECLARED = {
    # Tables
    "column": ("columns.schema.Column", "name quantity unit title is_marked_result"),
    "property": (
        "columns.properties.Property",
        "key label unit least most changes_with_age long_label multiplicative",
    ),
    "materials": ("chemistry.materials.Materials", "edits currency lots"),
    "lot": ("workspace.shelf.Lot", "name kind values"),
    "shelf": ("workspace.shelf.Shelf", "lots current currency"),
    "dataset": (
        "datasets.dataset.Dataset",
        "X y mix study age notes untested name credit stated columns id revision target "
        "label further same_batch replicates",
    ),
    "upload": ("datasets.upload.Upload", "name content sheet choices age credit stated"),
    "revision-origin": ("workspace.revisions.Origin", "parent reading added changes file"),
    # Mixes and trials
    "material": (
        "chemistry.materials.Material",
        "name kind specific_gravity oxides co2 price moisture absorption purity concentration "
        "co2_basis price_basis fineness",
    ),
    "cure": ("chemistry.cure.Cure", "celsius hours rest"),
    "mix": ("chemistry.mix.Mix", "amounts cure"),
    "trial": ("datasets.trial.Trial", "label source inputs mix casting cast results tested_at"),
    "trial-casting": ("datasets.trial.Casting", "mould ages specimens also waste"),
    "trial-result": (
        "datasets.trial.Result",
        "property day specimen value unread load size is_accepted",
    ),
    "trial-score": (
        "datasets.trial.Score",
        "label recipe measured predicted squared_error side is_new miss",
    ),
    "trial-round": ("datasets.trial.Round", "revision date results scores error_before tested"),
    "trial-series": (
        "datasets.trial.Series",
        "id name trials rounds columns stated is_simulated measured noticed",
    ),
    "lesson": ("workspace.virtual_lab.lesson.Lesson", "name seed ideal series casts"),
    "lesson-cast": (
        "workspace.virtual_lab.lesson.Cast",
        "label mix strength slump initial_set co2",
    ),
    # Estimators, the default first
    "strength-model": (
        "models.strength.estimator.StrengthModel",
        f"random_state {_FITTED} process_ multipliers_ least_spread_",
    ),
    "gasvr": ("models.gasvr.estimator.GASVR", f"{_GASVR_SETTINGS} {_FITTED} {_GASVR_LEARNED}"),
    "cnn": ("models.cnn.estimator.CNN", f"{_CNN_SETTINGS} {_FITTED} ensemble_"),
    "equation": (
        "models.equation.estimator.Equation",
        f"order terms selection repeats {_FITTED} surface_",
    ),
    "rival": ("evaluation.baselines.Baseline", f"name random_state tune {_FITTED} encoder_ refit_"),
    # Their parts
    "rival-refit": ("evaluation.baselines.Refit", "name seed chosen X y probe"),
    "equation-surface": (
        "models.equation.surface.Surface",
        "factors terms coefficients columns chemistry notes",
    ),
    "equation-factor": (
        "models.equation.factors.Factor",
        "column is_derived per scale meaning low high typical levels",
    ),
    "encoder": ("models.encoding.Encoder", "medians levels age"),
    "validation": (
        "models.validation.Validation",
        "measured predictions baseline fold mix by target study is_of_picking",
    ),
    "strength-process": (
        "models.strength.gaussian_process.Process",
        "features bases kernel mean sd sites site_noise knots pivot weights base gains grows "
        "trees literature share",
    ),
    "strength-forest": (
        "models.strength.trees.Forest",
        "ramps knots mean value roots ramp lower upper",
    ),
    "strength-ramps": ("models.strength.ramps.Ramps", "source centre reach"),
    "strength-lab": (
        "models.strength.literature.lab.LabModel",
        "experience X stated columns usual sites ages coefficients weights",
    ),
    "strength-experience": (
        "models.strength.literature.experience.Experience",
        "scales coefficients level local batch noise slopes relevance sizes",
    ),
    "strength-scales": (
        "models.strength.literature.experience.Scales",
        "usual_oxides mean spread",
    ),
    "strength-features": (
        "models.strength.features.Features",
        "encoder hours typical gappy low high columns chemistry",
    ),
    "strength-basis": (
        "models.strength.basis_functions.Basis",
        "shape source centre width mean gain",
    ),
    "strength-kernel": (
        "models.strength.covariance.RecipeKernel",
        "noise batch variance ageing relevance",
    ),
    "kernel": ("models.gasvr.kernels.Kernel", "name degree coef0"),
    "svr-scaler": ("models.scaler.Scaler", "encoder origin spread"),
    "svr": ("models.gasvr.svr.Machine", "scaler kernel sigma support vectors weights intercept"),
    "cnn.architecture": (
        "models.cnn.architecture.Architecture",
        "inputs kernels width dense output",
    ),
    "cnn.ensemble": ("models.cnn.ensemble.Ensemble", "architecture scaling weights epochs health"),
    "cnn.scaling": ("models.cnn.scaling.Scaling", "inputs y_origin y_spread target"),
    # Runs
    "update": ("progress.Update", "fraction message result model"),
    "gasvr-evolution": ("models.gasvr.tasks.Evolution", "history frames"),
    "cnn.report": (
        "models.cnn.tasks.Report",
        "epochs training_loss validation_loss validation fold_health health",
    ),
    "cnn.plan": ("evaluation.sweep.Plan", "model folds epochs combinations repeats by"),
    "cnn.sweep": ("evaluation.sweep.Sweep", "rows unfinished importance"),
    "score": (
        "evaluation.bootstrap_scores.Score",
        "validation intervals draws baseline_draws units low high",
    ),
    "comparison": (
        "evaluation.comparison_record.Comparison",
        "folds by seed settings versions examined scores seconds remarks leakage importance "
        "about custom tune training tuning shapley dependence learning",
    ),
    "forecast": (
        "evaluation.forecast.Forecast",
        "early target table slopes intercept line_validation gasvr",
    ),
    "paper-reruns": ("papers.reruns.Reruns", "genes scores predicted stage"),
}


class UnknownClassError(LookupError):
    """Its argument is the name of a class that is not declared."""


@dataclass(frozen=True)
class Form:
    """How one class is stored."""

    name: str
    home: str | type  # a dotted path is imported only when a file first holds the class
    fields: tuple[str, ...]

    @property
    def cls(self) -> type:
        return _imported(self.home) if isinstance(self.home, str) else self.home

    def fields_of(self, value: Any) -> dict[str, Any]:
        """The declared fields that ``value`` has. Its ``__stored__()`` may stand in for some."""
        found = {name: getattr(value, name) for name in self.fields if hasattr(value, name)}
        return found | (value.__stored__() if hasattr(value, "__stored__") else {})

    def build(self, fields: dict[str, Any]) -> Any:
        if strangers := fields.keys() - set(self.fields):
            raise ValueError(f"{self.name} has no field {min(strangers)}")
        value = self.cls(**{key: item for key, item in fields.items() if not key.endswith("_")})
        vars(value).update({key: item for key, item in fields.items() if key.endswith("_")})
        return value


FORMS = {
    name: Form(name, f"geomodels.{path}", tuple(fields.split()))
    for name, (path, fields) in _DECLARED.items()
}
_NAMES = {str(form.home): name for name, form in FORMS.items()}


def form_named(name: str) -> Form:
    if name not in FORMS:
        raise UnknownClassError(name)
    return FORMS[name]


def form_of(cls: type) -> Form:
    if _path(cls) not in _NAMES:
        raise UnknownClassError(cls.__name__)
    return FORMS[_NAMES[_path(cls)]]


def declare_estimator(cls: type, own_fields: Iterable[str]) -> None:
    """Add an estimator from outside this table. It also stores all that its parents learn.

    A file never causes such a class to be imported: it opens only where the class is defined.
    """
    if (path := _path(cls)) in _NAMES and isinstance(FORMS[_NAMES[path]].home, str):
        return
    parents = [form_of(parent) for parent in cls.__mro__[1:] if _path(parent) in _NAMES]
    learned = [name for form in parents for name in form.fields if name.endswith("_")]
    fields = dict.fromkeys([*own_fields, *_FITTED.split(), *learned])
    FORMS[path], _NAMES[path] = Form(path, cls, tuple(fields)), path


def built_in_estimators() -> list[Any]:
    """Those in the table but for Compare's rivals, the default first."""
    forms = [FORMS[name] for name in _DECLARED if name != "rival"]
    return [form.cls for form in forms if "data_" in form.fields]


def _path(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


@cache
def _imported(path: str) -> type:
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)
