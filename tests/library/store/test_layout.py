"""A library of format 1: read as it is, and migrated by its first write."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from biosift import BiosiftError, BiosiftWarning, Document, Library

# biosift 0.1.0 made this library, with its `cg`, and these results of `search`. Never remake them.
RELEASED = Path(__file__).with_name("version-1-cg.db.gz")
SEARCHES = json.loads(RELEASED.with_name("version-1-cg.json").read_text(encoding="utf-8"))

# Forks a writer for each point, which dies there without any cleaning up, until one gets through.
KILLED_WRITERS = """
import itertools, os, shutil, sqlite3, sys
from biosift import Library

def dying(*arguments, connect=sqlite3.connect, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")  # so that unfinished work reaches the disk
    connection.set_trace_callback(lambda _: next(statements) == point and os._exit(9))
    return connection

for point in itertools.count(0, 4):
    library = Library(shutil.copy(sys.argv[1], f"{sys.argv[1]}.{point}.db"))
    if not os.fork():
        statements, sqlite3.connect = itertools.count(), dying
        library.add([], triggers=False)
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress(RELEASED.read_bytes()))
    return Library(path)


def version(library):
    with closing(sqlite3.connect(library.path)) as raw:
        assert raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return raw.execute("PRAGMA user_version").fetchone()[0]


def assert_searches_as_released(library, cli):
    for arguments, expected in SEARCHES.items():
        result = cli("search", *arguments.split(), "--library", library.path)
        assert list(map(json.loads, result.out.splitlines())) == expected, result.err


@pytest.mark.parametrize("is_writable", [True, False])
def test_it_is_read_as_the_release_read_it_and_left_alone(old, cli, monkeypatch, is_writable):
    before = old.path.read_bytes()
    monkeypatch.setattr(os, "access", lambda _, mode, **__: is_writable or mode == os.R_OK)
    assert_searches_as_released(old, cli)
    assert [paper.id for paper in old.papers("p53")] == ["90000002"] and old.names("V") == []
    assert (old.summary().tagged, old.summary().unannotated) == (2, 3)
    assert old.path.read_bytes() == before and list(old.path.parent.iterdir()) == [old.path]


@pytest.mark.parametrize("command", [["relations"], ["search", "--entity", "VEGF"]])
def test_what_it_lacks_is_refused_with_the_command_that_adds_it(old, cli, command):
    result = cli(*command, "--library", old.path)
    assert result.status and not result.out
    assert "biosift index --annotate --library FILE -m general" in " ".join(
        result.err.replace("│", " ").split()
    )


def test_a_refused_write_does_not_migrate_it(old):
    with pytest.raises(BiosiftError, match="cannot be mixed"):
        old.add([Document("new", "Words.")], model="cg-fast")
    with pytest.raises(BiosiftError, match="no paper"):
        old.remove("unknown")
    assert version(old) == 1


def test_its_first_write_migrates_it_whole(old, cli):
    before = list(old)
    old.add([], triggers=False)
    assert version(old) == 2 and list(old) == before
    assert_searches_as_released(old, cli)
    assert [(each.name, each.papers) for each in old.names("suni")] == [("Sunitinib", 1)]
    assert old.add(before, triggers=False).unchanged == 3


def test_it_gains_entities_and_keeps_those_of_its_input(old):
    given = {paper.id: [(e.start, e.end, e.type) for e in paper.entities] for paper in old}
    assert old.annotate("general") == 3 and old.summary().unannotated == 0
    for paper in old:
        own = [(e.start, e.end, e.type) for e in paper.entities if e.score is None]
        assert own == given[paper.id] and paper.provenance.name == "general"
    assert [sentence.id for sentence in old.search(entity="imatinib")] == ["note"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="The writers are forked.")
def test_a_kill_at_any_point_of_the_migration_leaves_one_version_or_the_other(old):
    papers = list(old)
    subprocess.run([sys.executable, "-c", KILLED_WRITERS, old.path], check=True)
    versions = []
    for path in old.path.parent.glob("old.db.*.db"):
        library = Library.open(path)
        assert list(library) == papers
        versions.append(version(library))
        assert bool(library.names("suni")) == (versions[-1] == 2)
        assert library.remove("note") == 1 and version(library) == 2
        assert list(library) == papers[:2] and library.names("suni")
    assert versions.count(1) > 15 and 2 in versions


def test_it_gains_relations_when_its_bundled_model_has_become_a_whole_event_model(old):
    with closing(sqlite3.connect(old.path)) as raw, raw:
        raw.execute("UPDATE model SET name = 'general', location = 'general'")
    with pytest.warns(BiosiftWarning, match="its 2 documents are detected again"):
        old.add([Document("new", "TNF induces apoptosis.")])
    whole = [bool(paper.provenance and paper.provenance.events) for paper in old]
    assert whole == [True, True, False, True] and old.summary().has_relations
