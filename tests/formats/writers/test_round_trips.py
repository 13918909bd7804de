"""Every layer of annotations survives each format that is meant to carry it."""

import json
import re
import warnings
from dataclasses import replace

import pytest
from bioc import biocjson, biocxml, brat, validate

import biosift
from biosift.formats.record import to_record
from biosift.text.annotations import Argument, Entity, Event, Link, Trigger
from biosift.text.document import Document
from biosift.text.provenance import Provenance

WHOLE = ["jsonl", "standoff", "brat", "bioc-xml", "bioc-json"]
CORPORA = [f"events/{name}/train" for name in ("cg", "epi", "ge09", "ge11", "mlee", "pc")]
CORPORA += ["relations/chemprot/train", "relations/drugprot/train"]


def layers(document):
    """Return a document's text and annotations, in an order that no format changes."""
    record = to_record(document)
    keys = ("entities", "triggers", "events", "relations", "links")
    return document.text, [sorted(map(json.dumps, record.get(key, ()))) for key in keys]


def through(format, documents, folder):
    biosift.write(documents, folder / format, format)
    return sorted(biosift.read(folder / format), key=lambda document: document.id)


def lines(*files):
    """Return standoff lines without what is free: a modifier's id, and an Equiv's order.

    A trigger that is listed twice, as a few are, counts once.
    """
    rows = [line.split() for file in files for line in file.read_text("utf-8").splitlines() if line]
    triggers = {row[1].partition(":")[2] for row in rows if row[0][0] == "E"}
    spans = {row[0]: tuple(row[1:]) for row in rows if row[0] in triggers}
    found = set()
    for id, *rest in rows:
        if id == "*":
            found |= {("Equiv", a, b) for a in rest[1:] for b in rest[1:]}
        elif id[0] == "E":
            type, _, trigger = rest[0].partition(":")
            found.add((id, type, spans[trigger], *rest[1:]))
        elif id not in triggers:
            found.add(tuple(rest) if id[0] in "AM" else (id, *rest))
    return found


@pytest.mark.parametrize("format", WHOLE)
def test_every_layer_comes_back(tmp_path, random_document, format):
    provenance = Provenance("general", "0", events=True)
    documents = [replace(random_document(seed), provenance=provenance) for seed in range(10, 50)]
    again = through(format, documents, tmp_path)
    assert list(map(layers, again)) == list(map(layers, documents))


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_corpus_keeps_every_line_through_all_the_formats(tmp_path, shared, corpus):
    def files(folder, stem):
        return [file for end in ("a1", "a2", "ann") if (file := folder / f"{stem}.{end}").exists()]

    folder = shared / corpus
    texts = sorted(folder.glob("*.txt"))
    rare = re.compile(rb"\d;\d|Equiv( T\d+){4}|\tfrag ")
    odd = [
        t
        for t in texts[:300]
        if any(rare.search(file.read_bytes()) for file in files(folder, t.stem))
    ]
    documents = list(biosift.read(*texts[:4], *odd[:4]))
    for format in WHOLE:
        documents = through(format, documents, tmp_path)
    through("standoff", documents, tmp_path)
    assert len(documents) >= 4
    for document in documents:
        original, written = (files(each, document.id) for each in (folder, tmp_path / "standoff"))
        assert lines(*written) == lines(*original)


@pytest.mark.parametrize("format", ["jsonl", "bioc-xml", "bioc-json"])
def test_provenance_comes_back(tmp_path, denial, format):
    [again] = through(format, [denial], tmp_path)
    assert (again.provenance, again.sentences) == (denial.provenance, denial.sentences)


@pytest.mark.parametrize(("name", "package"), [("a.xml", biocxml), ("a.json", biocjson)])
def test_the_bioc_package_validates_our_events(tmp_path, denial, random_document, name, package):
    biosift.write([denial, random_document(3)], tmp_path / name)
    collection = package.loads((tmp_path / name).read_text("utf-8"))
    validate(collection)
    event = collection.documents[0].relations[0]
    assert (event.infons["type"], event.infons["negated"]) == ("Negative_regulation", "true")
    nodes = [(node.role, node.refid) for node in event.nodes]
    assert nodes == [("trigger", "T3"), ("Cause", "T1"), ("Theme", "E2")]


