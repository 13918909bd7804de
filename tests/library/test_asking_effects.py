"""Questions about effects and names, on invented papers whose relations are given."""

import csv
import json
from dataclasses import replace

import pytest

import biosift
from biosift.library.retrieval import effects
from biosift.names.linker import Linker
from biosift.text.annotations import Entity, Relation
from biosift.text.document import Document
from biosift.text.provenance import Provenance
from biosift.text.sentences import split_sentences

CHEMICALS = ("sunitinib", "Sutent", "imatinib", "Caffeine", "=zorbinib")


def paper(id, text, *relations):
    """Each relation is (agent, effect, target), and may end in its further fields."""
    ids, entities = {}, []
    for name in dict.fromkeys(each for relation in relations for each in relation[:3:2]):
        type = "Simple_chemical" if name in CHEMICALS else "Gene_or_gene_product"
        start, ids[name] = text.index(name), f"T{len(ids) + 1}"
        entities.append(Entity(start, start + len(name), name, type, score=0.9, id=ids[name]))
    document = Document(
        id,
        text,
        sentences=tuple(split_sentences(text)),
        entities=tuple(entities),
        relations=tuple(
            Relation(ids[agent], effect, ids[target], score=0.8, **dict(*more))
            for agent, effect, target, *more in relations
        ),
        provenance=Provenance("given", "0123456789abcdef", events=True),
    )
    return Linker.load()(document)


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    lost, denied = {"perturbation": "loss"}, {"negated": True, "aspect": "Phosphorylation"}
    papers = [
        paper("a", "In mice, sunitinib inhibited STAT3.", ("sunitinib", "decreases", "STAT3")),
        paper("b", "It rained. Sutent blocks STAT3.", ("Sutent", "decreases", "STAT3")),
        paper("c", "We saw imatinib lower STAT3.", ("imatinib", "decreases", "STAT3")),
        paper("d", "SOCS3 represses STAT3.", ("SOCS3", "decreases", "STAT3")),
        paper("e", "Loss of JAK2 reduced STAT3.", ("JAK2", "increases", "STAT3", lost)),
        paper("f", "STAT3 induces MYC.", ("STAT3", "increases", "MYC")),
        paper("g", "Caffeine did not affect AKT1 phosphorylation.",
              ("Caffeine", "regulates", "AKT1", denied)),
        paper("h", "Zebrafish have fins."),
        paper("i", "The miRNAs silence genes in the liver. They are short."),
        paper("j", "And =zorbinib inhibits STAT3.", ("=zorbinib", "decreases", "STAT3")),
        paper("k", "Herceptin is an antibody that is given for breast cancer."),
    ]  # fmt: skip
    with biosift.Library(tmp_path_factory.mktemp("shelf") / "l.db", threads=1) as library:
        library.add(papers)
        yield library


def cited(reply, entry):
    return [(reply.evidence[n].sentence.text, reply.evidence[n].supports) for n in entry.evidence]


def test_a_yes_counts_the_papers_under_every_synonym(shelf):
    reply = shelf.ask("Does sunitinib inhibit STAT3?")
    [entry] = reply.exact
    assert isinstance(reply, biosift.Reply) and reply.basis == "relations"
    assert (entry.text, entry.documents, entry.against) == ("yes", ("a", "b"), 0)
    assert ("Sutent blocks STAT3.", "yes") in cited(reply, entry)


def test_a_knockout_says_the_opposite_of_its_verb(shelf):
    reply = shelf.ask("Does JAK2 reduce STAT3?")
    assert cited(reply, reply.exact[0]) == [("Loss of JAK2 reduced STAT3.", "no")]
    assert reply.exact[0].text == "no" and "JAK2 increases STAT3" in reply.note


