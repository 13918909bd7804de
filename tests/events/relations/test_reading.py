from dataclasses import replace

import pytest

from biosift.events.relations import from_events, unturned
from biosift.text.annotations import Argument

from .built import (
    built,
    cell,
    chemical,
    down,
    event,
    expression,
    gene,
    planned,
    regulation,
    told,
    up,
)

CASES = [
    ("A inhibits B.", down("inhibits", "B", cause="A"), {"A decreases B"}),
    ("B was inhibited.", down("inhibited", "B"), set()),
    (
        "A did not inhibit B expression.",
        down("inhibit", expression("B"), cause="A", negated=True),
        {"A decreases B (Gene_expression, negated)"},
    ),
    (
        "A may prevent the loss of B.",
        down("prevent", down("loss", "B"), cause="A", speculated=True),
        {"A increases B (speculated)"},
    ),
    (
        "A blocks the regulation of B.",
        down("blocks", regulation("regulation", "B"), cause="A"),
        {"A regulates B"},
    ),
    (
        "Y blocked A-induced B.",
        down("blocked", up("induced", "B", cause="A"), cause="Y"),
        {"Y decreases B", "A increases B"},
    ),
    (
        "Y did not block A-induced B.",
        down("block", up("induced", "B", cause="A"), cause="Y", negated=True),
        {"Y decreases B (negated)", "A increases B"},
    ),
    (
        "A induces apoptosis of melanoma cells.",
        up("induces", event("Cell_death", "apoptosis", cell("melanoma cells")), cause="A"),
        {"A increases apoptosis"},
    ),
    (
        "A promotes B degradation.",
        up("promotes", event("Protein_catabolism", "degradation", "B"), cause="A"),
        {"A decreases B (Catabolism)"},
    ),
    (
        "A prevents B inactivation.",
        down("prevents", event("Inactivation", "inactivation", "B"), cause="A"),
        {"A increases B (Inactivation)"},
    ),
    (
        "A inactivates B.",
        event("Inactivation", "inactivates", "B", cause="A"),
        {"A decreases B (Activation)"},
    ),
    (
        "A phosphorylates B.",
        event("Phosphorylation", "phosphorylates", "B", cause="A"),
        {"A increases B (Phosphorylation)"},
    ),
    (
        "A catalyses methylation of B.",
        event("Catalysis", "catalyses", event("Methylation", "methylation", "B"), cause="A"),
        {"A increases B (Methylation)"},
    ),
    (
        "A blocks B signalling.",
        down("blocks", event("Pathway", "signalling", participant="B"), cause="A"),
        {"A decreases B (Pathway)"},
    ),
    ("A blocks signalling.", down("blocks", event("Pathway", "signalling"), cause="A"), set()),
    (
        "B binds heparin.",
        event("Binding", "binds", "B", theme2=chemical("heparin")),
        {"heparin binds B"},
    ),
    (
        "Knockdown of A reduced B.",
        down("reduced", "B", cause=down("Knockdown", "A")),
        {"A increases B (loss)"},
    ),
    (
        "Knockdown of A reduced B.",
        down("reduced", "B", cause=planned("Knockdown", "A")),
        {"A increases B (loss)"},
    ),
    (
        "Loss of A slowed B degradation.",
        down("slowed", event("Catabolism", "degradation", "B"), cause=down("Loss", "A")),
        {"A decreases B (Catabolism, loss)"},
    ),
    (
        "A overexpression reduced B.",
        down("reduced", "B", cause=event("Gene_expression", "overexpression", "A")),
        {"A decreases B (gain)"},
    ),
    (
        "Treatment of cells with A reduced B.",
        down("reduced", "B", cause=planned("Treatment", cell("cells"), instrument="A")),
        {"A decreases B"},
    ),
    (
        "Treatment of cells reduced B.",
        down("reduced", "B", cause=planned("Treatment", cell("cells"))),
        set(),
    ),
    (
        "Transfection with A siRNA reduced B.",
        down("reduced", "B", cause=planned("Transfection", instrument="A")),
        {"A increases B (loss)"},
    ),
    (
        "Mutation of A reduced B.",
        down("reduced", "B", cause=event("Mutation", "Mutation", "A")),
        {"A regulates B"},
    ),
    (
        "Deletion of A reduced B.",
        down("reduced", "B", cause=event("Mutation", "Deletion", "A")),
        {"A increases B (loss)"},
    ),
    (
        "Phosphorylation of A reduced B.",
        down("reduced", "B", cause=event("Phosphorylation", "Phosphorylation", "A")),
        {"A regulates B"},
    ),
    (
        "Y raises B by inhibiting A.",
        up("raises", "B", cause=down("inhibiting", "A", cause="Y")),
        {"Y increases B", "Y decreases A", "A decreases B (loss)"},
    ),
    (
        "Angiogenesis promotes metastasis.",
        up(
            "promotes",
            event("Metastasis", "metastasis"),
            cause=event("Blood_vessel_development", "Angiogenesis"),
        ),
        {"Angiogenesis increases metastasis"},
    ),
]


@pytest.mark.parametrize(("text", "events", "expected"), CASES, ids=[case[0] for case in CASES])
def test_events_give_their_relations(text, events, expected):
    document = built(text, events)
    assert told(document, from_events(document)) == expected


@pytest.mark.parametrize(
    ("agent", "effect", "perturbation"),
    [
        ("An anti-A antibody", "increases", "loss"),
        ("An antibody against A", "increases", "loss"),
        ("The A inhibitor", "increases", "loss"),
        ("A selective A receptor antagonist", "increases", "loss"),
        ("A deficiency", "increases", "loss"),
        ("A(-/-) marrow", "increases", "loss"),
        ("Dominant-negative A", "increases", "loss"),
        ("Loss-of-function mutations in A", "increases", "loss"),
        ("Silencing endogenous A", "increases", "loss"),
        ("The A agonist", "decreases", "gain"),
        ("Exogenous A", "decreases", "gain"),
        ("Mutant A", "regulates", None),
        ("The inhibitor A", "decreases", None),
        ("The tumour suppressor A", "decreases", None),
        ("A inhibition of C", "decreases", None),
    ],
)
def test_the_words_around_an_agent_tell_its_perturbation(agent, effect, perturbation):
    head, _, tail = agent.rpartition("A")
    text = f"{head}KDR{tail} reduced B."
    [relation] = from_events(built(text, down("reduced", "B", cause=gene("KDR"))))
    assert (relation.effect, relation.stated) == (effect, "decreases")
    assert relation.perturbation == perturbation
    assert unturned(relation) in ("decreases", "regulates")


def test_a_relation_is_as_sure_as_its_weakest_event_and_comes_once():
    inner = expression("B", score=0.7)
    events = [up("induces", inner, cause="A", score=score) for score in (0.6, 0.9)]
    [relation] = from_events(built("A induces B expression.", *events))
    assert (relation.score, relation.event) == (0.7, "E4")


def test_events_that_contain_each_other_give_nothing():
    document = built("A blocks the rise of B.", down("blocks", up("rise", "B"), cause="A"))
    inner, outer = document.events
    inner = replace(inner, arguments=(Argument("Theme", outer.id),))
    assert from_events(replace(document, events=(inner, outer))) == ()
