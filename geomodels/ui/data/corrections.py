"""How the active table was read, and the forms that correct it."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.units import UNITS
from geomodels.datasets.reader.files.grid import as_text
from geomodels.datasets.reader.pipeline import Reading
from geomodels.datasets.reader.values.column_roles import CATEGORY, INPUT, ROLE_LABELS
from geomodels.datasets.template import as_table
from geomodels.datasets.upload import Upload
from geomodels.ui.common import session, widgets
from geomodels.ui.common.widgets import plain
from geomodels.ui.data import sources

_ROLES = {label: role for role, label in ROLE_LABELS.items()}


def show_overview(me: session.Session) -> None:
    data = me.data
    counts = {"result": len(data), "mix": data.mix.nunique(), "input": data.X.shape[1]}
    facts = [
        f"**{count:,}** {noun}{'' if count == 1 else 'es' if noun == 'mix' else 's'}"
        for noun, count in counts.items()
    ]
    if data.study is not None and data.study.nunique() > 1:
        facts.append(f"**{data.study.nunique()}** studies")
    facts.append(f"**{data.y.min():.1f}–{data.y.max():.1f}** MPa")
    if data.ages:
        ends = dict.fromkeys(f"{age:.3g}" for age in (data.ages[0], data.ages[-1]))
        facts.append(f"at **{'–'.join(ends)}** days")
    else:
        facts.append("**no age** stated")
    if len(data.untested):
        facts.append(f"**{len(data.untested):,}** more without a strength")
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(gap=None):
            st.subheader(plain(me.desk.dataset_names()[me.dataset_id]), anchor=False)
            st.markdown(" · ".join(facts))
        st.page_link("pages/predict.py", label="Predict with it", icon=":material/arrow_forward:")
    if data.credit:
        st.caption(plain(f"Source: {data.credit}"))


def show_results(me: session.Session) -> None:
    data = me.data
    labels = {name: column.label for name, column in data.columns.items()}
    table = as_table(data)
    flags = (
        (data.y == 0).map({True: "Zero strength", False: ""}).mask(data.duplicated(), "Duplicate")
    )
    if flags.any():
        table.insert(1, "Flag" if "Flag" not in table else "Flag′", flags)
    widgets.table(table, f"{data.name}.csv", column_config=labels)
    if len(data.untested):
        st.markdown(f"**Mixes with no strength yet: {len(data.untested):,}**")
        widgets.table(data.untested, "untested mixes.csv", column_config=labels)
        st.page_link("pages/design.py", label="Rank them on Design", icon=":material/science:")


def show_reading(me: session.Session) -> None:
    upload, reading = _reading(me)
    key = f"data/columns/{me.dataset_id}"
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
        left.multiselect(
            "Strength", list(reading.fields), _strengths(reading), key=f"{key}/strength"
        )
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
        applied = (upload, reading, key, me.dataset_id)
        st.form_submit_button(
            "Apply changes", type="primary", on_click=_apply_columns, args=applied
        )
    st.markdown("**Converted, guessed or left out**")
    notes = pd.DataFrame({"Note": me.data.notes or ["Nothing: every cell was read as it stands."]})
    widgets.table(notes, "reading notes.csv")


def show_cells(me: session.Session) -> None:
    upload, reading = _reading(me)
    key, cells = f"data/cells/{me.dataset_id}", reading.table.cells
    st.caption(
        "The cells as your file has them. Double-click one to correct it; the file is not changed."
    )

    def apply() -> None:
        edits = st.session_state[f"{key}/editor"]["edited_rows"]
        changed = {
            (cells.index[at], n): text for at, row in edits.items() for n, text in row.items()
        }
        sources.take(upload.choosing(cells=changed), me.dataset_id)

    with st.form(key, border=False):
        rows = pd.Index(map(str, cells.index), name=reading.table.row_word.capitalize())
        shown = cells.map(as_text).set_axis(rows)
        st.data_editor(shown, key=f"{key}/editor", disabled=["_index"])
        st.form_submit_button("Apply changes", type="primary", on_click=apply)


def _reading(me: session.Session) -> tuple[Upload, Reading]:
    """The active dataset's file and reading; only the latest is kept between runs."""
    if st.session_state.get("data/reading", [None])[0] != me.dataset_id:
        upload = me.recall(sources.SOURCE) or Upload.of_dataset(me.data)
        st.session_state["data/reading"] = (me.dataset_id, upload, upload.read())
    return st.session_state["data/reading"][1:]


def _strengths(reading: Reading) -> list[str]:
    return [name for name, field in reading.fields.items() if field.role == "strength"]


def _show_columns(reading: Reading, key: str) -> None:
    rows = [
        {
            "Input": field.is_input and not field.is_left_out,
            "Column": name,
            "Holds": ROLE_LABELS[field.role],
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
            "Holds": st.column_config.SelectboxColumn(options=list(_ROLES), required=True),
            "Unit in the file": st.column_config.SelectboxColumn(options=list(UNITS)),
        },
    )


def _apply_columns(upload: Upload, reading: Reading, key: str, dataset: str) -> None:
    names, state = list(reading.fields), st.session_state
    edits = {names[at]: row for at, row in state[f"{key}/editor"]["edited_rows"].items()}
    roles = {name: _ROLES[row["Holds"]] for name, row in edits.items() if "Holds" in row}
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
    # A unit that was chosen earlier gives way to a new role, or to a new unit for the strength.
    earlier = {n: u for n, u in upload.choices.get("units", {}).items() if n not in roles}
    unit = None if set(units) & set(strength) else upload.choices.get("unit")
    upload = replace(upload, choices=upload.choices | {"units": earlier, "unit": unit})
    changed = upload.choosing(roles=roles, units=units, inputs=inputs, strength=strength)
    sources.take(replace(changed, age=state[f"{key}/age"]), dataset)
