"""Folders, stdin, --text, the closing count, and files that are not documents."""

import gzip
import io
import os
import sys
from pathlib import Path

import pytest
import typer

from biosift.answers.bioasq.questions import read_questions
from biosift.cli.inputs import InputOptions, finish
from biosift.errors import BiosiftWarning, InputError
from biosift.jobs.inputs import Inputs


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Cells grow.")


def ids(inputs):
    return [document.id for document in inputs.documents()]


def test_plain_text_is_not_normalised(load):
    text = " Cafe\u0301\u200b \U0001d6fc\r\n\tbinds.\n"
    result = load(text.encode("utf-8-sig"), "my.notes.txt")
    assert (result.ids, result.texts) == (["my.notes"], [text])


def test_a_folder_is_read_without_litter_or_the_runs_own_output(tmp_path):
    fill(tmp_path, "b.txt", "a/c.txt", ".hidden", ".git/d.txt", "~$e.xlsx", "Thumbs.db")
    fill(tmp_path, "out.jsonl", "brat/f.txt", "library.db-wal")
    outputs = [tmp_path / "a" / ".." / "out.jsonl", tmp_path / "brat", tmp_path / "library.db"]
    assert ids(Inputs(paths=[tmp_path, tmp_path / "b.txt"], exclude=outputs)) == ["c", "b"]


def test_a_file_that_stdout_is_redirected_to_is_not_read(tmp_path, monkeypatch):
    fill(tmp_path, "a.txt")
    with (tmp_path / "out.jsonl").open("w") as output:
        monkeypatch.setattr(sys, "stdout", output)
        assert Inputs(paths=[tmp_path]).files == [tmp_path / "a.txt"]


def test_wildcards_that_the_shell_left_are_expanded(tmp_path):
    fill(tmp_path, "a.txt", "b.txt", "c.md")
    assert ids(Inputs(paths=[tmp_path / "*.txt"])) == ["a", "b"]


def test_a_bad_file_among_others_is_skipped_and_the_status_is_3(tmp_path, capsys):
    fill(tmp_path, "b.txt", "again/b.txt")
    (tmp_path / "a.txt").write_bytes(b"caf\xe9")
    inputs = Inputs(paths=[tmp_path], texts=["Typed."])
    with pytest.warns(BiosiftWarning, match=r"a\.txt.*`encoding="):
        assert ids(inputs) == ["text", "b", "b"]
    with pytest.raises(typer.Exit) as stop:
        finish(inputs.tally)
    assert stop.value.exit_code == 3
    count = "3 records read, 0 without an abstract, 1 repeated, 1 skipped.\n"
    assert capsys.readouterr().err == count


def test_a_locked_subfolder_is_named_and_the_rest_are_read(tmp_path, read_all, monkeypatch):
    def listed(folder, real=os.listdir):  # permissions do not stop root, as which CI may run
        if Path(folder).name == "locked":
            raise PermissionError
        return real(folder)

    fill(tmp_path, "locked/a.txt", "z.txt")
    monkeypatch.setattr(os, "listdir", listed)
    result = read_all(tmp_path)
    assert (result.ids, result.tally.skipped) == (["z"], 1)
    assert "locked: it cannot be read" in result.said


def test_a_flood_of_bad_records_is_counted_but_not_all_named(load):
    result = load('{"text": "a"}\n' + "{}\n" * 10_500)
    assert (result.texts, result.tally.skipped) == (["a"], 10_500)
    assert result.said.count("\n") == 10_000
    assert result.said.endswith("only counted")


def test_with_no_usable_record_the_error_gives_the_first_cause(load):
    with pytest.raises(InputError, match=r'export\.txt, line 1: record a has no "text"'):
        load('{"id": "a"}\n{"id": "b"}\n')


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "export.txt is empty"),
        ("\ufeff \r\n", "export.txt is empty"),
        ("<PubmedArticleSet/>", "export.txt holds no pubmed-xml record"),
        ("FN Clarivate Analytics Web of Science\nVR 1.0\nEF", "holds no wos-text record"),
        ("Title,Abstract,Year,Notes\n", "no record under its headings 'Title', 'Abstract', 'Year'"),
    ],
)
def test_an_input_that_gives_no_record_gets_a_warning(load, content, said):
    result = load(content)
    assert (result.documents, result.tally.read) == ([], 0)
    assert said in result.said


def test_questions_may_be_gzipped_up_to_a_limit(tmp_path):
    content = gzip.compress(b'{"questions": [{"id": "a", "body": "Why?", "type": "summary"}]}')
    (file := tmp_path / "questions.json.gz").write_bytes(content)
    assert [question.body for question in read_questions(file)] == ["Why?"]
    file.write_bytes(content + gzip.compress(b" " * 10**6) * 3_000)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_questions(file)


def test_a_pipe_is_the_input_when_none_is_named(monkeypatch):
    piped = io.BufferedReader(io.BytesIO(b'{"id": "a", "text": "Cells grow."}\n'))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert ids(InputOptions().open()) == ["a"]


@pytest.mark.parametrize(
    ("name", "fix"),
    [("absent.txt", "Check the path"), ("31452104", "`pmid="), ("p53 binds to DNA", "`text=")],
)
def test_a_missing_input_is_refused_before_any_is_read(name, fix):
    with pytest.raises(InputError, match=fix):
        Inputs(paths=[Path(__file__), name]).documents()


@pytest.mark.parametrize("options", [{"format": "docx"}, {"encoding": "klingon"}])
def test_an_unknown_format_or_encoding_is_wrong_usage(options):
    with pytest.raises(typer.BadParameter, match=next(iter(options.values()))):
        InputOptions(texts=["x"], **options).open()


@pytest.mark.parametrize(
    ("content", "fix"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"),
        (b"PK\x03\x04\x14\x00word/document.xml", "Word document"),
        (b"PK\x03\x04\x14\x00papers/a.pdf", "unpack it"),
        (b"\x89PNG\r\n", "picture"),
        ("RT Journal Article\nID 1\nT1 On p53\n", "RefWorks.*RIS"),
        ("Record #1 of 2\nID: CN-01\nTI: On p53\n", "Cochrane.*RIS"),
        ("RECORD 1\nTITLE\n  On p53\n", "Embase.*RIS"),
        ("<1>\nUI  - 5\nTI  - On p53\n", "Ovid.*RIS"),
        ("%0 Journal Article\n%T On p53\n", "EndNote.*RIS"),
        ("31452104\r\n31452105\r\n", "`pmid="),
        ("1: Lee A. On p53. Eye. 2020;1:2.\nPMID: 31452104.\n", "`pmid="),
        ('{"questions": [{"body": "Why?"}]}', "biosift answer"),
        ('[{"id": 1, "text": "a"}]', "on each line"),
    ],
)
def test_a_file_that_is_not_read_gets_its_own_advice(load, content, fix):
    with pytest.raises(InputError, match=fix):
        load(content)


def test_from_text_overrides_the_content(load):
    assert load("31452104\n31452105\n", format="TXT").texts == ["31452104\n31452105\n"]
