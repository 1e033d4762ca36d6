"""The GA-SVR, forecast, Papers and Learn pages, and figures for print."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.driver import choose, settle, visit


def metric(page, label):
    return page.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue")


def plot(page, name):
    return page.locator(f'.gm-chart[data-name="{name}"]')


@pytest.mark.long
def test_two_population_sizes_are_overlaid_with_the_papers_table(page):
    visit(page, "GA-SVR")
    page.get_by_role("radio", name="Paper").click()
    choose(page, "Age", "28 days only")
    choose(page, "Population sizes", re.compile("^20$"))
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Train").click()
    legend = plot(page, "gasvr-convergence").locator(".legendtext")
    expect(legend).to_have_text(["Best of 20", "Mean of 20", "Best of 50", "Mean of 50"])
    expect(metric(page, "RMSE of the mean")).to_have_text(re.compile(r"^[67]\.\d\d$"))
    expect(page.get_by_role("heading", name="Training, testing and validation")).to_be_visible()
    page.reload()
    expect(page.get_by_role("radio", name="Paper")).to_be_checked()
    page.get_by_text("Expert settings", exact=True).click()
    (rate := page.get_by_role("textbox", name="Chance of mutation")).fill("0,05")
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_text("Settings that differ from the preset: 1.")).to_be_visible()
    visit(page, "Saved work")
    page.get_by_role("tab", name="Runs").click()
    name = page.get_by_role("textbox", name="Name").first
    expect(name).to_have_value(re.compile("mutation_rate 0.05$"))
    visit(page, "GA-SVR")
    page.get_by_text("Expert settings", exact=True).click()
    expect(rate).to_have_value("0.05")
    page.get_by_role("button", name="Back to the preset").click()
    expect(rate).to_have_value("0.009")
    page.get_by_role("radio", name="Default").click()
    page.get_by_role("button", name="Remove 20").click()
    settle(page)


@pytest.mark.long
def test_more_runs_than_workers_are_watched_and_stopped_as_one(server, new_page):
    page = new_page(f"{server.url}/gasvr")
    choose(page, "Age", "7 days only")
    for size in (10, 20, 100):
        choose(page, "Population sizes", re.compile(f"^{size}$"))
        page.keyboard.press("Escape")
    page.get_by_text("Expert settings").click()
    for setting in ("Most generations", "Stop after flat generations"):
        field = page.get_by_role("spinbutton", name=setting)
        field.fill(field.get_attribute("max"))
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("figure", name="Measured strength at 7 days")).to_be_visible()
    page.get_by_role("button", name="Stop all 4").click()
    page.get_by_role("button", name="Predict with this model").click()
    expect(page.locator(".gm-title")).to_have_text("Predicted strength at 7 days")
    visit(page, "Saved work")
    page.get_by_role("tab", name="Runs").click()
    expect(page.get_by_text("· stopped ·")).to_have_count(4)
    choose(page, "Model", "automatic")


@pytest.mark.long
def test_a_forecast_follows_the_early_result_and_warns_beyond_the_data(page):
    visit(page, "Trials")
    page.get_by_role("tab", name="28-day forecast").click()
    result = page.get_by_role("textbox", name="7-day strength")
    expect(result).to_be_empty()
    result.fill("10")
    choose(page, "Forecast at", "14")
    expect(metric(page, "14-day strength")).to_be_visible()
    page.reload()
    choose(page, "Forecast at", "28")
    expect(page.get_by_text("which has the lower held-out error")).to_be_visible()
    expect(metric(page, "28-day strength")).to_have_text(re.compile(r"^11\.\d MPa$"))
    result.fill("60")
    result.press("Enter")
    expect(page.get_by_text("No mix in the table had early results like these")).to_be_visible()
    expect(metric(page, "band")).to_have_count(0)
    result.fill("")
    result.press("Enter")
    expect(page.get_by_text("type its results")).to_be_visible()


@pytest.mark.long
def test_papers_opens_on_a_finished_run_and_the_nine_models_run_and_a_stopped_run_is_kept(page):
    visit(page, "Papers")
    expect(plot(page, "paper-spread").locator(".boxlayer .point")).to_have_count(900)
    choose(page, "Random splits", "1000")
    page.get_by_role("button", name="Run the nine models").click()
    expect(page.get_by_text(re.compile(r"Split \d+ of 1000"))).to_be_visible()
    expect(plot(page, "paper-spread").locator(".scatterlayer .point")).to_have_count(9)
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").last.click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    page.get_by_role("tab", name="Mix by mix").click()
    expect(plot(page, "paper-mixes").locator(".barlayer .point")).to_have_count(26)
    page.get_by_role("tab", name="CNN: Ramujee").click()
    expect(page.get_by_text("We do not have its 162 geopolymer mixes")).to_be_visible()


@pytest.mark.long
def test_the_curves_are_made_for_print_by_a_worker_and_not_offered_once_stale(server, new_page):
    page = new_page(f"{server.url}/curves")
    page.get_by_role("button", name="Figures for print").click()
    settle(page)
    page.get_by_role("button", name="Make the files").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"NaOH molarity, mol/L" in archive.read("figures/01 Curves.svg")
        assert b"Al-Sodani" in archive.read("README.txt")
    page.keyboard.press("Escape")
    choose(page, "One curve for each", "Curing temperature")
    page.get_by_role("button", name="Figures for print").click()
    settle(page)
    expect(page.get_by_role("button", name="Make the files")).to_be_visible()


@pytest.mark.long
def test_each_lesson_answers_its_controls(page):
    visit(page, "Learn")
    page.get_by_role("tab", name="The SVR's tube").click()
    before = metric(page, "RMSE, fitted").inner_text()
    page.get_by_role("slider", name="Penalty C").press("Home")
    expect(metric(page, "RMSE, fitted")).not_to_have_text(before)
    page.get_by_role("tab", name="A genetic algorithm").click()
    for step in ("selection", "crossover", "mutation", "fitness"):
        page.get_by_role("button", name=f"Next: {step}").click()
    expect(page.get_by_role("heading", name="Generation 2: fitness")).to_be_visible()
    page.get_by_role("tab", name="The luck of the split").click()
    settle(page)
    before = metric(page, "This split").inner_text()
    page.get_by_role("button", name="Redraw the split").click()
    expect(metric(page, "This split")).not_to_have_text(before)
