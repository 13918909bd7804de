"""Other ways to write a mention that the lexicon lacks, each with a cost in points of score.

None of them changes a number or a final letter of a symbol, so VEGF-C never becomes VEGF-A.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from biosift.names.identifiers import Kind
from biosift.names.spelling import ROMAN

Rule = tuple[re.Pattern[str], str, int]  # what is replaced, by what, and at what cost


def _before(words: str, cost: int = 4) -> Rule:
    return re.compile(rf"(?i)^(?:{'|'.join(words.split())})[\s-]+(?=..)"), "", cost


def _after(words: str, cost: int = 4) -> Rule:
    return re.compile(rf"(?i)(?<=..)[\s-]+(?:{'|'.join(words.split())})s?$"), "", cost


def _rule(pattern: str, replacement: str, cost: int) -> Rule:
    return re.compile(pattern), replacement, cost


_PLURAL = _rule(r"(?<=\w\w)'?s$", "", 3)
_BRACKETS = _rule(r"\s\([^()]*\)?|^\(|\)$", "", 6)  # "interleukin (IL)-6"
_RULES: dict[Kind, tuple[Rule, ...]] = {
    "gene": (
        _PLURAL,
        _BRACKETS,
        _rule(r"^.+ \(([\w-]+)\)(?=[ -]?\w)", r"\1", 6),
        _before(
            "human mouse murine rat bovine porcine mammalian recombinant endogenous exogenous "
            "wild.?type wt mutant mutated oncogenic oncogene proto-oncogene full.length active "
            "activated cleaved soluble secreted nuclear cytosolic cytoplasmic total phospho "
            "phosphorylated p pro anti rh ad adv gfp egfp gst flag ha hsa mmu rno si sh dn "
            "dominant.negative the protein transcription.factor serum plasma"
        ),
        _after(
            "protein gene mrna cdna rna transcript promoter family isoform subunit complex enzyme "
            "oncogene oncoprotein proto-oncogene antigen molecule peptide locus allele sirna shrna "
            "gfp egfp luc transcription.factor pathway signaling deficient null mutant"
        ),
        _after("kinase mapk map.kinase receptor channel transporter gtpase chain", 22),
        _rule(r"^(?:rh|rm|hu|[hmrps]|si|sh|dn|wt|pro|anti)(?=[A-Z]..)", "", 10),
        _rule(r"^c-(?=[A-Za-z]{3})", "", 10),
        _rule(r"\s?\(?[+-]/[+-]\)?$|\(?[+-]\)?$", "", 2),  # a genotype, or a marker's sign
        _rule(r"[ -]?\(?[A-Z]\d{2,4}[A-Z]\)?$", "", 12),  # a mutation
        _rule(r"(?i)^(?:micro-?rna|mirna)(?=[ -]?\d)", "miR", 2),
        _rule(r"(?i)^(mir.*)-[35]p$", r"\1", 2),  # an arm of a microRNA
        _rule(r"(?i)^cytochrome P-?450 ?(?=\d)|^P-?450 ?(?=\d)", "CYP", 2),
        _rule(r"(?i)^(?:interleukin)(?=[ -]?\d)", "IL", 2),
        _rule(r"(?i)[ -]receptor$", "R", 14),
    ),
    "chemical": (
        _PLURAL,
        _BRACKETS,
        _rule(
            r"^\((?:[+±RSEZ-]|\+/-)\)-|^(?:[DLdl]|DL|dl)-|^[\[(]\(?\d+\)?[A-Z][a-z]?[\])]-?", "", 6
        ),
        _rule(r"(?<=[A-Za-z])\s?\(?\d?[+-]\)?$", "", 6),  # an ion's charge
        _before("oral intravenous topical dietary free total serum plasma recombinant human", 6),
        _after(
            "hydrochloride hcl sodium potassium calcium sulfate sulphate mesylate maleate acetate "
            "citrate tartrate phosphate bromide besylate fumarate succinate ion salt",
            14,
        ),
        _after("treatment therapy drug agent compound induced treated", 8),
        _rule(r"(?<=[a-z]{4}in)e$", "", 8),
        _rule(r"(?<=[a-z]{4}in)$", "e", 8),
        _rule(r"(?<=[a-z]{3})ate$", "ic acid", 8),
    ),
    "disease": (
        _PLURAL,
        _BRACKETS,
        _after("patient cell tissue model associated related induced like bearing xenograft", 8),
        _rule(r"(?<=[a-z])$", " disease", 10),
        _rule(r"(?i)\b(?:adeno)?carcinoma", "cancer", 12),
        _rule(r"(?i) (?:disease|disorder|syndrome|infection)s?$", "", 14),
    ),
    "species": (
        _PLURAL,
        _before("adult male female young old aged healthy wild.?type transgenic nude"),
        _rule(r"^.+ (?=(?:mice|mouse|rats?|patients?|rabbits?|dogs?|pigs?|women|men)$)", "", 4),
    ),
    "process": (_before("anti pro", 2), _rule(r"(?i)^(?:anti|pro)(?=[a-z]{7})", "", 6)),
    "condition": (_PLURAL,),
}
_NUMERAL = re.compile(r"(?<![A-Za-z])(?:I{1,3}|IV|VI{1,3}|IX)\b|(?<=[a-zA-HJ-U])I{2,3}$")
_MOST_STEPS, _MOST_WORDS = 3, 7


def rewordings(text: str, kind: Kind) -> Iterator[tuple[str, int]]:
    """Yield the text, and then what up to three of its kind's rules make of it, with the cost."""
    seen, level = {text}, [(text, 0)]
    yield text, 0
    for _ in range(_MOST_STEPS):
        following = []
        for name, cost in level:
            for reworded, more in _one_step(name, kind):
                if reworded and reworded not in seen:
                    seen.add(reworded)
                    following.append((reworded, cost + more))
        level = sorted(following, key=lambda each: each[1])[:8]
        yield from level


def _one_step(name: str, kind: Kind) -> Iterator[tuple[str, int]]:
    for pattern, replacement, cost in _RULES[kind]:
        if pattern.search(name) and not name.endswith(replacement or "\0"):
            yield pattern.sub(replacement, name).strip(), cost
    if kind == "gene" and _NUMERAL.search(name):
        yield _NUMERAL.sub(lambda found: ROMAN[found[0].lower()], name), 6


def broader(text: str) -> Iterator[list[str]]:
    """Yield a disease's name with ever more of its words left out, a list for each number."""
    words = re.split(r"[\s/,]+|(?<=[a-z]{3})-(?=[a-z]{3})", text)[-_MOST_WORDS:]
    for kept in range(len(words) - 1, 0, -1):
        # The head of a noun phrase is at its end, so later words are kept first.
        yield [" ".join(chosen[::-1]) for chosen in combinations(words[::-1], kept)]
