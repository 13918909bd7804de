"""Merge the vocabularies into one record for each gene, family, chemical, disease and so on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import lexicon_sources as sources
from lexicon_sources import Heading

from biosift.names import spelling
from biosift.names.index import NameRecord
from biosift.names.lexicon import additions

LONGEST = 70  # characters. Longer names are systematic ones, which papers spell in their own way.
# The branches of MeSH's tree that hold each kind.
BRANCHES = {
    "chemical": ("D",),
    "disease": ("C", "F03"),
    "process": (
        "G03",
        "G04",
        "G05",
        "G07",
        "G08",
        "G09",
        "G11",
        "G12",
        "G16",
        "C04.697",
        "C23.550",
    ),
}
ENZYMES, PROTEINS = "D08", ("D08", "D12.644", "D12.776", "D23", "D06.472")
_SALT = re.compile(
    r"(?i)(\w{6,}) (?:(?:di)?hydrochloride|hydrobromide|mesylate|maleate|besylate|tosylate|tartrate"
    r"|fumarate|citrate|succinate|sulfate|acetate|phosphate|bromide|calcium|sodium|potassium)"
)
_QUALIFIED = re.compile(r"(.*\d.*?),? (?:compound|cpd|peptide|substance|\(combination\))")
_NUMBER = re.compile(r"\d|\b[IVX]+\b")
_OF_A_SPECIES = re.compile(r"(.+?) (?:protein|microRNA|RNA), (.+)")
_SPECIES_ENDING = re.compile(r"( protein| microRNA)?, (human|mouse|rat)$| microRNA$")


class Records:
    """The records so far, with each name once, under the first source that gave it."""

    def __init__(self) -> None:
        self.all: dict[tuple[str, str], NameRecord] = {}
        self._spellings: dict[tuple[str, str], set[str]] = defaultdict(set)

    def start(self, identifier: str, kind: str, name: str) -> NameRecord:
        return self.all.setdefault((identifier, kind), NameRecord(identifier, kind, name, {}, []))

    def add(self, record: NameRecord, source: str, names: Iterable[str]) -> None:
        seen = self._spellings[record.identifier, record.kind]
        # Plain word order comes first, so that "Neoplasm, Breast" is the one left out.
        for name in sorted((" ".join(each.split()) for each in names), key=lambda n: ", " in n):
            if not 0 < len(name) <= LONGEST or not (key := spelling.key(name)):
                continue
            mark = name if len(key) <= 6 else key
            if source == "curated":  # it vouches for a name that may be there as a mere alias
                mark = f"{source} {mark}"
            if record.identifier.startswith("mesh:D") and len(key) > 6:
                if ", " in name and spelling.bag(name) in seen:
                    continue
                known = mark in seen
                seen.add(spelling.bag(name))
            else:
                known = mark in seen
            if not known:
                seen.add(mark)
                record.names.append((source, name))


def merged(folder: Path) -> list[NameRecord]:
    """Return the records of the vocabularies in a folder. The rarely used ones come last."""
    records = Records()
    descriptors = {each.id: each for each in sources.headings(sources.find(folder, "descriptors"))}
    genes = _genes(records, folder)
    _families(records, folder, genes)
    for heading in descriptors.values():
        _heading(records, heading, heading.under)
    _species(records, descriptors.values())
    proteins = defaultdict(list)
    for heading in sources.headings(sources.find(folder, "supplementary")):
        trees = [
            tree for id in heading.under if id in descriptors for tree in descriptors[id].under
        ]
        if not (found := _OF_A_SPECIES.fullmatch(heading.name)):
            _heading(records, heading, trees)
        elif found[2] in ("human", "mouse", "rat") and (gene := _gene_of(heading, genes)):
            names = (_SPECIES_ENDING.sub("", each) for each in (heading.name, *heading.synonyms))
            records.add(gene, "protein" if found[2] == "human" else "rodent", names)
            for id in heading.under if found[2] == "human" else ():
                proteins[id].append(gene)
    _protein_headings(records, descriptors, proteins)
    _diseases(records, folder)
    _drugs(records, folder, descriptors)
    _without_ones(records)
    return [record for record in records.all.values() if record.names]


def _genes(records: Records, folder: Path) -> dict[str, NameRecord]:
    """Add the human genes. Return them by symbol, former symbol, mouse symbol and UniProt id."""
    mouse = {id: rest for id, *rest in sources.mouse_genes(sources.find(folder, "mgi"))}
    by_symbol, by_other = {}, defaultdict(list)
    for gene in sources.genes(sources.find(folder, "hgnc")):
        record = records.start(f"ncbigene:{gene.number}", "gene", gene.symbol)
        by_symbol[gene.symbol.upper()] = record
        if gene.is_pseudogene:  # a paper seldom means one, although its symbol may fit
            records.add(record, "alias", [gene.symbol])
            continue
        records.add(record, "symbol", [gene.symbol])
        records.add(record, "name", [gene.name, re.sub(r" \(.*?\)", "", gene.name)])
        records.add(record, "former", gene.former)
        orthologs = [mouse[id] for id in gene.mouse if id in mouse]
        records.add(
            record, "mouse", (symbol for symbol, _ in orthologs if symbol.upper() != gene.symbol)
        )
        records.add(record, "alias", gene.aliases + gene.other_names)
        known = {spelling.key(name) for _, name in record.names}
        others = (name for _, names in orthologs for name in names if not name.endswith("Rik"))
        records.add(record, "rodent", (name for name in others if spelling.key(name) not in known))
        for other in {*gene.former, *gene.proteins, *(symbol for symbol, _ in orthologs)}:
            by_other[other.upper()].append(record)
    return {name: found[0] for name, found in by_other.items() if _is_one(found)} | by_symbol


def _is_one(records: list[NameRecord]) -> bool:
    return len({record.identifier for record in records}) == 1


def _gene_of(heading: Heading, genes: dict[str, NameRecord]) -> NameRecord | None:
    symbols = (_SPECIES_ENDING.sub("", name).upper() for name in (heading.name, *heading.synonyms))
    return next((genes[each] for each in symbols if each in genes), None)


def _families(records: Records, folder: Path, genes: dict[str, NameRecord]) -> None:
    def family(id: str) -> NameRecord:
        record = records.start(f"fplx:{id}", "gene", id.replace("_", " "))
        records.add(record, "name", [record.name.removesuffix(" family")])
        return record

    members = defaultdict(list)
    for namespace, id, parent in sources.family_members(sources.find(folder, "family members")):
        if member := family(id) if namespace == "FPLX" else genes.get(id.upper()):
            members[parent].append(member)
    for name, ids in sources.family_names(sources.find(folder, "family names")):
        if "FPLX" in ids:
            records.add(family(ids["FPLX"]), "curated", [name])
        elif gene := genes.get((ids.get("HGNC") or ids.get("UP") or "").upper()):
            records.add(gene, "curated", [name])
    for id, found in members.items():
        record = family(id)
        record.facts["members"] = ",".join(dict.fromkeys(each.identifier for each in found))
        borne = {spelling.key(name) for _, name in record.names}
        for gene in found:
            if any(source == "former" and spelling.key(n) in borne for source, n in gene.names):
                earlier = gene.facts.get("namesakes")
                gene.facts["namesakes"] = ",".join(filter(None, (earlier, record.identifier)))


def _heading(records: Records, heading: Heading, trees: list[str]) -> None:
    is_descriptor = heading.id.startswith("D")
    for kind, branches in BRANCHES.items():
        if any(tree.startswith(branches) for tree in trees) and (
            is_descriptor or kind != "process"
        ):
            record = records.start(f"mesh:{heading.id}", kind, heading.name)
            records.add(record, "name" if is_descriptor else "minor", [heading.name])
            records.add(record, "synonym" if is_descriptor else "alias", heading.synonyms)
            codes = map(_QUALIFIED.fullmatch, (heading.name, *heading.synonyms))
            records.add(record, "alias", (code[1] for code in codes if code and kind == "chemical"))


def _species(records: Records, descriptors: Iterable[Heading]) -> None:
    # Some of these headings carry the taxon of a subspecies or a relative, so additions decide.
    added = {
        spelling.key(name): record
        for record in additions()
        if record.kind == "species"
        for name in (record.name, *(name for _, name in record.names))
    }
    named = [
        (f"ncbitaxon:{min(h.taxa, key=int)}", [h.name, *h.synonyms]) for h in descriptors if h.taxa
    ]
    for identifier, names in [*((r.identifier, [r.name]) for r in added.values()), *named]:
        if known := added.get(spelling.key(names[0])):
            identifier = known.identifier
        record = records.start(identifier, "species", names[0])
        records.add(record, "name", names[:1])
        records.add(record, "synonym", names[1:])
        if binomial := re.fullmatch("([A-Z])[a-z]+ ([a-z]+)", names[0]):
            records.add(record, "alias", [f"{binomial[1]}. {binomial[2]}"])


def _protein_headings(
    records: Records, descriptors: dict[str, Heading], proteins: dict[str, list[NameRecord]]
) -> None:
    """Give a descriptor's names to the gene or the family that it stands for."""
    holders = defaultdict(list)
    for record in records.all.values():
        for source, name in record.names if record.kind == "gene" else ():
            if source in ("name", "symbol", "curated", "protein"):
                holders[spelling.bag(name)].append(record)
    below = defaultdict(set)  # the genes at or under each tree number
    for id, genes in proteins.items():
        for tree in descriptors[id].under if id in descriptors else ():
            for end in range(3, len(tree) + 1, 4):
                below[tree[:end]].update(gene.identifier for gene in genes)
    members = {id: _genes_in(records, id) for id, _ in records.all if id.startswith("fplx:")}
    for heading in descriptors.values():
        if not any(tree.startswith(PROTEINS) for tree in heading.under):
            continue
        names = [heading.name, *heading.synonyms]
        mapped = proteins.get(heading.id, [])
        under = set().union(*(below[tree] for tree in heading.under))
        same = holders.get(spelling.bag(heading.name), [])
        families = [each for each in same if each.identifier.startswith("fplx:")]
        alike = [
            records.all[id, "gene"]
            for id, genes in (members.items() if len(under) > 1 else ())
            if len(genes & under) >= 0.7 * len(genes | under)
        ]
        sharing = [r for name in names for r in holders.get(spelling.bag(name), []) if r in mapped]
        if re.search(r"[^s]s(,|$)", heading.name):  # a class, unless it is as "Hepcidins" is
            word = spelling.bag(heading.name)
            sharing = []
            mapped = [r for r in mapped if any(word in spelling.words(n) for _, n in r.names)]
        for found in (families, same, sharing, alike, mapped if len(under) == 1 else []):
            if _is_one(found):
                records.add(found[0], "protein", names)
                break


