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

from biosift import Document, Entity, Event, Library, Relation, Trigger
from biosift.formats.readers import read
from biosift.text.annotations import Argument

PATIENCE = 300  # seconds: a first run downloads models, perhaps on a busy machine
TOKEN = "a-token-for-the-tests"
MARKUP = "<img src=x onerror=\"document.title='run'\"></p><script>alert(1)</script> &amp;"
_DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
  document.body.dispatchEvent(drop);
}"""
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
# Invented findings, annotated here so that no test depends on a model's accuracy:
# agent, verb, target, the paper's year, and the score.
FINDINGS = [
    ("Sunitinib", "inhibited", "KDR", 2010, 0.9),
    ("Sutent", "inhibited", "VEGFR2", 2012, 0.9),
    ("Sunitinib", "inhibited", "KDR", 2014, 0.9),
    ("Sunitinib", "did not inhibit", "KDR", 2016, 0.9),
    ("SP1", "induced", "KDR", 2018, 0.5),
    ("TNF", "may induce", "KDR", 2018, 0.9),
    ("KDR", "induced", "MMP9", 2020, 0.9),
    ("MMP9", "induced", "TIMP1", 2020, 0.9),
    *[(f"Zorbinib-{n}", "inhibited", "SP1", 2021, 0.9) for n in (1, 1, 1, 1, *range(1, 17))],
]
_UNLINKED = ("Simple_chemical", None, None)
_NAMES = {
    "Sunitinib": ("Simple_chemical", "mesh:D000077210", "Sunitinib"),
    "Sutent": ("Simple_chemical", "mesh:D000077210", "Sunitinib"),
    "KDR": ("Gene_or_gene_product", "ncbigene:3791", "KDR"),
    "VEGFR2": ("Gene_or_gene_product", "ncbigene:3791", "KDR"),
    "SP1": ("Gene_or_gene_product", "ncbigene:6667", "SP1"),
    "TNF": ("Gene_or_gene_product", "ncbigene:7124", "TNF"),
    "MMP9": ("Gene_or_gene_product", "ncbigene:4318", "MMP9"),
    "TIMP1": ("Gene_or_gene_product", "ncbigene:7076", "TIMP1"),
}


def _finding(number, provenance):
    agent, verb, target, year, score = FINDINGS[number]
    opening = f"🧬 Trial {number} ran."
    noun = "phosphorylation" if target == "TIMP1" else "expression"
    aspect = "Phosphorylation" if target == "TIMP1" else "Gene_expression"
    text = f"{opening} {agent} {verb} {target} {noun} in {'mice' if number else 'rats'}."
    down, flags = "inhibit" in verb, {"negated": "not" in verb, "speculated": "may" in verb}
    type, effect = (
        ("Negative_regulation", "decreases") if down else ("Positive_regulation", "increases")
    )

    def place(words):
        return text.index(words), text.index(words) + len(words), words

    return Document(
        f"finding-{number}",
        text,
        meta={"year": year},
        sentences=((0, len(opening)), (len(opening) + 1, len(text))),
        entities=(
            Entity(*place(agent), *_NAMES.get(agent, _UNLINKED), 0.99, "T1"),
            Entity(*place(target), *_NAMES[target], 0.99, "T2"),
        ),
        triggers=(
            Trigger(*place(verb.split()[-1]), type, 0.99, "T3"),
            Trigger(*place(noun), aspect, 0.99, "T4"),
        ),
        events=(
            Event(
                "E1",
                type,
                "T3",
                (Argument("Cause", "T1"), Argument("Theme", "E2")),
                score=score,
                **flags,
            ),
            Event("E2", aspect, "T4", (Argument("Theme", "T2"),), score=0.95),
        ),
        relations=(Relation("T1", effect, "T2", aspect, effect, score=score, event="E1", **flags),),
        provenance=provenance,
    )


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
    with Library(folder / "my.db", threads=1) as library:
        library.add(read(folder / "papers.jsonl"))
        provenance = library["wells"].provenance  # so that the findings are stored as they are
        library.add(_finding(number, provenance) for number in range(len(FINDINGS)))
    return folder / "my.db"


@pytest.fixture(scope="session")
def server(start, library_file):
    """It serves PAPERS and FINDINGS, and no test changes them."""
    with start("--library", library_file) as running:
        yield running


class Visit:
    """A browser's page, with the steps that several tests take."""

    def __init__(self, page):
        self._page = page

    def __getattr__(self, name):
        return getattr(self._page, name)

    def drop(self, *files):
        """Drop (name, text) pairs on the view, once it has started."""
        self.wait_for_selector("section:not([hidden])")
        self.evaluate(_DROP, files)

    def find_events(self, text):
        self.fill("#text", text)
        self.click("#events-form .primary")
        self.wait_for_selector("#events-results")

    def ask(self, question):
        self.fill("#question", question)
        self.press("#question", "Enter")
        self.wait_for_selector("#answer .card")

    def downloaded(self, view, to):
        self.select_option(f"#{view}-download select", to)
        with self.expect_download() as waiting:
            self.click(f"#{view}-download button")
        return waiting.value

    def texts(self, selector):
        return self.locator(selector).all_text_contents()


@pytest.fixture
def visit(browser):
    """Open a server's page. It must ask no other host, break no policy and raise no error."""
    page, urls, requests, errors = browser.new_page(), [], [], []
    page.set_default_timeout(1_000 * PATIENCE)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: said.type == "error" and errors.append(said.text))

    def open_view(server, view=""):
        urls.append(server.url)
        page.goto(f"{server.url}#{view}")
        return Visit(page)

    yield open_view
    page.close()
    assert [url for url in requests if not url.removeprefix("blob:").startswith(urls[0])] == []
    # Chromium reports each refused request, and the tests cause some.
    assert [
        error for error in errors if not re.search("status of 4(01|22)|ERR_FAILED", error)
    ] == []


@pytest.fixture(scope="session")
def locked(start):
    with start("--token", TOKEN) as running:
        yield running
