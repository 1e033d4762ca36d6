import threading

import pytest

from geomodels.ui.common import turnstile
from tests.workspace.tasks import until


def queued(name, entered):
    def run():
        with turnstile.turn():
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


@pytest.mark.parametrize(("busy", "longest"), [(100, 1e6), (0, 0)], ids=["idle", "long"])
def test_a_run_that_only_waits_or_is_long_holds_nobody_up(monkeypatch, busy, longest):
    monkeypatch.setattr(turnstile, "_BUSY", busy)
    monkeypatch.setattr(turnstile, "LONGEST_TURN_SECONDS", longest)
    entered = []
    with turnstile.turn():
        queued("a", entered).join(30)
        assert entered == ["a"]
