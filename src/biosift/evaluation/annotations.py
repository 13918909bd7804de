"""The evaluation of triggers, entities, events or relations."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from biosift.errors import BiosiftWarning, InputError, option
from biosift.evaluation import score_tables
from biosift.evaluation.layers import Layer, Shown
from biosift.evaluation.matches import NOTHING, Comparison, Counts, Scored, Scores, sample
from biosift.evaluation.reading import Annotated, System, name_of, read_gold, read_system
from biosift.evaluation.result import Draws, Evaluation
from biosift.evaluation.score_tables import ScoreTable
from biosift.evaluation.trained_on import warn_of_documents
from biosift.evaluation.trigger_scores import MLEE_19
from biosift.runtime.folder import ModelName
from biosift.statistics.bootstrap import Sample
from biosift.statistics.calibration import calibration_error
from biosift.statistics.estimate import Estimate, digest
from biosift.text.document import Document

OVERALL = "overall"
_SHARES = {"sign"}  # parts whose one measure is the share that is right


@dataclass(frozen=True, kw_only=True, repr=False)
class AnnotationEvaluation(Evaluation):
    """Precision, recall and F1, overall and `by_type`. `scores` has each document's errors."""

    layer: Layer
    scores: Scores[Any]

    @property
    def precision(self) -> float:
        return self.scores.precision

    @property
    def recall(self) -> float:
        return self.scores.recall

    @property
    def f1(self) -> float:
        return self.scores.f1

    @property
    def by_type(self) -> Mapping[str, Counts]:
        return self.scores.by_type

    @cached_property
    def calibration_error(self) -> float | None:
        """None unless every prediction has a probability: a subset would be a biased sample."""
        said = [
            (item.score, float(is_right))
            for each in self.scores.comparisons
            for is_right, items in ((True, each.correct), (False, each.spurious))
            for item in items
        ]
        if not said or any(score is None or not 0 <= score <= 1 for score, _ in said):
            return None
        return calibration_error(*zip(*said, strict=True))

    @cached_property
    def confusions(self) -> dict[tuple[str, str], list[tuple[Scored, Scored, str]]]:
        """Map (gold type, predicted type) to its (missed, spurious, words), commonest first."""
        found: dict[tuple[str, str], list[tuple[Scored, Scored, str]]] = {}
        for each in self.scores.comparisons:
            for gold, said, shown in self._confused(each):
                types = self.scores.label(gold), self.scores.label(said)
                words = shown.detail if shown.place[1:] else shown.mark.text
                found.setdefault(types, []).append((gold, said, words))
        return dict(sorted(found.items(), key=lambda row: (-len(row[1]), row[0])))

    def _confused(self, each: Comparison[Any]) -> Iterator[tuple[Scored, Scored, Shown]]:
        """Pair missed and spurious annotations of two types at one place. None is in two pairs."""
        waiting: dict[object, list[Scored]] = {}
        index = each.prediction.by_id()
        for said in each.spurious:
            waiting.setdefault(self.layer.show(said, index).place, []).append(said)
        index, label = each.document.by_id(), self.scores.label
        for gold in each.missed:
            others = waiting.get((shown := self.layer.show(gold, index)).place, [])
            n = next((n for n, said in enumerate(others) if label(said) != label(gold)), None)
            if n is not None:
                yield gold, others.pop(n), shown

    def to_json(self) -> dict[str, Any]:
        overall = self.estimates[OVERALL]
        result: dict[str, Any] = self._counts(self.scores) | {
            "documents": overall.items,
            "by_type": {name: self._counts(each) for name, each in self.by_type.items()},
            "confusions": [
                {"gold": gold, "predicted": said, "count": len(examples)}
                for (gold, said), examples in self.confusions.items()
            ],
            "calibration_error": self.calibration_error,
            **self.scores.figures,
        }
        for name, counts in self._parts().items():
            share = {"accuracy": counts.precision, "correct": counts.correct, "pairs": counts.gold}
            result[name] = share if name in _SHARES else self._counts(counts)
            result[name] |= _uncertainty(self.estimates[name])
        return result | _uncertainty(overall) | {"signature": self.signature}

    def tables(self) -> list[ScoreTable]:
        figures = {"calibration_error": self.calibration_error, **self.scores.figures}
        tables = [score_tables.overall(self.estimates[OVERALL], figures)]
        if parts := self._parts():
            sizes = {name: counts.gold for name, counts in parts.items()}
            groups = {name: self.estimates[name] for name in parts}
            tables.append(score_tables.grouped("Parts", groups, ("of", "gold"), sizes))
        named = {self.layer.name if g == OVERALL else g: e for g, e in self.estimates.items()}
        by_type = score_tables.by_type(self.by_type, self.scores)
        return [*tables, *score_tables.paired(named, "documents"), by_type]

    def _parts(self) -> dict[str, Counts]:
        parts = self.scores.parts.items()
        return {name: sum(counts, NOTHING) for name, counts in parts if name in self.estimates}

    def _counts(self, counts: Counts) -> dict[str, Any]:
        names = ("precision", "recall", "f1", "correct", "predicted", "gold", "found")
        return {name: getattr(counts, name) for name in names}


