"""Ids that tell a mix's specimens apart, such as "G1-2", "28D-G1", "G1-AC" or a running number."""

import re
from itertools import zip_longest

import numpy as np
import pandas as pd

Parts = tuple[str, ...]
_PART = re.compile(r"\d+|[^\W\d_]+")
_SPECIMEN_WORD = re.compile(r"cubes?|cyl\w*|specimen|sample|prism|rep|days?|no")
_COUNTER = re.compile(r"\d+d?|[a-z]|i{2,3}|iv")
_LONGEST_ID = 100


def mark_specimens(
    ids: pd.Series, is_blank: pd.Series, has_cure: pd.Series, ages: pd.Series, may_run: bool
) -> pd.Series:
    """Marks the rows with no recipe whose ids vary that of the recipe above, as most recipes' do.

    ``may_run`` says whether "1, 2, 3" through the table can count specimens, and not mixes.
    """
    recipe = (~is_blank).cumsum()
    texts = ids.fillna("").str[:_LONGEST_ID]
    parts = texts.map(_parts)
    above = parts.groupby(recipe).transform("first")
    rows = pd.DataFrame({"recipe": recipe, "text": texts, "parts": parts, "above": above})
    heads, rows = rows[~is_blank], rows[is_blank & ids.notna() & (recipe > 0)]
    if rows.empty:
        return pd.Series(False, ids.index)
    most = max(2, len(heads) / 2)
    is_label = _is_label(rows, most)
    is_akin = np.array(list(map(_is_akin, rows["parts"], rows["above"], has_cure[rows.index])))
    labels, rows = rows.index[is_label], rows[is_akin & ~is_label]
    varying = _varying_places(rows, most)
    keeps_name = [
        all(_varies(place, above, varying) for place in _changes(parts, above))
        for parts, above in zip(rows["parts"], rows["above"], strict=True)
    ]
    is_specimen = pd.Series(ids.index.isin(rows.index[np.array(keeps_name, bool)]), ids.index)
    # Where the rest of the id is that of other recipes too, the ids run on through the table.
    names = heads["parts"].map(lambda parts: _name(parts, varying))
    is_shared = heads["text"].groupby(names).transform("nunique") > 1
    is_running = is_specimen & recipe.isin(heads["recipe"][is_shared])
    is_specimen &= ~is_running | (may_run & _is_in_rhythm(is_running, recipe, ages, most))
    is_specimen |= ids.index.isin(labels)
    return is_specimen & (recipe[is_specimen].nunique() >= most)


def _parts(text: str) -> Parts:
    """An id's numbers and words, but for such as "cube"."""
    return tuple(part for part in _PART.findall(text) if not _SPECIMEN_WORD.fullmatch(part))


def _is_label(rows: pd.DataFrame, most: float) -> np.ndarray:
    """Marks counters that leave the mix unsaid: "Cube 2", or a "b" that most recipes have."""
    is_counter = rows["parts"].map(lambda parts: len(parts) < 3 and _is_counter("".join(parts)))
    is_said = rows["text"].map(_PART.findall).map(len) > rows["parts"].map(len)
    is_usual = rows.groupby("text")["recipe"].transform("nunique") >= most
    is_control = (rows["text"] == "c") & (rows["text"] != "b").all()
    leaves_mix_unsaid = ~rows["above"].map("".join).map(_is_counter)
    is_label = (is_said & leaves_mix_unsaid) | (is_usual & ~is_control)
    return (is_counter & is_label).to_numpy(bool)


def _is_counter(text: str) -> bool:
    return bool(_COUNTER.fullmatch(text))


def _is_akin(parts: Parts, above: Parts, has_cure: bool) -> bool:
    """Whether two ids start alike, and differ in counters or in the word for a stated cure."""
    if not parts or not above:
        return False
    are_numbers = parts[0].isdigit() and above[0].isdigit()
    are_letters = all(
        len(each) == len(each[0]) == 1 and each[0].isalpha() for each in (parts, above)
    )
    starts_alike = parts[0] == above[0] or are_numbers or are_letters
    return starts_alike and (has_cure or all(map(_is_counter, set(parts) - set(above))))


def _changes(parts: Parts, above: Parts) -> list[int]:
    """The places in the recipe's id that a row's id does not repeat."""
    pairs = zip_longest(parts[: len(above)], above)
    return [place for place, (own, theirs) in enumerate(pairs) if own != theirs]


def _varying_places(rows: pd.DataFrame, most: float) -> set[int]:
    """The places that change under most recipes, counted from an id's start and from its end."""
    recipes: dict[int, set[int]] = {}
    for recipe, parts, above in zip(rows["recipe"], rows["parts"], rows["above"], strict=True):
        for place in _changes(parts, above):
            recipes.setdefault(place, set()).add(recipe)
            recipes.setdefault(place - len(above), set()).add(recipe)
    return {place for place, found in recipes.items() if len(found) >= most}


def _varies(place: int, parts: Parts, varying: set[int]) -> bool:
    return place in varying or place - len(parts) in varying


def _name(parts: Parts, varying: set[int]) -> str:
    """What a recipe's specimens have in common."""
    return " ".join(part for place, part in enumerate(parts) if not _varies(place, parts, varying))


def _is_in_rhythm(
    is_running: pd.Series, recipe: pd.Series, ages: pd.Series, most: float
) -> pd.Series:
    """Running ids are one mix's until its ages start again, or it has more than any other mix."""
    place = is_running.groupby(recipe).cumsum()
    longest = place.groupby(recipe).max().nlargest(2).min()
    latest = ages.where(place <= longest).groupby(recipe).transform("max")
    is_surplus = (place > longest) & ~(ages > latest)
    starts_again = is_running & (ages.groupby(recipe).diff() < 0)
    starts_again &= recipe[starts_again].nunique() < most
    return ~(is_surplus | starts_again).groupby(recipe).cummax()
