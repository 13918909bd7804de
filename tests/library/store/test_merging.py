"""Nothing is lost: which records are one paper, and which of their texts stays."""

import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import biosift
from biosift import Document, Entity, Library
from biosift.formats.writers import FORMATS
from biosift.library.indexing import Changes
from biosift.library.store import layout, tables
from biosift.library.store.merging import Merger

TITLE = "Zorbimab starves tumours of their vessels"
WHOLE = (
    "Zorbimab inhibits VEGF in cultured cells. Tumours shrank by 50% in mice and rats. "
    "No animal lost weight. These results support a trial in patients."
)


def add(library, *documents):
    return library.add(documents, triggers=False)


def texts(library):
    return {paper.id: paper.text for paper in library}


@pytest.fixture
def mixed(article, tagged):
    """Papers with each kind of id."""
    return [
        tagged(each)
        for each in (
            article(TITLE, WHOLE, pmid="31000001"),
            article("Heparin", "Heparin binds FGF2. It also induces repair.", doi="10.1000/a_b"),
            Document("my notes", "Quaranol blocks ERK.\nIt induces\napoptosis. =1 binds nothing."),
            Document("my notes", "Another file of that name. Velotinib inhibits JAK2."),
            Document("PMID-77", "A corpus has no titles. Ibuprofen inhibits COX1."),
            Document("2", "A numbered row. Aspirin inhibits COX2."),
        )
    ]


@pytest.mark.filterwarnings("ignore::biosift.BiosiftWarning")
@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"text", "html"}))
def test_exported_sentences_change_nothing_in_any_format_or_order(empty, mixed, tmp_path, format):
    empty.add(mixed)
    before, path = list(empty), tmp_path / "found"
    biosift.write(empty.search(), path, format=format)
    changes = empty.add(biosift.read(path), triggers=False)
    assert list(empty) == before and changes == Changes(unchanged=changes.unchanged)
    with Library.temporary() as other:
        assert other.add(biosift.read(path), triggers=False).added
        other.add(mixed)
        assert sorted(texts(other).values()) == sorted(paper.text for paper in mixed)
        assert other["31000001"].text == mixed[0].text


def test_sentences_that_lost_their_mark_give_way_too(empty, mixed):
    empty.add(mixed)
    before = list(empty)
    bare = [
        Document(f"{each.id.replace('/', '_').replace(' ', '_')}-{number}", each.text)
        for number, each in enumerate(empty.search(), 2)
    ]
    assert add(empty, *bare) == Changes(unchanged=len(bare)) and list(empty) == before
    with Library.temporary() as other:
        add(other, *bare, *mixed)
        assert sorted(texts(other).values()) == sorted(paper.text for paper in mixed)


def test_whole_papers_that_were_exported_merge_with_themselves(empty, mixed):
    empty.add(mixed)
    before = list(empty)
    assert empty.add(before) == Changes(unchanged=6) and list(empty) == before


def test_a_sentence_of_an_earlier_revision_adds_no_fragment(empty, article):
    add(empty, article(TITLE, WHOLE, pmid="7"))
    found = list(empty.search("shrank"))
    add(empty, revised := article(TITLE, WHOLE.replace("50%", "15%"), pmid="7"), *found)
    assert texts(empty) == {"7": revised.text}


