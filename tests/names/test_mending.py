from dataclasses import replace

import pytest

from biosift.text.annotations import Trigger

GENE, CHEMICAL = "Gene_or_gene_product", "Simple_chemical"


@pytest.fixture
def mended(linker, marked):
    def mend(source, others=()):
        document = marked(source)
        found = linker.mended(document.text, (0, len(document.text)), document.entities, others)
        return [(each.text, each.type) for each in found]

    return mend


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"[haloperidol|{GENE}] fell", [("haloperidol", CHEMICAL)]),
        (f"[kainate|{GENE}] fell", [("kainate", CHEMICAL)]),
        (f"[STAT3|{CHEMICAL}] fell", [("STAT3", GENE)]),
        (f"[heparin|{CHEMICAL}] fell", [("heparin", CHEMICAL)]),
        (f"[calmodulin|{CHEMICAL}] fell", [("calmodulin", GENE)]),
        (f"[dioxygenases|{GENE}] fell", [("dioxygenases", GENE)]),  # MeSH has them as chemicals
        ("[liver|Organ] fell", [("liver", "Organ")]),
    ],
)
def test_a_type_changes_only_where_the_name_rules_it_out(mended, source, expected):
    assert mended(source) == expected


def test_an_abbreviation_takes_the_type_of_its_long_form_everywhere(mended):
    found = mended(f"[quxol oxate|{CHEMICAL}] ([QO|{GENE}]) was given, and QO helped.")
    assert found == [("quxol oxate", CHEMICAL), ("QO", CHEMICAL), ("QO", CHEMICAL)]


def test_an_abbreviation_of_something_else_does_not_spread(mended):
    assert mended(f"We made nanoparticles ([NPs|{GENE}]), and NPs helped.") == [("NPs", GENE)]


def test_missed_names_are_added_but_not_prose_or_classes(mended):
    found = mended("Ibuprofen was given for melanoma and psoriasis, without irritants.")
    assert found == [("Ibuprofen", CHEMICAL), ("melanoma", "Cancer"), ("psoriasis", "Disease")]


def test_a_missed_symbol_is_added_if_it_ends_in_a_number(mended):
    assert mended("SOCS3 rose in the REST of Figure S1.") == [("SOCS3", GENE)]


def test_nothing_is_added_over_a_trigger(mended):
    assert mended("Melanoma grew.", [Trigger(0, 8, "Melanoma", "Carcinogenesis")]) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("type 2 [diabetes|Disease] rose", ["Diabetes Mellitus, Type 2"]),
        ("[VEGF|Gene]-C rose", ["VEGFC"]),
        ("[MMP-2|Gene] and [-9|Gene] rose", ["MMP2", "MMP9"]),
        ("[lung|Cancer] and [skin cancer|Cancer]", ["Lung Neoplasms", "Skin Neoplasms"]),
        ("[Tat|Gene] rose", [None]),
    ],
)
def test_the_whole_name_is_linked_where_a_part_is_marked(linker, marked, source, expected):
    assert [each.name for each in linker(marked(source)).entities] == expected


def test_boundaries_that_people_set_are_kept(linker, marked):
    document = marked("[VEGF|Gene]-C rose")
    given = replace(document, entities=(replace(document.entities[0], score=None),))
    assert linker(given).entities[0].name == "VEGF"
