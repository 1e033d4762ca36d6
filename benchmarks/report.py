"""The rows that every benchmark prints."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass(frozen=True)
class Row:
    what: str
    measured: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        target, met = "", True
        if self.at_most is not None:
            target, met = f"≤ {self.at_most:g}", self.measured <= self.at_most
        if self.at_least is not None:
            target = f"{target} ≥ {self.at_least:g}".strip()
            met = met and self.measured >= self.at_least
        verdict = target if met else f"{target}, **missed**"
        value = f"{self.measured:,.0f}" if self.measured >= 100 else f"{self.measured:.3g}"
        return f"| {self.what} | {value} {self.unit} | {verdict} | {self.detail} |"


def show(rows: Iterable[Row]) -> None:
    """Print a Markdown table as its rows arrive."""
    print("| What | Measured | Target | Detail |\n|---|---|---|---|")
    for row in rows:
        print(row, flush=True)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def most_bytes_held() -> int:
    """This process's peak memory so far."""
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def fresh(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call in a new process, so that nothing is compiled yet and the peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
