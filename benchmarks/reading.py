"""How fast tables open, how lightly oversized ones are refused, and which slips are found."""

import contextlib
import io
import threading
import time
import zipfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
import psutil

import geomodels as gm
from benchmarks.report import Row, seconds, show
from benchmarks.slips import slip_rows
from benchmarks.unfamiliar import unfamiliar_rows
from geomodels.exports import xlsx_bytes
from tests.datasets.reader import books
from tests.shared import SHARED

SMALL = [["Fly ash", "NaOH (M)", "CS"], [400, 8, 30], [380, 10, 33]]


def run() -> Iterator[Row]:
    gm.read_mixes(books.delimited(SMALL))
    for rows, limit in ((2_500, 1), (25_000, 10)):
        table = random_table(rows, 30)
        for kind, raw, plain in (
            ("CSV", table.to_csv(index=False).encode(), pd.read_csv),
            ("xlsx", xlsx_bytes({"Mixes": table}), lambda f: pd.read_excel(f, engine="calamine")),
        ):
            ours = seconds(lambda raw=raw: gm.read_mixes(raw))
            peer = seconds(lambda raw=raw, plain=plain: plain(io.BytesIO(raw)))
            detail = f"{ours / peer:.1f}× pandas, which cleans nothing"
            yield Row(f"Open {rows:,} × 30, {kind}", ours, "s", at_most=limit, detail=detail)
    for what, raw in _awkward():
        outcome, taken, megabytes = _watched(raw)
        yield Row(f"{what}: time", taken, "s", at_most=3, detail=outcome)
        yield Row(f"{what}: memory", megabytes, "MB", at_most=1000, detail="peak, over the start")
    yield from unfamiliar_rows()
    if SHARED.exists():
        yield from slip_rows()


def random_table(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """Random numbers, nearly all distinct: the slowest kind to read."""
    values = np.random.default_rng(seed).uniform(5, 90, (rows, columns)).round(2)
    return pd.DataFrame(values, columns=[*(f"x{n}" for n in range(columns - 1)), "Strength (MPa)"])


def _awkward() -> Iterator[tuple[str, bytes]]:
    row = b"<row>" + b"<c><v>1</v></c>" * 8 + b"</row>"
    long = b"<worksheet><sheetData>" + row * 10**6 + b"</sheetData></worksheet>"
    yield "25,001 results × 120 columns", random_table(25_001, 120).to_csv(index=False).encode()
    yield "201 columns × 15,000 rows", random_table(15_000, 201).to_csv(index=False).encode()
    yield "A million rows", books.delimited(SMALL + SMALL[1:] * 500_000)
    yield "xlsx of 26,000 results × 30 columns", xlsx_bytes({"Mixes": random_table(26_000, 30)})
    for count, columns in ((26_000, 30), (60_000, 12), (4_000, 201)):
        table = random_table(count, columns)
        rows = [list(table), *table.to_numpy().tolist()]
        yield f"xls of {count:,} results × {columns} columns", books.xls({"S": rows})
        yield f"ods of {count:,} results × {columns} columns", books.long_ods(rows)
    yield "xlsx of a million rows", books.repacked(books.xlsx({"S": SMALL}), sheet1=long)
    yield "xlsx that unpacks to 1 GB", _bomb()
    yield "xlsx with a cell at XFD1048576", books.xlsx({"S": SMALL}, cells={"XFD1048576": 1})
    corner = {f"ALL{40_000 + n}": 1 for n in range(200)}
    yield "xlsx with 200 far cells", books.xlsx({"S": SMALL}, cells=corner)
    yield "ods with a cell at XFD1048576", books.ods({"S": SMALL}, stray=(1_048_572, 16_383))
    yield "ods with a cell at XFD5000", books.ods({"S": SMALL}, stray=(4_996, 16_383))


def _bomb() -> bytes:
    out = io.BytesIO(books.xlsx({"S": SMALL}))
    with (
        zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED) as book,
        book.open("xl/big.xml", "w") as part,
    ):
        for _ in range(1000):
            part.write(bytes(2**20))
    return out.getvalue()


def _watched(raw: bytes) -> tuple[str, float, float]:
    """What came of reading, the seconds taken, and the peak megabytes added by all processes."""
    me, done, sizes = psutil.Process(), threading.Event(), []

    def watch() -> None:
        while not done.wait(0.01):
            with contextlib.suppress(psutil.Error):
                sizes.append(sum(p.memory_info().rss for p in [me, *me.children()]))

    before, watcher = me.memory_info().rss, threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        outcome = f"read {len(gm.read_mixes(raw))} results"
    except gm.InputError as error:
        outcome = f"refused: {str(error).split('. ')[0]}"
    finally:
        done.set()
    taken = time.perf_counter() - start
    watcher.join()
    return outcome, taken, (max([before, *sizes]) - before) / 1e6


if __name__ == "__main__":
    show(run())
