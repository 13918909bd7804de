"""Requests to NCBI's E-utilities, paced and retried as NCBI asks."""

import html
import http.client
import os
import re
import threading
import time
import urllib.error
import urllib.request
from typing import Any, NoReturn, cast
from urllib.parse import urlencode, urlsplit

import tenacity

from biosift.errors import BiosiftError
from biosift.files.decoding import require_valid
from biosift.files.limits import MAX_WHOLE

DEFAULT_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"

_PER_SECOND, _PER_SECOND_WITH_KEY = 3, 10
_MARGIN = 1.1  # NCBI times arrivals, which a network bunches together
_MOST_IDS_BY_GET = 200
_LONGEST_URL = 2_000
_TRIES = 5
_LONGEST_PAUSE = 60.0
_TIMEOUT = 60.0
_ERROR = re.compile(rb'<ERROR>(.*?)</ERROR>|^\s*\{\s*"error"\s*:\s*"([^"]*)', re.DOTALL)
_PASSING = re.compile(  # what an <ERROR> says of a fault at NCBI, and not in the request
    r"(?i)rate limit|temporar|time[d ]*out|try again|unavailable|retry|backend|internal|proxy|"
    r"connect|status: 5\d\d|unable to obtain|couldn't resolve"
)
_ROOTS = {"esearch": b"eSearchResult", "efetch": b"PubmedArticleSet"}

_turn = threading.Lock()
_next_start = 0.0


class RefusedError(BiosiftError):
    """PubMed answered that it will not do what was asked."""


class UnreachableError(BiosiftError):
    """PubMed gave no usable answer, however often it was asked."""


class _PassingError(Exception):
    def __init__(self, cause: str, wait: float = 0.0, tries: int = _TRIES) -> None:
        self.cause, self.wait, self.tries = cause, wait, tries


def address() -> str:
    base = os.environ.get("BIOSIFT_EUTILS_URL", DEFAULT_URL).strip().rstrip("/")
    if not re.fullmatch(r"https?://[!-~]+", base):
        raise BiosiftError(
            f"BIOSIFT_EUTILS_URL is {base!r}, not an http or https address. Correct or unset it."
        )
    return base


def request(utility: str, **parameters: str) -> bytes:
    """Return the whole XML reply of `esearch` or `efetch`."""
    base = address()
    key = os.environ.get("NCBI_API_KEY", "").strip()
    sender = {"tool": "biosift", "email": os.environ.get("NCBI_EMAIL", "").strip(), "api_key": key}
    require_valid(sender, "NCBI_EMAIL or NCBI_API_KEY")
    form = urlencode(
        {"db": "pubmed", "retmode": "xml", **parameters} | {k: v for k, v in sender.items() if v},
        safe=",",
    )
    url, data = f"{base}/{utility}.fcgi", None
    if parameters.get("id", "").count(",") >= _MOST_IDS_BY_GET or len(form) > _LONGEST_URL:
        data = form.encode()
    else:
        url += f"?{form}"
    backoff = tenacity.wait_exponential()  # 1, 2, 4 and 8 seconds
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(_PassingError),
        before=lambda _: _wait_for_turn(_PER_SECOND_WITH_KEY if key else _PER_SECOND),
        wait=lambda state: min(max(backoff(state), _fault(state).wait), _LONGEST_PAUSE),
        stop=lambda state: state.attempt_number >= _fault(state).tries,
        retry_error_callback=_give_up,
        sleep=time.sleep,
    )
    return retrying(_reply, url, data, _ROOTS[utility], key)


def _fault(state: Any) -> _PassingError:
    return cast(_PassingError, state.outcome.exception())


def _give_up(state: Any) -> NoReturn:
    raise UnreachableError(
        f"PubMed gave no answer in {state.attempt_number} tries ({_fault(state).cause}). Check the "
        "network and any BIOSIFT_EUTILS_URL, or try again later; what was fetched is cached."
    )


def _wait_for_turn(per_second: int) -> None:
    global _next_start
    with _turn:
        time.sleep(max(0.0, _next_start - time.monotonic()))
        _next_start = time.monotonic() + _MARGIN / per_second


def _reply(url: str, data: bytes | None, root: bytes, key: str) -> bytes:
    status, wait = 200, ""
    try:
        try:
            message = urllib.request.Request(url, data, {"User-Agent": "biosift"})
            response = urllib.request.urlopen(message, timeout=_TIMEOUT)
        except urllib.error.HTTPError as error:
            response, status, wait = error, error.code, error.headers.get("Retry-After", "")
        with response:
            body: bytes = response.read(MAX_WHOLE)
    except urllib.error.URLError as error:  # no connection: a long wait seldom mends that
        raise _PassingError(f"{urlsplit(url).hostname}: {error.reason}", tries=2) from None
    except (ValueError, http.client.InvalidURL):
        raise BiosiftError("BIOSIFT_EUTILS_URL is not a valid address. Correct it.") from None
    except (OSError, http.client.HTTPException) as error:
        raise _PassingError(f"the connection broke: {type(error).__name__}") from None

    found = _ERROR.search(body)
    said = html.unescape((found[1] or found[2] or b"").decode(errors="replace")) if found else ""
    said = " ".join((said.replace(key, "...") if key else said).split())[:300]
    if status == 429 or status >= 500 or _PASSING.search(said):
        cause = f"status {status}" + (f", {said}" if said else "")
        raise _PassingError(cause, float(wait) if wait.isdecimal() else 0.0)
    if found or status != 200:
        fix = "NCBI_API_KEY" if "key" in said.lower() else "the query or the PMIDs"
        raise RefusedError(f"PubMed refused: {said or f'status {status}'}. Check {fix}.")
    if not re.search(rb"</%b>\s*$|<%b\s*/>\s*$" % (root, root), body[-200:]):
        raise _PassingError("the reply was cut short, or was not PubMed's XML")
    return body
