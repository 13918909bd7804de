import json
from collections import Counter
from random import Random

import pytest

from biosift.answers.question import Question, Snippet
from biosift.training.data import Sources, read_data
from biosift.training.recipe import load_recipe
from biosift.training.run import make_task
from biosift.training.tasks.swaps import Swaps

OTHERS = ["Is quaranol used for gout?", "Is velotinib used for myeloma?", "Is it used for this?"]


def swaps(body, *texts):
    asked = Question("q", body, "yesno", tuple(map(Snippet, texts)), yes=True)
    maker = Swaps([asked, *(Question("o", each, "yesno") for each in OTHERS)])
    return {maker.falsify(asked, texts[0], Random(seed)) for seed in range(30)} - {None}


def test_a_confirmed_word_gives_way_to_its_opposite():
    assert swaps("Does zorbimab inhibit VEGF?", "Zorbimab inhibits VEGF.") == {
        "Does zorbimab activate VEGF?"
    }


def test_or_to_a_word_from_a_like_place_that_no_snippet_has():
    assert swaps("Is zorbimab used for acne?", "Zorbimab clears acne.", "It eases gout.") == {
        "Is zorbimab used for myeloma?"
    }


def test_a_word_that_the_passage_does_not_confirm_stays():
    assert swaps("Is zorbimab used for acne?", "Zorbimab is an antibody.") == set()


@pytest.mark.parametrize(("swapped", "size"), [(0, 1), (2, 3)])
def test_swaps_add_noes_and_the_classes_stay_balanced(quick, tmp_path, swapped, size):
    def record(gene, answer):
        snippets = [{"text": f"{gene} does increase it."}]
        body = f"does {gene} increase it?"
        return {"id": gene, "type": "yesno", "body": body, "snippets": snippets} | answer

    records = [record(gene, {"exact_answer": "yes"}) for gene in ("myc", "ras", "akt", "tnf")]
    records.append(record("p53", {"exact_answer": "no"}))
    (file := tmp_path / "questions.json").write_text(json.dumps({"questions": records}))
    recipe = load_recipe("yesno", changes=quick | {"swapped": swapped})
    examples = make_task(recipe, read_data(recipe, Sources([file]))).examples(Random(0))
    assert Counter(each.target for each in examples) == {True: size, False: size}
