import csv
import json
from dataclasses import replace

import pytest

import biosift
from biosift.errors import InputError
from biosift.text.provenance import Provenance

TEXT = "Aspirin sodium blocks COX-1 and COX-2, raises NOS, binds TNF and spares MYC in cells."
GENES = ["COX-1", "COX-2", "NOS", "TNF", "MYC"]
FOUND = ["Aspirin Simple_chemical 0.9", "cells Cell 0.9"]
FOUND += [f"{name} Gene_or_gene_product 0.9" for name in GENES]


@pytest.fixture
def drugprot(annotated):
    links = zip(["INHIBITOR", "CPR4", "ACTIVATOR", "DIRECT-REGULATOR"], GENES, strict=False)
    return annotated(
        TEXT,
        "Aspirin_sodium Chemical",
        *(f"{name} Gene" for name in GENES),
        *(f"Aspirin_sodium {type} {name}" for type, name in links),
    )


def evaluate(gold, said, **options):
    return biosift.evaluate("relations", [gold], [said], **options).to_json()


def counts(found):
    return found["correct"], found["predicted"], found["gold"]


def test_against_links_only_a_chemical_s_signed_effects_on_genes_count(annotated, drugprot):
    said = annotated(
        TEXT,
        *FOUND,
        "Aspirin decreases COX-1 0.9",
        "Aspirin decreases COX-1 0.5",  # as another aspect would
        "Aspirin regulates COX-2 0.9",
        "Aspirin decreases NOS 0.8",
        "Aspirin binds TNF 0.9",
        "Aspirin decreases MYC 0.9 negated",
        "Aspirin decreases cells 0.9",
        "COX-1 increases NOS 0.9",
    )
    found = evaluate(drugprot, said)
    assert counts(found) == (1, 2, 3)
    assert (found["sign"]["correct"], found["sign"]["pairs"]) == (1, 3)
    assert found["sign"]["accuracy"] == 1 / 3


@pytest.mark.parametrize(
    ("scores", "expected"),
    [((0.9, 0.8, 0.7), (1, 0.9)), ((0.6, 0.8, 0.7), (1 / 3, 0.6)), ((0.8, 0.8, 0.7), (1 / 2, 0.8))],
    ids=["the right row is best", "it is worst", "a tie is taken whole"],
)
def test_the_best_rows_are_taken_until_they_find_three_tenths(
    annotated, drugprot, scores, expected
):
    rows = (
        f"Aspirin decreases {g} {p}" for g, p in zip(("COX-1", "NOS", "MYC"), scores, strict=True)
    )
    found = evaluate(drugprot, annotated(TEXT, *FOUND, *rows))
    assert (found["best_rows_precision"], found["best_rows_min_score"]) == expected


def test_rows_that_never_find_enough_have_no_such_precision(annotated, drugprot):
    said = annotated(TEXT, *FOUND, "Aspirin decreases MYC 0.9")
    assert evaluate(drugprot, said)["best_rows_precision"] is None


@pytest.mark.filterwarnings("ignore:The predictions came from")
def test_links_that_a_model_passed_on_are_no_predictions(drugprot):
    assert evaluate(drugprot, drugprot)["f1"] == 1
    passed_on = replace(drugprot, provenance=Provenance("mine", "0", events=True))
    assert counts(evaluate(drugprot, passed_on)) == (0, 0, 3)


def test_gold_events_give_relations_of_every_effect_and_type(annotated):
    gold = annotated(
        TEXT,
        "Aspirin Drug_or_compound",
        *(f"{name} Protein" for name in GENES),
        "E1 Negative_regulation blocks Cause=Aspirin Theme=COX-1",
        "E2 Binding binds Theme=Aspirin Theme2=TNF",
        "E3 Positive_regulation raises Cause=COX-2 Theme=NOS",
        "E4 Regulation spares Cause=Aspirin Theme=MYC negated",
    )
    rows = "Aspirin decreases COX-1 0.9", "TNF binds Aspirin 0.9", "NOS increases COX-2 0.9"
    found = evaluate(gold, annotated(TEXT, *FOUND, *rows))
    assert {name: each["f1"] for name, each in found["by_type"].items()} == {
        "binds": 1,
        "decreases": 1,
        "increases": 0,
    }


ROW = {"id": "a", "agent": "Aspirin", "effect": "decreases", "target": "COX-1", "score": 0.9}
ROW |= {"agent_type": "Simple_chemical", "agent_start": 0, "agent_end": 7, "negated": False}
ROW |= {"target_type": "Gene_or_gene_product", "target_start": 22, "target_end": 27}


@pytest.fixture
def saved(tmp_path):
    def save(name, *rows):
        with (path := tmp_path / name).open("w", newline="") as file:
            if name.endswith(".csv"):
                csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
            else:
                file.writelines(json.dumps(row) + "\n" for row in rows)
        return path

    return save


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv"])
def test_rows_are_scored_and_a_paper_needs_none(annotated, drugprot, saved, name, recwarn):
    path = saved(name, ROW, ROW | {"effect": "increases", "negated": True})
    result = biosift.evaluate("relations", [drugprot, annotated(TEXT, id="b")], path)
    assert counts(result.to_json()) == (1, 1, 3) and not recwarn


def test_rows_may_be_saved_again_by_a_spreadsheet(drugprot, saved):
    row = ROW | {"effect": "Decreases", "score": "0,9", "negated": "FALSE"}
    path = saved("rows.csv", {name.replace("_", " ").title(): cell for name, cell in row.items()})
    path.write_text("Checked in March\n\n" + path.read_text("utf-8-sig"), "utf-8")
    result = biosift.evaluate("relations", [drugprot], path)
    assert (result.precision, result.calibration_error) == (1, pytest.approx(0.1))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (ROW | {"effect": "lowers"}, "row 1, effect: input should be 'increases'"),
        (ROW | {"agent_start": None}, "row 1, agent_start: field required.*not groups"),
        (ROW | {"target_start": 21, "target_end": 26}, "the text of a differs"),
    ],
)
def test_a_bad_row_is_named(drugprot, saved, row, message):
    with pytest.raises(InputError, match=message):
        biosift.evaluate("relations", [drugprot], saved("rows.csv", row))


@pytest.mark.filterwarnings("ignore:If this output came from")
def test_drugprot_has_the_signed_links_that_its_files_list(shared):
    train = shared / "relations" / "drugprot" / "train"
    by_type = biosift.evaluate("relations", train, train, resamples=100).by_type
    # Its ACTIVATOR, AGONIST and INDIRECT-UPREGULATOR lines, two of which are about one pair; and
    # its ANTAGONIST, INDIRECT-DOWNREGULATOR and INHIBITOR lines.
    assert by_type["increases"].gold == 58 + 14 + 74 - 1
    assert by_type["decreases"].gold == 35 + 40 + 188
