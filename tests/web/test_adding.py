"""Filling a library through the server."""

import json
import signal
import sys

import pytest

from biosift.formats.readers import read
from biosift.library.library import Library
from biosift.library.store import schema

# Minutes of detection, so it is always still running when a test stops it.
ENDLESS = "\n".join(
    json.dumps({"id": f"n{n}", "text": f"Drug {n} inhibits growth. " * 200}) for n in range(2_000)
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def writable(start, folder):
    with start("--library", "new.db", cwd=folder) as running:
        yield running


def test_an_upload_is_indexed_once_with_its_bad_records_named(writable):
    file = ("mine.jsonl", '{"id": "mine", "text": "Zorbin induces angiogenesis."}\n{broken')
    addition = writable.add(file)
    assert (addition["done"], addition["total"], addition["skipped"]) == (1, 1, 1)
    assert [note.split(":")[0] for note in addition["notes"]] == ["skipped mine.jsonl, line 2"]
    assert (addition["changes"]["added"], writable.add(file)["changes"]["unchanged"]) == (1, 1)
    found = writable.http.get("api/search?words=zorbin&type=Positive_regulation").json()
    assert [each["document"] for each in found["sentences"]] == ["mine"]


def test_an_upload_does_not_replace_the_servers_file_of_the_same_name(writable, folder):
    (folder / "paper.txt").write_text("The first paper.", encoding="utf-8")
    library = Library.open(folder / "new.db")
    library.add(read(folder / "paper.txt"), triggers=False)
    writable.add(("paper.txt", "The second paper."), triggers="false")
    assert [library.get(id).text for id in ("paper", "paper~2")] == [
        "The first paper.",
        "The second paper.",
    ]


def test_a_paper_is_annotated_later_and_removed(writable):
    writable.add(("plain.txt", "Plumbin induces apoptosis."), triggers="false")
    assert writable.shelf()["unannotated"] > 0
    assert writable.http.post("api/library/annotations").json()["kind"] == "annotation"
    assert (writable.ended()["state"], writable.shelf()["unannotated"]) == ("done", 0)
    route = "api/library/document?id=plain"
    assert writable.http.get(route).json()["record"]["events"]
    assert [writable.http.delete(route).status_code for _ in range(2)] == [204, 404]


def test_an_unreadable_file_or_another_writer_is_reported(writable, folder):
    addition = writable.add(("cut.pdf", b"%PDF-1.7 and no more"))
    assert (addition["state"], addition["error"][:9]) == ("failed", "cut.pdf: ")
    with schema.writing(folder / "new.db"):
        assert "another program is writing" in writable.add(("a.txt", "A."))["error"]


def test_one_upload_runs_at_a_time_and_can_be_stopped(writable):
    files = {"files": ("long.jsonl", ENDLESS)}
    assert writable.http.post("api/library/additions", files=files).status_code == 202
    second = writable.http.post("api/library/additions", files={"files": ("a.txt", "A.")})
    assert second.status_code == writable.http.post("api/library/annotations").status_code == 409
    assert writable.http.get("api/search?words=anything").status_code == 200
    writable.http.delete("api/library/additions")
    assert writable.ended()["state"] == "stopped"
    assert not list(writable.scratch.glob("biosift-*"))


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent Ctrl-C there")
def test_ctrl_c_during_an_upload_ends_quietly_and_removes_a_temporary_library(start):
    with start() as server:
        reply = server.http.post("api/ask", json={"question": "Is anything here?"})
        assert (server.shelf()["name"], reply.json()["answered"]) == (None, False)
        server.http.post("api/library/additions", files={"files": ("long.jsonl", ENDLESS)})
        assert len(list(server.scratch.glob("biosift-*"))) == 2
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(300) == 130
        assert not list(server.scratch.glob("biosift-*"))
