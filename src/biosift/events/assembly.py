"""From scored frames to a document's events: innermost first, and with no cycles."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from biosift.events.candidates import Candidates, Verdict
from biosift.events.tagger import UNFITTED as UNFITTED_TAGGER
from biosift.runtime.folder import Settings
from biosift.statistics.calibration import Features
from biosift.text.annotations import Argument, Entity, Event, Mark, Relation, Trigger
from biosift.text.document import Document, unused_ids

# The settings of a model that had no development data. An event's score is then the product of
# the chances of its parts.
UNFITTED: Settings = {
    **UNFITTED_TAGGER,
    "entities": UNFITTED_TAGGER,
    "events": {"calibration": {"joint": 1.0}, "least": 0.3, "negated": 0.4, "speculated": 0.5},
}
_MOST_EVENTS = 32  # of one trigger
_DEEPEST = 8  # levels of nesting


@dataclass(frozen=True, slots=True, eq=False)
class Built:
    """An event. `parts` has, for each member of its frame, an entity's node or a nested event."""

    verdict: Verdict
    parts: tuple["int | Built", ...]
    features: Features
    score: float


def build(candidates: Candidates, settings: Settings) -> list[Built]:
    """Return the passage's events that reach the threshold, by trigger."""
    marks, weights, least = candidates.marks, settings["calibration"], settings["least"]
    by_trigger = _acyclic(candidates)
    done: dict[int, list[Built]] = {}

    def events_of(trigger: int, depth: int) -> list[Built]:
        if trigger in done or depth > _DEEPEST:
            return done.get(trigger, [])
        kept: list[Built] = []
        for verdict in by_trigger.get(trigger, ()):
            own = verdict.frame.arguments
            rivals = (each.verdict.frame.arguments for each in kept)
            if any(own < other or other < own for other in rivals):
                continue  # the same event, with an argument more or less
            choices: list[Sequence[int | Built]] = [
                events_of(m.node, depth + 1) if isinstance(marks[m.node], Trigger) else [m.node]
                for m in verdict.frame.members
            ]
            for parts in islice(product(*choices), _MOST_EVENTS - len(kept)):
                features = _features(verdict, parts, marks)
                logit = sum(weights.get(name, 0.0) * value for name, value in features.items())
                if (score := 1 / (1 + math.exp(-logit))) >= least:
                    kept.append(Built(verdict, parts, features, score))
        done[trigger] = kept
        return kept

    order = sorted(by_trigger, key=lambda trigger: marks[trigger].start)
    return [event for trigger in order for event in events_of(trigger, 1)]


def _acyclic(candidates: Candidates) -> dict[int, list[Verdict]]:
    """Group the frames by trigger, likeliest first, less any that would close a cycle."""
    below: defaultdict[int, set[int]] = defaultdict(set)
    by_trigger = defaultdict(list)
    for verdict in sorted(candidates.verdicts, key=lambda each: -each.chance):
        nested = {
            m.node for m in verdict.frame.members if isinstance(candidates.marks[m.node], Trigger)
        }
        reached, waiting = set(nested), list(nested)
        while waiting:
            waiting += (new := below[waiting.pop()] - reached)
            reached |= new
        if verdict.frame.trigger not in reached:
            below[verdict.frame.trigger] |= nested
            by_trigger[verdict.frame.trigger].append(verdict)
    return by_trigger


def _features(verdict: Verdict, parts: Sequence[int | Built], marks: Sequence[Mark]) -> Features:
    def chance(mark: Mark) -> float:
        return 1.0 if mark.score is None else max(mark.score, 1e-4)

    trigger = chance(marks[verdict.frame.trigger])
    entities = math.prod(chance(marks[part]) for part in parts if isinstance(part, int))
    nested = math.prod(part.score for part in parts if isinstance(part, Built))
    joint = min(max(verdict.chance * trigger * entities * nested, 1e-6), 1 - 1e-4)
    return {
        "bias": 1.0,
        "joint": math.log(joint / (1 - joint)),
        "trigger": math.log(trigger),
        "entities": math.log(entities),
        "nested": math.log(max(nested, 1e-6)),
        "edges": sum(math.log(member.chance) for member in verdict.frame.members),
    }


def annotated(
    document: Document, passages: Iterable[Candidates], settings: Settings
) -> tuple[Document, list[Built]]:
    """Add what the passages hold to a document. Also return how each of its events was built.

    The document's own entities must have their ids.
    """
    taken = document.by_id()
    mark_ids, event_ids = unused_ids("T", taken), unused_ids("E", taken)
    found = [(each, build(each, settings)) for each in passages]
    marks: dict[tuple[int, int], Mark] = {}  # by passage and node
    for number, (candidates, built) in enumerate(found):
        used = {node for each in built for node in _nodes(each)}
        for node, mark in enumerate(candidates.marks):
            if node in used or node not in candidates.doubtful:
                marks[number, node] = mark
    new = sorted((key for key in marks if not marks[key].id), key=lambda key: _order(marks[key]))
    for key in new:
        marks[key] = replace(marks[key], id=next(mark_ids))

    events, relations = [], list[Relation]()
    ids = {each: next(event_ids) for _, built in found for each in built}
    for number, (candidates, built) in enumerate(found):
        for each in built:
            verdict, trigger = each.verdict, marks[number, each.verdict.frame.trigger]
            to = (ids[p] if isinstance(p, Built) else marks[number, p].id for p in each.parts)
            event = Event(
                ids[each],
                trigger.type,
                trigger.id,
                tuple(_arguments((member.role for member in verdict.frame.members), to)),
                negated=verdict.negated >= settings["negated"],
                speculated=verdict.speculated >= settings["speculated"],
                score=round(each.score, 4),
            )
            events.append(event)
        relations += (
            Relation(
                marks[number, a].id, effect, marks[number, b].id, None, effect, score=round(p, 4)
            )
            for a, effect, b, p in candidates.pairs
            if (number, a) in marks and (number, b) in marks
        )
    added = [marks[key] for key in new]
    whole = replace(
        document,
        entities=(*document.entities, *(each for each in added if isinstance(each, Entity))),
        triggers=tuple(each for each in added if isinstance(each, Trigger)),
        events=tuple(events),
        relations=tuple(relations),
    )
    return whole, list(ids)


def _nodes(event: Built) -> list[int]:
    return [event.verdict.frame.trigger, *(part for part in event.parts if isinstance(part, int))]


def _order(mark: Mark) -> tuple[bool, int, int]:
    return isinstance(mark, Trigger), mark.start, mark.end


def _arguments(roles: Iterable[str], ids: Iterable[str]) -> Iterator[Argument]:
    """Pair roles with ids. A repeated role is numbered, as standoff asks."""
    seen = Counter[str]()
    for role, id in zip(roles, ids, strict=True):
        seen[role] += 1
        yield Argument(role if seen[role] == 1 else f"{role}{seen[role]}", id)
