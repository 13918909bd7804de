import pytest
from lxml import html

import biosift


def rows(page, title):
    found = page.xpath(f'//table[@aria-label="{title}"]/tbody/tr')
    return [[cell.text for cell in row] for row in found]


def marks(element):
    return [(mark.text, mark[0].get("data-outcome")) for mark in element.iter("mark")]


def test_the_trigger_page_has_confusions_and_errors_in_context(cli, corpus, predictions, tmp_path):
    path = tmp_path / "page.html"
    result = cli("evaluate", "triggers", corpus, predictions, "--html", path)
    assert result.status == 0 and "0.5714" in result.out
    page = html.fromstring(path.read_bytes())
    assert rows(page, "Confusions between types") == [["Pathway", "Regulation", "signalling", "1"]]
    assert rows(page, "By type")[-1] == ["all", "0.6667", "0.5000", "0.5714", "2", "3", "4"]
    second = page.xpath("//article")[1]
    assert "Wnt signalling <i>and</i> growth." in second.text_content()
    assert marks(second) == [("signalling", "spurious"), ("growth", "missed")]


def test_the_answer_page_puts_each_question_beside_its_gold(cli, save, gold, answers, tmp_path):
    path, markup = tmp_path / "page.html", "</p><script>alert(1)</script>"
    answers["y"]["exact_answer"], answers["l"]["ideal_answer"] = "no", markup
    del answers["s"]
    result = cli("evaluate", "answers", gold, save("s.json", *answers.values()), "--html", path)
    assert result.status == 0
    page = html.fromstring(path.read_bytes())
    cards = page.xpath("//article")
    verdicts = ["wrong", "partly right", "partly right", "omitted"]
    assert [card.get("data-verdict") for card in cards] == verdicts
    assert marks(cards[2]) == [
        ("K-ras", "correct"),
        ("MYC", "spurious"),
        ("KRAS | K-ras", "correct"),
        ("NRAS", "missed"),
        ("HRAS", "missed"),
    ]
    assert markup in cards[2].text_content() and not page.xpath("//script")
    assert "What is β-catenin?" in cards[3].text_content()


def test_the_page_never_replaces_an_input(cli, corpus, predictions):
    for path in (predictions, corpus / "a.a2"):
        before = path.read_bytes()
        result = cli("evaluate", "triggers", corpus, predictions, "--html", path)
        assert result.status == 1 and "is an input too" in result.err
        assert path.read_bytes() == before


def test_a_report_can_be_written_after_a_page_of_scores(corpus, predictions, denial, tmp_path):
    biosift.evaluate("triggers", corpus, predictions, html=tmp_path / "page.html", resamples=100)
    biosift.write([denial], tmp_path / "report.html")
    assert "Aspirin" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def opened(browser, tmp_path):
    """Evaluate, and open the page at a width. A script's error fails the test."""
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)

    def open_(*arguments, size=(1280, 800), **options):
        biosift.evaluate(*arguments, html=tmp_path / "page.html", resamples=100, **options)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_
    page.close()
    assert not errors


def shown(page):
    return page.inner_text("#shown")


def test_the_counts_on_the_page_are_those_of_its_tables(opened, corpus, predictions):
    page = opened("triggers", corpus, predictions, against=corpus)
    assert page.inner_text("#headline") == "3 predicted and 4 gold triggers in 2 documents."
    assert shown(page) == "Showing 2 correct, 1 spurious, 2 missed in 2 documents."
    assert page.inner_text("#measures") == "Precision 0.6667, recall 0.5000, F1 0.5714"


def test_a_hit_below_the_threshold_becomes_a_miss(opened, corpus, predictions):
    page = opened("triggers", corpus, predictions)
    page.fill("#score", "0.95")
    assert shown(page) == "Showing 1 correct, 0 spurious, 3 missed in 2 documents."
    assert page.inner_text("#measures") == "Precision 1.0000, recall 0.2500, F1 0.4000"
    assert page.locator("mark.missed").all_text_contents() == ["induces", "signalling", "growth"]


def test_the_word_filter_takes_whole_words(opened, corpus, predictions):
    page = opened("triggers", corpus, predictions)
    page.fill("#words", "EGF")
    assert shown(page).endswith("in 0 documents.")
    page.fill("#words", "vegf")
    assert shown(page) == "Showing 2 correct, 0 spurious, 0 missed in 1 document."


def test_a_row_of_a_table_leads_to_its_examples(opened, corpus, predictions):
    page = opened("triggers", corpus, predictions)
    page.click("summary:text('Confusions')")
    page.click("[data-leads=confusion]")
    assert shown(page).endswith("1 missed in 1 document, where gold Pathway was called Regulation.")
    assert page.locator("mark.spurious, mark.missed").all_text_contents() == ["signalling"]
    page.click("summary:text('By type')")
    page.press("[data-leads=type]:has-text('Growth')", "Enter")
    assert shown(page) == "Showing 1 correct, 0 spurious, 1 missed in 2 documents."
    page.click("#clear")
    assert shown(page) == "Showing 2 correct, 1 spurious, 2 missed in 2 documents."


def test_events_are_spelt_out_under_their_sentence(opened, annotated):
    text, entities = "<b>Wnt</b> never blocks growth.", ["<b>Wnt</b> Protein", "E1 Growth growth"]
    blocks = "E2 Negative_regulation blocks Cause=<b>Wnt</b> Theme=E1"
    gold, said = annotated(text, *entities, f"{blocks} negated"), annotated(text, *entities, blocks)
    page = opened("events", [gold], [said])
    assert shown(page) == "Showing 2 correct, 0 spurious, 1 missed in 1 document."
    line = page.locator("li:has([data-outcome=missed]):visible")
    assert (
        line.inner_text().strip() == "“blocks” (negated; Cause: <b>Wnt</b>; Theme: Growth “growth”)"
    )
    assert line.locator("i").get_attribute("data-type") == "Negation"


@pytest.mark.parametrize("size", [(1280, 800), (375, 667)])
def test_filters_and_scores_are_within_reach(opened, annotated, size):
    gold = [annotated("VEGF acts.", "VEGF Protein", id=str(n)) for n in range(30)]
    said = [annotated("VEGF acts.", "VEGF Protein 0.87", id=str(n)) for n in range(30)]
    page = opened("entities", gold, said, against=gold, size=size)
    if page.is_visible(".fold"):
        page.click(".fold")
    for scrolled in (0, 1500):
        page.evaluate(f"scrollTo(0, {scrolled})")
        box = page.locator("#score").bounding_box()
        assert 0 <= box["y"] <= size[1] - box["height"]
    assert "0.87" in page.evaluate(
        "getComputedStyle(document.querySelector('i'), '::after').content"
    )
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_the_answer_page_s_counts_follow_its_filters(opened, save, gold, answers):
    page = opened("answers", gold, save("s.json", *answers.values()))

    def boxes():
        return {text.strip() for text in page.locator("fieldset label").all_inner_texts()}

    assert {"partly right (2)", "right (1)", "list (1)"} <= boxes()
    page.uncheck("[value=list]")
    page.uncheck("[value=right]")
    assert {"partly right (1)", "right (1)", "list (1)", "yesno (0)"} <= boxes()
    assert page.locator("article:visible").count() == 2
