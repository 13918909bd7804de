"""The routes that ask, search and fill the library."""

from itertools import islice
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, File, HTTPException, Query, Request, Response

from biosift.files.decoding import printable_path
from biosift.library.asking import check_question
from biosift.library.reply import Citation
from biosift.web import bodies, replies
from biosift.web.downloads import DESCRIBED, Download
from biosift.web.site import TheSite
from biosift.web.tasks import BackgroundWork, perform

router = APIRouter(tags=["library"])


@router.post("/ask", response_model=replies.AnswerReply)
async def ask(request: Request, site: TheSite, body: bodies.QuestionBody) -> Response:
    """Answer a question from the library, with its evidence."""
    check_question(body.question)

    def work(_: BackgroundWork) -> Response:
        reply = site.asker.ask(site.library, body.question, type=body.type, decline=body.decline)
        return replies.Json(reply.to_json())

    return await perform(request, site.slow, work)


@router.get("/search", response_model=replies.SentencesReply)
async def search_sentences(
    request: Request, site: TheSite, query: Annotated[bodies.SearchPage, Query()]
) -> Response:
    """Return a page of the sentences that `biosift search` finds."""

    def work(task: BackgroundWork) -> Response:
        limit = query.offset + query.limit + 1
        found = site.library.search(query.words, types=query.type, years=query.year, limit=limit)
        page = [Citation(s).to_json() for s in islice(task.watched(found), query.offset, None)]
        return replies.Json(
            {"sentences": page[: query.limit], "more": len(page) > query.limit, "notes": task.notes}
        )

    return await perform(request, site.quick, work)


@router.get("/search/download", response_class=Response, responses=DESCRIBED)
async def download_sentences(
    request: Request, site: TheSite, query: Annotated[bodies.SearchDownload, Query()]
) -> Response:
    """Return every sentence found, as a file."""

    def work(task: BackgroundWork) -> Response:
        found = site.library.search(query.words, types=query.type, years=query.year)
        return Download(task.watched(found), query.to, "sentences")

    return await perform(request, site.slow, work)


@router.get("/library")
async def library(request: Request, site: TheSite) -> replies.Shelf:
    """What the library holds, and how far the latest upload has got."""
    # Taken first, so that the counts beside a finished upload include it.
    addition = site.addition.progress() if site.addition else None
    summary = await perform(request, site.quick, lambda _: site.library.summary())
    return replies.Shelf(
        name=None if site.temporary else printable_path(Path(site.library.path.name)),
        documents=summary.documents,
        tagged=summary.tagged,
        years=summary.years,
        model=summary.model.name if summary.model else None,
        types=list(summary.types),
        addition=addition,
    )


@router.get("/library/document", response_model=replies.Paper)
async def document(request: Request, site: TheSite, id: str) -> Response:
    """Return the whole document that a citation names."""

    def work(_: BackgroundWork) -> Response:
        if (found := site.library.get(id)) is None:
            raise HTTPException(404, f"The library has no document {id[:80]!r}. Search it again.")
        return replies.Json(replies.paper(found))

    return await perform(request, site.quick, work)


@router.post("/library/additions", status_code=202)
async def add(
    request: Request, site: TheSite, upload: Annotated[bodies.LibraryUpload, File()]
) -> replies.Progress:
    """Start to index the files, as `biosift index` does. `GET /api/library` follows the work."""
    return await perform(request, site.quick, lambda _: site.add(upload).progress())


@router.delete("/library/additions", status_code=204)
async def stop_adding(site: TheSite) -> None:
    """Stop the upload that is being indexed. What is already stored stays."""
    if site.addition:
        site.addition.stop()
