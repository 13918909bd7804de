"""What each event type of the bundled models means, and the family that colours it."""

from typing import NamedTuple


class Colour(NamedTuple):
    terminal: str
    background: str


_COLOURS = {
    "up": Colour("green", "#bfe8c4"),
    "down": Colour("red", "#fbc9c5"),
    "regulation": Colour("yellow", "#fbe7a1"),
    "molecular": Colour("blue", "#c6dcfa"),
    "cellular": Colour("cyan", "#b9e9e6"),
    "disease": Colour("magenta", "#e6cdf7"),
    "other": Colour("default", "#dddddd"),
}
_FAMILIES = {
    "up": {
        "Activation": "A molecule is switched to its active state.",
        "Positive_regulation": "Something starts, increases or is needed for another process.",
    },
    "down": {
        "Inactivation": "A molecule is switched to its inactive state.",
        "Negative_regulation": "Something blocks, reduces or prevents another process.",
    },
    "regulation": {
        "Regulation": "Something affects another process, in no stated direction.",
    },
    "molecular": {
        "Acetylation": "An acetyl group is attached to a protein.",
        "Amino_acid_catabolism": "An amino acid, such as glutamine, is broken down.",
        "Binding": "Molecules or cells attach to each other.",
        "Catabolism": "A molecule is broken down into smaller ones.",
        "Catalysis": "An enzyme brings about the modification of a protein or of DNA.",
        "Conversion": "One molecule is turned into another.",
        "DNA_demethylation": "Methyl groups are removed from DNA.",
        "DNA_methylation": "Methyl groups are attached to DNA.",
        "Deacetylation": "An acetyl group is removed from a protein.",
        "Deglycosylation": "A sugar is removed from a protein.",
        "Degradation": "A molecule is broken down.",
        "Dehydroxylation": "A hydroxyl group is removed from a protein.",
        "Demethylation": "A methyl group is removed from a molecule, such as a histone.",
        "Dephosphorylation": "A phosphate group is removed from a molecule.",
        "Deubiquitination": "Ubiquitin is removed from a protein.",
        "Dissociation": "Molecules or cells that were attached come apart.",
        "Gene_expression": "A gene's product is made.",
        "Glycolysis": "Glucose is broken down to pyruvate, which releases energy.",
        "Glycosylation": "A sugar is attached to a protein.",
        "Hydroxylation": "A hydroxyl group is attached to a molecule.",
        "Metabolism": "A substance is chemically converted, whether built up or broken down.",
        "Methylation": "A methyl group is attached to a molecule, such as a histone.",
        "Pathway": "A chain of signals or reactions runs, spoken of as one process.",
        "Phosphorylation": "A phosphate group is attached to a molecule.",
        "Protein_catabolism": "A protein is degraded.",
        "Protein_processing": "A protein is cut or otherwise turned into its mature form.",
        "Synthesis": "A small molecule is made.",
        "Transcription": "A gene is copied into RNA.",
        "Translation": "A protein is made from messenger RNA.",
        "Ubiquitination": "Ubiquitin is attached to a protein.",
    },
    "cellular": {
        "Blood_vessel_development": "Blood vessels form, as in angiogenesis.",
        "Breakdown": "A tissue or another body structure is damaged or taken apart.",
        "Cell_death": "Cells die, as in apoptosis, or their survival is at issue.",
        "Cell_differentiation": "Cells become a more specialised kind.",
        "Cell_division": "One cell splits into two.",
        "Cell_proliferation": "Cells increase in number.",
        "Death": "An organism, tissue or cell dies, or its survival is at issue.",
        "Development": "A body structure forms or matures.",
        "Growth": "A tissue, tumour or organism gets larger.",
        "Localization": "A molecule or cell is somewhere, or moves, as in secretion or migration.",
        "Remodeling": "An existing tissue is reorganised.",
        "Reproduction": "An organism, such as a virus, makes more of its kind.",
        "Transport": "A molecule is carried from one place to another.",
    },
    "disease": {
        "Carcinogenesis": "A cancer arises.",
        "Cell_transformation": "Cells take on the traits of cancer cells.",
        "Infection": "A virus or another pathogen enters a host or its cells.",
        "Metastasis": "A cancer spreads to another part of the body.",
        "Mutation": "The sequence or the copy number of genetic material changes.",
    },
    "other": {
        "Planned_process": "People do something on purpose, such as treat, inject or transfect.",
    },
}
DEFINITIONS = {type: meaning for types in _FAMILIES.values() for type, meaning in types.items()}
_FAMILY = {type: name for name, types in _FAMILIES.items() for type in types}


def definition(type: str) -> str:
    return DEFINITIONS.get(type, "A type from the annotations that the model was trained on.")


def family(type: str) -> str:
    """Return the group whose colour a type has. Forty colours could not be told apart."""
    return _FAMILY.get(type, "other")


def colour(type: str) -> Colour:
    return _COLOURS[family(type)]
