"""The model of phrasing, fitted on ChemProt's and DrugProt's training sets for relation_fit.py."""

import json
import lzma
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from biosift import Document
from biosift.evaluation.relation_scores import with_stated_relations
from biosift.events.relations.phrasing import SCALE, WEIGHTS, Phrasing
from biosift.events.schema import SIGNS
from biosift.formats.readers.standoff import read_corpus
from biosift.text.sentences import split_sentences

Example = tuple[set[str], str | None]  # a pair's features, and its effect
L2, STEPS, MOMENTUM, RATE = 2.5, 200, 0.9, 0.1
RAREST, LIGHTEST = 2, 3  # the fewest abstracts of a feature, and the least weight that is kept


def examples(document: Document) -> Iterator[Example]:
    effects = {(each.agent, each.target): each.effect for each in document.relations}
    for start, end in split_sentences(document.text):
        inside = [each for each in document.entities if start <= each.start < end]
        phrasing = Phrasing(document.text, (start, end), inside)
        for agent, target in phrasing.pairs():
            yield phrasing.features(agent, target), effects.get((agent.id, target.id))


def fit(abstracts: list[list[Example]]) -> dict[str, list[int]]:
    """Fit a softmax over sparse features, by Nesterov's method with a step for each feature."""
    spread = Counter(name for each in abstracts for name in {n for x, _ in each for n in x})
    names = sorted(name for name, count in spread.items() if count >= RAREST)
    numbers = {name: number for number, name in enumerate(names)}
    pairs = [example for each in abstracts for example in each]
    rows = [sorted(numbers[name] for name in found if name in numbers) for found, _ in pairs]
    columns, sizes = np.concatenate(rows), np.array([len(row) for row in rows])
    wanted = np.array([[effect == sign for _, effect in pairs] for sign in SIGNS])
    weights, velocity = np.zeros((2, len(SIGNS), len(names)))  # each [signs, features]
    steps = RATE / (np.bincount(columns) + 4 * L2)
    for _ in range(STEPS):
        ahead = weights + MOMENTUM * velocity
        odds = np.exp([np.add.reduceat(each[columns], sizes.cumsum() - sizes) for each in ahead])
        errors = odds / (1 + odds.sum(axis=0)) - wanted  # [signs, pairs]
        gradient = np.array([np.bincount(columns, each.repeat(sizes)) for each in errors])
        velocity = MOMENTUM * velocity - steps * (gradient + L2 * ahead)
        weights += velocity
    whole = np.rint(SCALE * weights.T).astype(int).tolist()
    return {
        n: pair for n, pair in zip(names, whole, strict=True) if max(map(abs, pair)) >= LIGHTEST
    }


def write_phrasing(data: Path, held_out: set[str]) -> None:
    """Fit on all but DrugProt devel and what is `held_out`, and write the weights."""
    held = held_out | {file.stem for file in data.glob("relations/drugprot/devel/*.txt")}
    training = {
        each.id: each
        for corpus in ("chemprot", "drugprot")
        for each in with_stated_relations(read_corpus(data / "relations" / corpus / "train"))
        if each.id not in held
    }
    weights = fit([list(examples(each)) for each in training.values()])
    WEIGHTS.write_bytes(lzma.compress(json.dumps(weights, separators=(",", ":")).encode()))
    print(f"Phrasing has {len(weights):,} features, from {len(training):,} abstracts.")
