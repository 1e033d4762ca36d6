"""How the active table's columns were read, and the form that corrects it."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns.counts import say_days
from geomodels.columns.properties import STRENGTH
from geomodels.columns.property_headers import units_like
from geomodels.columns.units import UNITS
from geomodels.datasets.reader.files.grid import as_text
from geomodels.datasets.reader.values.column_roles import is_input_role, role_labels
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.ui.common import widgets
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.ui.data import drafts, revising, sources
from geomodels.workspace.names import distinct
from geomodels.workspace.outline import Outline

# Beside the edits of the table of columns, the draft holds these two.
_STRENGTH, _AGE = ("", "strength"), ("", "age")
_UNIT = "Unit in the file"


def show_reading(me: Session) -> None:
    upload, outline = revising.file_of(me)
    if len(outline.tables) > 1:
        key = drafts.widget_key(me, "sheet")
        st.selectbox(
            "Table",
            list(dict.fromkeys([outline.table, *outline.tables])),
            key=key,
            width=320,
            on_change=lambda: sources.take(upload.choosing(sheet=st.session_state[key])),
        )
    _show_results(me, upload, outline)
    _show_columns(me, upload, outline)
    drafts.apply_button(me, drafts.COLUMNS, _apply, me, upload, outline)
    st.markdown("**Converted, guessed or left out**")
    notes = me.whole_data.notes or ["Nothing: every cell was read as it stands."]
    widgets.table(pd.DataFrame({"Note": notes}), "reading notes.csv")


def _show_results(me: Session, upload: Upload, outline: Outline) -> None:
    """Which columns hold the results, and which ages are kept."""
    now: drafts.Edits = {_STRENGTH: _strengths(outline), _AGE: upload.age}
    shown = now | drafts.pending(me, drafts.COLUMNS)

    def drafted(field: tuple[str, str]) -> dict[str, Any]:
        key = drafts.widget_key(me, field[1])

        def keep() -> None:
            drafts.keep(me, drafts.COLUMNS, {field: st.session_state[key]}, now)

        return {"key": key, "on_change": keep}

    left, right = st.columns([3, 1])
    label = plain(upload.choices.get("target", STRENGTH).label)
    left.multiselect(label, list(outline.fields), shown[_STRENGTH], **drafted(_STRENGTH))
    if len(outline.ages) > 1:
        ages: list[Any] = [None, *outline.ages]
        right.selectbox(
            "Ages to keep",
            ages,
            ages.index(shown[_AGE]) if shown[_AGE] in ages else 0,
            lambda age: "All" if age is None else f"{say_days(age)} only",
            placeholder="All",
            **drafted(_AGE),
        )


def _strengths(outline: Outline) -> list[str]:
    return [name for name, field in outline.fields.items() if field.role == "strength"]


def _role_labels(upload: Upload) -> dict[str, str]:
    """“strength” is the reader's role for whatever was asked for."""
    return distinct(role_labels() | {"strength": upload.choices.get("target", STRENGTH).full_name})


def _show_columns(me: Session, upload: Upload, outline: Outline) -> None:
    labels = _role_labels(upload)
    rows = {
        name: {
            "Input": field.is_input and not field.is_left_out,
            "Column": name,
            "Holds": labels[field.role],
            _UNIT: field.unit or None,
            "Reading": field.state.capitalize(),
            "First values": ", ".join(filter(None, map(as_text, field.cells.distinct))),
        }
        for name, field in outline.fields.items()
    }
    of_results = [unit for held in outline.properties.values() for unit in units_like(held.unit)]
    units = [*UNITS, *of_results, *(field.unit for field in outline.fields.values())]
    st.caption("Tick the inputs. Double-click what a column holds, or its unit, to correct it.")
    drafts.editor(
        me,
        drafts.COLUMNS,
        pd.DataFrame.from_dict(rows, orient="index").astype({_UNIT: "str"}),
        hide_index=True,
        placeholder="–",
        height=min(len(rows), 14) * 35 + 38,
        disabled=["Column", "Reading", "First values"],
        column_config={
            "Input": st.column_config.CheckboxColumn(width=60),
            "Holds": st.column_config.SelectboxColumn(options=labels.values(), required=True),
            _UNIT: st.column_config.SelectboxColumn(
                options=list(filter(None, dict.fromkeys(units)))
            ),
        },
    )


@widgets.callback
def _apply(me: Session, upload: Upload, outline: Outline) -> None:
    draft = drafts.pending(me, drafts.COLUMNS)
    chosen, age = draft.pop(_STRENGTH, _strengths(outline)), draft.pop(_AGE, upload.age)

    def edits(heading: str) -> dict[str, Any]:
        return {name: value for (name, of), value in draft.items() if of == heading}

    by_label = {label: role for role, label in _role_labels(upload).items()}
    roles = {name: by_label[label] for name, label in edits("Holds").items()}
    units = {name: unit or "" for name, unit in edits(_UNIT).items()}
    strength = [name for name in chosen if name not in roles]
    strength += [name for name, role in roles.items() if role == "strength"]
    roles = {name: role for name, role in roles.items() if role != "strength"}
    ticks = edits("Input")
    _refuse_results_as_inputs(outline, [n for n in ticks if ticks[n] and n not in roles])
    used = {name: f.is_input and not f.is_left_out for name, f in outline.fields.items()}
    used |= {name: is_input_role(role) for name, role in roles.items()} | ticks
    inputs = [name for name in outline.fields if used[name] and name not in strength]
    changes = [_in_words(name, heading, value) for (name, heading), value in draft.items()]
    if set(strength) != set(_strengths(outline)):
        changes.append(f"{outline.target.noun} from {', '.join(strength) or 'any column'}")
    if age != upload.age:
        changes.append("all ages" if age is None else f"{say_days(age)} only")
    if set(units) & set(strength):  # a unit that was chosen earlier gives way
        upload = upload.choosing(unit=None)
    changed = upload.answering(roles=roles, units=units, inputs=inputs, strength=strength)
    revising.correct(me, replace(changed, age=age), changes, drafts.COLUMNS)


def _refuse_results_as_inputs(outline: Outline, ticked: list[str]) -> None:
    for field in (outline.fields[name] for name in ticked):
        if field.family == "result" and field.state == "sure":
            raise InputError(
                f"Nothing was changed: “{field.name}” is a result, which is not known before a mix "
                "is cast. If it is not one, first change what it holds."
            )


def _in_words(name: str, heading: str, value: Any) -> str:
    if heading == "Holds":
        return f"“{name}” read as {value}"
    if heading == _UNIT:
        return f"“{name}” in {value or 'no unit'}"
    return f"“{name}” {'is an input' if value else 'left out'}"
