"""The page, in a real Chromium."""

import json
import re
from importlib import resources

import pytest

from biosift.formats.writers import FORMATS, relations
from biosift.library import reply_files


def test_marks_sit_on_the_servers_triggers_and_name_their_type(visit, server, markup):
    text = f"🧬🧬 e\u0301 VEGF induces angiogenesis. {markup}"
    record = server.http.post("api/events", json={"text": text}).json()
    triggers, used = record["triggers"], [event["trigger"] for event in record["events"]]
    (page := visit(server)).find_events(text)
    assert page.text_content("article .text") == text
    assert page.locator("mark").all_text_contents() == list(
        {t["start"]: t["text"] for t in triggers}.values()
    )
    drawn = page.locator("mark:text-is('induces')").evaluate(
        "mark => getComputedStyle(mark, '::after').content"
    )
    assert drawn == '"Positive regulation"'
    bare = [trigger for trigger in triggers if trigger["id"] not in used]
    assert sum(map(int, page.texts("#chart .number"))) == len(used) + len(bare)
    assert page.texts(".entity") == [entity["text"] for entity in record["entities"]]
    assert page.locator("main img, main script").count() == 0


def test_filters_narrow_the_marks_and_the_download(visit, server):
    page = visit(server)
    texts = ["VEGF induces angiogenesis. Hypoxia induces apoptosis.", "TNF induces apoptosis."]
    page.drop(["a.txt", texts[0]], ["b.txt", texts[1]], ["cut.pdf", "%PDF-1"])
    page.click("#no-types")
    assert "cut.pdf" in page.text_content("#events-status .error")
    assert page.text_content("#events-documents") == "No event passes the filters."
    page.check("#chart [value=Positive_regulation]")
    assert page.locator("mark").all_text_contents() == ["induces"] * 3
    page.fill("#filter-words", "vegf")
    assert page.locator("article .text").all_text_contents() == ["VEGF induces angiogenesis."]

    download = page.downloaded("events", "jsonl")
    record = json.loads(download.path().read_bytes())
    assert (download.suggested_filename, record["text"]) == ("events.jsonl", texts[0])
    assert [t["start"] for t in record["triggers"] if t["type"] == "Positive_regulation"] == [5]
    assert max(trigger["end"] for trigger in record["triggers"]) <= 25
    assert "cut.pdf" in page.text_content("#events-status .error")
    assert record["meta"]["model"]["narrowed"]["match"] == ["vegf"]


def test_a_citation_opens_by_keyboard_on_its_sentence(visit, server):
    page = visit(server)
    page.wait_for_selector("#text")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("#ask-view h1:focus")
    page.keyboard.press("Tab")
    page.keyboard.type("Is velotinib a kinase inhibitor?\n")
    page.wait_for_selector("#answer:focus")
    page.keyboard.press("Tab")
    assert page.text_content(":focus") == "1 retracted"
    page.keyboard.press("Enter")
    assert page.text_content("#viewer .cited") == "Velotinib is a kinase inhibitor."
    assert page.text_content("#viewer .retracted") == "Retracted"
    page.keyboard.press("Escape")
    assert page.text_content(":focus") == "1 retracted"


def test_markup_in_a_question_or_a_paper_stays_text(visit, server, markup):
    page = visit(server, "ask")
    page.select_option("#question-type", "summary")
    page.ask(question := f"Quaranol {markup} induces what?")
    assert page.text_content(".asked") == question
    page.click("#answer .citations li:has-text('Quaranol') button")
    assert page.text_content("#viewer h2") == f"a/b?#{markup} · {markup}"
    assert markup in page.text_content("#viewer .text")
    assert page.locator(":is(main, dialog) :is(img, script)").count() == 0


def test_search_pages_through_results_and_downloads_them_all(visit, server):
    page = visit(server, "search")
    page.fill("#search-words", "empty")
    page.press("#search-words", "Enter")
    page.wait_for_selector("#search-shown:text-is('The first 50 of 60 sentences')")
    assert len(page.downloaded("search", "jsonl").path().read_bytes().splitlines()) == 60
    page.click("#search-more")
    page.wait_for_selector("#search-shown:text-is('60 sentences')")
    assert page.locator("#sentences .text").last.text_content() == "Well 59 was empty."
    page.select_option("#search-type", "Binding")
    page.press("#search-words", "Enter")
    page.wait_for_selector("#search-status :text('No sentence matches')")


