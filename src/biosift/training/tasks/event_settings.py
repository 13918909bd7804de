"""An event model's thresholds and calibration, fitted on development documents."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from biosift.evaluation.event_scores import EventScores, score_events
from biosift.evaluation.trigger_scores import score_triggers
from biosift.events.assembly import UNFITTED, Built, annotated
from biosift.events.candidates import Candidates, Proposer
from biosift.events.schema import Schema
from biosift.events.tagger import Tagger
from biosift.events.windows import Layout, Packer, passages
from biosift.runtime.folder import Settings
from biosift.runtime.weights import Floats
from biosift.statistics.calibration import Logistic
from biosift.text.annotations import Event, Trigger
from biosift.text.document import Document
from biosift.text.sentences import split_sentences
from biosift.training.batches import TorchRunner
from biosift.training.tasks.corpora import Annotated, Coverage
from biosift.training.tasks.task import Fit
from biosift.training.tasks.triggers import best_of, fit_tagger, outcome

_log = logging.getLogger(__name__)
_EVERY_EVENT = 0.1  # a threshold low enough that calibration sees the doubtful events too
_FEWEST_MODIFIED = 20  # events, below which a modifier's threshold stays as it is


@dataclass(frozen=True, slots=True)
class _Read:
    """A development document, and the encoder's outputs for each of its passages."""

    gold: Document
    coverage: Coverage
    passages: list[tuple[Layout, dict[str, Floats]]]


# A gold document, what its prediction starts from, and the candidates of each passage.
_Attempt = tuple[_Read, Document, list[Candidates]]


def fit_settings(
    runner: TorchRunner,
    dev: Sequence[Annotated],
    coverage: Mapping[str, Coverage],
    packer: Packer,
    labels: Sequence[str],
    transitions: Floats,
    schema: Schema,
) -> Fit:
    """The score is the mean event F1 with and without given entities, or else the entities' F1."""
    read = _read(runner, dev, coverage, packer)
    settings = dict(UNFITTED)
    named = [each for each in read if each.coverage.entity_types]
    none = np.zeros((2 * len(schema.entity_types) + 1,) * 2, dtype=np.float32)
    entities = _fit_tagger(named, "entities", Tagger(schema.entity_types, none, UNFITTED))
    settings["entities"] = entities.settings if named else settings["entities"]
    if not (read := [each for each in read if each.gold.triggers]):
        return Fit(entities.score, settings)
    triggers = _fit_tagger(read, "triggers", Tagger(labels, transitions, UNFITTED))
    settings |= triggers.settings

    propose = Proposer(runner, Tagger(labels, transitions, settings), schema, settings)
    given, plain = (
        [_attempt(each, propose, is_given) for each in read] for is_given in (True, False)
    )
    settings["events"] = _fit_events(given + plain)
    scores = [_scored(attempts, settings["events"])[0].f1 for attempts in (given, plain)]
    _log.info(
        "F1 of entities %.3f, of triggers %.3f, and of events %.3f with entities given and %.3f "
        "from the text.", entities.score, triggers.score, *scores,
    )  # fmt: skip
    return Fit(sum(scores) / 2, settings)


def _read(
    runner: TorchRunner, dev: Sequence[Annotated], coverage: Mapping[str, Coverage], packer: Packer
) -> list[_Read]:
    texts = [each.document.text for each in dev]
    layouts = [[packer.lay_out(t, s) for s in passages(t, split_sentences(t))] for t in texts]
    flat = iter(runner.outputs([p.window for own in layouts for each in own for p in each.parts]))

    def by_word(layout: Layout) -> dict[str, Floats]:
        found = list(islice(flat, len(layout.parts)))
        return {name: layout.by_word([each[name] for each in found]) for name in found[0]}

    return [
        _Read(
            replace(each.document, id=str(number)),
            coverage.get(each.corpus) or Coverage.of([each.document]),
            [(layout, by_word(layout)) for layout in own if layout.parts],
        )
        for number, (each, own) in enumerate(zip(dev, layouts, strict=True))
    ]


def _fit_tagger(read: Sequence[_Read], layer: str, unfitted: Tagger) -> Fit:
    """Entities are scored as triggers are. A type that a corpus leaves unlabelled is not scored."""
    gold = [
        replace(
            r.gold,
            triggers=tuple(Trigger(m.start, m.end, m.text, m.type) for m in getattr(r.gold, layer)),
        )
        for r in read
    ]

    def predicted(each: _Read, tagger: Tagger) -> Document:
        covered = each.coverage.entity_types if layer == "entities" else each.coverage.event_types
        found = (
            mark
            for layout, outputs in each.passages
            for mark in tagger.tag(each.gold.text, layout, outputs[layer])[0]
        )
        return replace(each.gold, triggers=tuple(mark for mark in found if mark.type in covered))

    def score(settings: Settings) -> tuple[float, list[float], list[float]]:
        tagger = replace(unfitted, settings=settings)
        return outcome(score_triggers(gold, (predicted(each, tagger) for each in read)))

    return fit_tagger(score) if read else Fit(0.0, {})


def _attempt(each: _Read, propose: Proposer, given: bool) -> _Attempt:
    known = tuple(entity for entity in each.gold.entities if given and not entity.site)
    text = each.gold.text
    found = [propose(text, *passage, known, given=given) for passage in each.passages]
    return each, Document(each.gold.id, text, entities=known), found


def _scored(
    attempts: Sequence[_Attempt], settings: Settings
) -> tuple[EventScores, list[dict[str, Built]]]:
    """Also return, for each document, how each of its events was built."""
    gold, predicted, builds = [], [], []
    for number, (each, start, found) in enumerate(attempts):
        document, built = annotated(start, found, settings)
        builds.append({event.id: how for event, how in zip(document.events, built, strict=True)})
        covered = each.coverage.event_types
        unscored = {event.id for event in document.events if event.type not in covered}
        gold.append(replace(each.gold, id=str(number)))
        predicted.append(replace(_without(document, unscored), id=str(number)))
    return score_events(gold, predicted), builds


def _without(document: Document, events: set[str]) -> Document:
    return document.filtered(lambda each: not (isinstance(each, Event) and each.id in events))


def _fit_events(attempts: Sequence[_Attempt]) -> Settings:
    settings = dict(UNFITTED["events"])
    for _ in range(2):  # a nested event's score is a feature of the one around it
        scores, builds = _scored(attempts, settings | {"least": _EVERY_EVENT})
        judged = [
            (built[event.id].features, is_right)
            for each, built in zip(scores.comparisons, builds, strict=True)
            for events, is_right in ((each.correct, 1), (each.spurious, 0))
            for event in events
        ]
        settings["calibration"] = Logistic.fit(
            [features for features, _ in judged],
            [is_right for _, is_right in judged],
            l2=10,
            prior=UNFITTED["events"]["calibration"],
        ).weights
    settings["least"] = best_of(
        lambda least: _scored(attempts, settings | {"least": least})[0].f1,
        np.linspace(0.15, 0.45, 5),
        np.linspace(0.2, 0.4, 9).round(3),
    )
    scores, builds = _scored(attempts, settings)
    found = [
        (built[event.id].verdict, gold)
        for each, built in zip(scores.comparisons, builds, strict=True)
        for event, gold in each.pairs
    ]
    for flag in ("negated", "speculated"):
        # Marking as many events as are so in truth makes precision and recall equal.
        if (count := sum(getattr(gold, flag) for _, gold in found)) >= _FEWEST_MODIFIED:
            chances = sorted(getattr(verdict, flag) for verdict, _ in found)
            settings[flag] = round(min(max(chances[-count], 0.15), 0.5), 3)
    return settings
