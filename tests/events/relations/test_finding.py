from dataclasses import replace

import pytest

import biosift
from biosift.errors import InputError
from biosift.events.relations import with_relations
from biosift.names.linker import Linker
from biosift.text.provenance import Provenance

from .built import Part, built, cell, chemical, down, event, expression, regulation, up

LINKER = Linker.load()


def paper(id, text, *parts, **meta):
    return with_relations(LINKER(built(text, *parts, id=id, meta=meta)), LINKER, paired=False)


def lowers(name, drug="Aspirin", **flags):
    return down("lower", expression(name), cause=chemical(drug), **flags)


PAPERS = [
    paper("1", "We used mice. Aspirin can lower VEGFA expression.", lowers("VEGFA"), year="2019"),
    paper(
        "2",
        "In rats, acetylsalicylic acid can lower VEGF-A expression.",
        lowers("VEGF-A", "acetylsalicylic acid"),
        year=2021,
    ),
    paper("3", "Aspirin did not lower VEGFA expression.", lowers("VEGFA", negated=True)),
    paper("4", "Aspirin may lower VEGFA expression.", lowers("VEGFA", speculated=True)),
    paper("5", "Aspirin raised VEGFA.", up("raised", "VEGFA", cause=chemical("Aspirin"))),
    paper("6", "Aspirin can lower VEGFA expression.", lowers("VEGFA"), retracted=True),
    paper("7", "Aspirin can lower VEGF-C expression.", lowers("VEGF-C")),
    paper("8", "VEGFA binds KDR.", event("Binding", "binds", "VEGFA", theme2="KDR")),
    paper(
        "9",
        "Aspirin blocks VEGFA phosphorylation.",
        down(
            "blocks",
            event("Phosphorylation", "phosphorylation", "VEGFA"),
            cause=chemical("Aspirin"),
        ),
    ),
]


def ids(**wanted):
    return "".join(row.id for row in biosift.relations(PAPERS, **wanted))


def test_a_row_has_the_paper_the_names_and_the_evidence():
    text = "Mice were fed. Knockdown of Flk-1 reduced apoptosis of melanoma cells in the skin."
    dying = event("Cell_death", "apoptosis", cell("melanoma cells"))
    parts = down("reduced", dying, cause=down("Knockdown", "Flk-1")), Part("Organ", "skin")
    sections = [{"start": 15, "end": len(text), "title": "Results"}]
    document = paper("12345678", text, *parts, year="2020 Jan", title="T", sections=sections)
    [row] = biosift.relations([document])
    assert 0 < row.score < 1
    assert row._replace(score=None)._asdict() == {
        "id": "12345678", "section": "Results", "title": "T", "year": 2020, "journal": None,
        "link": "https://pubmed.ncbi.nlm.nih.gov/12345678/", "doi": None, "retracted": False,
        "source": None, "agent": "Flk-1", "agent_name": "KDR", "agent_id": "ncbigene:3791",
        "agent_type": "Gene_or_gene_product", "agent_start": 28, "agent_end": 33,
        "target": "apoptosis", "target_name": "Apoptosis", "target_id": "mesh:D017209",
        "target_type": "Cell_death", "target_start": 42, "target_end": 51,
        "effect": "increases", "stated": "decreases", "perturbation": "loss", "aspect": None,
        "negated": False, "speculated": False, "species": "Mus musculus",
        "context": "melanoma cells", "score": None, "sentence": text[15:],
    }  # fmt: skip
    assert row.spans == ((13, 18), (27, 36))


