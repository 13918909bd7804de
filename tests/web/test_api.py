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


def test_a_file_that_needs_an_option_names_it_and_takes_it(server):
    file = ("old.txt", "Café induces growth.".encode("cp1252"))
    detail = in_files(server, file).json()["detail"]
    assert "old.txt" in detail and "--encoding" in detail and str(server.scratch) not in detail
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
    assert found(type="Positive_regulation", year="-2020") == (
        ["VEGF induces angiogenesis."],
        False,
    )
    assert found(words="empty", offset=58, limit=1) == (["Well 58 was empty."], True)
    assert found(words="empty", offset=59, limit=1) == (["Well 59 was empty."], False)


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
