from dataclasses import replace

import pytest

from biosift.text.annotations import Argument, Entity, Event, Trigger
from biosift.text.event_words import event_in_words, mark_words


@pytest.mark.parametrize(
    ("negated", "speculated", "clause", "phrase"),
    [
        (False, False, "decreases", ""),
        (True, False, "does NOT decrease", "LACK OF "),
        (False, True, "MAY decrease", "POSSIBLE "),
        (True, True, "MAY NOT decrease", "POSSIBLE LACK OF "),
    ],
)
def test_negation_and_speculation_stand_in_capitals(denial, negated, speculated, clause, phrase):
    outer, _, binding = (replace(e, negated=negated, speculated=speculated) for e in denial.events)
    assert event_in_words(outer, denial.by_id()) == f"Aspirin {clause} expression of VEGFA"
    assert event_in_words(binding, denial.by_id()) == f"{phrase}binding of TP53 and MDM2"


def test_a_nested_event_keeps_its_own_certainty(denial):
    event = Event(
        "E4", "Positive_regulation", "T3", (Argument("Theme", "E3"), Argument("Dose", "T1"))
    )
    expected = "increase in [POSSIBLE binding of TP53 and MDM2] (Dose: Aspirin)"
    assert event_in_words(event, denial.by_id()) == expected


@pytest.mark.parametrize(
    ("words", "expected"), [("Survival", "survival"), ("survive", "cell death (“survive”)")]
)
def test_a_wide_type_does_not_hide_what_the_text_says(words, expected):
    index = {"T1": Trigger(0, len(words), words, "Cell_death", id="T1")}
    assert event_in_words(Event("E1", "Cell_death", "T1"), index) == expected


def test_a_gap_in_a_mention_is_shown():
    assert mark_words(Entity(5, 16, "IL-2 and -4", "X", fragments=((5, 7), (14, 16)))) == "IL … -4"
