"""Abbreviations that a text defines, as in "tumour necrosis factor (TNF)"."""

import re
from collections.abc import Iterator

_SHORT = re.compile(r" ?\(([^\W_][\w/ -]{1,11})[),;]")


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Yield (short form, long form), by the letter matching of Schwartz and Hearst."""
    for match in _SHORT.finditer(text):
        short = match[1]
        if short.islower() or not any(map(str.isalpha, short)):
            continue
        letters = [letter for letter in short.lower() if letter.isalnum()]
        most = min(len(letters) + 5, 2 * len(letters))  # words
        before = " ".join(text[max(match.start() - 150, 0) : match.start()].split()[-most:])
        at = len(before)
        for n in reversed(range(len(letters))):
            at -= 1
            while at >= 0 and (
                before[at].lower() != letters[n] or (n == 0 and before[:at][-1:].isalnum())
            ):
                at -= 1
        if at >= 0 and len(before) - at > len(short):
            yield short, before[at:]
