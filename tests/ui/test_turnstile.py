import threading

import pytest

from geomodels.ui.common import turnstile
from tests.workspace.tasks import until


def queued(name, entered, setback=0):
    def run():
        with turnstile.turn(setback):
            entered.append(name)

    before = len(turnstile._line)
    (thread := threading.Thread(target=run)).start()
    until(lambda: len(turnstile._line) > before or name in entered)
    return thread


def test_runs_go_one_at_a_time_in_their_order_even_after_a_fault(monkeypatch):
    monkeypatch.setattr(turnstile, "_BUSY", 0)
    monkeypatch.setattr(turnstile, "LONGEST_TURN_SECONDS", 1e6)
    entered = []
    with pytest.raises(KeyError), turnstile.turn():
        threads = [queued(name, entered) for name in "abc"]
        entered.append("first")
        raise KeyError
    for thread in threads:
        thread.join()
    assert entered == ["first", "a", "b", "c"]


def test_a_run_passes_those_that_were_set_back_but_not_the_one_under_way(monkeypatch):
    monkeypatch.setattr(turnstile, "_BUSY", 0)
    monkeypatch.setattr(turnstile, "LONGEST_TURN_SECONDS", 1e6)
    entered = []
    with turnstile.turn(1000):
        threads = [queued(name, entered, late) for name, late in (("a", 600), ("b", 600), ("c", 0))]
        entered.append("first")
    for thread in threads:
        thread.join()
    assert entered == ["first", "c", "a", "b"]


@pytest.mark.parametrize(("busy", "longest"), [(100, 1e6), (0, 0)], ids=["idle", "long"])
def test_a_run_that_only_waits_or_is_long_holds_nobody_up(monkeypatch, busy, longest):
    monkeypatch.setattr(turnstile, "_BUSY", busy)
    monkeypatch.setattr(turnstile, "LONGEST_TURN_SECONDS", longest)
    entered = []
    with turnstile.turn():
        queued("a", entered).join(30)
        assert entered == ["a"]
