"""Fit the scores of relations on abstracts that `general` never trained on, and write the weights.

    python benchmarks/relation_fit.py DATA

The abstracts are the development slices of DrugProt's, ChemProt's and Pathway Curation's training
sets. Each figure comes from weights that were fitted without the abstract that is scored. The model
of phrasing is fitted without the slices first, and with them last.
"""

import argparse
import json
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

from bundle_data import slice_for_general
from phrasing_fit import write_phrasing

from biosift import Document, Extractor
from biosift.evaluation.relation_scores import score_relations, with_stated_relations
from biosift.events.relations.candidates import Proposals
from biosift.events.relations.evidence import Candidate
from biosift.events.relations.merging import WEAKEST, WEIGHTS, features, holding
from biosift.formats.readers.standoff import read_corpus
from biosift.names.linker import Linker
from biosift.statistics.calibration import Features, Logistic, calibration_error
from biosift.text.annotations import Mark

CORPORA = ("drugprot", "chemprot", "pc")
FOLDS = 5
# Where the slices say little, a relation keeps about the score of its best source.
_SHARED = {"pair": 1.0, "pair_odds": 0.6, "event": 1.5, "event_odds": 0.4, "epithet": 2.0,
           "opposed": -1.0, "echo": 0.4, "contrary": -1.0}  # fmt: skip
PRIOR = {
    "bias": -2.0, "phrasing_odds": 0.5, "unpaired": 2.0, "unpaired_odds": 0.8,
    "other_clause": -0.5, "modifier": -1.0, "listed": -1.0,
    **_SHARED, **{f"gene_{name}": weight for name, weight in _SHARED.items()},
}  # fmt: skip


@dataclass
class Abstract:
    """`right` is None for a candidate of a kind that the corpus does not label."""

    corpus: str
    gold: Document
    unmerged: Document
    marks: dict[str, Mark]
    candidates: list[Candidate]
    evidence: list[Features]
    right: list[bool | None]

    def scored(self, scores: list[float], least: float) -> Document:
        pairs = zip(self.candidates, scores, strict=True)
        kept = [replace(each.relation, score=score) for each, score in pairs if score >= least]
        return holding(self.unmerged, kept, self.marks)


def unmerged(documents: list[Document], extractor: Extractor) -> list[Document]:
    """Run the model on the text alone, and stop before the merge."""
    with patch("biosift.events.whole.with_relations", lambda document, *_, **__: document):
        return list(extractor.pipe(Document(each.id, each.text) for each in documents))


def judged(corpus: str, gold: list[Document], predicted: list[Document]) -> list[Abstract]:
    linker, abstracts = Linker.load(), []
    for wanted, document in zip(with_stated_relations(gold), predicted, strict=True):
        proposals = Proposals(document, linker)
        candidates = list(proposals)
        evidence = [
            features(each, document.text, proposals.marks, paired=True) for each in candidates
        ]
        abstracts.append(
            Abstract(corpus, wanted, document, proposals.marks, candidates, evidence, [])
        )
    everything = [each.scored([1.0] * len(each.candidates), 0) for each in abstracts]
    comparisons = score_relations([each.gold for each in abstracts], everything).comparisons
    for abstract, comparison in zip(abstracts, comparisons, strict=True):
        outcomes = {
            (claim.agents[0].id, claim.type, claim.targets[0].id): claim in comparison.correct
            for claim in comparison.correct + comparison.spurious
        }
        for each in abstract.candidates:
            relation = each.relation
            # Event corpora label no condition or genotype as an agent, and few epithets.
            is_unlabelled = corpus == "pc" and each.scores.keys() & {"attached", "epithet"}
            outcome = outcomes.get((relation.agent, relation.effect, relation.target))
            abstract.right.append(None if relation.negated or is_unlabelled else outcome)
    return abstracts


def fit(abstracts: list[Abstract]) -> Logistic:
    examples = [
        (found, right)
        for each in abstracts
        for found, right in zip(each.evidence, each.right, strict=True)
        if right is not None
    ]
    return Logistic.fit([x for x, _ in examples], [y for _, y in examples], l2=30, prior=PRIOR)


def report(abstracts: list[Abstract]) -> None:
    scorers = [fit([a for n, a in enumerate(abstracts) if n % FOLDS != k]) for k in range(FOLDS)]
    scores = [scorers[n % FOLDS](each.evidence).tolist() for n, each in enumerate(abstracts)]
    print("corpus     source          P     R    F1  sign  best rows")
    for corpus in CORPORA:
        held = [(a, s) for a, s in zip(abstracts, scores, strict=True) if a.corpus == corpus]
        runs = {
            f"{origin} alone": [
                a.scored([each.scores.get(origin, 0) for each in a.candidates], least)
                for a, _ in held
            ]
            for origin, least in (("event", 0.01), ("pair", WEAKEST), ("phrasing", WEAKEST))
        }
        for least in (0.2, 0.25, WEAKEST, 0.35, 0.4, 0.5):
            runs[f"merged, {least}"] = [a.scored(s, least) for a, s in held]
        for name, predicted in runs.items():
            found = score_relations([a.gold for a, _ in held], predicted)
            signs = found.parts["sign"]
            sign = sum(each.correct for each in signs) / max(sum(each.gold for each in signs), 1)
            figures = found.precision, found.recall, found.f1, sign
            figures += (found.figures["best_rows_precision"] or 0,)
            print(f"{corpus:10} {name:12}", *(f"{100 * each:5.1f}" for each in figures))
        kept = [
            (score, right)
            for a, s in held
            for score, right in zip(s, a.right, strict=True)
            if right is not None and score >= WEAKEST
        ]
        error = calibration_error([p for p, _ in kept], [y for _, y in kept], bins=5)
        print(f"{corpus:10} calibration error {error:.3f}, on {len(kept)} relations")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the scores of relations.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="general")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    extractor, abstracts = Extractor.load(arguments.model, threads=arguments.threads), []
    with tempfile.TemporaryDirectory() as scratch:
        slice_for_general(arguments.data, Path(scratch))
        write_phrasing(arguments.data, {file.stem for file in Path(scratch).glob("*/*/*.txt")})
        for corpus in CORPORA:
            gold = read_corpus(Path(scratch) / "dev" / corpus)
            abstracts += judged(corpus, gold, unmerged(gold, extractor))
    report(abstracts)
    WEIGHTS.write_text(json.dumps(fit(abstracts).weights, indent=1) + "\n", encoding="utf-8")
    write_phrasing(arguments.data, set())


if __name__ == "__main__":
    main()