def evaluate_annotations(
    layer: Layer,
    gold: Annotated,
    outputs: Sequence[Annotated],
    draws: Draws,
    *,
    types: Sequence[str],
    roles: Sequence[str],
    modifiers: bool,
    models: Sequence[ModelName],
    encoding: str,
) -> AnnotationEvaluation:
    """Score the first of `outputs`, and compare it with the second if there is one."""
    documents = layer.completed(read_gold(gold, encoding))
    systems = [
        read_system(output, role, documents, layer.name)
        for output, role in zip(outputs, ("predicted", "against"), strict=False)
    ]
    predicted = [layer.predictions(system.documents) for system in systems]
    chosen = _types(layer, types, documents, predicted) if types else None
    options: dict[str, Any] = {"types": chosen}
    fields = {
        "task": layer.name,
        "gold": digest((each.id, each.text, _facts(layer, each)) for each in documents),
        "documents": len(documents),
        "match": layer.match(documents),
        "average": "micro",
        "types": "mlee19" if chosen == MLEE_19 else ",".join(sorted(chosen or ["all"])),
    }
    if layer.name == "events":
        options |= {"modifiers": modifiers, "roles": _roles(roles, documents) if roles else None}
        fields["modifiers"] = "yes" if modifiers else "no"
        fields["roles"] = ",".join(sorted(options["roles"] or ["all"]))
    scores = [layer.score(documents, each, **options) for each in predicted]
    if not scores[0].gold:
        raise InputError(
            f"{name_of(gold, 'gold')}: no gold {layer.one}{' of those types' if types else ''}, "
            f"so nothing to score. {layer.hint}"
        )
    for system, each in zip(systems, scores, strict=True):
        _warn_of_mismatch(layer, system, each)
    first, *others = (name_of(each, "a system's documents") for each in outputs)
    subject = f"{first} against {name_of(gold, 'gold documents')}"
    return AnnotationEvaluation(
        estimates=draws.estimates([_samples(each) for each in scores]),
        signature=draws.signature(fields, len(systems)),
        subject=subject + "".join(f", and paired with {each}" for each in others),
        cautions=warn_of_documents(documents, systems, models),
        layer=layer,
        scores=scores[0],
    )


def _samples(scores: Scores[Any]) -> dict[str, Sample]:
    """Return each measure's counts by document.

    A part with nothing to count, such as negation in a corpus without any, is left out.
    """
    ids = [each.document.id for each in scores.counted]
    groups = {OVERALL: tuple(each.counts for each in scores.counted), **scores.parts}
    samples = {
        name: sample(dict(zip(ids, counts, strict=True)))
        for name, counts in groups.items()
        if sum(counts, NOTHING) != NOTHING
    }
    return {name: _share(each) if name in _SHARES else each for name, each in samples.items()}


