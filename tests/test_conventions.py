"""Rules for the whole package, which no linter checks."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

import biosift
from biosift.cli.entry import COMMANDS

PACKAGE, TESTS = Path(biosift.__file__).parent, Path(__file__).parent
FLAG = re.compile(r"(?<![\w(-])(?:--[a-z][a-z-]+|(?<= )-[mo]\b)")
# The commands that a model's card shows its reader.
CARD_TEXTS = {"runtime/tasks.py"}


@pytest.fixture(scope="module")
def modules():
    return {
        file.relative_to(PACKAGE).as_posix(): ast.parse(file.read_text(encoding="utf-8"))
        for file in PACKAGE.rglob("*.py")
    }


def strings(tree):
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, str)]


def test_only_the_command_line_names_a_flag(modules):
    flags = {name: FLAG.findall(" ".join(strings(tree))) for name, tree in modules.items()}
    assert {"--annotate", "-m"} <= set(flags["cli/index.py"])
    outside = {name for name, found in flags.items() if found and not name.startswith("cli/")}
    assert outside == CARD_TEXTS


def test_each_parameter_in_a_message_is_worded_as_a_flag_that_exists(modules):
    import typer.main

    from biosift.cli.entry import _build
    from biosift.cli.flags import with_flags
    from biosift.errors import option

    def flags(command):
        own = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        return own.union(*map(flags, getattr(command, "commands", {}).values()))

    named = {}
    for name, tree in modules.items():
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "option":
                given = [getattr(argument, "value", None) for argument in call.args]
                of = "".join(str(getattr(each.value, "value", "")) for each in call.keywords)
                if isinstance(given[0], str):
                    message = option(given[0], False if False in given else ..., of=of)
                    named |= dict.fromkeys(FLAG.findall(f" {with_flags(message)}"), name)
    assert {"--encoding", "--no-triggers", "-m"} <= set(named)
    known = flags(typer.main.get_command(_build(COMMANDS)))
    known.add("--no-events")  # no command loads a model in that way
    assert {flag: name for flag, name in named.items() if flag not in known} == {}


def test_no_two_classes_share_a_name(modules):
    homes = defaultdict(list)
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(name)
    assert homes["Document"] == ["text/document.py"]
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_one_module_names_the_default_encoding_and_the_ways_with_bad_bytes(modules):
    special = {"utf-8-sig", "surrogateescape", "surrogatepass", "backslashreplace"}
    naming = {name for name, tree in modules.items() if special.intersection(strings(tree))}
    assert naming == {"files/decoding.py"}


def test_each_folder_of_tests_mirrors_a_package():
    folders = {file.parent.relative_to(TESTS) for file in TESTS.rglob("test_*.py")}
    assert [folder for folder in folders if not (PACKAGE / folder / "__init__.py").exists()] == []
