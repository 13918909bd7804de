"""The bundled `general`, on sentences that any good model reads rightly."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import biosift
from biosift import Document, Entity, Event, Trigger
from biosift.errors import InputError
from biosift.formats.references import check_references

DENIAL = "Aspirin did not inhibit VEGFA expression."
ODD = ["\r\n", "\u200b", "e\u0301", "\U0001f9ec", "[SEP]", "\x00", " ", ". ", "-", "\ud800", "İ"]
TEXTS = st.lists(st.sampled_from([*ODD, DENIAL, " binds p53 ", "ACGT" * 40]), max_size=12)


@pytest.fixture(scope="module")
def extractor():
    return biosift.Extractor.load(threads=2)


@pytest.fixture(scope="module")
def with_given():
    return biosift.Extractor.load(given_entities=True, threads=1)


def spelt(document):
    index = document.by_id()

    def words(id):
        each = index[id]
        if isinstance(each, Entity):
            return each.text
        inner = ", ".join(f"{a.role}: {words(a.to)}" for a in each.arguments)
        return f"{'not ' * each.negated}{'maybe ' * each.speculated}{each.type}({inner})"

    return {words(event.id) for event in document.events}


def test_a_denial_is_a_negated_event_around_another(extractor):
    document = extractor(DENIAL)
    assert spelt(document) == {
        "Gene_expression(Theme: VEGFA)",
        "not Negative_regulation(Cause: Aspirin, Theme: Gene_expression(Theme: VEGFA))",
    }
    assert [(each.id, each.type, each.identifier) for each in document.entities] == [
        ("T1", "Simple_chemical", "mesh:D001241"),
        ("T2", "Gene_or_gene_product", "ncbigene:7422"),
    ]
    [relation] = document.relations
    assert (relation.agent, relation.effect, relation.target) == ("T1", "decreases", "T2")
    assert relation.negated
    assert (document.provenance.name, document.provenance.events) == ("general", True)


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("IL-6 and TNF induce MMP-9.", "Positive_regulation(Cause: TNF, Theme: MMP-9)"),
        ("MDM2 binds to p53.", "Binding(Theme: MDM2, Theme2: p53)"),
        (
            "USP7 deubiquitinates and stabilizes PD-L1",
            "Deubiquitination(Cause: USP7, Theme: PD-L1)",
        ),
        ("Hypoxia stabilises HIF-1α", "Positive_regulation(Theme: HIF-1α)"),
        ("STAT3 is phosphorylated in these cells.", "Phosphorylation(Theme: STAT3)"),
        (
            "These results suggest that PTEN may regulate AKT.",
            "maybe Regulation(Cause: PTEN, Theme: AKT)",
        ),
    ],
)
def test_common_shapes_of_event_are_found(extractor, text, event):
    assert event in spelt(extractor(text))


@settings(max_examples=25)
@given(TEXTS.map("".join))
def test_offsets_index_the_unaltered_text_and_links_hold(extractor, text):
    document = extractor(text)
    check_references(document)
    for mark in (*document.entities, *document.triggers):
        assert text[mark.start : mark.end] == mark.text != ""
    assert all(0 <= each.score <= 1 for each in document.annotations())


def test_given_entities_keep_their_ids_and_the_gold_answers_are_not_seen(with_given):
    gold = Document(
        "d",
        DENIAL,
        entities=(
            Entity(24, 29, "VEGFA", "Protein", id="T1"),
            Entity(8, 11, "did", "Entity", id="T8", site=True),
        ),
        triggers=(Trigger(12, 15, "not", "Binding", id="T9"),),
        events=(Event("E1", "Binding", "T9"),),
    )
    document = with_given(gold)
    assert [(e.id, e.text, e.type, e.score) for e in document.entities] == [
        ("T1", "VEGFA", "Protein", None)
    ]
    assert "Gene_expression(Theme: VEGFA)" in spelt(document)
    assert "Binding" not in {each.type for each in document.annotations() if hasattr(each, "type")}


def test_a_document_with_no_entities_to_give_gets_a_warning(with_given):
    with pytest.warns(biosift.BiosiftWarning, match="came with no entities"):
        assert with_given(DENIAL).entities == ()


def test_a_second_run_replaces_the_first_and_keeps_the_inputs_entities(extractor):
    own = Entity(8, 11, "did", "Word")
    first = extractor(Document("d", DENIAL, entities=(own,)))
    assert first.entities[0] == own and len(first.entities) == 3
    assert extractor(first) == first


def test_ids_stay_unique_over_the_passages_of_a_long_text(extractor):
    document = extractor(DENIAL + " " * 25_000 + DENIAL)
    check_references(document)
    assert len(document.by_id()) == 12
    assert sum(event.negated for event in document.events) == 2


def test_min_score_leaves_nothing_below_it_and_says_so(extractor):
    whole = extractor(DENIAL)
    cut = max(event.score for event in whole.events)
    kept = biosift.Extractor.load(min_score=cut, threads=1)(DENIAL)
    check_references(kept)
    assert min(each.score for each in kept.annotations()) >= cut
    assert len(kept.events) < len(whole.events)
    assert kept.provenance.narrowed == {"min_score": cut}


def test_a_labs_own_name_is_found_and_takes_part(tmp_path):
    (names := tmp_path / "names.csv").write_text("name,type\nblue extract,chemical\n")
    document = biosift.Extractor.load(vocabulary=names)("The blue extract inhibits VEGFA.")
    assert "Negative_regulation(Cause: blue extract, Theme: VEGFA)" in spelt(document)


def test_options_of_whole_events_are_refused_for_triggers():
    with pytest.raises(InputError) as refusal:
        biosift.Extractor.load(events=False, given_entities=True)
    assert "given_entities" in refusal.value.parameters