def _share(counts: Sample) -> Sample:
    measure = counts.measure
    assert measure
    return replace(counts, names=("accuracy",), measure=lambda means: measure(means)[:, :1])


def _uncertainty(estimate: Estimate) -> dict[str, Any]:
    paired = {"paired": estimate.paired_json()} if estimate.paired else {}
    return {"intervals": dict(estimate.intervals), **paired}


def _facts(layer: Layer, document: Document) -> list[tuple[Any, ...]]:
    """Return a document's gold annotations without their ids, for its digest."""
    index, facts = document.by_id(), set()
    for each in layer.annotations(document):
        shown = layer.show(each, index)
        identifier = getattr(each, "identifier", None) if layer.name == "entities" else None
        more = filter(None, (shown.detail, identifier))
        facts.add((*(offset for span in shown.place for offset in span), each.type, *more))
    return sorted(facts)


def _warn_of_mismatch(layer: Layer, system: System, scores: Scores[Any]) -> None:
    stamps = [each.provenance for each in system.documents if each.provenance]
    foreign = Counter({name: n.predicted for name, n in scores.by_type.items() if not n.gold})
    if layer.name != "triggers" and stamps and not any(stamp.events for stamp in stamps):
        fault = (
            f"it comes from a run that sought only triggers, so it has no predicted {layer.name}."
        )
    elif layer.name == "entities" and any(stamp.given_entities for stamp in stamps):
        fault = "its entities were given, not predicted, and so count as missed."
    elif scores.predicted and foreign.total() == scores.predicted:
        fault = "no predicted type is a gold type. Check their spelling and case."
    elif layer.name in ("entities", "events") and foreign.total() > scores.predicted / 10:
        fault = (
            f"{foreign.total():,} of its {layer.name} count as wrong because the gold data never "
            f"uses their types, such as {foreign.most_common(1)[0][0]}. To leave them out, use "
            f"{option('types', 'gold', of='evaluate')}."
        )
    else:
        return
    warnings.warn(f"{system.name}: {fault}", BiosiftWarning, stacklevel=2)


def _types(
    layer: Layer,
    asked: Iterable[str],
    gold: Sequence[Document],
    predicted: Iterable[Sequence[Document]],
) -> frozenset[str]:
    labelled, *said = (
        {each.type for document in documents for each in layer.annotations(document)}
        for documents in (gold, *predicted)
    )
    sets = {"mlee19": MLEE_19} if layer.name in ("triggers", "events") else {}
    sets["gold"] = frozenset(labelled)
    return _choose(asked, labelled.union(*said), sets, "types", f"{layer.one} has the type")


def _roles(asked: Iterable[str], gold: Iterable[Document]) -> frozenset[str]:
    known = {a.plain_role for each in gold for event in each.events for a in event.arguments}
    return _choose(asked, known | {"Theme", "Cause"}, {}, "roles", "gold event has the role")


def _choose(
    asked: Iterable[str],
    known: set[str],
    sets: Mapping[str, frozenset[str]],
    parameter: str,
    lacking: str,
) -> frozenset[str]:
    """Take names as people type them: in any case, with spaces, or several with commas."""
    chosen: set[str] = set()
    for name in (name.strip() for text in asked for name in text.split(",") if name.strip()):
        if matches := [each for each in known if _plain(each) == _plain(name)]:
            chosen.update(matches)
        elif _plain(name) in sets:
            chosen |= sets[_plain(name)]
        else:
            raise InputError(
                f"{option(parameter, of='evaluate')}: no {lacking} {name!r}. "
                f"Give {''.join(f'{each}, ' for each in sets)}{'or ' if sets else ''}"
                f"some of: {', '.join(sorted(known))}."
            )
    return frozenset(chosen)


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())
