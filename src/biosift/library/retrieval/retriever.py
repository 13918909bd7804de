"""All that is found for a question before anything is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from biosift.answers.models.rerank import Reranker
from biosift.answers.question import Snippet
from biosift.answers.wording import claim_of
from biosift.library.retrieval import candidates
from biosift.library.retrieval.naming import AskedName, asked_names, lone_names, unknown_names
from biosift.library.retrieval.ranking import Hit, Retrieval, rerank
from biosift.library.retrieval.weights import Weights
from biosift.names.linker import Linker


@dataclass(frozen=True, slots=True)
class Gap:
    """Names that no paper has: at all, or else `beside` the question's other names."""

    names: tuple[str, ...]
    beside: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        together = f" together with {' and '.join(self.beside)}" if self.beside else ""
        return f"No paper here mentions {' or '.join(self.names)}{together}."


@dataclass(frozen=True, slots=True)
class Gathered:
    """A question's names, the sentences that match it, and what the library lacks, if anything."""

    names: Sequence[AskedName]
    retrieval: Retrieval
    gap: Gap | None


def gather(
    connection: Connection,
    question: str,
    linker: Linker,
    reranker: Reranker,
    weights: Weights | None = None,
) -> Gathered:
    """Link the question's names, and retrieve with their synonyms."""
    question = claim_of(question)
    names = asked_names(connection, question, linker, reranker.knows)
    pool = candidates.find(connection, question, names, weights)
    retrieval = rerank(question, pool, reranker.score, weights)
    return Gathered(names, retrieval, find_gap(connection, names, question))


def find_gap(connection: Connection, names: Sequence[AskedName], question: str) -> Gap | None:
    if unknown := unknown_names(names, question):
        return Gap(tuple(each.text for each in unknown))
    apart, rest = lone_names(connection, [each for each in names if each.is_specific], question)
    return Gap(*(tuple(each.text for each in group) for group in (apart, rest))) if apart else None


def snippets_of(hits: Sequence[Hit]) -> tuple[Snippet, ...]:
    return tuple(Snippet(hit.passage.text, hit.document.id) for hit in hits)
