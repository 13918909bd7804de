"""SciFact and PubMedQA, and their division into training, development and scored parts."""

import json
from dataclasses import dataclass

from biosift.library.library import Library
from biosift.text.document import Document


@dataclass(frozen=True)
class Claim:
    """`verdict` is yes, no, or None where there is no evidence. `rationales` are sentences."""

    text: str
    verdict: str | None
    cited: tuple[int, ...]
    rationales: tuple[tuple[str, ...], ...]

    @property
    def question(self):
        return f"Is it true that {self.text.rstrip('. ')}?"

    @property
    def part(self):
        """No abstract is cited in two parts. A claim that would join two is in none."""
        parts = {{0: "scored", 1: "dev"}.get(id % 4, "train") for id in self.cited}
        return parts.pop() if len(parts) == 1 else None


def _lines(path):
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def scifact_abstracts(folder):
    """Return each abstract's title and sentences, by its id."""
    return {
        each["doc_id"]: (each["title"], [" ".join(text.split()) for text in each["abstract"]])
        for each in _lines(folder / "scifact/corpus.jsonl")
    }


def scifact_documents(folder):
    return [
        Document(f"scifact-{id}", f"{title}\n{' '.join(sentences)}", meta={"title": title})
        for id, (title, sentences) in scifact_abstracts(folder).items()
    ]


def scifact_claims(folder, part):
    abstracts, claims = scifact_abstracts(folder), []
    for each in _lines(folder / "scifact/claims_train.jsonl"):
        found = [(int(id), one) for id, group in each["evidence"].items() for one in group]
        verdict = ("yes" if found[0][1]["label"] == "SUPPORT" else "no") if found else None
        rationales = tuple(
            tuple(abstracts[id][1][n] for n in one["sentences"]) for id, one in found
        )
        claims.append(Claim(each["claim"], verdict, tuple(each["cited_doc_ids"]), rationales))
    return [claim for claim in claims if claim.part == part]


def pubmedqa(folder, part):
    """Return the records by PMID. A fifth of them are the part "dev", and the rest "train"."""
    records = json.loads((folder / "pubmedqa/train.json").read_bytes())
    return {id: each for id, each in records.items() if (int(id) % 5 == 0) == (part == "dev")}


def pubmedqa_claims(folder, part):
    """A question whose answer is "maybe" has no right verdict."""
    verdicts = {"yes": "yes", "no": "no", "maybe": None}
    return [
        Claim(each["QUESTION"], verdicts[each["final_decision"]], (int(id),), ())
        for id, each in pubmedqa(folder, part).items()
    ]


def pubmedqa_documents(folder):
    """Each abstract with its conclusion, and without its title, which is the question."""
    records = pubmedqa(folder, "train") | pubmedqa(folder, "dev")
    return [
        Document(id, " ".join([*each["CONTEXTS"], each["LONG_ANSWER"]]))
        for id, each in records.items()
    ]


def claim_library(path, documents):
    library = Library(path)
    if len(library) != len(documents):
        library.add(documents, triggers=False)
    return library
