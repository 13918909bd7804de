"""Each format is read back by something other than the code that wrote it."""

import gzip
import json
import tempfile
from pathlib import Path

import pytest
from bioc import biocjson, biocxml, brat, pubtator, validate
from hypothesis import example, given
from hypothesis import strategies as st

import biosift
from biosift.formats.writers import write
from biosift.text.document import Document, Trigger

AWKWARD = ["a", "β", " ", "\n", "\r\n", "\r", "\t", "\u200b", "e\u0301", "🧬", "\u2028", "\x85"]
AWKWARD += ["\x0c", "\x00", "\ufeff", "|", "<", "&", '"', ";"]
FILLER = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)
BREAK_INSIDE = Document("d", "T\ngrow\r\nth", triggers=(Trigger(2, 10, "grow\r\nth", "Growth"),))


@st.composite
def documents(draw):
    """Each trigger runs from a "g" to an "h", with anything before, inside and after."""
    text, triggers = draw(FILLER), []
    for _ in range(draw(st.integers(1, 3))):
        word = f"g{draw(FILLER)}h"
        triggers.append(Trigger(len(text), len(text) + len(word), word, "Growth", 0.5))
        text += word + draw(FILLER)
    return Document("d", text, triggers=tuple(triggers))


def spans(document):
    return [(trigger.start, trigger.end) for trigger in document.triggers]


def written(document, format):
    with tempfile.TemporaryDirectory() as folder:
        write([document], Path(folder, "out"), format)
        return Path(folder, "out").read_bytes().decode()


@given(documents())
def test_json_lines_keep_the_text_and_stay_one_line_for_any_reader(document):
    [line] = written(document, "jsonl").splitlines()
    record = json.loads(line)
    assert record["text"] == document.text
    assert [(t["start"], t["end"]) for t in record["triggers"]] == spans(document)


@pytest.mark.parametrize("format", ["standoff", "brat"])
@given(documents())
@example(BREAK_INSIDE)
def test_standoff_offsets_survive_awkward_characters(format, document):
    with tempfile.TemporaryDirectory() as folder:
        write([document], folder, format)
        [back] = biosift.read(folder)
        annotations = Path(folder, "d.ann" if format == "brat" else "d.a2").read_bytes().decode()
    assert spans(back) == spans(document)
    assert all(t.text[0] + t.text[-1] == "gh" for t in back.triggers)
    assert all(line[0] in "TE#" and "\t" in line for line in annotations.splitlines())


@given(documents())
@example(BREAK_INSIDE)
def test_pubtator_offsets_survive_awkward_characters(document):
    title, abstract, *lines, blank = written(document, "pubtator").splitlines()
    text = f"{title.removeprefix('d|t|')} {abstract.removeprefix('d|a|')}"
    rows = [line.split("\t") for line in lines]
    assert [(int(row[1]), int(row[2])) for row in rows] == spans(document)
    assert [text[start:end] for start, end in spans(document)] == [row[3] for row in rows]
    assert blank == ""


@pytest.mark.parametrize(("format", "package"), [("bioc-xml", biocxml), ("bioc-json", biocjson)])
@given(documents())
@example(BREAK_INSIDE)
def test_bioc_offsets_survive_awkward_characters(format, package, document):
    [back] = package.loads(written(document, format)).documents
    found = []
    for passage in back.passages:
        for annotation in passage.annotations:
            [at] = annotation.locations
            assert passage.text[at.offset - passage.offset :][: at.length] == annotation.text
            found.append((at.offset, at.end))
    assert found == spans(document)


@pytest.mark.parametrize(("name", "package"), [("a.xml", biocxml), ("a.json", biocjson)])
def test_the_bioc_package_reads_and_validates_what_we_write(tmp_path, article, name, package):
    write([article, Document("empty", "")], tmp_path / name)
    with (tmp_path / name).open("rb") as file:
        collection = package.load(file)
    validate(collection)
    first, empty = collection.documents
    title, abstract = first.passages
    assert (first.id, first.infons["year"], empty.id) == ("12345678", "2020", "empty")
    assert [a.infons for a in title.annotations[:2]] == [
        {"type": "Gene", "identifier": "NCBI:7040"},
        {"type": "Positive_regulation", "role": "trigger", "score": "0.98"},
    ]
    assert (abstract.offset, abstract.infons["section"]) == (25, "RESULTS")


