import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle, strength, visit


def save(page, button, path):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path)
    return path


@pytest.mark.long
def test_a_student_gets_a_verdict_figures_and_a_report(page, tmp_path):
    visit(page, "Compare")
    page.get_by_role("button", name="Settings").click()
    for slow in ("CNN", "GA-SVR", "Ensemble", "Random forest", "AdaBoost", "Gradient boosting"):
        page.get_by_test_id("stPopoverBody").get_by_text(slow, exact=True).click()
        settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Compare models").click()
    expect(page.get_by_text("StrengthModel has the lowest error on held-out mixes")).to_be_visible()
    expect(page.locator('[data-name="comparison errors"] .bars .point')).to_have_count(9)

    for tab, shown in {
        "Predictions and bands": page.locator('[data-name="comparison parity"] .point').first,
        "Leakage": page.get_by_text("Quote the error on whole mixes"),
        "What drives strength": page.locator('[data-name="partial dependence"] .point').first,
        "More mixes?": page.get_by_text("Going from 10 to 21 training mixes"),
        "Methods": page.get_by_text("130 results on 26 mixes"),
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect(shown).to_be_visible()

    workbook = save(page, "Workbook", tmp_path / "comparison.xlsx")
    assert len(pd.read_excel(workbook, "Predictions", engine="openpyxl")) == 130
    report = save(page, "Report", tmp_path / "comparison.html")

    page.get_by_role("tab", name="Use a model").click()
    settle(page)
    page.get_by_role("tabpanel").get_by_role("combobox").click()
    page.get_by_role("option", name="XGBoost").click()
    settle(page)
    page.get_by_role("button", name="Fit it to the whole table").click()
    page.get_by_role("button", name="Predict with this model").click()
    assert 0 < strength(page) < 40
    expect(page.get_by_text("Model: XGBoost")).to_be_visible()

    # A request for anything outside the file would fail the test.
    page.set_content(report.read_text("utf-8"))
    expect(page.locator(".js-plotly-plot")).to_have_count(16 + 2 * 9)
