"""The forms under which two spellings of a name compare equal, from strict to loose.

Libraries store `key`, and the unpacked lexicon indexes all three forms. So a change to `key`
needs a library migration, and a change to any of them needs a new `VERSION`.
"""

import re
import unicodedata
from functools import lru_cache

VERSION = 1

_GREEK = dict(zip("αβγδεζκ", "alpha beta gamma delta epsilon zeta kappa".split(), strict=True))
_GREEK |= dict(
    zip(
        "ηθιλμνξπρστφχψω",
        "eta theta iota lambda mu nu xi pi rho sigma tau phi chi psi omega".split(),
        strict=True,
    )
)
# A sharp s is a common stand-in for beta.
_SPELLED_OUT = str.maketrans(
    {letter: f" {name} " for letter, name in (_GREEK | {"ß": "beta", "ς": "sigma"}).items()}
    | {"’": "'", "′": "'", "®": "", "™": ""}
)
# Gene symbols write a Greek letter as a Latin one: TGF-beta1 is TGFB1.
_RESPELLED = {
    "alpha": "a", "beta": "b", "gamma": "g", "delta": "d", "epsilon": "e", "zeta": "z",
    "kappa": "k", "tumour": "tumor", "haem": "hem", "aemi": "emi", "oedem": "edem",
    "oestr": "estr", "oesoph": "esoph", "sulph": "sulf", "paed": "ped", "anaes": "anes",
    "rrhoea": "rrhea", "pnoea": "pnea", "foet": "fet", "coeliac": "celiac", "haviour": "havior",
    "signalling": "signaling", "leuco": "leuko", "isation": "ization",
}  # fmt: skip
_RESPELL = re.compile("|".join(_RESPELLED))
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_PUNCTUATION = re.compile(r"[\W_]+")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_POSSESSIVE = re.compile(r"'s\b")
ROMAN = {
    numeral: str(number)
    for number, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii xiii".split(), 1)
}
_FILLERS = frozenset("of the type in to for and".split())
FUNCTION_WORDS = _FILLERS | frozenset("a an is are as at by on or it be do has was with".split())

# Words that names of diseases use for one another. The first of each group stands for the rest.
_GROUPS = """
neoplasm tumor cancer malignancy neoplasia neoplastic cancerous tumoral
disease disorder dysfunction syndrome condition illness impairment disturbance problem
abnormality anomaly malformation defect deformity abnormal
injury damage lesion trauma
hemorrhage bleeding bleed hemorrhagic
deficiency deficient deficit
hereditary inherited familial
kidney renal
liver hepatic
heart cardiac
lung pulmonary
stomach gastric
brain cerebral
skin cutaneous
eye ocular
breast mammary
mouth oral
muscle muscular
ovary ovarian
testis testicular
uterus uterine
cervix cervical
ventricle ventricular
artery arterial
vein venous
cognition cognitive
"""
_STANDS_FOR = {word: line.split()[0] for line in _GROUPS.split("\n") for word in line.split()}
_ENDING = re.compile(
    r"(?<=[a-z]{4})(?:ically|ical|otic|osis|ose|itic|itis|ism|ion|ive|ing|ous|ia|ic|al|ar|ed|um|us"
    r"|is|[aeiy])$"
)


def key(name: str) -> str:
    """Return a name without its case, hyphens and spaces, and with one spelling of each letter."""
    plain = _plain(name)
    return (
        plain if plain.isalnum() else "".join(_PUNCTUATION.split(_BETWEEN_DIGITS.sub("X", plain)))
    )


def words(name: str) -> list[str]:
    """Split a name into words and numbers, in lower case and in the singular."""
    return [_singular(word) for word in _WORD.findall(_POSSESSIVE.sub("", _plain(name)))]


def bag(name: str) -> str:
    """Return a name's words in alphabetical order. Its numbers keep their order, at the end."""
    found = [ROMAN.get(word, word) for word in words(name) if word not in _FILLERS]
    return " ".join(sorted(found, key=lambda word: "~" if word.isdigit() else word))


def stems(name: str) -> str:
    """Return the `bag` of a disease's name, with one form for kidney and renal, or for a noun
    and its adjective."""
    found = dict.fromkeys(map(_stem, bag(name).split()))
    return " ".join(sorted(found, key=lambda word: "~" if word.isdigit() else word))


def cased(name: str) -> str:
    """Return a name's letters and digits, in the case in which they are written."""
    return _PUNCTUATION.sub("", name)


def _plain(name: str) -> str:
    if not name.isascii():
        apart = unicodedata.normalize("NFKD", name.replace("™", ""))
        name = "".join(each for each in apart if unicodedata.category(each) not in ("Mn", "Cf"))
        name = name.lower().translate(_SPELLED_OUT)
    return _RESPELL.sub(lambda found: _RESPELLED[found[0]], name.lower())


def _singular(word: str) -> str:
    if len(word) < 5 or word[-1] != "s" or word[-2] in "siu":
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    def plain_ending(found: re.Match[str]) -> str:
        # An inflammation is not its organ: hepatitis, dermatitis.
        return "it" if found[0] in ("itis", "itic") else ""

    return _ENDING.sub(plain_ending, _STANDS_FOR.get(word, word))
