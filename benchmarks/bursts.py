"""A class that acts all at once: ``python -m benchmarks.bursts [BURST [STUDENTS]]``.

The bursts are design, uploads, large and forecast, each on a server of its own. Throughout, a
bystander on Predict releases a slider four times a second.
"""

import asyncio
import contextlib
import itertools
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import psutil

import geomodels as gm
from benchmarks.classroom import Record, weigh
from benchmarks.light_client import LightClient
from benchmarks.reading import random_table
from benchmarks.report import Row, show
from geomodels.ui.trials.opened import FORECAST
from geomodels.workspace.join_tokens import Tokens
from tests.browser.driver import Server

MOST_IDLE_WAIT = 60
MOST_REFINING_WAIT = 240  # the huge tables take turns, so one shows what each needs


@dataclass
class Room:
    """A server, its clients, and the rows measured so far."""

    server: Server
    stack: contextlib.AsyncExitStack
    clients: list[LightClient] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    async def join(self, count: int, page: str) -> list[LightClient]:
        """Students come in one by one."""
        for _ in range(count):
            client = LightClient(self.server.port, Tokens.load(self.server.home).student)
            self.clients.append(await self.stack.enter_async_context(client))
            await client.visit(page)
        return self.clients[-count:]

    @contextlib.asynccontextmanager
    async def watched(self, burst: str) -> AsyncIterator[None]:
        """Add the bystander's times and the peak memory during the block."""
        (bystander,), record = await self.join(1, ""), Record()
        await bystander.watch_until(bystander.sliders)
        is_over, web = asyncio.Event(), psutil.Process(self.server.process.pid)
        before = sum(web.cpu_times()[:2])

        async def slide() -> None:
            slider = bystander.sliders()[0]
            for value in itertools.cycle(slider["stops"]):
                record.releases.append(await bystander.release_slider(slider["name"], value))
                if is_over.is_set():
                    return
                await asyncio.sleep(0.25)

        sliding = asyncio.create_task(slide())
        weighing = asyncio.create_task(weigh(self.server, record))
        yield
        is_over.set()
        await sliding
        weighing.cancel()
        times = record.releases
        detail = f"longest {max(times):.2f} s of {len(times)}"
        slow = float(np.quantile(times, 0.95, method="higher"))
        used, held = sum(web.cpu_times()[:2]) - before, web.memory_info().rss / 1e6
        after = f"the web process used {used:.1f} CPU s, and then holds {held:,.0f} MB"
        self.rows += [
            Row(f"{burst}: bystander's slider, 95th percentile", slow, "s", 0.5, None, detail),
            Row(f"{burst}: peak memory", max(record.megabytes), "MB", 3000, None, after),
        ]

    def waits(self, what: str, seconds: list[float], target: float | None = None) -> None:
        detail = f"median {np.median(seconds):.2f} s"
        self.rows.append(Row(f"{what}, slowest", max(seconds), "s", target, None, detail))

    async def until_workers_rest(self, most: float = MOST_IDLE_WAIT) -> float:
        """The seconds until a whole second in which the workers did next to nothing."""
        start, before = time.perf_counter(), -1.0
        while abs((used := self._workers_seconds()) - before) > 0.05:
            if time.perf_counter() - start > most:
                break
            before = used
            await asyncio.sleep(1)
        return time.perf_counter() - start - 1

    def _workers_seconds(self) -> float:
        used = 0.0
        for child in self.server.children():
            with contextlib.suppress(psutil.NoSuchProcess):
                used += sum(child.cpu_times()[:2])
        return used


async def design(room: Room, count: int) -> None:
    async def proposed(student: LightClient, action: Awaitable[float]) -> float:
        start = time.perf_counter()
        await action
        await student.watch_until(lambda: any(map(_is_a_proposal, student.elements)))
        await student.watch_until(lambda: not student.ticks)
        return time.perf_counter() - start

    students = await room.join(count, "")
    await room.until_workers_rest()
    async with room.watched(burst := f"{count} open Design"):
        opened = (proposed(student, student.visit("design")) for student in students)
        room.waits(burst, await asyncio.gather(*opened), 2)
    async with room.watched(burst := f"{count} ask for different strengths"):
        typed = (
            proposed(student, student.type("trength", f"{strength:.2f}"))
            for student, strength in zip(students, np.linspace(8.1, 15.9, count), strict=True)
        )
        room.waits(burst, await asyncio.gather(*typed))


