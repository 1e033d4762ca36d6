"""Several tests in one set of columns, told apart by a column, a title or a sheet's name."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from geomodels.columns import property_headers
from geomodels.columns.parse_header import parse
from geomodels.columns.properties import STRENGTH
from geomodels.columns.stated_ages import stated_age
from geomodels.datasets.reader.files.grid import as_text
from geomodels.datasets.reader.tables.strength_headers import header_ages, is_bare, may_be_strength
from geomodels.datasets.reader.tables.strength_kinds import is_mean
from geomodels.datasets.reader.tables.table import Heading, Table

_MOST_TESTS = 30
_OF_A_TITLE = re.compile(
    r"^\W*(table|tab\.)? ?\d+[.:)] ?|\b(tests?|results?|data)\b", re.IGNORECASE
)
_ANY_RESULT = re.compile(r"(test |measured )?(result|value|reading)s?\W*\d?", re.IGNORECASE)
_OTHER_STRENGTH = re.compile(r"(flexural|(split\w* )?tensile) strength", re.IGNORECASE)
_SYMBOL_OF_STRENGTH = re.compile(r"(?<![a-z])(u?cs|f'?c[a-z]?)(?![a-z])", re.IGNORECASE)
_A_LETTER = re.compile(r"[^\W\d_]")
_A_FOOTNOTE = re.compile(r"^\s*[*†]|\b(not|notes?)\b", re.IGNORECASE)


def named_test(text: str) -> str:
    """The test that a title or a cell names, as a header; empty if it names none."""
    if not _A_LETTER.search(text[:300]) or _A_FOOTNOTE.search(text[:300]):
        return ""
    name = " ".join(_OF_A_TITLE.sub(" ", text[:300]).split()).strip(" :.-")
    if "compress" in name.casefold() or property_headers.property_named(name):
        return name
    other = _OTHER_STRENGTH.search(name)
    return other[0] if other else ""


def with_test_column_spread(table: Table) -> Table:
    """Where a column says which test each row is, each test has columns of its own."""
    for name, cells in table.cells.items():
        texts = [cell for cell in cells.unique() if isinstance(cell, str) and cell]
        if not 1 < len(texts) <= _MOST_TESTS or not any(map(named_test, texts)):
            continue
        tests = {text: named_test(text) or _unfamiliar_test(text) for text in texts}
        named = cells.map(lambda cell, tests=tests: tests.get(cell, ""))
        if (cells == "").mean() > 0.3 and cells.iloc[0] and all(tests.values()):
            named = named.replace("", np.nan).ffill()  # merged down its rows
        is_other = (named != "") & ~named.map(_is_compressive)
        if is_other.mean() > 0.2 and (named != "").mean() > 0.6:  # not a remark here and there
            headings = {n: heading for n, heading in table.headings.items() if n != name}
            rest = replace(table, cells=table.cells[list(headings)], headings=headings)
            if (spread := with_tests_spread(rest, list(named))) is not rest:
                return spread
    return table


def with_tests_spread(table: Table, tests: list[str]) -> Table:
    """With the results of each row under a header that names its test, if that is given.

    Compressive strengths stay where they are, if that header already says what they are.
    """
    shared = [name for name, heading in table.headings.items() if _holds_any_test(heading)]
    others = [test for test in dict.fromkeys(tests) if test]
    if len(set(tests)) == 1:
        shared = [name for name in shared if _is_said_by_title(table, name, tests[0])]
    if not shared or not others:
        return table
    cells, headings, notes = table.cells.copy(), dict(table.headings), list(table.notes)
    spread = replace(table, cells=cells, headings=headings, notes=notes)
    units = next((n for n in headings if n.casefold() in ("unit", "units")), None)
    for test in others:
        rows = np.array(tests) == test
        in_cells = as_text(cells[units][rows].iloc[0]) if units else ""
        for name, age in zip(shared, header_ages(table, shared), strict=True):
            heading = table.headings[name]
            if _is_compressive(test) and not _needs_naming(heading, test, in_cells):
                continue
            header = _header(test, heading, age, in_cells)
            if header not in headings:
                headings[header] = Heading(header, parse(header), heading.place, name)
                cells[header] = pd.Series("", cells.index, object)
            moved = table.cells.loc[rows, name]
            cells.loc[rows, name] = ""
            cells.loc[rows, header] = moved
            spread.note(f"read as “{header}”", name, rows)
    emptied = [name for name in shared if (cells[name] == "").all()] + [units] * bool(units)
    kept = {name: heading for name, heading in headings.items() if name not in emptied}
    return replace(spread, cells=cells[list(kept)], headings=kept)


def _unfamiliar_test(text: str) -> str:
    return text if parse(text).candidates == ("other_result",) else ""


def _is_compressive(test: str) -> bool:
    return "compress" in test.casefold()


def _holds_any_test(heading: Heading) -> bool:
    """Whether a header leaves it to something else to say what was measured."""
    if _is_compressive(heading.text) or _SYMBOL_OF_STRENGTH.search(heading.text):
        return False
    bare = heading.parsed.bare
    return may_be_strength(heading) or bool(_ANY_RESULT.fullmatch(bare)) or bare.isdigit()


def _is_said_by_title(table: Table, name: str, test: str) -> bool:
    """Whether one title over a whole table, which may name just one of its tests, renames this."""
    heading, held = table.headings[name], property_headers.property_named(test)
    if held is None:
        return not may_be_strength(heading)
    if any(property_headers.names_property(other, held) for other in table.headings):
        return False
    unit = heading.parsed.unit or ("MPa" if "strength" in heading.parsed.candidates else held.unit)
    is_too_late = not held.changes_with_age and header_ages(table, [name]) != [None]
    return property_headers.can_convert(unit, held.unit) and not is_too_late


def _needs_naming(heading: Heading, test: str, unit: str) -> bool:
    has_a_unit = not heading.parsed.unit and (unit or parse(test).unit)
    return bool(has_a_unit) or not (may_be_strength(heading) or heading.text.isdigit())


def _header(test: str, heading: Heading, age: float | None, unit_in_cells: str) -> str:
    """The test's name, with the age, the replicate's number and the unit of the shared header."""
    held = STRENGTH if _is_compressive(test) else property_headers.property_named(test)
    name, unit = property_headers.split(test, held)
    shared = heading.parsed.unit
    suits = held is None or property_headers.can_convert(shared, held.unit)
    unit = unit or unit_in_cells or (shared if suits else "")
    parts = [held.full_name if held and held.key != "flow" else name]
    if (age := age or stated_age(test)) and (held is None or held.changes_with_age):
        parts.append(f"at {age:g} days")
    if is_mean(heading.text):
        parts.append("mean")
    elif counter := re.search(r"(?<![\d.])\d$", heading.parsed.bare):
        parts += [counter[0]] * (is_bare(heading.parsed.bare) or not heading.text.isdigit())
    return " ".join([*parts, f"({unit})" if unit else ""]).strip()
