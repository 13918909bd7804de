"""Edges, frames and assembly, on scores that are written out."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from biosift import Document, Entity, Trigger
from biosift.events import frames
from biosift.events.assembly import UNFITTED, annotated
from biosift.events.candidates import Candidates, Verdict
from biosift.events.edges import readings
from biosift.events.frames import Frame, Member
from biosift.events.schema import Schema
from biosift.formats.references import check_references

SCHEMA = Schema(
    entity_types=["Protein", "Cell"],
    event_types=["Up", "Binding"],
    arguments={"Up": {"Cause": ["Protein"], "Theme": ["Protein", "Up", "Binding"]},
               "Binding": {"Theme": ["Protein"]}},
    signatures={"Up": [["Theme"], ["Cause", "Theme"]], "Binding": [["Theme"], ["Theme", "Theme"]]},
    pairs={},
    sites=[],
)  # fmt: skip
PROTEIN, CELL, UP, BINDING = range(4)
WORDS = "A and B raise binding of C".split()
MARKS = [
    Entity(0, 1, "A", "Protein", score=1.0),
    Entity(6, 7, "B", "Protein", score=1.0),
    Entity(25, 26, "C", "Protein", score=0.5),
    Trigger(8, 13, "raise", "Up", 1.0),
    Trigger(14, 21, "binding", "Binding", 1.0),
]
A, B, C, RAISE, BIND = range(5)


def verdict(trigger, chance, *arguments, negated=0.0):
    members = tuple(Member(1, role, node, 1.0) for role, node in arguments)
    return Verdict(Frame(trigger, members), chance, negated, 0.0)


def assembled(*verdicts, doubtful=(), marks=MARKS):
    candidates = Candidates(marks, frozenset(doubtful), verdicts, ())
    return annotated(Document("d", " ".join(WORDS)), [candidates], UNFITTED["events"])[0]


def spelt(document):
    index = document.by_id()

    def words(id):
        each = index[id]
        if isinstance(each, Entity):
            return each.text
        inner = ", ".join(f"{a.role}: {words(a.to)}" for a in each.arguments)
        return f"{'not ' * each.negated}{each.type}({inner})"

    return {words(event.id): event.score for event in document.events}


def test_one_trigger_gives_an_event_for_each_cause_and_each_nested_event():
    document = assembled(
        verdict(BIND, 0.9, ("Theme", C)),
        verdict(RAISE, 0.8, ("Cause", A), ("Theme", BIND), negated=0.9),
        verdict(RAISE, 1.0, ("Cause", B), ("Theme", BIND)),
    )
    assert spelt(document) == {
        "Binding(Theme: C)": 0.45,
        "not Up(Cause: A, Theme: Binding(Theme: C))": 0.36,
        "Up(Cause: B, Theme: Binding(Theme: C))": 0.45,
    }


def test_an_event_does_not_come_again_with_an_argument_fewer():
    document = assembled(
        verdict(BIND, 0.6, ("Theme", A)), verdict(BIND, 0.7, ("Theme", A), ("Theme", B))
    )
    assert spelt(document) == {"Binding(Theme: A, Theme2: B)": 0.7}


def test_an_event_falls_with_the_one_inside_it():
    document = assembled(verdict(BIND, 0.2, ("Theme", A)), verdict(RAISE, 1.0, ("Theme", BIND)))
    assert document.events == ()


def test_a_doubtful_trigger_stays_only_with_an_event():
    document = assembled(verdict(BIND, 0.9, ("Theme", A)), doubtful=[RAISE, BIND])
    assert [(each.id, each.text) for each in document.triggers] == [("T4", "binding")]


@given(
    st.lists(st.tuples(st.integers(3, 7), st.integers(0, 7), st.integers(0, 7), st.floats(0.3, 1)))
)
def test_any_frames_give_valid_links_and_no_cycle(rows):
    marks = [*MARKS, *(Trigger(n, n + 1, " ".join(WORDS)[n], "Up", 1.0) for n in (2, 3, 4))]
    verdicts = (verdict(t, p, ("Cause", a), ("Theme", b)) for t, a, b, p in rows)
    document = assembled(*verdicts, marks=marks)
    check_references(document)
    ids = [each.id for each in document.annotations()]
    assert len(set(ids)) == len(ids)


def edges_of(nodes, lengths):
    found = readings(np.array(nodes).reshape(-1, 3), lengths, SCHEMA)
    return {tuple(edge) for reading in found for edge in reading.edges.tolist()}


def test_edges_stay_within_a_sentence_and_the_schema():
    nodes = [(0, 0, PROTEIN), (1, 1, UP), (2, 2, BINDING), (3, 3, CELL), (4, 4, PROTEIN)]
    assert edges_of(nodes, [4, 1]) == {(1, 0), (1, 2), (2, 0)}


def test_a_crowded_sentence_has_a_bounded_number_of_edges_for_each_trigger():
    nodes = [(n, n, PROTEIN) for n in range(300)] + [(150, 150, BINDING)]
    others = sorted(other for _, other in edges_of(nodes, [300]))
    assert others == list(range(130, 170))


@given(st.data(), st.lists(st.integers(1, 130), min_size=1, max_size=3))
def test_a_reading_points_at_the_words_of_its_nodes(data, lengths):
    nodes = [
        (
            first := data.draw(st.integers(start, end - 1)),
            data.draw(st.integers(first, end - 1)),
            type,
        )
        for start, end in pairwise(np.cumsum([0, *lengths]).tolist())
        for type in data.draw(st.lists(st.integers(0, 3), max_size=5))
    ]
    for reading in readings(np.array(nodes).reshape(-1, 3), lengths, SCHEMA):
        words = reading.inputs["context"][:, :, 0]
        rows = [*reading.inputs["anchors"], *reading.inputs["edges"][: len(reading.edges), :4]]
        for row, node, first, last in rows:
            assert words[row, first] == nodes[node][0] <= words[row, last] <= nodes[node][1]


def test_frames_are_the_sets_of_likely_edges_that_the_schema_has_seen():
    nodes = np.array([(0, 0, PROTEIN), (2, 2, PROTEIN), (4, 4, PROTEIN), (3, 3, UP)])
    chances = np.zeros((3, len(SCHEMA.outcomes)), dtype=np.float32)
    cause, theme = map(SCHEMA.outcomes.index, ("Cause", "Theme"))
    chances[0, cause], chances[1, cause], chances[2, [cause, theme]] = 0.9, 0.01, 0.5
    edges = np.array([(3, 0), (3, 1), (3, 2)])
    proposed, _ = frames.propose(nodes, np.array([3]), edges, chances, SCHEMA)
    assert [set(frame.arguments) for frame in proposed] == [
        {("Theme", 2)},
        {("Cause", 0), ("Theme", 2)},
    ]


def test_a_given_type_is_found_under_another_corpus_name():
    assert SCHEMA.entity_number("Gene", "p53") == PROTEIN
    assert SCHEMA.entity_number("CellLine", "HeLa") == CELL
    assert SCHEMA.entity_number("Species", "mouse") is None
