"""The tools. Their docstrings and their parameters' descriptions are what an assistant reads."""

from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field

from biosift import Document, Library
from biosift.errors import InputError
from biosift.mcp import results
from biosift.mcp.results import Json, page
from biosift.text.annotations import Effect
from biosift.text.citation import fact, section_at, sections
from biosift.text.spans import sentence_around, sentences_of

MOST_RESULTS = 100  # on a page

Offset = Annotated[
    int, Field(ge=0, le=10**9, description="The `next_offset` of the page before, or 0.")
]
Limit = Annotated[int, Field(ge=1, le=MOST_RESULTS, description="Results on this page.")]
Years = Annotated[str | int | None, Field(description="As in 2020, 2018-2022 or 2020-.")]
MinScore = Annotated[float, Field(ge=0, le=1, description="The least probability to keep.")]
Names = Annotated[
    str | list[str] | None,
    Field(description="A name or an identifier, or any of several. It finds synonyms too."),
]
Events = Annotated[bool, Field(description="Add each sentence's entities, and events in words.")]


class Tools:
    def __init__(self, library: Library) -> None:
        self._library = library

    def search(
        self,
        query: Annotated[
            str,
            Field(description="Words that must all be in the sentence. `inhibit*` is a prefix."),
        ] = "",
        types: Annotated[
            str | list[str] | None,
            Field(description="Event types, such as Phosphorylation. Any of them will do."),
        ] = None,
        entity: Annotated[
            str | list[str] | None,
            Field(description="Genes, drugs or diseases that must all be named, by any synonym."),
        ] = None,
        years: Years = None,
        events: Events = False,
        min_score: MinScore = 0.0,
        documents: Annotated[
            bool, Field(description="Give each paper once, with one sentence that matches.")
        ] = False,
        offset: Offset = 0,
        limit: Limit = 20,
    ) -> Json:
        """Find sentences by words, entity, event type and year. They come in stored order."""
        found = self._library.search(
            query,
            types=types,
            entity=entity,
            years=years,
            events=events,
            min_score=min_score,
            documents=documents,
        )
        listed = found[offset : offset + limit]
        if not documents:
            return page(map(results.hit, listed), offset, total=len(found))
        papers = (_best_sentence(each, found.matches(each)) for each in listed)
        return page(papers, offset, total=len(found))

    def relations(
        self,
        agent: Names = None,
        target: Names = None,
        entity: Annotated[Names, Field(description="A name on either side.")] = None,
        effect: Effect | list[Effect] | None = None,
        aspect: Annotated[
            str | list[str] | None,
            Field(description="What of the target changes, as in Gene_expression."),
        ] = None,
        species: Annotated[str | list[str] | None, Field(description="As in human.")] = None,
        years: Years = None,
        asserted: Annotated[
            bool, Field(description="Leave out what is negated or speculated.")
        ] = False,
        min_score: MinScore = 0.0,
        group: Annotated[
            bool,
            Field(
                description="Give one result for each agent, effect and target, with the papers "
                "for and against it. Those with the most papers come first."
            ),
        ] = False,
        offset: Offset = 0,
        limit: Limit = 20,
    ) -> Json:
        """List what increases, decreases, regulates or binds what, each with its sentence.

        `effect` is what the agent itself does: "knockdown of A reduced B" is `increases`. A result
        that is `negated` says that the effect was NOT found. Start with `group` for an overview.
        """
        wanted: dict[str, Any] = {
            "agent": agent,
            "target": target,
            "entity": entity,
            "effect": effect,
            "aspect": aspect,
            "species": species,
            "years": years,
            "asserted": asserted,
            "min_score": min_score,
        }
        if group:
            groups = self._library.relations(group=True, **wanted)
            listed = map(results.group, groups[offset : offset + limit])
            return page(listed, offset, total=len(groups))
        rows = list(islice(self._library.relations(**wanted), offset, offset + limit + 1))
        more = len(rows) > limit
        total = None if more or (offset and not rows) else offset + len(rows)
        return page(map(results.relation, rows[:limit]), offset, total=total, more=more)

    def ask(
        self,
        question: Annotated[str, Field(description="One question, in English.")],
        type: Annotated[
            Literal["yesno", "factoid", "list", "summary"] | None,
            Field(description="The kind of answer. It is guessed if left out."),
        ] = None,
        decline: Annotated[
            bool, Field(description="If false, answer even where the papers hardly bear on it.")
        ] = True,
        offset: Offset = 0,
        limit: Limit = 20,
    ) -> Json:
        """Answer a question from the papers, with the sentences that the answer rests on.

        `results` are the exact answers, and `summary` is made of the papers' own sentences. Where
        `answered` is false, `message` says why: the papers do not say, which is not a "no".
        """
        reply = self._library.ask(question, type=type, decline=decline)
        record = reply.to_json()

        def cited(places: tuple[int, ...] | list[int]) -> list[Json]:
            return results.citations(reply.evidence[place] for place in places)

        answers = (
            {name: value for name, value in shown.items() if name != "documents"}
            | {"evidence": cited(each.evidence)}
            for each, shown in islice(
                zip(reply.exact, record["exact"], strict=True), offset, offset + limit
            )
        )
        used = {*reply.ideal_evidence, *(n for each in reply.exact for n in each.evidence)}
        others = [n for n in range(len(reply.evidence)) if n not in used]
        whole = ("exact", "ideal", "ideal_evidence", "evidence", "closest")
        return {name: value for name, value in record.items() if name not in whole} | {
            **page(answers, offset, total=len(reply.exact)),
            "summary": {"text": reply.ideal, "evidence": cited(reply.ideal_evidence)},
            "other_evidence": cited(others[:MOST_RESULTS]),
            "closest": results.citations(reply.closest),
        }

    def get_document(
        self,
        id: Annotated[str | int, Field(description="The `id` of a result, a PMID or a DOI.")],
        events: Events = False,
        offset: Offset = 0,
        limit: Limit = 50,
    ) -> Json:
        """Read one paper, sentence by sentence."""
        paper = self._paper(str(id).strip())
        spans, parts = sentences_of(paper), sections(paper)
        shown = spans[offset : offset + limit]
        excerpts = (paper if events else paper.filtered(lambda _: False)).slices(shown)
        sentences = (
            results.sentence(excerpt, start, section_at(parts, start))
            for excerpt, (start, _) in zip(excerpts, shown, strict=True)
        )
        return results.paper(paper) | page(sentences, offset, total=len(spans))

    def _paper(self, id: str) -> Document:
        if found := self._library.get(id):
            return found
        for paper in self._library.papers(id)[:1] if id else ():  # which finds words too
            if id.casefold() in (fact(paper, "pmid"), fact(paper, "doi").casefold()):
                return paper
        raise InputError(f"No paper has the id, PMID or DOI {id[:80]!r}. Find its id with search.")


def _best_sentence(paper: Document, matches: list[tuple[int, int]]) -> Json:
    """Cite a paper by its sentence with the most different matches, else with its first trigger."""
    spans = sentences_of(paper)
    words: dict[tuple[int, int], set[str]] = {}
    for start, end in (
        matches or [(each.start, each.end) for each in paper.triggers[:1]] or spans[:1]
    ):
        words.setdefault(sentence_around(spans, start, end), set()).add(
            paper.text[start:end].lower()
        )
    start, end = max(words, key=lambda span: len(words[span]), default=(0, 0))
    section = section_at(sections(paper), start)
    return results.paper(paper) | results.sentence(paper.sliced(start, end), start, section)
