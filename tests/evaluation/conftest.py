import json

import pytest

from biosift.text.annotations import Argument, Entity, Event, Link, Relation, Trigger
from biosift.text.document import Document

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


@pytest.fixture
def annotated():
    """Build a document from lines that name their marks by their words, which are the ids too.

    "VEGF Protein" is an entity, "E1 Growth growth Theme=VEGF negated" an event, "A decreases B" a
    relation and "A INHIBITOR B" a link. "0.9" is a score, "#7422" an identifier, "~A" an
    equivalent, and "_" a space.
    """

    def build(text, *lines, id="a", **more):
        entities, triggers, events, relations, links = [], {}, [], [], []

        def span(name):
            start = text.index(words := name.replace("_", " "))
            return start, start + len(words), words

        for line in lines:
            first, second, *rest = line.split()
            score = next((float(each) for each in rest if each[:2] in ("0.", "1.")), None)
            flags = {flag: flag in rest for flag in ("negated", "speculated")} | {"score": score}
            if first[0] == "E" and first[1:].isdigit():
                trigger = f"{second} {rest[0]}"
                triggers[trigger] = Trigger(*span(rest[0]), second, score, id=trigger)
                arguments = tuple(Argument(*each.split("=")) for each in rest if "=" in each)
                events.append(Event(first, second, trigger, arguments, **flags))
            elif second in ("increases", "decreases", "regulates", "binds"):
                relations.append(Relation(first, second, rest[0], **flags))
            elif second.isupper():
                links.append(Link(second, (Argument("Arg1", first), Argument("Arg2", rest[0]))))
            else:
                identifier = next((each[1:] for each in rest if each[0] == "#"), None)
                same = tuple(each[1:] for each in rest if each[0] == "~")
                own = {"score": score, "id": first, "equivalents": same}
                entities.append(Entity(*span(first), second, identifier, **own))
        layers = {"entities": entities, "triggers": triggers.values(), "events": events}
        layers |= {"relations": relations, "links": links}
        return Document(id, text, **{name: tuple(each) for name, each in layers.items()}, **more)

    return build
