import json
from itertools import product
from random import Random

import pytest

import biosift
from biosift.runtime.folder import ModelFolder
from biosift.text.fingerprint import fingerprints
from biosift.training.data import Sources, read_data
from biosift.training.recipe import load_recipe
from biosift.training.run import Options, make_task, train

GENES = ["vegf", "tnf", "p53", "myc"]


@pytest.fixture(scope="module")
def teacher(tmp_path_factory, quick, make_corpus, make_encoder):
    """It knows that "blocks" is Down. Its tokeniser, layers and labels are not the student's."""
    folder = tmp_path_factory.mktemp("models") / "teacher"
    encoder = make_encoder("RobertaModel", num_hidden_layers=2)
    recipe = load_recipe("triggers", changes=quick | {"encoder": str(encoder), "seed": 3})
    verbs = {"induces": "Up", "blocks": "Down", "never": "Down", "binds": "Binding"}
    train(recipe, Sources([make_corpus(GENES, verbs)]), folder, Options(threads=1))
    return folder


@pytest.fixture(scope="module")
def annotated(make_corpus):
    return make_corpus(GENES[:3], {"induces": "Up", "never": "Down"})


@pytest.fixture
def texts(tmp_path):
    lines = [f"{a} blocks {b} in cells." for a, b in product(GENES, GENES)]
    lines += [f"{a} induces {b} in cells." for a, b in product(GENES, GENES)]
    file = tmp_path / "texts.jsonl"
    file.write_text(
        "".join(json.dumps({"id": f"t{n}", "text": t}) + "\n" for n, t in enumerate(lines))
    )
    return file


@pytest.mark.parametrize("crf", ["true", "false"])
def test_a_student_learns_a_trigger_that_only_its_teacher_has_seen(
    cli, flags, teacher, annotated, texts, tmp_path, crf
):
    taught = ["--teacher", teacher, "--unlabelled", texts, "--set", f"crf={crf}"]
    result = cli("train", "triggers", annotated, *taught, "-o", tmp_path / "student", *flags)
    assert result.status == 0, result.err
    [trigger] = biosift.TriggerDetector.load(tmp_path / "student")(
        "myc blocks tnf in cells."
    ).triggers
    assert (trigger.text, trigger.type) == ("blocks", "Down")
    seen_by_teacher = fingerprints("", "myc binds myc in cells.")
    assert seen_by_teacher <= ModelFolder.open(tmp_path / "student").trained_on
    assert "model-labelled by teacher" in (tmp_path / "student" / "README.md").read_text("utf-8")


def test_a_student_of_whole_events_learns_its_teachers_triggers_too(
    quick, teacher, annotated, texts, tmp_path
):
    student, changes = tmp_path / "student", quick | {"word_dropout": 0.0, "epochs": 10}
    taught = {"teacher": teacher, "unlabelled": texts}
    biosift.train("events", annotated, output=student, changes=changes, threads=1, **taught)
    assert ModelFolder.open(student).task == "events"
    [trigger] = biosift.TriggerDetector.load(student)("myc blocks tnf in cells.").triggers
    assert (trigger.text, trigger.type) == ("blocks", "Down")


def test_annotated_and_excluded_documents_are_not_taught(
    quick, teacher, annotated, texts, make_corpus
):
    scored = make_corpus(GENES, {"blocks": "Down"})
    sources = Sources([annotated], exclude=[scored], teachers=[teacher], unlabelled=[texts])
    data = read_data(load_recipe("triggers", changes=quick), sources)
    assert len(data.unlabelled) == 7
    assert all("induces" in each.text and "myc" in each.text for each in data.unlabelled)


def test_an_epoch_draws_its_share_of_the_text_anew(quick, teacher, annotated, texts):
    recipe = load_recipe("triggers", changes=quick | {"unlabelled": 0.5})
    sources = Sources([annotated], teachers=[teacher], unlabelled=[texts])
    task = make_task(recipe, read_data(recipe, sources))
    first, second = ([e.target.words.text for e in task.examples(Random(n))[18:]] for n in (0, 1))
    assert len(first) == len(second) == 9
    assert set(first) != set(second)


@pytest.mark.parametrize(("known", "status"), [({}, 1), ({"induces": "Up"}, 0)])
def test_a_teacher_that_lacks_types_is_named_and_one_that_lacks_all_is_refused(
    cli, flags, teacher, make_corpus, texts, tmp_path, known, status
):
    data = make_corpus(GENES[:2], {"not": "Negation"} | known)
    taught = ["--teacher", teacher, "--unlabelled", texts]
    result = cli("train", "triggers", data, *taught, "-o", tmp_path / "out", *flags)
    assert (result.status, "teacher does not know Negation" in result.err) == (status, True)


@pytest.mark.parametrize(
    "words",
    [
        ("triggers", "--teacher", "cg"),
        ("triggers", "--unlabelled", "x"),
        ("ideal", "--teacher", "cg", "--unlabelled", "x"),
    ],
)
def test_a_teacher_needs_text_and_the_trigger_task(cli, annotated, tmp_path, words):
    assert cli("train", *words, annotated, "-o", tmp_path / "out").status == 2


def test_a_model_keeps_the_lowest_layers_of_its_parent(quick, teacher, annotated):
    def layers(count):
        recipe = load_recipe("triggers", changes=quick | {"encoder": str(teacher), "layers": count})
        task = make_task(recipe, read_data(recipe, Sources([annotated])))
        return [each.output.dense.weight.tolist() for each in task.network.encoder.encoder.layer]

    assert layers(1) == layers(0)[:1] != layers(2)
    with pytest.raises(biosift.BiosiftError, match="has 2 layers, so it cannot keep 3"):
        layers(3)
