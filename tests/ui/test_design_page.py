"""A whole specification on the Design page. Each `AppTest` is a tab."""

import re

import pytest

import geomodels as gm
from geomodels.design import optimiser
from geomodels.design.search.run import run_search
from geomodels.ui.common.session import Session
from geomodels.ui.design import needed_models
from geomodels.ui.design.proposals import design_unasked
from geomodels.ui.server.lifespan import server
from geomodels.workspace.jobs.shared_answers import SharedAnswers
from geomodels.workspace.revisions import BUNDLED
from tests.design.whole_lab import WholeLab
from tests.ui.test_tabs_and_revisions import DESIGN, labelled, page, tab

SLOW = {"rows": ["a"], "row/a/property": "initial_set", "row/a/least": 60.0}


@pytest.fixture(scope="module")
def models():
    data = WholeLab(3).dataset(25)
    return {key: gm.StrengthModel().fit_dataset(data.for_property(key)) for key in data.properties}


@pytest.fixture
def ready(desk, models, monkeypatch):
    """The models that have been fitted so far, which a test may take away."""
    desk.remember("dataset", desk.add_dataset(models["strength"].data_, "lab"))
    ready = dict(models)
    monkeypatch.setattr(Session, "model", lambda me: ready[me.property_key])
    monkeypatch.setattr(Session, "models", lambda me: ready)
    monkeypatch.setattr(Session, "failed_fits", lambda me: {})
    return ready


def page_or_refusal(path):
    import runpy

    from geomodels.errors import InputError
    from geomodels.ui.common.widgets import show_error

    try:
        runpy.run_path(path)
    except InputError as error:
        show_error(error)


def text(app):
    parts = [*app.markdown, *app.caption, *app.info, *app.warning, *app.error]
    return " ".join(part.value for part in parts).replace("\\", "").replace(":gray[]", "")


def test_strength_alone_shows_slump_and_set_whichever_property_is_switched_to(desk, ready):
    desk.remember("property", "slump", "lab")
    app = tab(page, DESIGN)
    assert labelled(app.toggle, "Stay within what I have cast: slump").value
    words = text(app)
    assert words.count("At least **") == words.count("Initial set: **") == 4
    assert words.count("mm; initial set") == 8  # of each card's two nearest tested mixes


def test_a_card_never_rounds_its_promise_to_less_than_the_target(desk, ready):
    desk.remember("design", {"strength": 36.01, "within cast": False}, "lab")
    promised = re.findall(r"At least \*\*([\d.]+) MPa", text(tab(page, DESIGN)))
    assert promised and min(map(float, promised)) >= 36.01


def test_nor_in_psi_where_it_is_rounded_down_to_tens(desk, ready):
    desk.remember("units", "us")
    desk.remember("design", {"strength": 34.9635, "within cast": False}, "lab")
    promised = re.findall(r"At least \*\*(\d+) psi", text(tab(page, DESIGN)))
    assert promised and min(map(int, promised)) >= 5071


def test_a_table_with_no_strength_can_be_given_a_range_of_slump(desk, ready):
    desk.remember("dataset", desk.add_dataset(ready["slump"].data_.rows_alone(), "fresh"))
    desk.remember("design", {"strength": 100.0}, "fresh")
    app = tab(page, DESIGN)
    app.menu_button[0].click("slump").run()
    labelled(app.text_input, "Slump at most").set_value("180").run()
    assert "Slump 100 to 180 mm" in text(app)


def test_no_proposal_is_shown_until_every_row_has_its_model(desk, ready):
    ready["initial_set"] = None
    desk.remember("design", SLOW | {"within cast": False}, "lab")
    app = tab(page, DESIGN)
    assert "Waiting for a model of initial set" in text(app) and "Mix A" not in text(app)
    labelled(app.button, "Remove").click().run()
    assert "Figures for initial set are coming" in text(app) and "Mix A" in text(app)


def test_rows_are_kept_in_si_and_the_offered_relaxation_gives_a_proposal(desk, ready):
    desk.remember("units", "us")
    desk.remember("design", SLOW | {"row/a/least": 900.0, "within cast": False}, "lab")
    app = tab(page, DESIGN)
    labelled(app.text_input, "Strength, psi").set_value("5,000").run()
    assert "No mix meets every row" in text(app) and "Mix A" not in text(app)
    labelled(app.button, "Accept initial set").click().run()
    words = text(tab(page, DESIGN))
    assert "Mix A" in words and "Strength at 28 days ≥ 5000 psi" in words and "[binds]" in words
    assert desk.recall("design", dataset="lab")["strength"] == pytest.approx(34.474, abs=0.001)


def test_a_class_asks_for_the_specimen_and_then_shows_its_arithmetic(desk, ready):
    desk.remember("design", {"class": "M30", "within cast": False}, "lab")
    app = tab(page, DESIGN)
    assert "does not say which were tested" in text(app) and "Mix A" not in text(app)
    labelled(app.segmented_control, "Your strengths are of").set_value("cube").run()
    words = text(tab(page, DESIGN))
    assert "IS 10262:2019" in words and "30 + 1.65 × 5 and 30 + 6.5 is 38.25 MPa" in words


def test_a_row_for_an_age_that_no_result_has_is_not_moved_to_another(desk, ready):
    early = {"rows": ["a"], "row/a/property": "strength", "row/a/least": 15.0, "row/a/age": 1.0}
    desk.remember("design", early, "lab")
    words = text(tab(page_or_refusal, DESIGN))
    assert "Strength: The results are 28 days old" in words and "Mix A" not in words


def test_the_example_s_first_design_is_searched_ahead_and_a_changed_one_is_not(desk, monkeypatch):
    searches = []
    monkeypatch.setattr(
        optimiser, "run_search", lambda *asked: searches.append(asked) or run_search(*asked)
    )
    monkeypatch.setattr(needed_models, "_SEARCHES", SharedAnswers(4))
    desk.automatic_model(BUNDLED[0]).prepare()
    design_unasked(server().desk("server"), BUNDLED[0])
    assert len(searches) == 1
    app = tab(page, DESIGN)
    assert "Mix A" in text(app) and len(searches) == 1
    labelled(app.number_input, "Probability, %").set_value(80).run()
    assert len(searches) == 2
