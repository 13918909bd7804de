import json
from dataclasses import replace

import pytest

import biosift
from biosift.errors import InputError
from biosift.formats.readers.standoff import read_corpus


def test_python_gets_what_the_command_prints(cli, corpus, predictions, save, gold, answers):
    submission = save("s.json", *answers.values())
    for arguments in (("triggers", corpus, predictions), ("answers", gold, submission)):
        result = biosift.evaluate(*map(str, arguments))
        assert f"{result}\n" == cli("evaluate", *arguments).out
        printed = json.loads(cli("evaluate", *arguments, "--json").out)
        assert json.loads(json.dumps(result.to_json())) == printed


def test_documents_score_as_their_files_do(corpus, predictions):
    result = biosift.evaluate("triggers", iter(read_corpus(corpus)), biosift.read(predictions))
    assert (result.precision, result.recall, result.by_type["Growth"].gold) == (2 / 3, 1 / 2, 2)
    assert result.signature == biosift.evaluate("triggers", corpus, predictions).signature


@pytest.mark.parametrize("task", ["triggers", "entities", "events", "relations"])
def test_every_layer_has_intervals_and_a_paired_test(annotated, task):
    lines = "A Protein", "B Protein", "E1 Positive_regulation raises Cause=A Theme=B"
    gold = [annotated("A raises B.", *lines, id=str(n)) for n in range(12)]
    half = [*gold[:6], *(annotated("A raises B.", id=each.id) for each in gold[6:])]
    overall = biosift.evaluate(task, gold, half, against=gold).estimates["overall"]
    low, high = overall.intervals["recall"]
    assert 0 < low < overall.figures["recall"] == 1 / 2 < high < 1
    assert overall.paired["recall"].p_value == pytest.approx(2 * 0.5**6, abs=0.015)  # a sign test


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("event", {}, "Choose from triggers, entities, events, relations, answers"),
        ("triggers", {"roles": "Theme"}, "Only events have"),
        ("answers", {"types": "list"}, "always scored by type"),
        ("triggers", {"resamples": 0}, "from 100 to 100,000"),
        ("triggers", {"gold": ["a.txt"]}, "gold: item 1 is a str, not a Document"),
        ("triggers", {"predicted": iter([])}, "predicted: there are no documents"),
        ("answers", {"gold": []}, "Give the paths"),
        ("relations", {}, "no gold relation, so nothing to score"),
    ],
)
def test_a_wrong_argument_is_refused(corpus, task, options, message):
    with pytest.raises(InputError, match=message):
        biosift.evaluate(task, **{"gold": corpus, "predicted": corpus} | options)


def test_repeated_ids_and_another_text_are_refused(annotated):
    gold = annotated("VEGF acts.", "VEGF Protein")
    with pytest.raises(InputError, match="predicted: 2 documents have the id a"):
        biosift.evaluate("entities", [gold], [gold, gold])
    with pytest.raises(InputError, match="the text of a differs"):
        biosift.evaluate(
            "entities", [replace(gold, text="The VEGF acts.")], [annotated("VEGF", "VEGF Protein")]
        )
