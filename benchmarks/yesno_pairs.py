"""Make the pairs that teach the yes/no reader its third class, "does not say".

    python benchmarks/yesno_pairs.py DATA FOLDER

FOLDER gets pairs.jsonl, in NLI's format, and bioasq.json, a sample of what the reader knows
already. SciFact and PubMedQA keep their experts' labels. The other labels follow from how a pair
was made: by a swapped subject, an opposite verb, or a frame of yesno_frames.py.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from claims import pubmedqa, scifact_abstracts, scifact_claims
from library_collection import read_years
from yesno_frames import framed_pairs

from biosift.answers.models.passages import content_words, sentences, share
from biosift.text.sentences import split_sentences

LABELS = {"yes": "entailment", "no": "contradiction", None: "neutral"}
OTHER = {"yes": "no", "no": "yes"}
LONGEST = 330  # characters; training time grows with the length
_OPPOSITES = """increases decreases  increase decrease  increased decreased  enhances reduces
    enhance reduce  enhanced reduced  promotes inhibits  promote inhibit  improves worsens
    improve worsen  improved impaired  induces suppresses  induce suppress  activates represses
    raises lowers  higher lower  more less  positively negatively  effective ineffective
    upregulates downregulates  facilitates impairs  causes prevents  better worse
    stimulates blocks  necessary unnecessary  high low  dependent independent""".split()
OPPOSITE = dict(zip(_OPPOSITES[::2], _OPPOSITES[1::2], strict=True))
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
_WORD = re.compile(r"[A-Za-z][\w-]{2,}")
_AIM = re.compile(r"(?i)\b(whether|aim|purpose|objective|to (determine|assess|evaluate|investig))")


def closest(question, texts):
    asked = content_words(question)
    short = (text for text in texts if 25 < len(text) <= LONGEST)
    return sorted(short, key=lambda text: -share(asked, content_words(text)))


def split(text):
    return [text[start:end] for start, end in split_sentences(text)]


def opposite(question):
    """Turn a question round, if exactly one of its words has an opposite."""
    found = [word for word in _WORD.findall(question) if word in OPPOSITE]
    if len(found) == 1 and " not " not in question:
        return re.sub(rf"\b{found[0]}\b", OPPOSITE[found[0]], question)
    return None


def from_scifact(folder, random):
    abstracts = scifact_abstracts(folder)
    for claim in scifact_claims(folder, "train"):
        stating = [text for each in claim.rationales for text in closest(claim.text, each)[:1]]
        yield from ((text, claim.text, claim.verdict) for text in stating[:3])
        if stating and (turned := opposite(claim.text)):
            yield random.choice(stating), turned, OTHER[claim.verdict]
        used = {text for each in claim.rationales for text in each}
        others = (text for id in claim.cited for text in abstracts[id][1] if text not in used)
        # Beside a rationale, the very closest sentence often says the same.
        chosen = closest(claim.text, others)[slice(1, 2) if claim.verdict else slice(3)]
        yield from ((text, claim.text, None) for text in chosen)


def from_pubmedqa(folder, random):
    for record in pubmedqa(folder, "train").values():
        question, verdict = record["QUESTION"], record["final_decision"]
        conclusion = split(record["LONG_ANSWER"])
        if verdict in OTHER and conclusion[0] in closest(question, conclusion)[:1]:
            yield conclusion[0], question, verdict
            if turned := opposite(question) if verdict == "yes" else None:
                yield conclusion[0], turned, "no"
        parts = list(zip(record["LABELS"], record["CONTEXTS"], strict=True))
        aims = [text for _, part in parts[:2] for text in split(part) if _AIM.search(text)]
        methods = [text for label, part in parts if "METHOD" in label for text in split(part)]
        chosen = methods if random.random() < 0.2 else aims
        yield from ((text, question, None) for text in closest(question, chosen)[:1])


def swapped_subjects(pairs, counts, random):
    """Give a question another's rarest word in place of its own, which its sentence has."""
    subjects = []
    for text, question, verdict in pairs:
        held = [word for word in _WORD.findall(question)[1:] if word.lower() in text.lower()]
        word = min(held, key=lambda word: counts[word.lower()], default="")
        if verdict and word and counts[word.lower()] < 60:
            subjects.append((text, question, word))
    for text, question, word in subjects:
        alike = [other for *_, other in subjects if other.islower() == word.islower()]
        if (other := random.choice(alike)).lower() not in text.lower():
            yield text, question.replace(word, other), None


def bioasq_questions(folder):
    """The yes/no questions of 1b to 8b, less any that recurs later."""
    later = {" ".join(each.body.lower().split()) for each in read_years(folder, [9, 10])}
    return [
        each
        for each in read_years(folder, range(1, 9))
        if each.yes is not None and " ".join(each.body.lower().split()) not in later
    ]


def write_pairs(data, target):
    random, claims = Random(0), data / "claims"
    texts = (" ".join(each[1]) for id, each in scifact_abstracts(claims).items() if id % 4)
    counts = Counter(word.lower() for text in texts for word in _WORD.findall(text))
    pairs = [*from_scifact(claims, random), *from_pubmedqa(claims, random)]
    known, direct = [], []
    for each in bioasq_questions(data / "bioasq"):
        ranked = closest(each.body, (passage.text for passage in sentences(each)))
        verdict = "yes" if each.yes else "no"
        is_taken = ranked and (not each.yes or random.random() < 0.6)
        if is_taken and share(content_words(each.body), content_words(ranked[0])) >= 0.6:
            direct.append((ranked.pop(0), each.body, verdict))
            if each.yes and (turned := opposite(each.body)):
                direct.append((direct[-1][0], turned, "no"))
        wanted = random.random() < 0.3 if each.yes else 2
        if drawn := random.sample(ranked, min(len(ranked), wanted)):
            snippets = [{"text": text} for text in drawn]
            record = {"id": each.id, "type": "yesno", "body": each.body, "snippets": snippets}
            known.append(record | {"exact_answer": verdict})
    pairs += direct
    swapped = list(swapped_subjects(pairs, counts, random))
    pairs += random.sample(swapped, min(400, len(swapped)))
    pairs += framed_pairs(data / "vocabularies", random, 1_700)

    target.mkdir(parents=True, exist_ok=True)
    (target / "bioasq.json").write_text(json.dumps({"questions": known}), encoding="utf-8")
    with (target / "pairs.jsonl").open("w", encoding="utf-8") as file:
        for premise, hypothesis, verdict in dict.fromkeys(pairs):
            record = {"premise": premise, "hypothesis": hypothesis, "label": LABELS[verdict]}
            file.write(json.dumps(record) + "\n")
    print(Counter(verdict for *_, verdict in pairs), f"and {len(known)} BioASQ questions")


if __name__ == "__main__":
    write_pairs(*map(Path, sys.argv[1:]))
