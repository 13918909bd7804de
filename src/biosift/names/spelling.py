"""The forms under which two spellings of a name compare equal, from strict to loose.

Libraries store `key`, and the unpacked lexicon indexes all three forms. So a change to `key`
needs a library migration, and a change to any of them needs a new `VERSION`.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse

from biosift.files.decoding import encoded

VERSION = 2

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
    | {"’": "'"}
)
# Gene symbols write a Greek letter as a Latin one: TGF-beta1 is TGFB1.
_RESPELLED = {
    "alpha": "a", "beta": "b", "gamma": "g", "delta": "d", "epsilon": "e", "zeta": "z",
    "kappa": "k", "tumour": "tumor", "haem": "hem", "aemi": "emi", "oedem": "edem",
    "oestr": "estr", "oesoph": "esoph", "sulph": "sulf", "paed": "ped", "anaes": "anes",
    "rrhoea": "rrhea", "pnoea": "pnea", "foet": "fet", "coeliac": "celiac", "haviour": "havior",
    "signalling": "signaling", "leuco": "leuko", "isation": "ization",
}  # fmt: skip
_TO_RESPELL = re.compile("|".join(_RESPELLED))
_BETWEEN_DIGITS = re.compile(r"(\d)(?:[^\w\n]|_)+(?=\d)")
_ASCII_PUNCTUATION = bytes(n for n in range(128) if not chr(n).isalnum() and chr(n) != "\n")
_PUNCTUATION = re.compile(r"[\W_]+")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_POSSESSIVE = re.compile(r"'s\b")
ROMAN = {
    numeral: str(number)
    for number, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii xiii".split(), 1)
}
_FILLERS = frozenset("of the type in to for and".split())
FUNCTION_WORDS = frozenset(
    "a an and are as at be by do for has in is it of on or the to was with".split()
)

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
bone skeletal osseous
intestine intestinal bowel
spine spinal
nose nasal
spleen splenic
tooth dental
neurologic neurological nervous
"""
_STANDS_FOR = {word: line.split()[0] for line in _GROUPS.split("\n") for word in line.split()}
_ENDING = re.compile(
    r"(?<=[a-z]{4})(?:ically|ical|otic|osis|ose|itic|itis|ism|ion|ive|ing|ous|ia|ic|al|ar|ed|um|us"
    r"|is|[aeiy])$"
)


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """Return a name without its case, hyphens and spaces, and with one spelling of each letter."""
    if name.isascii() and name.isalnum():
        return _respelled(name.lower())
    return keys([name.replace("\n", " ")])[0]


def keys(names: list[str]) -> list[str]:
    """Return the `key` of many names at once, which is far quicker. None may hold a line end."""
    text = _BETWEEN_DIGITS.sub(lambda found: found[1] + "X", _plain(names))
    found = encoded(text).translate(None, _ASCII_PUNCTUATION).decode().split("\n")
    return found if text.isascii() else [each if each.isascii() else cased(each) for each in found]


def words(name: str) -> list[str]:
    """Split a name into words and numbers, in lower case and in the singular."""
    return [_singular(word) for word in _WORD.findall(_POSSESSIVE.sub("", _plain([name])))]


def bag(name: str) -> str:
    """Return a name's words in alphabetical order. Its numbers keep their order, at the end."""
    return bags([name.replace("\n", " ")])[0]


def bags(names: list[str]) -> list[str]:
    """Return the `bag` of many names at once. None may hold a line end."""
    lines = _POSSESSIVE.sub("", _plain(names)).split("\n")
    return [_in_order([*filter(None, map(_bag_word, _WORD.findall(line)))]) for line in lines]


def stems(name: str) -> str:
    """Return the `bag` of a disease's name, with one form for renal and kidney, and so on."""
    return stems_of_bag(bag(name))


def stems_of_bag(bag: str) -> str:
    return _in_order([*dict.fromkeys(map(_stem, bag.split()))])


def cased(name: str) -> str:
    """Return a name's letters and digits, in the case in which they are written."""
    return _PUNCTUATION.sub("", name)


def _plain(names: list[str]) -> str:
    """Join names by line ends, in lower case, with no accents and no Greek letters."""
    return _respelled("\n".join(n if n.isascii() else _in_latin(n) for n in names).lower())


def _in_latin(name: str) -> str:
    apart = unicodedata.normalize("NFKD", name.replace("™", ""))
    bare = (each for each in apart if unicodedata.category(each) not in ("Mn", "Cf", "Cs"))
    return "".join(bare).lower().translate(_SPELLED_OUT)


def _respelled(text: str) -> str:
    for old, new in _RESPELLED.items() if _TO_RESPELL.search(text) else ():
        if old in text:
            text = text.replace(old, new)
    return text


def _in_order(words: list[str]) -> str:
    ordered = sorted(words)
    if ordered and ordered[0].isdigit():
        ordered = [*filterfalse(str.isdigit, ordered), *filter(str.isdigit, words)]
    return " ".join(ordered)


@lru_cache(maxsize=8192)
def _bag_word(word: str) -> str:
    return "" if word in _FILLERS else ROMAN.get(word) or _singular(word)


def _singular(word: str) -> str:
    if len(word) < 5 or word[-1] != "s" or word[-2] in "siu":
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    def plain_ending(found: re.Match[str]) -> str:
        # An inflammation is not its organ: hepatitis, dermatitis.
        return "it" if found[0] in ("itis", "itic") else ""

    return _ENDING.sub(plain_ending, _STANDS_FOR.get(word, word))
