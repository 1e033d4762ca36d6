"""Rows without a recipe: more results of a mix above, or mixes of their own, such as controls."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from geomodels.datasets.fields import IGNORED, Field
from geomodels.datasets.table import Table

_NOT_A_RECIPE = ("age", "specimen", "curing")
_NAMES_SPECIMENS = re.compile(r"sample|specimen|cube|descri", re.IGNORECASE)
_NAMES_MIXES = re.compile(r"mix|recipe|formul|batch|trial|misch|mezcla|配合比", re.IGNORECASE)
_DITTO = re.compile(r"[\W_]*(?:ditto|do|same|as above|n/a)?[\W_]*")
# What tells a mix's specimens apart: "G1-2", "G1b", "G1 cube 2", "G1-28d", "A2".
_COUNTER = re.compile(
    r"(?:[\W_]*(?:cube|cyl\w*|specimen|sample|prism))?"
    r"(?:[\W_]*\d+ ?d(?:ays?)?(?:[\W_]+\w)?|[\W_]*\d+|(?:[\W_]+|(?<=\d)|^)(?:i{2,3}|[a-z]))\W*$"
)
_WORD = re.compile(r"[^\W\d_]{3,}")


def copy_recipes_down(
    table: Table, X: pd.DataFrame, inputs: list[Field], fields: Iterable[Field]
) -> None:
    """Where a recipe is written once above its ages or cubes, copy it to their rows of ``X``."""
    recipe = [field.name for field in inputs if field.family not in _NOT_A_RECIPE]
    is_empty = pd.Series((table.cells[recipe] == "").all(axis=1).to_numpy())
    if not recipe or not is_empty.any():
        return
    fields = list(fields)
    column = id_column(fields)
    ids = _ids(column, len(X))
    has_ages = any(field.role == "age" for field in inputs)
    is_specimen = _is_specimen(ids, is_empty, column, has_ages)
    rows = pd.Series(range(len(X)))
    study = _ids(next((field for field in fields if field.role == "study"), None), len(X))
    namesake = rows.mask(is_empty).groupby([study.ffill().fillna(""), ids]).ffill()
    is_named = ids.notna() & ~is_specimen
    source = namesake.fillna(rows).where(~is_empty | is_named).ffill().fillna(0).astype(int)
    is_continued = is_empty & ~is_empty[source].to_numpy()
    # A stray number, an unlabelled average or a few rows under one mix of many is not a pattern.
    is_rare = is_continued.sum() < max(2, (is_continued | ~is_empty).sum() / 4)
    is_under_one = source[is_continued].nunique() == 1 and (~is_empty).sum() > 2
    if is_rare or (is_under_one and not has_ages and ids.isna().all()):
        is_continued &= ids.notna()
    X.loc[is_continued] = X.groupby(source).ffill().loc[is_continued]
    message = "no recipe is given, so that of the same mix above is used"
    table.note(message, rows=is_continued.to_numpy())


def lacks_recipe(X: pd.DataFrame, fields: dict[str, Field]) -> np.ndarray:
    """Marks the rows of mixes that have an id, and perhaps a cure or a type, but no amounts."""
    amounts = [
        name
        for name in X.select_dtypes("number")
        # A dash for an admixture or for water has been read as 0, which is still no recipe.
        if name in fields and fields[name].family not in (*_NOT_A_RECIPE, "admixture", "water")
    ]
    if len(amounts) < 2:
        return np.zeros(len(X), bool)
    has_amounts = X[amounts].notna().any(axis=1)
    if has_amounts.all() or not has_amounts.any():
        return np.zeros(len(X), bool)
    ids = _ids(id_column(fields.values()), len(X))
    return (ids.notna() & ~ids.isin(ids[has_amounts])).to_numpy()


def id_column(fields: Iterable[Field]) -> Field | None:
    """The mix ids, or else names that stand first in the table or under "Sample"."""
    fields = list(fields)
    names = [
        field
        for at, field in enumerate(fields)
        if field.role in ("remark", IGNORED) and field.numbers is None
        if field.cells.cells_of("text") and not re.search("(?i)date|time", field.name)
        if at == 0 or _NAMES_SPECIMENS.search(field.name)
    ]
    return next(iter([field for field in fields if field.role == "mix"] + names), None)


def _ids(column: Field | None, length: int) -> pd.Series:
    """Each row's id in lower case; NaN where it has none."""
    texts = [""] * length if column is None else column.cells.texts()
    ids = pd.Series([text.casefold() for text in texts], dtype=object)
    return ids.mask(ids.map(_DITTO.fullmatch).notna())


def _is_specimen(
    ids: pd.Series, is_empty: pd.Series, column: Field | None, has_ages: bool
) -> pd.Series:
    """Marks the ids that only count the specimens of the recipe above, as most recipes' do."""
    if column is None:
        return pd.Series(False, ids.index)
    ids = ids.fillna("")
    stems = ids.map(lambda text: _COUNTER.sub("", text[:100], count=1))
    block = (~is_empty).cumsum()
    above, stem_above = (each.mask(is_empty).ffill() for each in (ids, stems))
    is_in_series = stems == stem_above
    if column.role != "mix":
        known = set(_WORD.findall(" ".join(ids[~is_empty])))
        is_in_series |= ids.map(lambda text: set(_WORD.findall(text)) <= known)
    is_specimen = is_in_series | (stems == above) | (stems == "") & ~ids.str.isdigit()
    is_specimen &= is_empty & (ids != "") & (block > 0)
    counts = is_specimen.groupby(block).sum().loc[1:]
    if (counts > 0).sum() < max(2, len(counts) / 2):
        return pd.Series(False, ids.index)
    if stems[~is_empty].nunique() > 1 or column.role != "mix":
        return is_specimen
    # "M1, M2, M3" run on through the table, so only an even rhythm shows them to be specimens.
    is_rhythm = counts.min() >= counts.median() and (
        has_ages or not _NAMES_MIXES.search(column.name)
    )
    is_in_rhythm = is_rhythm & (is_specimen.groupby(block).cumsum() <= counts.min())
    return is_specimen & (is_in_rhythm | ~is_in_series)
