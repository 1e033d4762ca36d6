"""Files are worked on one at a time, and large ones in a process of their own.

The cells of an 18 MB table are half a gigabyte of Python objects, and reading them holds the
interpreter for ten seconds. In the web process, every other page would wait for both.
"""

import functools
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, ParamSpec, TypeVar

import pandas as pd

from geomodels.columns import display_units
from geomodels.datasets.reader.files.workbook import is_large_workbook
from geomodels.datasets.upload import Upload
from geomodels.errors import InputError
from geomodels.workspace.jobs.worker import serve_the_server

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Up to here, a table is read in less time than a process takes to start.
LARGE_BYTES = 3 * 2**20
LARGE_CELLS = 500_000
_MANY_CELLS = 100_000
_NICENESS = 2
_SMALL_TURN, _LARGE_TURN = threading.Lock(), threading.Lock()


def is_large(upload: Upload) -> bool:
    if isinstance(content := upload.content, pd.DataFrame):
        return content.size > LARGE_CELLS
    if len(content) > LARGE_BYTES:
        return True
    return not isinstance(content, str) and is_large_workbook(content.tobytes())


def in_turn(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a module-level function of `Upload`s that changes nothing and returns no table of cells.

    It must not call another such function, whose turn would never come.
    """

    @functools.wraps(work)
    def waiting(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        given = (*arguments, *named.values())
        if not any(isinstance(each, Upload) and is_large(each) for each in given):
            with _SMALL_TURN:
                return work(*arguments, **named)
        context, units = multiprocessing.get_context("spawn"), display_units.system()
        with _LARGE_TURN, ProcessPoolExecutor(1, context, serve_the_server, (_NICENESS,)) as pool:
            try:
                return pool.submit(_work, waiting, units, arguments, named).result()
            except BrokenProcessPool as error:
                raise InputError(
                    "The file could not be read, perhaps for lack of memory. Try again, or remove "
                    "the rows and columns that you do not need."
                ) from error

    return waiting


def has_many_cells(upload: Upload) -> bool:
    """A workbook may be large for its pictures alone, and is then quick to read anywhere."""
    return is_large(upload) and _count_cells(upload) > _MANY_CELLS


@in_turn
def _count_cells(upload: Upload) -> int:
    return sum(table.cells.size for table in upload.tables().values())


def _work(waiting: Any, units: display_units.System, arguments: Any, named: Any) -> Any:
    with display_units.shown_in(units):
        return waiting.__wrapped__(*arguments, **named)
