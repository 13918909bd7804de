"""The table of what a model can be for. A task is one row here, with its recipe and its module."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TaskRow:
    purpose: str
    items: str  # what it is trained on
    usage: str  # for the card
    trainer: str  # its class in training/tasks/NAME.py
    recipe: str  # its class in training/recipe.py
    loader: str = "AutoModel"  # a class of Transformers, which may load the checkpoint's own head
    measure: str = "F1"
    heads: tuple[str, ...] = ()  # further graphs, which read the encoder's outputs
    serves: tuple[str, ...] = ()  # other tasks that such a model can do
    in_blocks: bool = False  # quantise in blocks, which is slower and flips fewer close calls
    shortened: bool = False  # by shortcuts.py, which would shift the results of released models
    format: int = 1  # the earliest version of a model folder that can hold it


_CLASSIFIER, _ANSWER = "AutoModelForSequenceClassification", "biosift answer QUESTIONS.json"
TASKS = {
    "events": TaskRow(
        "whole events",
        "documents",
        "biosift events INPUT -m FOLDER",
        "EventTask",
        "EventRecipe",
        heads=("arguments", "frames"),
        serves=("triggers",),
        shortened=True,
        format=2,
    ),
    "triggers": TaskRow(
        "triggers", "documents", "biosift triggers INPUT -m FOLDER", "TriggerTask", "TriggerRecipe"
    ),
    "ideal": TaskRow(
        "ranking sentences",
        "questions",
        f"{_ANSWER} --ideal-model FOLDER",
        "IdealTask",
        "IdealRecipe",
        _CLASSIFIER,
        "ROUGE-SU4 F1",
    ),
    "yesno": TaskRow(
        "yes/no answers",
        "questions",
        f"{_ANSWER} --yesno-model FOLDER",
        "YesNoTask",
        "YesNoRecipe",
        _CLASSIFIER,
        "macro F1",
        in_blocks=True,
    ),
    "spans": TaskRow(
        "factoid and list answers",
        "questions",
        f"{_ANSWER} --spans-model FOLDER",
        "SpanTask",
        "SpanRecipe",
        "AutoModelForQuestionAnswering",
        "mean of factoid MRR and list F1",
    ),
}


def can_do(own: str, task: str) -> bool:
    """Say whether a model that was trained for `own` can do `task`."""
    return own == task or task in TASKS[own].serves
