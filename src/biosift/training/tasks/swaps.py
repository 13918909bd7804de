"""False questions made from true ones, by changing a word that a snippet confirms.

BioASQ has four yeses to each no, and its experts write many of the noes in just this way.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from random import Random

from biosift.answers.passages import content_words
from biosift.answers.question import Question

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_COMMON = 0.02  # a word in this share of the questions, such as "role", claims nothing
_PAIRS = """increase/decrease increased/decreased increases/decreases activate/inhibit
activation/inhibition activator/inhibitor promote/suppress improve/worsen induce/prevent
agonist/antagonist upregulated/downregulated high/low higher/lower positive/negative good/poor
better/worse long/short early/late common/rare dominant/recessive benign/malignant acute/chronic
more/less active/inactive effective/ineffective safe/unsafe dependent/independent
sensitivity/resistance gain/loss male/female""".split()
_OPPOSITES = {a: b for pair in _PAIRS for a, b in (pair.split("/"), pair.split("/")[::-1])}


class Swaps:
    """A word gives way to its opposite, or to one that has its neighbours in another question."""

    def __init__(self, questions: Sequence[Question]) -> None:
        bodies = [_WORD.findall(question.body) for question in questions]
        counts = Counter(word for body in bodies for word in set(map(str.lower, body)))
        self._common = {word for word, n in counts.items() if n > max(_COMMON * len(bodies), 2)}
        self._fillers: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for body in bodies:
            for word, frame in self._slots(body).items():
                self._fillers[frame].append(body[word])

    def _slots(self, words: Sequence[str]) -> dict[int, tuple[str, str]]:
        """The places of the telling words, each with the word before it and the kind after it."""
        plain = [*map(str.lower, words), ""]
        kinds = [word if word in self._common or not word else "*" for word in plain]
        return {
            n: (plain[n - 1], after)
            for n, (kind, after) in enumerate(pairwise(kinds))
            if n > 1 and kind == "*" and content_words(plain[n])
        }

    def falsify(self, question: Question, passage: str, random: Random) -> str | None:
        """Return the question with one word changed, or None if the passage confirms none."""
        matches = list(_WORD.finditer(question.body))
        words = [match[0] for match in matches]
        confirmed = content_words(passage)
        said = content_words(" ".join([question.body, *(each.text for each in question.snippets)]))
        options = [
            (n, _OPPOSITES[w]) for n, w in enumerate(map(str.lower, words)) if w in _OPPOSITES
        ]
        options = [(n, new) for n, new in options if content_words(words[n]) <= confirmed] or [
            (n, new)
            for n, frame in self._slots(words).items()
            if content_words(words[n]) <= confirmed and self._fillers[frame]
            if not content_words(new := random.choice(self._fillers[frame])) & said
        ]
        if not options:
            return None
        n, new = random.choice(options)
        return question.body[: matches[n].start()] + new + question.body[matches[n].end() :]
