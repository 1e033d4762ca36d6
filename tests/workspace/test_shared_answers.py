import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from geomodels.workspace.jobs.shared_answers import SharedAnswers


def wait_on():
    pass


def test_a_class_that_asks_at_once_has_the_work_done_once_and_on_another_thread():
    answers, threads, askers = SharedAnswers(4), [], set()
    everyone_waits = threading.Event()

    def work():
        threads.append(threading.get_ident())
        assert everyone_waits.wait(30)
        return object()

    def meanwhile():
        askers.add(threading.get_ident())
        if len(askers) == 10:
            everyone_waits.set()

    with ThreadPoolExecutor(10) as pool:
        found = set(pool.map(lambda _: answers.get("40 MPa", work, meanwhile), range(10)))
    assert len(found) == len(threads) == 1
    assert threads[0] not in askers


def test_only_the_latest_answers_are_kept():
    answers, done = SharedAnswers(2), []
    for question in "abacab":
        answers.get(question, lambda asked=question: done.append(asked), wait_on)
    assert done == list("abcb")


def test_a_failure_reaches_the_asker_and_is_tried_again():
    answers = SharedAnswers(2)
    with pytest.raises(ZeroDivisionError):
        answers.get("a", lambda: 1 / 0, wait_on)
    assert answers.get("a", lambda: 5, wait_on) == 5


def test_work_that_nobody_waits_for_is_not_begun():
    answers, release, done = SharedAnswers(4), threading.Event(), []
    begun = threading.Event()

    def slow():
        begun.set()
        return release.wait(30)

    def give_up():
        assert begun.wait(30)
        raise TimeoutError

    for question, work in (("slow", slow), ("replaced", lambda: done.append("replaced"))):
        with pytest.raises(TimeoutError):
            answers.get(question, work, give_up)
    release.set()
    answers.get("wanted", lambda: done.append("wanted"), wait_on)
    assert done == ["wanted"]
    assert answers.get("slow", lambda: "again", wait_on) is True
