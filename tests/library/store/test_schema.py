"""The library as a file: versions, damage, kills, and several programs at once."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from biosift.library import indexing
from biosift.library.library import Library
from biosift.library.store import schema
from biosift.library.store.schema import LibraryBusyError, LibraryError
from biosift.text.document import Document

# Written by biosift 0.1.0 from the papers in conftest.py. It is never made again.
VERSION_1 = Path(__file__).with_name("version-1.db.gz")

STALLED_WRITER = """
import sys
from biosift.library import indexing
from biosift.library.store import tables
from biosift.library.library import Library
from biosift.text.document import Document

def stall(connection, document, keys, insert=tables.insert):
    number = insert(connection, document, keys)
    if document.id == "second":  # written, and not yet committed
        print("stalled", flush=True)
        sys.stdin.read()
    return number

tables.insert, indexing._PLAIN_CHARACTERS = stall, 1
documents = [Document("first", "Ferrets sneeze."), Document("second", "Ferrets cough.")]
Library.open(sys.argv[1]).add(documents, triggers=False)
"""


def texts(library, query="", **filters):
    return [sentence.text for sentence in library.search(query, **filters)]


def test_a_version_1_file_is_read_searched_and_revised(tmp_path, article):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress(VERSION_1.read_bytes()))
    library = Library.open(path)
    assert (library.summary().documents, library.summary().years) == (5, (2015, 2023))
    assert texts(library, "VEGF", types=["Binding"]) == [
        "Zorbimab inhibits VEGF and binds heparin."
    ]
    assert len(texts(library, "NF-kappaB")) == 1
    library.add([article("Cytokines", "Withdrawn.", pmid="103")], triggers=False)
    with closing(sqlite3.connect(path)) as raw:  # the old words went, so they were folded alike
        for table in ("sentence_words", "document_words"):
            assert not raw.execute(f"SELECT rowid FROM {table}('kappa OR il OR 05')").fetchall()


def test_a_newer_file_asks_for_an_upgrade(library):
    with closing(sqlite3.connect(library.path)) as raw:
        raw.execute("PRAGMA user_version = 3")
    with pytest.raises(LibraryError, match=r"version 3.*Upgrade biosift"):
        Library.open(library.path, create=True)


@pytest.mark.parametrize("content", [b"x", b"My thesis.\n" * 512, "database"], ids=len)
def test_another_file_is_refused_and_left_as_it_was(tmp_path, cli, content):
    path = tmp_path / "precious"
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as raw:
            raw.execute("CREATE TABLE documents (x)")
    before = path.read_bytes()
    result = cli("index", "--text", "Words.", "--no-triggers", "--library", path)
    assert result.status == 1 and "not a biosift library" in result.err
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_a_missing_library_is_named_and_not_created(tmp_path, cli):
    for command in (["search", "VEGF"], ["ask", "Why?"]):
        result = cli(*command, "--library", tmp_path / "typo.db")
        assert result.status == 1 and "typo.db: no such library" in result.err
    assert cli("index", tmp_path / "typo.txt", "--library", tmp_path / "new.db").status == 1
    assert not list(tmp_path.iterdir())


def test_a_half_copied_library_is_called_damaged(library, cli):
    library.path.write_bytes(library.path.read_bytes()[:20_000])
    result = cli("search", "VEGF", "--library", library.path)
    assert result.status == 1 and "damaged" in result.err


def test_a_closed_library_is_one_file_that_can_be_copied(library, tmp_path):
    assert len(texts(library, "VEGF", limit=1)) == 1
    assert list(library.path.parent.iterdir()) == [library.path]
    assert texts(Library.open(shutil.copy(library.path, tmp_path))) == texts(library)


def test_a_reader_who_may_not_write_makes_no_files(library, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write whatever the mode says
    with schema.reading(library.path) as connection:
        assert connection.execute("SELECT count(*) FROM documents").fetchone() == (5,)
        assert list(library.path.parent.iterdir()) == [library.path]


def test_a_writer_admits_readers_refuses_writers_and_survives_a_kill(library, cli):
    command = [sys.executable, "-c", STALLED_WRITER, library.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        try:
            assert writer.stdout.readline().strip() == b"stalled"
            assert texts(library, "ferrets") == ["Ferrets sneeze."]
            second = cli("index", "--text", "Words.", "--no-triggers", "--library", library.path)
            assert second.status == 1 and "another program is writing" in second.err
        finally:
            writer.kill()
    again = [Document("first", "Ferrets sneeze."), Document("second", "Ferrets cough.")]
    changes = library.add(again, triggers=False)
    assert (changes.unchanged, changes.added) == (1, 1)
    assert list(library.path.parent.iterdir()) == [library.path]


def test_a_second_writer_is_refused_between_batches_too(empty, papers, monkeypatch):
    monkeypatch.setattr(indexing, "_PLAIN_CHARACTERS", 1)

    def intrude(_):
        with pytest.raises(LibraryBusyError):
            empty.add([], triggers=False)

    assert empty.add(papers, triggers=False, advance=intrude).added == 5


def test_a_search_under_way_keeps_its_view_and_holds_up_no_writer(library):
    found = iter(library.search("VEGF"))
    next(found)
    assert library.add([Document("102", "", deleted=True)]).deleted == 1
    assert [sentence.id for sentence in found] == ["101", "102"]
