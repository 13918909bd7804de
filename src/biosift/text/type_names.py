"""The one table of types that corpora name differently, and the names that `general` uses."""

import re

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
    r"cancer|tumou?r|neoplas|malignan|leuka?emia|metasta|(?<!glauc)(?<!hemat)(?<!\bc)omas?\b",
    re.IGNORECASE,
)


def common_name(type: str, words: str = "") -> str:
    """Return `general`'s name for a type. A disease whose `words` name a cancer is a Cancer."""
    name = _COMMON.get(type, type)
    return "Cancer" if name == "Disease" and _CANCER.search(words) else name