def _genes_in(records: Records, identifier: str) -> set[str]:
    if not identifier.startswith("fplx:"):
        return {identifier}
    members = records.all[identifier, "gene"].facts.get("members", "").split(",")
    return set().union(*(_genes_in(records, each) for each in members if each))


def _without_ones(records: Records) -> None:
    """Let "ornithine decarboxylase" name "ornithine decarboxylase 1", as there is no second."""
    numbered = defaultdict(list)
    for record in records.all.values():
        for source, name in record.names if record.kind == "gene" else ():
            if source == "name":
                stem = re.sub(r"(?:[ -](?:subunit |member )?[A-Z]?\d\w{0,2}| [A-Z])$", "", name)
                numbered[stem].append((name, record))
    for stem, [(name, record), *others] in numbered.items():
        if not others and name == f"{stem} 1" and " " in stem:
            records.add(record, "alias", [stem])


def _diseases(records: Records, folder: Path) -> None:
    """Add Mondo's names to the MeSH disease that Mondo gives, or else to the one of that name."""
    holders = defaultdict(list)
    for record in records.all.values():
        for _, name in record.names if record.kind == "disease" else ():
            holders[spelling.bag(name)].append(record)
    for ids, names in sources.diseases(sources.find(folder, "mondo")):
        found = [*filter(None, (records.all.get((f"mesh:{id}", "disease")) for id in ids))]
        if not found:
            bags = spelling.bags([name for name in names if len(name) > 8 and name != name.upper()])
            same = [record for bag in bags for record in holders.get(bag, [])]
            if not holders.get(spelling.bag(names[0])):  # a synonym alone may be that of a subtype
                same = [record for record in same if record.identifier.startswith("mesh:D")]
            found = same[:1] if _is_one(same) else []
        for record in found:
            # Mondo gives a numbered subtype the names of the whole disease too.
            is_subtype = record.identifier.startswith("mesh:C") and _NUMBER.search(record.name)
            records.add(record, "mondo", (n for n in names if not is_subtype or _NUMBER.search(n)))


