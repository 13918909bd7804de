import json

import pytest

import biosift
from biosift.errors import BiosiftWarning
from biosift.text.provenance import Provenance

TEXT = "Aspirin lowered AKT and mouse Tnf in breast cancer cells, unlike compound 7 or IL-6."


def counts(found):
    return found["correct"], found["predicted"], found["gold"]


def test_span_and_type_must_match_under_any_corpus_s_name(annotated):
    gold = annotated(TEXT, "Aspirin Chemical", "AKT Gene", "breast_cancer Disease", "Tnf Gene")
    said = annotated(
        TEXT, "Aspirin Simple_chemical", "AKT Chemical", "breast_cancer Cancer", "mouse_Tnf Protein"
    )
    found = biosift.evaluate("entities", [gold], [said]).to_json()
    assert counts(found) == (2, 4, 4) and "linking" not in found
    assert found["confusions"] == [{"gold": "Gene", "predicted": "Chemical", "count": 1}]
    assert biosift.evaluate("entities", [gold], [said], types="disease").f1 == 1


def test_entities_that_came_with_the_input_are_no_predictions(annotated):
    gold = annotated(TEXT, "Aspirin Chemical", "AKT Gene")
    said = annotated(TEXT, "Aspirin Chemical", "AKT Gene", "AKT Gene 0.9")
    assert counts(biosift.evaluate("entities", [gold], [said]).to_json()) == (1, 1, 2)


@pytest.mark.parametrize(
    ("provenance", "message"),
    [
        (Provenance("mine", "0"), "sought only triggers"),
        (Provenance("mine", "0", events=True, given_entities=True), "were given, not predicted"),
    ],
)
def test_a_model_gets_no_credit_for_passing_on_its_input(annotated, provenance, message):
    gold, said = (annotated(TEXT, "AKT Gene", provenance=each) for each in (None, provenance))
    with pytest.warns(BiosiftWarning) as warned:
        assert biosift.evaluate("entities", [gold], [said]).f1 == 0
    assert message in str(warned[0].message)


def test_types_that_the_gold_data_never_uses_count_unless_left_out(annotated):
    gold, said = annotated(TEXT, "AKT Gene"), annotated(TEXT, "AKT Protein", "cells Cell")
    with pytest.warns(BiosiftWarning, match="never uses their types, such as Cell.*types='gold'"):
        assert biosift.evaluate("entities", [gold], [said]).precision == 1 / 2
    assert biosift.evaluate("entities", [gold], [said], types="gold").precision == 1


def test_linking_follows_its_rules_from_a_pubtator_file(cli, annotated, tmp_path):
    marked = annotated(
        TEXT,
        "Aspirin ChemicalEntity #D001241",
        "AKT GeneOrGeneProduct #207,208",
        "Tnf GeneOrGeneProduct #21926",  # the mouse's
        "breast_cancer DiseaseOrPhenotypicFeature #MESH:D001943",
        "compound_7 ChemicalEntity #-",
        "IL-6 GeneOrGeneProduct #3569",
    )
    lines = [f"1\t{e.start}\t{e.end}\t{e.text}\t{e.type}\t{e.identifier}" for e in marked.entities]
    (gold := tmp_path / "gold.txt").write_text("\n".join([f"1|t|{TEXT}", "1|a|", *lines, ""]))
    said = annotated(
        TEXT,
        "Aspirin Simple_chemical 0.9",  # not linked: missed, but not wrong
        "AKT Gene_or_gene_product #fplx:AKT 0.9",  # a family, for its members
        "Tnf Gene_or_gene_product #ncbigene:7124 0.9",  # left out
        "breast_cancer_cells Cancer #mesh:D001943 0.9",  # overlaps
        "compound Simple_chemical #mesh:D000001 0.9",  # left out
        "IL-6 Gene_or_gene_product #ncbigene:3570 0.9",  # its receptor
        "lowered Simple_chemical #mesh:D001241 0.9",  # on no mention
        id="1",
    )
    biosift.write([said], predicted := tmp_path / "said.jsonl")
    found = json.loads(cli("evaluate", "entities", gold, predicted, "--json").out)
    assert counts(found["linking_genes"]) == (1, 2, 2)
    assert counts(found["linking_chemicals"]) == (0, 1, 1)
    assert counts(found["linking_diseases"]) == (1, 1, 1)
    assert counts(found["linking"]) == (2, 4, 4) and "linking_species" not in found
    assert "Linking, genes" in cli("evaluate", "entities", gold, predicted).out
