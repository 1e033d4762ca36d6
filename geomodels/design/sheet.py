"""The batch sheet: one page to print, and the same as a workbook."""

from dataclasses import dataclass
from functools import cache

import jinja2
import numpy as np
import pandas as pd

from geomodels.chemistry import stated_constants
from geomodels.chemistry.materials import PROPERTIES, material_label
from geomodels.chemistry.mix import Mixes
from geomodels.chemistry.recipe import Recipe
from geomodels.columns.material_kinds import ASSUMED
from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.quantities import QUANTITIES
from geomodels.datasets.add_results import results_form
from geomodels.design.batch import Batch, Size, kilograms, weigh
from geomodels.design.slider_space import in_words
from geomodels.errors import InputError
from geomodels.exports import xlsx_bytes
from geomodels.paths import ASSETS

MAX_INPUTS = 36
TRIAL_MIX = "This is a trial mix: cast and test it before you rely on it."
ALKALI_SAFETY = (
    "NaOH and the activator burn skin and can blind. Wear splash goggles, a face shield, rubber or "
    "neoprene gloves and impervious clothing, and keep an eyewash nearby.",
    "Stir the solid slowly into the water, never the reverse. It gets very hot and gives off an "
    "irritant mist: ventilate.",
    "Keep it from aluminium (hydrogen forms) and acids. It attacks glass.",
    "After contact, rinse at once for at least 15 minutes. Get medical help for a burn or any eye "
    "contact.",
    "Keep pellets sealed, as they absorb moisture, and label the solution.",
)
CEMENT_SAFETY = (
    "Fresh concrete burns skin and eyes, and its powders harm lungs: cover all three.",
)
_ALKALIS = ("naoh", "koh", "silicate", "dry_activator")
_CHECKS = ("water_binder", "water_solids", "activator_binder", "silicate_naoh", "silica_modulus")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A batch, with all that the person who casts it must know.

    Attributes
    ----------
    title : str
    expectation : str
        What the model predicts, in words.
    measured : Property
        What the blanks for results are for.
    """

    recipe: Recipe
    mix: pd.DataFrame
    mixes: Mixes  # of that one row
    batch: Batch
    title: str
    expectation: str
    measured: Property

    @classmethod
    def of(
        cls,
        recipe: Recipe,
        mix: pd.DataFrame,
        size: Size,
        title: str = "Trial mix",
        expectation: str = "",
        measured: Property = STRENGTH,
    ) -> "Sheet":
        """The sheet for the one row of ``mix``."""
        if recipe.missing:
            raise InputError(
                f"Nothing can be weighed until {' or '.join(recipe.missing)} is stated."
            )
        mixes = recipe.mixes(mix)
        return cls(
            recipe,
            mix,
            mixes,
            weigh(mixes[0], size, recipe.is_partial),
            title,
            expectation,
            measured,
        )

    def html(self) -> str:
        """A self-contained page that prints on one sheet of A4 or Letter."""
        texts = [*self.batch.cautions, *(text for part in self.sections.values() for text in part)]
        lines = 1.4 * len(self.batch.lines) + sum(1 + len(text) // 110 for text in texts)
        points = round(min(9.0, 9.0 * 62 / (lines + 28)), 1)  # 62 lines of 9 pt fill a page
        return _template().render(sheet=self, kg=kilograms, trial_mix=TRIAL_MIX, points=points)

    def xlsx(self) -> bytes:
        """The masses, the instructions, and a form for results that can be uploaded again."""
        masses = pd.DataFrame(
            [(n.label, round(n.content, 2), round(n.mass, 5), n.remark) for n in self.batch.lines],
            columns=["Ingredient", "Design, kg/m³", "Weigh, kg", "Remark"],
        )
        opening = [self.title, str(self.batch.size), self.expectation, TRIAL_MIX]
        sections = {"Batch": opening, "Caution": self.batch.cautions} | self.sections
        notes = [(heading, text) for heading, texts in sections.items() for text in texts if text]
        copies = self.mix.iloc[[0] * self.specimens]
        return xlsx_bytes(
            {
                "Weigh": masses,
                "Instructions": pd.DataFrame(notes, columns=["Topic", "Note"]),
                "Results": results_form(copies, [self.title] * len(copies), self.measured),
            }
        )

    @property
    def specimens(self) -> int:
        """How many blanks there are for results."""
        size = self.batch.size
        return min(size.count, 12) if size.mould else 6

    @property
    def sections(self) -> dict[str, list[str]]:
        """The sheet's text, by heading."""
        has_alkali = any(line.kind in _ALKALIS for line in self.batch.lines)
        safety = ALKALI_SAFETY if has_alkali else CEMENT_SAFETY
        sections = {
            "Assumed: check before weighing": self._assumed(),
            "Make up the NaOH solution": self._solution(),
            "Curing": self._curing(),
            "The mix": self._inputs(),
            "Safety": [*safety, "The supplier's safety data sheet takes precedence."],
        }
        return {heading: texts for heading, texts in sections.items() if texts}

    @property
    def _known(self) -> dict[str, float]:
        return {key: float(np.ravel(values)[0]) for key, values in self.mixes.known.items()}

    def _assumed(self) -> list[str]:
        used = {ingredient.key for ingredient in self.mixes.ingredients if ingredient.mass[0] > 0}
        read = ["purity", "moisture", "absorption", "specific_gravity"]
        defaults = [
            f"{material_label(material)} {PROPERTIES[name][0].split(',')[0].lower()} {value:g}"
            + "%" * PROPERTIES[name][0].endswith("%")
            for material in sorted(used)
            for name, (value, source) in self.recipe.materials.sourced(material).items()
            if name in read and source == ASSUMED and (material, name) != ("naoh", read[-1])
        ]
        return self.recipe.assumptions + ["; ".join(defaults)] * bool(defaults)

    def _solution(self) -> list[str]:
        if not self.batch.solutions:
            return []
        (made,) = self.batch.solutions  # a table has one column of it
        return [
            f"Stir {kilograms(made.pellets)} of {made.purity:g}% pure NaOH pellets into "
            f"{kilograms(made.water)} of water.",
            f"That gives {kilograms(made.pellets + made.water)} ({made.litres:,.3f} L) at "
            f"{made.molarity:.3g} mol/L. Cover it, let it cool, and top up any water lost.",
        ]

    def _curing(self) -> list[str]:
        cure, known = self.mixes[0].cure, self._known
        hours, age = (known.get(key, np.nan) for key in ("curing_time", "age"))
        has_own_time = self.recipe.curing.time is not None and hours > 0
        duration = f" for {hours:g} h" if has_own_time else ""
        if cure is None:
            steps = [f"Cure{duration} as the tested mixes were cured."]
        elif cure.is_heated:
            steps = [f"Cure: {cure}, then as the tested mixes were kept."]
        else:
            steps = [f"Cure{duration} at room temperature, {cure}."]
        if not self.measured.changes_with_age:
            return steps
        if np.isnan(age):
            return [*steps, "Test at the same age as the tested mixes: the table does not give it."]
        return [*steps, f"Test at {age:g} day{'' if age == 1 else 's'}."]

    def _inputs(self) -> list[str]:
        # Not the table's own balance, whose total water may disagree with the masses weighed.
        columns, ratios = self.recipe.columns, self.mixes[0].ratios
        inputs = [
            in_words(columns[name], value)
            for name, value in self.mix.iloc[0].dropna().items()
            if columns[name].unit != "kg/m³" and columns[name].family not in ("curing", "age")
        ]
        checks = [
            f"{QUANTITIES[key].label} {ratios[key]:.3g}"
            for key in (_CHECKS if self._known.get("alkali") else _CHECKS[:1])
            if key not in self.recipe.given and key in ratios
        ]
        stated = [stated_constants.sentence(*item) for item in self.recipe.stated.items()]
        if len(inputs) > MAX_INPUTS:
            inputs[MAX_INPUTS:] = [f"and {len(inputs) - MAX_INPUTS} more, in the workbook"]
        groups = {"Inputs": inputs, "Stated for the table": stated, "Worked out": checks}
        return [
            f"{name}: {'; '.join(items).replace(': ', ' ').replace(' %', '%')}."
            for name, items in groups.items()
            if items
        ]


@cache
def _template() -> jinja2.Template:
    source = (ASSETS / "batch_sheet.html").read_text("utf-8")
    return jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
