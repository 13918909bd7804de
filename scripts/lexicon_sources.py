"""Read the vocabularies that the lexicon is built from.

Each comes either as its provider publishes it, or as a plain table. Any file may be gzipped.
"""

import csv
import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from lxml import etree

# For each vocabulary, the name of its plain table and the provider's own file name.
FILES = {
    "hgnc": ("hgnc.tsv", "hgnc_complete_set.txt"),
    "mgi": ("mgi.tsv", "MRK_List[12].rpt"),
    "descriptors": ("mesh_descriptors.tsv", "desc20[0-9][0-9]"),
    "supplementary": ("mesh_supplementary.tsv", "supp20[0-9][0-9]"),
    "mondo": ("mondo.tsv", "mondo.obo"),
    "family names": ("famplex_names.csv", "grounding_map.csv"),
    "family members": ("famplex_relations.csv", "relations.csv"),
    "drugs": ("drug_names.tsv", "drugbank?vocabulary.csv"),
}


@dataclass(frozen=True)
class Gene:
    number: str  # at NCBI
    symbol: str
    name: str
    former: list[str]
    aliases: list[str]
    other_names: list[str]
    proteins: list[str]
    mouse: list[str]
    is_pseudogene: bool


@dataclass(frozen=True)
class Heading:
    """A MeSH record. `under` holds a descriptor's tree numbers, or the descriptors of another."""

    id: str
    name: str
    synonyms: list[str]
    under: list[str]
    taxa: list[str]


def find(folder: Path, vocabulary: str) -> Path:
    for pattern in FILES[vocabulary]:
        if found := sorted(folder.glob(pattern + "*")):
            return found[-1]
    raise SystemExit(f"{folder} has no {' and no '.join(FILES[vocabulary])}.")


def genes(path: Path) -> Iterator[Gene]:
    """Read HGNC's complete set, or its custom download. Withdrawn genes are left out."""
    with _opened(path) as file:
        for row in csv.DictReader(file, delimiter="\t"):

            def cell(*headings: str, row: dict[str, str] = row) -> str:
                return next((row[each] for each in headings if row.get(each)), "")

            number = cell("entrez_id", "NCBI Gene ID(supplied by NCBI)", "NCBI Gene ID")
            if cell("status", "Status") == "Approved" and number:
                yield Gene(
                    number,
                    cell("symbol", "Approved symbol"),
                    cell("name", "Approved name"),
                    _split(cell("prev_symbol", "Previous symbols"), r"\||, "),
                    _split(cell("alias_symbol", "Alias symbols"), r"\||, "),
                    _split(cell("alias_name")) + _split(cell("prev_name")),
                    _split(cell("uniprot_ids", "UniProt ID(supplied by UniProt)"), r"\||, "),
                    re.findall(r"\d+", cell("mgd_id", "Mouse genome database ID(supplied by MGI)")),
                    "pseudogene" in cell("locus_type", "Locus type"),
                )


def mouse_genes(path: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Yield MGI's number, symbol and synonyms."""
    with _opened(path) as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if "ID" in row:
                yield row["ID"], row["symbol"], _split(row["synonyms"])
            elif row["Status"] == "O":  # official, not withdrawn
                synonyms = _split(row["Marker Synonyms (pipe-separated)"])
                yield row["MGI Accession ID"].removeprefix("MGI:"), row["Marker Symbol"], synonyms


def headings(path: Path) -> Iterator[Heading]:
    """Read MeSH descriptors or supplementary concepts, from NLM's XML or from a table."""
    if ".tsv" in path.suffixes:
        for id, name, synonyms, under, *taxa in _table(path, "\t"):
            yield Heading(id, name, _split(synonyms), _split(under, "[|,]"), _split("".join(taxa)))
        return
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        tags = ("DescriptorRecord", "SupplementalRecord")
        for _, record in etree.iterparse(file, tag=tags, resolve_entities=False):
            [name] = _texts(record, "(DescriptorName | SupplementalRecordName)/String")
            terms = _texts(record, "ConceptList/Concept/TermList/Term/String")
            mapped = _texts(record, "HeadingMappedToList//DescriptorUI")
            numbers = _texts(record, "ConceptList/Concept[@PreferredConceptYN='Y']//RegistryNumber")
            yield Heading(
                _texts(record, "DescriptorUI | SupplementalRecordUI")[0],
                name,
                [term for term in terms if term != name],
                _texts(record, "TreeNumberList/TreeNumber") or [id.lstrip("*") for id in mapped],
                [each.removeprefix("txid") for each in numbers if each.startswith("txid")],
            )
            record.clear()


def diseases(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the MeSH ids and the names of each Mondo disease."""
    if ".tsv" in path.suffixes:
        for _, mesh, name, synonyms in _table(path, "\t"):
            yield _split(mesh), [name, *_split(synonyms)]
        return
    with _opened(path) as file:
        for stanza in file.read().split("\n\n"):
            if re.search("(?m)^id: MONDO:", stanza) and "\nis_obsolete: true" not in stanza:
                yield (
                    re.findall(r"(?m)^xref: MESH:(\w+) .*MONDO:equivalentTo", stanza),
                    re.findall("(?m)^name: (.+)", stanza)
                    + re.findall(r'(?m)^synonym: "(.+?)" EXACT', stanza),
                )


def family_names(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each name that FamPlex has grounded, with its id in each namespace."""
    for name, *ids in _table(path, ","):
        yield name, dict(zip(ids[::2], ids[1::2], strict=False))


def family_members(path: Path) -> Iterator[tuple[str, str, str]]:
    """Yield a member's namespace and id, and its family or complex."""
    for namespace, member, _, _, family in _table(path, ","):
        yield namespace, member, family


def drugs(path: Path) -> Iterator[list[str]]:
    """Yield the names of each drug, the standard one first."""
    if ".tsv" in path.suffixes:
        yield from ([name, *_split(others)] for name, others in _table(path, "\t"))
        return
    with _opened(path) as file:
        yield from ([row["Common name"], *_split(row["Synonyms"])] for row in csv.DictReader(file))


def _opened(path: Path) -> IO[str]:
    if path.suffix == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig")
    return path.open(encoding="utf-8-sig")


def _table(path: Path, separator: str) -> Iterator[list[str]]:
    with _opened(path) as file:
        if separator == "\t":
            yield from (line.rstrip("\n").split("\t") for line in file if line.strip())
        else:
            yield from filter(None, csv.reader(file))


def _split(cell: str | None, separator: str = r"\|") -> list[str]:
    return [each.strip() for each in re.split(separator, cell or "") if each.strip()]


def _texts(record: Any, path: str) -> list[str]:
    return [each.text for each in record.xpath(path) if each.text]
