"""The PubMed client, against a loopback server that plays E-utilities."""

import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from biosift.errors import BiosiftError, BiosiftWarning, InputError
from biosift.formats.pmids import listed_pmids
from biosift.jobs.inputs import Inputs
from biosift.pubmed import client as pubmed
from biosift.pubmed import eutils

UNKNOWN = "999999"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode() or url.query
        asked = dict(parse_qsl(form))
        self.server.requests.append(asked | {"method": self.command, "at": self.server.clock.now})
        status, body = self.server.script.pop(0) if self.server.script else (200, reply(asked))
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


def reply(asked):
    if "term" in asked:
        ids = "".join(f"<Id>{n}</Id>" for n in range(int(asked["retmax"]), 0, -1))
        return f"<eSearchResult><Count>50000</Count><IdList>{ids}</IdList></eSearchResult>"
    records = (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Title {pmid}"
        "</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
        for pmid in sorted(asked["id"].split(","))
        if pmid != UNKNOWN
    )
    return f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Also replaces the client's clock, so that waits are recorded and take no time."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script, server.clock = [], [], clock
        url = f"http://127.0.0.1:{server.server_port}/eutils/"
        monkeypatch.setenv("BIOSIFT_EUTILS_URL", url)
        monkeypatch.setenv("BIOSIFT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(eutils, "DEFAULT_URL", url)
        monkeypatch.setattr(eutils, "time", clock)
        monkeypatch.setattr(eutils, "_next_start", 0.0)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetched(*pmids):
    return [document.id for document in pubmed.fetch(pmids)]


def test_records_come_in_the_order_asked_and_missing_ones_are_named(server, monkeypatch):
    monkeypatch.setenv("NCBI_EMAIL", "me@example.org")
    inputs = Inputs(pmids=["3,1", f"PMID:{UNKNOWN}", "2.0", "3"])
    with pytest.warns(BiosiftWarning, match=f"not found in PubMed: {UNKNOWN}"):
        assert [d.text for d in inputs.documents()] == ["Title 3", "Title 1", "Title 2"]
    assert (inputs.tally.read, inputs.tally.repeated, inputs.tally.skipped) == (3, 1, 1)
    [request] = server.requests
    assert (request["tool"], request["email"]) == ("biosift", "me@example.org")


def test_cached_records_are_equal_and_not_fetched_again(server):
    first = list(pubmed.fetch(["1", "2"]))
    assert list(pubmed.fetch(["1", "2", "3"]))[:2] == first
    assert [request["id"] for request in server.requests] == ["1,2", "3"]


def test_old_records_are_refreshed_but_serve_when_pubmed_is_down(server, tmp_path):
    fetched("1")
    [entry] = (tmp_path / "cache").rglob("*.json")
    os.utime(entry, (0, 0))
    server.script = [(503, "")] * 5
    with pytest.warns(BiosiftWarning, match="cannot be reached"):
        assert fetched("1") == ["1"]
    entry.write_text("{")
    assert fetched("1") == ["1"]
    assert len(server.requests) == 7


def test_a_cache_that_cannot_be_written_costs_nothing(tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.warns(BiosiftWarning, match="not cached"):
        assert fetched("1") == ["1"]


def test_more_than_200_ids_go_by_post(server):
    assert len(fetched(*range(1, 201))) == 200
    assert len(fetched(*range(201, 402))) == 201
    assert [request["method"] for request in server.requests] == ["GET", "POST"]


@pytest.mark.parametrize(("key", "rate"), [("", 3), ("abc", 10)])
def test_requests_keep_to_ncbis_rate(server, monkeypatch, key, rate):
    monkeypatch.setenv("NCBI_API_KEY", key)
    for pmid in range(1, rate + 2):
        fetched(pmid)
    assert 1 <= server.requests[rate]["at"] - server.requests[0]["at"] < 1.2
    assert server.requests[0].get("api_key", "") == key


def test_busy_and_broken_replies_are_retried_ever_more_slowly(server):
    server.script = [(500, ""), (200, "<PubmedArticleSet><Pub"), (429, '{"error":"rate limit"}')]
    assert fetched("1") == ["1"]
    assert [request["at"] for request in server.requests] == [0, 1, 3, 10]


@pytest.mark.parametrize(
    "error",
    [
        "Search Backend failed: Database is not supported: pubmed",
        "Search Backend failed: An error occurred while processing request. Status: 500.",
    ],
)
def test_a_passing_error_with_status_200_is_retried(server, error):
    server.script = [(200, f"<eSearchResult><ERROR>{error}</ERROR></eSearchResult>")] * 2
    assert pubmed.search("p53", 2) == ["2", "1"]
    assert [request["at"] for request in server.requests] == [0, 1, 3]


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([(200, "<eSearchResult><ERROR>Invalid query</ERROR></eSearchResult>")], "Invalid query"),
        ([(400, '{"error":"API key abc123 invalid"}')], "Check NCBI_API_KEY"),
        ([(502, "Bad gateway")] * 5, "5 tries .status 502"),
        ([(200, "<html>Sign in to the wifi</html>")] * 5, "not PubMed's XML"),
    ],
)
def test_a_failure_names_its_cause_but_not_the_key(server, monkeypatch, replies, cause):
    monkeypatch.setenv("NCBI_API_KEY", "abc123")
    server.script = list(replies)
    with pytest.raises(BiosiftError, match=cause) as failure:
        pubmed.search("p53", 5)
    assert "abc123" not in str(failure.value)
    assert len(server.requests) == len(replies)


