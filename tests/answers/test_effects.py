"""Answers counted from relations, which are written out here."""

import pytest

from biosift.answers.answer import ExactAnswer
from biosift.answers.effects import names_found, yes_or_no
from biosift.answers.kinds import linked_entries
from biosift.answers.wording import effect_question
from biosift.formats.relation_rows import RelationRow
from biosift.names.linker import Linker

GENE, CHEMICAL = "Gene_or_gene_product", "Simple_chemical"


def row(id, effect, agent="A1", **changes):
    values = dict.fromkeys(RelationRow._fields) | {"id": id, "effect": effect, "score": 0.8}
    values |= {"agent": agent, "agent_type": GENE, "target": "B1", "target_type": GENE}
    return RelationRow(**values | changes)


@pytest.mark.parametrize(
    ("verb", "found", "expected"),
    [
        ("inhibit", row("1", "decreases"), "yes"),
        ("inhibit", row("1", "increases"), "no"),
        ("inhibit", row("1", "decreases", negated=True), "no"),
        ("inhibit", row("1", "regulates", negated=True), "no"),
        ("inhibit", row("1", "increases", negated=True), None),
        ("inhibit", row("1", "regulates"), None),
        ("inhibit", row("1", "binds"), None),
        ("inhibit", row("1", "decreases", speculated=True), None),
        ("inhibit", row("1", "decreases", retracted=True), None),
        ("affect", row("1", "increases"), "yes"),
        ("affect", row("1", "regulates", negated=True), "no"),
        ("bind", row("1", "binds"), "yes"),
        ("bind", row("1", "regulates", negated=True), None),
    ],
)
def test_what_one_row_says(verb, found, expected):
    case = yes_or_no(effect_question(f"Does A1 {verb} B1?"), [found])
    assert (case and case.text) == expected


def test_a_change_in_another_aspect_is_no_answer():
    asked = effect_question("Does A1 inhibit B1 phosphorylation?")
    assert yes_or_no(asked, [row("1", "decreases", aspect="Gene_expression")]) is None
    assert yes_or_no(asked, [row("1", "decreases", aspect="Phosphorylation")]).text == "yes"


def test_each_paper_votes_once_and_dissent_lowers_the_confidence():
    asked = effect_question("Does A1 inhibit B1?")
    agreeing = [row("1", "increases"), row("2", "increases")]
    case = yes_or_no(asked, [*agreeing, *[row("3", "decreases")] * 5])
    assert (case.text, len(case.pro), len(case.contra)) == ("no", 2, 1)
    assert case.confidence < yes_or_no(asked, agreeing).confidence < 1
    assert yes_or_no(asked, [row("1", "increases"), row("2", "decreases")]) is None


def test_a_list_pools_synonyms_ranks_by_papers_and_keeps_to_the_kind():
    imatinib = {"agent_id": "mesh:D000068877", "agent_type": CHEMICAL}
    rows = [
        row("1", "decreases", "zorbinib", agent_type=CHEMICAL, score=0.9),
        row("2", "decreases", "imatinib", **imatinib),
        row("3", "decreases", "Glivec", **imatinib),
        row("4", "decreases", "PTEN", score=0.7),
        row("5", "decreases", "inhibitors", agent_type=CHEMICAL),
        row("6", "increases", "caffeine", agent_type=CHEMICAL),
    ]

    def names(question):
        cases = names_found(effect_question(question), rows, Linker.load())
        return [(case.text, len(case.pro)) for case in cases]

    assert names("Which drugs inhibit B1?") == [("imatinib", 2), ("zorbinib", 1)]
    assert names("What inhibits B1?") == [("imatinib", 2), ("zorbinib", 1), ("PTEN", 1)]


@pytest.mark.parametrize(
    ("question", "texts", "kept"),
    [
        ("Which drug treats it?", ["TP53", "imatinib", "Glivec", "zorbinib"], [1, 3]),
        ("Which gene is it?", ["imatinib", "TP53", "p53", "ZORB9"], [1, 3]),
        ("Which receptor is it?", ["CGRP receptor", "imatinib"], [0]),
    ],
)
def test_entries_are_of_the_asked_kind_and_each_thing_once(question, texts, kept):
    entries = linked_entries(question, [ExactAnswer(text, 0.5) for text in texts], Linker.load())
    assert [entry.text for entry, _ in entries] == [texts[n] for n in kept]
