"""Work of a second or so that many people may ask for at once, such as a design."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

Answer = TypeVar("Answer")
GLANCE_SECONDS = 0.1


class SharedAnswers:
    """Works out each answer once, one at a time, on a thread of its own. It keeps the ``latest``.

    A worker would first need the models, and may be training for minutes. One thread leaves the
    pages their share of the interpreter, however many people ask.
    """

    def __init__(self, latest: int) -> None:
        self._latest = latest
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1, "shared answers")
        self._answers: dict[Hashable, Future[Any]] = {}
        self._waiting: Counter[Hashable] = Counter()

    def get(
        self, question: Hashable, work: Callable[[], Answer], meanwhile: Callable[[], object]
    ) -> Answer:
        """What ``work`` gives or raises, for whoever was first to ask this ``question``.

        ``meanwhile`` is called often, and gives up the wait by raising. Work that nobody waits
        for is not begun. A failure is not kept.
        """
        with self._lock:
            answer = self._answers.pop(question, None) or self._thread.submit(work)
            self._answers[question] = answer  # now the latest
            self._waiting[question] += 1
        try:
            while not wait([answer], GLANCE_SECONDS).done:
                meanwhile()
            return answer.result()
        finally:
            self._leave(question, answer)

    def _leave(self, question: Hashable, answer: Future[Any]) -> None:
        with self._lock:
            self._waiting -= Counter([question])
            if question not in self._waiting and (answer.cancel() or _has_failed(answer)):
                del self._answers[question]
            idle = [asked for asked in self._answers if asked not in self._waiting]
            for asked in idle[: -self._latest]:
                del self._answers[asked]


def _has_failed(answer: Future[Any]) -> bool:
    return answer.done() and answer.exception() is not None
