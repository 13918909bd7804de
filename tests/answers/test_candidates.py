"""What happens between a network's outputs and an answer, with the outputs written out."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.answers.answer import ExactAnswer
from biosift.answers.models import ideal, spans, yesno
from biosift.answers.models.mentions import AnswerSpan, find_mentions
from biosift.answers.models.passages import Pair, chunks, sentences
from biosift.answers.question import Question, Snippet
from biosift.runtime.vocabulary import Pieces, Window
from biosift.text.abbreviations import definitions


def question(*texts, type="summary", body="What is it?"):
    return Question("q", body, type, tuple(Snippet(text, f"d{n}") for n, text in enumerate(texts)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It grew.RESULTS: It shrank.", ["It grew.", "It shrank."]),
        ("<b>BACKGROUND AND AIMS</b> It grew.", ["It grew."]),
        ("<b>METHODS</b>: It grew.", ["It grew."]),
        ("CONCLUSIONS/SIGNIFICANCE: It grew.", ["It grew."]),
        ("Conclusion: It grew.", ["It grew."]),
        ("CONCLUSIONS The cell grew.", ["The cell grew."]),
        ("DECKO: a tool.", ["DECKO: a tool."]),
        ("Results were good.", ["Results were good."]),
        ("It grew. It  grew!", ["It grew."]),
    ],
)
def test_sentences_lose_headings_and_repeats(text, expected):
    assert [each.text for each in sentences(question(text))] == expected


@given(st.lists(st.text("aB .\n:<b>é\U0001f9ec", max_size=700), max_size=3))
def test_a_passage_is_a_slice_of_its_snippet(texts):
    for passage in sentences(question(*texts)) + chunks(question(*texts)):
        assert texts[passage.snippet][passage.start :].startswith(passage.text)


def summary(texts, scores, length, **settings):
    asked = question(*texts)
    candidates = ideal.ScoredSentences(asked, sentences(asked), np.array(scores))
    return candidates.answer(ideal.UNFITTED | settings, length)


def test_the_top_sentences_skip_a_redundant_one():
    texts = [
        "Aspirin blocks COX in platelets.",
        "Aspirin blocks COX in platelets too.",
        "It is old",
    ]
    assert summary(texts, [0.3, 0.4, 0.1], 1).text == texts[1]
    assert summary(texts, [0.3, 0.4, 0.1], 2).text == f"{texts[1]} {texts[2]}"


@pytest.mark.parametrize(("bias", "count"), [(-3, 1), (0, 2)])
def test_auto_adds_a_sentence_only_where_it_should_raise_the_f1(bias, count):
    found = summary(["Cells grow.", "Genes mutate."], [0.4, 0.3], "auto", extension={"bias": bias})
    assert len(found.evidence) == count


def test_auto_adds_no_sentence_that_the_network_finds_off_topic():
    found = summary(["Cells grow.", "It rained."], [0.4, 0.02], "auto", extension={"bias": 0})
    assert found.text == "Cells grow."


@pytest.mark.parametrize(("confidence", "best"), [(0.1, 0), (0.9, 1)])
def test_a_sentence_gains_from_holding_a_confident_exact_answer(confidence, best):
    texts = ["It blocks COX10.", "It blocks COX-1."]
    asked = question(*texts, type="factoid")
    exact = [ExactAnswer("cox1", confidence)]
    candidates = ideal.ScoredSentences(asked, sentences(asked), np.array([0.4, 0.3]), exact)
    settings = {"ranking": {"score": 5.0, "holds factoid": 1.0}}
    assert candidates.answer(settings, 1).text == texts[best]


@pytest.mark.parametrize("feature", [{"place": -2.0}, {"first snippet": 2.0}])
@pytest.mark.parametrize(("ordered", "best"), [(True, "It grew."), (False, "It shrank.")])
def test_an_early_sentence_gains_only_if_the_order_means_something(feature, ordered, best):
    asked = replace(question("It grew.", "It shrank."), ordered=ordered)
    candidates = ideal.ScoredSentences(asked, sentences(asked), np.array([0.3, 0.4]))
    assert candidates.answer({"ranking": {"score": 5.0} | feature}, 1).text == best


def test_an_ideal_answer_keeps_to_200_words():
    texts = [" ".join(f"{letter}{n}" for n in range(90)) + "." for letter in "ABC"]
    assert len(summary(texts, [0.3, 0.2, 0.1], 3).text.split()) == 180
    assert len(summary([" ".join(texts).replace(".", "")], [0.3], 1).text.split()) == 200


def test_a_yes_no_answer_pools_votes_and_shows_both_sides():
    asked = question("It works.", "It fails.", "It failed again.", type="yesno")
    [answer] = yesno.Votes(asked, chunks(asked), np.array([1.0, -2, -5])).answer(yesno.UNFITTED)
    assert (answer.text, answer.confidence) == ("no", round(1 / (1 + np.exp(-2)), 4))
    sides = [(each.supports, each.document) for each in answer.evidence]
    assert sides == [("no", "d2"), ("no", "d1"), ("yes", "d0")]


def mentions(text, first, last):
    """The proposals when the network points at words `first` to `last`."""
    offsets = [match.span() for match in re.finditer(r"\w{1,6}|\S", text)]
    output = np.full((len(offsets) + 1, 3), -20.0, dtype=np.float32)
    output[first + 1, 0] = output[last + 1, 1] = 20
    window = Window(np.zeros(len(output), int), np.zeros(len(output), int), 1)
    pair = Pair(0, window, Pieces(range(len(offsets)), offsets))
    return {text[slice(*each.span)] for each in find_mentions(text, pair, output)}


def test_a_coordination_is_split():
    assert mentions("binds the TNF, IL-2 and p53.", 1, 9) == {
        "TNF, IL-2 and p53", "TNF", "IL-2", "p53",
    }  # fmt: skip


def test_an_unbalanced_bracket_or_half_a_word_is_no_answer():
    assert mentions("a factor (TNF) here", 1, 3) == {"factor", "TNF"}
    assert mentions("imatinib", 0, 0) == set()


def pooled(type, body, text, weights):
    asked = question(text, text + " Again.", type=type, body=body)
    found = [
        AnswerSpan(n % 2, (at := text.index(name), at + len(name)), weight, 0.0, 0.0, 0.0)
        for n, (name, weight) in enumerate(weights)
    ]
    answer = spans.MentionPool(asked, chunks(asked), found).answer(spans.UNFITTED)
    return [each.text for each in answer]


def test_near_duplicates_pool_their_votes_and_the_questions_own_words_are_dropped():
    weights = [("IL-2", 0.3), ("il2", 0.2), ("TNF", 0.4), ("aspirin", 0.9)]
    found = pooled("factoid", "What does aspirin block?", "IL-2 il2 TNF aspirin.", weights)
    assert found == ["IL-2", "TNF"]


def test_a_list_has_one_form_of_each_entry_and_the_stated_count():
    text = "Tumour necrosis factor (TNF), p53 and MYC."
    weights = [("Tumour necrosis factor", 0.9), ("TNF", 0.8), ("p53", 0.7), ("MYC", 0.6)]
    assert pooled("list", "Which genes?", text, weights) == ["Tumour necrosis factor", "p53", "MYC"]
    assert pooled("list", "Name two genes.", text, weights) == ["Tumour necrosis factor", "p53"]


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("List 3 symptoms of gout.", 3),
        ("Which are the five stages?", 5),
        ("Which drugs treat type 2 diabetes?", None),
        ("What is the triad of Alport syndrome?", 3),
    ],
)
def test_a_stated_count_is_read(body, count):
    assert spans.stated_count(body) == count


def test_abbreviations_are_joined_to_their_long_forms():
    text = "In chronic myeloid leukemia (CML), as in mice (n = 4) and in the lung (KRAS)."
    assert list(definitions(text)) == [("CML", "chronic myeloid leukemia")]


def test_a_passage_that_does_not_say_casts_no_vote():
    asked = question("We asked if it works.", "It fails.", type="yesno")
    votes = yesno.Votes(asked, chunks(asked), np.array([9.0, -1]), np.array([-3.0, 2]))
    [answer] = votes.answer(yesno.UNFITTED)
    assert (answer.text, answer.confidence) == ("no", round(1 / (1 + np.exp(-1)), 4))
    assert [each.text for each in answer.evidence] == ["It fails."]


def test_with_no_vote_the_answer_is_a_guess_with_no_evidence():
    asked = question("We asked if it works.", type="yesno")
    [answer] = yesno.Votes(asked, chunks(asked), np.array([9.0]), np.array([-3.0])).answer(
        yesno.UNFITTED
    )
    assert (answer.text, answer.evidence) == ("yes", ()) and 0.5 < answer.confidence < 0.55


@pytest.mark.parametrize(
    ("best", "expected"),
    [
        ("This resulted in death.", "Cells grew."),
        ("However, they died.", "Cells grew."),
        ("These results show that IL-2 kills.", "These results show that IL-2 kills."),
        ("Furthermore, mice died (3).", "Mice died."),
        ("However, p53 rose [4, 5] in 9 (45) of them.", "p53 rose in 9 (45) of them."),
        ("Ca(2+) and IC(50) fell (n = 3).", "Ca(2+) and IC(50) fell (n = 3)."),
    ],
)
def test_a_summary_of_search_results_stands_on_its_own(best, expected):
    asked = replace(question(best, "Cells grew."), ordered=False)
    candidates = ideal.ScoredSentences(asked, sentences(asked), np.array([0.5, 0.3]))
    assert candidates.answer(ideal.UNFITTED, 1).text == expected


def test_a_fragment_is_no_entry():
    texts = ["or 1", "receptor of", "2", "the", "vitamin A", "OR1A1"]
    kept = [text for text in texts if not spans.is_fragment(text, "What does it bind?")]
    assert kept == ["vitamin A", "OR1A1"]
    assert not spans.is_fragment("2", "How many exons has it?")
