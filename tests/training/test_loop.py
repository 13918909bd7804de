from random import Random

import pytest
import torch

from biosift.errors import DivergenceError, InputError
from biosift.training import loop
from biosift.training.checkpoint import Checkpoint
from biosift.training.data import Sources, read_data
from biosift.training.recipe import RECIPES, load_recipe
from biosift.training.run import make_task
from biosift.training.tasks.task import Fit

CPU = torch.device("cpu")


@pytest.fixture
def trainer(quick, corpus, dev_corpus, questions, dev_questions):
    def make(task="triggers", checkpoint=None, recipe=None, **changes):
        chosen = load_recipe(task, recipe, quick | changes)
        is_standoff = task in ("triggers", "events")
        train, dev = (corpus, dev_corpus) if is_standoff else (questions, dev_questions)
        data = read_data(chosen, Sources([train], [dev], exclude=[dev]))
        return loop.Trainer(make_task(chosen, data), CPU, checkpoint), data.dev

    return make


def weights(trainer):
    return torch.cat([each.flatten() for each in trainer.task.network.state_dict().values()])


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"lora_rank": 4, "learning_rate": 2e-2},
        {"precision": "bf16"},
        {"accumulate": 2, "batch_size": 4, "averaging": 0.5},
        {"crf": False, "label_prefix": False},
    ],
    ids=str,
)
def test_triggers_are_learned(trainer, changes):
    run, dev = trainer(**changes)
    assert run.run(dev).score == 1


@pytest.mark.parametrize(
    ("task", "changes"),
    [
        ("ideal", {}),
        ("ideal", {"activation": "sigmoid"}),
        ("ideal", {"activation": "sigmoid", "loss": "classification"}),
        ("ideal", {"activation": "identity", "loss": "ranking"}),
        ("yesno", {"epochs": 30, "patience": 30}),
        ("spans", {"epochs": 12, "patience": 12}),
    ],
    ids=str,
)
def test_the_answer_networks_learn_with_no_help_from_pooling(trainer, task, changes):
    run, dev = trainer(task, learned_pooling=False, **changes)
    assert run.run(dev).score > 0.9


@pytest.mark.parametrize("name", sorted(file.stem for file in RECIPES.glob("*.toml")))
def test_every_bundled_recipe_trains_with_another_encoder(trainer, name):
    task = (RECIPES / f"{name}.toml").read_text().partition('task = "')[2].partition('"')[0]
    run, dev = trainer(task, recipe=name, epochs=1)
    before = weights(run)
    assert 0 <= run.run(dev).score <= 1
    assert not torch.equal(before, weights(run))


def test_lora_changes_a_matrix_by_its_rank_and_no_more(trainer):
    name = "encoder.encoder.layer.0.intermediate.dense.weight"
    before = trainer()[0].task.network.state_dict()[name]
    run, _ = trainer(lora_rank=2, epochs=1)
    run.run([])
    assert torch.linalg.matrix_rank(run.task.network.state_dict()[name] - before, atol=1e-5) == 2


def test_a_seed_fixes_the_result(trainer):
    results = []
    for seed in (1, 1, 2):
        run, _ = trainer(seed=seed, epochs=1)
        run.run([])
        results.append(weights(run))
    assert torch.equal(results[0], results[1])
    assert not torch.equal(results[0], results[2])


@pytest.mark.parametrize("changes", [{"averaging": 0.9}, {"lora_rank": 2}], ids=str)
def test_a_run_that_dies_inside_an_epoch_resumes_to_the_same_weights(
    trainer, tmp_path, monkeypatch, changes
):
    whole, dev = trainer(epochs=3, **changes)
    whole.run(dev)

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    checkpoint = Checkpoint(tmp_path / "state", "key")
    dying, _ = trainer(checkpoint=checkpoint, epochs=3, **changes)
    loss = dying.task.loss
    dying.task.loss = lambda *batch: loss(*batch) if dying.at.updates < 8 else 1 / 0
    with pytest.raises(ZeroDivisionError):
        dying.run(dev)
    position, _ = checkpoint.load()
    assert (position.epoch, position.step) == (1, 2)

    resumed, _ = trainer(checkpoint=checkpoint, epochs=3, **changes)
    resumed.run(dev)
    assert torch.equal(weights(resumed), weights(whole))
    with pytest.raises(InputError, match="other data or another recipe"):
        Checkpoint(checkpoint.path, "another").load()


def test_training_stops_early_and_keeps_the_best_epoch(trainer):
    run, dev = trainer(epochs=9, patience=2)
    scores, seen = iter([0.2, 0.6, 0.5, 0.4, 0.9]), []

    def fit(runner, dev):
        seen.append(weights(run))
        return Fit(next(scores), {"epoch": len(seen)})

    run.task.fit = fit
    assert run.run(dev) == Fit(0.6, {"epoch": 2})
    assert len(seen) == 4
    assert torch.equal(weights(run), seen[1])


def test_a_loss_that_is_no_number_ends_the_run(trainer):
    with pytest.raises(DivergenceError, match="Lower the learning rate"):
        trainer(learning_rate=1e30, head_learning_rate=1e30)[0].run([])


def test_yes_and_no_are_balanced(trainer):
    run, _ = trainer("yesno")
    task = run.task
    task._questions = [each for each in task._questions if each[0].target.yes][:1] + [
        each for each in task._questions if not each[0].target.yes
    ]
    assert sorted(example.target.yes for example in task.examples(Random(0))) == [0, 0, 1, 1]
