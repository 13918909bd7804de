import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.answers.bioasq.questions import read_question_files
from biosift.answers.models.question_type import TYPES, detect_type


@pytest.mark.parametrize(
    ("question", "type"),
    [
        ("Is imatinib a kinase inhibitor?", "yesno"),
        ("In zebrafish, does VEGF induce angiogenesis?", "yesno"),
        ("Aspirin inhibits COX-1, yes or no?", "yesno"),
        ("Which enzyme does allopurinol inhibit?", "factoid"),
        ("How many chromosomes does a mouse have?", "factoid"),
        ("List the ligands of EGFR.", "list"),
        ("What are the symptoms of scurvy?", "list"),
        ("Describe how statins work.", "summary"),
        ("What is ferroptosis?", "summary"),
    ],
)
def test_plain_questions_get_their_type_however_they_are_typed(question, type):
    spellings = (question, question.lower().rstrip("?."), f"  {question.upper()}\n")
    assert {detect_type(each) for each in spellings} == {type}


@given(st.text() | st.lists(st.sampled_from("what is the of , ? ( ) list".split())).map(" ".join))
def test_any_text_gets_a_type(text):
    assert detect_type(text) in TYPES


def test_accuracy_on_10b_is_as_published(shared):
    questions = read_question_files(sorted(shared.glob("bioasq/10B*_golden.json")))
    assert sum(detect_type(each.body) == each.type for each in questions) / len(questions) >= 0.85
