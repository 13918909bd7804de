import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.answers.answer import Answer, ExactAnswer
from biosift.answers.bioasq.checking import check_submission
from biosift.answers.bioasq.questions import read_question_files, read_questions
from biosift.answers.bioasq.submission import Response, read_submission, to_json
from biosift.answers.question import Question, Snippet
from biosift.errors import BiosiftWarning, InputError

ASKED = {"id": "q", "body": "Why?", "type": "summary"}


@pytest.mark.parametrize(
    ("type", "exact", "yes", "entries"),
    [
        ("yesno", "Yes.", True, ()),
        ("Yes/No", [" NO "], False, ()),
        ("factoid", "p53", None, (("p53",),)),
        ("factoid", ["p53", "TP53"], None, (("p53", "TP53"),)),
        ("factoid", [["p53"], ["TP53", ""]], None, (("p53", "TP53"),)),
        ("factoid", [[46]], None, (("46",),)),
        ("list", ["KRAS", "NRAS"], None, (("KRAS",), ("NRAS",))),
        ("list", [["KRAS", "K-ras"], []], None, (("KRAS", "K-ras"),)),
        ("summary", "anything", None, ()),
    ],
)
def test_every_published_form_of_an_exact_answer_is_read(save, type, exact, yes, entries):
    [question] = read_questions(save("q.json", ASKED | {"type": type, "exact_answer": exact}))
    assert (question.yes, question.entries) == (yes, entries)


def test_snippets_keep_their_text_and_lose_blanks_and_repeats(save):
    snippet = {"text": " x.RESULTS: <b>y</b> ", "document": "http://example.org/pubmed/12"}
    snippets = [snippet, {"text": " "}, snippet, {"text": "z", "document": "10.1/a"}]
    [question] = read_questions(save("q.json", ASKED | {"snippets": snippets}))
    assert question.snippets == (Snippet(" x.RESULTS: <b>y</b> ", "12"), Snippet("z", "10.1/a"))


def test_a_repeated_question_becomes_one_with_all_its_ideal_answers(save, tmp_path):
    save("in/a.json", ASKED | {"ideal_answer": "One."}, ASKED | {"ideal_answer": ["Two."]})
    save("in/b.JSON", ASKED | {"ideal_answer": ["One.", "Three."]})
    [question] = read_question_files([tmp_path / "in"])
    assert question.ideal_answers == ("One.", "Two.", "Three.")


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"id": "q", "type": "list"}], 'question 1 (q): "body" is missing'),
        ([ASKED | {"type": "essay"}], '"type" cannot be "essay". Give yesno, factoid'),
        ([ASKED | {"snippets": [{"text": "a"}, {}]}], '"snippets", item 2, has no "text"'),
        ([ASKED | {"type": "yesno", "exact_answer": "maybe"}], "Give yes or no"),
        ([ASKED, ASKED | {"body": "How?"}], "question 2 (q): another question has the same id"),
        ([ASKED, 7], "question 2: not a JSON object"),
    ],
)
def test_a_bad_record_is_named_with_its_cause(save, records, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_questions(save("q.json", *records))


@pytest.mark.parametrize("read", [read_questions, read_submission])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"questions": [\n{"id": }', "line 2, column 8: not valid JSON"),
        (b"\n", "the file is empty"),
        (b"[]", 'no "questions" list'),
        ('{"questions": ["é"]}'.encode("cp1252"), "`encoding=...`"),
        (b"[" * 200_000, "nested too deeply"),
    ],
    ids=["cut", "empty", "bare list", "cp1252", "deep"],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, read, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        read(tmp_path / "bad.json")


@pytest.mark.parametrize(("saved", "named"), [("utf-8-sig", "utf-8"), ("utf-16", "utf-16")])
def test_a_byte_order_mark_is_no_part_of_the_text(gold, saved, named):
    gold.write_text(gold.read_text(encoding="utf-8"), encoding=saved)
    assert read_questions(gold, encoding=named)[3].body == "What is β-catenin?"


def test_the_first_of_two_answers_is_used_with_a_warning(save):
    path = save("s.json", {"id": "q", "exact_answer": "no"}, {"id": "q", "exact_answer": "yes"})
    with pytest.warns(BiosiftWarning, match="more than once"):
        assert [each.exact for each in read_submission(path)] == ["no"]


@given(
    type=st.sampled_from(["factoid", "list"]),
    texts=st.lists(st.text(max_size=4) | st.just("x" * 101), max_size=8),
    extra=st.sampled_from([0, 150]),
    ideal=st.text(max_size=10),
)
def test_any_answer_is_written_as_a_valid_submission(tmp_path_factory, type, texts, extra, ideal):
    question = Question("q", "Which?", type)
    exact = tuple(ExactAnswer(text, 0.5) for text in [*texts, *map(str, range(extra))])
    response = Response.from_answer(question, Answer("", type, exact, f"{ideal} " * 201, 0.5))
    path = tmp_path_factory.getbasetemp() / "written.json"
    path.write_bytes(to_json([response]).encode())
    assert check_submission(path, [question]).errors == ()
    assert read_submission(path) == [response]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("text"), inner),
    max_leaves=5,
)


@given(
    type=st.sampled_from(["yesno", "factoid", "list", "summary"]),
    key=st.sampled_from(["id", "type", "snippets", "documents", "exact_answer", "ideal_answer"]),
    value=JSON,
)
def test_any_value_is_read_or_refused_by_name(tmp_path_factory, type, key, value):
    path = tmp_path_factory.getbasetemp() / "odd.json"
    path.write_text(json.dumps({"questions": [ASKED | {"type": type, key: value}]}))
    errors = list(check_submission(path, [Question("q", "Why?", type)]).errors)
    for read in (read_questions, read_submission):
        try:
            assert len(read(path)) == 1
        except InputError as error:
            errors.append(str(error))
    assert all(error.startswith(str(path)) for error in errors)


def test_every_published_file_loads_with_all_its_questions(shared):
    files = [*shared.glob("bioasq/*_golden.json"), *shared.glob("bioasq/testsets/*.json")]
    assert len(files) == 49
    for file in files:
        ids = [record["id"] for record in json.loads(file.read_bytes())["questions"]]
        questions = read_questions(file)
        assert [question.id for question in questions] == list(dict.fromkeys(ids))
        if "golden" in file.name:
            assert all(q.type == "summary" or q.yes is not None or q.entries for q in questions)
