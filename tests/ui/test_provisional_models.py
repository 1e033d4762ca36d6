"""A model that is not yet the final one is never passed off as that."""

from dataclasses import replace

import pytest

from geomodels.models.strength.tasks import ROUGH, WITHOUT_TREES
from geomodels.paths import ROOT
from geomodels.ui.common import batch_sheet, provisional_mark, widgets
from geomodels.ui.trials import results
from geomodels.workspace.jobs.runs import Runs
from geomodels.workspace.trials import book
from tests.ui import masses_lab
from tests.ui.test_tabs_and_revisions import labelled, page, tab
from tests.workspace.lab import load
from tests.workspace.plans import crush, plan_rows


@pytest.fixture
def automatic(desk):
    key = load(desk, masses_lab.table()).key
    desk.remember("dataset", key)
    desk.automatic_model(key).prepare()
    return desk.automatic_model(key)


@pytest.fixture
def got_to(automatic, monkeypatch):
    """Makes the finished fit look as if it had only got so far."""
    done = automatic.run()

    def pretend(fraction, state):
        update = replace(done.update, fraction=fraction)
        run = replace(done, state=state, update=update, error="Out of memory.", seconds=9)
        monkeypatch.setattr(Runs, "look", lambda *_: run)

    return pretend


def opened(name):
    return tab(page, str(ROOT / "pages" / f"{name}.py"))


def said(app):
    return " ".join(each.value for each in (*app.info, *app.warning, *app.error))


def has_sliders(app):
    return any(each.proto.component_name == "mixer" for each in app.get("bidi_component"))


def test_a_rough_model_is_shown_as_such_on_predict_and_designs_nothing(got_to):
    got_to(ROUGH, "running")
    app = opened("predict")
    assert has_sliders(app)
    assert "quick first fit" in said(app)
    assert said(opened("design")).startswith("Fitting a model to")


def test_a_trial_says_that_a_provisional_model_designed_it(desk, got_to):
    got_to(WITHOUT_TREES, "running")
    app = opened("design")
    assert "still being refined" in said(app)
    labelled(app.button, "Plan this trial").click().run()
    [trial] = book.series_of(desk, desk.recall("dataset")).trials
    assert trial.source == "Design, Mix A (provisional)"


def test_new_results_are_scored_against_the_final_model(desk, got_to, monkeypatch):
    monkeypatch.setattr(widgets.st, "page_link", lambda *_, **__: None)
    key, learned = desk.recall("dataset"), []
    monkeypatch.setattr(results, "_learn", lambda *given: learned.append(given))
    crush(desk, key, *plan_rows(desk, key, {"NaOH molarity": 9.0}), 28, 40)
    got_to(WITHOUT_TREES, "running")
    app = tab(page, str(ROOT / "pages" / "trials.py"), link="tab=Results")
    labelled(app.button, "Add 1 result").click().run()
    assert not learned
    got_to(1.0, "done")
    app.run()
    assert len(learned) == 1


def test_one_that_could_not_be_refined_does_not_become_the_final_one(got_to, automatic):
    got_to(WITHOUT_TREES, "failed")
    assert automatic.run().update is None
    app = opened("predict")
    assert has_sliders(app)
    assert "provisional: the model could not be refined" in said(app)
    assert "Try again" in [button.label for button in app.button]


def test_trying_again_forgets_the_failure(got_to, automatic, monkeypatch):
    got_to(WITHOUT_TREES, "failed")
    monkeypatch.setattr(Runs, "start", lambda _, item, *__: item)
    automatic.run(again=True)
    assert not automatic.has_begun()


@pytest.mark.parametrize("state", ["stopped", "interrupted"])
def test_a_fit_that_was_cut_short_is_begun_again(got_to, automatic, monkeypatch, state):
    started = []
    got_to(WITHOUT_TREES, state)
    monkeypatch.setattr(Runs, "start", lambda _, item, *__: started.append(item))
    assert automatic.run().update is None
    assert len(started) == 1


@pytest.mark.parametrize("is_final", [False, True])
def test_sheets_and_files_say_so_until_the_model_is_final(got_to, monkeypatch, is_final):
    sheets, names = [], []
    show = batch_sheet.show_sheet
    monkeypatch.setattr(batch_sheet, "show_sheet", lambda s, c: (sheets.append(s), show(s, c)))
    monkeypatch.setattr(widgets.st, "download_button", lambda *given, **_: names.append(given[2]))
    monkeypatch.setattr(widgets, "tabs", lambda _, views: views["Batch sheet"]())
    got_to(*((1.0, "done") if is_final else (WITHOUT_TREES, "running")))
    assert ("still being refined" in said(opened("predict"))) != is_final
    assert (provisional_mark.ON_A_SHEET in sheets[0].batch.cautions) != is_final
    assert ("Predicted mean" in sheets[0].html()) == is_final
    assert {"(provisional)" in name for name in names} == {not is_final}


def test_every_stage_and_the_stored_model_share_one_table(desk, automatic):
    first = automatic.run().update.model
    desk.store._cache.latest.clear()
    again = desk.automatic_model(desk.recall("dataset")).run().update.model
    assert again is not first
    assert again.data_ is first.data_
