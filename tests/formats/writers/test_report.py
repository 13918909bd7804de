"""The report, as a local file in a real Chromium."""

import pytest

from biosift.formats.writers import write

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!-- {{ 1 + 1 }} &amp;"


@pytest.fixture
def report(browser, tmp_path):
    """Open a report. It must load nothing else, and raise no error."""
    page, requests, errors = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def show(*documents):
        write(documents, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert (requests, errors) == ([(tmp_path / "report.html").as_uri()], [])


def test_filters_narrow_the_highlights_and_counts(report, article, marked):
    page = report(article, marked("Tumours grow.", "grow"))

    def highlighted():
        return page.locator("mark:not(.off):visible").all_text_contents()

    growth = page.locator("tr[data-type=Growth] td[data-outcome]")
    assert highlighted() == ["induces", "apoptosis", "blocks", "growth", "grow"]
    assert growth.text_content() == "2"
    page.fill("#words", "il-10")
    assert (highlighted(), growth.text_content()) == (["blocks", "growth"], "1")
    page.fill("#score", "0.5")
    assert highlighted() == ["blocks"]
    page.fill("#words", "")
    page.click("#none")
    page.check("input[value=Growth]")
    assert highlighted() == ["grow"]
    assert page.text_content("#shown") == "Showing 1 trigger in 1 document."


def test_text_stays_text_in_the_page(report, marked):
    text = f"🧬 e\u0301\u200b {MARKUP} grows."
    entities = [("grows", MARKUP, MARKUP)]
    page = report(marked(text, MARKUP, id=MARKUP, type=MARKUP, journal=MARKUP, entities=entities))
    assert page.text_content("article p") == text
    assert page.text_content("mark") == page.text_content(".swatch") == MARKUP
    assert (page.locator("img").count(), page.title()) == (0, "Event triggers · biosift")
