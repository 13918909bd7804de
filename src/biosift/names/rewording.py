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


# "Fas receptor" is Fas, but "VEGF receptor" is not VEGF: the gene must itself be called one.
ROLES = ("receptor", "kinase", "channel", "transporter", "phosphatase", "ligase")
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
            "gfp egfp luc transcription.factor pathway signaling deficient null mutant variant"
        ),
        _after("mapk map.kinase gtpase chain", 14),
        _after(" ".join(ROLES), 14),
        _rule(r"^(?:rh|rm|hu|[hmrps]|si|sh|dn|wt|pro|anti)(?=[A-Z]..)", "", 10),
        _rule(r"^[cv]-(?=[A-Za-z]{3})", "", 10),
        _rule(r"(?i)metalloprotease", "metalloproteinase", 2),
        _rule(r"(?i)^tissue inhibitors? of (?:matrix )?metalloproteinases?", "TIMP", 2),
        _rule(r"\s?\(?[+-]/[+-]\)?$|\(?[+-]\)?$", "", 2),  # a genotype, or a marker's sign
        _rule(r"[ -]?\(?[A-Z]\d{2,4}[A-Z]\)?$", "", 12),  # a mutation
        _rule(r"(?i)^(?:micro-?rna|mirna)(?=[ -]?\d)", "miR", 2),
        _rule(r"(?i)^(mir.*)-[35]p$", r"\1", 2),  # an arm of a microRNA
        _rule(r"(?i)^cytochrome P-?450 ?(?=\d)|^P-?450 ?(?=\d)", "CYP", 2),
        _rule(r"(?i)^(?:interleukin)(?=[ -]?\d)", "IL", 2),
        _rule(r"(?i)[ -]receptors?\b", "R", 14),
        _rule(r"^(?:pre)?pro(?=[a-z]{6})", "", 10),
        _rule(r"(?i)^(mir-?\d+[a-z]?|let-?7[a-z])$", r"\1-1", 15),  # the first of its loci
        _rule(r"(?<=\w\w)(?:/(?:[A-Z]?\d{1,2}|[a-zα-ω]|beta|gamma|delta))+$", "", 15),
        _rule(r"(?<=\d)(?:(?:,|,? and|,? or| &) -?\d+)+$", "", 15),  # the first of "MMP-2 and -9"
        _rule(r"(?<=\d)v\d$", "", 12),  # a splice variant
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
        _after("treatment therapy drug agent compound dye induced treated regulated dependent", 8),
        _rule(r"(?i)\s(?:drug|compound|medication)s?$", " agents", 8),
        _rule(r"(?<=[a-z]{5}(?:ic|al|ve|nt|ry))s?$", " agents", 12),  # "antipsychotics"
        _rule(r"(?i)\s(?:receptor )?(?:antagonist|blocker)s?$", " antagonists", 8),
        _rule(r"(?i)\sreceptor agonists?$", " agonists", 8),
        _rule(r"(?i)^.+ extracts?$", "plant extracts", 30),
        _rule(r"(?<=[a-z]{4}in)e$", "", 8),
        _rule(r"(?<=[a-z]{4}in)$", "e", 8),
        _rule(r"(?<=[a-z]{5}(?:um|us))$", " compounds", 14),
        _rule(r"(?i)^(?:sodium|potassium) (?=[a-z]{6})", "", 14),
        _rule(r"(?<=[a-z]{3})ate$", "ic acid", 8),
    ),
    "disease": (
        _PLURAL,
        _BRACKETS,
        _after("patient cell tissue model associated related induced like bearing xenograft", 8),
        _rule(r"(?<=[a-z])$", " disease", 10),
        _rule(r"(?i)\b(?:adeno)?carcinoma", "cancer", 12),
        _rule(r"(?<=[a-z]{3}toxic)$", "ity", 4),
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
_HARMS = (
    "disease disorder dysfunction syndrome condition impairment injur(?:y|ie) damage lesion "
    "abnormal abnormalit(?:y|ie) anomal(?:y|ie) malformation defect deformit(?:y|ie) deficit "
    "symptom sign alteration complication event reaction effect deterioration impaired failure"
)
_VAGUE = re.compile(  # words that name no disease, alone or together
    "(?i)(?:{})s?".format(
        "|".join(
            f"{_HARMS} autosomal dominant recessive congenital inherited hereditary familial "
            "genetic acute chronic severe primary adverse deficiency loss of the and or in".split()
        )
    )
)
_HARM = re.compile(
    "(?i)(?:{})s?".format(
        "|".join(
            f"{_HARMS} toxicit(?:y|ie) atrophy fibrosis necrosis inflammation death hypoplasia "
            "dysplasia degeneration".split()
        )
    )
)
_TUMOUR = re.compile(
    r"(?i)(?:tumou?r|cancer|neoplas|malignanc|metasta|(?:adeno)?carcino|adenoma)[a-z]*"
)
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


def broader(text: str) -> Iterator[str]:
    """Yield names for the diseases that a disease may be a case of, the closest first."""
    words = re.split(r"[\s/,]+|(?<=[a-z]{3})-(?=[a-z]{3})", text)[-_MOST_WORDS:]
    # The head of a noun phrase is at its end, so later words are kept first.
    for kept in range(len(words) - 1, 1, -1):
        for chosen in combinations(words[::-1], kept):
            if not all(map(_VAGUE.fullmatch, chosen)):
                yield " ".join(chosen[::-1])
    telling = [word for word in words[::-1] if not _VAGUE.fullmatch(word)]
    places = [word for word in telling if not (_TUMOUR.fullmatch(word) or _HARM.fullmatch(word))]
    if any(map(_TUMOUR.fullmatch, words)):
        yield from (f"{place} neoplasm" for place in places)
    yield from places if len(words) > 1 else ()
    if any(map(_HARM.fullmatch, words)):  # "renal atrophy" is a kidney disease
        yield from (f"{place} disease" for place in places)
    yield from (word for word in telling if word not in places)
    for word in words if len(words) == 1 else ():
        yield from (f"{word} {kind}" for kind in ("congenital", "familial", "idiopathic"))
