import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.report.reports import extracted, made_up, write_run
from tests.support import ABSTRACTS, kpe, write_jsonl

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"
MARKUP = "</script><img src=x onerror=alert(1)>\"'{{ 7 * 7 }}<!-- &amp;"
DOCUMENTS = [
    *ABSTRACTS,
    {
        "id": MARKUP,
        "title": MARKUP,
        "text": f"🌋🌋 The café has lava flows. {MARKUP} {'x' * 500}",
        "keyphrases": [MARKUP],
    },
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE.split())


@pytest.fixture
def page(browser, tmp_path, capsys):
    rows = extracted(DOCUMENTS) + [made_up(n, MARKUP, "w" * 200, "sepsis", warnings=[MARKUP]) for n in range(2)]
    run = write_run(tmp_path / "<b>run", rows, [{"source": MARKUP, "reason": MARKUP}])
    documents = write_jsonl(tmp_path / "a.jsonl", DOCUMENTS + [{"id": n, "text": "Text."} for n in range(2)])
    kpe(capsys, "report", run, "--documents", documents, "-o", tmp_path / "a.html")
    page, faults, requests = browser.new_page(), [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    yield page
    page.close()
    assert not faults and requests == [(tmp_path / "a.html").as_uri()]


def test_users_text_stays_text(page):
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1
    assert page.locator("h1").text_content() == "Keyphrases: <b>run"
    for part in ("#leading", "#pairs", "#rejects", "#warnings", "article h3", ".text", ".phrases"):
        assert any(MARKUP in text for text in page.locator(part).all_text_contents()), part


def test_search_and_highlights(page):
    shown = page.locator("article:visible")
    assert shown.count() == 13
    page.fill("#search", "LAVA cafe")
    assert shown.count() == 1 and page.locator("#found").text_content() == "1 of 13"
    assert {"lava", "café"} <= set(shown.locator("mark").all_text_contents())
    page.fill("#search", "(.*")
    assert shown.count() == 0
    page.locator("#leading").get_by_role("button", name="sepsis", exact=True).click()
    assert shown.count() == 3


@pytest.mark.parametrize("width", [320, 1400])
def test_it_fits_the_screen(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    count = page.locator("#counts dd").first
    height = count.bounding_box()["height"]
    count.evaluate("(count) => { count.textContent = '100,000,000'; }")
    assert count.bounding_box()["height"] == height and count.evaluate("(dd) => dd.scrollWidth <= dd.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    leading, pairs = (page.locator(part).bounding_box() for part in ("#leading", "#pairs"))
    assert (leading["y"] == pairs["y"]) == (width > 1000)
    assert page.locator("#leading rect").first.bounding_box()["width"] > 40
    assert page.locator(".curve .all circle").count() == 10
