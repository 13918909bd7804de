import io
import json
import os
import random
import shutil
import signal
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from hypothesis import settings

from biosift.cli import main
from biosift.text.annotations import Argument, Entity, Event, Link, Relation, Trigger
from biosift.text.document import Document
from biosift.text.provenance import Provenance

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


@pytest.fixture(scope="session")
def denial():
    """Two sentences as a whole-event model would return them. The first is negated."""
    text = "Aspirin did not inhibit VEGFA expression. TP53 may bind MDM2."
    gene = "Gene_or_gene_product"
    return Document(
        "notes",
        text,
        sentences=((0, 41), (42, 61)),
        entities=(
            Entity(0, 7, "Aspirin", "Simple_chemical", "mesh:D001241", "Aspirin", 0.99, "T1"),
            Entity(24, 29, "VEGFA", gene, "ncbigene:7422", "VEGFA", 0.99, "T2"),
            Entity(42, 46, "TP53", gene, None, None, 0.9, "T5"),
            Entity(56, 60, "MDM2", gene, None, None, 0.8, "T6"),
        ),
        triggers=(
            Trigger(16, 23, "inhibit", "Negative_regulation", 0.98, "T3"),
            Trigger(30, 40, "expression", "Gene_expression", 0.99, "T4"),
            Trigger(51, 55, "bind", "Binding", 0.7, "T7"),
        ),
        events=(
            Event(
                "E1",
                "Negative_regulation",
                "T3",
                (Argument("Cause", "T1"), Argument("Theme", "E2")),
                negated=True,
                score=0.93,
            ),
            Event("E2", "Gene_expression", "T4", (Argument("Theme", "T2"),), score=0.97),
            Event(
                "E3",
                "Binding",
                "T7",
                (Argument("Theme", "T5"), Argument("Theme2", "T6")),
                speculated=True,
                score=0.4,
            ),
        ),
        relations=(
            Relation(
                "T1",
                "decreases",
                "T2",
                "Gene_expression",
                "decreases",
                None,
                True,
                False,
                0.92,
                "E1",
            ),
            Relation("T5", "binds", "T6", speculated=True, score=0.4),
        ),
        provenance=Provenance("general", "0", events=True),
    )


@pytest.fixture(scope="session")
def random_document():
    """Make, from a seed, a document with every layer. Some of it is gold and some predicted."""

    def make(seed):
        dice, text, spans = random.Random(seed), "", []
        for _ in range(12):
            word = dice.choice(["p53", "β-catenin", "🧬x", "e\u0301", "a&<b>"])
            spans.append((len(text), len(text) + len(word)))
            text += word + dice.choice([" ", " ", ". ", "\n", "\r\n", "\t"])

        def score():
            return dice.choice([None, 0.0, 0.25, 0.9])

        def mark(kind, number, type):
            at = dice.randrange(10)
            parts = (spans[at], spans[at + 2]) if dice.random() < 0.2 else ()
            start, end = spans[at][0], spans[at + 2 if parts else at][1]
            linked = dice.choice([(None, None), ("mesh:D1", 'A "name"'), ("7157", None)])
            known = dict(zip(("identifier", "name"), linked, strict=True), score=score())
            return kind(
                start, end, text[start:end], type, id=f"T{number}", fragments=parts, **known
            )

        entities = [mark(Entity, n, dice.choice(["Gene", "Cell line"])) for n in range(1, 7)]
        entities[0] = replace(entities[0], equivalents=("T2",))
        entities[1] = replace(entities[1], equivalents=("T1", "T3"))
        entities[2] = replace(entities[2], equivalents=("T2",))
        entities[5] = replace(entities[5], site=True)
        triggers = [mark(Trigger, n, f"Process{n}") for n in range(7, 11)]
        ids, events = [each.id for each in entities], []
        for number in range(1, 6):
            roles = dice.sample(["Theme", "Theme2", "Cause"], dice.randrange(3))
            arguments = tuple(Argument(role, dice.choice(ids)) for role in roles)
            trigger, flags = dice.choice(triggers), (dice.random() < 0.3, dice.random() < 0.3)
            events.append(Event(f"E{number}", trigger.type, trigger.id, arguments, *flags, score()))
            ids.append(f"E{number}")
        agent, target = (each.id for each in dice.sample(entities + triggers, 2))
        relation = Relation(
            agent, "increases", target, "Growth", "decreases", "loss", score=score()
        )
        pair = tuple(Argument(f"Arg{n}", dice.choice(ids)) for n in (1, 2))
        return Document(
            f"d{seed}",
            text,
            sentences=((0, spans[5][1]), (spans[6][0], spans[-1][1])),
            entities=tuple(entities),
            triggers=tuple(triggers),
            events=tuple(dice.sample(events, len(events))),
            relations=(replace(relation, event=dice.choice(["E1", None])),),
            links=(Link("PART-OF", pair, "R1"),),
        )

    return make
