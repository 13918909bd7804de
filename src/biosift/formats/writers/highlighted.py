"""Text for people: `VEGF [induces|Positive_regulation] ...`, coloured on a terminal."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from biosift.formats.writers.event_types import family
from biosift.text.document import Document
from biosift.text.spans import groups, one_line, without_controls

_COLOURS = {
    "up": "green", "down": "red", "regulation": "yellow", "molecular": "blue",
    "cellular": "cyan", "disease": "magenta", "other": "default",
}  # fmt: skip


def write(documents: Iterable[Document], file: TextIO) -> None:
    console = None
    if file.isatty():
        from rich.console import Console
        from rich.text import Text

        console = Console(file=file)  # it honours NO_COLOR, and knows the Windows console
    for number, document in enumerate(documents):
        pieces = [("\n" if number else "", ""), *_pieces(document)]
        if console:
            console.print(Text.assemble(*pieces))
        else:
            file.write("".join(text for text, _ in pieces) + "\n")


def _pieces(document: Document) -> Iterator[tuple[str, str]]:
    """Yield (text, style). The characters say everything, so colour is never needed."""
    count = len(document.triggers)
    facts = f"{count or 'no'} trigger{'' if count == 1 else 's'}"
    if document.meta.get("retracted") is True:
        facts += ", RETRACTED"
    yield _shown(one_line(document.id)), "bold"
    yield f" ({facts})\n", "dim"
    done = 0
    for group in groups(document.triggers):
        types = list(dict.fromkeys(trigger.type for trigger in group.members))
        colour = _COLOURS[family(types[0])]
        yield _shown(document.text[done : group.start]), ""
        yield "[", colour
        yield _shown(one_line(document.text[group.start : group.end])), f"bold {colour}"
        yield f"|{_shown(one_line(','.join(types)))}]", colour
        done = group.end
    yield _shown(document.text[done:].rstrip()), ""


def _shown(text: str) -> str:
    return without_controls(text).replace("\r\n", "\n").replace("\r", "\n")
