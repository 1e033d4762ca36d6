"""Start a task from a page and watch it. A page names its runs by a ``kind``, such as "cnn"."""

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.progress import Task, duration, resumable
from geomodels.ui.common import presence, session
from geomodels.ui.common.menus import menu
from geomodels.ui.common.widgets import plain, show_error
from geomodels.workspace.database import Item
from geomodels.workspace.jobs.runs import Run

TICK_SECONDS = 0.4
ANY_DATASET = "any/"  # begins a kind whose runs bring their own data, and stay in view
_ENDINGS = {
    "stopped": "Stopped. What it had found so far is kept.",
    "interrupted": "Interrupted: the server ended while this was running.",
}


def start(kind: str, title: str, task: Task, /, **arguments: Any) -> bool:
    """Queue ``task(**arguments)``, or show why not. ``title`` also names its model."""
    return start_together(kind, task, {title: arguments})


def start_together(kind: str, task: Task, requests: Mapping[str, dict[str, Any]]) -> bool:
    """As `start`, for the arguments of several runs by their titles. One Stop ends them all."""
    label = _label(kind)
    return all(
        _start(replace(label, name=title), task, arguments) for title, arguments in requests.items()
    )


def start_unasked(kind: str, title: str, task: Task, /, **arguments: Any) -> None:
    """As `start`, for work that nobody clicked for. It lasts while `show` shows it."""
    with contextlib.suppress(InputError):  # nobody asked, so nobody is refused
        label = replace(_label(kind), name=title)
        item = session.current().desk.runs.start(label, task, arguments, unasked=True)
        _show(kind, item.id, follow=True)


def of(kind: str) -> list[Run]:
    """This person's runs on the current revision of the active dataset and property."""
    return [session.current().desk.runs.look(item) for item in _current(kind, _items(kind))]


def show(
    kind: str, task: Task, draw: Callable[[Run], None], preload: Sequence[str] = ()
) -> Run | None:
    """Show the latest run, or an earlier one that is picked: its progress, Stop, and ``draw(run)``.

    ``draw`` is called once ``run.result`` exists, and again at every tick while that run
    is live. A worker imports the task, and the modules in ``preload``, ahead of need.
    """
    me = session.current()
    me.desk.runs.preload([task.__module__, *preload])
    live, items = me.desk.runs.under_way(me.desk.owner), _items(kind)
    tick = TICK_SECONDS if any(other.kind == f"run/{kind}" for other in live) else None
    if not items:
        if tick:
            st.fragment(_elsewhere, run_every=tick)(kind, live)
        return None
    item = _shown(kind, items)
    me.desk.runs.watch(item, presence.of_this_run())
    # A tick drops the panel's unsent elements, but not those of a fragment within it, and the gap
    # blanks the page. So while others tick, an ended run and its buttons are drawn apart.
    is_apart = tick and not me.desk.runs.look(item).live
    st.fragment(_panel, run_every=tick)(kind, item, items, live, task, None if is_apart else draw)
    run = _renamed(me, me.desk.runs.look(item))
    if is_apart and run.result is not None:
        st.fragment(draw)(run)
    return run


def _label(kind: str) -> Item:
    me = session.current()
    label = Item(me.desk.owner, f"run/{kind}", "", _dataset(me, kind), created=time.time())
    measured = me.property_key if label.dataset else ""
    return replace(label, revision=_revision(me, kind), fingerprint=measured)


def _start(label: Item, task: Task, arguments: dict[str, Any]) -> bool:
    try:
        item = session.current().desk.runs.start(label, task, arguments)
    except InputError as error:
        show_error(error)
        return False
    _show(item.kind.removeprefix("run/"), item.id, follow=True)
    return True


def _slot(kind: str) -> str:
    """A pick is of one revision, so that after a correction or an undo its own runs come first."""
    me = session.current()
    return f"shown/{kind}/{_revision(me, kind)}/{_dataset(me, kind) and me.property_key}"


def _show(kind: str, run_id: str, *, follow: bool = False) -> None:
    st.session_state[_slot(kind)] = run_id, follow


def _shown(kind: str, items: list[Item]) -> Item:
    """The run that was picked; or else, of those begun together, one with something to watch."""
    by_id = {item.id: item for item in items}
    run_id, follow = st.session_state.get(_slot(kind), ("", True))
    if run_id not in by_id:
        run_id, follow = (_current(kind, items) or items)[-1].id, True
    item = by_id[run_id]
    if follow and len(together := _begun_with(item, items)) > 1:
        runs = map(session.current().desk.runs.look, [item, *together])
        item = max(runs, key=lambda run: (run.result is not None, run.state == "running")).item
    _show(kind, item.id, follow=follow)
    return by_id[item.id]


def _begun_with(item: Item, among: list[Item]) -> list[Item]:
    return [other for other in among if (other.kind, other.created) == (item.kind, item.created)]


def _items(kind: str) -> list[Item]:
    me = session.current()
    items = me.desk.runs.of(me.desk.owner, f"run/{kind}", _dataset(me, kind))
    return [item for item in items if not item.dataset or me.is_of_property(item)]


def _dataset(me: session.Session, kind: str) -> str:
    return "" if kind.startswith(ANY_DATASET) else me.dataset_id


