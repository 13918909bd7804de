"""The routes that store nothing."""

import gzip
import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from biosift.formats.writers import FORMATS
from biosift.web import replies

TEXT = "🧬 VEGF induces angiogenesis.\r\nIt ends.\x00"
QUESTION = "Is velotinib a kinase inhibitor?"


def in_files(server, *files, **options):
    parts = [("files", file) for file in files]
    return server.http.post("api/triggers/files", files=parts, data=options)


def as_described(reply, model):
    """The reply, which must have just the shape that the OpenAPI document gives it."""
    assert reply.status_code == 200, reply.text
    parsed = model.model_validate_json(reply.content, strict=True)
    assert parsed.model_dump(mode="json", exclude_unset=True) == reply.json()
    return reply.json()


def test_triggers_gives_the_record_of_the_command_line(server, cli):
    record = as_described(
        server.http.post("api/triggers", json={"text": TEXT}), replies.RecordReply
    )
    assert record == json.loads(cli("triggers", "--text", TEXT).out)
    assert (7, 14, "Positive_regulation") in [
        (t["start"], t["end"], t["type"]) for t in record["triggers"]
    ]


def test_events_gives_the_record_of_the_command_line(server, cli):
    record = as_described(server.http.post("api/events", json={"text": TEXT}), replies.RecordReply)
    assert record == json.loads(cli("events", "--text", TEXT).out)
    assert (record["meta"]["model"]["name"], bool(record["events"])) == ("general", True)
    about = server.http.get("api/about").json()
    assert (about["model"], about["event_model"]) == ("cg", "general")


def test_a_paper_comes_with_its_events_in_words_and_its_databases(server):
    paper = as_described(server.http.get("api/library/document?id=finding-3"), replies.PaperReply)
    assert paper["wording"]["E1"] == "Sunitinib does NOT decrease expression of KDR"
    assert paper["addresses"]["ncbigene:3791"].startswith("https://www.ncbi.nlm.nih.gov/gene/3791")


def test_ask_gives_the_reply_of_the_command_line(server, cli, library_file):
    reply = as_described(
        server.http.post("api/ask", json={"question": QUESTION}), replies.AnswerReply
    )
    assert reply == json.loads(cli("ask", QUESTION, "--library", library_file, "--json").out)
    assert reply["type"] == "yesno"
    assert (reply["evidence"][0]["document"], reply["evidence"][0]["retracted"]) == (
        "10000003",
        True,
    )


def test_clients_at_once_get_their_own_results_and_warnings(server):
    def send(number):
        lines = f'{{"id": "{number}", "text": "VEGF induces growth."}}\n{{broken'
        return in_files(server, (f"file-{number}.jsonl", lines)).json()

    with ThreadPoolExecutor(16) as pool:
        for number, reply in enumerate(pool.map(send, range(32))):
            assert [each["record"]["id"] for each in reply["documents"]] == [str(number)]
            [note] = reply["notes"]
            assert note.startswith(f"skipped file-{number}.jsonl, line 2: ")


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("triggers", "", "JSON object"),
        ("triggers", "[]", "JSON object"),
        ("triggers", '{"text": ', "not JSON"),
        ("triggers", "{}", '"text" is missing'),
        ("triggers", '{"text": 3}', "valid string"),
        ("triggers", '{"text": "a", "model": "x"}', '"model" is not a field'),
        ("triggers", '{"text": "\\ud800"}', "surrogate"),
        ("triggers", '{"text": "a", "\\ud800": 1}', "nicode"),
        ("triggers", b'{"text": "\xff"}', "body"),
        pytest.param("triggers", "[" * 100_000, "body", id="nested"),
        ("ask", '{"question": " ? "}', "empty"),
        ("ask", '{"question": "a\\udc00"}', "Unicode"),
        pytest.param("ask", json.dumps({"question": "a" * 1001}), "1,000 characters", id="long"),
        ("ask", '{"question": "Why?", "type": "essay"}', "factoid"),
        ("triggers/files", "{}", '"files" is missing'),
    ],
)
def test_a_bad_body_gets_its_cause(server, route, body, cause):
    headers = {"Content-Type": "application/json"}
    reply = server.http.post(f"api/{route}", content=body, headers=headers)
    assert reply.status_code in (400, 422)
    assert cause in reply.json()["detail"]


