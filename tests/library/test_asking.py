import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from biosift.cli.reply_text import show
from biosift.library.asking import Asker
from biosift.library.reply import Citation, Reply
from biosift.library.retrieval import candidates
from biosift.library.retrieval.keywords import keywords
from biosift.library.retrieval.search import excerpt
from biosift.library.store import schema
from biosift.text.document import Document

QUESTION = "Is velotinib a kinase inhibitor?"


@pytest.fixture(scope="module")
def asker():
    return Asker.load(threads=1)


def test_keywords_keep_names_and_acronyms_and_drop_the_rest():
    question = "Which drugs (IL-2, anti-TNFα) are used for ALL, and for Crohn\u2019s or all drugs?"
    assert keywords(question) == ["drugs", "IL-2", "anti", "TNFα", "used", "ALL", "Crohn"]


def test_an_answer_cites_sentences_at_their_offsets(library, cli):
    result = cli("ask", "What does zorbimab inhibit?", "--library", library.path, "--json")
    reply = json.loads(result.out)
    assert (result.status, reply["answered"], reply["type"]) == (0, True, "factoid")
    assert "Zorbimab inhibits VEGF" in reply["ideal"] and 0 <= reply["confidence"] <= 1
    assert reply["exact"]
    for entry in reply["exact"]:
        assert entry["text"] in reply["evidence"][entry["evidence"][0]]["text"]
    cited = reply["evidence"][reply["ideal_evidence"][0]]
    assert library.get("102").text[cited["start"] : cited["end"]] == cited["text"]
    assert (cited["year"], cited["link"]) == (2019, "https://pubmed.ncbi.nlm.nih.gov/102/")
    assert [cited["text"][t["start"] : t["end"]] for t in cited["triggers"]] == [
        "inhibits",
        "binds",
    ]


def test_the_type_is_detected_unless_it_is_given(library, asker):
    reply = asker.ask(library, QUESTION)
    assert (reply.type, reply.exact[0].text) == ("yesno", "yes")
    assert reply.evidence[reply.exact[0].evidence[0]].supports == "yes"
    summary = asker.ask(library, QUESTION, type="summary")
    assert not summary.exact and "Velotinib" in summary.ideal


def test_a_retracted_paper_is_marked_beside_the_claim(library, cli):
    out = cli("ask", "Is quaranol a treatment for gout?", "--library", library.path).out
    answer, evidence = out.split("Evidence")
    assert "RETRACTED" in answer and "[1] RETRACTED" in evidence


@pytest.mark.parametrize(
    "question",
    [
        "Who painted the Night Watch?",
        "Which gene causes angiogenesis in Marfan syndrome?",
        "Is it?",
    ],
)
def test_a_question_that_the_library_cannot_answer_is_declined(library, cli, question):
    reply = json.loads(cli("ask", question, "--library", library.path, "--json").out)
    assert not (reply["answered"] or reply["exact"] or reply["ideal"] or reply["evidence"])
    assert reply["message"] in cli("ask", question, "--library", library.path).out


def test_declining_can_be_turned_off(library, asker):
    question = "Which gene causes angiogenesis in Marfan syndrome?"
    declined, forced = (asker.ask(library, question, decline=each) for each in (True, False))
    assert (declined.answered, forced.answered) == (False, True)
    assert forced.ideal == declined.closest[0].sentence.text == "VEGF induces angiogenesis."


def test_an_empty_library_declines(empty, asker):
    assert not asker.ask(empty, QUESTION, decline=False).answered


def test_threads_may_share_an_asker_and_a_library(library, asker):
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda _: asker.ask(library, QUESTION), range(3)))
    assert replies == [asker.ask(library, QUESTION)] * 3


@pytest.mark.parametrize("filler", ["The kinase was stored. ", "stored kinase "])
def test_the_answer_is_found_deep_in_a_long_text(empty, filler):
    text = f"{filler * 3000}Velotinib is a kinase inhibitor{filler[-2:]} {filler * 3000}"
    empty.add([Document("book", text)], triggers=False)
    with schema.reading(empty.path) as connection:
        [book] = candidates.find(connection, QUESTION).candidates
    best = book.passages[0]
    assert "Velotinib" in best.text == text[best.start : best.end] and len(best.text) <= 1000
    assert len(book.passages) <= 30


