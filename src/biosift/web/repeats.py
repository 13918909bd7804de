"""Counting a paper once, although several exports hold it."""

from collections.abc import Iterable

from biosift import Document
from biosift.library.store.identity import Keys
from biosift.library.store.likeness import agree


def distinct(documents: Iterable[Document]) -> tuple[list[Document], list[str]]:
    """Return each paper once, in its fullest copy, and the ids of the copies that were left out.

    Two records are one paper if their words are the same, or if they share a PMID or a DOI and
    their titles or texts agree.
    """
    kept: list[Document] = []
    repeated: list[str] = []
    places: dict[tuple[str, str], int] = {}
    for document in documents:
        known, words = Keys.of(document), " ".join(document.text.split())
        named = ("pmid", known.pmid), ("doi", known.doi)
        keys = [(kind, value) for kind, value in named if value]
        same = (places[key] for key in keys if key in places)
        place = next((at for at in same if agree(kept[at], document)), None)
        # Two papers may both be called "Reply", so words alone decide only with no key between.
        if place is None and (at := places.get(("words", words))) is not None:
            other = Keys.of(kept[at])
            pairs = (known.pmid, other.pmid), (known.doi, other.doi)
            place = None if any(a and b and a != b for a, b in pairs) else at
        if place is None:
            place = len(kept)
            kept.append(document)
        else:
            repeated.append(document.id)
            kept[place] = max(kept[place], document, key=lambda each: len(each.text))
        places |= dict.fromkeys([*keys, ("words", words)], place)
    return kept, repeated
