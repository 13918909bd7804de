"""The page, in a real Chromium."""

import json
import re
from importlib import resources

import pytest

from biosift.formats.writers import FORMATS

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
  document.body.dispatchEvent(drop);
}"""


@pytest.fixture
def visit(browser):
    """Open a server's page. It must ask no other host, break no policy and raise no error."""
    page, urls, requests, errors = browser.new_page(), [], [], []
    page.set_default_timeout(300_000)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))

    def open_view(server, view=""):
        urls.append(server.url)
        page.goto(f"{server.url}#{view}")
        return page

    yield open_view
    page.close()
    assert [url for url in requests if not url.removeprefix("blob:").startswith(urls[0])] == []
    # Chromium reports each refused request, and the tests cause some.
    assert [
        error for error in errors if not re.search("status of 4(01|22)|ERR_FAILED", error)
    ] == []


def find_events(page, text):
    page.locator("#text").fill(text)
    page.click("#events-form .primary")
    page.wait_for_selector("#events-results")


def ask(page, question):
    page.fill("#question", question)
    page.press("#question", "Enter")
    page.wait_for_selector("#answer .card")


def downloaded(page, form, to):
    page.select_option(f"{form} select", to)
    with page.expect_download() as waiting:
        page.click(f"{form} button")
    return waiting.value


def test_marks_sit_on_the_servers_triggers_and_name_their_type(visit, server, markup):
    text = f"🧬🧬 e\u0301 VEGF induces angiogenesis. {markup}"
    triggers = server.http.post("api/triggers", json={"text": text}).json()["triggers"]
    find_events(page := visit(server), text)
    assert page.text_content("article .text") == text
    assert page.locator("mark").all_text_contents() == list(
        {t["start"]: t["text"] for t in triggers}.values()
    )
    drawn = page.locator("mark:text-is('induces')").evaluate(
        "mark => getComputedStyle(mark, '::after').content"
    )
    assert drawn == '"Positive regulation"'
    assert sum(map(int, page.locator("#chart .number").all_text_contents())) == len(triggers)
    assert page.locator("main img, main script").count() == 0


def test_filters_narrow_the_marks_and_the_download(visit, server):
    page = visit(server)
    page.wait_for_selector("#text")
    texts = ["VEGF induces angiogenesis. Hypoxia induces apoptosis.", "TNF induces apoptosis."]
    page.evaluate(DROP, [["a.txt", texts[0]], ["b.txt", texts[1]], ["cut.pdf", "%PDF-1"]])
    page.click("#no-types")
    assert "cut.pdf" in page.text_content("#events-status .error")
    assert page.text_content("#events-documents") == "No event passes the filters."
    page.check("#chart [value=Positive_regulation]")
    assert page.locator("mark").all_text_contents() == ["induces"] * 3
    page.fill("#filter-words", "vegf")
    assert page.locator("article .text").all_text_contents() == ["VEGF induces angiogenesis."]

    download = downloaded(page, "#events-download", "jsonl")
    record = json.loads(download.path().read_bytes())
    assert (download.suggested_filename, record["text"]) == ("triggers.jsonl", texts[0])
    assert [trigger["start"] for trigger in record["triggers"]] == [5]
    assert record["meta"]["model"]["narrowed"]["match"] == ["vegf"]


def test_a_citation_opens_by_keyboard_on_its_sentence(visit, server):
    page = visit(server)
    page.wait_for_selector("#text")
    for key in ("Tab", "Tab", "Enter"):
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
    ask(page, question := f"Quaranol {markup} induces what?")
    assert page.text_content(".asked") == question
    page.click("#answer .citations li:has-text('Quaranol') button")
    assert page.text_content("#viewer h2") == f"a/b?#{markup} · {markup}"
    assert markup in page.text_content("#viewer .text")
    assert page.locator(":is(main, dialog) :is(img, script)").count() == 0


def test_search_pages_through_results_and_downloads_them_all(visit, server):
    page = visit(server, "search")
    page.fill("#search-words", "empty")
    page.press("#search-words", "Enter")
    page.wait_for_selector("#search-shown:text-is('The first 50 sentences')")
    assert len(downloaded(page, "#search-download", "jsonl").path().read_bytes().splitlines()) == 60
    page.click("#search-more")
    page.wait_for_selector("#search-shown:text-is('60 sentences')")
    assert page.locator("#sentences .text").last.text_content() == "Well 59 was empty."
    page.select_option("#search-type", "Binding")
    page.press("#search-words", "Enter")
    page.wait_for_selector("#search-status :text('No sentence matches')")


def test_loading_declining_and_failing_are_each_said(visit, server):
    ask(page := visit(server, "ask"), "Who painted the Sistine Chapel?")
    assert "do not seem to hold the answer" in page.text_content("#answer")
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


def test_progress_is_shown_after_a_reload_and_can_be_stopped(visit, start):
    notes = (json.dumps({"text": f"Drug {n} inhibits growth. " * 200}) for n in range(500))
    with start() as server:
        server.http.post("api/library/additions", files={"files": ("a.jsonl", "\n".join(notes))})
        page = visit(server, "library")
        page.wait_for_selector("#adding-text:has-text('of 500 records')")
        page.click("#stop-adding")
        page.wait_for_selector("#library-status :text('Stopped.')")
        assert not page.is_visible("#adding")


def test_every_view_fits_a_phone_and_labels_its_fields(visit, server):
    page = visit(server)
    page.set_viewport_size({"width": 320, "height": 640})
    find_events(page, f"VEGF induces angiogenesis. {'ACGT' * 50}")
    page.click("nav [href='#ask']")
    ask(page, "Is velotinib a kinase inhibitor?")
    page.click("nav [href='#search']")
    page.click("#search-form .primary")
    page.wait_for_selector("#sentences li")
    for view in ("events", "ask", "search", "library"):
        page.click(f"nav [href='#{view}']")
        page.wait_for_selector(f"#{view}-view")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view
    fields = page.locator("input, select, textarea")
    assert fields.evaluate_all("all => all.filter(f => !f.labels.length && !f.ariaLabel)") == []


def test_the_browser_refuses_to_turn_text_into_markup(browser, server):
    page = browser.new_page()
    page.goto(server.url, timeout=300_000)
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>bold</b>'")
    page.close()


def test_the_page_has_the_colours_and_formats_of_the_command_line():
    def text(package, path):
        return (resources.files(f"biosift.{package}") / path).read_text(encoding="utf-8")

    hues = re.compile(r"(?m)^\.\w+ \{ --hue.*")
    report = hues.findall(text("formats.writers", "templates/hues.css"))
    assert hues.findall(text("web", "static/results.css")) == report != []
    offered = text("web", "static/index.html").split('<template id="download">')[1]
    assert set(re.findall(r'value="(.+?)"', offered)) == set(FORMATS)
