"""One scored list of relations, from events, wording and the pair head together."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from biosift.events.relations.candidates import Candidate, Proposals
from biosift.events.relations.reading import GENES, is_molecule
from biosift.names.linker import Linker
from biosift.statistics.calibration import Features, Logistic, logit
from biosift.text.annotations import Entity, Mark, Relation
from biosift.text.document import Document
from biosift.text.type_names import common_name

WEAKEST = 0.3  # a relation with a lower score is dropped
WEIGHTS = Path(__file__).with_name("weights.json")  # written by benchmarks/relation_fit.py


@cache
def _scorer() -> Logistic:
    return Logistic(json.loads(WEIGHTS.read_text(encoding="utf-8")))


def with_relations(document: Document, linker: Linker, *, paired: bool = True) -> Document:
    """Return a linked document with its final relations, and the conditions that they need.

    It comes with its events, and with the pair head's guesses as its `relations`. `paired` says
    whether the model has a pair head, whose silence then counts against a relation.
    """
    proposals = Proposals(document, linker)
    marks, candidates = proposals.marks, list(proposals)
    scores = _scorer()([features(each, marks, paired=paired) for each in candidates])
    relations = [
        replace(each.relation, score=round(float(score), 4))
        for each, score in zip(candidates, scores, strict=True)
        if score >= WEAKEST
    ]
    return holding(document, relations, marks)


def holding(document: Document, relations: list[Relation], marks: Mapping[str, Mark]) -> Document:
    """Return the document with these relations in the text's order, and their new agents."""
    relations = sorted(relations, key=lambda r: (marks[r.agent].start, marks[r.target].start))
    new = {each.agent for each in relations} - document.by_id().keys()
    entities = document.entities
    if conditions := [mark for id in new if isinstance(mark := marks[id], Entity)]:
        entities = tuple(sorted((*entities, *conditions), key=_place))
    return replace(document, entities=entities, relations=tuple(relations))


def features(candidate: Candidate, marks: Mapping[str, Mark], *, paired: bool) -> Features:
    """Describe the evidence. A relation that the pair head cannot guess is scored apart."""
    relation, scores = candidate.relation, candidate.scores
    agent, target = marks[relation.agent], marks[relation.target]
    read = max(scores.get("event", 0), scores.get("attached", 0))
    found = {"ends_odds": _odds(min(agent.score or 1, target.score or 1))}
    is_guessable = (
        paired
        and relation.stated in ("increases", "decreases")
        and not relation.negated
        and "attached" not in scores
        and is_molecule(agent)
        and common_name(target.type) in GENES
    )
    if not is_guessable and ("pair" not in scores or read > scores["pair"]):
        return found | {"unpaired": 1, "unpaired_odds": _odds(max(scores.values()))}
    if "pair" in scores:
        found |= {"pair": 1, "pair_odds": _odds(scores["pair"])}
    if read:
        found |= {"event": 1, "event_odds": _odds(read)}
    return found | {
        "epithet": "epithet" in scores,
        "opposed": candidate.opposed,
        "echo": candidate.echo,
        "gene_agent": common_name(agent.type) in GENES,
    }


def _place(entity: Entity) -> int:
    """The input's entities stay first, in their own order."""
    return -1 if entity.score is None else entity.start


def _odds(probability: float) -> float:
    """Return the log odds, within bounds, since a name from the lexicon has a score of 1."""
    return float(logit(min(max(probability, 0.02), 0.98)))
