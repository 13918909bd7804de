"""The routes that ask, search and fill the library."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, File, HTTPException, Query, Request, Response

from biosift import Document
from biosift.errors import InputError
from biosift.files.decoding import printable_path
from biosift.library import reply_files
from biosift.library.reply import Citation
from biosift.web import bodies, replies
from biosift.web.downloads import DESCRIBED, Download, of_documents
from biosift.web.errands import Errand, perform
from biosift.web.site import Site, TheSite

if TYPE_CHECKING:
    from biosift.library.retrieval.search import Sentences

router = APIRouter(tags=["library"])


@router.post("/ask", response_model=replies.AnswerReply)
async def ask(request: Request, site: TheSite, body: bodies.QuestionBody) -> Response:
    """Return what `biosift ask` writes as JSON."""

    def work(_: Errand) -> Response:
        reply = site.library.ask(body.question, type=body.type, decline=body.decline)
        return replies.Json(reply.to_json())

    return await perform(request, site.slow, work)


@router.post("/ask/download", response_class=Response, responses=DESCRIBED)
async def download_answer(request: Request, site: TheSite, body: bodies.AnswerDownload) -> Response:
    """Return the answer as a file, with a row for each entry."""

    def work(_: Errand) -> Response:
        name = reply_files.choose_format("answer", body.to)
        reply = site.library.ask(body.question, type=body.type, decline=body.decline)
        if not reply.answered:  # a table has no room for the reason
            raise InputError(f"There is no answer to download. {reply.message}")
        return Download(lambda path: reply.write(path, name), f"answer.{name}")

    return await perform(request, site.slow, work)


@router.get("/search", response_model=replies.SentencesReply)
async def search_sentences(
    request: Request, site: TheSite, query: Annotated[bodies.SearchPage, Query()]
) -> Response:
    """Return a page of the sentences that `biosift search` finds."""

    def work(errand: Errand) -> Response:
        found = _search(site, query)
        end, total = query.offset + query.limit, len(found)
        page = [
            Citation(each).to_json() | {"matches": found.matches(each)}
            for each in errand.watched(found[query.offset : end])
        ]
        counts = {"total": total, "more": end < total}
        return replies.Json({"sentences": page, **counts, "notes": errand.notes()})

    return await perform(request, site.quick, work)


@router.get("/search/download", response_class=Response, responses=DESCRIBED)
async def download_sentences(
    request: Request, site: TheSite, query: Annotated[bodies.SearchDownload, Query()]
) -> Response:
    """Return every sentence found, as a file."""

    def work(errand: Errand) -> Response:
        found = _search(site, query, events=query.events)
        return of_documents(errand.watched(found), query.to, "sentences")

    return await perform(request, site.slow, work)


@router.get("/library")
async def library(request: Request, site: TheSite) -> replies.Shelf:
    """What the library holds, and how far the latest upload or annotation has got."""
    # Taken first, so that the counts beside a finished upload include it.
    addition = site.addition.progress() if site.addition else None
    summary = await perform(request, site.quick, lambda _: site.library.summary())
    return replies.Shelf(
        name=None if site.temporary else printable_path(Path(site.library.path.name)),
        documents=summary.documents,
        tagged=summary.tagged,
        unannotated=summary.unannotated,
        years=summary.years,
        model=summary.model.name if summary.model else None,
        annotates_with=_name(site.annotating_model(summary.has_relations)),
        types=list(summary.types),
        addition=addition,
    )


@router.get("/library/document", response_model=replies.PaperReply)
async def document(request: Request, site: TheSite, id: str) -> Response:
    """Return the whole document that a citation names."""

    def work(_: Errand) -> Response:
        return replies.Json(replies.paper(_document(site, id)))

    return await perform(request, site.quick, work)


@router.delete("/library/document", status_code=204)
async def remove(request: Request, site: TheSite, id: str) -> None:
    """Take a document out of the library."""
    await perform(request, site.quick, lambda _: site.library.remove(_document(site, id).id))


@router.get("/library/documents", response_model=replies.ListingReply)
async def documents(
    request: Request, site: TheSite, query: Annotated[bodies.PaperPage, Query()]
) -> Response:
    """Return a page of the library's documents, without their texts."""

    def work(_: Errand) -> Response:
        found = site.library.papers(query.words)
        page = list(map(replies.listed, found[query.offset : query.offset + query.limit]))
        return replies.Json({"documents": page, "total": len(found)})

    return await perform(request, site.quick, work)


@router.post("/library/additions", status_code=202)
async def add(
    request: Request, site: TheSite, upload: Annotated[bodies.LibraryUpload, File()]
) -> replies.Progress:
    """Start to index the files, as `biosift index` does. `GET /api/library` follows the work."""
    return await perform(request, site.quick, lambda _: site.add(upload).progress())


@router.post("/library/annotations", status_code=202)
async def annotate(request: Request, site: TheSite) -> replies.Progress:
    """Start to find whole events in the documents that lack them. `GET /api/library` follows it."""
    return await perform(request, site.quick, lambda _: site.annotate().progress())


@router.delete("/library/additions", status_code=204)
async def stop_adding(site: TheSite) -> None:
    """Stop the upload or the annotation under way. What is already stored stays."""
    if site.addition:
        site.addition.stop()


def _search(site: Site, query: bodies.Search, *, events: bool = False) -> "Sentences":
    return site.library.search(
        query.words,
        types=query.type,
        entity=query.entity,
        years=query.year,
        min_score=query.min_score,
        events=events,
    )


def _document(site: Site, id: str) -> Document:
    if (found := site.library.get(id)) is None:
        raise HTTPException(404, f"The library has no document {id[:80]!r}. Search it again.")
    return found


def _name(model: str | None) -> str | None:
    return model and printable_path(Path(model).name)