def test_a_word_too_common_to_search_for_still_decides_the_order(empty, monkeypatch):
    texts = [*["Aspirin works."] * 3, "Aspirin, cancer.", *["Cancer."] * 6, *["Other."] * 20]
    empty.add((Document(f"d{n}", text) for n, text in enumerate(texts)), triggers=False)
    monkeypatch.setattr(candidates, "DEPTH", 1)
    monkeypatch.setattr(candidates, "_POSTINGS", 5)
    with schema.reading(empty.path) as connection:
        [best] = candidates.find(connection, "Does aspirin prevent cancer?").candidates
    assert best.id == "d3"


def test_files_are_asked_without_a_library_and_get_triggers(tmp_path, cli):
    (tmp_path / "a.txt").write_text("VEGF induces angiogenesis.")
    (tmp_path / "b.txt").write_text("The mice were fed daily.")
    result = cli(
        "ask", "What induces angiogenesis?", "--in", tmp_path / "a.txt", tmp_path / "b.txt"
    )
    assert result.status == 0 and "VEGF [induces|Positive_regulation]" in result.out
    assert "a.txt" in result.out and len(list(tmp_path.iterdir())) == 2


def test_markup_and_terminal_codes_in_a_paper_stay_text():
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    paper = Document("[/b]", "[red]It[/red] \x1b]0;x\x07 grew.", meta={"title": "\x1b[2J"})
    cited = Citation(excerpt(paper, 0, len(paper.text)))
    show(Reply("?", "summary", True, ideal=paper.text, evidence=(cited,)), screen := Terminal())
    assert screen.getvalue().count("[red]It[/red]") == 2
    assert "\x1b]" not in screen.getvalue() and "\x1b[2J" not in screen.getvalue()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([QUESTION], 2, "where to look"),
        ([QUESTION, "--pubmed", "--in", "a.txt"], 2, "where to look"),
        ([" ? ", "--in", "a.txt"], 1, "question is empty"),
        (["why " * 300, "--in", "a.txt"], 1, "over the limit"),
        ([QUESTION, "--in", "missing.txt"], 1, "no such file"),
    ],
)
def test_a_bad_request_names_its_cause(cli, arguments, status, cause):
    result = cli("ask", *arguments)
    assert result.status == status and cause in result.err


class Eutils(BaseHTTPRequestHandler):
    """Knows one paper, and finds it by any query with OR in it that names velotinib."""

    def do_GET(self):
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        term = dict(parse_qsl(form or urlsplit(self.path).query)).get("term")
        body = (
            "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>104</PMID><Article>"
            "<ArticleTitle>Velotinib is a kinase inhibitor.</ArticleTitle>"
            "</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
        )
        if term:
            self.server.terms.append(term)
            found = "<Id>104</Id>" * ("velotinib OR" in term)
            body = f"<eSearchResult><Count>1</Count><IdList>{found}</IdList></eSearchResult>"
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def eutils(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Eutils) as server:
        server.terms = []
        monkeypatch.setenv("BIOSIFT_EUTILS_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "*")
        # Not BIOSIFT_CACHE, which would download the models again.
        monkeypatch.setattr("biosift.pubmed.client.cache_folder", lambda: tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_pubmed_is_searched_for_all_keywords_and_then_for_any(eutils, cli):
    result = cli("ask", 'Is "velotinib" a [kinase] inhibitor?', "--pubmed", "--json")
    assert eutils.terms == [
        "velotinib AND kinase AND inhibitor",
        "velotinib OR kinase OR inhibitor",
    ]
    assert json.loads(result.out)["evidence"][0]["document"] == "104"
    assert "no results" not in result.err


def test_a_pubmed_search_that_finds_nothing_declines(eutils, cli):
    result = cli("ask", "What does zorbimab bind?", "--pubmed", "--json")
    assert result.status == 0 and not json.loads(result.out)["answered"]