def test_the_bioc_package_reads_our_pubtator_and_brat(tmp_path, article):
    [back] = pubtator.loads(written(article, "pubtator"))
    assert [(a.text, a.id) for a in back.annotations[:2]] == [
        ("TGF-β", "NCBI:7040"),
        ("induces", "-"),
    ]
    write([article], tmp_path, "brat")
    back = brat.loads_ann((tmp_path / "12345678.ann").read_text("utf-8"))
    words = {entity.id: entity.text for entity in back.entities}
    assert [words[event.trigger_id] for event in back.events] == [
        "induces", "apoptosis", "blocks", "growth",
    ]  # fmt: skip


def test_brat_is_configured_for_every_type_that_it_uses(tmp_path, article):
    write([article], tmp_path, "brat")
    entities, events = (tmp_path / "annotation.conf").read_text("utf-8").split("[events]")
    assert "\nGene\n" in entities
    assert all(f"\n{trigger.type}\t" in events for trigger in article.triggers)


@pytest.mark.parametrize("format", ["jsonl", "brat", "pubtator", "bioc-xml", "bioc-json"])
def test_input_annotations_survive(tmp_path, article, format):
    write([article], tmp_path / "out", format)
    [back] = biosift.read(tmp_path / "out")
    assert back.text == article.text
    assert article.entities[0] in back.entities


def test_pubtator_relations_survive(tmp_path):
    lines = "7|t|Tin hurts.\n7|a|\n7\t0\t3\tTin\tChemical\tD1\n7\tCID\tD1\tD2\n\n"
    (tmp_path / "in.txt").write_text(lines)
    assert written(*biosift.read(tmp_path / "in.txt"), "pubtator") == lines


def test_a_name_that_ends_in_gz_is_compressed(tmp_path, article):
    write([article], tmp_path / "a.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()))["id"] == "12345678"


def test_highlighted_text_names_types_and_cannot_drive_a_terminal(marked):
    document = marked("Cells \x1b[2Jgrow.", "grow", id="a\x1b]0;b")
    assert written(document, "text") == "a\ufffd]0;b (1 trigger)\nCells \ufffd[2J[grow|Growth].\n"


def test_text_says_each_event_under_its_sentence(denial):
    assert written(denial, "text").splitlines()[:6] == [
        "notes (3 events, 1 negated, 1 speculated)",
        "{Aspirin} did not [inhibit|Negative_regulation] {VEGFA} [expression|Gene_expression].",
        "  - NEGATED: Aspirin does NOT decrease expression of VEGFA  (Negative_regulation, 0.93)",
        "  - expression of VEGFA  (Gene_expression, 0.97)",
        "{TP53} may [bind|Binding] {MDM2}.",
        "  - SPECULATED: POSSIBLE binding of TP53 and MDM2  (Binding, 0.40)",
    ]
    assert "  Simple_chemical: Aspirin (mesh:D001241)\n" in written(denial, "text")


def test_a_format_without_fragments_leaves_out_the_words_between_them(tmp_path):
    text = "Lung and liver cells grew."
    cells = biosift.Entity(0, 20, text[:20], "Cell", fragments=((0, 4), (15, 20)))
    growth = biosift.Trigger(21, 25, "grew", "Growth", 0.9)
    document = biosift.Document("a", text, entities=(cells,), triggers=(growth,))
    for name in ("out.pubtator", "out.csv"):
        biosift.write([document], tmp_path / name)
    [back] = biosift.read(tmp_path / "out.pubtator")
    assert [entity.text for entity in back.entities] == ["Lung", "cells", "grew"]
    assert "Lung … cells (Cell)" in (tmp_path / "out.csv").read_text("utf-8")
