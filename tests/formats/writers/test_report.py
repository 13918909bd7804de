"""The report, as a local file in a real Chromium."""

from dataclasses import replace

import pytest

from biosift.formats.writers import write
from biosift.text.provenance import Provenance
from biosift.text.selection import Selection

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


def test_the_filter_finds_and_marks_just_what_match_does(report, marked):
    text = "VEGF treatment, EGF\u2010like ATM (egf) and βEGF_EGF may inhibit  IL-10 or Ca2+ 🧬EGF."
    page = report(marked(text, "inhibit", entities=[("EGF\u2010l", "Gene")]))
    typed = [
        "EGF",
        "ATM",
        "*EGF",
        "egf-like",
        "inhibit IL-1",
        "inhibit il-1*",
        "(egf)",
        "Ca2+",
        ".+",
    ]
    for words in [*typed, "treat* egf", "may inhibit", "*t*", "β"]:
        page.fill("#words", words)
        expected = "".join(
            text[start:end] for start, end in Selection(words=(words,)).matches(text)
        )
        assert "".join(page.locator(".hit").all_text_contents()) == expected
        assert page.locator("article").is_visible() == bool(expected)
        assert page.text_content("article p") == text
    page.fill("#words", "ATM")
    assert page.locator(".hit").all_text_contents() == ["ATM"]


def test_a_narrowed_report_says_so(report, article):
    tagged = replace(article, provenance=Provenance("cg", "0", {"min_score": 0.3}))
    said = report(Selection(("Growth", "Cell_death"))(tagged)).text_content(".narrowed")
    assert "narrowed to scores of at least 0.3; the type Growth or Cell_death." in said


def test_events_stand_in_words_and_can_be_filtered_and_chosen(report, denial):
    page = report(denial)
    assert page.locator("section li").all_text_contents() == [
        "Negated Aspirin does NOT decrease expression of VEGFA Negative_regulation 0.93",
        "expression of VEGFA Gene_expression 0.97",
        "Speculated POSSIBLE binding of TP53 and MDM2 Binding 0.40",
    ]
    page.click("li[data-type=Negative_regulation]")
    chosen = ["Aspirin", "inhibit", "VEGFA", "expression"]
    assert page.locator(".chosen").all_text_contents() == chosen
    assert page.get_attribute("dd a", "href") == "https://bioregistry.io/mesh:D001241"
    page.uncheck("input[value=negated]")
    page.fill("#words", "vegfa")
    assert page.text_content("#shown") == "Showing 1 event in 1 document."
    assert page.locator("mark:not(.off)").all_text_contents() == ["expression"]


def test_an_events_text_stays_text(report, denial):
    entities = [replace(e, type=MARKUP, name=MARKUP, identifier=MARKUP) for e in denial.entities]
    events = [replace(event, type=MARKUP) for event in denial.events]
    page = report(replace(denial, entities=tuple(entities), events=tuple(events)))
    assert page.text_content("dt") == page.text_content("li .swatch") == MARKUP
    assert page.locator("img, dd a").count() == 0


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (375, 667)])
def test_filters_and_scores_stay_in_sight(report, article, width, height):
    page = report(*[article] * 40)
    page.set_viewport_size({"width": width, "height": height})
    page.locator("article").nth(20).scroll_into_view_if_needed()
    if width < 900:
        page.wait_for_selector("#score", state="hidden")
        page.click("#more > summary")
    for control in ("#words", "#score", "#none"):
        assert 0 <= page.locator(control).bounding_box()["y"] < height - 20
    assert page.evaluate("scrollY") > 1000
    assert page.evaluate("document.body.scrollWidth") <= width
    drawn = "getComputedStyle(document.querySelector('mark i'), '::after').content"
    assert page.evaluate(drawn) == '"0.98"'
