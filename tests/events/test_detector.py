from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import biosift
from biosift.errors import InputError
from biosift.events.windows import Packer
from biosift.runtime.folder import ModelFolder
from biosift.runtime.model import Model, prepare
from biosift.text.sentences import split_sentences

SENTENCE = "VEGF induces angiogenesis."
ODD = ["\r\n", "\u200b", "e\u0301", "\U0001f9ec", "[SEP]", "\x00", " ", ". ", "-", "\ud800", "İ"]
TEXTS = st.lists(st.sampled_from([*ODD, SENTENCE, "inhibits", "ACGT" * 40]), max_size=30).map(
    "".join
)


@pytest.fixture(scope="module")
def detector():
    return biosift.TriggerDetector.load(threads=2)


@pytest.fixture(scope="module")
def vocabulary():
    return Model(prepare(ModelFolder.open("cg"))).vocabulary


def test_the_default_model_finds_and_types_triggers(detector):
    assert [(each.start, each.end, each.type) for each in detector(SENTENCE).triggers] == [
        (5, 12, "Positive_regulation"),
        (13, 25, "Blood_vessel_development"),
    ]


def test_a_span_can_have_two_types():
    text = "We observed overexpression of IL-2 in activated T cells."
    triggers = biosift.TriggerDetector.load("genia")(text).triggers
    types = {each.type for each in triggers if each.text == "overexpression"}
    assert types == {"Gene_expression", "Positive_regulation"}


@given(TEXTS)
def test_offsets_index_the_unaltered_text(detector, text):
    document = detector(text)
    assert document.text == text
    for trigger in document.triggers:
        assert text[trigger.start : trigger.end] == trigger.text != ""
        assert any(
            start <= trigger.start and trigger.end <= end for start, end in document.sentences
        )
        assert 0 <= trigger.score <= 1


@given(TEXTS, st.integers(32, 60), st.booleans())
def test_windows_fit_and_tag_each_word_once_on_its_first_piece(vocabulary, text, room, pack):
    layout = Packer(vocabulary, 4, room, pack, {}).lay_out(text, split_sentences(text))
    tagged = [part.window.ids[at] for part in layout.parts for at in part.positions]
    assert tagged == [vocabulary.word(text[start:end])[0] for start, end in layout.words]
    assert all(len(part.window.ids) <= 3 + 4 + room for part in layout.parts)
    assert all(a[1] <= b[0] for a, b in pairwise(layout.words))
    assert sum(layout.lengths) == len(layout.words)


@pytest.mark.parametrize("filler", ["The samples were stored. ", "and the other samples "])
def test_a_trigger_far_past_the_encoders_limit_is_found(detector, filler):
    text = filler * 950 + SENTENCE
    assert detector(text).triggers[-1].start == len(text) - len("angiogenesis.")


def test_a_result_depends_on_neither_its_neighbours_nor_the_threads(detector):
    texts = [SENTENCE, "Loss of p53 promotes tumor growth and metastasis. " * 9, "", "Binding"] * 3
    alone = biosift.TriggerDetector.load(threads=1)
    assert [each.triggers for each in detector.pipe(texts)] == [alone(t).triggers for t in texts]


def test_min_score_drops_the_doubtful(detector):
    text = "Changes in levels were associated with the response, and affected its formation."
    triggers = detector(SENTENCE + " " + text).triggers
    cut = max(each.score for each in triggers)
    kept = biosift.TriggerDetector.load(min_score=cut)(SENTENCE + " " + text).triggers
    assert kept == tuple(each for each in triggers if each.score == cut) != triggers


def test_documents_before_a_fault_in_the_stream_still_arrive(detector):
    stream = detector.pipe([SENTENCE, SENTENCE, 3])
    assert [next(stream).id, next(stream).id] == ["1", "2"]
    with pytest.raises(InputError, match="Item 3"):
        next(stream)