def test_loading_declining_and_failing_are_each_said(visit, server):
    (page := visit(server, "ask")).ask("Who painted the Sistine Chapel?")
    assert page.text_content("#answer .verdict") == "Not stated"
    reason = server.http.post("api/ask", json={"question": "Who painted the Sistine Chapel?"})
    assert reason.json()["message"] in page.text_content("#answer")
    page.fill("#question", "???")
    page.press("#question", "Enter")
    assert "The question is empty" in page.text_content("#ask-status .error")

    held = []
    page.route("**/api/ask", lambda route: held.append(route))
    with page.expect_request("**/api/ask"):
        page.press("#question", "Enter")
    assert page.is_visible("#ask-status .loading")
    while not held:
        page.wait_for_timeout(20)
    held[0].abort()
    assert "biosift does not answer" in page.text_content("#ask-status .error")


def test_a_newcomer_signs_in_tries_an_example_and_adds_a_file(visit, locked, token):
    page = visit(locked, "ask")
    for given, hint in (("wrong", "Whoever started"), (token, "not the token")):
        page.wait_for_selector(f"#token-hint:has-text('{hint}')")
        page.fill("#token", given)
        page.press("#token", "Enter")
    page.wait_for_selector("#ask-view .when-empty")
    page.click("#question-examples button >> nth=0")
    assert "Bevacizumab" in page.text_content("#answer .ideal")
    assert not page.is_visible("#ask-view .when-empty")

    page.click("nav [href='#library']")
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"VEGF induces growth."}
    page.set_input_files("#library-files", file)
    page.wait_for_selector("#library-status :text('Done: 1 added.')")
    assert page.text_content("#shelf-count") == "7"


def test_every_view_fits_a_phone_and_labels_its_fields(visit, server):
    page = visit(server)
    page.set_viewport_size({"width": 320, "height": 640})
    page.find_events(f"VEGF induces angiogenesis. {'ACGT' * 50}")
    page.click("nav [href='#ask']")
    page.ask("Is velotinib a kinase inhibitor?")
    page.click("nav [href='#search']")
    page.click("#search-form .primary")
    page.wait_for_selector("#sentences li")
    page.click("nav [href='#relations']")
    page.fill("#relations-name", "KDR")
    page.press("#relations-name", "Enter")
    page.wait_for_selector("#picture .arrow")
    for view in ("events", "relations", "ask", "search", "library"):
        page.click(f"nav [href='#{view}']")
        page.wait_for_selector(f"#{view}-view")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view
    fields = page.locator("input, select, textarea")
    assert fields.evaluate_all("all => all.filter(f => !f.labels.length && !f.ariaLabel)") == []


def test_the_page_follows_dark_mode(visit, server):
    page = visit(server)
    for scheme, is_dark in (("light", False), ("dark", True)):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (max(map(int, re.findall(r"\d+", colour))) < 64) == is_dark


def test_the_browser_refuses_to_turn_text_into_markup(browser, server):
    page = browser.new_page()
    page.goto(server.url, timeout=300_000)
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>bold</b>'")
    page.close()


def test_the_page_offers_the_formats_of_the_command_line():
    page = (resources.files("biosift.web") / "static/index.html").read_text(encoding="utf-8")
    menus = {"relations-formats": relations.FORMATS, "answer-formats": reply_files.FORMATS}
    for name, formats in {"download": FORMATS, **menus}.items():
        offered = page.split(f'<template id="{name}">')[1].split("</template>")[0]
        assert set(re.findall(r'value="(.+?)"', offered)) == set(formats)


def test_marks_have_the_colours_of_the_report(visit, server):
    report = resources.files("biosift.formats.writers") / "templates/hues.css"
    hue = re.search(r"\.down \{ --hue: (.+?);", report.read_text(encoding="utf-8"))[1]
    mark = visit(server, "search?words=Sutent").locator("mark:text-is('inhibited')")
    assert mark.evaluate("mark => getComputedStyle(mark).getPropertyValue('--hue')") == hue


def test_back_and_a_reload_restore_each_view(visit, server):
    page = visit(server, "search?words=inhibited&entity=KDR&year=2012")
    page.wait_for_selector("#search-shown:text-is('1 sentence')")
    assert page.texts("#sentences .match") == ["inhibited", "VEGFR2"]
    page.fill("#search-year", "")
    page.press("#search-year", "Enter")
    page.wait_for_selector("#search-shown:text-is('4 sentences')")
    page.click("nav [href='#events']")
    page.find_events("VEGF induces angiogenesis. TNF induces apoptosis.")
    page.fill("#filter-words", "tnf")
    page.reload()
    assert page.text_content("article .text") == "TNF induces apoptosis."
    page.click("nav [href='#ask']")
    page.ask("Is velotinib a kinase inhibitor?")
    page.reload()
    assert page.text_content(".asked") == page.input_value("#question") != ""
    for _ in range(5):
        page.go_back()
    page.wait_for_selector("#search-shown:text-is('1 sentence')")
    assert page.input_value("#search-year") == "2012"
