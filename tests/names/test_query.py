import pytest

from biosift.text.annotations import Trigger

SPELLINGS = ["VEGF", "VEGF165", "VPF", "vascular endothelial growth factor", "VEGF-C", "VEGFR2"]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("VEGF", SPELLINGS[:5]),
        (" vegf ", SPELLINGS[:5]),
        ("fplx:VEGF", SPELLINGS[:5]),
        ("VEGFA", SPELLINGS[:4]),
        ("VPF", SPELLINGS[:4]),
        ("NCBIGene:7422", SPELLINGS[:4]),
        ("VEGF-C", ["VEGF-C"]),
        ("kdr", ["VEGFR2"]),
    ],
)
def test_a_name_finds_its_synonyms_members_and_namesake_family(linker, marked, name, found):
    entities = linker(marked(", ".join(f"[{each}|Gene]" for each in SPELLINGS))).entities
    assert [each.text for each in filter(linker.query(name), entities)] == found


def test_a_name_that_does_not_link_matches_by_its_words(linker):
    query = linker.query("endothelial cell")
    assert not query.identifiers
    assert query.accepts("human Endothelial-cells", None)
    assert not query.accepts("endothelial progenitor cells", None)


def test_a_name_that_links_also_finds_its_own_words_where_they_were_not_linked(linker):
    assert linker.query("Avastin").accepts("avastin", None)
    assert not linker.query("AR").accepts("AR", "ncbigene:374")


def test_a_name_is_not_widened_to_a_broader_disease(linker):
    assert not linker.query("quxian hypertension").identifiers


def test_a_process_is_found_among_triggers(linker):
    trigger = Trigger(0, 9, "apoptotic", "Cell_death", identifier="mesh:D017209")
    assert linker.query("apoptosis")(trigger)


@pytest.mark.parametrize(
    ("question", "names"),
    [
        (
            "Does sunitinib inhibit angiogenesis in mice?",
            {"sunitinib": "chemical", "angiogenesis": "process", "mice": "species"},
        ),
        (
            "Was VEGF-C raised in type 2 diabetes, or in heart failure?",
            {"VEGF-C": "gene", "type 2 diabetes": "disease", "heart failure": "disease"},
        ),
        ("does hypoxia induce egfr", {"hypoxia": "condition", "egfr": "gene"}),
        ("What was the impact of a large set of cells, and can it lead to a rest?", {}),
    ],
)
def test_the_names_in_a_question_are_found(linker, question, names):
    assert {each.text: each.kind for each in linker.names_in(question)} == names


def test_a_name_in_a_question_comes_with_its_synonyms(linker):
    [drug] = linker.names_in("What does Avastin do?")
    assert (drug.name, drug.synonyms[0]) == ("Bevacizumab", "Bevacizumab")
    assert "avastin" in drug.synonyms
    assert drug.query.identifiers == {"mesh:D000068258"}
