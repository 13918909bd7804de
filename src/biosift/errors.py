"""The errors and warnings that biosift raises on purpose.

A message names a parameter as Python does, through `option`. Each front then words it in its own
terms, through `reworded`: the command line as a flag, and the page as a field.
"""

import re
from collections.abc import Callable

_OPTION = re.compile(r"`(?:([a-z_]+)\()?([a-z_]+)=([^`]*?)(?(1)\))`")


def option(name: str, value: object = ..., *, of: str = "") -> str:
    """Name a parameter in a message. `of` is its function, where two have such a parameter."""
    given = f"{name}={'...' if value is ... else repr(value)}"
    return f"`{of}({given})`" if of else f"`{given}`"


def reworded(message: str, word: Callable[[str, str | None], str | None]) -> str:
    """Replace each `option` by `word(name, value)`, unless that is None.

    The name is as in "encoding" or "write.format". The value is unquoted, or None if it is open.
    """

    def worded(found: re.Match[str]) -> str:
        value = None if found[3] == "..." else found[3].strip("'\"")
        return word(".".join(filter(None, found.group(1, 2))), value) or found[0]

    return _OPTION.sub(worded, message)


class BiosiftError(Exception):
    """A fault that the user can mend. The message names the cause and the fix."""

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters that the message speaks of."""
        return tuple(dict.fromkeys(found[2] for found in _OPTION.finditer(str(self))))


class InputError(BiosiftError):
    """A file, record or argument that cannot be used."""


class ModelError(BiosiftError):
    """A model that cannot be found, downloaded or run."""


class DivergenceError(BiosiftError):
    """A training run whose loss is no longer a number."""


class MissingExtraError(BiosiftError, ImportError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, extra: str, module: str | None) -> None:
        super().__init__(
            f"This needs biosift's '{extra}' extra ({module} is not installed). "
            f'In the biosift checkout, run: pip install ".[{extra}]"'
        )


class BiosiftWarning(UserWarning):
    """Something that the user should know, although the work goes on."""
