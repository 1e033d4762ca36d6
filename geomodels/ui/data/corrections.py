"""How the active table was read, and the forms that correct it."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.units import UNITS
from geomodels.datasets.add_results import measured_header
from geomodels.datasets.reader.files.grid import as_text
from geomodels.datasets.reader.pipeline import Reading
from geomodels.datasets.reader.values.column_roles import CATEGORY, INPUT, role_labels
from geomodels.datasets.template import as_table
from geomodels.datasets.upload import Upload
from geomodels.ui.common import session, widgets
from geomodels.ui.common.widgets import plain
from geomodels.ui.data import sources
from geomodels.workspace import revise
from geomodels.workspace.names import distinct


def show_overview(me: session.Session) -> None:
    data = me.data
    counts = {"result": len(data), "mix": data.mix.nunique(), "input": data.X.shape[1]}
    facts = [
        f"**{count:,}** {noun}{'' if count == 1 else 'es' if noun == 'mix' else 's'}"
        for noun, count in counts.items()
    ]
    if data.study is not None and data.study.nunique() > 1:
        facts.append(f"**{data.study.nunique()}** studies")
    shown = data.target.form()
    facts.append(f"**{data.y.min():{shown}}–{data.y.max():{shown}}** {plain(data.target.unit)}")
    if data.ages:
        ends = dict.fromkeys(f"{age:.3g}" for age in (data.ages[0], data.ages[-1]))
        facts.append(f"at **{'–'.join(ends)}** days")
    elif data.target.changes_with_age:
        facts.append("**no age** stated")
    if len(data.untested):
        facts.append(f"**{len(data.untested):,}** more without a {plain(data.target.noun)}")
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(gap=None):
            st.subheader(plain(data.name), anchor=False)
            st.markdown(" · ".join(facts))
        st.page_link("pages/predict.py", label="Predict with it", icon=":material/arrow_forward:")
    if data.credit:
        st.caption(plain(f"Source: {data.credit}"))


def show_results(me: session.Session) -> None:
    data = me.data
    labels = {name: column.label for name, column in data.columns.items()}
    table = as_table(data)
    zero = (data.y == 0).map({True: f"Zero {data.target.noun}", False: ""})
    flags = zero.mask(data.duplicated(), "Duplicate")
    if flags.any():
        table.insert(1, "Flag" if "Flag" not in table else "Flag′", flags)
    widgets.table(table, f"{data.name}.csv", column_config=labels)
    if len(data.untested):
        st.markdown(f"**Mixes with no {plain(data.target.noun)} yet: {len(data.untested):,}**")
        widgets.table(data.untested, "untested mixes.csv", column_config=labels)
        st.page_link("pages/design.py", label="Rank them on Design", icon=":material/science:")


def show_reading(me: session.Session) -> None:
    upload, reading = _reading(me)
    key = f"data/columns/{me.dataset_id}/{me.revision}"
    if len(tables := upload.tables()) > 1:
        names = list(dict.fromkeys([reading.table.name, *tables]))
        st.selectbox(
            "Table",
            names,
            key=f"{key}/sheet",
            width=320,
            on_change=lambda: sources.take(upload.choosing(sheet=st.session_state[f"{key}/sheet"])),
        )
    with st.form(key, border=False):
        left, right = st.columns([3, 1])
        label = plain(me.data.target.label)
        left.multiselect(label, list(reading.fields), _strengths(reading), key=f"{key}/strength")
        ages = [None, *(reading.data.ages if len(reading.data.ages) > 1 else [])]
        right.selectbox(
            "Ages to keep",
            ages,
            ages.index(upload.age) if upload.age in ages else 0,
            lambda age: "All" if age is None else f"{age:g} days only",
            key=f"{key}/age",
            placeholder="All",
        )
        _show_columns(reading, f"{key}/editor")
        applied = (me, upload, reading, key)
        st.form_submit_button(
            "Apply changes", type="primary", on_click=_apply_columns, args=applied
        )
    st.markdown("**Converted, guessed or left out**")
    notes = pd.DataFrame({"Note": me.data.notes or ["Nothing: every cell was read as it stands."]})
    widgets.table(notes, "reading notes.csv")


def show_cells(me: session.Session) -> None:
    upload, reading = _reading(me)
    key, cells = f"data/cells/{me.dataset_id}/{me.revision}", reading.table.cells
    st.caption(
        "The cells as your file has them. Double-click one to correct it; the file is not changed."
    )

    def apply() -> None:
        edits = st.session_state[f"{key}/editor"]["edited_rows"]
        changed = {
            (cells.index[at], n): text for at, row in edits.items() for n, text in row.items()
        }
        words = [
            f"{reading.table.row_word} {row}, {name}: {text or 'blank'}"
            for (row, name), text in changed.items()
        ]
        words = [f"{len(words)} cells corrected"] if len(words) > 2 else words
        _correct(me, upload.choosing(cells=changed), words)

    with st.form(key, border=False):
        rows = pd.Index(map(str, cells.index), name=reading.table.row_word.capitalize())
        shown = cells.map(as_text).set_axis(rows)
        st.data_editor(shown, key=f"{key}/editor", disabled=["_index"])
        st.form_submit_button("Apply changes", type="primary", on_click=apply)
    if not (added := revise.added_form(me.history, me.revision)).empty:
        _show_added(me, added, f"{key}/added")


def _show_added(me: session.Session, added: pd.DataFrame, key: str) -> None:
    @widgets.callback
    def apply() -> None:
        if edits := st.session_state[f"{key}/editor"]["edited_rows"]:
            revise.correct_added(me.history, me.revision, edits)
            _announce(me)

    st.markdown("**Added from trials**")
    st.caption("These are not in the file. Clear a result to remove its row.")
    labels: dict[str, Any] = {name: column.label for name, column in me.data.columns.items()}
    measured = measured_header(me.data.target)
    with st.form(key, border=False):
        st.data_editor(
            added,
            key=f"{key}/editor",
            hide_index=True,
            column_config=labels | {measured: st.column_config.NumberColumn(pinned=True)},
        )
        st.form_submit_button("Apply to the added results", on_click=apply)


def _reading(me: session.Session) -> tuple[Upload, Reading]:
    """The active revision's file and reading; only the latest is kept between runs."""
    table = me.history.table(me.revision)
    if st.session_state.get("data/reading", [None])[0] is not table:
        upload = me.history.upload(me.revision)
        st.session_state["data/reading"] = (table, upload, upload.read())
    return st.session_state["data/reading"][1:]


