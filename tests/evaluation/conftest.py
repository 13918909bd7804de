import json

import pytest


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


TEXTS = {"a": "VEGF induces growth.", "b": "Wnt signalling <i>and</i> growth."}


@pytest.fixture
def corpus(tmp_path):
    files = {
        "a.txt": TEXTS["a"],
        "a.a2": "T1\tPositive_regulation 5 12\tinduces\nT2\tGrowth 13 19\tgrowth\n"
        "T3\tGene 0 4\tVEGF\nE1\tPositive_regulation:T1\nE2\tGrowth:T2\nE3\tGrowth:T2\n",
        "b.txt": TEXTS["b"],
        "b.a2": "T1\tPathway 4 14\tsignalling\nT2\tGrowth 26 32\tgrowth\n"
        "E1\tPathway:T1\nE2\tGrowth:T2\n",
    }
    (folder := tmp_path / "corpus").mkdir()
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture
def predictions(tmp_path):
    """For `corpus`: two triggers right, one of the wrong type, and one missed."""
    found = {
        "a": [(5, 12, "Positive_regulation", 0.92), (13, 19, "Growth", 0.96)],
        "b": [(4, 14, "Regulation", 0.35)],
    }
    path = tmp_path / "predicted.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for id, rows in found.items():
            triggers = [dict(zip(("start", "end", "type", "score"), r, strict=True)) for r in rows]
            print(json.dumps({"id": id, "text": TEXTS[id], "triggers": triggers}), file=file)
    return path
