"""A linear model of the words around two names: a second opinion beside the pair head's.

It errs on other sentences than the network does, so the two together beat either.
"""

import json
import lzma
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise, product
from math import exp
from pathlib import Path

from biosift.text.annotations import Effect, Entity, Mark, Relation, Span
from biosift.text.type_names import common_name

WEIGHTS = Path(__file__).with_name("phrasing.json.xz")  # written by benchmarks/relation_fit.py
SCALE = 100  # of the weights, which are whole numbers so that their order cannot change a sum

_FARTHEST = 45  # tokens between two names
_LEAST = 0.15  # the chance of a guess
_LETTERS = {"Simple_chemical": "C", "Amino_acid": "C", "Gene_or_gene_product": "G", "Complex": "G"}

_TOKEN = re.compile(r"[^\W_]+|[-,;:()/]")
_ASIDE = re.compile(r"\([^()]*\)")
_LISTED = re.compile(
    r"\)?(?: ?\([^()]*\))?(?: receptors?| mRNA| protein)?(?: ?[(/] ?|-?,? (?:and|or|nor) |-?, | ?)"
)
_CUES = {
    "DOWN": r"inhib|suppres|reduc(?!tas)|decreas|block|antagoni|attenua|down-?regul|down$|aboli"
    r"|abrogat|prevent|repress|impair|lower|diminish|inactivat|deplet|revers|blunt|ic50|disrupt"
    r"|interfer|loss|declin|counteract|ameliorat|alleviat|degrad|abat|eliminat",
    "UP": r"induc(?!ib)|increas|activat|stimula|enhanc|up-?regul|up$|elevat|promot(?!er)|agonis"
    r"|potentiat|augment|trigger|rais|higher|restor|evok|elicit|transactiv|facilitat|ec50|overexp",
    "ACT": r"regulat|modulat|affect|alter|effect|influenc|chang|mediat|depend|caus|result|led$",
    "BIND": r"bind|bound|affinit|interact|ligand|ki$|selectiv|target",
    "USE": r"substrat|metaboli[sz]|cataly|transport|uptake|conver|hydroly|oxidation|synthesi|form",
    "OF": r"express|level|activit|mrna|phosphoryl|product|secret|releas|protein|signal|pathway",
    "NOT": r"not$|no$|neither|nor$|fail|without|unaff|unchang|lack",
    "ASK": r"investigat|examin|evaluat|stud|assess|determin|measur|test|whether|compar|analy",
    "GIVE": r"treat|pretreat|administ|expos|incubat|preincub|presence|addition",
}
_CUE = re.compile("|".join(f"(?P<{name}>{stems})" for name, stems in _CUES.items()))
_FORM = re.compile(r"(?:ed|ing|ion|or|ist|er|ory)(?=s?$)")
_JOINTS = frozenset(
    "by of and but with in on to while whereas which that as than via through after is was were are"
    " a an from for - , ; ( ) C G".split()
)


