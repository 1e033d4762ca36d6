"""The tested mixes nearest to the one on screen: all their results, and where they differ."""

import html
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import streamlit as st

from geomodels.columns.counts import say_days
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.design.input_words import shown_text
from geomodels.design.nearest_cast import OF_ANOTHER_PROPERTY, Cast, nearest_cast
from geomodels.design.slider_space import MixSpace
from geomodels.ui.common.menus import column_labels
from geomodels.ui.common.profile import tidied
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain

COUNT = 5
MAX_LISTED = 4  # results in one cell


def show_nearest(me: Session, space: MixSpace, mix: pd.DataFrame) -> None:
    """A column for each mix, the nearest first."""
    # The automatic model of one property need not carry the others.
    whole = space.data if me.has_own_model else me.model_translation.data
    names = [name for name in space.stops if name != space.age]
    cast = nearest_cast(space, whole, mix, COUNT)
    table = space.with_terms(cast.X)
    differs = {name: _differs(space, mix, name, cast, table[name]) for name in names}
    labels = column_labels(space.columns)
    inputs = [
        _row(labels[name], _values(space, mix, name, table[name], differs[name]))
        for name in sorted(names, key=lambda name: space.columns[name].is_of_materials)
        if differs[name].any()
    ]
    heads = ["", "This mix", *(f"Mix {each}" if each.isdigit() else each for each in cast.names)]
    head = "".join(f'<th scope="col">{html.escape(name)}</th>' for name in heads)
    results = "".join(_results(whole, cast.mixes))
    st.html(
        f'<div class="gm-nearest"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(inputs)}</tbody><tbody>{results}</tbody></table></div>"
    )
    same = [
        space.phrase(name, tidied(space.columns[name], mix[name].item()))
        for name in names
        if not differs[name].any()
    ]
    words = "The nearest is first. ▲ is more than in this mix, and ▼ less."
    st.caption(plain(f"{words} The same in all: {' · '.join(same)}." if same else words))


def _differs(
    space: MixSpace, mix: pd.DataFrame, name: str, cast: Cast, values: pd.Series
) -> np.ndarray:
    own, is_other = mix[name].item(), np.equal(cast.rows, OF_ANOTHER_PROPERTY)
    return np.where(is_other, values != own, ~space.at_level(name, own)[cast.rows])


def _values(
    space: MixSpace, mix: pd.DataFrame, name: str, values: pd.Series, differs: np.ndarray
) -> list[str]:
    column, own = space.columns[name], mix[name].item()
    cells = [html.escape(shown_text(column, tidied(column, own)))]
    for value, is_other in zip(values, differs, strict=True):
        text = html.escape(shown_text(column, tidied(column, value)))
        if is_other and name in space.numeric and pd.notna(value - own):
            text = f"{'▲' if value > own else '▼'} {text}"
        cells.append("–" if pd.isna(value) else f"<mark>{text}</mark>" if is_other else text)
    return cells


def _results(data: Dataset, mixes: Sequence[str]) -> Iterator[str]:
    """A row for each property and age at which any of the mixes was tested."""
    results = pd.concat([data.results_of(mix).assign(place=i) for i, mix in enumerate(mixes)])
    for key, target in data.properties.items():
        for age, found in results[results["property"] == key].groupby("age", dropna=False):
            values, places = found["value"].to_numpy(), found["place"].to_numpy()
            when = "" if pd.isna(age) else f" at {say_days(age)}"
            cells = [_listed(target, values[places == i]) for i in range(len(mixes))]
            yield _row(target.with_unit(f"{data.obtained} {target.noun}{when}"), ["", *cells])


def _listed(target: Property, values: np.ndarray) -> str:
    """Each result, and never their mean: they may be of unlike specimens."""
    if len(values) > MAX_LISTED:
        return f"{target.figure(values.min())} to {target.figure(values.max())} ({len(values)})"
    return ", ".join(map(target.figure, values)) or "–"


def _row(label: str, cells: Sequence[str]) -> str:
    """``label`` is text, and ``cells`` are HTML."""
    data = "".join(f"<td>{cell}</td>" for cell in cells)
    return f'<tr><th scope="row">{html.escape(label)}</th>{data}</tr>'
