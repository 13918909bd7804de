"""PubTator: `id|t|title` and `id|a|abstract`, then tab-separated annotations."""

import re
import warnings
from collections.abc import Iterator

from biosift.errors import BiosiftWarning, InputError
from biosift.files.limits import MAX_OVERRUN, MAX_RECORD, TOO_LONG, grown
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import CUT_SHORT, WRONG_FORMAT, Article, Section
from biosift.formats.parsing.bioc import guessed_pmid
from biosift.text.document import Document, Entity

_PASSAGE = re.compile(r"([^|\t\r\n]{1,300})\|([taTA])\|")
_FINISHED = re.compile(r"[.?!|][\"')\]\s]*$")
_OFFSET = re.compile(r"[0-9]{1,9}")


def recognises(source: Source) -> bool:
    return any(map(_PASSAGE.match, source.opening.split("\n", 6)[:6]))


def read(source: Source) -> Iterator[Document | Skipped]:
    id, start, size, has_abstracts = "", 0, 0, False
    passages: dict[str, str] = {}
    annotations: list[tuple[int, str]] = []
    ended, line, passage = "", "", None
    for number, ended in enumerate(source.lines(), 1):
        line = ended.rstrip("\r\n")
        passage = _PASSAGE.match(line)
        if passage and (passage[1].strip() != id or passage[2].lower() in passages):
            if passages:
                has_abstracts = "a" in passages
                yield _document(source, id, start, size, passages, annotations)
            id, start, size, passages, annotations = passage[1].strip(), number, 0, {}, []
        if (size := grown(size, line)) > MAX_OVERRUN:
            raise InputError(TOO_LONG)
        if passage:
            passages[passage[2].lower()] = line[passage.end() :]
        elif line.strip() and passages and size <= MAX_RECORD:
            annotations.append((number, line))
    if not passages:
        raise InputError(f"it has no line such as '123|t|Title'; {WRONG_FORMAT}")
    # Nothing marks a record's end. A last line with no line end and no full stop was likely cut.
    is_unfinished = "a" not in passages or (passage and not _FINISHED.search(line[-5:]))
    if has_abstracts and is_unfinished and not ended.endswith(("\n", "\r")):
        yield Skipped(f"line {start:,} ({id})", CUT_SHORT)
    else:
        yield _document(source, id, start, size, passages, annotations)


def _document(
    source: Source,
    id: str,
    start: int,
    size: int,
    passages: dict[str, str],
    annotations: list[tuple[int, str]],
) -> Document | Skipped:
    if size > MAX_RECORD:
        return Skipped(f"line {start:,} ({id})", TOO_LONG)
    title, abstract = passages.get("t", ""), passages.get("a", "")
    text = "\n".join(filter(None, (title, abstract)))
    # Offsets count one character between title and abstract, even after an empty title.
    shifts = (0,) if title else (1, 0)
    entities, relations, unusable = [], [], []
    for number, line in annotations:
        owner, *fields = line.rstrip("\t ").split("\t")
        if owner.strip() != id or len(fields) < 3:
            unusable.append(number)
        elif not _OFFSET.fullmatch(fields[0]):
            relations.append(fields)
        elif entity := next(filter(None, (_entity(fields, text, by) for by in shifts)), None):
            entities.append(entity)
        else:
            unusable.append(number)
    if unusable:
        more = f" and {len(unusable) - 1:,} more" if unusable[1:] else ""
        warnings.warn(
            f"{source.name}, line {unusable[0]:,}{more}: left out, because it is not an annotation "
            f"that matches the text of {id}; correct its id, offsets and tabs",
            BiosiftWarning,
            stacklevel=2,
        )
    pmid = guessed_pmid(id)
    article = Article(id=id, pmid=pmid, title=title, abstract=[Section("Abstract", abstract)])
    return article.document(entities=entities, relations=relations, pmid_guessed=bool(pmid))


def _entity(fields: list[str], text: str, shift: int) -> Entity | None:
    if len(fields) < 4 or not _OFFSET.fullmatch(fields[1]):
        return None
    start, end = int(fields[0]) - shift, int(fields[1]) - shift
    if not 0 <= start < end <= len(text) or text[start:end].split() != fields[2].split():
        return None
    identifier = ";".join(field for field in fields[4:] if field not in ("", "-"))
    return Entity(start, end, text[start:end], fields[3], identifier or None)
