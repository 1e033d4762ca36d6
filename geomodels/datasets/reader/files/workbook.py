"""Excel and OpenDocument workbooks, read in a process of their own.

The native reader aborts its process on some files, and asks for gigabytes on others.
"""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from geomodels.datasets.reader import size_limits
from geomodels.datasets.reader.files.grid import Grid
from geomodels.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SLOW_BYTES = 20 * 2**20  # of a sheet's XML: about a second to read
_XML_PER_XLS = 5  # bytes for the same cells
_ROOT = Path(__file__).parents[4]  # where the child finds this package, installed or not
_SLOTS = threading.Semaphore(2)  # bounds memory when a whole class uploads at once
_DAMAGED = (
    "The file cannot be opened: it is damaged, vastly too large or not a spreadsheet. Copy the "
    "table into a new workbook, or save it as CSV."
)
_SPRAWLING = (
    "The workbook is too large to open: a sheet spans millions of cells. Delete any stray cells "
    "far from the table, or copy the table into a new workbook."
)
_NO_FORMATS = (
    "The workbook's number formats could not be read, so a cell shown as 1.5% is read as 0.015. "
    "If it has percentages, save it as xlsx."
)


def read_workbook(raw: bytes, columns: list[int] | None = None) -> list[Grid]:
    """The sheets of an xlsx, xls or ods file; hidden ones are left out, with a note.

    Given ``columns``, by position, only those are read beyond each sheet's first rows.
    """
    _check_unpacked_size(raw)
    answer = _run_child(raw, columns)
    if "refused" in answer:
        raise InputError(f"The workbook {answer['refused']}")
    notes = [f"{cells}: left out, far from any table." for cells in answer["strays"]]
    if not answer["has_formats"]:
        notes.append(_NO_FORMATS)
    sheets, too_long = [], []
    for sheet in answer["sheets"]:
        if sheet["rows"] is None:
            too_long.append(f"Sheet “{sheet['name']}” has more than {size_limits.MAX_ROWS:,} rows")
            notes.append(f"{too_long[-1]} and was left out.")
        elif sheet["rows"] and sheet["hidden"]:
            notes.append(f"Sheet “{sheet['name']}” is hidden and was left out.")
        elif sheet["rows"]:
            rows = {int(number): row for number, row in sheet["rows"].items()}
            sheets.append(Grid(sheet["name"], rows, notes=notes))
    if too_long and not sheets:
        raise InputError(f"{too_long[0]}. {size_limits.TOO_LONG}")
    return sheets


def is_large_workbook(raw: bytes) -> bool:
    """Whether it takes about a second to read, or more, however small it is packed."""
    is_xls = raw.startswith(SIGNATURES[1])
    size = len(raw) * _XML_PER_XLS if is_xls else sum(part.file_size for part in _parts(raw))
    return size > _SLOW_BYTES


def _parts(raw: bytes) -> list[zipfile.ZipInfo]:
    if not raw.startswith(b"PK"):
        return []
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            return archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError) as error:
        raise InputError(_DAMAGED) from error


def _check_unpacked_size(raw: bytes) -> None:
    size = sum(part.file_size for part in _parts(raw))
    if size > size_limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {size / 2**20:,.0f} MB; the limit is "
            f"{size_limits.MAX_UNPACKED_BYTES // 2**20} MB. Copy the table into a new workbook."
        )


def _run_child(raw: bytes, columns: list[int] | None) -> dict[str, Any]:
    command = [
        sys.executable,
        "-P",
        "-m",
        "geomodels.datasets.reader.files.workbook_process",
        str(size_limits.MAX_ROWS),
        str(size_limits.MAX_WORKBOOK_MEMORY),
        json.dumps(columns),
    ]
    paths = filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")])
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    pipe, done = subprocess.PIPE, threading.Event()
    with (
        _SLOTS,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        killed = pool.submit(_watch, child, done)
        try:
            output, complaint = child.communicate(raw)
        finally:
            done.set()
    if killed.result() or re.search(rb"memory allocation|MemoryError|Cell limit", complaint):
        raise InputError(_SPRAWLING)
    if child.returncode:
        raise InputError(_DAMAGED)
    return json.loads(output)


def _watch(child: subprocess.Popen[bytes], done: threading.Event) -> bool:
    """Kill the child if it outgrows the limits, and say whether it did."""
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(child.pid)
        while not done.wait(0.02):
            # In a virtual environment on Windows, the interpreter is the launcher's child.
            family = [process, *(process.children() if psutil.WINDOWS else [])]
            memory = sum(member.memory_info().rss for member in family)
            seconds = sum(sum(member.cpu_times()[:2]) for member in family)
            if (
                memory > size_limits.MAX_WORKBOOK_MEMORY
                or seconds > size_limits.MAX_WORKBOOK_CPU_SECONDS
            ):
                for member in reversed(family):
                    member.kill()
                return True
    return False
