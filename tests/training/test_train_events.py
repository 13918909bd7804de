import json
from itertools import permutations
from random import Random

import onnx
import pytest
import torch

import biosift
from biosift.errors import InputError
from biosift.runtime.folder import ModelFolder
from biosift.runtime.model import prepare
from biosift.training.batches import collate
from biosift.training.data import Sources, read_data
from biosift.training.recipe import load_recipe
from biosift.training.run import make_task

GENES = ["vegf", "tnf", "p53", "myc", "ras", "akt"]


def write_corpus(folder, genes):
    """`A [never] induces B` is an Up, and in `A blocks B binds` a Down holds a Binding."""
    folder.mkdir()
    for a, b in permutations(genes, 2):
        shapes = {
            f"{a} induces {b}": "E1\tUp:T3 Cause:T1 Theme:T2",
            f"{a} never induces {b}": "E1\tUp:T3 Cause:T1 Theme:T2\nA1\tNegation E1",
            f"{a} blocks {b} binds": "E1\tDown:T3 Cause:T1 Theme:E2\nE2\tBinding:T4 Theme:T2",
        }
        for text, events in shapes.items():
            types = {a: "Gene", b: "Gene", "induces": "Up", "blocks": "Down", "binds": "Binding"}
            marks = [
                f"T{n}\t{types[word]} {text.index(word)} {text.index(word) + len(word)}\t{word}"
                for n, word in enumerate((word for word in types if word in text), 1)
            ]
            (folder / f"{text}.txt").write_text(f"{text} in cells.")
            (folder / f"{text}.ann").write_text("\n".join([*marks, events, ""]))
    return folder


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("events")
    parts = {"train": GENES, "dev-1": ["ras", "akt"], "dev-2": ["myc", "tnf"]}
    return [write_corpus(root / name, genes) for name, genes in parts.items()]


@pytest.fixture(scope="module")
def changes(quick):
    return quick | {"head_learning_rate": 4e-3, "epochs": 4, "word_dropout": 0.0}


@pytest.fixture(scope="module")
def model(tmp_path_factory, changes, data):
    folder, (train, *dev) = tmp_path_factory.mktemp("models") / "lab", data
    score = biosift.train(
        "events", train, output=folder, dev=dev, exclude=dev, changes=changes, threads=1
    )
    assert score == 1
    return folder


def task_for(paths, changes, **more):
    recipe = load_recipe("events", changes=changes | more)
    return make_task(recipe, read_data(recipe, Sources(paths)))


def test_a_labs_own_schema_is_learned(cli, model, data, tmp_path):
    assert cli("events", data[1], "-m", model, "-o", tmp_path / "out.jsonl").status == 0
    scores = json.loads(cli("evaluate", "events", data[1], tmp_path / "out.jsonl", "--json").out)
    assert scores["f1"] == 1
    [event] = biosift.Extractor.load(model)("ras never induces akt in cells.").events
    assert (event.type, event.negated, len(event.arguments)) == ("Up", True, 2)


def test_the_folder_has_format_2_and_its_schema_and_serves_triggers(model):
    config = json.loads((model / "config.json").read_text())
    assert config["format"] == 2
    assert config["schema"]["arguments"]["Down"] == {"Cause": ["Gene"], "Theme": ["Binding"]}
    document = biosift.TriggerDetector.load(model)("ras induces akt in cells.")
    assert ([each.type for each in document.triggers], document.entities) == (["Up"], ())
    assert not any(b"site-packages" in graph.read_bytes() for graph in model.glob("*.onnx"))


def test_dev_takes_several_folders(cli, monkeypatch, data, tmp_path):
    seen = []
    monkeypatch.setattr(
        "biosift.training.run.train", lambda _, sources, *rest: seen.append(sources)
    )
    assert cli("train", "events", data[0], "--dev", *data[1:], "-o", tmp_path).status == 0
    assert (seen[0].train, seen[0].dev) == (data[:1], data[1:])


def test_a_child_takes_its_parents_rows_by_name(model, changes, tmp_path):
    corpus = write_corpus(tmp_path / "child", GENES[:2])
    for file in corpus.glob("*.ann"):
        file.write_text(file.read_text().replace("Gene ", "Protein ").replace("Down", "Aside"))
    network = task_for([corpus], changes, encoder=str(model)).network
    parent = task_for([write_corpus(tmp_path / "same", GENES[:2])], changes, encoder=str(model))
    ours, theirs = network.schema.types, parent.network.schema.types
    rows, inherited = (each.arguments.node_types.weight for each in (network, parent.network))
    for here, there in (("Protein", "Gene"), ("Binding", "Binding"), ("Up", "Up")):
        assert torch.equal(rows[ours.index(here) + 1], inherited[theirs.index(there) + 1])
    assert not torch.equal(rows[ours.index("Aside") + 1], inherited[theirs.index("Down") + 1])


