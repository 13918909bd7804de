"""Micro precision, recall and F1 over distinct (document, start, end, type)."""

from collections.abc import Collection, Iterable

from biosift.evaluation.matches import Scores, compare_exactly, side_by_side, summed
from biosift.text.document import Document, Trigger

# The MLEE types that papers report, of the 29 that the corpus has.
MLEE_19 = frozenset(
    """Binding Blood_vessel_development Breakdown Catabolism Cell_proliferation Death
    Dephosphorylation Development Gene_expression Growth Localization Negative_regulation
    Phosphorylation Planned_process Positive_regulation Regulation Remodeling Synthesis
    Transcription""".split()
)

TriggerScores = Scores[Trigger]


def score_triggers(
    gold: Iterable[Document], predicted: Iterable[Document], *, types: Collection[str] | None = None
) -> TriggerScores:
    """Match documents by id. `types` limits both sides to those types.

    A gold document with no prediction has all its triggers missed. A predicted document that is
    not in the gold data cannot be judged, and is left out.
    """
    return summed(
        [
            compare_exactly(
                document,
                prediction,
                (each for each in document.triggers if types is None or each.type in types),
                (each for each in prediction.triggers if types is None or each.type in types),
                lambda each: (each.start, each.end, each.type),
            )
            for document, prediction in side_by_side(gold, predicted)
        ]
    )