@pytest.mark.parametrize("is_one_file", [False, True])
@pytest.mark.parametrize(
    "cut",
    [
        WHOLE[:60],  # within a word
        WHOLE[:60] + "...",
        WHOLE[:-4] + "…",
        WHOLE[:81],  # after a sentence
        WHOLE[:81] + " (ABSTRACT TRUNCATED AT 250 WORDS)",
        "BACKGROUND: " + WHOLE[:81].replace("Tumours", "RESULTS: Tumours"),
        WHOLE[:122].replace("Tumours", "Tumors").upper() + " [truncated]",
        WHOLE[42:],
        WHOLE[:122] + " © 2020 Elsevier Ltd. All rights reserved.",
        WHOLE[:133] + "... Copyright 2020 The Authors.",
        WHOLE[:124] + ".",  # a full stop after half a word
        "Zorbimab inhibits VEGF ... shrank by 50% in mice and rats.",
        "Zorbimab shrank tumours in mice.",
    ],
)
def test_a_cut_off_abstract_never_wins(empty, tmp_path, cut, is_one_file):
    def export(name, title, abstract, journal):
        (tmp_path / name).write_text(
            f"Title,Abstract,DOI,Journal\n{title},{abstract},10.1000/z,{journal}\n", "utf-8"
        )
        return add(empty, *biosift.read(tmp_path / name))

    export("first.csv", TITLE, WHOLE, "")
    changes = export("first.csv" if is_one_file else "second.csv", TITLE.title() + ".", cut, "Gut")
    [paper] = empty
    assert (paper.text, paper.meta["journal"]) == (f"{TITLE}\n{WHOLE}", "Gut")
    assert not changes.replaced


@pytest.mark.parametrize(
    "corrected",
    [
        WHOLE.replace("50%", "5%"),
        WHOLE.replace(" and rats", ""),
        WHOLE.replace("No animal lost weight. ", ""),
        WHOLE.replace(" in patients", ""),
        WHOLE.replace("50%", "5%").removesuffix("."),
        WHOLE + " It has begun.",
        "This abstract was withdrawn.",
    ],
)
def test_a_real_correction_replaces_the_text_and_is_named(empty, article, cli, corrected):
    add(empty, article(TITLE, WHOLE, doi="10.1000/z"))
    table = f"Title,Abstract,DOI\n{TITLE},{corrected},10.1000/z\n"
    result = cli("index", "-", "--no-triggers", "--library", empty.path, stdin=table)
    assert texts(empty) == {"10.1000/z": f"{TITLE}\n{corrected}"}
    assert "Replaced the text of: 10.1000/z." in result.err


def test_a_file_that_its_author_shortened_is_a_revision(empty, tmp_path):
    for text in (WHOLE, WHOLE[:81]):
        (tmp_path / "draft.txt").write_text(text)
        add(empty, *biosift.read(tmp_path / "draft.txt"))
    assert texts(empty) == {"draft": WHOLE[:81]}


def bioc(id, title, abstract):
    passages = [
        {"offset": 0, "infons": {"type": "title"}, "text": title},
        {"offset": len(title) + 1, "infons": {"type": "abstract"}, "text": abstract},
    ]
    return json.dumps({"source": "", "documents": [{"id": id, "passages": passages}]})


@pytest.mark.parametrize("is_one_file", [False, True])
@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", lambda *row: "ID,Title,Abstract\n1234567,{},{}\n".format(*row)),
        ("csv", lambda *row: "ID,Title,Abstract\n1,{},{}\n".format(*row)),
        ("txt", lambda *row: "1|t|{}\n1|a|{}\n\n".format(*row)),
        ("json", lambda *row: bioc("1", *row)),
    ],
)
def test_a_shared_number_joins_only_papers_that_agree(
    empty, tmp_path, suffix, content, is_one_file
):
    def export(name, *row):
        (path := tmp_path / f"{'same' if is_one_file else name}.{suffix}").write_text(content(*row))
        return add(empty, *biosift.read(path))

    assert export("a", "Ants", "Ants dig nests.") == Changes(added=1)
    assert export("b", "Bees", "Bees make honey.") == Changes(added=1)
    assert export("b", "Bees", "Bees make honey.") == Changes(unchanged=1)
    assert export("b", "Bees", "Bees make wax.") == Changes(updated=1)
    assert list(texts(empty).values()) == ["Ants\nAnts dig nests.", "Bees\nBees make wax."]


ANTS, BEES = "Ants dig their nests in sand.", "Bees make honey from clover."


