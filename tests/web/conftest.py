"""Real servers, each a `biosift serve` process on a free loopback port."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest

from biosift.formats.readers import read
from biosift.library.library import Library

PATIENCE = 300  # seconds: a first run downloads models, perhaps on a busy machine
TOKEN = "a-token-for-the-tests"
MARKUP = "<img src=x onerror=\"document.title='run'\"></p><script>alert(1)</script> &amp;"
# Invented papers.
PAPERS = [
    {
        "id": "10000001",
        "year": 2015,
        "text": "🧬🧬 Wounds were studied. VEGF induces angiogenesis. Healing took nine days.",
    },
    {"id": "10000002", "year": 2021, "text": "IL-2 (p<0.05) inhibits NF-κB or its partners."},
    {
        "id": "10000003",
        "year": 2022,
        "retracted": True,
        "text": "🧬 Mice were dosed. Velotinib is a kinase inhibitor. They ate well.",
    },
    {"id": f"a/b?#{MARKUP}", "title": MARKUP, "text": f"Quaranol {MARKUP} induces apoptosis."},
    {"id": "wells", "text": " ".join(f"Well {n} was empty." for n in range(60))},
]


def _until(condition):
    end = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return result


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    http: httpx2.Client
    scratch: Path  # where its temporary files go

    def shelf(self):
        return self.http.get("api/library").json()

    def add(self, *files, **options):
        """Upload (name, content) pairs, and return the addition once it has ended."""
        parts = [("files", file) for file in files]
        reply = self.http.post("api/library/additions", files=parts, data=options)
        assert reply.status_code == 202, reply.text
        return self.ended()

    def ended(self):
        _until(lambda: self.shelf()["addition"]["state"] not in ("reading", "indexing"))
        return self.shelf()["addition"]


@pytest.fixture(scope="session")
def until():
    return _until


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def token():
    return TOKEN


@pytest.fixture(scope="session")
def start(tmp_path_factory):
    """Run a server. Whatever it is sent, it must log no traceback."""

    @contextmanager
    def run(*options, cwd=None):
        folder = tmp_path_factory.mktemp("server")
        log, scratch = folder / "log", folder / "scratch"
        scratch.mkdir()
        command = ["-m", "biosift", "serve", "--port", "0", "--threads", "1", *map(str, options)]
        environment = os.environ | {"TMPDIR": str(scratch), "BIOSIFT_TOKEN": ""}
        with log.open("wb") as file:
            process = subprocess.Popen(
                [sys.executable, *command], stderr=file, env=environment, cwd=cwd
            )

        def address():
            said = log.read_text(encoding="utf-8")
            assert process.poll() is None, said
            return re.search(r"Open (http://127\.0\.0\.1:\d+/) in", said)

        try:
            url = _until(address)[1]
            with httpx2.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
                yield Server(process, url, http, scratch)
        finally:
            process.terminate()
            process.wait(PATIENCE)
        assert "Traceback" not in log.read_text(encoding="utf-8")

    return run


@pytest.fixture(scope="session")
def library_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, PAPERS)), encoding="utf-8")
    Library(folder / "my.db", threads=1).add(read(folder / "papers.jsonl"))
    return folder / "my.db"


@pytest.fixture(scope="session")
def server(start, library_file):
    """It serves PAPERS, and no test changes them."""
    with start("--library", library_file) as running:
        yield running


@pytest.fixture(scope="session")
def locked(start):
    with start("--token", TOKEN) as running:
        yield running
