import json

import pytest

from biosift.errors import BiosiftWarning, InputError
from biosift.formats.writers import FORMATS, write
from biosift.formats.writers.earlier import is_earlier_output
from biosift.text.document import Document

FILES = [name for name, format in FORMATS.items() if format.kind != "folder"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("format", FORMATS)
def test_a_failed_run_leaves_the_earlier_output_and_nothing_else(tmp_path, article, format):
    def failing():
        yield Document("new", "New text.")
        raise KeyboardInterrupt

    write([article], tmp_path / "out", format)
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write(failing(), tmp_path / "out", format)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_takes_empty_and_odd_documents(tmp_path, marked, format):
    meta = {"title": 7, "year": [], "sections": [1, {"start": "a"}], "relations": 3, "model": "rat"}
    odd = marked("Cells \udc80 grow.", "grow", id="odd", score=float("nan"), **meta)
    write([], tmp_path / "none", format)
    write([Document("empty", ""), odd], tmp_path / "some", format)
    sizes = [
        sum(len(data) for path, data in contents(tmp_path).items() if name in path.parts)
        for name in ("none", "some")
    ]
    assert sizes[0] < sizes[1]


def test_ids_neither_escape_the_folder_nor_overwrite_each_other(tmp_path):
    ids = ["../up", str(tmp_path / "absolute"), "..\\up", "a", "A", "a", "a-2", "NUL", "", "."]
    ids += ["é", "e\u0301", "x" * 300 + "1", "x" * 300 + "2", "10.1/x", "10.1_x", "~$a", "a\0"]
    with pytest.warns(BiosiftWarning, match="repeated or unfit for a file name"):
        write([Document(id, str(n)) for n, id in enumerate(ids)], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    texts = {path.stem: int(path.read_text()) for path in (tmp_path / "out").glob("[!.]*.txt")}
    assert len({stem.lower() for stem in texts}) == len(ids)
    renamed = json.loads((tmp_path / "out" / ".biosift.json").read_bytes())["renamed"]
    assert all(renamed.get(stem, stem) == ids[number] for stem, number in texts.items())


def test_a_rerun_replaces_its_own_folder_but_not_a_curators_corrections(tmp_path, article):
    write([Document("old", "Text.")], tmp_path, "brat")
    write([article], tmp_path, "brat")
    assert not (tmp_path / "old.txt").exists()
    (tmp_path / "12345678.ann").write_text("T1\tGrowth 38 44\tgrowth\n")
    with pytest.raises(InputError, match="edited since"):
        write([article], tmp_path, "brat")
    assert (tmp_path / "12345678.ann").read_text() == "T1\tGrowth 38 44\tgrowth\n"


@pytest.mark.parametrize("name", ["out", "out.gz"])
@pytest.mark.parametrize("format", [name for name in FILES if name != "pubtator"])
def test_an_earlier_output_is_recognised(tmp_path, marked, denial, format, name):
    document = marked("Cells grow.", "grow", model={"name": "cg", "identity": "0"})
    write([document], tmp_path / name, format)
    assert is_earlier_output(tmp_path / name)
    write([denial], tmp_path / name, format)
    assert is_earlier_output(tmp_path / name)


@pytest.mark.parametrize("text", ["Notes.\n", '{"id": "a", "text": "b"}\n', "id,type\n", "PK\3\4"])
def test_a_users_file_is_not_taken_for_an_earlier_output(tmp_path, text):
    (tmp_path / "file").write_text(text)
    assert not is_earlier_output(tmp_path / "file")


def test_a_deletion_is_written_or_else_reported(tmp_path):
    deletion = [Document("7", "", deleted=True)]
    write(deletion, tmp_path / "a.jsonl")
    assert (tmp_path / "a.jsonl").read_text() == '{"id": "7", "deleted": true}\n'
    with pytest.warns(BiosiftWarning, match="deleted PMID was left out"):
        write(deletion, tmp_path / "a.csv")