def _correct(me: session.Session, upload: Upload, changes: list[str]) -> None:
    def make_revision(answered: Upload) -> None:
        words = "; ".join(changes)
        revise.correct(me.history, me.revision, answered, words[0].upper() + words[1:])
        _announce(me)

    if changes:
        sources.attempt(upload, make_revision)
    else:
        st.toast("Nothing was changed.")


def _announce(me: session.Session) -> None:
    me.use_dataset(me.dataset_id)
    me.desk.automatic_model(me.dataset_id).run()
    st.toast(f"Saved as revision {me.revision}.", icon=":material/check:")


def _strengths(reading: Reading) -> list[str]:
    return [name for name, field in reading.fields.items() if field.role == "strength"]


def _role_labels(reading: Reading) -> dict[str, str]:
    """“strength” is the reader's role for whatever is predicted."""
    return distinct(role_labels() | {"strength": reading.data.target.full_name})


def _show_columns(reading: Reading, key: str) -> None:
    labels = _role_labels(reading)
    rows = [
        {
            "Input": field.is_input and not field.is_left_out,
            "Column": name,
            "Holds": labels[field.role],
            "Unit in the file": field.unit or None,
            "First values": ", ".join(filter(None, map(as_text, field.cells.distinct[:5]))),
        }
        for name, field in reading.fields.items()
    ]
    st.caption("Tick the inputs. Double-click what a column holds, or its unit, to correct it.")
    st.data_editor(
        pd.DataFrame(rows).astype({"Unit in the file": "str"}),
        key=key,
        hide_index=True,
        placeholder="–",
        height=min(len(rows), 14) * 35 + 38,
        disabled=["Column", "First values"],
        column_config={
            "Input": st.column_config.CheckboxColumn(width=60),
            "Holds": st.column_config.SelectboxColumn(options=labels.values(), required=True),
            "Unit in the file": st.column_config.SelectboxColumn(options=list(UNITS)),
        },
    )


def _apply_columns(me: session.Session, upload: Upload, reading: Reading, key: str) -> None:
    names, state = list(reading.fields), st.session_state
    edits = {names[at]: row for at, row in state[f"{key}/editor"]["edited_rows"].items()}
    by_label = {label: role for role, label in _role_labels(reading).items()}
    roles = {name: by_label[row["Holds"]] for name, row in edits.items() if "Holds" in row}
    units = {
        n: row["Unit in the file"] or "" for n, row in edits.items() if "Unit in the file" in row
    }
    strength = [name for name in state[f"{key}/strength"] if name not in roles]
    strength += [name for name in names if roles.get(name) == "strength"]
    roles = {name: role for name, role in roles.items() if role != "strength"}
    used = {name: f.is_input and not f.is_left_out for name, f in reading.fields.items()}
    used |= {name: role in QUANTITIES or role in (INPUT, CATEGORY) for name, role in roles.items()}
    used |= {name: row["Input"] for name, row in edits.items() if "Input" in row}
    inputs = [name for name in names if used[name] and name not in strength]
    age = state[f"{key}/age"]
    changes = _in_words(reading, edits, strength)
    if age != upload.age:
        changes.append("all ages" if age is None else f"{age:g} days only")
    # A unit that was chosen earlier gives way to a new role, or to a new unit for the strength.
    earlier = {n: u for n, u in upload.choices.get("units", {}).items() if n not in roles}
    unit = None if set(units) & set(strength) else upload.choices.get("unit")
    upload = replace(upload, choices=upload.choices | {"units": earlier, "unit": unit})
    changed = upload.choosing(roles=roles, units=units, inputs=inputs, strength=strength)
    _correct(me, replace(changed, age=age), changes)


def _in_words(reading: Reading, edits: dict[str, dict[str, Any]], strength: list[str]) -> list[str]:
    changes = []
    for name, row in edits.items():
        if "Holds" in row:
            changes.append(f"“{name}” read as {row['Holds']}")
        if "Unit in the file" in row:
            changes.append(f"“{name}” in {row['Unit in the file'] or 'no unit'}")
        if "Input" in row:
            changes.append(f"“{name}” {'is an input' if row['Input'] else 'left out'}")
    if set(strength) != set(_strengths(reading)):
        changes.append(f"{reading.data.target.noun} from {', '.join(strength) or 'any column'}")
    return changes
