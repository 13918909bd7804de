"""PDFs that have a text layer, with lines and hyphenated words joined again."""

import re
import threading
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import IO, Any

from biosift.errors import BiosiftWarning, InputError
from biosift.files.decoding import repaired
from biosift.files.limits import MAX_PAGES, MAX_RECORD, TOO_LARGE
from biosift.files.source import Skipped, Source
from biosift.formats.parsing.article import parse_doi
from biosift.text.document import Document

_PDFIUM = threading.Lock()  # it is not thread-safe
_OCR = "add a text layer with OCR (for example with ocrmypdf)"
_SPELLED = str.maketrans(
    {"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl"}
    # PDFium puts these in place of a hyphen and the line break after it.
    | {"\x02": "-\n", "\ufffe": "-\n"}
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f]")
_WORD = re.compile(r"\w+(?:-\w+)*")
_ITEM = re.compile(r"\u2022 |\d{1,2}(?:\.\d{1,2})+\.? [A-Z][a-z]")  # a bullet or a numbered heading
_CAPTION = re.compile(r"(?i)(?:supp\w*\.? |extended data )?(?:fig|table)")
_MARGIN = 3  # lines at the top and the foot of a page that may be running heads
_HYPHENS = "-\u2010\u00ad"
_AFTER_A_REAL_HYPHEN = frozenset(
    "associated based binding containing deficient dependent derived free independent induced "
    "like linked mediated negative positive related specific stimulated treated type".split()
)


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith(b"%PDF-") or (
        source.suffix == ".pdf" and b"%PDF-" in source.head[:1024]
    )


def read(source: Source) -> Iterator[Document | Skipped]:
    with source.seekable() as file, _PDFIUM:
        pages, scanned, title = _extract(file)
    if len(scanned) == len(pages) or not any(pages):
        raise InputError(f"it has no text, so it is probably a scan; {_OCR}")
    if scanned:
        warnings.warn(
            f"{source.name}: {len(scanned):,} of {len(pages):,} pages, such as page {scanned[0]}, "
            f"are pictures with little or no text; if they are scans, {_OCR}",
            BiosiftWarning,
            stacklevel=2,
        )
    text = unwrap(_without_margins(pages))
    # Word processors fill in a file name or "untitled", which the page does not show.
    is_shown = title and title.casefold() in " ".join(text[:5_000].split()).casefold()
    meta = {"title": title if is_shown else "", "doi": _doi(pages[0]), "pages": len(pages)}
    yield Document(source.stem, text, meta={key: value for key, value in meta.items() if value})


