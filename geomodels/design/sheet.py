"""The batch sheet: one page to print, and the same as a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import jinja2
import numpy as np
import pandas as pd

from geomodels.chemistry import stated_constants
from geomodels.chemistry.activators import HYDROXIDES
from geomodels.chemistry.materials import PROPERTIES, material_label
from geomodels.chemistry.mix import Mix, Mixes
from geomodels.chemistry.recipe import Recipe
from geomodels.columns import display_units
from geomodels.columns.counts import say_days
from geomodels.columns.material_kinds import ASSUMED
from geomodels.columns.properties import STRENGTH, Property
from geomodels.columns.quantities import is_amount
from geomodels.columns.shown_tables import for_file, result_column
from geomodels.datasets.add_results import measured_header, results_form
from geomodels.datasets.of_mixes import table_of
from geomodels.design import lot_words, sheet_words
from geomodels.design.batch import Batch, Size, on_balance, weigh
from geomodels.design.input_words import in_words
from geomodels.errors import InputError
from geomodels.exports import xlsx_bytes
from geomodels.paths import ASSETS

MAX_INPUTS = 36
TRIAL_MIX = "This is a trial mix: cast and test it before you rely on it."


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
    has_table : bool
        False for a mix that came from no table, so that there are no tested mixes to speak of.
    ages : tuple of float
        The test days, where they are not the row's own age.
    labels : tuple of str
        Those of its specimens, if it has any.
    also_measured : tuple of Property
        The table's other properties, which get a blank each in the workbook.
    """

    recipe: Recipe
    mix: pd.DataFrame
    mixes: Mixes  # of that one row
    batch: Batch
    title: str
    expectation: str
    measured: Property
    has_table: bool = True
    ages: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    also_measured: tuple[Property, ...] = ()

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
        mix = mix[[name for name in mix if name in recipe.columns]]
        mixes = recipe.mixes(mix)
        by_volume = {
            line.material.name: float(line.unweighed_volume[0])
            for line in mixes.ingredients
            if line.unweighed_volume is not None and line.unweighed_volume[0] > 0
        }
        batch = weigh(mixes[0], size, recipe.is_partial, by_volume)
        batch = _with_lots(batch, recipe, mix, mixes)
        return cls(recipe, mix, mixes, batch, title, expectation, measured)

    @classmethod
    def of_mix(cls, mix: Mix, size: Size, title: str = "Trial mix") -> "Sheet":
        """The sheet for a mix that is in no table. It predicts nothing."""
        X, columns, _ = table_of([mix])
        recipe, batch = Recipe(X, columns=columns), weigh(mix, size)
        return cls(recipe, X, Mixes.of([mix]), batch, title, "", STRENGTH, has_table=False)

    def html(self) -> str:
        """A self-contained page that prints on one sheet of A4 or Letter."""
        return sheets_html([self])

    @property
    def points(self) -> float:
        """The size of type at which it fits its page."""
        texts = [*self.batch.cautions, *(text for part in self.sections.values() for text in part)]
        lines = 1.4 * (len(self.batch.lines) + 2) + sum(1 + len(text) // 110 for text in texts)
        lines += 8 * ((len(self.specimen_names) - 1) // 12)  # further tables of results
        return round(min(9.0, 9.0 * 62 / (lines + 28)), 1)  # 62 lines of 9 pt fill a page

    def xlsx(self) -> bytes:
        """The masses, the instructions, and a form for results that can be uploaded again."""
        lines, headings = self.batch.lines, _headings()
        masses = pd.DataFrame(
            {
                "Ingredient": [line.label for line in lines],
                headings["content"]: [_content(line.content) for line in lines],
                f"Weigh, {display_units.unit('kg')}": [
                    display_units.shown(line.mass, "kg") for line in lines
                ],
                "Remark": [line.remark for line in lines],
                headings["volume"]: [_volume(line.litres) for line in lines],
            }
        )
        if self.batch.air:
            masses.loc[len(masses)] = ["Air", np.nan, np.nan, "", _volume(self.batch.air)]
        masses = masses.round(dict(zip(masses.select_dtypes("number"), (2, 5, 3), strict=True)))
        opening = [self.title, str(self.batch.size), self.batch.filling]
        opening += [self.expectation, TRIAL_MIX]
        sections = {"Batch": opening, "Caution": self.batch.cautions} | self.sections
        notes = [(heading, text) for heading, texts in sections.items() for text in texts if text]
        copies = self.mix.iloc[[0] * self.specimens]
        properties = (self.measured, *self.also_measured)
        form = results_form(copies, [self.title] * len(copies), *properties)
        columns = dict(self.recipe.columns)
        for measured in properties:
            columns |= result_column(measured_header(measured), measured)
        sheets = {"Weigh": masses, "Instructions": pd.DataFrame(notes, columns=["Topic", "Note"])}
        if self.has_table:
            sheets["Results"] = for_file(form, columns)
        return xlsx_bytes(sheets)

    @property
    def specimens(self) -> int:
        """How many blanks there are for results."""
        size = self.batch.size
        return min(size.count, 12) if size.mould else 6

    @property
    def specimen_names(self) -> Sequence[str]:
        return self.labels or [str(number + 1) for number in range(self.specimens)]

    @property
    def blanks(self) -> list[str]:
        """What is written down for each specimen."""
        load = "Load, lbf" if display_units.system() == "us" else "Load, kN"
        mass = "Mass, lb" if display_units.system() == "us" else "Mass, g"
        crushing = ["Age, days", mass, load] if self.measured.key == STRENGTH.key else []
        return [*crushing, self.measured.with_unit()]

    @property
    def sections(self) -> dict[str, list[str]]:
        """The sheet's text, by heading."""
        solutions = {
            f"Make up the {solution.hydroxide.formula} solution": sheet_words.make_up(solution)
            for solution in self.batch.solutions
        }
        sections = {
            "Assumed: check before weighing": self._assumed(),
            **solutions,
            "Curing": self._curing(),
            "The mix": self._inputs(),
            "Safety": sheet_words.safety(self.mixes[0]),
        }
        return {heading: texts for heading, texts in sections.items() if texts}

    @property
    def _known(self) -> dict[str, float]:
        return {key: float(np.ravel(values)[0]) for key, values in self.mixes.known.items()}

    def _assumed(self) -> list[str]:
        if not self.has_table:
            return sheet_words.assumed_of(self.mixes[0])
        defaults = []
        for line in (line for line in self.mixes.ingredients if line.mass[0] > 0):
            lot = self.recipe.lines.lot_in(line, self.mix)
            read = {"purity", "moisture", "absorption", "specific_gravity"}
            read -= self.recipe.lines.stated_of(line.key, line.material.name)
            if line.makeup:  # a solution's density follows from its strength
                read -= {"specific_gravity"}
            defaults += [
                f"{material_label(lot)} {PROPERTIES[name][0].split(',')[0].lower()} {value:g}"
                + ("%" if PROPERTIES[name][0].endswith("%") else "")
                for name, (value, source) in self.recipe.materials.sourced(lot).items()
                if name in read and source == ASSUMED
            ]
        assumptions = self.recipe.assumptions + (["; ".join(defaults)] if defaults else [])
        return self._of_this_mix(assumptions)

    def _of_this_mix(self, texts: list[str]) -> list[str]:
        """Without those that speak of a hydroxide or a fibre which only other mixes hold."""
        kinds = {line.kind for line in self.batch.lines}
        others = [HYDROXIDES[kind].formula for kind in HYDROXIDES if kind not in kinds]
        for name, varieties in self.recipe.lines.varieties.items():
            is_used = self.mix[name].iloc[0] > 0
            others += [v.title for v in varieties if not (is_used and v.is_in(self.mix)[0])]
        return [text for text in texts if not text.startswith(tuple(others))]

    def _curing(self) -> list[str]:
        cure, known = self.mixes[0].cure, self._known
        hours, age = (known.get(key, np.nan) for key in ("curing_time", "age"))
        has_own_time = self.recipe.curing.time is not None and hours > 0
        duration = f" for {hours:g} h" if has_own_time else ""
        if cure is None:
            steps = [f"Cure{duration} as the tested mixes were cured."]
        elif cure.is_heated:
            after = "as the tested mixes were kept" if self.has_table else "at room temperature"
            steps = [f"Cure: {cure}, then {after}."]
        else:
            steps = [f"Cure{duration} at room temperature, {cure}."]
        if self.ages:
            return [*steps, f"Test at {' and '.join(f'{days:g}' for days in self.ages)} days."]
        if not self.measured.changes_with_age or not self.has_table:
            return steps
        if np.isnan(age):
            return [*steps, "Test at the same age as the tested mixes: the table does not give it."]
        return [*steps, f"Test at {say_days(age)}."]

    def _inputs(self) -> list[str]:
        columns = self.recipe.columns
        inputs = [
            in_words(columns[name], value)
            for name, value in self.mix.iloc[0].dropna().items()
            if columns[name].family not in ("curing", "age", "molarity")
            and columns[name].quantity not in sheet_words.TERMS
            and not (columns[name].unit == "kg/m³" or is_amount(columns[name].quantity))
        ]
        if len(inputs) > MAX_INPUTS:
            inputs[MAX_INPUTS:] = [f"and {len(inputs) - MAX_INPUTS} more, in the workbook"]
        stated = [stated_constants.sentence(*item) for item in self.recipe.stated.items()]
        groups = sheet_words.in_terms(self.mixes[0]) | {
            "Other inputs": inputs,
            "Stated for the table": self._of_this_mix(stated),
        }
        return [
            f"{name}: {'; '.join(items).replace(': ', ' ').replace(' %', '%')}."
            for name, items in groups.items()
            if items
        ]


def sheets_html(sheets: Sequence[Sheet]) -> str:
    """One self-contained file, in which each sheet prints on a page of its own."""
    return _template().render(
        sheets=sheets,
        on_balance=on_balance,
        content=_content,
        volume=_volume,
        headings=_headings(),
        volume_form=",.2f" if display_units.system() == "us" else ",.1f",
        trial_mix=TRIAL_MIX,
    )


def lots_by_line(recipe: Recipe, mix: pd.DataFrame, mixes: Mixes) -> dict[str, str]:
    """The name of the user's lot that each ingredient of one row is weighed from, if it has one."""
    uses = {line.material.name: recipe.lines.lot_in(line, mix) for line in mixes.ingredients}
    names = lot_words.named_lots(recipe.materials, uses.values())
    return {line: names[use] for line, use in uses.items() if use in names}


def _with_lots(batch: Batch, recipe: Recipe, mix: pd.DataFrame, mixes: Mixes) -> Batch:
    lots = lots_by_line(recipe, mix, mixes)
    lines = [
        replace(line, label=f"{line.label}: {lots[line.label]}") if line.label in lots else line
        for line in batch.lines
    ]
    caution = lot_words.other_silicate(recipe)
    return replace(batch, lines=lines, cautions=[*batch.cautions, *filter(None, [caution])])


def _headings() -> dict[str, str]:
    volume = display_units.unit("m³/m³") if display_units.system() == "us" else "L/m³"
    return {
        "content": f"Design, {display_units.unit('kg/m³')}",
        "volume": f"Volume, {volume}",
        "slump": f"Slump or flow, {display_units.unit('mm')}",
    }


def _content(kilograms: float) -> float:
    return float(display_units.shown(kilograms, "kg/m³"))


def _volume(litres: float) -> float:
    """Of a cubic metre's 1,000 L, or of a cubic yard's 27 ft³."""
    is_us = display_units.system() == "us"
    return float(display_units.shown(litres / 1000, "m³/m³")) if is_us else litres


@cache
def _template() -> jinja2.Template:
    source = (ASSETS / "batch_sheet.html").read_text("utf-8")
    return jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