@pytest.mark.parametrize(
    ("headings", "first", "second"),
    [
        ("ID,Title", "1234567,Editorial", "1234567,Editorial"),
        ("ID,Title", "P1,On ants", "P1,About bees"),
        ("Title", "Editorial", "Editorial"),
        ("PMID,Title", "31000001,On ants", "31000001,About bees"),
        ("DOI,Title", "10.1000/m,A long study of ants", "10.1000/m,A long study of bees"),
    ],
)
@pytest.mark.parametrize("second_file", ["a.csv", "b.csv"])
def test_unrelated_texts_both_stay_whatever_else_they_share(
    empty, tmp_path, headings, first, second, second_file
):
    for name, row in (("a.csv", f"{first},{ANTS}"), (second_file, f"{second},{BEES}")):
        (tmp_path / name).write_text(f"{headings},Text\n{row}\n")
        assert add(empty, *biosift.read(tmp_path / name)) == Changes(added=1)
    assert add(empty, *biosift.read(tmp_path / second_file)) == Changes(unchanged=1)
    assert [paper.text.split("\n")[-1] for paper in empty] == [ANTS, BEES]


@pytest.mark.parametrize("key", ["PMID", "DOI"])
def test_a_table_with_a_row_for_each_paragraph_keeps_them_all(empty, tmp_path, key):
    id = {"PMID": "31000001", "DOI": "10.1000/z"}[key]
    rows = [f"{id},{TITLE},{paragraph}" for paragraph in (ANTS, BEES, WHOLE)]
    (path := tmp_path / "paragraphs.csv").write_text("\n".join([f"{key},Title,Text", *rows]))
    assert add(empty, *biosift.read(path)) == Changes(added=3)
    assert add(empty, *biosift.read(path)) == Changes(unchanged=3)