def _drugs(records: Records, folder: Path, descriptors: dict[str, Heading]) -> None:
    """Add brands and other names to the MeSH chemical that bears a drug's name, if there is one."""
    chemicals: dict[str, NameRecord] = {}
    for wanted in ("name", "minor", "synonym", "alias"):
        for record in records.all.values():
            for source, name in record.names if record.kind == "chemical" else ():
                if source == wanted and len(name) > 3:
                    chemicals.setdefault(spelling.key(name), record)
    drugs = list(sources.drugs(sources.find(folder, "drugs")))
    bases = {spelling.key(name) for name, *_ in drugs}
    for record in list(chemicals.values()):  # MeSH knows imatinib only as its mesylate
        salt = _SALT.fullmatch(record.name)
        if salt and (base := spelling.key(salt[1])) in bases and base not in chemicals:
            chemicals[base] = record
            records.add(record, "synonym", [salt[1]])
    for name, *others in drugs:
        record = chemicals.get(spelling.key(name))
        if not record:
            found = [chemicals[key] for key in map(spelling.key, others) if key in chemicals]
            if not _is_one(found) or re.search(r" and |[/,]", name):  # a mixture is not its part
                continue
            record = found[0]
        records.add(record, "drug", [each for each in (name, *others) if each.isascii()])
        heading = descriptors.get(record.identifier.removeprefix("mesh:"))
        if not (heading and any(tree.startswith(ENZYMES) for tree in heading.under)):
            record.facts["drug"] = "1"
