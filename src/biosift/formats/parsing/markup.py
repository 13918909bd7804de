"""The HTML and JATS that publishers leave in the titles and abstracts of citation exports.

An HTML parser would take "a<b and c>d" for a tag. Here a tag counts only if it is well-formed and
could not be prose: it is closed, or has a prefix, attributes or a slash.
"""

import html
import re
from html.entities import html5

from biosift.formats.parsing.article import Section, is_exponent

_TAG = re.compile(
    r"""<(?P<closes>/)?(?P<prefix>[a-z]\w{0,9}:)?(?P<name>[a-z][\w-]{0,30})
    (?P<attributes>(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*+)\s*(?P<empty>/)?>""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,32}));")
_LABEL = re.compile(r"""(?i)\blabel\s*=\s*["']([^"']+)""")
_SUPERSCRIPT = re.compile(r"(<(?<=\d<)(?i:(?:\w+:)?sup)>)([^<]{1,12})(?=</)")
_HEADINGS = frozenset("title h1 h2 h3 h4 h5 h6 section-title".split())
_BLOCKS = _HEADINGS | frozenset(
    "abstract abstracttext br break div hr li list-item p para sec section simple-para tr".split()
)


def plain_title(title: str) -> str:
    if (parts := plain_sections(title)) == [Section("Abstract", title)]:
        return title
    texts = (p.text if p.title == "Abstract" else f"{p.title} {p.text}" for p in parts)
    return " ".join(" ".join(texts).split())


def plain_sections(text: str) -> list[Section]:
    """Return an abstract without its markup. A marked-up heading becomes its section's title."""
    if "<" not in text and "&" not in text:
        return [Section("Abstract", text)]
    for _ in range(2):  # markup is often escaped once more, and its own "&lt;" with it
        if re.search("&(?:amp;)?lt;/", text):
            text = _unescaped(text)
    text = _SUPERSCRIPT.sub(lambda s: s[1] + "^" * is_exponent(_unescaped(s[2])) + s[2], text)
    closed = {tag["name"].lower() for tag in _TAG.finditer(text) if tag["closes"]}
    if not (tags := [tag for tag in _TAG.finditer(text) if _is_markup(tag, closed)]):
        return [Section("Abstract", _unescaped(text))]

    parts: list[tuple[list[str], list[str]]] = [([], [])]  # the pieces of a heading, and its text
    pieces, at, last = parts[0][1], 0, ""
    for tag in tags:
        pieces.append(between := text[at : tag.start()])
        at, name, last = tag.end(), tag["name"].lower(), between.rstrip()[-1:] or last
        label = _LABEL.search(tag["attributes"]) if name == "abstracttext" else None
        if name in _HEADINGS and not tag["closes"] and not tag["empty"]:
            parts.append((pieces := [], []))
        elif name in _HEADINGS:
            pieces = parts[-1][1]
        elif label and last != ":":
            parts.append(([label[1]], pieces := []))
        elif name in _BLOCKS:
            pieces.append(" " if last == ":" else "\0")
    pieces.append(text[at:])

    sections = []
    for heading, body in ((_tidied(heading), _tidied(body)) for heading, body in parts):
        if body:
            sections.append(Section(heading.rstrip(":") or "Abstract", body))
        elif heading and heading.lower() not in ("abstract", "summary"):
            sections.append(Section("Abstract", heading))
    return sections


def _is_markup(tag: re.Match[str], closed: set[str]) -> bool:
    name = tag["name"].lower()
    is_marked = any(tag.group("closes", "prefix", "attributes", "empty"))
    return is_marked or name in closed or name == "br" or (name == "p" and not tag.start())


def _tidied(pieces: list[str]) -> str:
    paragraphs = (re.sub(r"[ \t\r\n]+", " ", p).strip() for p in "".join(pieces).split("\0"))
    return _unescaped("\n".join(filter(None, paragraphs))).strip()


def _unescaped(text: str) -> str:
    """Decode HTML entities, but only with their semicolon, so "cases&notes" stays as it is."""

    def character(found: re.Match[str]) -> str:
        return html.unescape(found[0]) if not found[1] or f"{found[1]};" in html5 else found[0]

    return _REFERENCE.sub(character, text)
