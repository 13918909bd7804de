import json

import pytest

import biosift
from biosift.errors import InputError
from biosift.evaluation.event_scores import score_events

TEXT = "In mice Wnt very strongly blocks the binding of KDR (VEGFR2) to VEGF at Tyr951."
ENTITIES = ["Wnt Protein", "KDR Protein ~VEGFR2", "VEGFR2 Protein ~KDR", "VEGF_at Protein"]
ENTITIES += ["Tyr951 Entity"]
BINDING = "E1 Binding binding Theme=KDR Theme2=VEGF_at Site=Tyr951"
BLOCKS = "E2 Negative_regulation blocks Cause=Wnt Theme=E1"


@pytest.fixture
def document(annotated):
    return lambda *events, entities=ENTITIES: annotated(TEXT, *entities, *events)


def right(gold, predicted, **options):
    [comparison] = score_events([gold], [predicted], **options).comparisons
    return [event.id for event in comparison.correct]


@pytest.mark.filterwarnings("ignore:If this output came from")
def test_the_shared_task_s_own_figures_are_reproduced(cli, shared):
    folders = shared / "events" / "cg" / "devel", shared / "events" / "scoring" / "cg-devel"
    found = json.loads(cli("evaluate", "events", *folders, "--json", "--resamples", 100).out)
    by_type = found["by_type"]
    official = [0.5274, 0.4807, 0.5030]
    assert [found[name] for name in ("precision", "recall", "f1")] == pytest.approx(
        official, abs=1e-3
    )
    for types, counts in [
        (["Blood_vessel_development"], [153, 130, 162, 130]),
        (["Binding"], [36, 15, 36, 15]),
        (["Regulation", "Positive_regulation", "Negative_regulation"], [556, 180, 483, 179]),
        (["Negation", "Speculation"], [83, 8, 24, 8]),
    ]:
        numbers = "gold", "found", "predicted", "correct"
        assert [sum(by_type[each][number] for each in types) for number in numbers] == counts
    plain = biosift.evaluate("events", *folders, modifiers=False, resamples=100)
    assert plain.f1 == pytest.approx(0.5183, abs=1e-3)


@pytest.mark.parametrize(
    ("binding", "expected"),
    [
        ("E1 Binding binding Site=Tyr951 Theme=VEGF_at Theme2=KDR", ["E1", "E2"]),
        ("E1 Binding binding Theme=VEGFR2 Theme=VEGF_at Site=Tyr951", ["E1", "E2"]),
        ("E1 Binding the_binding_of Theme=KDR Theme=VEGF_at Site=Tyr951", ["E1", "E2"]),
        ("E1 Binding blocks_the_binding Theme=KDR Theme=VEGF_at Site=Tyr951", []),
        ("E1 Binding binding Theme=KDR Theme=VEGF_at", ["E2"]),
        ("E1 Binding binding Theme=KDR Site=Tyr951", []),
        ("E1 Binding binding Theme=KDR Theme=VEGFR2 Site=Tyr951", []),
        ("E1 Localization binding Theme=KDR Theme=VEGF_at Site=Tyr951", []),
    ],
    ids=[
        "any order",
        "an equivalent",
        "one word wider",
        "two words wider",
        "a nested event needs only its themes",
        "a theme is lacking",
        "one theme twice",
        "another type",
    ],
)
def test_what_matches(document, binding, expected):
    assert right(document(BINDING, BLOCKS), document(binding, BLOCKS)) == expected


@pytest.mark.parametrize(
    ("type", "expected"), [("Gene_or_gene_product", ["E1", "E2"]), ("Simple_chemical", ["E1"])]
)
def test_an_argument_needs_the_gold_type_under_any_corpus_s_name(document, type, expected):
    predicted = document(BINDING, BLOCKS, entities=[f"Wnt {type}", *ENTITIES[1:]])
    assert right(document(BINDING, BLOCKS), predicted) == expected


def test_types_are_reported_as_the_gold_data_spells_them(document):
    gold, said = (document(f"E1 {t} blocks Theme=Wnt") for t in ("Degradation", "Catabolism"))
    by_type = score_events([gold], [said]).by_type
    assert {name: counts.f1 for name, counts in by_type.items()} == {"Degradation": 1}


def test_a_repeat_earns_nothing_and_keeps_its_best_score(document):
    again = BINDING.replace("E1", "E3").replace("KDR", "VEGFR2")
    scores = score_events([document(BINDING)], [document(f"{BINDING} 0.6", f"{again} 0.8")])
    assert (scores.correct, scores.predicted) == (1, 1)
    assert scores.comparisons[0].correct[0].score == 0.8


def test_an_event_that_is_its_own_argument_is_wrong(document):
    assert right(document(BINDING, BLOCKS), document(BLOCKS.replace("=E1", "=E2"))) == []


def test_genia_s_convention_counts_only_themes_and_causes(document):
    gold, said = document(f"{BINDING} negated"), document(BINDING.removesuffix("Site=Tyr951"))
    assert biosift.evaluate("events", [gold], [said]).f1 == 0
    assert biosift.evaluate("events", [gold], [said], roles="theme, cause").recall == 1 / 2
    result = biosift.evaluate("events", [gold], [said], roles=["Theme", "Cause"], modifiers=False)
    assert result.f1 == 1 and "|modifiers:no|roles:Cause,Theme|" in result.signature
    with pytest.raises(InputError, match=r"no gold event has the role 'Thema'.*Cause, Site, Theme"):
        biosift.evaluate("events", [gold], [said], roles="Thema")


@pytest.mark.filterwarnings("ignore:.*never uses their types")
def test_negation_is_measured_among_the_events_that_were_found(document):
    unfound = "E3 Growth mice negated"
    gold = document(f"{BINDING} negated", f"{BLOCKS} negated", unfound)
    said = document(
        f"{BINDING} 0.9 speculated", f"{BLOCKS} 0.7 negated", "E4 Death very 0.2 negated"
    )
    found = biosift.evaluate("events", [gold], [said]).to_json()
    assert (found["negation"]["precision"], found["negation"]["recall"]) == (1, 1 / 2)
    assert (found["speculation"]["correct"], found["speculation"]["predicted"]) == (0, 1)
    assert (found["correct"], found["predicted"], found["gold"]) == (2 + 1, 3 + 3, 3 + 3)
    assert found["calibration_error"] == pytest.approx((0.1 + 0.3 + 0.2) / 3)
