import json

import pytest

from biosift.evaluation import trained_on
from biosift.runtime import folder
from biosift.text.fingerprint import fingerprints


@pytest.fixture
def model(tmp_path, monkeypatch):
    """Make a model folder. Scoring reads only its config, so it needs no network in it."""
    monkeypatch.chdir(tmp_path)
    for module in (folder, trained_on):
        monkeypatch.setattr(module, "BUNDLED", tmp_path / "site" / "biosift" / "models")

    def make(path, task, text):
        (path := tmp_path / path).mkdir(parents=True)
        config = folder.Config(task, [], "none", {}, {}, {}, {}, sorted(fingerprints("x", text)))
        (path / folder.CONFIG).write_text(config.to_json(), encoding="utf-8")
        for name in (folder.GRAPH, folder.WEIGHTS, folder.TOKENIZER):
            (path / name).touch()
        return folder.ModelFolder.open(path)

    return make


def record(predictions, name, identity):
    meta = {"meta": {"model": {"name": name, "identity": identity}}}
    lines = [json.dumps(json.loads(line) | meta) for line in predictions.read_text().splitlines()]
    predictions.write_text("\n".join(lines))


@pytest.mark.parametrize("path", ["mine", "runs/mine", "site/biosift/models/mine"])
def test_the_model_that_predictions_record_is_checked(cli, model, corpus, predictions, path):
    record(predictions, "mine", model(path, "triggers", "vegf  induces growth").identity)
    result = cli("evaluate", "triggers", corpus, predictions)
    assert result.status == 0
    assert "The model mine was trained on 1 of the 2 documents, such as a," in result.err


def test_a_model_that_saw_other_documents_gets_no_warning(cli, model, corpus, predictions):
    model("site/biosift/models/cg", "triggers", "VEGF induces growth.")
    record(predictions, "mine", model("mine", "triggers", "Something else.").identity)
    assert cli("evaluate", "triggers", corpus, predictions).err == ""


def test_a_namesake_is_not_taken_for_the_recorded_model(cli, model, corpus, predictions):
    model("mine", "triggers", "Something else.")
    real = model("far/far/away/mine", "triggers", "VEGF induces growth.")
    record(predictions, "mine", real.identity)
    assert "Name its folder with --model" in cli("evaluate", "triggers", corpus, predictions).err
    err = cli("evaluate", "triggers", corpus, predictions, "--model", real.path).err
    assert err.count("\n") == 1 and "trained on 1 of the 2 documents" in err


def test_a_named_model_is_checked_against_the_questions(cli, model, save, gold, answers):
    seen, unseen = model("a", "spans", "list the RAS genes"), model("b", "yesno", "Is it?")
    submission = save("s.json", *answers.values())
    err = cli("evaluate", "answers", gold, submission, "-m", seen.path, "-m", unseen.path).err
    assert err.count("\n") == 1 and "a was trained on 1 of the 4 questions, such as l," in err


def test_output_of_unknown_origin_is_checked_against_the_bundled_models(
    cli, model, save, gold, answers, corpus, predictions
):
    model("site/biosift/models/spans", "spans", "List the RAS genes.")
    model("site/biosift/models/cg", "triggers", "VEGF induces growth.")
    err = cli("evaluate", "answers", gold, save("s.json", *answers.values())).err
    assert "If this output came from a bundled model (spans)" in err and "1 of the 4" in err
    assert "bundled model (cg)" in cli("evaluate", "triggers", corpus, predictions).err


def test_of_two_systems_a_warning_names_the_one_that_it_is_about(cli, model, corpus, predictions):
    (other := predictions.with_name("other.jsonl")).write_bytes(predictions.read_bytes())
    record(predictions, "clean", model("clean", "triggers", "Something else.").identity)
    record(other, "leaky", model("leaky", "triggers", "VEGF induces growth.").identity)
    page = predictions.with_name("page.html")
    err = cli("evaluate", "triggers", corpus, predictions, "--against", other, "--html", page).err
    assert err.count("\n") == 1
    for text in (err, page.read_text(encoding="utf-8")):
        assert f"{other}: The model leaky was trained on 1 of the 2 documents" in text
    assert "The predictions are from the model clean." in text
