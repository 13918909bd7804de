import json
import re
import shlex
import shutil
from itertools import permutations
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import biosift
from biosift.answers.bioasq.transfer import read_training_questions
from biosift.errors import InputError
from biosift.runtime.folder import ModelFolder
from biosift.text.fingerprint import fingerprints
from biosift.training.data import Sources, read_data
from biosift.training.recipe import load_recipe
from biosift.training.run import make_task

GUIDE = Path(__file__).resolve().parents[2] / "docs" / "bioasq.md"
NLI = [
    {"premise": "myc binds ras.", "hypothesis": "it binds ras.", "label": "Entailment"},
    {"premise": "myc never binds.", "hypothesis": "myc binds.", "label": 2},
    {"premise": "tnf is in cells.", "hypothesis": "it is.", "label": "-"},
]
ASKED = {"question": "what blocks akt?", "answers": [{"text": "p53", "answer_start": 0}]}
SQUAD = {"data": [{"paragraphs": [{"context": "p53 blocks akt.", "qas": [ASKED]}]}]}


def test_the_entrants_guide_ends_in_a_valid_submission(
    cli, flags, questions, dev_questions, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shutil.copy(questions, "training.json")
    shutil.copy(dev_questions, "testset.json")
    steps = GUIDE.read_text(encoding="utf-8").partition("## With BioBERT")[0]
    commands = [shlex.split(line)[1:] for line in re.findall(r"^biosift .*", steps, re.MULTILINE)]
    assert [command[0] for command in commands] == ["train"] * 6 + ["answer", "check"]
    for command in commands:
        result = cli(*command, *(flags if command[0] == "train" else ()))
        assert result.status == 0, result.err
    assert "is valid" in result.out
    for task in ("ideal", "yesno", "spans"):
        fitted, final = (ModelFolder.open(Path(name, task)) for name in ("dev", "final"))
        assert final.config.settings == fitted.config.settings
        assert final.trained_on > fitted.trained_on


def test_nli_then_squad_then_bioasq_is_a_chain(cli, flags, questions, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nli.jsonl").write_text("\n".join(map(json.dumps, NLI)))
    Path("squad.json").write_text(json.dumps(SQUAD))
    for arguments in (
        ["yesno", "nli.jsonl", "-o", "mnli"],
        ["spans", "squad.json", "-o", "squad", "--encoder", "mnli"],
        [
            "spans",
            questions,
            "-o",
            "lists",
            "--encoder",
            "squad",
            "--recipe",
            "ncu-iisr-list",
            "--epochs=0",
        ],
    ):
        result = cli("train", *arguments, *flags)
        assert result.status == 0, result.err
    squad, lists = (load_file(f"{name}/weights.safetensors") for name in ("squad", "lists"))
    assert all(torch.equal(squad[name], lists[name]) for name in lists)
    assert fingerprints("", "it binds ras.") <= ModelFolder.open("lists").trained_on
    result = cli("answer", questions, "--spans-model", "factoid=lists")
    assert (result.status, "trained on list questions alone" in result.err) == (1, True)


def test_nli_and_squad_files_become_questions(tmp_path):
    (tmp_path / "a.txt").write_text("\r\n\r\n".join(map(json.dumps, NLI)), encoding="utf-8-sig")
    (tmp_path / "b.txt").write_text(json.dumps(SQUAD, indent=1))
    *pairs, asked = read_training_questions(sorted(tmp_path.iterdir()), "utf-8-sig")
    assert [pair.yes for pair in pairs] == [True, False, None]
    assert (pairs[0].body, pairs[0].snippets[0].text) == ("it binds ras.", "myc binds ras.")
    assert (asked.body, asked.entries) == ("what blocks akt?", (("p53",),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(NLI[0] | {"label": "maybe"}), 'line 1: "label" cannot be "maybe"'),
        (json.dumps(NLI[0]) + "\n{", "line 2: not JSON"),
        ('{"data": [{"paragraphs": [{"qas": []}]}]}', "paragraphs.0.context"),
    ],
)
def test_a_bad_transfer_record_is_named(tmp_path, text, message):
    (tmp_path / "data.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_training_questions([tmp_path / "data.json"], "utf-8")


def test_an_nli_head_starts_as_entailment_against_contradiction(quick, make_encoder, questions):
    names = {0: "contradiction", 1: "entailment", 2: "neutral"}
    folder = make_encoder("RobertaForSequenceClassification", id2label=names)
    recipe = load_recipe("yesno", changes=quick | {"encoder": str(folder)})
    dense = make_task(recipe, read_data(recipe, Sources([questions]))).network.dense.weight[0]
    rows = load_file(folder / "model.safetensors")["classifier.out_proj.weight"]
    assert torch.cosine_similarity(dense, rows[1] - rows[0], 0).item() == pytest.approx(1)


def test_a_test_set_is_refused_as_training_data(cli, flags, tmp_path):
    record = {"id": "1", "type": "yesno", "body": "Is it?", "snippets": [{"text": "It is."}]}
    (tmp_path / "test.json").write_text(json.dumps({"questions": [record]}))
    result = cli("train", "yesno", tmp_path / "test.json", "-o", tmp_path / "out", *flags)
    assert (result.status, "not a test set" in result.err) == (1, True)


def test_a_third_class_is_added_to_a_model_and_learned_from_neutral_pairs(cli, flags, tmp_path):
    verbs = {"binds": "entailment", "never binds": "contradiction", "is in": "neutral"}
    pairs = [
        {"premise": f"{a} {verb} {b}.", "hypothesis": f"does {a} bind {b}?", "label": label}
        for a, b in permutations(("myc", "ras", "akt", "p53"), 2)
        for verb, label in verbs.items()
    ]
    (path := tmp_path / "nli.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    two, three = tmp_path / "two", tmp_path / "three"
    assert cli("train", "yesno", path, "-o", two, *flags, "--epochs=0").status == 0
    more = ["--encoder", two, "--set", "third_class=true", "--epochs=60"]
    assert cli("train", "yesno", path, "-o", three, *flags, *more).status == 0

    def said(model, verb):
        answerer = biosift.Answerer.load(yesno_model=model, threads=1)
        answer = answerer.answer("does myc bind ras?", [f"myc {verb} ras."], type="yesno")
        return answer.exact[0].text if answer.stated else None

    assert [said(three, verb) for verb in verbs] == ["yes", "no", None]
    assert said(two, "is in") is not None
