import cProfile
import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.errors import BiosiftWarning, InputError
from biosift.formats.writers import FORMATS
from biosift.library.library import Library
from biosift.library.retrieval.search import excerpt
from biosift.library.store.terms import stems, words
from biosift.text.document import Document, Entity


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


WORDS = "angiogenesis angiogenic antiangiogenic regulation regulates phosphorylated therapy IL-10"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("angiogen*", "angiogenesis angiogenic"),
        ("*angiogenic", "angiogenic antiangiogenic"),
        ("*giogenes*", "angiogenesis"),
        ("regulat*", "regulation regulates"),
        ("regulati*", "regulation"),
        ("phosphory*", "phosphorylated"),
        ("(THERAPY*)", "therapy"),
        ("IL-1*", "IL-10"),
        ("angiog", ""),
    ],
)
def test_a_star_lets_a_word_go_on(empty, query, expected):
    empty.add([Document(word, f"Of {word} we know.") for word in WORDS.split()], triggers=False)
    found = empty.search(query)
    assert ids(empty, query) == [paper.id for paper in empty.papers(query)] == expected.split()
    assert [each.text[slice(*found.matches(each)[0])] for each in found] == expected.split()


def test_every_beginning_of_a_word_finds_it_whatever_its_stem(empty):
    text = (
        "generalizations relational sensitivity hopefulness dying studies agreed oscillators "
        "adjustable dependency formalities electricity controlling analogously biology sized"
    )
    empty.add([Document("a", text)], triggers=False)
    starts = [word[:end] for word in text.split() for end in range(1, len(word) + 1)]
    assert [start for start in starts if not empty.search(f"{start}*")] == []


def test_results_have_a_total_pages_and_the_places_of_their_matches(library):
    found, everything = library.search(), list(library.search())
    assert len(found) == len(everything) == 14 and len(library.search(limit=3)) == 3
    for at in (0, 4, -1, slice(2, 5), slice(12, 99), slice(-3, None), slice(None, None, 2)):
        assert found[at] == everything[at]
    with pytest.raises(IndexError):
        found[14]
    assert len(library.search("VEGF", documents=True)) == 2
    [sentence] = found = library.search("nf-kappaB block il2")
    assert [sentence.text[slice(*span)] for span in found.matches(sentence)] == [
        "IL-2",
        "blocks",
        "NF-κB",
    ]


def test_a_year_says_how_many_undated_papers_it_hides(whole, cli):
    result = cli("search", "heparin", "--year", "2019", "--library", whole.path)
    assert "--year hides 1 paper that has no year" in result.err
    assert "hides" not in cli("search", "Zorbin", "--year", "2019", "--library", whole.path).err


def test_an_entity_is_found_under_every_name(whole):
    found = whole.search(entity="vascular endothelial growth factor A")
    named = [each.text[slice(*found.matches(each)[0])] for each in found]
    assert named == ["VEGF", "VPF", "VPF", "VPF"]
    assert ids(whole, entity=["VEGFA", "Avastin"]) == ["a", "b"]
    assert ids(whole, entity="VEGFA", min_score=0.5) == ["a", "b"]
    assert ids(whole, entity="zorbins") == ["a"]


def test_an_unknown_entity_gets_the_nearest_names(whole, cli):
    result = cli("search", "--entity", "Avastim", "--library", whole.path)
    assert not result.out and "The nearest names are: Avastin." in result.err


def test_predicted_entities_and_events_come_only_when_asked_for(whole, cli):
    def record(*arguments):
        return json.loads(cli("search", "Zorbin", *arguments, "--library", whole.path).out)

    assert record().keys() == {"id", "text", "sentences", "meta", "triggers"}
    named = record("--entity", "heparin", "--type", "Binding")
    assert [each["text"] for each in named["entities"]] == ["Zorbin", "heparin"]
    assert "events" not in named and "events" not in named["meta"]["model"]
    full = record("--events")
    assert [(e["start"], e["id"]) for e in full["entities"]] == [(0, "T7"), (13, "T9")]
    assert [(r["agent"], r["target"]) for r in full["relations"]] == [("T7", "T9")]
    assert len(full["events"]) == 1


def test_a_least_score_applies_to_types_and_to_what_is_written(whole):
    assert ids(whole, types="Binding") == ["a", "c"]
    assert ids(whole, types="Binding", min_score=0.5) == ["a"]
    [paper] = whole.search("VPF heparin", events=True, min_score=0.5, documents=True)
    assert not any(paper.annotations()) and paper.provenance.narrowed == {"min_score": 0.5}


@pytest.mark.parametrize("events", [False, True])
def test_an_excerpt_of_a_paper_has_what_a_search_would_give(whole, events):
    [found] = whole.search("Zorbin", events=events)
    cut = excerpt(whole["a"], **found.meta["excerpt"], events=events)
    assert (list(cut.annotations()), cut.provenance) == (
        list(found.annotations()),
        found.provenance,
    )


def test_the_work_on_a_paper_with_many_sections_and_entities_grows_linearly(tmp_path):
    def calls(count):
        starts = range(0, 12 * count, 12)
        sections = [{"title": f"At {at}", "start": at, "end": at + 11} for at in starts]
        entities = tuple(Entity(at, at + 4, "VEGF", "Gene") for at in starts)
        library = Library(tmp_path / f"{count}.db")
        paper = Document(
            "a", "VEGF binds. " * count, meta={"sections": sections}, entities=entities
        )
        library.add([paper], triggers=False)
        with cProfile.Profile() as profile:
            *_, last = library.search("binds")
        assert last.meta["sections"] == [{"title": f"At {starts[-1]}", "start": 0, "end": 11}]
        assert last.entities == (Entity(0, 4, "VEGF", "Gene"),)
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(400) < 5 * calls(100)