def test_a_finding_of_no_effect_is_a_no(shelf):
    assert shelf.ask("Does caffeine affect AKT1 phosphorylation?").exact[0].text == "no"


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Which drugs inhibit STAT3?", ["sunitinib", "=zorbinib", "imatinib"]),
        ("What induces STAT3?", ["JAK2"]),
        ("What does STAT3 induce?", ["MYC"]),
        ("What is the target of Glivec?", ["STAT3"]),
    ],
)
def test_a_list_has_every_name_on_the_asked_side(shelf, question, names):
    reply = shelf.ask(question)
    assert [entry.text for entry in reply.exact] == names
    assert f"found {len(names)} name" in reply.note


def test_a_name_that_no_paper_has_is_named(shelf):
    for name in ("metformin", "quenzaprolimab", "ZQX-417"):
        reply = shelf.ask(f"Is {name} given for breast cancer?")
        assert (reply.answered, reply.missing) == (False, (name,))
        assert reply.message == f"No paper here mentions {name}."
    forced = shelf.ask("Is metformin given for breast cancer?", decline=False)
    assert forced.answered and forced.message is None and "metformin" in forced.note


def test_another_species_is_no_answer_but_is_shown(shelf):
    assert shelf.ask("Does sunitinib inhibit STAT3 in mice?").exact[0].documents == ("a",)
    reply = shelf.ask("Does sunitinib inhibit STAT3 in zebrafish?")
    assert (reply.answered, reply.missing) == (False, ("zebrafish",))
    assert reply.closest[0].sentence.text == "In mice, sunitinib inhibited STAT3."


def test_an_attribute_that_no_paper_gives_is_declined(shelf):
    reply = shelf.ask("What are the adverse effects of imatinib?")
    assert (reply.answered, reply.missing) == (False, ("adverse effects",))


def test_synonyms_get_the_same_answer(shelf):
    first, second = (
        shelf.ask(f"What is the role of {n} in the liver?") for n in ("microRNAs", "miRNAs")
    )
    assert first.answered and replace(first, question="") == replace(second, question="")
    assert shelf.ask("Is trastuzumab an antibody?").exact[0].text == "yes"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "json"])
def test_a_list_is_exported_and_the_export_changes_no_paper(shelf, cli, tmp_path, suffix):
    path = tmp_path / f"found.{suffix}"
    result = cli("ask", "What inhibits STAT3?", "--library", shelf.path, "-o", path)
    assert result.status == 0 and "sunitinib (91%; 2 papers)" in result.out
    if suffix == "csv":
        rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        assert [row["answer"] for row in rows] == ["sunitinib", "'=zorbinib", "SOCS3", "imatinib"]
        assert rows[0]["all_papers"] == "a; b"
    elif suffix == "json":
        assert json.loads(path.read_text()) == shelf.ask("What inhibits STAT3?").to_json()
    (copy := tmp_path / "copy.db").write_bytes(shelf.path.read_bytes())
    cli("index", path, "--library", copy, "--no-triggers")
    assert [each.text for each in biosift.Library(copy)] == [each.text for each in shelf]


def test_the_output_never_replaces_an_input(cli, tmp_path):
    (path := tmp_path / "mine.jsonl").write_text('{"id": "1", "text": "It grew."}\n')
    assert "is an input too" in cli("ask", "Did it grow?", "--in", tmp_path, "-o", path).err
    assert cli("ask", "Did it grow?", "--in", path, "-o", tmp_path / "x.pdf").status == 2


def test_papers_without_relations_are_annotated_when_asked_up_to_a_limit(empty, monkeypatch):
    text = "The mice were fed. Sunitinib inhibits STAT3 phosphorylation."
    empty.add([Document(f"d{n}", f"{text} Day {n}.") for n in range(3)], triggers=False)
    monkeypatch.setattr(effects, "_PAPERS", 2)
    reply = empty.ask("Does sunitinib inhibit STAT3?")
    assert (reply.basis, reply.exact[0].text, reply.exact[0].papers) == ("relations", "yes", 2)
    assert reply.evidence[0].to_json()["start"] == text.index("Sunitinib")
    assert "1 further paper." in reply.note
