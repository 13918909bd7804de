"""Searching PubMed and fetching its records, through a local cache."""

import hashlib
import io
import json
import re
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from biosift.errors import BiosiftWarning, InputError
from biosift.files.atomic import atomic_file
from biosift.files.cache import cache_folder
from biosift.files.decoding import require_valid
from biosift.files.source import HEAD_BYTES, Columns, Skipped, Source
from biosift.formats.parsing.article import parse_pmid
from biosift.formats.parsing.xml_records import records
from biosift.formats.readers import pubmed_xml
from biosift.formats.record import from_record, to_record
from biosift.formats.tally import Tally
from biosift.pubmed.eutils import RefusedError, UnreachableError, address, request
from biosift.text.document import Document

MAX_RESULTS = 9_999  # ESearch serves no more of a PubMed search

_BATCH = 400
_CACHE_VERSION = "v1"
_RECORD_SECONDS = 30 * 86_400  # a record can be corrected or retracted
_SEARCH_SECONDS = 3_600
_NAMED = 50  # PMIDs listed in one warning


def search(query: str, limit: int | None = None) -> list[str]:
    """Return the PMIDs that match a PubMed query, best first: at most `limit`, and 9,999."""
    if not (query := query.strip()):
        raise InputError("The PubMed query is empty. Give words to search for.")
    require_valid(query, "The PubMed query")
    size = min(MAX_RESULTS if limit is None else limit, MAX_RESULTS)
    key = "search-" + hashlib.sha256(json.dumps([query, size]).encode()).hexdigest()
    if (result := _load(key, _SEARCH_SECONDS)) is None:
        try:
            result = _search(query, size)
            _store(key, result)
        except UnreachableError:
            if (result := _load(key, None)) is None:
                raise
            _warn("PubMed cannot be reached, so the results of an earlier search are used")
    pmids: list[str] = result["pmids"]
    if result["unknown"]:
        _warn(f"PubMed does not know {', '.join(result['unknown'])}; check the spelling")
    if not pmids:
        _warn(f"PubMed has no results for {query[:200]!r}; try fewer or broader words")
    elif result["count"] > len(pmids) and (limit is None or limit > MAX_RESULTS):
        _warn(
            f"PubMed has {result['count']:,} results, but a search stops at {MAX_RESULTS:,}, and "
            f"{len(pmids):,} came. Split it by year, as in: AND 2020:2022[dp]"
        )
    return pmids


def _search(query: str, size: int) -> dict[str, Any]:
    reply = request("esearch", term=query, retmax=str(size), sort="relevance")
    result = next(records(_source(reply), ["eSearchResult"]), None)
    count = "" if result is None or isinstance(result, Skipped) else result.findtext("Count", "")
    if result is None or isinstance(result, Skipped) or not count.strip().isdecimal():
        raise UnreachableError("PubMed's reply to the search is damaged. Try again later.")
    pmids = filter(None, (parse_pmid(id.text or "") for id in result.iterfind("IdList/Id")))
    unknown = [*result.iterfind("ErrorList/*"), *result.iter("QuotedPhraseNotFound")]
    return {
        "count": int(count),
        "pmids": list(pmids)[:size],
        "unknown": [phrase.text for phrase in unknown if phrase.text],
    }


def fetch(pmids: Iterable[str | int], *, tally: Tally | None = None) -> Iterator[Document]:
    """Yield the record of each PMID once, in order. Those not found are named in a warning."""
    tally = tally or Tally()
    asked = [_checked(pmid) for pmid in pmids]
    distinct = list(dict.fromkeys(asked))
    tally.repeated += len(asked) - len(distinct)
    for start in range(0, len(distinct), _BATCH):
        batch = distinct[start : start + _BATCH]
        found = _documents(batch)
        missing = [pmid for pmid in batch if pmid not in found]
        tally.skipped += len(missing)
        for at in range(0, len(missing), _NAMED):
            _warn(f"not found in PubMed: {', '.join(missing[at : at + _NAMED])}; check the PMIDs")
        for document in filter(None, map(found.get, batch)):
            tally.count(document)
            yield document


def _checked(pmid: str | int) -> str:
    if not (parsed := parse_pmid(str(pmid))):
        raise InputError(f"{str(pmid)[:60]!r} is not a PMID. Give a number such as 31452104.")
    return parsed


def _documents(pmids: Sequence[str]) -> dict[str, Document]:
    found = _cached(pmids, _RECORD_SECONDS)
    if not (wanted := [pmid for pmid in pmids if pmid not in found]):
        return found
    try:
        reply = request("efetch", id=",".join(wanted))
    except RefusedError as error:
        if "ID list is empty" in str(error):  # how EFetch says that it knows none of them
            return found
        raise
    except UnreachableError:
        if len(stale := _cached(wanted, None)) < len(wanted):
            raise
        _warn("PubMed cannot be reached, so cached records over 30 days old are used")
        return found | stale
    for record in pubmed_xml.read(_source(reply)):
        if isinstance(record, Skipped):
            _warn(f"skipped {record.describe('the reply from PubMed')}")
        elif record.id in wanted and not record.deleted:
            found[record.id] = Document(
                record.id, record.text, meta={**record.meta, "source": "PubMed"}
            )
            _store(record.id, to_record(found[record.id]))
    return found


def _source(reply: bytes) -> Source:
    return Source(
        None, io.BufferedReader(io.BytesIO(reply)), reply[:HEAD_BYTES], "utf-8", Columns()
    )


def _cached(pmids: Sequence[str], seconds: int | None) -> dict[str, Document]:
    stored = {pmid: _load(pmid, seconds) for pmid in pmids}
    return {pmid: from_record(record) for pmid, record in stored.items() if record}


def _path(key: str) -> Path:
    """Return an entry's file in the cache.

    Each host has a folder, so that a mirror's or a mock's records never pass for NCBI's.
    """
    host = re.sub(r"\W", "-", re.sub(r".*@|:\d*$", "", address().split("/")[2]))[:100]
    return cache_folder() / "pubmed" / _CACHE_VERSION / host / key[-2:] / f"{key}.json"


def _load(key: str, seconds: int | None) -> Any:
    """The entry, or None if it is absent, damaged or more than `seconds` old."""
    try:
        if seconds is None or time.time() - _path(key).stat().st_mtime < seconds:
            return json.loads(_path(key).read_bytes())
    except (OSError, ValueError):
        pass
    return None


def _store(key: str, value: dict[str, Any]) -> None:
    try:
        _path(key).parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(_path(key), sync=False) as file:
            file.write(json.dumps(value).encode())
    except OSError:
        _warn(f"{cache_folder()} cannot be written, so PubMed's replies are not cached")


def _warn(message: str) -> None:
    warnings.warn(message, BiosiftWarning, stacklevel=3)
