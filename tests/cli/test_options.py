from dataclasses import dataclass
from typing import Annotated

import pytest
import typer
from typer.testing import CliRunner

from biosift.cli.options import ListOptionsCommand, with_groups


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    dev: Annotated[list[str] | None, typer.Option(metavar="DATA...")] = None
    seed: int = 0


def parsed(line):
    seen = []

    def command(task: str, data: list[str], held: HeldOut, fast: bool = False):
        seen.append((task, data, held))

    app = typer.Typer()
    app.command(cls=ListOptionsCommand)(with_groups(command))
    result = CliRunner().invoke(app, line.split())
    assert result.exit_code == 0, result.output
    return seen[0]


@pytest.mark.parametrize(
    ("line", "data", "dev"),
    [
        ("task x --dev a b", ["x"], ["a", "b"]),
        ("task x --dev a --dev b", ["x"], ["a", "b"]),
        ("task --dev a b --fast x", ["x"], ["a", "b"]),
        ("task --dev a b -- x", ["x"], ["a", "b"]),
        ("task --dev a x y", ["x", "y"], ["a"]),
        ("task --seed 0 --dev a x", ["x"], ["a"]),
        ("--dev a task x", ["x"], ["a"]),
        ("task x --dev=a y", ["x", "y"], ["a"]),
    ],
)
def test_a_list_option_takes_several_values_but_never_a_required_argument(line, data, dev):
    assert parsed(line) == ("task", data, HeldOut(dev=dev))


def test_a_group_of_options_arrives_as_one_value():
    assert parsed("task x --seed 7")[2] == HeldOut(seed=7)