def test_the_bioc_package_reads_our_brat_events(tmp_path, denial):
    biosift.write([denial], tmp_path, "brat")
    back = brat.loads_ann((tmp_path / "notes.ann").read_text("utf-8"))
    assert back.events[0].arguments == {"Cause": "T1", "Theme": "E2"}
    assert "A1\tNegation E1\nA2\tSpeculation E3\n" in (tmp_path / "notes.ann").read_text("utf-8")
    assert "\nNegation\tArg:<EVENT>\n" in (tmp_path / "annotation.conf").read_text("utf-8")


def test_given_entities_make_a_shared_task_submission(tmp_path):
    themes = Argument("Theme", "T9"), Argument("Theme", "T4"), Argument("Site", "T1")
    document = Document(
        "d",
        "A binds B promoter in hypoxia",
        entities=(
            Entity(0, 1, "A", "Protein", "ncbigene:1", id="T9", equivalents=("T4",)),
            Entity(8, 9, "B", "Protein", id="T4", equivalents=("T9",)),
            Entity(10, 18, "promoter", "Entity", score=0.5, id="T1", site=True),
            Entity(22, 29, "hypoxia", "Condition", score=1.0, id="T2"),
        ),
        triggers=(
            Trigger(2, 7, "binds", "Binding", 0.9, "T3"),
            Trigger(19, 21, "in", "X", 0.2, "T5"),
        ),
        events=(Event("E1", "Binding", "T3", themes, negated=True, score=0.8),),
        provenance=Provenance("genia", "0", events=True, given_entities=True),
    )
    biosift.write([document], tmp_path, "standoff")
    assert (tmp_path / "d.a1").read_text() == "T9\tProtein 0 1\tA\nT4\tProtein 8 9\tB\n"
    assert (tmp_path / "d.a2").read_text() == (
        "T1\tEntity 10 18\tpromoter\nT3\tBinding 2 7\tbinds\n"
        "E1\tBinding:T3 Theme:T9 Theme2:T4 Site:T1\nM1\tNegation E1\n"
    )


@pytest.mark.parametrize("provenance", [None, Provenance("cg", "0")], ids=["gold", "triggers"])
def test_other_tools_ids_become_standoff_ids(tmp_path, provenance):
    entities = Entity(0, 1, "A", "Drug", id="a b"), Entity(2, 3, "B", "Gene", id="E7")
    link = Link("CPR4", (Argument("Arg1", "E7"), Argument("Arg2", "a b")))
    document = Document("d", "A B", entities=entities, links=(link,), provenance=provenance)
    biosift.write([document], tmp_path, "brat")
    expected = "T1\tDrug 0 1\tA\nT2\tGene 2 3\tB\nR1\tCPR4 Arg1:T2 Arg2:T1\n"
    assert (tmp_path / "d.ann").read_text() == expected


def test_a_curators_deletion_takes_its_relation_with_it(tmp_path, denial):
    biosift.write([denial], tmp_path, "brat")
    file = tmp_path / "notes.ann"
    file.write_text(re.sub(r"(?m)^(T6|E3|A2)\t.*\n", "", file.read_text("utf-8")), "utf-8")
    [again] = biosift.read(tmp_path)
    assert again.relations == denial.relations[:1]


@pytest.mark.parametrize("format", ["jsonl", "bioc-xml", "bioc-json", "standoff", "brat"])
def test_an_excerpt_reads_back_as_one_under_its_papers_id(tmp_path, format):
    places = [{"start": 10, "end": 14}, {"start": 20, "end": 24}]
    found = [Document("7~2", "Yes.", meta={"pmid": "7", "excerpt": place}) for place in places]
    found.append(Document("whole", "No."))
    with warnings.catch_warnings(action="ignore"):  # a folder has one file of each name
        again = through(format, found, tmp_path)
    assert [each.id for each in again] == ["7~2", "7~2", "whole"]
    assert all(place in [each.meta.get("excerpt") for each in again[:2]] for place in places)
    assert "excerpt" not in again[2].meta


def test_pubtator_carries_the_identifiers_of_entities_and_processes(tmp_path, denial):
    trigger = replace(denial.triggers[1], identifier="mesh:D015870")
    biosift.write([replace(denial, triggers=(trigger,), events=())], tmp_path / "a.pubtator")
    written = (tmp_path / "a.pubtator").read_text()
    assert "\tVEGFA\tGene_or_gene_product\tncbigene:7422\n" in written
    assert "\texpression\tGene_expression\tmesh:D015870\n" in written
