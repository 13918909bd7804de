"""The routes that give the library's relations, and complete its names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from biosift.formats.relation_groups import RelationGroup, grouped
from biosift.formats.relation_rows import RelationRow
from biosift.formats.writers import relations as writers
from biosift.web import bodies, limits, replies
from biosift.web.downloads import DESCRIBED, Download
from biosift.web.errands import Errand, perform
from biosift.web.site import Site, TheSite

router = APIRouter(tags=["relations"])


@router.get("/relations", response_model=replies.RowsReply)
async def relation_rows(
    request: Request, site: TheSite, query: Annotated[bodies.RelationPage, Query()]
) -> Response:
    """Return a page of the rows that `biosift relations` writes."""

    def work(errand: Errand) -> Response:
        page, total = [], 0
        for total, row in enumerate(_rows(site, errand, query), 1):
            if query.offset < total <= query.offset + query.limit:
                page.append(row._asdict())
        return replies.Json({"rows": page, "total": total, "notes": errand.notes()})

    return await perform(request, site.quick, work)


@router.get("/relations/groups", response_model=replies.GroupsReply)
async def relation_groups(
    request: Request, site: TheSite, query: Annotated[bodies.RelationPage, Query()]
) -> Response:
    """Return a page of groups, those with the most papers first, each with its sentences."""

    def work(errand: Errand) -> Response:
        groups = _groups(site, errand, query)
        page = list(map(_described, groups[query.offset : query.offset + query.limit]))
        return replies.Json({"groups": page, "total": len(groups), "notes": errand.notes()})

    return await perform(request, site.quick, work)


@router.get("/relations/download", response_class=Response, responses=DESCRIBED)
async def download_relations(
    request: Request, site: TheSite, query: Annotated[bodies.RelationDownload, Query()]
) -> Response:
    """Return every row or group, as a file."""

    def work(errand: Errand) -> Response:
        name = writers.choose_format("relations", query.to)
        found = _groups(site, errand, query) if query.group else _rows(site, errand, query)
        write = partial(writers.write, found, format=name, groups=query.group)
        return Download(write, f"relations{writers.FORMATS[name].suffixes[0]}")

    return await perform(request, site.slow, work)


@router.get("/names", response_model=replies.NamesReply)
async def names(
    request: Request, site: TheSite, query: Annotated[bodies.Prefix, Query()]
) -> Response:
    """Complete a name from those in the library. With no prefix, return the commonest."""

    def work(_: Errand) -> Response:
        found = site.library.names(query.prefix, query.limit)
        return replies.Json({"names": list(map(asdict, found))})

    return await perform(request, site.quick, work)


def _rows(
    site: Site, errand: Errand, query: bodies.Relations, *, any_effect: bool = False
) -> Iterator[RelationRow]:
    rows = site.library.relations(
        agent=query.agent,
        target=query.target,
        entity=query.entity,
        effect=None if any_effect else query.effect,
        aspect=query.aspect,
        species=query.species,
        years=query.year.strip(),
        min_score=query.min_score,
    )
    return (
        row
        for row in errand.watched(rows)
        if (query.negated or not row.negated) and (query.speculated or not row.speculated)
    )


def _groups(site: Site, errand: Errand, query: bodies.Relations) -> list[RelationGroup]:
    """Group the rows of every effect, since the papers against one have another."""
    return grouped(_rows(site, errand, query, any_effect=True), query.effect)


def _described(group: RelationGroup) -> dict[str, Any]:
    """Return a group with its sentences, each once.

    Each stance has its own limit, so that many sentences for do not hide a few against.
    """
    stances: dict[str, dict[object, RelationRow]] = defaultdict(dict)
    for row in group.evidence:
        stances[group.stance(row)].setdefault((row.id, row.sentence), row)
    evidence = [
        row._asdict() | {"stance": stance, "spans": row.spans}
        for stance, rows in stances.items()
        for row in islice(rows.values(), limits.EVIDENCE)
    ]
    return group.columns() | {"sentences": sum(map(len, stances.values())), "evidence": evidence}