def _extract(file: IO[bytes]) -> tuple[list[list[str]], list[int], str]:
    """Return each page's lines, the numbers of the pages that look scanned, and the title."""
    import pypdfium2

    pages, scanned, size = [], [], 0
    try:
        with closing(pypdfium2.PdfDocument(file)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(f"it is over the limit of {MAX_PAGES:,} pages; split it")
            for number in range(len(pdf)):
                with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                    if (size := size + layer.count_chars()) > MAX_RECORD:
                        raise InputError(TOO_LARGE)
                    text = repaired(layer.get_text_range()).translate(_SPELLED)
                    pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                    # A scan may carry a line of real text, such as a library's stamp.
                    if len(text) < 200 and any(_fills(p, page.get_size()) for p in pictures):
                        scanned.append(number + 1)
                lines = (_CONTROLS.sub("", line).strip() for line in re.split(r"\r\n?|\n", text))
                pages.append([line for line in lines if line])
            return pages, scanned, " ".join(pdf.get_metadata_value("Title").split())
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if "password" in str(error).lower():
            raise InputError("it needs a password; save a copy without one") from None
        raise InputError("it is not a whole PDF; download it again") from None


def _fills(picture: Any, page: tuple[float, float]) -> bool:
    left, bottom, right, top = picture.get_bounds()
    return bool((right - left) * (top - bottom) > page[0] * page[1] / 2)


def _doi(lines: Sequence[str]) -> str:
    """Return the first DOI that a page labels as one. It may break at the end of a line."""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if found := re.search(r"(?i)doi\b.*", line):
            start, rest = found[0], following.partition(" ")[0]
            if doi := parse_doi(start + rest * _doi_goes_on(start, rest, following)):
                return doi
    return ""


def _doi_goes_on(start: str, rest: str, line: str) -> bool:
    """Tell whether the next line's first word, `rest`, ends a DOI. A full stop may be its own."""
    if not (doi := parse_doi(start)):
        return True
    if not (start.rstrip(".").endswith(doi) and re.search(r"\d", rest)):
        return False
    if start.endswith(("/", "-", "_", "(")):
        return True
    is_unfinished = not re.search(r"\d", doi.partition("/")[2])
    is_alone = rest == line and re.fullmatch(r"[a-z\d][\w./()-]{4,}", rest)
    return start.endswith(".") and bool(is_unfinished or is_alone)


def _without_margins(pages: Sequence[list[str]]) -> list[str]:
    """Drop page numbers and running heads, which would land in the middle of a sentence."""
    counts = Counter(
        shape
        for number, page in enumerate(pages)
        if len(page) > 4
        for shape in {s for line in page[:_MARGIN] + page[-_MARGIN:] for s in _shapes(line, number)}
    )

    def is_running(shape: tuple[str, int | None]) -> bool:
        text, first_page = shape
        if first_page is None and text.endswith("."):
            return False
        # A long line with the page's number in it is no chance, even if it comes only twice.
        least = 2 if first_page is not None and len(text) > 20 else 3
        return counts[shape] >= max(least, len(pages) / 3)

    def is_margin(line: str, number: int, depth: int) -> bool:
        is_number = depth < 2 and re.fullmatch(r"\d+(?: of \d+)?", line)
        return depth < _MARGIN and bool(is_number or any(map(is_running, _shapes(line, number))))

    return [
        line
        for number, page in enumerate(pages)
        for at, line in enumerate(page)
        # The first page keeps its top, because a running head often repeats the title.
        if not is_margin(line, number, min(at if number else _MARGIN, len(page) - 1 - at))
    ]


def _shapes(line: str, page: int) -> Iterator[tuple[str, int | None]]:
    """Yield what a line would share with those of other pages, if it were a running head.

    That is its text, or its text around a number together with what that would be on page one.
    """
    yield re.sub(r"^\d+\b|\b\d+(?: of \d+)?$", "#", line), None
    if len(line) < 300 and not _CAPTION.match(line):
        for found in re.finditer(r"(?<!\d)\d{1,6}(?!\d)", line):
            yield f"{line[: found.start()]}#{line[found.end() :]}", int(found[0]) - page


def unwrap(lines: Sequence[str]) -> str:
    """Join lines into paragraphs. A line well short of the usual width ends one."""
    if not lines:
        return ""
    words = set(_WORD.findall(" ".join(lines).lower()))
    width = sorted(map(len, lines))[len(lines) * 3 // 4]
    parts = []
    for line, following in pairwise(lines):
        if line[-1] in _HYPHENS and line[-2:-1].isalnum():
            parts.append(line[:-1] + _hyphen(line, following, words))
        else:
            goes_on = len(line) > 0.75 * width or following[0].islower() or line[-1] == ","
            is_item = line[-1] in ".:" and _ITEM.match(following)
            parts.append(line + (" " if goes_on and not is_item else "\n"))
    return "".join([*parts, lines[-1]])


def _hyphen(line: str, following: str, words: set[str]) -> str:
    """Tell "angio-genesis" from "VEGF-induced", by the rest of the paper where it can."""
    left, right = re.split(r"\W", line[-60:-1])[-1], re.split(r"\W", following[:60])[0]
    if line[-1] == "\u00ad" or (left + right).lower() in words:
        return ""
    if right in ("and", "or"):  # "up- and downregulation"
        return "- "
    is_syllable = len(left) > 1 and left.isalpha() and left[1:].islower() and right.islower()
    is_compound = f"{left}-{right}".lower() in words or (
        len(left) > 3 and right in _AFTER_A_REAL_HYPHEN
    )
    return "" if is_syllable and not is_compound else "-"
