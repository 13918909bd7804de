"""The one table of types that corpora name differently, and the names that `general` uses."""

import re

from biosift.text.annotations import Effect

# What the links of ChemProt and DrugProt say that their first argument does to their second.
_LINKS: dict[Effect, str] = {
    "increases": "CPR3 CPR5 ACTIVATOR INDIRECT-UPREGULATOR AGONIST AGONIST-ACTIVATOR",
    "decreases": "CPR4 CPR6 INHIBITOR INDIRECT-DOWNREGULATOR ANTAGONIST AGONIST-INHIBITOR",
}
LINK_EFFECTS = {
    type: effect for effect, types in _LINKS.items() for type in (effect, *types.split())
}

_SAME = {
    "Gene_or_gene_product": "Protein Gene GeneOrGeneProduct FamilyName GENE GENE-Y GENE-N",
    "Simple_chemical": "Chemical ChemicalEntity CHEMICAL Drug_or_compound",
    "Disease": "DiseaseOrPhenotypicFeature SpecificDisease DiseaseClass CompositeMention Modifier",
    "Organism": "Species OrganismTaxon",
    "Cell": "CellLine",
    "Catabolism": "Degradation Protein_catabolism",
}
_COMMON = {other: name for name, others in _SAME.items() for other in others.split()}
_CANCER = re.compile(
    r"cancer|tumou?r|neoplas|malignan|leuka?emia|(?<!glauc)(?<!hemat)(?<!\bc)omas?\b",
    re.IGNORECASE,
)


def common_name(type: str, words: str = "") -> str:
    """Return `general`'s name for a type. A disease whose `words` name a cancer is a Cancer."""
    name = _COMMON.get(type, type)
    return "Cancer" if name == "Disease" and _CANCER.search(words) else name
