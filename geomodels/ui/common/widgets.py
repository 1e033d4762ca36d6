"""Small pieces that every page uses.

Labels, captions, alerts and options render Markdown, so pass any user's text through `plain`.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns.display_units import shown_in, system
from geomodels.columns.schema import Columns
from geomodels.columns.shown_tables import for_file, for_page
from geomodels.errors import InputError
from geomodels.exports import csv_bytes
from geomodels.models.metrics import metric_decimals, metric_label, shown_metric
from geomodels.models.validation import Validation, too_good
from geomodels.ui.common import provisional_mark, simulated_mark
from geomodels.ui.common.menus import column_labels
from geomodels.ui.server.belongings import for_this_owner

_MARKDOWN = re.compile(
    r"""
    [\\`*\[\]{}~$|@]
    | (?<![^\W_])_ | _(?![^\W_])     # not inside a word
    | &(?=[\w\#]+;) | <(?![ \d=])    # an entity or a tag
    | ^[\#>=] | ^[+-](?![\d.])       # a heading, a quotation or a list
    | (?<!\d):(?=\S) | :(?=[^\s\d]|[\w+-]+:)  # a colour or an emoji, but not "70:30"
    """,
    re.VERBOSE,
)
# Emoji codes and bare addresses are parted by an empty element, which leaves no trace in a copy.
_FOUND_AFTER_UNESCAPING = re.compile(r"\\:(?=//|(?:[\w+-]|\\_)+\\?:|material/)|\\@|www(?=\.)", re.I)
_NOTHING = ":gray[]"
_EXPLAINED = {
    "rmse": "The typical miss, with large misses weighing more. Lower is better.",
    "mae": "The average miss. Lower is better.",
    "mape": "The average miss as a share of the {noun}; {plural} of 0 are left out.",
    "r2": "1 is perfect; 0 is no better than the mean.",
    "r": "Correlation of predicted with measured {noun}. It ignores bias.",
}


def plain(text: object) -> str:
    """``text`` such that Markdown shows it as it is.

    Only what could be taken for Markdown is escaped, as a screen reader reads out a label's
    backslashes.
    """
    escaped = _MARKDOWN.sub(lambda found: f"\\{found[0]}", " ".join(str(text).split()))
    escaped = re.sub(r"^(\d+)([.)])(?!\S)", r"\1\\\2", escaped)  # a numbered list
    return _FOUND_AFTER_UNESCAPING.sub(lambda found: found[0] + _NOTHING, escaped)


def heading(title: str, question: str) -> None:
    """A page's title and the question that it answers."""
    st.title(title, anchor=False)
    st.caption(question)


def show_error(message: object) -> None:
    st.error(plain(message), icon=":material/error:")


def callback(action: Callable[..., None]) -> Callable[..., None]:
    """For a widget's callback that may refuse: raised there, a refusal would blank the page."""

    def guarded(*arguments: Any) -> None:
        try:
            action(*arguments)
        except InputError as error:
            st.toast(plain(error), icon=":material/error:", duration="long")

    return guarded


def table(
    frame: pd.DataFrame,
    file_name: str | None = None,
    *,
    in_file: pd.DataFrame | None = None,
    **options: Any,
) -> Any:
    """A table, with a CSV download if it is given a ``file_name``. Cells are never Markdown.

    The download holds ``in_file``, where that differs from what is shown.
    """
    shown = st.dataframe(frame, **{"hide_index": True, "placeholder": "–", **options})
    if file_name:
        written = frame if in_file is None else in_file
        download("CSV", lambda: csv_bytes(written), file_name, type="tertiary")
    return shown


def mixes_table(mixes: pd.DataFrame, columns: Columns, file_name: str | None = None) -> None:
    """A table with stored values under ``columns``, in the user's units. Its file reads back."""
    labels = {name: label for name, label in column_labels(columns).items() if name in mixes}
    in_file = for_file(mixes, columns)
    table(for_page(mixes, columns), file_name, in_file=in_file, column_config=labels)


def download(label: str, content: Callable[[], bytes], file_name: str, **options: Any) -> None:
    """A button whose file is made only when it is clicked, and is served to nobody else."""
    marked = provisional_mark.file_name(simulated_mark.file_name(file_name))
    name = re.sub(r"[^\w.() -]+", "_", marked).lstrip(". ")
    options = {"key": f"download/{name}", "icon": ":material/download:", **options}
    in_these_units = shown_in(system())(content)  # it is called outside the page's run
    st.download_button(label, for_this_owner(in_these_units), name, on_click="ignore", **options)


def tabs(key: str, views: Mapping[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one is computed."""
    for tab, view in zip(
        st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True
    ):
        if tab.open:
            with tab:
                view()


def show_metrics(validation: Validation) -> None:
    """The five held-out metrics, beside the error of predicting the mean."""
    metrics, mean = validation.metrics, validation.baseline_metrics["rmse"]
    target = validation.target
    words = {"noun": plain(target.noun), "plural": plain(target.plural)}
    with st.container(horizontal=True):
        for name, explained in _EXPLAINED.items():
            digits = metric_decimals(name, target)
            number = shown_metric(name, metrics[name], target)
            value = "–" if pd.isna(number) else f"{number:.{digits}f}"
            label = plain(metric_label(name, target))
            st.metric(label, value, help=explained.format(**words), border=True)
        about = f"What always predicting the average {words['noun']} would give: the error to beat."
        label = plain(target.with_unit("RMSE of the mean"))
        st.metric(label, target.error_figure(mean), help=about, border=True)
    warn_if_useless(validation)


def warn_if_changed(model: object) -> None:
    """If a saved rival, which is fitted again when it is opened, has come out otherwise."""
    if change := getattr(model, "change_since_saving", ""):
        st.warning(plain(change))


def warn_if_useless(validation: Validation) -> None:
    """If the held-out errors are no better than the mean's, or are too good to be true."""
    if validation.is_too_good:
        st.info(plain(too_good(validation)))
    elif not validation.beats_mean and not validation.is_of_the_mean:
        has_lead = validation.metrics["rmse"] < validation.baseline_metrics["rmse"]
        better = "not clearly better" if has_lead else "no better"
        held = "studies" if validation.by == "study" else "mixes"
        st.warning(f"On held-out {held} this model is {better} than predicting the mean.")