class Phrasing:
    """One sentence as tokens. A list of chemicals is the one token C, and one of genes is G."""

    def __init__(self, text: str, sentence: Span, entities: Iterable[Entity]) -> None:
        words: list[str] = []
        self._places: dict[str, int] = {}
        self._names: dict[str, list[Entity]] = {"C": [], "G": []}
        self._sums: dict[tuple[int, int], tuple[float, float]] = {}
        at = sentence[0]
        for entity in sorted(entities, key=lambda each: (each.start, -each.end)):
            if entity.start >= at and (letter := _letter(entity)):
                if words[-1:] != [letter] or not _LISTED.fullmatch(text, at, entity.start):
                    words += (*_tokens(text[at : entity.start]), letter)
                self._names[letter].append(entity)
                self._places[entity.id], at = len(words) - 1, entity.end
        words += _tokens(text[at : sentence[1]])
        self._stems, self._shapes = [word[:6] for word in words], [*map(_shape, words)]

    def pairs(self) -> Iterator[tuple[Entity, Entity]]:
        """Yield each chemical with each gene that is near enough."""
        return (pair for pair in product(self._names["C"], self._names["G"]) if self.places(*pair))

    def guesses(self) -> Iterator[Relation]:
        """Yield what the chemicals may do to the genes."""
        for agent, target in self.pairs():
            for effect, chance in self.chances(agent, target).items():
                if chance > _LEAST:
                    yield Relation(agent.id, effect, target.id, stated=effect, score=chance)

    def chances(self, agent: Mark, target: Mark) -> dict[Effect, float]:
        """Return the probability of each sign, or nothing for a pair that cannot be judged."""
        if not (places := self.places(agent, target)):
            return {}
        if places not in self._sums:  # the names of a list share their surroundings
            self._sums[places] = _summed(self._surroundings(*places))
        own = _summed(_spellings(agent, target))
        up, down = (exp(a + b) for a, b in zip(self._sums[places], own, strict=True))
        return {"increases": up / (1 + up + down), "decreases": down / (1 + up + down)}

    def features(self, agent: Mark, target: Mark) -> set[str]:
        """Return all that is weighed for one of the `pairs`."""
        around = self._surroundings(self._places[agent.id], self._places[target.id])
        return around | _spellings(agent, target)

    def places(self, agent: Mark, target: Mark) -> tuple[int, int] | None:
        """Return the tokens of a chemical and a gene that are near enough, or else None."""
        if _letter(agent) != "C" or _letter(target) != "G":
            return None
        one, other = self._places.get(agent.id), self._places.get(target.id)
        if one is None or other is None or not 0 < abs(one - other) <= _FARTHEST:
            return None
        return one, other

    def _surroundings(self, agent: int, target: int) -> set[str]:
        order = ">" if agent < target else "<"
        return {
            *(order + each for each in self._around(min(agent, target), max(agent, target))),
            *(f"a{each}" for each in self._beside(agent)),
            *(f"t{each}" for each in self._beside(target)),
        }

    def _beside(self, place: int) -> Iterator[str]:
        for name, view in (("w", self._stems), ("s", self._shapes)):
            before, after = view[max(place - 3, 0) : place], view[place + 1 : place + 4]
            for size in (1, 2, 3):
                yield f"{name}-{' '.join(before[-size:])}"
                yield f"{name}+{' '.join(after[:size])}"

    def _around(self, first: int, last: int) -> list[str]:
        stems, shapes = self._stems[first + 1 : last], self._shapes
        left, middle, right = (
            [*filter(None, part)]
            for part in (shapes[:first], shapes[first + 1 : last], shapes[last + 1 :])
        )
        shape = [*left[-2:], "1", *middle, "2", *right[:2]]
        before, signs, after = (
            [each for each in part if each.startswith(("UP", "DOWN"))]
            for part in (left, middle, right)
        )
        spine = [each for each in middle if each.startswith(("UP", "DOWN", "C", "G", "by", "NOT"))]
        return [
            f"n{min(len(stems), 4 + len(stems) // 4)}",
            f"C{min(middle.count('C'), 2)}G{min(middle.count('G'), 2)}",
            *(f"w {each}" for each in stems),
            *(f"w {one} {other}" for one, other in pairwise(stems)),
            *(f"l {each}" for each in self._stems[max(first - 5, 0) : first]),
            *(f"r {each}" for each in self._stems[last + 1 : last + 6]),
            *(
                f"s {' '.join(shape[at : at + size])}"
                for size in (1, 2, 3, 4)
                for at in range(len(shape) - size + 1)
            ),
            f"b {' '.join(signs)}",
            f"b {' '.join((*before[-1:], '1', *signs))}",
            f"b {' '.join((*signs, '2', *after[:1]))}",
            f"first {''.join(signs[:1])}",
            f"last {''.join(signs[-1:])}",
            f"k {' '.join(spine)}",
        ]


def is_worth_reading(entities: Iterable[Entity]) -> bool:
    """Tell whether a sentence has both a chemical and a gene."""
    return {"C", "G"} <= set(map(_letter, entities))


def _letter(mark: Mark) -> str | None:
    return _LETTERS.get(common_name(mark.type))


def _spellings(agent: Mark, target: Mark) -> set[str]:
    one, other = agent.text.lower(), target.text.lower()
    return {f"a={one}", f"a${one[-3:]}", f"t={other}", f"t${other[-3:]}"}


def _tokens(words: str) -> list[str]:
    """Leave out asides, and the bracket that closes an abbreviation."""
    found = _TOKEN.findall(_ASIDE.sub(" ", words.removeprefix(")")).lower())
    return ["0" if each.isdigit() else each for each in found]


@lru_cache(maxsize=4096)
def _shape(word: str) -> str:
    """Return a word's class and form, such as DOWNed. Most words have none."""
    if word in _JOINTS:
        return word
    if not (cue := _CUE.match(word)):
        return ""
    form = _FORM.search(word) if cue.lastgroup in ("UP", "DOWN") else None
    return f"{cue.lastgroup}{form[0] if form else ''}"


def _summed(features: Iterable[str]) -> tuple[float, float]:
    known = [*filter(None, map(_weights().get, features))]
    return sum(each[0] for each in known) / SCALE, sum(each[1] for each in known) / SCALE


@cache
def _weights() -> dict[str, list[int]]:
    """Return each feature's weights for `increases` and `decreases`, against no relation."""
    weights: dict[str, list[int]] = json.loads(lzma.decompress(WEIGHTS.read_bytes()))
    return weights
