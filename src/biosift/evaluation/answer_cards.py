"""Each question beside its gold answer, for the page of errors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from biosift.answers.bioasq.submission import Response
from biosift.answers.question import Question
from biosift.evaluation.answer_scores import judge_entries, said_yes, submitted_entries
from biosift.statistics.bootstrap import Sample

_FILTERS = {
    "type": ("yesno", "factoid", "list", "summary"),
    "verdict": ("right", "partly right", "wrong", "not judged", "omitted"),
}

Judged = list[tuple[str, str]]  # (text, correct | spurious | missed)


@dataclass(frozen=True, slots=True)
class Card:
    """A question beside its gold answer. `verdict` is on the exact answer."""

    question: Question
    response: Response | None
    verdict: str
    submitted: Judged
    gold: Judged
    figures: str


def card(question: Question, response: Response | None, samples: Mapping[str, Sample]) -> Card:
    said = response or Response(question.id, None)
    if question.yes is None:
        names = [" | ".join(entry) for entry in question.entries]
        right, missed = judge_entries(question, said)
    else:
        names, is_right = ["yes" if question.yes else "no"], said_yes(said) == question.yes
        right, missed = [is_right] * len(submitted_entries(said)), [not is_right]

    if question.type not in samples or question.id not in samples[question.type].rows:
        verdict = "not judged" if response else "omitted"
        submitted, gold = [(text, "") for text in submitted_entries(said)], [(n, "") for n in names]
    else:
        is_whole = all(right) and not any(missed) if question.type == "list" else any(right[:1])
        verdict = "wrong" if not any(right) else "right" if is_whole else "partly right"
        submitted = [
            (text, "correct" if mark else "spurious")
            for text, mark in zip(submitted_entries(said), right, strict=True)
        ]
        gold = [(n, "missed" if mark else "correct") for n, mark in zip(names, missed, strict=True)]
    return Card(
        question, response, verdict, submitted, gold, ", ".join(_figures(question.id, samples))
    )


def filter_counts(cards: Iterable[Card]) -> dict[str, dict[str, dict[tuple[str, ...], int]]]:
    """Count the cards of each type for every choice of verdicts, and the other way round."""
    pairs = Counter(frozenset((each.question.type, each.verdict)) for each in cards)
    types, verdicts = (
        [value for value in values if any(value in pair for pair in pairs)]
        for values in _FILTERS.values()
    )
    return {
        name: {
            value: {
                ticked: sum(pairs[frozenset((value, other))] for other in ticked)
                for size in range(len(others) + 1)
                for ticked in combinations(others, size)
            }
            for value in values
        }
        for name, values, others in (("type", types, verdicts), ("verdict", verdicts, types))
    }


def _figures(id: str, samples: Mapping[str, Sample]) -> Iterator[str]:
    for group, measure, label in (
        ("factoid", "mrr", "reciprocal rank"),
        ("list", "f1", "list F1"),
        ("ideal", "su4_f1", "ROUGE-SU4 F1"),
    ):
        if (sample := samples.get(group)) and id in sample.rows:
            yield f"{label} {sample.rows[id][sample.names.index(measure)]:.2f}"
