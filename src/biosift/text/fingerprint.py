"""Fingerprints, by which a model folder remembers its training data without holding it."""

import hashlib
import re

_PMID = re.compile(r"(?:pmid)?[-_ :]?(\d{6,9})", re.IGNORECASE)


def fingerprints(id: str, text: str) -> set[str]:
    """Hash a document's PMID, and its letters and digits. A shared hash shows the same document.

    Model folders store these, so the method cannot change.
    """
    keys = set()
    if letters := "".join(filter(str.isalnum, text.casefold())):
        keys.add(f"text {letters}")
    if pmid := _PMID.fullmatch(id):
        keys.add(f"pmid {int(pmid[1])}")
    return {hashlib.sha256(key.encode()).hexdigest()[:12] for key in keys}
