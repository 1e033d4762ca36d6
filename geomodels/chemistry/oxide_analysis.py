"""An oxide analysis as it is copied from an XRF sheet: in a row, a column or a line of text."""

import re
import unicodedata
from typing import NamedTuple

from geomodels.chemistry.materials import MOST_OXIDES, OXIDES, oxide_label
from geomodels.columns.counts import counted
from geomodels.errors import InputError

_MINOR = ("SrO", "BaO", "ZnO", "ZrO2", "Cr2O3", "V2O5", "Mn2O3", "Mn3O4", "FeO", "CuO", "NiO")
_FORMULAS = {formula.lower(): formula for formula in (*OXIDES, *_MINOR)}
_IN_WORDS = {
    r"l\.?o\.?i\b\.?|loss.on.ignition|ignition.loss|ig\.?.?loss|烧失量": "LOI",
    r"(?<![a-z])(?:n\.? ?d\.?|b\.?d\.?l\.?|n/a|nil|traces?|not detected|<\s*l[oq]d)(?![a-z])": "<0",
}
_ASIDES = re.compile(
    r"(?:±|\+/-) ?[\d.,]+|(?:at |@ ?)?\d+ ?°C|\b(?:wt|mass|weight)\b\.? ?-?%?|%|\bby\b|[:=*]", re.I
)
_NO_OXIDE = re.compile(r"[+/]|\b(?:eq\w*|free|reactive|ratio|ppm)\b|2oeq?\b", re.I)
_FIGURE = re.compile(r"(?P<below>[<≤] ?)?(?P<number>-?\d*[.,]?\d+)|[-–—]+")
_TOTAL = "Total"
_TOTAL_SLACK = 1.0


class Analysis(NamedTuple):
    """% by mass, by formula, and whatever its reader should check."""

    oxides: dict[str, float]
    notes: list[str]


def read_analysis(text: str) -> Analysis:
    """What is below the limit of detection counts as 0.

    Examples
    --------
    >>> read_analysis("SiO₂  55,2\\nCaO  4,1\\nCl  <0.01\\nTotal  59,3").oxides
    {'SiO2': 55.2, 'CaO': 4.1, 'Cl': 0.0}
    """
    rows = _rows(text)
    oxides: dict[str, float] = {}
    others, notes = [], []
    for label, figures in _across(rows) or _in_turn(rows):
        if (name := _name(label)) is None:
            others += [label] if figures and label else []
        elif len(figures) > 1:
            raise InputError(
                f"{oxide_label(name)} has {len(figures)} figures. Paste those of one sample alone."
            )
        elif name in oxides and figures:
            raise InputError(f"{oxide_label(name)} is there twice. Paste one sample alone.")
        elif figures:
            oxides[name] = figures[0]
        elif name != _TOTAL:
            notes.append(f"{oxide_label(name)} has no figure.")
    total = oxides.pop(_TOTAL, None)
    if oxides.get("LOI", 0) < 0:
        notes.append("A gain on ignition is taken as an LOI of 0.")
        oxides["LOI"] = 0.0
    _check(oxides)
    found = sum(oxides.values())
    if total and min(abs(total - s) for s in (found, found - oxides.get("LOI", 0))) > _TOTAL_SLACK:
        notes.append(f"These add up to {found:.4g}%, but the sheet's total is {total:g}%.")
    return Analysis(oxides, notes + ([f"Passed over: {', '.join(others)}."] if others else []))


