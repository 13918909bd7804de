"""Find events, in a real Chromium."""

import json

import pytest

from biosift.text.selection import Selection


def test_selecting_an_event_marks_its_parts_and_says_it(visit, server):
    page = visit(server, "library?words=finding-3")
    page.click("#papers .link")
    page.click("#viewer summary")
    page.press("#viewer button.event", "Enter")
    assert page.texts("#viewer .chosen") == ["inhibit"]
    assert page.texts("#viewer .part") == ["Sunitinib", "KDR", "expression"]
    assert page.text_content("#viewer [data-role=Cause]") == "Sunitinib"
    said = page.text_content("#viewer .details")
    assert "NegatedSunitinib does NOT decrease expression of KDR90%" in said
    assert page.get_attribute("#viewer .chosen", "data-label") == "NOT Negative regulation"


def test_the_keyboard_reaches_an_entity_with_its_name_and_database(visit, server):
    page = visit(server, "library?words=finding-1")
    page.click("#papers .link")
    page.focus("#viewer .text [tabindex='0']")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.texts("#viewer .chosen") == ["VEGFR2"]
    assert "KDR · ncbigene:3791" in page.text_content("#viewer .details")
    assert "gene/3791" in page.get_attribute("#viewer .details a[target]", "href")
    page.click("text=Its relations")
    page.wait_for_selector("#picture .centre:has-text('KDR')")
    assert not page.is_visible("#viewer")


def test_the_word_filter_takes_whole_words_in_downloads_too(visit, server):
    page = visit(server)
    texts = ["VEGF induces angiogenesis.", "🧬 EGF induces apoptosis."]
    page.drop(["a.txt", texts[0]], ["b.txt", texts[1]])
    page.fill("#filter-words", "egf")
    assert (page.texts("article .text"), page.texts(".match")) == ([texts[1]], ["EGF"])
    lines = page.downloaded("events", "jsonl").path().read_bytes().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["b"]


@pytest.mark.parametrize("words", ["ATM", "il-1", "inhibit*", "*EGF", "nf-κb  (p65)", "α", "a.b"])
def test_words_match_as_on_the_command_line(visit, server, words):
    text = "Treatment, ATM, IL\u20111, IL-10, inhibitor, VEGF, NF-κB\n(p65), TNFα, α_1, a.b, axb"
    page = visit(server)
    page.wait_for_selector("#text")
    found = page.evaluate("([text, words]) => text.match(wordPattern(words))", [text, words])
    spans = Selection.parse([], [words], known=[]).matches(text)
    assert found == [text[start:end] for start, end in spans] != []


def test_repeats_are_noted_and_results_outlive_a_slip(visit, server):
    page = visit(server)
    page.drop(["a.txt", "VEGF induces angiogenesis."], ["b.txt", "VEGF induces angiogenesis."])
    assert "1 record repeats a paper" in page.text_content("#events-status li")
    assert page.text_content("#events-shown").endswith("in 1 document")
    page.click("#events-form .primary")
    assert "Paste some text" in page.text_content("#events-complaint")
    page.drop(["x.pdf", "%PDF-1"], ["y.pdf", "%PDF-1"])
    page.wait_for_selector("#events-complaint li:has-text('y.pdf')")
    assert page.is_visible("article mark >> nth=0")


def test_a_file_option_is_named_as_its_field_and_shows_while_in_force(visit, server):
    page = visit(server)
    file = {"name": "old.txt", "mimeType": "text/plain", "buffer": b"Caf\xe9 induces growth."}
    page.wait_for_selector("#text")
    page.set_input_files("#events-files", file)
    assert "“Encoding” (under File options)" in page.text_content("#events-complaint .error")
    page.click("#events-form summary")
    page.fill("#events-form [name=encoding]", "cp1252")
    page.click("#events-form summary")
    page.set_input_files("#events-files", file)
    assert page.text_content("article .text") == "Café induces growth."
    assert "Encoding: cp1252" in page.inner_text("#events-form .in-force")
    page.click("#events-form .in-force button")
    assert page.input_value("#events-form [name=encoding]") == ""
    assert not page.is_visible("#events-form .in-force")


def test_filters_and_scores_are_in_sight_on_a_laptop(visit, server):
    page = visit(server)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.find_events("VEGF induces angiogenesis.")
    for selector in ("#filter-words", "#filter-score", "#chart label", ".event .score"):
        assert 0 < page.locator(selector).first.bounding_box()["y"] < 760, selector
