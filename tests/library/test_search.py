import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.errors import BiosiftWarning, InputError
from biosift.formats.writers import FORMATS
from biosift.library.library import Library
from biosift.library.store.terms import stems, words
from biosift.text.document import Document


def ids(library, query="", **filters):
    return [sentence.id for sentence in library.search(query, **filters)]


def test_words_and_a_type_find_the_sentence_with_only_that_type(library, cli):
    result = cli("search", "vegf", "--type", "negative regulation", "--library", library.path)
    [record] = map(json.loads, result.out.splitlines())
    assert (record["id"], record["text"]) == ("102", "Zorbimab inhibits VEGF and binds heparin.")
    assert [(t["start"], t["end"], t["text"]) for t in record["triggers"]] == [(9, 17, "inhibits")]
    assert record["meta"]["excerpt"] == {"start": 12, "end": 53}
    assert "1 sentence found" in result.err


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('IL-2 (p<0.05) "NF-κB" OR', ["103"]),
        ("VEGF OR heparin", []),
        ("VEGF NOT heparin", []),
        ("words:VEGF", []),
        ("'; DROP TABLE documents; --", []),
        ("VEGF healing", []),  # one paper, but two sentences
        ("il2 nf-kappaB", ["103"]),
        ("IL\u20112", ["103"]),  # and not IL-21
        ("inhibition", ["102", "104"]),
        ("zo\u00adrbímab™", ["102"]),
    ],
)
def test_a_query_is_words_and_never_syntax(library, query, expected):
    assert ids(library, query) == expected


@pytest.mark.parametrize(
    ("years", "expected"),
    [("2019", ["102"]), ("2019-2021", ["102", "103"]), ("2022-", ["104"]), ("-2019", ["102"])],
)
def test_years_include_both_ends(library, years, expected):
    assert ids(library, types=["Negative_regulation"], years=years) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--year", "2021-2019"], "not a year"),
        (["--year", "last"], "not a year"),
        (["--type", "Bindng"], "Binding"),
        (["()"], "no letters"),
        (["x" * 1001], "limit"),
    ],
)
def test_a_bad_search_is_wrong_usage(library, cli, arguments, cause):
    result = cli("search", *arguments, "--library", library.path)
    assert result.status == 2 and cause in result.err and not result.out


def test_a_search_by_type_says_which_documents_it_cannot_see(library, papers):
    library.add([Document("plain", "Heparin binds it.")], triggers=False)
    with pytest.warns(BiosiftWarning, match="1 of the 6 documents"):
        assert ids(library, types=["Binding"]) == ["102"]
    with Library.temporary() as plain:
        plain.add(papers, triggers=False)
        with pytest.raises(InputError, match="holds no triggers"):
            plain.search(types=["Binding"])


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_takes_the_sentences(library, cli, tmp_path, format):
    path = tmp_path / "found"
    assert cli("search", "VEGF", "--library", library.path, "--to", format, "-o", path).status == 0
    if format == "xlsx":
        import openpyxl

        written = str(list(openpyxl.load_workbook(io.BytesIO(path.read_bytes())).active.values))
    else:
        files = path.glob("*.txt") if path.is_dir() else [path]
        written = "".join(file.read_text(encoding="utf-8") for file in files)
    assert "VEGF in wounds" in written and "heparin" in written and "Healing" not in written


def test_a_sentence_with_no_trigger_has_a_row(library, cli):
    out = cli("search", "healing", "--library", library.path, "--to", "csv").out
    [row] = csv.DictReader(out.splitlines())
    assert (row["sentence"], row["section"], row["type"]) == (
        "Healing took nine days.",
        "Abstract",
        "",
    )


def test_the_library_cannot_be_the_output(library, cli):
    result = cli("search", "--library", library.path, "--to", "csv", "-o", library.path)
    assert result.status == 1 and library.summary().documents == 5


@given(st.text(max_size=40))
def test_any_sentence_is_found_by_its_own_text_at_its_own_offsets(text):
    with Library.temporary() as library:
        library.add([Document("a", text)], triggers=False)
        for sentence in list(library.search()):
            place = sentence.meta["excerpt"]
            assert text[place["start"] : place["end"]] == sentence.text
            assert not words(sentence.text) or sentence in library.search(sentence.text)


@given(st.text(max_size=200))
def test_each_word_is_one_token_of_the_index(text):
    found = stems([*words(text), "running", "ponies"])
    assert (found["running"], found["ponies"]) == ("run", "poni")
    assert found.keys() >= set(words(text))
