"""Score what one name may mean, without regard to the paper that it stands in."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from math import log2

from biosift.names import spelling
from biosift.names.identifiers import Kind
from biosift.names.index import FORMS, Form, Sense
from biosift.names.lexicon import UNLINKED, Lexicon
from biosift.names.rewording import ROLES, broader, rewordings

LONGEST = 200  # characters of a name
SHORT = 4  # the most characters of a symbol whose case matters
SURE, LEAST = 70, 25  # scores: no other wording is tried above the one, and no link made below
# A name's points, by its source. A number of abstracts as the source gets _USED and more.
_POINTS = {
    "added": 130, "symbol": 88, "name": 84, "curated": 78, "synonym": 72, "minor": 68,
    "mouse": 64, "former": 62, "mondo": 60, "protein": 56, "alias": 54, "drug": 52, "rodent": 42,
}  # fmt: skip
_USED, _LEAST_BROADER = 66, 38
_FORM_COSTS: dict[Form, int] = {"key": 0, "bag": 6, "stems": 14}


@dataclass(frozen=True, slots=True)
class Meaning:
    """A thing that a name may mean. `cost` is what rewording the name took from its `score`."""

    identifier: str
    kind: Kind
    score: float
    cost: int


class Matcher:
    """Ranks the meanings of names, and remembers the latest."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.meanings = lru_cache(maxsize=8192)(self._meanings)

    def exact(
        self, text: str, kind: Kind, cost: int = 0, *, by_stems: bool = True
    ) -> list[Meaning]:
        """Return the meanings of a name as it is worded, best first."""
        found: list[Meaning] = []
        for form, more in _FORM_COSTS.items():
            if form != "stems" or (by_stems and kind == "disease"):
                senses = self.lexicon.senses(form, FORMS[form](text))
                if own := [each for each in senses if each.kind == kind]:
                    found += self._scored(text, own, cost + more)
                if _is_sure(found, cost + more):
                    break
        return _ranked(found)

    def _meanings(self, text: str, kind: Kind) -> tuple[Meaning, ...]:
        """Return the meanings of a name, however it has to be reworded, best first."""
        if len(text) > LONGEST:
            return ()
        found: list[Meaning] = []
        roles = [role for role in ROLES if role in text.lower()] if kind == "gene" else []
        for reworded, cost in rewordings(" ".join(text.split()), kind):
            lost = [role for role in roles if role not in reworded.lower()]
            for meaning in self.exact(reworded, kind, cost):
                if all(self._is_called(meaning.identifier, role) for role in lost):
                    found.append(meaning)
            if _is_sure(found, cost):
                break
        if not found and kind == "disease":
            found = self._broader(text)
        return tuple(takewhile(lambda each: each.identifier != UNLINKED, _ranked(found)))

    def _is_called(self, identifier: str, role: str) -> bool:
        """Say whether a gene's full name, or that of a family's member, holds the word `role`."""
        concepts = map(self.lexicon.concept, (identifier, *self.lexicon.members(identifier)))
        names = (pair for concept in concepts if concept for pair in concept.names)
        return any(source == "name" and role in name.lower() for source, name in names)

    def _broader(self, text: str) -> list[Meaning]:
        for name in broader(text):
            found = self.exact(name, "disease", 20) if len(name) > SHORT else []
            if found and found[0].score >= _LEAST_BROADER:
                return found
        return []

    def _scored(self, text: str, senses: list[Sense], cost: int) -> list[Meaning]:
        points: dict[str, dict[str, float]] = defaultdict(dict)
        size = len(spelling.key(text))
        for sense in senses:
            if (for_case := _case_points(text, size, sense)) is not None:
                is_count = sense.source.isdigit()
                base = _USED + 12 * log2(int(sense.source)) if is_count else _POINTS[sense.source]
                if sense.source == "name" and size > SHORT and sense.kind == "chemical":
                    base = _POINTS["added"]  # no usage makes glutamine another substance
                sources, source = points[sense.identifier], "used" if is_count else sense.source
                sources[source] = max(sources.get(source, 0), base + for_case)
        scores = {}
        for identifier, sources in points.items():
            best, *others = sorted(sources.values(), reverse=True)
            scores[identifier] = best + sum(others) / 10 - cost
            if len(points) > 1:
                scores[identifier] += self._fame(identifier)
        for family in (id for id in points if id.startswith("fplx:") and "curated" in points[id]):
            # "VEGF" names a family, however often one gene goes by it.
            for gene, sources in points.items():
                if gene != family and not sources.keys() & {"symbol", "name", "curated", "added"}:
                    scores[family] = max(scores[family], scores[gene] + 1)
        return [Meaning(id, senses[0].kind, score, cost) for id, score in scores.items()]

    def _fame(self, identifier: str) -> float:
        """Return a few points for a thing that is often written about, and so has many names."""
        concept = self.lexicon.concept(identifier)
        return 2 * log2(1 + concept.papers) + 1.5 * log2(1 + len(concept.names)) if concept else 0


def _case_points(text: str, size: int, sense: Sense) -> int | None:
    """Return what a short name gains or loses by its case, or None if that rules the sense out."""
    if size > SHORT:
        return 0
    seen, known = spelling.cased(text), spelling.cased(sense.written)
    if seen == known:
        if size == 1 and sense.kind != "chemical":
            return None
        return 8 if text == sense.written else 2  # SP-D is not SPD
    if size < 3 and seen.isalpha():
        return None
    if sense.kind == "gene" or not seen.isalpha():
        return -3
    if seen.islower() and not known[1:].islower():
        return None
    return -20 if seen.isupper() else 0


def _is_sure(found: list[Meaning], cost: int) -> bool:
    return any(each.score >= SURE - cost for each in found)


def _ranked(found: list[Meaning]) -> list[Meaning]:
    best: dict[str, Meaning] = {}
    for each in sorted(found, key=lambda each: (-each.score, each.identifier)):
        if each.score >= LEAST:
            best.setdefault(each.identifier, each)
    return list(best.values())
