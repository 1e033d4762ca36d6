"""A process that runs one task at a time and streams its updates back.

The process pools of the standard library, loky and Pebble return only a final result, and a
task's updates are what the live plots and Stop are made of.
"""

import contextlib
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

from geomodels.errors import InputError
from geomodels.progress import Task, Update
from geomodels.serialization import pack, unpack
from geomodels.workspace.priority import give_way

PUBLISH_SECONDS = 0.15
GRACE_SECONDS = 0.7
CRASHED = "The worker process ended unexpectedly, perhaps out of memory. Nothing else was harmed."


class TaskError(Exception):
    """A task did not reach its end; the text is for the user."""


def failure(error: Exception) -> str:
    return f"The run failed ({type(error).__name__}). The server's log has details."


class Worker:
    """The server's handle on a worker process, which is started on need and then kept warm."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self.modules: set[str] = set()
        self._process: Any = None

    def preload(self, modules: Sequence[str]) -> None:
        """Start the process and have it import these, ahead of the task that needs them."""
        if self._process is None or not self._process.is_alive():
            # Forking after TensorFlow has started can deadlock.
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            process = context.Process(target=_serve, args=(far_end, self._niceness), daemon=True)
            process.start()
            far_end.close()
            self._process, self.modules = process, set()
        for module in [name for name in modules if name not in self.modules]:
            self._pipe.send(("import", module))
            self.modules.add(module)

    def run(
        self,
        task: Task,
        arguments: dict[str, Any],
        should_stop: Callable[[], bool],
        should_pause: Callable[[], bool],
    ) -> Iterator[Update]:
        """Yield a task's updates. Told to stop, it gets a moment to do so before it is killed.

        Told to pause, it ends at its next update, however long that takes.
        """
        deadline, is_pausing = None, False
        try:
            self.preload([task.__module__])
            self._pipe.send(("run", (task, arguments)))
            while deadline is None or time.monotonic() < deadline:
                if deadline is None and should_stop():
                    deadline = time.monotonic() + GRACE_SECONDS
                    self._pipe.send(("stop", None))
                elif not is_pausing and (is_pausing := should_pause()):
                    self._pipe.send(("stop", None))
                if not self._pipe.poll(0.05):
                    continue
                match self._pipe.recv():
                    case "update", content:
                        yield unpack(content, "A task's result", is_own=True)
                    case "failed", message:
                        raise TaskError(message)
                    case "ended", _:
                        return
        except (EOFError, OSError, InputError) as error:
            self.kill()
            raise TaskError(CRASHED) from error
        self.kill()

    def kill(self) -> None:
        process, self._process, self.modules = self._process, None, set()
        if process is not None:
            process.kill()
            process.join()


def serve_the_server(niceness: int) -> None:
    """Have this process give way to the server, and end with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us
    give_way(niceness)
    threading.Thread(target=_die_with_server, daemon=True).start()


def _serve(pipe: Any, niceness: int) -> None:
    serve_the_server(niceness)
    with contextlib.suppress(EOFError, OSError):
        while True:
            match pipe.recv():
                case "import", module:
                    import_module(module)
                case "run", (task, arguments):
                    pipe.send(_run(pipe, task, arguments))


def _die_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(0)


def _run(pipe: Any, task: Task, arguments: dict[str, Any]) -> tuple[str, str | None]:
    try:
        with _publisher(pipe) as publish:
            for update in task(**arguments):
                publish(update)
                if pipe.poll():
                    break
    except InputError as error:
        return "failed", str(error)
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", task.__name__)
        return "failed", failure(error)
    return "ended", None


@contextlib.contextmanager
def _publisher(pipe: Any) -> Iterator[Callable[[Update], None]]:
    """Send only the newest update, a few times a second, so that a quick task is not held up."""
    newest: deque[Update] = deque(maxlen=1)
    done = threading.Event()

    def flush() -> None:
        if newest:
            pipe.send(("update", pack(newest.pop())))

    def keep_flushing() -> None:
        while not done.wait(PUBLISH_SECONDS):
            flush()

    with ThreadPoolExecutor(1) as background:
        flushing = background.submit(keep_flushing)
        try:
            yield newest.append
        finally:
            done.set()
            flushing.result()
            flush()
