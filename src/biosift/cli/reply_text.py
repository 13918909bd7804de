"""A reply to a question, for people. The characters say everything, so colour is never needed."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from biosift.library.reply import Citation, Finding, Reply
from biosift.text.spans import groups, one_line, without_controls

_ENTRIES = 15  # of a list, that are shown with their evidence
_SURE = {
    "yesno": "the chance that this is right",
    "factoid": "the chance that the first answer is right",
    "list": "the share of the entries expected to be right",
    "summary": "the expected overlap with an expert's summary",
}


def show(reply: Reply, file: TextIO) -> None:
    console = Console(file=file, highlight=False)
    for indent, line in _answer(reply) if reply.answered else _refusal(reply):
        if file.isatty():
            console.print(Padding(line, (0, 0, 0, indent), expand=False))
        else:
            file.write(f"{' ' * indent}{line.plain}\n")


def _answer(reply: Reply) -> Iterator[tuple[int, Text]]:
    shown = reply.exact if reply.type != "list" else reply.exact[:_ENTRIES]
    if reply.type != "summary":
        yield 0, Text(f"Answer ({reply.type})", "bold")
        for entry in shown:
            cited = (
                f" ({entry.confidence:.0%}{_papers(reply, entry)}) {_marks(reply, entry.evidence)}"
            )
            yield 2, Text.assemble((_plain(entry.text), "bold"), cited)
        if rest := reply.exact[len(shown) :]:
            names = "; ".join(_plain(entry.text) for entry in rest)
            yield 2, Text(f"And {len(rest):,} more, whose evidence -o and --json give: {names}")
        if not reply.exact:
            yield 2, Text("No short answer was found.")
        yield 0, Text()
    yield 0, Text("Summary", "bold")
    yield 2, Text(f"{_plain(reply.ideal)} {_marks(reply, reply.ideal_evidence)}")
    yield 0, Text()
    yield 0, Text.assemble(("Confidence ", "bold"), f"{reply.confidence:.0%}, {_SURE[reply.type]}")
    if reply.note:
        yield 0, Text(_plain(reply.note))
    places = [*reply.ideal_evidence, *(place for entry in shown for place in entry.evidence)]
    last = max(places) + 1 if len(shown) < len(reply.exact) else None
    yield from _citations("Evidence", reply.evidence[:last])


def _papers(reply: Reply, entry: Finding) -> str:
    if reply.basis != "relations":
        return ""
    against = f", {entry.against:,} against" if entry.against else ""
    return f"; {entry.papers:,} paper{'s' * (entry.papers != 1)}{against}"


def _refusal(reply: Reply) -> Iterator[tuple[int, Text]]:
    yield 0, Text(_plain(reply.message or ""), "bold")
    hint = "Try other words, or more documents"
    yield 0, Text(f"{hint}; --no-decline answers anyway." if reply.closest else f"{hint}.")
    if reply.note:
        yield 0, Text(_plain(reply.note))
    yield from _citations("Closest sentences", reply.closest)


def _marks(reply: Reply, places: Sequence[int]) -> str:
    """Return the citation numbers of a claim, with a mark on those of retracted papers."""
    cited = [(place + 1, reply.evidence[place].to_json()["retracted"]) for place in sorted(places)]
    return (
        f"[{', '.join(f'{n} RETRACTED' if bad else str(n) for n, bad in cited)}]" if cited else ""
    )


def _citations(heading: str, citations: Sequence[Citation]) -> Iterator[tuple[int, Text]]:
    if citations:
        yield 0, Text()
        yield 0, Text(heading, "bold")
    for number, citation in enumerate(citations, 1):
        facts, line = citation.to_json(), Text(f"[{number}] ")
        if facts["retracted"]:
            line.append("RETRACTED ", "bold red")
        if citation.supports:
            line.append(f"(says {citation.supports}) ", "bold")
        sentence, done = citation.sentence, 0
        text = without_controls(one_line(sentence.text))
        for group in groups(sentence.triggers):
            types = ",".join(dict.fromkeys(trigger.type for trigger in group.members))
            line.append(text[done : group.start])
            line.append(f"[{text[group.start : group.end]}|{_plain(types)}]", "cyan")
            done = group.end
        line.append(text[done:])
        yield 2, line
        where = facts["link"] or facts["source"]
        known = (facts["document"], facts["title"], facts["journal"], facts["year"], where)
        yield 6, Text(" · ".join(_plain(str(fact)) for fact in known if fact), "dim")


def _plain(text: str) -> str:
    return without_controls(" ".join(text.split()))