def test_json_sent_as_a_form_is_told_the_header(server):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}  # what `curl -d` sends
    reply = server.http.post("api/triggers", content='{"text": "a"}', headers=headers)
    assert "Content-Type: application/json" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("route", "status", "cause"),
    [
        ("search?type=Bindng", 422, "Did you mean Binding?"),
        ("search?year=soon", 422, "not a year"),
        ("search?limit=201", 422, "200"),
        ("search?q=VEGF", 422, '"q" is not a field'),
        ("search/download?to=docx", 422, "xlsx"),
        ("relations?effect=inhibits", 422, "decreases"),
        ("relations?agent=+", 422, "`agent=...` is empty"),
        ("relations/groups?species=unicorn", 422, "no such species"),
        ("relations/groups?min_score=nan", 422, "min_score"),
        ("relations/download?to=brat", 422, "graphml"),
        ("library/document?id=none%00", 404, "no document"),
    ],
)
def test_a_bad_query_gets_its_cause(server, route, status, cause):
    reply = server.http.get(f"api/{route}")
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)


def test_files_keep_their_names_and_leave_nothing_behind(server, until):
    reply = in_files(
        server,
        ("paper.txt", "VEGF induces growth."),
        ("paper.ann", "T1\tProtein 0 4\tVEGF\n"),
        ("../../paper.txt", "Another paper."),
        ("C:\\Users\\me\\β*.txt.gz", gzip.compress(b"A third.")),
    )
    records = [each["record"] for each in as_described(reply, replies.PapersReply)["documents"]]
    assert [(r["id"], r["text"], r["meta"]["source"]) for r in records] == [
        ("paper", "VEGF induces growth.", "(uploaded)/paper.txt"),
        ("paper", "Another paper.", "(uploaded)/paper.txt"),
        ("β_", "A third.", "(uploaded)/β_.txt.gz"),
    ]
    assert [len(record.get("entities", ())) for record in records] == [1, 0, 0]
    until(lambda: not list(server.scratch.glob("biosift-*")))


def test_every_broken_file_is_named_however_many_notes_there_are(server):
    noisy = ("noisy.jsonl", '{"text": "A."}\n' + "{broken\n" * 40)
    broken = [(f"Smith, {year}.pdf", "%PDF-1") for year in range(2000, 2025)]
    for files in ([noisy, *broken], broken):
        notes = in_files(server, *files).json()["notes"]
        assert [name for name, _ in broken if f"skipped {name}: " not in "".join(notes)] == []
        assert sum("noisy" in note for note in notes) <= 20


def test_a_paper_in_two_exports_can_be_counted_once(server):
    medline = "PMID- 12345678\nTI  - Zorbin in mice.\nAB  - Zorbin induces growth.\n"
    table = "PMID,Title,Abstract\n12345678,Zorbin in mice,\n2345678,Reply,\n3456789,Reply,\n"
    files = [("a.csv", table), ("b.nbib", medline), ("c.txt", "Same."), ("d.txt", "Same.")]
    assert len(in_files(server, *files).json()["documents"]) == 6
    reply = in_files(server, *files, distinct="true").json()
    texts = [each["record"]["text"] for each in reply["documents"]]
    assert texts == ["Zorbin in mice.\nZorbin induces growth.", "Reply", "Reply", "Same."]
    assert reply["notes"][0].startswith("2 records repeat a paper")


def test_a_file_that_needs_an_option_names_it_and_takes_it(server):
    file = ("old.txt", "Café induces growth.".encode("cp1252"))
    detail = in_files(server, file).json()["detail"]
    assert "old.txt" in detail and "`encoding=...`" in detail and str(server.scratch) not in detail
    [paper] = in_files(server, file, encoding="cp1252").json()["documents"]
    assert paper["record"]["text"] == "Café induces growth."


@pytest.mark.parametrize(
    "records",
    [
        [{"text": "a"}] * 1_001,
        [{"text": "word " * 100_001}] * 2,
        [{"text": "a", "note": "x" * 7_000_000}] * 3,
    ],
)
def test_a_small_gzip_of_too_much_gets_413(server, records):
    content = gzip.compress("\n".join(map(json.dumps, records)).encode(), 1)
    reply = in_files(server, ("many.jsonl.gz", content))
    assert (reply.status_code, "library" in reply.json()["detail"]) == (413, True)


