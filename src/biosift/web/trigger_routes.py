"""The routes that find triggers in what a client sends. They store nothing."""

from contextlib import closing
from typing import Annotated

from fastapi import APIRouter, File, Request, Response

from biosift.errors import InputError
from biosift.formats.readers import FORMATS, Tally
from biosift.formats.record import to_record
from biosift.formats.writers.event_types import DEFINITIONS, definition, family
from biosift.text.document import Document
from biosift.web import bodies, limits, replies
from biosift.web.downloads import DESCRIBED, Download
from biosift.web.site import TheSite
from biosift.web.tasks import BackgroundWork, perform
from biosift.web.uploads import SavedFiles, one_reply

router = APIRouter(tags=["triggers"])


@router.get("/about")
async def about(site: TheSite) -> replies.About:
    """The trigger model, what each event type means, and the limits."""
    detector = site.tagging.extractor
    return replies.About(
        model=detector.name,
        types=[
            replies.EventType(name=name, definition=definition(name), family=family(name))
            for name in sorted({*detector.types, *DEFINITIONS})
        ],
        input_formats=list(FORMATS),
        limits={
            "json_bytes": limits.JSON_BYTES,
            "upload_bytes": limits.UPLOAD_BYTES,
            "files": limits.FILES,
        },
    )


@router.post("/triggers", response_model=replies.RecordReply)
async def triggers(request: Request, site: TheSite, body: bodies.Text) -> Response:
    """Return a text's record, with its triggers."""

    def work(_: BackgroundWork) -> Response:
        [document] = site.tagging([Document(body.id, body.text)])
        return replies.Json(to_record(document))

    return await perform(request, site.slow, work)


@router.post("/triggers/files", response_model=replies.PapersReply)
async def triggers_in_files(
    request: Request, site: TheSite, upload: Annotated[bodies.Upload, File()]
) -> Response:
    """Return a record for each document in the files. `notes` names what was skipped."""

    def work(task: BackgroundWork) -> Response:
        tally = Tally()
        with closing(SavedFiles(upload)) as files:
            documents = one_reply(task.watched(files.documents(tally)))
        papers = list(map(replies.paper, site.tagging(task.watched(documents))))
        notes = list(map(files.plain, task.notes))
        return replies.Json({"documents": papers, "skipped": tally.skipped, "notes": notes})

    return await perform(request, site.slow, work)


@router.post("/convert", response_class=Response, responses=DESCRIBED)
async def convert(
    request: Request, site: TheSite, upload: Annotated[bodies.Conversion, File()]
) -> Response:
    """Write records, with the triggers that they already have, in another format."""

    def work(task: BackgroundWork) -> Response:
        tally = Tally()
        with closing(SavedFiles(upload)) as files:
            documents = one_reply(task.watched(files.documents(tally)))
        if tally.skipped:  # a file has no room to say what it lacks
            raise InputError(f"Nothing was converted: {files.plain('; '.join(task.notes))}.")
        return Download(documents, upload.to, "triggers")

    return await perform(request, site.quick, work)