def test_a_table_of_one_papers_sentences_keeps_those_that_are_alike(empty, tmp_path):
    rows = [f"31000001,Zorbimab inhibits VEGF in cultured cells of {x}." for x in ("mice", "rats")]
    (path := tmp_path / "sentences.csv").write_text("\n".join(["PMID,Text", *rows, rows[0]]))
    assert add(empty, *biosift.read(path)) == Changes(added=2, unchanged=1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_note_named_after_a_paper_neither_replaces_it_nor_goes_with_it(
    empty, article, tmp_path, order
):
    (tmp_path / "PMID-7.txt").write_text(ANTS)
    [note], paper = (
        biosift.read(tmp_path / "PMID-7.txt"),
        article(TITLE, WHOLE, pmid="7", journal="Gut"),
    )
    assert add(empty, *[note, paper][::order]) == Changes(added=2)
    add(empty, revised := article("A new title", BEES, pmid="7", journal="Gut"))
    assert texts(empty) == {"PMID-7": ANTS, "7": revised.text}
    add(empty, Document("7", "", deleted=True))
    assert texts(empty) == {"PMID-7": ANTS}


def test_a_stated_pmid_is_taken_from_a_paper_that_only_had_the_number(empty, article):
    add(empty, Document("1234567", "Ants dig nests."), article(TITLE, WHOLE, pmid="1234567"))
    assert add(empty, Document("1234567", "", deleted=True)).deleted == 1
    assert texts(empty) == {"1234567": "Ants dig nests."}


def test_a_guessed_pmid_joins_the_paper_that_it_agrees_with(empty, article):
    add(empty, Document("1234567", WHOLE), paper := article(TITLE, WHOLE, pmid="1234567"))
    assert texts(empty) == {"1234567": paper.text}


def test_the_abstracts_of_a_meeting_share_a_doi_and_all_stay(empty, article):
    posters = [
        article(f"Poster{n} on topic{n}x{n}", f"{n} ants.", doi="10.1000/m") for n in "abcdefghijkl"
    ]
    assert add(empty, *posters) == Changes(added=12)
    assert add(empty, *posters) == Changes(unchanged=12)


def test_rows_that_share_a_title_are_told_apart_by_their_texts(empty, tmp_path, monkeypatch):
    rows = [f"Editorial,Number {n} of this journal looks back on a long year." for n in range(200)]
    (path := tmp_path / "export.csv").write_text("\n".join(["Title,Abstract", *rows]))
    loads, load = [], tables.load
    monkeypatch.setattr(tables, "load", lambda *both: loads.append(1) or load(*both))
    assert add(empty, *biosift.read(path)) == Changes(added=200)
    rows[150:151] = [rows[150].replace("year", "year of change"), "Editorial,Something new."]
    path.write_text("\n".join(["Title,Abstract", *rows]))
    assert add(empty, *biosift.read(path)) == Changes(added=1, updated=1, unchanged=199)
    assert len(loads) < 5 * len(rows)  # and not each row once for every other


def test_a_blank_text_is_not_added(empty, cli, tmp_path):
    assert add(empty, Document("a", ""), Document("b", " \n")) == Changes(empty=2)
    for name, text in (("empty.txt", ""), ("full.txt", "Ants.")):
        (tmp_path / name).write_text(text)
    result = cli("index", *tmp_path.glob("*.txt"), "--no-triggers", "--library", empty.path)
    assert "1 added" in result.err and texts(empty) == {"full": "Ants."}


def test_entities_that_come_later_join_the_stored_annotations(whole, facts):
    given = Entity(23, 30, "Nothing", "Note")
    later = Document("a", facts[0].text, entities=(given,))
    assert [add(whole, later), add(whole, later)] == [Changes(updated=1), Changes(unchanged=1)]
    assert whole["a"].entities == (*facts[0].entities, given)
    assert whole["a"].relations == facts[0].relations


def sentences_of(paper, revision):
    """Papers share no word, and a revision changes the first sentence."""
    topic = ("ant", "bee", "cod", "doe")[paper]
    return [f"{topic}a {topic}b {topic}c {'xyz'[revision]}{topic}."] + [
        " ".join(f"{topic}{line}{word}" for word in "abcde").capitalize() + "." for line in "klmn"
    ]


RECORDS = st.tuples(
    st.integers(0, 3),  # the paper
    st.integers(0, 2),  # its revision
    st.sampled_from(["whole", "whole", "cut", "title", "excerpt", "sentence"]),
    st.sampled_from(["pmid", "doi", "both", "number", "guess", "name"]),
)


@settings(max_examples=200, phases=[Phase.generate])
@given(st.lists(st.lists(RECORDS, min_size=1, max_size=4), max_size=3))
def test_every_text_is_held_or_gave_way_to_a_fuller_one_or_a_revision(runs):
    def document(paper, revision, form, known_by):
        lines, title = sentences_of(paper, revision), f"Title{'pqrs'[paper]} Topic{'pqrs'[paper]}"
        pmid, doi = f"123456{paper}", f"10.1000/{paper}"
        id, meta = {
            "pmid": (pmid, {"pmid": pmid}),
            "doi": (doi, {"doi": doi}),
            "both": (pmid, {"pmid": pmid, "doi": doi}),
            "number": ("1234560", {}),  # which is the first paper's PMID
            "guess": ("1", {"pmid": "1", "pmid_guessed": True}),
            "name": ("paper", {}),
        }[known_by]
        body = " ".join(lines)
        text = {
            "whole": f"{title}\n{body}",
            "cut": f"{title}\n{body[:50]}...",
            "title": title,
        }.get(form, lines[2])
        meta |= {"excerpt": {}} if form == "excerpt" else {}
        return Document(id, text, meta=meta | ({} if form == "sentence" else {"title": title}))

    with closing(sqlite3.connect(":memory:")) as connection:
        layout.bring_up_to_date(connection)
        for run in runs:
            merger = Merger(connection)
            for record in run:
                merger.put(document(*record))
        held = [text for (text,) in connection.execute("SELECT text FROM documents")]
    records = [record for run in runs for record in run]
    for paper, revision, form, known_by in records:
        text = document(paper, revision, form, known_by).text
        revisions = [document(paper, each, form, known_by).text for each in range(3)]
        fuller = [document(paper, each, "whole", known_by).text for each in range(3)]
        if form == "title":
            assert any(text in each for each in held)
        elif form in ("excerpt", "sentence"):
            # A sentence also yields to any record that is known to be its paper.
            title = document(paper, 0, "title", known_by).text
            assert any(text in each or title in each for each in held)
        else:
            assert set(held) & {*revisions, *fuller}
    assert set(held) <= {document(*record).text for record in records}