def test_search_takes_operators_as_text_and_comes_in_pages(server):
    def found(**query):
        reply = as_described(server.http.get("api/search", params=query), replies.SentencesReply)
        return [each["text"] for each in reply["sentences"]], reply["more"]

    sentence = "IL-2 (p<0.05) inhibits NF-κB or its partners."
    assert found(words='IL-2 (p<0.05) "NF-κB" OR') == ([sentence], False)
    assert found(type="Positive_regulation", year="-2017") == (
        ["VEGF induces angiogenesis."],
        False,
    )
    assert found(words="empty", offset=58, limit=1) == (["Well 58 was empty."], True)
    assert found(words="empty", offset=59, limit=1) == (["Well 59 was empty."], False)


def test_search_gives_a_total_and_the_places_of_words_and_names(server):
    reply = server.http.get("api/search?words=inhibited&entity=KDR&limit=2&offset=1").json()
    hit = reply["sentences"][0]
    assert (reply["total"], reply["more"]) == (4, True)  # "did not inhibit" is one
    assert [hit["text"][start:end] for start, end in hit["matches"]] == ["inhibited", "VEGFR2"]


def test_relations_gives_the_rows_and_groups_of_the_command_line(server, cli, library_file):
    command = ["relations", "--library", library_file, "--target", "VEGFR2"]
    rows = list(map(json.loads, cli(*command).out.splitlines()))
    reply = as_described(server.http.get("api/relations?target=VEGFR2&offset=1"), replies.RowsReply)
    assert (reply["rows"], reply["total"]) == (rows[1:], 6)
    download = server.http.get("api/relations/download?target=VEGFR2&group=true&to=jsonl")
    assert download.text == cli(*command, "--group").out


@pytest.mark.parametrize(
    ("filters", "groups"),
    [
        ("", [("Sunitinib", 3, 1), ("SP1", 1, 0), ("TNF", 0, 0)]),
        ("effect=decreases", [("Sunitinib", 3, 1)]),
        ("negated=false&speculated=false", [("Sunitinib", 3, 0), ("SP1", 1, 0)]),
        ("min_score=0.6&year=2012-", [("Sunitinib", 2, 1), ("TNF", 0, 0)]),
        ("species=rat", [("Sunitinib", 1, 0)]),
    ],
)
def test_groups_follow_the_filters(server, filters, groups):
    route = f"api/relations/groups?target=KDR&{filters}"
    found = as_described(server.http.get(route), replies.GroupsReply)["groups"]
    assert [(each["agent"], each["papers_for"], each["papers_against"]) for each in found] == groups


def test_names_are_completed_and_papers_listed(server):
    [name] = as_described(server.http.get("api/names?prefix=suni"), replies.NamesReply)["names"]
    assert (name["name"], name["papers"]) == ("Sunitinib", 4)
    route = "api/library/documents?words=MMP9&limit=1"
    listing = as_described(server.http.get(route), replies.ListingReply)
    assert ([each["id"] for each in listing["documents"]], listing["total"]) == (["finding-6"], 2)


@pytest.mark.parametrize("to", FORMATS)
def test_a_search_downloads_in_every_format(server, to, until):
    content = server.http.get("api/search/download", params={"words": "VEGF", "to": to}).content
    if to == "xlsx":
        book = openpyxl.load_workbook(io.BytesIO(content))
        content = str([list(sheet.values) for sheet in book]).encode()
    elif FORMATS[to].kind == "folder":
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"Positive_regulation" in content and b"Velotinib" not in content
    until(lambda: not list(server.scratch.glob("biosift-*")))


def test_a_conversion_never_drops_a_record_silently(server):
    files = {"files": ("a.jsonl", '{"id": "a", "text": "A."}\n{broken')}
    reply = server.http.post("api/convert", files=files, data={"to": "csv"})
    assert (reply.status_code, "a.jsonl, line 2" in reply.json()["detail"]) == (422, True)


def test_the_manual_and_the_openapi_document_list_the_same_routes(server, request):
    paths = server.http.get("openapi.json").json()["paths"]
    served = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    manual = (request.config.rootpath / "docs" / "web.md").read_text(encoding="utf-8")
    assert served == set(re.findall(r"(?m)^\| `([A-Z]+ /api/[a-z/]+)`", manual))
    assert [server.http.get(path).status_code for path in ("docs", "redoc")] == [404, 404]
