"""Count what names mean in annotated abstracts, and which words there are no names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from biosift.names import spelling
from biosift.names.identifiers import Kind, kind_of_type
from biosift.names.index import NameIndex, NameRecord
from biosift.names.lexicon import ORDINARY, Lexicon
from biosift.names.matching import SHORT
from biosift.text.abbreviations import definitions

CORPORA = ("biored", "bc5cdr", "ncbi-disease", "nlm-gene")  # an abstract counts in the first
_PREFIXES = {"gene": "ncbigene", "chemical": "mesh", "disease": "mesh", "species": "ncbitaxon"}


@dataclass(frozen=True)
class Labelled:
    """A mention, with the identifiers that the corpus's annotators gave it."""

    start: int
    end: int
    text: str
    type: str
    kind: Kind | None
    identifiers: tuple[str, ...]


@dataclass(frozen=True)
class Abstract:
    corpus: str
    pmid: str
    text: str
    mentions: list[Labelled]


def training_abstracts(folder: Path) -> list[Abstract]:
    """Read each corpus's train.pubtator, and nothing else. Each abstract comes once."""
    found: dict[str, Abstract] = {}
    for corpus in CORPORA:
        text = (folder / corpus / "train.pubtator").read_text(encoding="utf-8")
        for block in filter(None, map(str.strip, text.split("\n\n"))):
            title, abstract, *lines = block.split("\n")
            pmid, _, title = title.split("|", 2)
            mentions = list(_mentions(line.split("\t") for line in lines))
            whole = f"{title} {abstract.split('|', 2)[2]}"
            found.setdefault(pmid, Abstract(corpus, pmid, whole, mentions))
    return list(found.values())


def _mentions(rows: Iterable[list[str]]) -> Iterator[Labelled]:
    for row in rows:
        if len(row) > 5 and row[1].isdigit():
            prefix = _PREFIXES.get((kind := kind_of_type(row[4])) or "")
            ids = [each.strip().removeprefix("MESH:") for each in re.split("[|,;+]", row[5])]
            pattern = r"[CD]\d+" if prefix == "mesh" else r"\d+"
            identifiers = (f"{prefix}:{id}" for id in ids if prefix and re.fullmatch(pattern, id))
            yield Labelled(int(row[1]), int(row[2]), row[3], row[4], kind, tuple(identifiers))


def usage(abstracts: list[Abstract], vocabularies: NameIndex) -> list[NameRecord]:
    """Return records whose names have, as their source, the number of abstracts that use them."""
    lexicon = Lexicon([vocabularies])
    human = _orthologs(abstracts, lexicon)
    uses: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    papers: Counter[str] = Counter()
    doubtful = set()
    for abstract in abstracts:
        defined = {short for short, _ in definitions(abstract.text)}
        pairs = {}
        for mention in abstract.mentions:
            if not mention.kind or len(mention.identifiers) != 1 or mention.type == "FamilyName":
                continue
            identifier = human.get(mention.identifiers[0], mention.identifiers[0])
            if lexicon.concept(identifier) and not _names_a_class(mention, identifier, lexicon):
                name = _usual_case(mention.text)
                pairs[identifier, mention.kind, spelling.key(name)] = name
                # One paper's "PD", or its "protease", says little about the next paper's.
                is_local = mention.text in defined and len(name) <= SHORT
                if is_local or (mention.kind == "gene" and re.fullmatch(r"[a-z-]+|.{,3}", name)):
                    doubtful.add(name)
        for (identifier, kind, _), name in pairs.items():
            uses[identifier, kind][name] += 1
        papers.update({identifier for identifier, _, _ in pairs})
    records = [
        NameRecord(id, kind, "", {"papers": str(papers[id])}, _counted(names, doubtful))
        for (id, kind), names in sorted(uses.items())
    ]
    words = (NameRecord(ORDINARY, ORDINARY, "", {}, [("used", w)]) for w in _ordinary(abstracts))
    return [*records, *words]


def _names_a_class(mention: Labelled, identifier: str, lexicon: Lexicon) -> bool:
    """Say whether a gene's mention is such as "kinases", which meant that gene only there."""
    senses = lexicon.senses("key", spelling.key(mention.text))
    if mention.kind != "gene" or any(each.identifier == identifier for each in senses):
        return False
    senses += lexicon.senses("bag", spelling.bag(mention.text))
    headings = (each for each in senses if each.source == "name" and each.kind == "chemical")
    return bool(
        re.search("(?:[A-Z]|[a-z]{3}[^sui])s$", mention.text)
        or any(each.identifier.startswith("fplx:") for each in senses)
        or any(each.written.endswith("s") for each in headings)
    )


def _usual_case(name: str) -> str:
    name = " ".join(name.split())
    return name.lower() if re.match("[A-Z][a-z]{4}", name) and name[1:].islower() else name


def _counted(names: Counter[str], doubtful: set[str]) -> list[tuple[str, str]]:
    return [(str(n), name) for name, n in sorted(names.items()) if n > (name in doubtful)]


def _orthologs(abstracts: list[Abstract], lexicon: Lexicon) -> dict[str, str]:
    """Map another species' gene to the one human gene whose symbol or name its mentions bear."""
    found = defaultdict(set)
    for mention in (each for abstract in abstracts for each in abstract.mentions):
        if mention.kind == "gene" and len(mention.identifiers) == 1:
            [identifier] = mention.identifiers
            if mention.type != "FamilyName" and not lexicon.concept(identifier):
                found[identifier] |= {
                    sense.identifier
                    for sense in lexicon.senses("key", spelling.key(mention.text))
                    if sense.source in ("symbol", "name", "mouse", "curated")
                    and sense.identifier.startswith("ncbigene:")
                }
    return {identifier: min(genes) for identifier, genes in found.items() if len(genes) == 1}


def _ordinary(abstracts: list[Abstract]) -> list[str]:
    """Return the lower-case words that are more often prose than a whole name."""
    prose: Counter[str] = Counter()
    names: Counter[str] = Counter()
    for abstract in abstracts:
        text = list(abstract.text)
        for mention in abstract.mentions:
            text[mention.start : mention.end] = " " * (mention.end - mention.start)
        names.update({mention.text.lower() for mention in abstract.mentions})
        prose.update(set(re.findall(r"(?<![\w-])[a-z]+(?![\w-])", "".join(text))))
    return sorted(word for word, count in prose.items() if count > 2 * names[word])
