"""Tell a question's type from its wording, with a linear model fitted on BioASQ's questions.

benchmarks/question_type.py makes and scores the weights. Letter case and the closing question
mark are ignored, because people leave them out.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise, takewhile

from biosift.answers.question import QuestionType
from biosift.errors import ModelError

TYPES: tuple[QuestionType, ...] = ("yesno", "factoid", "list", "summary")
VERSION = 1  # of the weights file, and so of `features`
WEIGHTS_FILE = "question_type.json"

_WORD = re.compile(r"\w+(?:[-/']\w+)*|[,.:?]")
_MAX_WORDS = 80
_AUXILIARIES = frozenset(
    """is are was were do does did can could has have had should will would may might must
    isn't aren't doesn't don't can't""".split()
)
_ASKING = frozenset(
    "what which who whom where when why how list name describe explain define".split()
)
_LINKS = frozenset(
    "of in for to with by on at from as between that and or about during regarding , . : ?".split()
)
_ARTICLES = frozenset("the a an".split())
_NUMBERS = frozenset("two three four five six seven eight nine ten 2 3 4 5 6 7 8 9 10".split())
_FUNCTION_WORDS = _AUXILIARIES | _ASKING | _LINKS | _ARTICLES


def detect_type(question: str) -> QuestionType:
    if re.search(r"\byes(?: or |/)no\b", question, re.IGNORECASE):
        return "yesno"
    return classify(features(question), _weights())


def classify(found: set[str], weights: Mapping[str, Sequence[float]]) -> QuestionType:
    """`weights` holds, for each feature, one number for each of TYPES."""
    rows = [weights[name] for name in sorted(found) if name in weights]
    totals = [sum(column) for column in zip(*rows, strict=True)]
    return TYPES[totals.index(max(totals))]


def features(question: str) -> set[str]:
    text = re.sub(r"\([^()]*\)", " ", question.lower().replace("\u2019", "'"))
    text = re.sub(r"\bwhat'?s\b", "what is", text).strip().rstrip("?. ")
    words = [word for word in _WORD.findall(text) if word != "please"][:_MAX_WORDS]
    shapes = [_shape(word) for word in words]
    found = {"bias", *(f"word {word}" for word in words)}
    found |= {f"pair {first} {second}" for first, second in pairwise(words)}
    found |= {f"starts {' '.join(words[:length])}" for length in (1, 2, 3, 4)}
    asking = next((n for n, word in enumerate(words) if word in _ASKING), None)
    clauses = [0, *(n + 1 for n, word in enumerate(words[:-1]) if word in ",.:?")]
    if words and any(words[n] in _AUXILIARIES for n in clauses):
        found.add(f"inverted {words[0] in _AUXILIARIES} {asking is None}")
        if words[0] in _AUXILIARIES and "or" in words:
            found.add("inverted or")
    # "What is it used for" asks for a thing, where "What is it" asks for a description.
    if words and (words[-1] in _LINKS or words[-1].endswith(("ed", "ing"))):
        found.add(f"stranded {'link' if words[-1] in _LINKS else 'verb'}")
    if asking is None:
        return found

    words, shapes = words[asking:], shapes[asking:]
    found |= {f"asks {' '.join(words[:length])}" for length in (1, 2, 3)}
    found |= {f"shape {' '.join(shapes[:length])}" for length in (2, 3, 4, 5)}
    opener = _AUXILIARIES | _ARTICLES
    start = next((n for n in range(1, len(words)) if words[n] not in opener), len(words))
    # The phrase that names what is asked for: "the main [symptoms] of", "which [genes] are".
    phrase = list(takewhile(lambda word: word not in _FUNCTION_WORDS, words[start:]))
    frame = " ".join(words[1:start])
    found |= {f"phrase {word}" for word in phrase}
    found |= {f"phrase shape {_shape(word)}" for word in phrase}
    if phrase:
        after = words[start + len(phrase) :]
        found.add(f"head {phrase[-1]}")
        found.add(f"head ends {phrase[-1][-3:]}")
        found.add(f"frame {frame} {_shape(phrase[-1])} {after[0] if after else 'end'}")
        found.add(f"last phrase {not after} {frame}")
    verb = next((word for word in words if word in _AUXILIARIES), "none")
    found.add(f"verb {words[0]} {verb}")
    return found


def _shape(word: str) -> str:
    if word in _FUNCTION_WORDS:
        return word
    if word in _NUMBERS:
        return "NUMBER"
    if word.endswith("s") and not word.endswith(("ss", "is", "us", "'s")):
        return "PLURAL"
    return "PARTICIPLE" if word.endswith("ed") else "WORD"


@cache
def _weights() -> dict[str, list[float]]:
    model = json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_text(encoding="utf-8"))
    if model["version"] != VERSION:
        raise ModelError(
            f"{WEIGHTS_FILE} has format {model['version']}, and this biosift reads {VERSION}. "
            "Install biosift again."
        )
    return dict(model["weights"])
