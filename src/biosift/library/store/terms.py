"""Text as the words of the full-text index.

A library can only forget a text by giving the index its words again, so `words` belongs to the
file format: changing it needs a new schema version.
"""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from contextlib import closing

TOKENIZER = "porter ascii"  # FTS5 only stems: the words arrive split and folded

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
        sigma tau upsilon phi chi psi omega""".split(),
        strict=True,
    )
)
_SPELLED = {ord(letter): f" {name} " for letter, name in _GREEK.items()}
_SILENT = dict.fromkeys([*range(0x300, 0x370), 0xAD, *range(0x200B, 0x2010), 0x2060, 0xFEFF])
_SIGNS = dict.fromkeys(map(ord, "™℠"), " ")  # they would decompose into letters of the name
_GLUED_GREEK = re.compile(r"(kappa|(?:alpha|beta|gamma|delta|epsilon)(?![a-z]))")
_WORD = re.compile(r"[^\W\d_]{1,60}|\d{1,60}")


def words(text: str) -> list[str]:
    """Fold the spellings of one name together: NF-κB and NF-kappaB, IL2 and IL-2."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_SIGNS)).casefold()
        text = text.translate(_SILENT).translate(_SPELLED)
    return _WORD.findall(_GLUED_GREEK.sub(r" \1 ", text.lower()))


def phrase(parts: Iterable[str]) -> str:
    """An FTS5 query for these words in a row. They hold no punctuation, so none is an operator."""
    return f'"{" ".join(parts)}"'


def stems(vocabulary: Iterable[str]) -> dict[str, str]:
    """Map each word to its stem. FTS5 is asked, so that these cannot differ from the index's."""
    distinct = list(set(vocabulary))
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f"CREATE VIRTUAL TABLE t USING fts5(w, content='', tokenize='{TOKENIZER}')")
        scratch.execute("CREATE VIRTUAL TABLE v USING fts5vocab(t, instance)")
        scratch.execute("INSERT INTO t (rowid, w) VALUES (1, ?)", (" ".join(distinct),))
        return {distinct[at]: stem for stem, at in scratch.execute("SELECT term, offset FROM v")}
