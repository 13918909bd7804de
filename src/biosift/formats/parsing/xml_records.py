"""The records of a large XML file, one at a time.

Each record is cut out of the stream and parsed alone. So memory stays flat, a malformed record
costs only itself, and the DOCTYPE never reaches the parser: no entity can fetch or expand.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from html.entities import html5
from typing import TYPE_CHECKING, TypeAlias

from biosift.errors import InputError
from biosift.files.decoding import is_encoding, is_valid, repaired, undecodable
from biosift.files.limits import MAX_OVERRUN, MAX_PARTS, MAX_RECORD, TOO_DENSE, TOO_LARGE
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import CUT_SHORT, WRONG_FORMAT, is_exponent

if TYPE_CHECKING:
    from lxml import etree

Element: TypeAlias = "etree._Element"

_ROOT = re.compile(
    r"""(?x)(?: \s++ | <\?.*?\?> | <!--.*?--> | <!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?> )*+
    <([A-Za-z_][\w.:-]*+)(\s[^<>]*+)?/?>""",
    re.DOTALL,
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding=["']([\w.-]+)""")
_PREFIX = re.compile(r"""xmlns:(\w+)=("[^"<&]+"|'[^'<&]+')""")
_USUAL_PREFIXES = {
    "mml": '"http://www.w3.org/1998/Math/MathML"',
    "xlink": '"http://www.w3.org/1999/xlink"',
}
_DEFAULT_NAMESPACE = re.compile(r"""^(<[^>]*?)\sxmlns=["'][^"']*["']""")
_ID = re.compile(r"""<(?:PMID[^<>]*|id|article-id pub-id-type="pmid")>\s*([^<\s]{1,60})""")
_CLOSERS = {"<!--": "-->", "<![CDATA[": "]]>"}
_LONGEST_MARK = 64  # characters held back, lest a tag be cut between two chunks
_LAYOUT = re.compile(r"[ \t\r\n]+")
_TEX_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)


def root_name(source: Source) -> str:
    """The name of the first element, or "" if the input is not XML."""
    found = _ROOT.match(source.opening)
    return found[1] if found else ""


def records(source: Source, tags: Sequence[str]) -> Iterator["Element | Skipped"]:
    """Yield each element that has one of the `tags`, which must not nest."""
    root = _ROOT.match(source.opening)
    if not root:
        raise InputError(f"it is not XML; {WRONG_FORMAT}")
    declared = _DECLARED.match(source.head)
    encoding = declared[1].decode() if declared else source.codec
    # A file that was saved again as UTF-8 may still declare UTF-16, which cannot match in bytes.
    if not is_encoding(encoding) or (declared and re.match(r"(?i)utf-?(16|32)", encoding)):
        encoding, declared = source.codec, None
    bad_bytes = undecodable(encoding)
    if declared:
        bad_bytes = f"it is not the {encoding} that the first line declares; correct that line"
    prefixes = _USUAL_PREFIXES | dict(_PREFIX.findall(root[2] or ""))
    wrapper = "<r" + "".join(f" xmlns:{name}={url}" for name, url in prefixes.items()) + ">"
    is_closed = root[1] in tags or root[0].endswith("/>")
    cut = _cut(_marks(source.chunks(encoding), tags), "" if is_closed else root[1])
    for number, (text, fault) in enumerate(cut, 1):
        try:
            if fault or not is_valid(text):
                raise InputError(fault or bad_bytes)
            if len(text) > MAX_PARTS and text.count("<") + text.count("=") > MAX_PARTS:
                raise InputError(TOO_DENSE)
            yield _parse(text, wrapper)
        except InputError as error:
            id = _ID.search(text, 0, 10_000)
            named = f" ({repaired(id[1])})" if id else ""
            yield Skipped(f"record {number:,}{named}", str(error))