def _rows(text: str) -> list[list[str]]:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    for spellings, meaning in _IN_WORDS.items():
        text = re.sub(spellings, meaning, text, flags=re.I)
    text = re.sub(r"[()\[\]\"]", " ", _ASIDES.sub(" ", text))
    text = re.sub(r" *\+ *", "+", re.sub(r"([<≤]) +", r"\1", text))
    text = re.sub(r"([A-Za-z]\d?) +[-–] +(?=[\d<])", r"\1 ", text)
    lines = [line for line in text.splitlines() if line.strip()]
    # A table that is copied from a PDF may come as all its names, and then all its figures.
    names, figures = lines[: len(lines) // 2], [line.strip() for line in lines[len(lines) // 2 :]]
    if len(_figures(figures)) == len(figures) == len(names) and not _figures(
        " ".join(names).split()
    ):
        return [list(pair) for pair in zip(names, figures, strict=True)]
    if "\t" in text:
        return [[cell.strip() for cell in line.split("\t")] for line in lines]
    # Commas part the cells of a CSV file; anywhere else, one between digits is a decimal mark.
    is_csv = bool(re.search(r"[A-Za-z]\d?,\S|\d\.\d+,\d", text))
    separators = r"[\s;|,]+" if is_csv else r"(?:[\s;|]|,(?!\d))+"
    return [re.split(separators, line.strip(" ,;|")) for line in lines]


def _across(rows: list[list[str]]) -> list[tuple[str, list[float]]]:
    """From a row of names over a row of figures; nothing, if it is not laid out so."""
    places = [n for n, row in enumerate(rows) if sum(map(bool, map(_name, row))) > 1]
    places = [n for n in places if not _figures(rows[n])]
    pairs = []
    for place, end in zip(places, [*places[1:], len(rows)], strict=False):
        names, below = rows[place], [row for row in rows[place + 1 : end] if _figures(row)]
        if len(below) > 1:
            raise InputError(f"There are {len(below)} rows of figures. Paste one sample alone.")
        known = [name for name in names if _name(name)]
        figures = _figures(below[0]) if below else []
        if below and len(below[0]) == len(names):
            pairs += [(name, _figures([cell])) for name, cell in zip(names, below[0], strict=True)]
        elif len(figures) == len(known):
            pairs += [(name, [figure]) for name, figure in zip(known, figures, strict=True)]
        else:
            raise InputError(
                f"There are {len(known)} names, but {counted(len(figures), 'figure')} below them."
            )
    return pairs


def _in_turn(rows: list[list[str]]) -> list[tuple[str, list[float]]]:
    """From names that are each followed by their figures."""
    pairs: list[tuple[str, list[float]]] = []
    for row in rows:
        is_new_line = True
        for cell in filter(None, row):
            if figures := _figures([cell]):
                if pairs and not (is_new_line and len(row) > 1):  # not the number of the line
                    pairs[-1][1].extend(figures)
            elif cell.lower() == "ppm" and pairs and not is_new_line:
                pairs[-1] = (f"{pairs[-1][0]} ppm", pairs[-1][1])
            elif is_new_line or not pairs or pairs[-1][1]:
                pairs.append((cell, []))
            else:
                pairs[-1] = (f"{pairs[-1][0]} {cell}", [])
            is_new_line = False
    return pairs


def _name(label: str) -> str | None:
    """The one oxide that a label names. A sum, a ratio or an equivalent is none."""
    if _NO_OXIDE.search(label):
        return None
    # Scanned sheets confuse O with 0, and l with I.
    words = label.lower().replace("0", "o").replace("ai2", "al2").replace(",", " ").split()
    named = {_FORMULAS[word] for word in words if word in _FORMULAS}
    if not named and {"total", "sum", "σ"} & set(words):
        return _TOTAL
    return named.pop() if len(named) == 1 else None


def _figures(cells: list[str]) -> list[float]:
    found = filter(None, map(_FIGURE.fullmatch, cells))
    return [
        float(one["number"].replace(",", ".")) if one["number"] and not one["below"] else 0.0
        for one in found
    ]


def _check(oxides: dict[str, float]) -> None:
    if not oxides:
        raise InputError(
            "No oxide with a figure was found. Paste the names with the figures, as “SiO2 55.2”. "
            "Elements, such as Si, must first be given as oxides."
        )
    for formula, share in oxides.items():
        if not 0 <= share <= 100:
            raise InputError(f"{oxide_label(formula)} is {share:g}, which is no % by mass.")
    ignited = sum(oxides.values()) - oxides.get("LOI", 0)
    if ignited > MOST_OXIDES:
        raise InputError(f"The oxides add up to {ignited:.4g}%. Check for a slipped decimal mark.")
    if "SiO2" in oxides and len(oxides) > 2 and ignited <= MOST_OXIDES / 100:
        raise InputError(f"The oxides add up to {ignited:.3g}. Give them as %, not as fractions.")