@pytest.mark.parametrize(
    ("start", "species"),
    [
        ("Mice and rats were fed. In rats,", "Rattus norvegicus"),
        ("Mice and rats were fed. Then", None),
        ("Nothing was fed. Then", None),
    ],
)
def test_the_species_is_the_sentences_or_else_the_papers_only_one(start, species):
    document = paper("1", f"{start} Aspirin can lower KDR expression.", lowers("KDR"))
    assert [row.species for row in biosift.relations([document])] == [species]


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({}, "123456789"),
        ({"target": "VEGFA", "effect": "decreases"}, "123469"),
        ({"target": "VEGF", "effect": "Decrease", "asserted": True}, "12679"),
        ({"target": ["VEGFC", "KDR"]}, "78"),
        ({"agent": "mesh:D001241", "effect": "increases,binds"}, "5"),
        ({"entity": "Flk-1"}, "8"),
        ({"aspect": "phosphorylation"}, "9"),
        ({"aspect": "gene expression", "years": "2020-"}, "2"),
        ({"years": 2019}, "1"),
        ({"species": "mouse"}, "1"),
        ({"species": ["Rattus norvegicus", "ncbitaxon:10090"]}, "12"),
        ({"min_score": 1}, ""),
        ({"agent": "nothing known"}, ""),
    ],
)
def test_a_query_narrows_the_rows(wanted, expected):
    assert ids(**wanted) == expected


def test_a_binding_is_turned_to_fit_the_query():
    [row] = biosift.relations(PAPERS, target="VEGFA", effect="binds")
    assert (row.agent, row.target, row.spans) == ("KDR", "VEGFA", ((12, 15), (0, 5)))


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"effect": "inhibits"}, "no such effect. Choose from increases, decreases"),
        ({"aspect": "phosphorilation"}, "Did you mean Phosphorylation"),
        ({"species": "aspirin"}, "no such species"),
        ({"target": " "}, "is empty"),
        ({"years": "recent"}, "not a year"),
        ({"min_score": 80}, "probability"),
    ],
)
def test_a_wrong_query_is_refused_before_any_work(wanted, message):
    with pytest.raises(InputError, match=message):
        biosift.relations(None, **wanted)


def test_documents_that_no_model_has_read_are_refused():
    unread = biosift.Document("1", "Nothing.")
    with pytest.raises(InputError, match="Extractor"):
        list(biosift.relations([unread]))
    read = replace(unread, provenance=Provenance("general", "0", events=True))
    assert not list(biosift.relations([read]))


def test_a_group_counts_papers_on_each_side_and_keeps_modifications_apart():
    twice = [*PAPERS, PAPERS[0]]
    amount, modified = biosift.relations(twice, target="VEGFA", effect="decreases", group=True)
    assert (amount.agent, amount.effect, amount.target) == ("Aspirin", "decreases", "VEGFA")
    assert (amount.papers_for, amount.papers_against, amount.papers_speculating) == (2, 2, 1)
    assert (amount.ids_for, amount.ids_against) == (("1", "2"), ("3", "5"))
    assert (amount.ids_retracted, amount.disputed, amount.aspect) == (("6",), True, None)
    assert amount.sentence == "Aspirin can lower VEGFA expression."
    assert amount.species == "Mus musculus; Rattus norvegicus"
    assert (modified.aspect, modified.ids_for, modified.disputed) == (
        "Phosphorylation",
        ("9",),
        False,
    )


def test_no_effect_counts_against_either_direction():
    cause = chemical("Aspirin")
    text = "Aspirin had no effect on VEGFA."
    none = paper("0", text, regulation("effect", "VEGFA", cause=cause, negated=True))
    groups = biosift.relations([PAPERS[4], none], group=True)
    assert [(g.effect, g.ids_for, g.ids_against) for g in groups] == [
        ("increases", ("5",), ("0",)),
        ("regulates", (), ("0",)),
    ]


def test_one_paper_does_not_dispute_itself():
    [group] = biosift.relations([PAPERS[0], replace(PAPERS[2], id="1")], group=True)
    assert (group.papers_for, group.papers_against, group.disputed) == (1, 1, False)


def test_a_binding_is_one_group_either_way_round():
    other = paper("0", "KDR binds VEGFA.", event("Binding", "binds", "KDR", theme2="VEGFA"))
    [group] = biosift.relations([PAPERS[7], other], group=True)
    assert group.ids_for == ("8", "0")