def test_no_connection_is_a_plain_error(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("BIOSIFT_EUTILS_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(BiosiftError, match="Check the network"):
            fetched("1")


@pytest.mark.parametrize("address", ["", "not an address"])
def test_a_bad_address_does_not_fall_back_to_the_default(server, monkeypatch, address):
    monkeypatch.setenv("BIOSIFT_EUTILS_URL", address)
    with pytest.raises(BiosiftError, match="BIOSIFT_EUTILS_URL"):
        fetched("1")
    assert not server.requests


def test_a_query_arrives_as_typed_and_its_results_are_fetched(server):
    query = 'TNF-α & "p53"[ti] #1 +retmax=1'
    assert [d.id for d in Inputs(query=query, max_results=2).documents()] == ["2", "1"]
    assert server.requests[0]["term"] == query


def test_a_search_stops_at_9999_and_says_so():
    with pytest.warns(BiosiftWarning, match="50,000 results, but a search stops at 9,999"):
        assert len(pubmed.search("cancer")) == 9_999


def test_real_replies_are_understood(server, shared):
    names = ("esearch1_normal", "esearch8_empty_errorlist", "epost2_error")
    folder = shared / "formats" / "eutils"
    server.script = [(200, (folder / f"{name}.xml").read_text("utf-8")) for name in names]
    assert len(pubmed.search("a", 20)) == 20
    with pytest.warns(BiosiftWarning) as said:
        assert pubmed.search("b", 20) == []
    assert "abcXYZ" in str(said[0].message)
    with pytest.raises(BiosiftError, match="Invalid db name"):
        pubmed.search("c", 20)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff11\r\n22\r\n",
        "PMID\n11.0\n\n22.0\n",
        "PMID: 11, PMID: 22",
        "PMID,\n11,\n22,\n",
        "PMID: 11\nPMID: 22\n",
        'Title,PMID\n"A, 2020",11\nB,22\n',
        "1: Lee A. Eye. 2020. PMID: 11.\n\n2: Wu B. Eye. 2021. PMID:\n22; PMCID: PMC3.\n",
        "https://pubmed.ncbi.nlm.nih.gov/11/\nhttps://www.ncbi.nlm.nih.gov/pubmed/22\n",
    ],
)
def test_a_file_can_list_the_pmids(tmp_path, content):
    (file := tmp_path / "list.txt").write_bytes(content.encode())
    assert listed_pmids([str(file)]) == ["11", "22"]


@pytest.mark.parametrize("spelling", ["31,452,104", "5\r\n31 452 104\r\n"])
def test_a_pmid_with_grouped_digits_is_not_taken_for_three(spelling):
    with pytest.raises(InputError, match=r"one PMID or three\. Write 31452104"):
        listed_pmids([spelling])


def test_one_hosts_records_are_not_served_for_another(server, monkeypatch):
    fetched("1")
    monkeypatch.setenv("BIOSIFT_EUTILS_URL", f"http://localhost:{server.server_port}")
    fetched("1")
    assert len(server.requests) == 2


def test_what_is_not_a_pmid_is_refused_before_any_request(server):
    with pytest.raises(InputError, match="'PMC123' is not a PMID"):
        Inputs(pmids=["1", "PMC123"]).documents()
    assert not server.requests
