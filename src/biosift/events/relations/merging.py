"""One scored list of relations, from events, wording and the pair head together."""

import math
from dataclasses import replace

from biosift.events.relations.candidates import Candidate, Proposals
from biosift.events.relations.reading import GENES, is_molecule
from biosift.names.linker import Linker
from biosift.text.annotations import Entity, Mark
from biosift.text.document import Document
from biosift.text.type_names import common_name

WEAKEST = 0.3  # a relation with a lower score is dropped

# A logistic regression on `features`.
WEIGHTS = {
    "paired": -2.0,
    "pair": 2.0,
    "pair_odds": 1.0,
    "event": 1.6,
    "event_odds": 0.4,
    "epithet": 2.5,
    "opposed": -1.0,
    "echo": 0.2,
    "unpaired": 0.0,
    "unpaired_odds": 0.6,
}


def with_relations(document: Document, linker: Linker, *, paired: bool = True) -> Document:
    """Return a linked document with its final relations, and the conditions that they need.

    It comes with its events, and with the pair head's guesses as its `relations`. `paired` says
    whether the model has a pair head, whose silence then counts against a relation.
    """
    proposals, relations = Proposals(document, linker), []
    marks = proposals.marks
    for candidate in proposals:
        found = features(candidate, marks, paired=paired)
        odds = sum(WEIGHTS[name] * value for name, value in found.items())
        if (score := 1 / (1 + math.exp(-odds))) >= WEAKEST:
            relations.append(replace(candidate.relation, score=score))
    relations.sort(key=lambda each: (marks[each.agent].start, marks[each.target].start))
    new = {each.agent for each in relations} - document.by_id().keys()
    entities = document.entities
    if conditions := [mark for id in new if isinstance(mark := marks[id], Entity)]:
        # The input's entities stay first, in their own order.
        place = lambda each: -1 if each.score is None else each.start  # noqa: E731
        entities = tuple(sorted((*entities, *conditions), key=place))
    return replace(document, entities=entities, relations=tuple(relations))


def features(candidate: Candidate, marks: dict[str, Mark], *, paired: bool) -> dict[str, float]:
    """Describe the evidence. A relation that the pair head cannot guess is scored apart."""
    relation, scores = candidate.relation, candidate.scores
    read = max(scores.get("event", 0), scores.get("attached", 0))
    is_guessable = (
        paired
        and relation.stated in ("increases", "decreases")
        and is_molecule(marks[relation.agent])
        and common_name(marks[relation.target].type) in GENES
    )
    if not is_guessable and "pair" not in scores:
        return {"unpaired": 1, "unpaired_odds": _odds(max(scores.values()))}
    found = {"paired": 1, "opposed": candidate.opposed, "echo": candidate.echo}
    if "pair" in scores:
        found |= {"pair": 1, "pair_odds": _odds(scores["pair"])}
    if read:
        found |= {"event": 1, "event_odds": _odds(read)}
    return found | {"epithet": "epithet" in scores}


def _odds(probability: float) -> float:
    """Return the log odds, within bounds, since a name from the lexicon has a score of 1."""
    bounded = min(max(probability, 0.01), 0.99)
    return math.log(bounded / (1 - bounded))
