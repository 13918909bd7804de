import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift import Document
from biosift.names.identifiers import address
from biosift.text.annotations import Entity, Trigger


@pytest.fixture
def names(linker, marked):
    return lambda source: [entity.name for entity in linker(marked(source)).entities]


@pytest.mark.parametrize(
    ("mention", "identifier", "name"),
    [
        ("VEGFA|Gene_or_gene_product", "ncbigene:7422", "VEGFA"),
        ("VEGF165|Protein", "ncbigene:7422", "VEGFA"),
        ("VPF|Gene", "ncbigene:7422", "VEGFA"),
        ("VEGF|Gene", "fplx:VEGF", "VEGF"),
        ("vascular endothelial growth factor|Gene", "fplx:VEGF", "VEGF"),
        ("VEGF-C|Gene", "ncbigene:7424", "VEGFC"),
        ("p53|Gene", "ncbigene:7157", "TP53"),
        ("Trp53|Gene", "ncbigene:7157", "TP53"),
        ("NF-κB|Complex", "fplx:NFkappaB", "NFkappaB"),
        ("microRNA-21|Gene", "ncbigene:406991", "MIR21"),
        ("Avastin|Simple_chemical", "mesh:D000068258", "Bevacizumab"),
        ("Gleevec|Chemical", "mesh:D000068877", "Imatinib Mesylate"),
        ("acetylsalicylic acid|Chemical", "mesh:D001241", "Aspirin"),
        ("tumours of the breast|Cancer", "mesh:D001943", "Breast Neoplasms"),
        ("type II diabetes|Disease", "mesh:D003924", "Diabetes Mellitus, Type 2"),
        ("severe intractable hypertension|Disease", "mesh:D006973", "Hypertension"),
        ("nude mice|Organism", "ncbitaxon:10090", "Mus musculus"),
        ("rhesus monkeys|Species", "ncbitaxon:9544", "Macaca mulatta"),
    ],
)
def test_a_mention_gets_its_identifier_and_name(linker, marked, mention, identifier, name):
    [entity] = linker(marked(f"[{mention}]")).entities
    assert (entity.identifier, entity.name) == (identifier, name)


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("rhIL-2", "IL2"),
        ("p-STAT3", "STAT3"),
        ("anti-CD4", "CD4"),
        ("recombinant human erythropoietin", "EPO"),
        ("BRAF V600E", "BRAF"),
        ("Pten-/-", "PTEN"),
        ("Fas receptor", "FAS"),
    ],
)
def test_affixes_are_stripped(names, mention, name):
    assert names(f"[{mention}|Gene]") == [name]


@pytest.mark.parametrize(
    "mention",
    ["VEGF-Z|Gene", "IL-99|Gene", "STAT33|Gene", "noggin receptor|Gene", "Zq syndrome|Disease"],
)
def test_a_near_match_is_no_link(names, mention):
    assert names(f"[{mention}]") == [None]


def test_the_type_picks_the_vocabulary(linker, marked):
    found = linker(marked("[insulin|Gene] or [insulin|Chemical] in [HeLa|Cell]")).entities
    assert [each.identifier for each in found] == ["ncbigene:3630", "mesh:D007328", None]


def test_case_decides_among_short_symbols(names):
    assert names("[NO|Chemical]") == ["Nitric Oxide"]
    assert names("[no|Chemical]") == [None]


def test_a_symbol_beats_an_alias(names):
    assert names("[HGF|Gene]") == ["HGF"]  # it is an alias of IL6 and of SOS1 too


def test_a_paper_s_abbreviation_holds_throughout_it(names):
    assert names("[AR|Gene] rose.") == ["AR"]
    assert names("[AR|Gene] rose. [Amphiregulin|Gene] ([AR|Gene]) fell.") == ["AREG"] * 3
    assert names("In pancreatic diseases (PD) we saw [PD|Disease].") == ["Pancreatic Diseases"]


def test_an_abbreviation_of_something_unknown_is_not_the_usual_one(names):
    assert names("[quxol oxate|Chemical] ([NO|Chemical])")[0] is None
    assert names("[nixol oxate|Chemical] ([NO|Chemical])") == [None, None]


def test_a_given_identifier_stays(linker):
    given = Entity(0, 3, "p53", "Gene", "22059")
    assert linker(Document("1", "p53", entities=(given,))).entities == (given,)


@pytest.mark.parametrize(
    ("words", "type", "name"),
    [
        ("angiogenesis", "Blood_vessel_development", "Angiogenesis"),
        ("antiangiogenic", "Blood_vessel_development", "Angiogenesis"),
        ("apoptotic", "Cell_death", "Apoptosis"),
        ("up-regulation", "Positive_regulation", None),
    ],
)
def test_a_trigger_that_names_a_process_is_linked(linker, words, type, name):
    document = Document("1", words, triggers=(Trigger(0, len(words), words, type),))
    assert linker(document).triggers[0].name == name


def test_conditions_are_found_but_not_inside_a_protein_s_name(linker):
    text = "Hypoxia and fluid shear stress induce hypoxia-inducible factor and heat shock protein."
    found = linker.conditions(text)
    assert [(each.text, each.type) for each in found] == [
        ("Hypoxia", "Condition"),
        ("fluid shear stress", "Condition"),
    ]
    assert linker.conditions(text, 8, 31) == found[1:]


def test_species_are_found_by_common_and_latin_names(linker):
    found = linker.species("Murine CAT activity in E. coli, guinea pigs and Candida albicans.")
    assert [each.name for each in found] == [
        "Mus musculus",
        "Escherichia coli",
        "Cavia porcellus",
        "Candida albicans",
    ]


def test_an_identifier_has_a_kind_and_an_address(linker):
    kinds = {"fplx:VEGF": "gene", "mesh:D001241": "chemical", "mesh:D003920": "disease", "x": None}
    assert {each: linker.kind(each) for each in kinds} == kinds
    assert linker.is_drug("mesh:D001241")
    assert not linker.is_drug("ncbigene:7422")
    assert address("ncbigene:7422") == "https://www.ncbi.nlm.nih.gov/gene/7422"
    assert address('mesh:"><b>').endswith("=%22%3E%3Cb%3E")
    assert address("own:thing") is None


def test_threads_and_processes_can_share_a_linker(linker, marked):
    documents = [marked(f"[IL-{number}|Gene]") for number in (2, 3, 4, 5, 6, 7, 9, 10)] * 5
    with ThreadPoolExecutor(4) as pool:
        found = [
            each.entities[0].name
            for each in pool.map(pickle.loads(pickle.dumps(linker)), documents)
        ]
    assert found == [each.text.replace("-", "") for each in documents]


PIECES = st.sampled_from(
    ["VEGF", "mice", "hypoxia", "(", ")", "-", " ", "\n", "β", "2", "s", "\ud800", "İ"]
)


@given(st.lists(PIECES, max_size=8).map("".join), st.sampled_from(["Gene", "Chemical", "Disease"]))
def test_any_text_keeps_its_offsets(linker, text, type):
    entity = Entity(0, len(text), text, type)
    [linked] = linker(Document("1", text, entities=(entity,))).entities
    assert replace(linked, identifier=None, name=None) == entity
    for each in (*linker.conditions(text), *linker.species(text), *linker.names_in(text)):
        assert text[each.start : each.end] == each.text
    assert linker.query(text).accepts(text, None) == any(map(str.isalnum, text))
