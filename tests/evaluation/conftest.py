import json

import pytest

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
