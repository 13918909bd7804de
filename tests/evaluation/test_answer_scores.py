import pytest

from biosift.answers.bioasq.submission import Response
from biosift.answers.question import Question
from biosift.evaluation.answer_scores import score_answers


def score(type, entries, submitted):
    question = Question("q", "Which?", type, entries=entries)
    return score_answers([question], [Response("q", type, submitted)]).figures[type]


def test_yes_and_no_are_found_as_substrings_and_anything_else_is_wrong():
    cases = [(True, "Yes."), (True, "eyes"), (True, "no"), (False, "unknown"), (False, "maybe")]
    gold = [Question(str(n), "Is it?", "yesno", yes=yes) for n, (yes, _) in enumerate(cases)]
    said = [Response(str(n), "yesno", text) for n, (_, text) in enumerate(cases)]
    assert score_answers(gold, said).figures["yesno"] == pytest.approx(
        {"accuracy": 3 / 5, "f1_yes": 2 / 3, "f1_no": 1 / 2, "macro_f1": 7 / 12}
    )


@pytest.mark.parametrize(
    ("submitted", "expected"),
    [
        (("tp53", "x"), (1, 1, 1)),
        (("p53 ", "P53"), (0, 1, 1 / 2)),
        ((*"abcde", "p53"), (0, 1, 1 / 6)),
        ((), (0, 0, 0)),
    ],
    ids=["case is ignored", "nothing is trimmed", "no cut at five", "empty"],
)
def test_factoid_strict_lenient_and_reciprocal_rank(submitted, expected):
    assert tuple(score("factoid", (("p53", "TP53"),), submitted).values()) == expected


def test_a_repeat_or_a_second_synonym_is_a_wrong_list_entry():
    found = score("list", (("a", "alpha"), ("b",), ("c",)), ("A", "a", "alpha", "b"))
    assert found == pytest.approx({"precision": 2 / 4, "recall": 2 / 3, "f1": 4 / 7})
