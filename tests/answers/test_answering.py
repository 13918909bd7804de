"""The bundled models, through the Python API and the commands."""

import json

import pytest

import biosift
from biosift.answers.models.network import Network
from biosift.errors import InputError
from biosift.runtime.folder import ModelFolder
from biosift.runtime.model import Model, prepare

FACT = "Cystic fibrosis is caused by mutations in the CFTR gene."


@pytest.fixture(scope="module")
def answerer():
    return biosift.Answerer.load()


@pytest.fixture
def test_set(tmp_path):
    def write(*records):
        path = tmp_path / "questions.json"
        path.write_text(json.dumps({"questions": [r | {"id": r["type"]} for r in records]}))
        return path

    return write


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("Drugzumab improved the survival of patients with glioma.", "yes"),
        ("Drugzumab did not improve the survival of patients with glioma.", "no"),
    ],
)
def test_yes_or_no_follows_the_snippet(answerer, snippet, expected):
    answer = answerer.answer("Is drugzumab effective for glioma?", [snippet])
    assert (answer.type, answer.exact[0].text) == ("yesno", expected)


@pytest.mark.parametrize(
    "snippet",
    [
        "We aimed to test whether zorbinib inhibits STAT3.",
        "STAT3 inhibits zorbinib.",
        "Quaranol inhibits STAT3.",
    ],
)
def test_a_snippet_that_does_not_say_gives_only_a_guess(answerer, snippet):
    question, stating = "Does zorbinib inhibit STAT3?", "Zorbinib inhibited STAT3 in mice."
    guess, answer = (answerer.answer(question, [snippet, *more]) for more in ([], [stating]))
    assert not guess.stated and guess.confidence < 0.7 and not guess.exact[0].evidence
    assert answer.stated and [each.text for each in answer.exact[0].evidence] == [stating]


def test_quantising_barely_moves_a_yes_no_vote():
    folder = ModelFolder.open("yesno")
    effects = (
        "may improve",
        "was tested for",
        "hardly changed",
        "was thought to shorten",
        "raised",
    )
    snippets = [f"Drugzumab {effect} the survival of patients with glioma." for effect in effects]
    int8, fp32 = (
        Network(Model(prepare(folder, precision)), folder.config.recipe, {}).scores(
            "Is drugzumab effective for glioma?", snippets
        )
        for precision in ("int8", "fp32")
    )
    assert abs(int8 - fp32).mean() < 0.08


def test_evidence_points_into_a_long_document(answerer):
    text = "".join(f"Sample {n} was stored at room temperature.\r\n" for n in range(60)) + FACT
    snippets = ["Lungs were imaged \U0001f9ec.", biosift.Document("123", text)]
    answer = answerer.answer("Which gene is mutated in cystic fibrosis?", snippets)
    assert answer.ideal.startswith(FACT)
    assert answer.exact[0].text.startswith("CFTR")
    for evidence in (answer.evidence[0], answer.exact[0].evidence[0]):
        assert (evidence.document, evidence.snippet) == ("123", 1)
        assert text[evidence.start : evidence.end] == evidence.text


@pytest.mark.parametrize("type", ["yesno", "factoid", "list", "summary"])
@pytest.mark.parametrize("snippets", [[], ["", " . "]])
def test_nothing_to_read_gives_an_empty_answer(answerer, type, snippets):
    answer = answerer.answer("What is it?", snippets, type=type)
    assert (answer.exact, answer.ideal, answer.confidence) == ((), "", 0)


@pytest.mark.parametrize(
    ("question", "snippets", "options", "message"),
    [
        (" ", [FACT], {}, "empty"),
        ("Why? " * 500, [FACT], {}, "over 2,000"),
        ("Why?", [FACT] * 20_000, {}, "over 1,000,000"),
        ("Why?", [3], {}, "not a int"),
        ("Why?", [FACT], {"type": "essay"}, "type must be"),
        ("Why?", [FACT], {"sentences": 0}, "sentences must be"),
    ],
)
def test_bad_arguments_are_refused(answerer, question, snippets, options, message):
    with pytest.raises(InputError, match=message):
        answerer.answer(question, snippets, **options)


def test_questions_with_no_snippets_get_valid_entries_and_warnings(cli, test_set, tmp_path):
    types = ("yesno", "factoid", "list", "summary")
    questions = test_set(*({"type": type, "body": "What?"} for type in types))
    result = cli("answer", questions, "-o", tmp_path / "out.json")
    assert (result.status, result.err.count("has no snippets")) == (0, 4)
    assert cli("check", tmp_path / "out.json", questions).status == 0


def test_explain_adds_evidence_from_the_users_abstracts(cli, test_set, tmp_path):
    body, url = "Which gene is mutated in cystic fibrosis?", "http://example.org/pubmed/77"
    snippets = [{"text": "Lungs were imaged.", "document": url}]
    questions = test_set({"type": "factoid", "body": body, "snippets": snippets})
    (tmp_path / "a.csv").write_text(f"PMID,Title,Abstract\n77,Lungs,{FACT}\n78,Other,It is TP53.\n")
    result = cli("answer", questions, "--abstracts", tmp_path / "a.csv", "--explain")
    [record] = json.loads(result.out)["questions"]
    assert record["exact_answer"][0][0].startswith("CFTR")
    assert "TP53" not in result.out
    assert record["explanation"]["exact"][0]["evidence"][0]["document"] == "77"
    assert 0 < record["explanation"]["confidence"] < 1


def test_the_questions_are_never_overwritten(cli, test_set):
    questions = test_set({"type": "summary", "body": "What?"})
    assert "is an input too" in cli("answer", questions, "-o", questions).err
    assert cli("answer", questions, "--sentences", "none").status == 2


def test_a_folder_of_abstracts_is_never_overwritten(cli, test_set, tmp_path):
    questions = test_set({"type": "summary", "body": "What?"})
    (folder := tmp_path / "abstracts").mkdir()
    (mine := folder / "mine.jsonl").write_text(text := '{"id": "77", "text": "It grew."}\n')
    result = cli("answer", questions, "--abstracts", folder, "-o", mine)
    assert (result.status, mine.read_text()) == (1, text) and "is an input too" in result.err


def test_a_real_test_set_becomes_a_valid_submission(cli, shared, tmp_path):
    questions = shared / "bioasq" / "testsets" / "BioASQ-task10bPhaseB-testset3.json"
    assert cli("answer", questions, "-o", tmp_path / "out.json").status == 0
    assert cli("check", tmp_path / "out.json", questions).status == 0
    gold = shared / "bioasq" / "10B3_golden.json"
    scores = json.loads(cli("evaluate", "answers", gold, tmp_path / "out.json", "--json").out)
    assert scores["yesno"]["macro_f1"] > 0.7
    assert scores["factoid"]["mrr"] > 0.4
    assert scores["list"]["f1"] > 0.35
    assert scores["ideal"]["su4_f1"] > 0.28


def test_the_demo_shows_triggers_then_an_ideal_answer_then_exact_ones(cli):
    out = cli("demo", "--all").out
    marks = [
        "|Positive_regulation]",
        "Ideal answer: Bevacizumab",
        "answer: yes",
        "CFTR",
        "ethambutol (",
    ]
    assert (places := [out.index(mark) for mark in marks]) == sorted(places)
    assert "Exact answer" not in cli("demo").out
