"""Exact answers as linked names: of the kind that was asked for, and each thing once."""

from collections.abc import Sequence
from dataclasses import replace

from biosift.answers.answer import ExactAnswer
from biosift.answers.wording import AskedKind, asked_kind
from biosift.names.identifiers import kind_of_type
from biosift.names.linker import Linker


def fits(kind: AskedKind, identifier: str | None, linker: Linker, type: str = "") -> bool:
    """Say whether a thing may be of the asked kind. One of which nothing is known may be."""
    known = (linker.kind(identifier) if identifier else None) or kind_of_type(type)
    if kind == "gene" and identifier and known == "chemical" and not type:
        return not linker.is_drug(identifier)  # MeSH files receptors and peptides as chemicals
    if kind != "drug":
        return known == kind or not (known or type)
    if identifier and known == "chemical":
        # MeSH lists experimental drugs as supplementary records.
        return linker.is_drug(identifier) or identifier.startswith("mesh:C")
    return known == "chemical" or not (known or type)


def linked_entries(
    question: str, entries: Sequence[ExactAnswer], linker: Linker
) -> list[tuple[ExactAnswer, str | None]]:
    """Return the entries with their identifiers, less things of another kind.

    Synonyms become one entry, under the likeliest spelling.
    """
    kind, pooled = asked_kind(question), dict[object, tuple[ExactAnswer, str | None]]()
    for entry in entries:
        names = [each for each in linker.names_in(entry.text) if each.text == entry.text]
        meanings = [names[0].identifier, *sorted(names[0].query.identifiers)] if names else []
        wanted = "chemical" if kind == "drug" else kind
        if wanted and meanings and not any(fits(wanted, each, linker) for each in meanings):
            continue
        identifier = meanings[0] if meanings else None
        if (key := identifier or entry.text) in pooled:
            entry = _joined(pooled[key][0], entry)
        pooled[key] = entry, identifier
    return list(pooled.values())


def _joined(first: ExactAnswer, second: ExactAnswer) -> ExactAnswer:
    return replace(first, evidence=(*first.evidence, *second.evidence))
