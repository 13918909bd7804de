import json

import pytest


@pytest.fixture
def evaluate(cli):
    def run(*arguments):
        result = cli("evaluate", "answers", *arguments, "--json")
        assert result.status == 0, result.err
        return json.loads(result.out), result.err

    return run


@pytest.mark.parametrize("name", ["9B4_edge_cases.json", "5B5_exact.json", "4B4_ideal.json"])
def test_the_official_figures_are_reproduced(evaluate, shared, name):
    folder = shared / "bioasq" / "submissions"
    official = json.loads((folder / "official_scores.json").read_bytes())[name]
    found, _ = evaluate(folder.parent / official["gold"], folder / name)
    assert found["gold"] == official.pop("gold")
    for group, figures in official.items():
        assert found[group] == pytest.approx(figures, abs=0.001)
        for measure, (low, high) in found["intervals"][group].items():
            assert low <= found[group][measure] <= high


def test_a_small_submission_scores_as_worked_out(evaluate, save, gold, answers):
    found, err = evaluate(gold, save("s.json", *answers.values()))
    assert found["factoid"] == {"strict": 0, "lenient": 1, "mrr": 0.5}
    assert found["list"] == pytest.approx({"precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5})
    assert found["ideal"]["su4_f1"] == 0.5
    assert found["intervals"]["factoid"] == {}  # one question
    assert err == ""


def test_the_table_shows_the_figures_and_the_signature(cli, save, gold, answers):
    out = cli("evaluate", "answers", gold, save("s.json", *answers.values())).out
    assert ["MRR", "0.5000"] in [line.split() for line in out.splitlines()]
    assert "Signature: task:answers|" in out


def test_gold_may_be_split_over_files_or_a_folder(evaluate, save, gold, gold_questions, answers):
    parts = save("gold/a.json", *gold_questions[2:]), save("gold/b.json", *gold_questions[:2])
    submission = save("s.json", *answers.values())
    whole, _ = evaluate(gold, submission)
    for given in (parts, [parts[0].parent]):
        assert evaluate(*given, submission)[0] | {"gold": "gold.json"} == whole


def test_an_omitted_question_is_left_out_with_a_warning(evaluate, save, gold, answers):
    whole, _ = evaluate(gold, save("s.json", *answers.values()))
    found, err = evaluate(gold, save("s.json", answers["y"], answers["s"], {"id": "x"}))
    assert found["ideal"]["su4_f1"] == 1 and found["omitted"] == ["f", "l"]
    assert "2 questions, such as f: omitted" in err and "x: not in the gold data" in err
    assert found["signature"] != whole["signature"]


def test_the_paired_test_gives_the_gap_between_two_systems(evaluate, save):
    asked = {"type": "yesno", "body": "Is it?", "exact_answer": "no"}
    gold = save("gold.json", *(asked | {"id": n} for n in range(20)))
    first, second = (
        save(name, *({"id": n, "exact_answer": "no" if n < right else "yes"} for n in range(20)))
        for name, right in (("a.json", 18), ("b.json", 14))
    )
    gap = evaluate(gold, first, "--against", second)[0]["paired"]["yesno"]["accuracy"]
    assert (gap["first"], gap["second"], gap["difference"]) == pytest.approx((0.9, 0.7, 0.2))
    assert gap["p_value"] == pytest.approx(2 * 0.5**4, abs=0.025)  # the sign test, 4 to 0


def test_files_in_the_wrong_role_are_refused(cli, save, gold, gold_questions, answers):
    bare = save("t.json", *({k: q[k] for k in ("id", "type", "body")} for q in gold_questions))
    submission = save("s.json", *answers.values())
    other = save("o.json", {"id": "x", "exact_answer": "yes"})
    for arguments, message in [
        ((bare, submission), "no question has a gold answer"),
        ((gold, bare), 'no "exact_answer" or "ideal_answer"'),
        ((gold, other), "answers none of the gold questions"),
        ((submission, gold), '"body" is missing'),
    ]:
        result = cli("evaluate", "answers", *arguments)
        assert (result.status, result.out) == (1, "") and message in result.err


def test_a_misspelt_key_scores_nothing_with_a_warning(evaluate, save, gold, answers):
    answers["f"]["exactAnswer"] = answers["f"].pop("exact_answer")
    found, err = evaluate(gold, save("s.json", *answers.values()))
    assert found["factoid"]["mrr"] == 0 and 'question f: no "exact_answer"' in err