async def uploads(room: Room, count: int) -> None:
    files = [_concretes(1000, seed) for seed in range(count)]
    *students, last = await room.join(count + 1, "data")
    await room.until_workers_rest()
    async with room.watched(burst := f"{count} upload 1,000 rows"):
        start = time.perf_counter()
        sent = [student.upload("Mine.csv", files.pop()) for student in students]
        room.waits(f"{burst}: read", await asyncio.gather(*sent))
        waiting = asyncio.gather(*(_first_prediction(student, start) for student in students))
        await asyncio.sleep(2)
        start_of_last = time.perf_counter()
        await last.upload("Mine.csv", _concretes(40, count))
        waited = await _first_prediction(last, start_of_last)
        room.rows.append(Row(f"{burst}: the next one's 40 rows, to a prediction", waited, "s", 4))
        room.waits(f"{burst}: first prediction", await waiting)


async def large(room: Room, count: int) -> None:
    files = [random_table(25_000, 120, seed).to_csv(index=False).encode() for seed in range(count)]
    students = await room.join(count, "data")
    await room.until_workers_rest()
    async with room.watched(burst := f"{count} upload 18 MB"):
        sent = [student.upload("Mine.csv", files.pop()) for student in students]
        room.waits(f"{burst}: read", await asyncio.gather(*sent))
        for tab in ("Results", "Cells"):
            before = sum(student.received for student in students)
            taken = await asyncio.gather(*(student.open_tab(tab) for student in students))
            size = (sum(student.received for student in students) - before) / count / 1e6
            detail = f"slowest {max(taken):.2f} s"
            room.rows.append(Row(f"{burst}: the {tab} tab sends", size, "MB", 2, None, detail))
        start = time.perf_counter()
        await asyncio.gather(*(_first_prediction(student, start) for student in students))
        await room.until_workers_rest(MOST_REFINING_WAIT)


async def forecast(room: Room, count: int) -> None:
    """Each has a table of their own, so that no work is shared."""

    async def look_and_leave(student: LightClient) -> float:
        seconds = await student.visit("trials", tab=FORECAST)
        seconds += await student.type("7-day", "20")
        await student.watch(2)
        await student.visit("saved")
        return seconds

    students = await room.join(count, "data")
    for seed, student in enumerate(students):
        await student.upload("Mine.csv", _at_two_ages(60, seed))
    await room.until_workers_rest()
    async with room.watched(burst := f"{count} open the forecast"):
        room.waits(burst, await asyncio.gather(*map(look_and_leave, students)))
        rested = await room.until_workers_rest()
        room.rows.append(Row(f"{burst} and leave: workers rest after", rested, "s", 12))


def _is_a_proposal(element: Any) -> bool:
    return bool(element.markdown.body.startswith("##### "))


async def _first_prediction(student: LightClient, start: float) -> float:
    await student.visit("")
    await student.watch_until(student.sliders)
    return time.perf_counter() - start


def _concretes(rows: int, seed: int) -> bytes:
    """Some of Yeh's concretes with their strengths moved a little: for timing only."""
    data, rng = gm.example("concrete"), np.random.default_rng(seed)
    table = data.X.assign(**{"Strength (MPa)": data.y * rng.normal(1, 0.02, len(data))})
    return table.sample(rows, random_state=seed).round(2).to_csv(index=False).encode()


def _at_two_ages(mixes: int, seed: int) -> bytes:
    rng = np.random.default_rng(seed)
    molarity = rng.uniform(6, 14, mixes)
    week = 2 * molarity + rng.normal(0, 1, mixes)
    month = 1.4 * week + rng.normal(0, 1, mixes)
    table = pd.DataFrame({"NaOH (M)": molarity, "CS 7d (MPa)": week, "CS 28d (MPa)": month})
    return table.round(2).to_csv(index=False).encode()


BURSTS: dict[str, tuple[Callable[[Room, int], Awaitable[None]], list[int]]] = {
    "design": (design, [30, 60]),
    "uploads": (uploads, [30]),
    "large": (large, [5]),
    "forecast": (forecast, [30]),
}


def hold(name: str, students: int) -> list[Row]:
    """The rows of one burst. The last counts the errors."""

    async def everyone(server: Server) -> Room:
        async with contextlib.AsyncExitStack() as stack:
            await BURSTS[name][0](room := Room(server, stack), students)
        return room

    with tempfile.TemporaryDirectory() as home:
        with Server(home, "--classroom") as server:
            room = asyncio.run(everyone(server))
        errors = [error for client in room.clients for error in client.errors]
        errors += ["a traceback in the log"] * server.log.read_text().count("Traceback")
    detail = "; ".join(sorted(set(errors))[:3])
    return [
        *room.rows,
        Row(f"Errors: {name}, {students} students", len(errors), "", 0, None, detail),
    ]


def run(only: str = "", students: str = "") -> Iterator[Row]:
    for name in [only] if only else BURSTS:
        for count in [int(students)] if students else BURSTS[name][1]:
            yield from hold(name, count)


if __name__ == "__main__":
    show(run(*sys.argv[1:]))
