import json

import pytest


def test_a_valid_submission_passes_quietly(cli, save, gold, answers):
    result = cli("check", save("s.json", *answers.values()), gold)
    assert (result.status, result.err) == (0, "")
    assert "s.json is valid" in result.out


def test_answers_exactly_at_the_limits_are_valid(cli, save, gold, answers):
    answers["f"]["exact_answer"] = [[str(n)] for n in range(5)]
    answers["l"]["exact_answer"] = [[f"{n:β>100}"] for n in range(100)]
    answers["s"]["ideal_answer"] = "word " * 200
    result = cli("check", save("s.json", *answers.values()), gold)
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize(
    ("id", "key", "value", "message"),
    [
        ("y", "exact_answer", "maybe", 'Give "yes" or "no"'),
        ("y", "exact_answer", [["yes"]], 'Give "yes" or "no"'),
        ("y", "exact_answer", None, '"exact_answer" is missing'),
        ("y", "type", "list", "the question's is yesno"),
        ("f", "exact_answer", [[str(n)] for n in range(6)], "6 factoid entries"),
        ("f", "exact_answer", ["a", "b"], "not nested"),
        ("f", "exact_answer", "a", "not nested"),
        ("f", "exact_answer", [["a"], []], "entry 2 is empty"),
        ("f", "exact_answer", [[46]], "not in quotes"),
        ("f", "exact_answer", {"a": 1}, '"exact_answer" cannot be'),
        ("l", "exact_answer", [[str(n)] for n in range(101)], "101 list entries"),
        ("l", "exact_answer", [["x" * 101]], "entry 1 has 101 characters"),
        ("s", "ideal_answer", "word " * 201, "201 words"),
        ("s", "ideal_answer", ["short", "word " * 201], "201 words"),
    ],
)
def test_a_broken_rule_is_one_error_that_names_the_question(
    cli, save, gold, answers, id, key, value, message
):
    answers[id][key] = value
    result = cli("check", save("s.json", *answers.values()), gold)
    [line] = [line for line in result.err.splitlines() if line.startswith("error")]
    assert result.status == 1 and "is not valid" in result.out
    assert f"({id})" in line and message in line


@pytest.mark.parametrize(
    ("id", "key", "value", "message"),
    [
        ("y", "exact_answer", "Yes", "lower case"),
        ("f", "exact_answer", [], "no exact answer"),
        ("f", "exact_answer", [["a", "b"]], "only its first"),
        ("l", "exact_answer", [["a "]], "not trimmed"),
        ("l", "exact_answer", [["a"], ["A"]], "repeated"),
        ("s", "exact_answer", "yes", "ignored"),
        ("s", "ideal_answer", "", "no ideal answer"),
    ],
)
def test_a_slip_that_breaks_no_rule_is_a_warning(cli, save, gold, answers, id, key, value, message):
    answers[id][key] = value
    result = cli("check", save("s.json", *answers.values()), gold)
    assert result.status == 0
    assert f"question {id}:" in result.err and message in result.err


def test_missing_repeated_and_unknown_questions_are_all_reported(cli, save, gold, answers):
    path = save("s.json", answers["y"], answers["y"], answers["f"], answers["l"], {"id": "x"})
    result = cli("check", path, gold, "--json")
    report = json.loads(result.out)
    assert (result.status, report["valid"]) == (1, False)
    expected = ["(y): answered more than once", "(x): no question has", "question s is missing"]
    assert all(part in error for part, error in zip(expected, report["errors"], strict=True))


def test_ideal_answers_alone_are_valid_with_one_warning(cli, save, gold, answers):
    path = save("s.json", *({"id": id, "ideal_answer": "Text."} for id in answers))
    result = cli("check", path, gold)
    assert result.status == 0
    assert result.err.count("\n") == 1 and "question y, f, l: no exact answer" in result.err


def test_a_test_set_is_no_submission(cli, save, gold, answers):
    result = cli("check", save("s.json", *({"id": id} for id in answers)), gold)
    assert result.status == 1 and "Name the submission first" in result.err


def test_the_wrong_batch_is_one_error(cli, save, gold):
    result = cli("check", save("s.json", {"id": "x", "ideal_answer": "Text."}), gold)
    assert result.status == 1
    assert result.err.count("\n") == 1 and "none of its ids" in result.err


def test_an_empty_submission_is_not_valid(cli, save, gold):
    assert cli("check", save("s.json"), gold).status == 1
