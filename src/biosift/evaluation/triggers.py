"""Trigger scores as `evaluate triggers` reports them: with intervals and a signature."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biosift.errors import BiosiftWarning, InputError
from biosift.evaluation.trigger_scores import MLEE_19, Counts, TriggerScores, sample, score_triggers
from biosift.formats.readers.standoff import read_corpus, read_predictions
from biosift.statistics.calibration import calibration_error
from biosift.statistics.estimate import Estimate, digest, estimate, signature
from biosift.text.document import Document


@dataclass(frozen=True, slots=True)
class TriggerEvaluation:
    """`predicted` holds the records of both systems, which say what model made them."""

    scores: TriggerScores
    estimate: Estimate
    calibration_error: float | None
    signature: str
    predicted: tuple[Document, ...]

    @property
    def confusions(self) -> list[tuple[str, str, int]]:
        """(gold type, predicted type, count) where only the type is wrong, commonest first."""
        counts = Counter(
            (gold.type, said.type)
            for each in self.scores.comparisons
            for gold, said in each.confused()
        )
        return sorted(((*pair, n) for pair, n in counts.items()), key=lambda row: (-row[2], row))

    def to_json(self) -> dict[str, Any]:
        result = _counts(self.scores) | {
            "documents": self.estimate.items,
            "by_type": {name: _counts(each) for name, each in self.scores.by_type.items()},
            "confusions": [{"gold": a, "predicted": b, "count": n} for a, b, n in self.confusions],
            "calibration_error": self.calibration_error,
            "intervals": dict(self.estimate.intervals),
        }
        if self.estimate.paired:
            result["paired"] = self.estimate.paired_json()
        return result | {"signature": self.signature}


def evaluate_triggers(
    gold: Path,
    predicted: Path,
    *,
    against: Path | None = None,
    types: Sequence[str] = (),
    resamples: int,
    seed: int,
    encoding: str = "utf-8-sig",
) -> TriggerEvaluation:
    """`types` holds type names or `mlee19`. `against` is a second system's predictions."""
    documents = _read_gold(gold, encoding)
    first = _read_system(predicted, documents)
    second = _read_system(against, documents) if against else []
    chosen = _choose(types, [*documents.values(), *first, *second]) if types else None
    scores = score_triggers(documents.values(), first, types=chosen)
    if not scores.gold:
        raise InputError(
            f"{gold}: no gold trigger{' of those types' if types else ''}, so nothing to score. "
            "In standoff, a trigger is a T line that an E line uses."
        )
    if scores.predicted and not any(n.predicted and n.gold for n in scores.by_type.values()):
        _warn(f"{predicted}: no predicted type is a gold type. Check their spelling and case.")
    other = sample(score_triggers(documents.values(), second, types=chosen)) if against else None
    fields = {
        "task": "triggers",
        "gold": digest(
            (each.id, each.text, sorted({(t.start, t.end, t.type) for t in each.triggers}))
            for each in documents.values()
        ),
        "documents": len(documents),
        "match": "span+type",
        "average": "micro",
        "types": "mlee19" if chosen == MLEE_19 else ",".join(sorted(chosen or ["all"])),
    }
    return TriggerEvaluation(
        scores,
        estimate(sample(scores), other, resamples=resamples, seed=seed),
        _calibration(scores),
        signature(fields, resamples=resamples, seed=seed, paired=bool(against)),
        (*first, *second),
    )


def _read_gold(path: Path, encoding: str) -> dict[str, Document]:
    is_standoff = not path.is_file() or path.suffix.lower() == ".txt"
    documents = read_corpus(path, encoding=encoding) if is_standoff else read_predictions(path, {})
    return {document.id: document for document in documents}


def _read_system(path: Path, gold: Mapping[str, Document]) -> list[Document]:
    documents = read_predictions(path, gold)
    found = {document.id for document in documents}
    if found.isdisjoint(gold):
        raise InputError(
            f"{path}: none of its ids, such as {documents[0].id}, is a gold id, such as "
            f"{next(iter(gold))}. Predict from the gold .txt files."
        )
    if absent := [id for id in gold if id not in found]:
        _warn(
            f"{path}: no prediction for {len(absent):,} of {len(gold):,} gold documents, such as "
            f"{absent[0]}. Their triggers count as missed."
        )
    if extra := sorted(found - gold.keys()):
        _warn(
            f"{path}: {len(extra):,} of its documents, such as {extra[0]}, are not in the gold "
            "data, and are not scored."
        )
    return [document for document in documents if document.id in gold]


def _choose(asked: Iterable[str], documents: Iterable[Document]) -> frozenset[str]:
    known = sorted({trigger.type for document in documents for trigger in document.triggers})
    chosen: set[str] = set()
    for name in (name.strip() for text in asked for name in text.split(",") if name.strip()):
        if _plain(name) == "mlee19":
            chosen |= MLEE_19
        elif matches := [type for type in known if _plain(type) == _plain(name)]:
            chosen.update(matches)
        else:
            raise InputError(
                f"--types: no trigger has the type {name!r}. "
                f"Give mlee19, or some of: {', '.join(known)}."
            )
    return frozenset(chosen)


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _calibration(scores: TriggerScores) -> float | None:
    """Only if every predicted trigger has a probability: a subset would be a biased sample."""
    probabilities, targets = [], []
    for each in scores.comparisons:
        for trigger in each.correct + each.spurious:
            if trigger.score is None or not 0 <= trigger.score <= 1:
                return None
            probabilities.append(trigger.score)
        targets += [1.0] * len(each.correct) + [0.0] * len(each.spurious)
    return calibration_error(probabilities, targets) if targets else None


def _counts(counts: Counts) -> dict[str, Any]:
    names = ("precision", "recall", "f1", "correct", "predicted", "gold")
    return {name: getattr(counts, name) for name in names}


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=2)
