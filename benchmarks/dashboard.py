"""What a user waits for, timed in a real browser from a new, empty home folder.

Parts can be run alone: ``python -m benchmarks.dashboard launch large``. See `PARTS`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Page, sync_playwright

import geomodels as gm
from benchmarks.report import Row, seconds, show
from benchmarks.tables import enlarged
from geomodels.workspace.revisions import BUNDLED
from tests.browser.driver import Server, choose, launch, settle, visit
from tests.shared import benchmark_table

PAGES = [
    "Data",
    "Curves",
    "Design",
    "Trials",
    "GA-SVR",
    "CNN",
    "Equation",
    "Compare",
    "Papers",
    "Learn",
    "Saved work",
    "Predict",
]

# Timed inside the page, so that the driver's own round trips are left out.
# With no time `held`, it is a click on the track: the slowest release, as no drag has asked ahead.
RELEASE = """async (slider, held) => {
  const mixer = slider.closest(".gm-mixer");
  slider.value = +slider.min + Math.random() * (slider.max - slider.min);
  slider.dispatchEvent(new Event("input"));
  if (held) await new Promise((resume) => setTimeout(resume, held));
  const start = performance.now();
  slider.dispatchEvent(new Event("change"));
  do await new Promise(requestAnimationFrame); while (mixer.ariaBusy === "true");
  return performance.now() - start;
}"""
DRAG = """async (slider) => {
  const mixer = slider.closest(".gm-mixer"), redraws = () => +(mixer.dataset.redraws ?? 0);
  const start = performance.now(), before = redraws();
  for (let frame = 0; frame < 120; frame++) {
    slider.value = +slider.min + ((frame % 40) / 40) * (slider.max - slider.min);
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  const seconds = (performance.now() - start) / 1000;
  const rates = [120 / seconds, (redraws() - before) / seconds];
  slider.dispatchEvent(new Event("change"));
  return rates;
}"""
# Follows "Predict with it" in the frame in which the Data page offers it for the new table.
OFFERS_TO_PREDICT = """(name) => {
  const having = (tag, words) =>
    [...document.querySelectorAll(tag)].find((e) => e.innerText.includes(words));
  const link = having("h3", name) && having("a", "Predict with it");
  link?.click();
  return link;
}"""
CHANGE_PAGE = """async (link, title) => {
  const start = performance.now(), has = (selector) => document.querySelector(selector);
  link.click();
  do await new Promise(requestAnimationFrame);
  while (has('[data-test-script-state="notRunning"] h1')?.innerText.trim() !== title
    || [...document.querySelectorAll(".gm-chart:not(:has(.main-svg))")].some((c) => c.clientWidth));
  return performance.now() - start;
}"""


def appears(page: Page, selector: str) -> None:
    """Looks at every frame. A locator looks only twice a second, which would add to the time."""
    shown = "s => [...document.querySelectorAll(s)].some((e) => e.checkVisibility())"
    page.wait_for_function(shown, arg=selector)


def refined(page: Page) -> None:
    """Wait on Predict until every model is the final one."""
    page.get_by_text("predicting the mean misses by").wait_for()
    for words in ("Being fitted…", "still being refined"):
        page.get_by_text(words).first.wait_for(state="detached")
    settle(page)


def sliders(
    page: Page, table: str, least_redraws: float | None = None, most_ms: float = 300
) -> Iterator[Row]:
    slider = page.get_by_role("slider").first
    frames, redraws = slider.evaluate(DRAG)
    yield Row(f"Frames a second in a drag, {table}", frames, at_least=30)
    yield Row(f"Redraws of all curves a second in a drag, {table}", redraws, at_least=least_redraws)
    settle(page)
    times = [slider.evaluate(RELEASE, 0) for _ in range(11) if not settle(page)]
    held = [slider.evaluate(RELEASE, 300) for _ in range(5) if not settle(page)]
    detail = f"median of 11; slowest {max(times):.0f} ms; {median(held):.0f} ms if held for 0.3 s"
    yield Row(f"Slider release to new curves, {table}", median(times), "ms", most_ms, None, detail)


def page_changes(page: Page, table: str, design_ms: float) -> Iterator[Row]:
    for when in ("first visit", "later visit"):
        times = {}
        for title in PAGES:
            link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)
            times[title] = link.evaluate(CHANGE_PAGE, title)
            page.wait_for_timeout(1500)
        if when == "first visit":
            yield Row(f"First visit to Design, {table}", times.pop("Design"), "ms", design_ms)
        slowest = max(times, key=times.__getitem__)
        detail = f"{slowest}; the median page takes {median(times.values()):.0f} ms"
        yield Row(f"Slowest page change, {when}, {table}", times[slowest], "ms", 500, None, detail)


def timed_run(page: Page, title: str, button: str) -> tuple[float, float]:
    """Seconds from the click to the first chart, and to the end."""
    visit(page, title)
    start = time.perf_counter()
    page.get_by_role("button", name=button).first.click()
    appears(page, ".gm-chart .main-svg")
    first = time.perf_counter() - start
    page.get_by_text("Finished in").first.wait_for()
    return first, time.perf_counter() - start


def load(page: Page, folder: Path, name: str, copies: int = 1) -> float:
    """Upload a benchmark table, or jittered copies of it; the seconds to its first prediction."""
    data = benchmark_table(name)
    if copies > 1:
        apart = replace(data, mix=data.y.index.to_series())  # each result a mix: the slowest case
        data = enlarged(apart, copies * len(data))
    table = data.X.assign(strength_mpa=data.y)
    table.round(3).to_csv(path := folder / f"{name} x{copies}.csv", index=False)
    visit(page, "Data")
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_function(OFFERS_TO_PREDICT, arg=path.stem)
    appears(page, ".gm-strength")
    return time.perf_counter() - start


def launches(browser: Any) -> Iterator[Row]:
    importing = [sys.executable, "-c", "import geomodels"]
    yield Row("`import geomodels`", seconds(lambda: subprocess.run(importing, check=True)), "s", 1)
    with tempfile.TemporaryDirectory() as home:
        # As after pip install, which compiles every module. This launch does so instead.
        compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{home}/bytecode"}
        for when, folder in [("", "compiling"), ("first ever", "home"), ("later", "home")]:
            page, start = browser.new_page(), time.perf_counter()
            with Server(Path(home, folder), env=compiled) as server:
                page.goto(server.url, wait_until="commit")
                appears(page, ".gm-strength")
                waited = time.perf_counter() - start
            page.close()
            if when:
                yield Row(f"Launch to first prediction, {when}", waited, "s", 2.5)


def bundled_sliders(page: Page, _folder: Path) -> Iterator[Row]:
    for table in BUNDLED:
        choose(page, "Dataset", gm.example(table).name)
        refined(page)
        yield from sliders(page, table, least_redraws=10)


def training(page: Page, folder: Path) -> Iterator[Row]:
    first, whole = timed_run(page, "GA-SVR", "Train")
    yield Row("GA-SVR: start to first live point, cold", first, "s", 2)
    yield Row("Default GA-SVR on the mortars, with its held-out error", whole, "s", 10)
    yield Row("Upload to first prediction, class_f", load(page, folder, "class_f"), "s", 1.5)
    refined(page)
    yield from sliders(page, "class_f")
    first, whole = timed_run(page, "CNN", "Train")
    yield Row("CNN: start to first live point, cold", first, "s", 8)
    yield Row("Default CNN on class_f, cold", whole, "s", 20)
    yield Row(
        "Full comparison on class_f", timed_run(page, "Compare", "Compare models")[1], "s", 90
    )
    choose(page, "Dataset", "mortar")
    yield Row("CNN: start to first live point, warm", timed_run(page, "CNN", "Train")[0], "s", 2)


def uploaded(page: Page, folder: Path, copies: int, most_seconds: float) -> Iterator[Row]:
    table = f"{1367 * copies:,} results"
    waited = load(page, folder, "alkali_activated", copies)
    yield Row(f"Upload to first prediction, {table}", waited, "s", most_seconds)
    yield Row(f"From there to the final model, {table}", seconds(partial(refined, page)), "s")
    yield from sliders(page, table, most_ms=150)
    yield from page_changes(page, table, design_ms=1500)


def on_a_new_server(tour: Callable[[Page, Path], Iterator[Row]], browser: Any) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home, Server(home) as server:
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        page.set_default_timeout(300_000)
        page.goto(server.url)
        appears(page, ".gm-strength")
        page.wait_for_timeout(3000)
        yield from tour(page, Path(home))
        page.close()


PARTS: dict[str, Callable[[Any], Iterator[Row]]] = {
    "launch": launches,
    "pages": partial(on_a_new_server, lambda page, _: page_changes(page, "mortar", 300)),
    "sliders": partial(on_a_new_server, bundled_sliders),
    "training": partial(on_a_new_server, training),
    "medium": partial(on_a_new_server, partial(uploaded, copies=1, most_seconds=1.5)),
    "large": partial(on_a_new_server, partial(uploaded, copies=10, most_seconds=4)),
}


def run(*parts: str) -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for part in parts or PARTS:
            yield from PARTS[part](browser)


if __name__ == "__main__":
    show(run(*sys.argv[1:]))
