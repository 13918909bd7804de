import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.evaluation.matches import sample
from biosift.evaluation.trigger_scores import score_triggers
from biosift.text.document import Document, Trigger


@pytest.fixture
def evaluate(cli):
    def run(*arguments):
        result = cli("evaluate", "triggers", *arguments, "--json")
        assert result.status == 0, result.err
        return json.loads(result.out), result.err

    return run


def figures(found):
    return found["precision"], found["recall"], found["f1"]


def test_span_and_type_must_both_match(evaluate, corpus, predictions):
    found, err = evaluate(corpus, predictions)
    assert figures(found) == pytest.approx((2 / 3, 2 / 4, 4 / 7))
    assert figures(found["by_type"]["Growth"]) == pytest.approx((1, 1 / 2, 2 / 3))
    assert figures(found["by_type"]["Regulation"]) == (0, 0, 0)
    assert found["confusions"] == [{"gold": "Pathway", "predicted": "Regulation", "count": 1}]
    assert err == ""


def test_the_interval_resamples_whole_documents(evaluate, corpus, predictions):
    # Drawing one document twice gives its own recall: 0 of 2, or 2 of 2.
    assert evaluate(corpus, predictions)[0]["intervals"]["recall"] == [0, 1]


def test_calibration_error_weighs_each_tenth_by_its_triggers(evaluate, corpus, predictions):
    expected = (2 * abs(1 - (0.92 + 0.96) / 2) + abs(0 - 0.35)) / 3
    assert evaluate(corpus, predictions)[0]["calibration_error"] == pytest.approx(expected)


def test_standoff_predictions_need_no_text_and_have_no_calibration(evaluate, corpus, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "a.a2").write_bytes(b"T1\tGrowth 13 19\tgrowth\n")
    found, err = evaluate(corpus, folder)
    assert figures(found) == pytest.approx((1, 1 / 4, 2 / 5))
    assert found["calibration_error"] is None
    assert "no prediction for 1 of 2 gold documents, such as b" in err


def test_gold_may_be_json_lines(evaluate, corpus, predictions):
    assert figures(evaluate(predictions, corpus)[0]) == pytest.approx((2 / 4, 2 / 3, 4 / 7))


@pytest.mark.parametrize(
    ("types", "expected", "signed"),
    [
        ("MLEE-19", (2 / 3, 2 / 3, 2 / 3), "mlee19"),
        ("growth, positive regulation,", (1, 2 / 3, 4 / 5), "Growth,Positive_regulation"),
    ],
)
def test_types_limit_both_sides(evaluate, corpus, predictions, types, expected, signed):
    found, _ = evaluate(corpus, predictions, "--types", types)
    assert figures(found) == pytest.approx(expected)
    assert f"|types:{signed}|" in found["signature"]


def test_an_unknown_type_is_refused_with_the_known_ones(cli, corpus, predictions):
    result = cli("evaluate", "triggers", corpus, predictions, "--types", "Grwth")
    assert result.status == 1 and "'Grwth'" in result.err and "Growth, Pathway" in result.err


def test_predictions_for_other_documents_are_refused(cli, corpus, predictions):
    predictions.write_text('{"id": "z", "text": "", "triggers": []}')
    result = cli("evaluate", "triggers", corpus, predictions)
    assert result.status == 1 and "none of its ids, such as z" in result.err


def test_the_paired_test_is_in_the_table_and_the_json(cli, evaluate, corpus, predictions):
    gap = evaluate(corpus, predictions, "--against", corpus)[0]["paired"]["f1"]
    assert (gap["difference"], gap["p_value"]) == pytest.approx((4 / 7 - 1, 1))
    out = cli("evaluate", "triggers", corpus, predictions, "--against", corpus).out
    assert "-0.4286" in out and "test:randomisation" in out


def test_the_signature_follows_the_gold_data_and_not_the_system(evaluate, corpus, predictions):
    before = evaluate(corpus, predictions)[0]["signature"]
    assert evaluate(corpus, corpus)[0]["signature"] == before
    (corpus / "b.a2").write_text("")
    assert evaluate(corpus, predictions)[0]["signature"] != before


MARKS = st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 3), st.sampled_from("XY")))


@given(MARKS, MARKS)
def test_counts_are_those_of_distinct_sets(wanted, offered):
    gold, predicted = (
        [
            Document(
                id,
                "x" * 4,
                triggers=tuple(Trigger(n, n + 1, "x", t) for d, n, t in marks if d == id),
            )
            for id in "ab"
        ]
        for marks in (wanted, offered)
    )
    scores = score_triggers(gold, predicted)
    expected = len({*wanted} & {*offered}), len({*offered}), len({*wanted})
    assert (scores.correct, scores.predicted, scores.gold) == expected
    rows = {each.document.id: each.counts for each in scores.comparisons}
    assert sample(rows).figures()["f1"] == pytest.approx(2 * expected[0] / (sum(expected[1:]) or 1))


def test_mlee_test_has_its_published_numbers_of_triggers(evaluate, shared):
    test = shared / "events" / "mlee" / "test"
    assert evaluate(test, test)[0]["gold"] == 1855
    found, _ = evaluate(test, test, "--types", "mlee19")
    assert (found["gold"], len(found["by_type"]), found["f1"]) == (1809, 19, 1)