@pytest.fixture
def diseases(tmp_path):
    file = tmp_path / "diseases.pubtator"
    file.write_text("1|t|ras induces it\n1|a|in cells\n1\t12\t14\tit\tDisease\t-\n\n")
    return file


def test_what_a_corpus_does_not_label_is_no_negative_example(changes, data, diseases):
    task = task_for([data[1], diseases], changes, dropout=0.0)
    example = task.examples(Random(0))[-1]
    task.loss(collate(example.windows, torch.device("cpu")), [example]).backward()
    assert task.network.ffnn1.bias.grad is None  # "induces" is not held against the triggers
    gene = 2 * task.network.schema.entity_types.index("Gene") + 1
    assert task._possible(example.target, 1)[0].tolist() == [
        n in (0, gene, gene + 1) for n in range(5)
    ]


def test_entities_alone_are_added_to_a_parent_and_refused_without_one(model, changes, diseases):
    task = task_for([diseases], changes, encoder=str(model))
    assert task.schema["entity_types"] == ["Disease", "Gene"]
    assert task.labels == list(ModelFolder.open(model).labels)
    with pytest.raises(InputError, match="have no events"):
        task_for([diseases], changes)


def test_an_argument_in_another_sentence_is_reported_before_training(changes, tmp_path):
    (tmp_path / "a.txt").write_text("It is ras. It binds akt.")
    (tmp_path / "a.ann").write_text(
        "T1\tGene 6 9\tras\nT2\tGene 20 23\takt\nT3\tBinding 14 19\tbinds\n"
        "E1\tBinding:T3 Theme:T2\nE2\tBinding:T3 Theme:T1\n"
    )
    with pytest.warns(match="1 of 2 events cannot be learned.*another sentence.*: a E2$"):
        task_for([tmp_path], changes)


def test_links_teach_the_pair_head(changes, data, tmp_path):
    (tmp_path / "a.txt").write_text("it blocks ras")
    (tmp_path / "a.ann").write_text(
        "T1\tChemical 0 2\tit\nT2\tGene 10 13\tras\nR1\tINHIBITOR Arg1:T1 Arg2:T2\n"
    )
    task = task_for([data[1], tmp_path], changes)
    assert task.schema["pairs"] == {"Chemical": ["Gene"]}
    decreases = task.network.schema.outcomes.index("decreases")
    assert task.examples(Random(0))[-1].target.edges == {(0, 1): decreases}


def test_a_study_of_events_writes_a_recipe_that_trains(cli, changes, data, tmp_path):
    flags = [word for key, value in changes.items() for word in ("--set", f"{key}={value}")]
    study = ["--dev", data[2], "-o", tmp_path, "--trials", 1, "--epochs", 1]
    result = cli("tune", "events", data[1], *study, *flags)
    assert result.status == 0, result.err
    assert load_recipe("events", tmp_path / "best.toml").epochs == 1


def test_a_recipe_with_corpora_survives_being_written(tmp_path):
    recipe = load_recipe("events", "general")
    (tmp_path / "copy.toml").write_text(recipe.to_toml())
    assert load_recipe("events", tmp_path / "copy.toml").corpora == recipe.corpora != {}


def test_a_frozen_encoder_reads_each_window_once(changes, data, monkeypatch):
    task = task_for([data[1]], changes, dropout=0.0, head_dropout=0.0)
    examples = task.examples(Random(0))
    batch = collate([each.windows[0] for each in examples], torch.device("cpu"))
    task.network.eval()
    wanted = task.loss(batch, examples).item()
    task.network.encoder.requires_grad_(False)
    assert task.loss(batch, examples).item() == pytest.approx(wanted, rel=0.01)
    monkeypatch.setattr(task.network, "encode", None)
    assert task.loss(batch, examples).item() == pytest.approx(wanted, rel=0.01)


def test_the_heads_lstm_is_quantised(model):
    head = onnx.load(prepare(ModelFolder.open(model)) / "arguments.onnx")
    assert "DynamicQuantizeLSTM" in {node.op_type for node in head.graph.node}