def _revision(me: session.Session, kind: str) -> int:
    return 1 if kind.startswith(ANY_DATASET) else me.revision


def _current(kind: str, items: list[Item]) -> list[Item]:
    revision = _revision(session.current(), kind)
    return [item for item in items if item.revision == revision]


def _name(me: session.Session, item: Item) -> str:
    return me.with_revision(item.name, item.revision) if item.dataset else item.name


def _elsewhere(kind: str, live: list[Item]) -> None:
    """The runs of this page that go on with other datasets or properties."""
    me = session.current()
    _others(me, [item for item in live if item.kind == f"run/{kind}"])
    if me.desk.runs.under_way(me.desk.owner) != live:
        st.rerun()


def _panel(
    kind: str,
    item: Item,
    items: list[Item],
    live: list[Item],
    task: Task,
    draw: Callable[[Run], None] | None,
) -> None:
    me = session.current()
    run, together = me.desk.runs.look(item), _begun_with(item, live)
    with st.container(border=True, gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            _picker(me, kind, item, items)
            _stop(me, together, f"stop/{item.kind}")
            if not run.live:
                _actions(me, run, task)
        show_status(run)
        if item.revision != _revision(me, kind):
            st.warning(
                f"These results are from revision {item.revision} of the dataset, which is now at "
                f"revision {me.revision}."
            )
        for other in _begun_with(item, items):
            if other != item:
                _companion(me.desk.runs.look(other))
        # Runs of other pages are named only where they may be what this one waits for.
        in_view = [other for other in live if other.kind == item.kind or run.state == "waiting"]
        _others(me, [other for other in in_view if other not in together])
    # After the buttons, as running the page again would lose a click on one.
    if me.desk.runs.under_way(me.desk.owner) != live or _shown(kind, items) != item:
        st.rerun()
    if draw and run.result is not None:
        draw(_renamed(me, run))


def _renamed(me: session.Session, run: Run) -> Run:
    """The run with its table under today's name, which reports and figures then carry."""
    if not isinstance(data := run.arguments.get("data"), Dataset):
        return run
    named = me.desk.under_its_name(data, run.item.dataset or data.id)
    return replace(run, arguments=run.arguments | {"data": named})


def _picker(me: session.Session, kind: str, item: Item, items: list[Item]) -> None:
    if len(items) == 1:
        st.markdown(f"**{plain(_name(me, item))}**", width="stretch")
        return
    names = {other.id: f"{number}. {_name(me, other)}" for number, other in enumerate(items, 1)}
    newest_first, pick = dict(reversed(names.items())), partial(_show, kind)
    key = f"pick/{kind}"
    menu("Run", newest_first, item.id, pick, key, ticks=True, label_visibility="collapsed")


def _stop(me: session.Session, live: list[Item], key: str) -> None:
    label = "Stop" if len(live) == 1 else f"Stop all {len(live)}"
    if live and st.button(label, icon=":material/stop:", key=key):
        me.desk.runs.stop(*live)
        st.rerun()


def _companion(run: Run) -> None:
    """A line for a run that is not the one drawn, for as long as there is news of it."""
    if run.live:
        show_progress(run, f"{plain(run.item.name)} · ")
    elif run.error:
        show_error(f"{run.item.name}: {run.error}")


def _others(me: session.Session, live: list[Item]) -> None:
    for item in live:
        where = me.desk.dataset_names().get(item.dataset) if item.dataset != me.dataset_id else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"{item.name}, on {where}" if where else item.name
            show_progress(me.desk.runs.look(item), f"Also under way: {plain(name)} · ")
            _stop(me, [item], f"stop/{item.id}")


def _actions(me: session.Session, run: Run, task: Task) -> None:
    item = run.item
    if run.state != "done":
        label = "Resume" if resumable(task) and run.update else "Restart"
        pressed = st.button(label, icon=":material/replay:", key=f"restart/{item.kind}")
        if pressed and _start(replace(item, created=0.0), task, run.arguments):
            st.rerun()
    if run.model_id in me.model_names() and st.button(
        "Predict with this model", icon=":material/tune:", key=f"use/{item.kind}"
    ):
        me.use_model(run.model_id)
        st.switch_page("pages/predict.py")


def show_progress(run: Run, name: str = "") -> None:
    if run.state == "waiting":
        st.progress(0.0, f"{name}Waiting: number {run.place} in the queue")
        return
    fraction = min(1.0, max(0.0, run.update.fraction)) if run.update else 0.0
    doing = plain(run.update.message) if run.update else "Starting"
    st.progress(fraction, f"{name}{doing} · {duration(run.seconds)}")


def show_status(run: Run) -> None:
    if run.live:
        show_progress(run)
    elif run.state == "done":
        st.caption(f"Finished in {duration(run.seconds)}.")
    elif run.state == "stopped" and run.update is None:
        st.info("Stopped before it had found anything.")
    elif run.state == "interrupted" and run.update is not None:
        st.info(f"{_ENDINGS[run.state]} What it had found by its last save is kept.")
    elif run.state in _ENDINGS:
        st.info(_ENDINGS[run.state])
    if run.error:
        show_error(run.error)
