"""Identifiers, which are Bioregistry CURIEs, and the kinds of thing that they stand for."""

import re
from typing import Literal
from urllib.parse import quote

from biosift.text.type_names import common_name

Kind = Literal["gene", "chemical", "disease", "species", "process", "condition"]

# The entity type that stands for each kind.
TYPES: dict[Kind, str] = {
    "gene": "Gene_or_gene_product",
    "chemical": "Simple_chemical",
    "disease": "Disease",
    "species": "Organism",
    "condition": "Condition",
}
_KINDS: dict[str, Kind] = {type: kind for kind, type in TYPES.items()} | {
    "Complex": "gene",
    "Amino_acid": "chemical",
    "Cancer": "disease",
    "Pathological_formation": "disease",
}
_UNLINKED_TYPES = """Cell Cellular_component Tissue Multi-tissue_structure Organ
Organism_subdivision Organism_substance Anatomical_system Developing_anatomical_structure
Immaterial_anatomical_entity DNA_domain_or_region Protein_domain_or_region"""
_TYPE_WORDS: dict[str, str] = {
    **{re.sub("[_-]", "", type.lower()): type for type in (*_KINDS, *_UNLINKED_TYPES.split())},
    **{str(kind): type for kind, type in TYPES.items()},
    **dict.fromkeys(("protein", "family", "rna", "mirna", "enzyme"), TYPES["gene"]),
    **dict.fromkeys(("drug", "compound", "smallmolecule", "metabolite"), TYPES["chemical"]),
    "antibody": TYPES["chemical"],
    "cellline": "Cell",
    "celltype": "Cell",
}
_ADDRESSES = {
    "ncbigene": "https://www.ncbi.nlm.nih.gov/gene/{}",
    "ncbitaxon": "https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id={}",
    "mesh": "https://meshb.nlm.nih.gov/record/ui?ui={}",
    "fplx": "https://bioregistry.io/fplx:{}",
}


def kind_of_type(type: str) -> Kind | None:
    """Return the kind of name that an entity of this type bears, or None if it is not linked."""
    return _KINDS.get(common_name(type))


def address(identifier: str) -> str | None:
    """Return the database's page for an identifier, or None if biosift knows of none."""
    prefix, _, local = identifier.partition(":")
    page = _ADDRESSES.get(prefix.lower())
    return page.format(quote(local, safe="")) if page and local else None


def entity_type(word: str) -> str | None:
    """Return the entity type for a word as people type it, such as "drug" or "cell line"."""
    plain = re.sub(r"[\W_]", "", word.lower())
    return _TYPE_WORDS.get(plain) or _TYPE_WORDS.get(plain.removesuffix("s"))


def normal_identifier(text: str) -> str:
    """Return an identifier with its prefix as biosift writes it: MESH:d001241 is mesh:D001241."""
    prefix, _, local = (part.strip() for part in text.partition(":"))
    if (prefix := prefix.lower()) not in _ADDRESSES or not local:
        return text.strip()
    return f"{prefix}:{local.upper() if prefix == 'mesh' else local}"
