from lxml import html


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
