"""How much one record may hold. A long full text is about 2 million characters of XML."""

MAX_RECORD = 20_000_000  # characters, markup included; parsed, that stays well under 2 GB
MAX_OVERRUN = 10 * MAX_RECORD  # how far a reader looks for the end of an oversized record
MAX_PARTS = 2_000_000  # XML tags and attributes, or JSON lists and objects: each takes ~200 bytes
MAX_LINES = 500_000  # in a record of a line-based format
MAX_NESTING = 100  # levels of JSON; libxml2 holds XML to 256
MAX_WHOLE = 200_000_000  # unzipped bytes of a workbook or a PDF, which cannot be streamed
MAX_LATEX = 200_000  # characters in a BibTeX title or abstract, which is slow to decode
MAX_PAGES = 5_000
MAX_ROWS = 1_048_576  # in a sheet, as in Excel
FILE_TOO_LARGE = f"it unzips to over the limit of {MAX_WHOLE // 10**6} MB; split it, or use CSV"
TOO_LARGE = f"it is over the limit of {MAX_RECORD:,} characters a record; split it"
TOO_DEEP = f"it is nested over the limit of {MAX_NESTING} levels; flatten it"
TOO_DENSE = f"it is over the limit of {MAX_PARTS:,} tags, lists or objects a record; split it"
TOO_LONG = (
    f"it is over the limit of {MAX_RECORD:,} characters or {MAX_LINES:,} lines a record; split it"
)


def line_size(line: str) -> int:
    """Return what a line counts towards MAX_RECORD. A short one takes as long as a full one."""
    return max(len(line), MAX_RECORD // MAX_LINES)


def grown(size: int, line: str) -> int:
    """Return a record's size with one more line.

    Past MAX_RECORD a line counts for more, so the search for the end stops within MAX_LINES.
    """
    return size + max(line_size(line), MAX_OVERRUN // MAX_LINES if size > MAX_RECORD else 0)
