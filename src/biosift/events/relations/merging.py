"""One scored list of relations, from events, wording and the pair head together."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from math import log2
from pathlib import Path

from biosift.events.relations.candidates import Proposals
from biosift.events.relations.evidence import GUESSES, Candidate
from biosift.events.relations.reading import GENES, is_molecule
from biosift.names.linker import Linker
from biosift.statistics.calibration import Features, Logistic, logit
from biosift.text.annotations import Entity, Mark, Relation
from biosift.text.document import Document
from biosift.text.type_names import common_name

WEAKEST = 0.3  # a relation with a lower score is dropped
WEIGHTS = Path(__file__).with_name("weights.json")  # written by benchmarks/relation_fit.py

_HYPHENATED = re.compile(
    r"\)?[-‐‑–](?:(?P<acts>\w+(?:ed|dent|ible|driven|sive)\b)|(?=competitive|binding|like))"
)
_NEW_PHRASE = re.compile(r"(?<= )(?:is|was|are|were|which|that|by|through|via|\w+ing) |.{70}")
_OTHER_CLAUSE = re.compile(r";|\b(?:whereas|while|although|but|(?:suggest|indicat)\w+ that)\b")
_LISTED = re.compile(r"[\s/,()]*(?:and |or )?")


@cache
def _scorer() -> Logistic:
    return Logistic(json.loads(WEIGHTS.read_text(encoding="utf-8")))


def with_relations(document: Document, linker: Linker, *, paired: bool = True) -> Document:
    """Return a linked document with its final relations, and the conditions that they need.

    It comes with its events, and with the pair head's guesses as its `relations`. `paired` says
    whether the model has a pair head, whose silence then counts against a relation.
    """
    proposals = Proposals(document, linker, paired=paired)
    marks, candidates = proposals.marks, list(proposals)
    scores = _scorer()([features(each, document.text, marks, paired=paired) for each in candidates])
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


def features(
    candidate: Candidate, text: str, marks: Mapping[str, Mark], *, paired: bool
) -> Features:
    """Describe the evidence. A relation that the pair head cannot guess is scored apart."""
    relation, scores = candidate.relation, candidate.scores
    agent, target = marks[relation.agent], marks[relation.target]
    read = max(scores.get("event", 0), scores.get("attached", 0))
    layout = _layout(text, agent, target)
    found = {"ends_odds": _odds(min(agent.score or 1, target.score or 1))}
    is_guessable = (
        paired
        and not candidate.is_final
        and relation.stated in ("increases", "decreases")
        and not relation.negated
        and "attached" not in scores
        and is_molecule(agent)
        and common_name(target.type) in GENES
    )
    guessed = max(scores.get(origin, 0) for origin in GUESSES)
    if not is_guessable and (not guessed or read > guessed):
        return layout | {"unpaired": 1, "unpaired_odds": _odds(max(scores.values()))}
    if "pair" in scores:
        found |= {"pair": 1, "pair_odds": _odds(scores["pair"])}
    if read:
        found |= {"event": 1, "event_odds": _odds(read)}
    found |= {
        "epithet": "epithet" in scores,
        "unsigned": scores.get("unsigned", 0),
        "opposed": candidate.opposed,
        "echo": candidate.echo > 0,
        "contrary": candidate.echo < 0,
        "repeated": min(candidate.repeated, 2),
        "outdone": candidate.outdone,
    }
    if common_name(agent.type) not in GENES:
        return layout | found | {"phrasing_odds": _odds(candidate.phrased)}
    # Genes act on genes in other words than drugs do, so they have weights of their own.
    return layout | {"gene": 1} | {f"gene_{name}": value for name, value in found.items()}


def _layout(text: str, agent: Mark, target: Mark) -> dict[str, float]:
    """Describe what stands between the ends, and what the agent's name is a part of."""
    between = text[min(agent.end, target.end) : max(agent.start, target.start)]
    hyphenated = _HYPHENATED.match(text, agent.end)
    reaches = agent.end < target.start and not _NEW_PHRASE.search(between)
    return {
        "far": max(log2(1 + len(between)) - 5, 0),
        "other_clause": bool(_OTHER_CLAUSE.search(between)),
        # In "A-induced B reduced C", A acts on B only. In "ATP-competitive", ATP does not act.
        "modifier": bool(hyphenated and not (hyphenated["acts"] and reaches)),
        "listed": bool(_LISTED.fullmatch(between)),
    }


def _place(entity: Entity) -> int:
    """Return an entity's sort key. Those of the input stay first, in their own order."""
    return -1 if entity.score is None else entity.start


def _odds(probability: float) -> float:
    """Return the log odds, within bounds, since a name from the lexicon has a score of 1."""
    return float(logit(min(max(probability, 0.01), 0.99)))
