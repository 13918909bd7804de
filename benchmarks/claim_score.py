"""Ask "Is it true that CLAIM?" of a library of all of SciFact's abstracts.

    python benchmarks/claim_score.py DATA WORK [--part scored]

The scored claims are those whose cited abstracts all have an id divisible by 4. A verdict on a
claim that has no evidence is wrong.
"""

from caching import cached_asker
from claims import claim_library, scifact_claims, scifact_documents
from library_collection import parser, report

from biosift.statistics.calibration import calibration_error


def main(arguments):
    folder = arguments.data / "claims"
    library = claim_library(arguments.work / "scifact.db", scifact_documents(folder))
    asker, _ = cached_asker(arguments.work, arguments.threads)
    claims = scifact_claims(folder, arguments.part)
    replies = [asker.ask(library, claim.question) for claim in claims]
    pairs = list(zip(claims, replies, strict=True))
    right = [bool(reply.exact) and reply.exact[0].text == claim.verdict for claim, reply in pairs]
    given = [n for n, reply in enumerate(replies) if reply.answered]
    by_relations = sum(reply.basis == "relations" for reply in replies)
    print(f"{len(claims)} claims, {len(given)} verdicts, {by_relations} of them from relations")
    report("verdicts that are right", [right[n] for n in given])
    report(
        "claims with evidence and the right verdict",
        [r for r, c in zip(right, claims, strict=True) if c.verdict],
    )
    confidences = [replies[n].confidence for n in given]
    report("mean confidence", confidences)
    print(f"calibration error: {calibration_error(confidences, [right[n] for n in given]):.3f}")


if __name__ == "__main__":
    scoring = parser(__doc__, "data", "a folder that holds claims")
    scoring.add_argument("--part", choices=["dev", "scored"], default="scored")
    main(scoring.parse_args())
