"""The sets of a trigger's edges that may form one event, as the `frames` head's input.

The head learns which edges belong together, as TEES's unmerging step does, and whether the event
is negated or speculated.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice, pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from biosift.events.edges import Indices, bucket
from biosift.events.schema import SIGNS, Schema

_LEAST_CHANCE = 0.06  # of an edge that is tried
_LEAST_JOINT = (
    0.1  # of a frame's edges together. Below it are 40% of frames, and under 1% of events
)
_MOST_MEMBERS = 12  # of one trigger, likeliest first
_MOST_FRAMES = 48  # of one trigger, smallest first
MOST_ARGUMENTS = 5
MEMBER_CLUES, FRAME_CLUES = 2, 4  # the numbers that describe each to the head


class Member(NamedTuple):
    """An edge in one role. `number` counts from 1, because 0 pads."""

    number: int
    role: str
    node: int
    chance: float


@dataclass(frozen=True, slots=True)
class Frame:
    """A trigger and its arguments, in the order of the text. All are nodes."""

    trigger: int
    members: tuple[Member, ...]

    @property
    def arguments(self) -> frozenset[tuple[str, int]]:
        return frozenset((member.role, member.node) for member in self.members)


def propose(
    nodes: Indices,
    anchors: Indices,
    edges: Indices,
    chances: NDArray[np.float32],
    schema: Schema,
    forced: NDArray[np.bool_] | None = None,
) -> tuple[list[Frame], dict[str, NDArray[Any]]]:
    """Return the frames, and the head's inputs. `forced` marks [edges, outcomes] to try anyway."""
    tried = chances > _LEAST_CHANCE if forced is None else (chances > _LEAST_CHANCE) | forced
    tried[:, 0] = tried[:, -len(SIGNS) :] = False
    found = np.argwhere(tried)
    found = found[np.argsort(-chances[tried], kind="stable")]
    odds = chances[found[:, 0], found[:, 1]].clip(1e-4, 1 - 1e-4)
    by_trigger: defaultdict[int, list[Member]] = defaultdict(list)
    rows = zip(edges[found[:, 0]].tolist(), found[:, 1].tolist(), odds.tolist(), strict=True)
    for number, ((trigger, node), outcome, chance) in enumerate(rows, 1):
        if len(by_trigger[trigger]) < _MOST_MEMBERS:
            by_trigger[trigger].append(Member(number, schema.outcomes[outcome], node, chance))

    first, _, types = nodes.T.tolist()
    frames, owners, inside, outside, gaps, clues = [], [], [], [], [], []
    for row, trigger in enumerate(anchors.tolist()):
        if types[trigger] < len(schema.entity_types):
            continue
        members, signatures = by_trigger[trigger], schema.signatures[schema.types[types[trigger]]]
        for chosen in islice(_choices(members, signatures), _MOST_FRAMES):
            if forced is None and math.prod(member.chance for member in chosen) < _LEAST_JOINT:
                continue
            chosen.sort(key=lambda member: first[member.node])
            rest = [member for member in members if member not in chosen]
            frames.append(Frame(trigger, tuple(chosen)))
            owners.append(row)
            inside.append(_padded([member.number for member in chosen], MOST_ARGUMENTS))
            outside.append(_padded([member.number for member in rest], _MOST_MEMBERS))
            steps = [first[b.node] - first[a.node] for a, b in pairwise(chosen)]
            gaps.append(_padded(steps, MOST_ARGUMENTS - 1))
            clues.append(_clues(chosen, rest))
    inputs = {
        "members": np.concatenate([np.zeros((1, 2), dtype=np.int64), found]),
        "member_clues": np.pad(
            np.stack([odds, np.log(odds / (1 - odds)) / 5], 1), ((1, 0), (0, 0))
        ),
        "owners": np.array(owners, dtype=np.int64),
        "inside": np.array(inside, dtype=np.int64),
        "outside": np.array(outside, dtype=np.int64),
        "gaps": bucket(np.array(gaps, dtype=np.int64)),
        "frame_clues": np.array(clues, dtype=np.float32),
    }
    return frames, inputs


def _choices(members: list[Member], signatures: Sequence[Sequence[str]]) -> Iterator[list[Member]]:
    """Yield each set of members whose roles are a signature, and whose nodes all differ."""
    by_role = defaultdict(list)
    for member in members:
        by_role[member.role].append(member)
    for signature in signatures:
        if len(signature) <= len(members) and all(role in by_role for role in signature):
            ways = (combinations(by_role[role], n) for role, n in Counter(signature).items())
            for parts in product(*ways):
                chosen = list(chain.from_iterable(parts))
                if len({member.node for member in chosen}) == len(chosen):
                    yield chosen


def _clues(chosen: list[Member], rest: list[Member]) -> list[float]:
    roles = {member.role for member in chosen}
    return [
        sum(math.log(member.chance) for member in chosen) / 2,
        min((member.chance for member in chosen), default=1.0),
        max((member.chance for member in rest if member.role not in roles), default=0.0),
        max((member.chance for member in rest if member.role in roles), default=0.0),
    ]


def _padded(values: list[int], size: int) -> list[int]:
    return values + [0] * (size - len(values))
