"""Fit how sure `ask` is, and when it gives no verdict, and write the package's file.

    python benchmarks/library_trust.py DATA WORK [--questions 200]

The confidence of a yes or a no is fitted on SciFact claims and PubMedQA questions that the reader
never saw. The share of any other answer that retrieval keeps is fitted on BioASQ 8b. The readers
were trained on that year, so the share is counted in the retrieved text, without them.
"""

import json
import random
from pathlib import Path

import numpy as np
from caching import cached_asker
from claims import (
    claim_library,
    pubmedqa_claims,
    pubmedqa_documents,
    scifact_claims,
    scifact_documents,
)
from library_collection import gathered, parser, read_years, snippet_library

from biosift.answers.models.passages import sentences
from biosift.answers.models.yesno import Votes
from biosift.answers.question import Question
from biosift.answers.rouge import su4_units
from biosift.library import trust as package
from biosift.library.from_reading import as_read
from biosift.library.retrieval.retriever import snippets_of
from biosift.statistics.calibration import Logistic, calibration_error

RIGHT_VERDICTS = 0.78  # of those that are given on SciFact
CREDIT = (
    "Fitted on BioASQ Task b, year 8 (bioasq.org; its terms apply), on SciFact by Wadden and "
    "others (claims CC BY 4.0, abstracts ODC-By), and on PubMedQA by Jin and others (MIT)."
)


def held(question, snippets):
    """Return how much of the experts' answer these snippets spell out."""
    if question.type == "summary":
        references = [su4_units(text) for text in question.ideal_answers]
        own = [su4_units(each.text) for each in sentences(Question("", "", "summary", snippets))]
        overlaps = (2 * (a & b).total() / (a + b).total() for a in own for b in references if a + b)
        return max(overlaps, default=0.0)
    text = " ".join(each.text for each in snippets).lower()
    return sum(any(name.lower() in text for name in entry) for entry in question.entries)


def fit_retained(arguments, asker):
    library, _ = snippet_library(arguments.data / "bioasq", arguments.work)
    questions = [each for each in read_years(arguments.data / "bioasq", [8]) if each.snippets]
    rows, shares = [], []
    for question in random.Random(0).sample(questions, len(questions))[: arguments.questions]:
        if question.type != "yesno" and (whole := held(question, question.snippets)):
            retrieval = gathered(asker, library, question.body).retrieval
            if retrieval.hits:
                rows.append(package.reach(question.type, retrieval))
                shares.append(min(held(question, snippets_of(retrieval.snippets)) / whole, 1))
    print(f"retrieval keeps {np.mean(shares):.2f} of the answer, in {len(rows)} questions")
    return Logistic.fit(rows, shares, l2=3)


def claim_cases(arguments, asker, answerer):
    """Yield the corpus, the claim, what is gathered for it, and the votes."""
    folder = arguments.data / "claims"
    for name, documents, claims in (
        ("scifact", scifact_documents, scifact_claims(folder, "dev")),
        ("pubmedqa", pubmedqa_documents, pubmedqa_claims(folder, "dev")),
    ):
        library = claim_library(arguments.work / f"{name}.db", documents(folder))
        for claim in claims:
            found = gathered(asker, library, claim.question)
            asked = as_read(claim.question, "yesno", found)
            yield name, claim, found, Votes.collect(answerer.network("yesno"), asked)


def fit_verdict(cases):
    """Return the model, and the least confidence at which enough SciFact verdicts are right."""
    rows, right, is_scifact = [], [], []
    for name, claim, found, votes in cases:
        if not found.gap and votes.voters:
            side, features = package.weigh(votes, found.retrieval)
            rows.append(features)
            right.append(side == claim.verdict)
            is_scifact.append(name == "scifact")
    model = Logistic.fit(rows, right, l2=3)
    chances, right = model(rows)[is_scifact], np.array(right)[is_scifact]
    enough = (each / 100 for each in range(50, 100))
    least = next(each for each in enough if right[chances >= each].mean() >= RIGHT_VERDICTS)
    given = chances >= least
    evidenced = sum(bool(claim.verdict) for name, claim, *_ in cases if name == "scifact")
    print(
        f"from {least}, {right[given].mean():.3f} of the SciFact verdicts are right, on "
        f"{right[given].sum() / evidenced:.3f} of the claims with evidence; calibration error "
        f"{calibration_error(chances[given], right[given]):.3f}"
    )
    return model, least


def main(arguments):
    asker, answerer = cached_asker(arguments.work, arguments.threads)
    retained = fit_retained(arguments, asker)
    verdict, least = fit_verdict(list(claim_cases(arguments, asker, answerer)))
    stored = {"version": package.VERSION, "credit": CREDIT, "verdict": verdict.weights}
    stored |= {"least": least, "retained": retained.weights}
    path = Path(package.__file__).with_name(package.TRUST_FILE)
    path.write_bytes(f"{json.dumps(stored, indent=1)}\n".encode())
    print(f"wrote {path}")


if __name__ == "__main__":
    fitting = parser(__doc__, "data", "a folder that holds bioasq and claims")
    fitting.add_argument("--questions", type=int, default=200)
    main(fitting.parse_args())
