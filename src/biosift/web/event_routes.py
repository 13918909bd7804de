"""The routes that find events or triggers in what a client sends. They store nothing."""

from contextlib import closing
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, File, Request, Response

from biosift import Document
from biosift.errors import InputError
from biosift.formats.readers import FORMATS, Tally
from biosift.formats.record import to_record
from biosift.formats.writers.event_types import DEFINITIONS, definition, family
from biosift.text.event_words import has_whole_events
from biosift.text.selection import Selection
from biosift.web import bodies, limits, replies
from biosift.web.downloads import DESCRIBED, of_documents
from biosift.web.errands import Errand, perform
from biosift.web.problems import refusal
from biosift.web.repeats import distinct
from biosift.web.site import Site, TheSite
from biosift.web.uploads import SavedFiles, one_reply

router = APIRouter(tags=["events"])

_MOST_NAMED = 5  # repeated papers, in their note


@router.get("/about")
async def about(site: TheSite) -> replies.About:
    """The models, what each event type means, and the limits."""
    return replies.About(
        model=site.trigger_model,
        event_model=site.event_model,
        types=[
            replies.EventType(name=name, definition=definition(name), family=family(name))
            for name in sorted({*site.types, *DEFINITIONS})
        ],
        input_formats=list(FORMATS),
        limits={
            "json_bytes": limits.JSON_BYTES,
            "upload_bytes": limits.UPLOAD_BYTES,
            "files": limits.FILES,
        },
    )


@router.post("/events", response_model=replies.RecordReply)
async def events(request: Request, site: TheSite, body: bodies.Text) -> Response:
    """Return the record that `biosift events` writes for a text."""
    return await _in_text(request, site, body, events=True)


@router.post("/events/files", response_model=replies.PapersReply)
async def events_in_files(
    request: Request, site: TheSite, upload: Annotated[bodies.ReadUpload, File()]
) -> Response:
    """Return a record for each document in the files. `notes` names what was skipped."""
    return await _in_files(request, site, upload, events=True)


@router.post("/triggers", response_model=replies.RecordReply)
async def triggers(request: Request, site: TheSite, body: bodies.Text) -> Response:
    """Return the record that `biosift triggers` writes for a text."""
    return await _in_text(request, site, body, events=False)


@router.post("/triggers/files", response_model=replies.PapersReply)
async def triggers_in_files(
    request: Request, site: TheSite, upload: Annotated[bodies.ReadUpload, File()]
) -> Response:
    """Do the same as `/api/events/files`, for triggers alone."""
    return await _in_files(request, site, upload, events=False)


@router.post("/convert", response_class=Response, responses=DESCRIBED)
async def convert(
    request: Request, site: TheSite, upload: Annotated[bodies.Conversion, File()]
) -> Response:
    """Write records, with the annotations that they already have, in another format."""

    def work(errand: Errand) -> Response:
        tally = Tally()
        with closing(SavedFiles(upload)) as files:
            documents = one_reply(errand.watched(files.documents(tally)))
        if tally.skipped:  # a file has no room to say what it lacks
            raise InputError(f"Nothing was converted: {'; '.join(files.notes(errand))}.")
        known = {*site.types, *(t.type for each in documents for t in each.triggers), *DEFINITIONS}
        known |= {event.type for each in documents for event in each.events}
        selection = Selection.parse(upload.type, upload.match, known=sorted(known))
        narrowed = (selection(_from_score(each, upload.min_score)) for each in documents)
        stem = "events" if any(map(has_whole_events, documents)) else "triggers"
        return of_documents(narrowed, upload.to, stem)

    return await perform(request, site.quick, work)


async def _in_text(request: Request, site: Site, body: bodies.Text, *, events: bool) -> Response:
    def work(_: Errand) -> Response:
        document = site.extractor(events=events)(Document(body.id, body.text))
        return replies.Json(to_record(document))

    return await perform(request, site.slow, work)


async def _in_files(
    request: Request, site: Site, upload: bodies.ReadUpload, *, events: bool
) -> Response:
    def work(errand: Errand) -> Response:
        extractor, tally = site.extractor(events=events), Tally()
        with closing(SavedFiles(upload)) as files:
            try:
                documents = one_reply(errand.watched(files.documents(tally)))
            except InputError as error:
                return refusal(422, str(error), files.notes(errand))
        documents, repeated = distinct(documents) if upload.distinct else (documents, [])
        papers = list(map(replies.paper, extractor.pipe(errand.watched(documents))))
        notes = [*_repeats(repeated), *files.notes(errand)]
        return replies.Json({"documents": papers, "skipped": tally.skipped, "notes": notes})

    return await perform(request, site.slow, work)


def _repeats(ids: list[str]) -> list[str]:
    if not ids:
        return []
    count = "1 record repeats" if len(ids) == 1 else f"{len(ids):,} records repeat"
    named = ", ".join(id[:80] for id in ids[:_MOST_NAMED]) + (", …" if ids[_MOST_NAMED:] else "")
    return [f"{count} a paper, and each paper is counted once: {named}"]


def _from_score(document: Document, least: float) -> Document:
    kept = document.filtered(lambda each: each.score is None or each.score >= least)
    provenance = document.provenance and document.provenance.narrowed_by(min_score=least)
    return replace(kept, provenance=provenance)
