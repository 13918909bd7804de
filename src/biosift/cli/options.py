"""Options that several commands share, and two ways to declare them that Typer lacks."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import partial, wraps
from itertools import islice
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from biosift.cli.flags import with_flags
from biosift.errors import InputError

Threads = Annotated[
    int | None,
    typer.Option(min=1, help="CPU threads.", show_default="the cores that this process may use"),
]
Device = Annotated[
    Literal["auto", "cpu", "cuda"], typer.Option(help="Where to run. auto takes a usable GPU.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON.")]
_model = partial(
    typer.Option, "--model", "-m", metavar="MODEL", help="A bundled name, a folder or a hub id."
)
ModelOption = Annotated[str, _model()]
LibraryModel = Annotated[str | None, _model(show_default="the library's, else general")]
VocabularyFile = Annotated[
    str | None,
    typer.Option(
        "--vocabulary", metavar="FILE", help="A table of your own names.", show_default=False
    ),
]


def _probability(value: float) -> float:
    if not 0 <= value <= 1:
        raise typer.BadParameter(f"--min-score is a probability: give 0 to 1, not {value}.")
    return value


MinScore = Annotated[
    float,
    typer.Option(
        "--min-score",
        metavar="P",
        help="Drop results whose score, from 0 to 1, is below this.",
        callback=_probability,
    ),
]


def panel(title: str) -> Callable[..., Any]:
    """Return a `typer.Option` whose options stand together in the help."""
    return partial(typer.Option, rich_help_panel=title, show_default=False)


@contextmanager
def as_usage_error() -> Iterator[None]:
    """Turn an InputError into a mistake in the command line, which ends with status 2."""
    try:
        yield
    except InputError as error:
        raise typer.BadParameter(with_flags(str(error))) from None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a parameter whose type is a dataclass stand for the options that its fields declare."""
    groups: dict[str, Any] = {}
    flat: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            flat += inspect.signature(groups[name]).parameters.values()
        else:
            flat.append(parameter.replace(kind=parameter.KEYWORD_ONLY))

    @wraps(command)
    def run(**values: Any) -> None:
        built = {
            name: group(**{key: values.pop(key) for key in inspect.signature(group).parameters})
            for name, group in groups.items()
        }
        command(**values, **built)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


class ListOptionsCommand(TyperCommand):
    """Lets `--pmid 1 2` mean `--pmid 1 --pmid 2`, for any option whose metavar ends in "...".

    Where that would leave a required argument without a value, each such option takes one.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options: list[Any] = [each for each in self.params if each.param_type_name == "option"]
        valued = {name for each in options if not each.is_flag for name in each.opts}
        lists = {
            name for each in options if (each.metavar or "").endswith("...") for name in each.opts
        }
        missing = sum(each.required for each in self.params if each not in options)
        spelled: list[str] = []
        option, rest = None, iter(args)
        for argument in rest:
            if argument == "--":
                remaining = list(rest)
                spelled += [argument, *remaining]
                missing -= len(remaining)
            elif argument.startswith("-") and argument != "-":
                option = argument if argument in lists else None
                spelled += [argument, *islice(rest, argument in valued)]
            elif option:
                spelled += [option, argument]
            else:
                spelled.append(argument)
                missing -= 1
        return super().parse_args(ctx, args if missing > 0 else spelled)
