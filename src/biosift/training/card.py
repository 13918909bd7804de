"""The README.md of a model folder."""

from typing import Any, TextIO

from biosift.events.tags import event_types
from biosift.runtime.tasks import TASKS
from biosift.training.data import Data
from biosift.training.tasks.task import Fit, Task


def write_card(
    file: TextIO, name: str, task: Task[Any, Any], data: Data, fit: Fit | None, command: str
) -> None:
    kind, start = task.recipe.task, task.start
    items = TASKS[kind].items
    rows = {
        "Encoder": start.name + (f", by way of {start.parent.name}" if start.parent else ""),
        "Data": f"{len(data.train):,} {items}",
        "Licence": "The terms of the training data and of the encoder apply.",
        "Score": "None: the run had no development data.",
    }
    if data.teachers:
        names = ", ".join(model.name for model in data.teachers)
        rows["Data"] += (
            f", and a draw from {len(data.unlabelled):,} more, model-labelled by {names}"
        )
    if fit:
        rows["Score"] = (
            f"{TASKS[kind].measure} {fit.score:.3f} on the {len(data.dev):,} development {items}, "
            "which also chose the epoch and the thresholds"
        )
    if task.labels:
        rows["Types"] = ", ".join(event_types(task.labels))
    file.write(f"# {name}\n\nA biosift model for `{kind}`. Use it with `{TASKS[kind].usage}`.\n\n")
    file.writelines(f"- **{key}**: {value}\n" for key, value in rows.items())
    if command:
        file.write(f"\n## Command\n\n    {command}\n")
    file.write(f"\n## Recipe\n\n```toml\n{task.recipe.to_toml()}```\n")