def _marks(chunks: Iterable[str], tags: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Divide the stream into ("open" | "close" | "text", characters)."""
    names = "|".join(tags)
    pattern = re.compile(rf"<(?:((?:{names})(?=[\s/>]))|(/(?:{names})\s{{0,9}}>)|!--|!\[CDATA\[)")
    held = closer = ""
    for chunk in chunks:
        text, given, at = held + chunk, 0, 0
        while True:
            if closer:
                if (end := text.find(closer, at)) < 0:
                    break
                at, closer = end + len(closer), ""
            if not (found := pattern.search(text, at)):
                break
            at = found.end()
            if found.lastindex:
                yield "text", text[given : found.start()]
                yield "open" if found[1] else "close", found[0]
                given = at
            else:
                closer = _CLOSERS[found[0]]
        keep = max(at, len(text) - _LONGEST_MARK)
        yield "text", text[given:keep]
        held = text[keep:]
    yield "text", held


def _cut(marks: Iterable[tuple[str, str]], root: str) -> Iterator[tuple[str, str]]:
    """Yield (a record's characters, its fault or ""). `root` must close after the last one."""
    parts: list[str] = []
    size, tail, has_ended = 0, "", False
    for kind, text in marks:
        if kind == "open":
            if parts:
                yield "".join(parts[:3]), "it has no closing tag; mend it, or export it again"
            parts, size, has_ended = [], 0, False
        if not parts and kind != "open":
            tail = tail[-_LONGEST_MARK:] + text
            has_ended = has_ended or f"</{root}" in tail
            if kind == "close":
                yield "", "it has no opening tag; mend it, or export it again"
            continue
        if (size := size + len(text)) > MAX_OVERRUN:
            raise InputError(TOO_LARGE)
        if size <= MAX_RECORD:
            parts.append(text)
        if kind == "close":
            yield ("".join(parts), "") if size <= MAX_RECORD else ("".join(parts[:3]), TOO_LARGE)
            parts, tail = [], ""
    if parts:
        yield "".join(parts[:3]), CUT_SHORT if size <= MAX_RECORD else TOO_LARGE
    elif root and not has_ended:
        raise InputError("the file is cut short; export or download it again")


def _parse(text: str, wrapper: str) -> Element:
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    if "xmlns=" in text[: text.find(">")]:
        text = _DEFAULT_NAMESPACE.sub(r"\1", text)
    try:
        return etree.fromstring(f"{wrapper}{text}</r>".encode(), parser)[0]
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+.*", "", str(error), flags=re.DOTALL).strip()
    # JATS takes names such as &alpha; from its DTD, which is never loaded.
    if "Entity" in cause and (spelled := re.sub(r"&(\w{2,32};)", _character, text)) != text:
        return _parse(spelled, wrapper)
    if "depth" in cause:
        raise InputError("it is nested over the limit of 250 levels; flatten it")
    if "XML_PARSE_HUGE" in cause:
        raise InputError("one run of text in it is over the limit of 10 MB; split it")
    raise InputError(f"it is not well-formed XML ({cause[:200]}); mend it, or export it again")


def _character(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(letter)};" for letter in html5.get(entity[1], "")) or entity[0]


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def inline_text(element: "Element | None") -> str:
    """All the text in an element, through any markup, without the file's indentation."""
    if element is None:
        return ""
    parts: list[str] = []
    gather(element, parts)
    return one_line(parts)


def one_line(parts: Iterable[str]) -> str:
    text = "".join(parts)
    if "\n" in text or "  " in text or "\t" in text or "\r" in text:  # far faster than the regex
        text = _LAYOUT.sub(" ", text)
    return text.strip()


def gather(element: Element, parts: list[str]) -> None:
    """Append the pieces of an element's text, without its tail."""
    name = local_name(element)
    if name == "math":
        _gather_math(element, parts)
    elif name == "alternatives":  # one formula as MathML, TeX and a picture
        forms = sorted(element, key=lambda form: local_name(form) != "math")
        parts.append(next(filter(None, map(inline_text, forms)), ""))
    elif name == "tex-math":
        body = _TEX_BODY.search(element.text or "")
        parts.append(body[1] if body else element.text or "")
    else:
        is_citation = name == "xref" and element.get("ref-type") == "bibr"
        if name in ("break", "br") or (is_citation and parts and parts[-1][-1:].isalnum()):
            parts.append(" ")  # or a superscript would turn "growth" into "growth12"
        elif name == "sup" and parts and parts[-1][-1:].isdigit() and _is_power(element):
            parts.append("^")
        if element.text:
            parts.append(element.text)
        for child in element:
            gather(child, parts)
            if child.tail:
                parts.append(child.tail)


def _is_power(raised: Element) -> bool:
    """Tell an exponent from a citation or a charge. Its sign may be raised apart from it."""
    before, after = raised.getprevious(), raised.getnext()
    if raised.find("xref") is not None or (
        before is not None and before.tag == "sup" and not before.tail
    ):
        return False
    run = (
        [raised, after]
        if after is not None and after.tag == "sup" and not raised.tail
        else [raised]
    )
    return is_exponent("".join(str(text) for part in run for text in part.itertext()))


def _gather_math(node: Element, parts: list[str]) -> None:
    if local_name(node).startswith("annotation"):
        return
    parts += filter(None, [(node.text or "").strip(" \t\r\n")])
    for at, child in enumerate(node):
        is_raised = at == 1 and local_name(node) == "msup" and parts and parts[-1][-1:].isdigit()
        if is_raised and is_exponent("".join(str(text).strip() for text in child.itertext())):
            parts.append("^")
        _gather_math(child, parts)
