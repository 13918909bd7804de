import io
import json
import os
import shutil
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from biosift.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# The PubMed client refuses this before it opens a socket, so no test or subprocess reaches NCBI.
os.environ["BIOSIFT_EUTILS_URL"] = "set by a test to its own loopback server"
os.environ.pop("NCBI_API_KEY", None)
# A background job ignores Ctrl-C, and so would the processes that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The corpora and real exports, which are not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), encoding="utf-8")
        )
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def recipe():
    """Run the Python block that follows `<!-- recipe: NAME -->` in the docs; return its names."""

    def run(page, name):
        text = (Path(__file__).resolve().parents[1] / "docs" / page).read_text(encoding="utf-8")
        names = {}
        exec(text.split(f"<!-- recipe: {name} -->\n```python\n")[1].split("```")[0], names)
        return names

    return run


@pytest.fixture(scope="module")
def browser():
    """A real Chromium, which can reach nothing but 127.0.0.1."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is absent")
    from playwright.sync_api import sync_playwright

    quiet = [
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def save(tmp_path):
    """Write BioASQ questions or answers to a file."""

    def write(name, *questions):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"questions": questions}, ensure_ascii=False), encoding="utf-8")
        return path

    return write


@pytest.fixture
def gold_questions():
    return [
        {
            "id": "y",
            "type": "yesno",
            "body": "Does VEGF induce angiogenesis?",
            "exact_answer": "yes",
            "ideal_answer": ["VEGF induces angiogenesis."],
        },
        {
            "id": "f",
            "type": "factoid",
            "body": "Which kinase does imatinib inhibit?",
            "exact_answer": [["BCR-ABL", "ABL1"]],
            "ideal_answer": ["Imatinib inhibits ABL1."],
        },
        {
            "id": "l",
            "type": "list",
            "body": "List the RAS genes.",
            "exact_answer": [["KRAS", "K-ras"], ["NRAS"], ["HRAS"]],
            "ideal_answer": ["They are KRAS, NRAS and HRAS."],
        },
        {
            "id": "s",
            "type": "summary",
            "body": "What is β-catenin?",
            "ideal_answer": ["It relays Wnt signals."],
        },
    ]


@pytest.fixture
def gold(save, gold_questions):
    return save("gold.json", *gold_questions)


@pytest.fixture
def answers():
    """A valid submission for `gold`, by id."""
    return {
        "y": {"id": "y", "exact_answer": "yes", "ideal_answer": "VEGF induces angiogenesis."},
        "f": {"id": "f", "exact_answer": [["SRC"], ["abl1"]], "ideal_answer": "Unknown."},
        "l": {"id": "l", "exact_answer": [["K-ras"], ["MYC"]], "ideal_answer": "Unknown."},
        "s": {"id": "s", "ideal_answer": "It relays Wnt signals."},
    }
