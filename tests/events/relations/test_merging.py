from dataclasses import replace

import pytest

from biosift.events.relations import with_relations
from biosift.names.linker import Linker
from biosift.text.annotations import Relation
from biosift.text.provenance import Provenance

from .built import Part, built, chemical, down, event, expression, gene, regulation, told, up

LINKER = Linker.load()


def read(text, *parts, guesses=(), paired=None):
    """Merge events with guesses, each of which is (agent, effect, target, score)."""
    document = LINKER(built(text, *parts))
    ids = {entity.text: entity.id for entity in document.entities}
    guessed = tuple(Relation(ids[a], effect, ids[t], score=p) for a, effect, t, p in guesses)
    paired = bool(guesses) if paired is None else paired
    return with_relations(replace(document, relations=guessed), LINKER, paired=paired)


@pytest.mark.parametrize(
    ("text", "part", "expected"),
    [
        ("Hypoxia induces KDR.", up("induces", "KDR"), {"Hypoxia increases KDR"}),
        ("Hypoxia also strongly reduced KDR.", down("reduced", "KDR"), {"Hypoxia decreases KDR"}),
        ("KDR is induced by chronic hypoxia.", up("induced", "KDR"), {"hypoxia increases KDR"}),
        ("KDR fell in response to hypoxia.", down("fell", "KDR"), {"hypoxia decreases KDR"}),
        ("Under hypoxia, KDR was elevated.", up("elevated", "KDR"), {"hypoxia increases KDR"}),
        ("Hypoxia is a potent inducer of KDR.", up("inducer", "KDR"), {"Hypoxia increases KDR"}),
        (
            "Shear stress did not induce KDR.",
            up("induce", "KDR"),
            {"Shear stress increases KDR (negated)"},
        ),
        (
            "PTEN blocked hypoxia-induced KDR expression.",
            down("blocked", up("induced", expression("KDR")), cause="PTEN"),
            {"PTEN decreases KDR (Gene_expression)", "hypoxia increases KDR (Gene_expression)"},
        ),
        (
            "PTEN reduced KDR under hypoxia.",
            down("reduced", "KDR", cause="PTEN"),
            {"PTEN decreases KDR"},
        ),
        ("It reduced KDR under hypoxia.", down("reduced", "KDR"), set()),
        ("Hypoxia is common, and KDR is reduced.", down("reduced", "KDR"), set()),
        ("Hypoxia-inducible factor induces KDR.", up("induces", "KDR"), set()),
    ],
)
def test_a_condition_is_an_agent_where_the_wording_makes_it_one(text, part, expected):
    document = read(text, part)
    assert told(document) == expected
    conditions = [each for each in document.entities if each.type == "Condition"]
    assert len(conditions) == sum(not each.startswith("PTEN") for each in expected)
    assert all(each.score and each.identifier for each in conditions)
    assert len(document.by_id()) == len(document.entities + document.triggers + document.events)


def test_a_subject_serves_each_of_its_verbs():
    parts = up("raised", "KDR"), down("lowered", "PTEN")
    assert told(read("Hypoxia raised KDR and lowered PTEN.", *parts)) == {
        "Hypoxia increases KDR",
        "Hypoxia decreases PTEN",
    }


def test_with_given_entities_no_condition_is_added():
    document = built("Hypoxia induces KDR.", up("induces", "KDR"))
    document = replace(document, provenance=Provenance("m", "0", events=True, given_entities=True))
    assert with_relations(document, LINKER) == document


@pytest.mark.parametrize(
    "text",
    [
        "KDR was reduced in PTEN-deficient mice.",
        "PTEN knockout mice showed reduced KDR.",
        "In PTEN(-/-) cells, KDR was reduced.",
        "KDR was reduced in the absence of PTEN.",
    ],
)
def test_a_genotype_is_an_agent(text):
    assert told(read(text, down("reduced", "KDR"), "PTEN")) == {"PTEN increases KDR (loss)"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The KDR inhibitor vatalanib was given.", "decreases"),
        ("KDR tyrosine kinase inhibitors, such as vatalanib, were given.", "decreases"),
        ("Vatalanib, a potent, selective KDR antagonist, was given.", "decreases"),
        ("Vatalanib is an oral inhibitor of KDR.", "decreases"),
        ("Vatalanib is an inverse agonist at the KDR receptor.", "decreases"),
        ("The anti-KDR antibody vatalanib was given.", "decreases"),
        ("Vatalanib, a humanized antibody against KDR, was given.", "decreases"),
        ("Vatalanib (a KDR agonist) was given.", "increases"),
        ("Vatalanib and a KDR inhibitor were given.", None),
        ("Vatalanib is a substitute for KDR inhibitors.", None),
    ],
)
def test_a_role_in_a_name_is_a_relation(text, expected):
    drug = "Vatalanib" if text.startswith("V") else "vatalanib"
    found = told(read(text, "KDR", chemical(drug)))
    assert found == ({f"{drug} {expected} KDR"} if expected else set())


@pytest.mark.parametrize("carrier", [None, up, down, regulation])
@pytest.mark.parametrize(
    ("word", "effect"), [("antiangiogenic", "decreases"), ("pro-angiogenic", "increases")]
)
def test_a_word_carries_its_sign_once(carrier, word, effect):
    process = event("Blood_vessel_development", word)
    part = carrier("activity", process, cause="TSP1") if carrier else process
    assert told(read(f"TSP1 has potent {word} activity.", part, "TSP1")) == {
        f"TSP1 {effect} {word}"
    }


def test_blocking_an_antitumour_effect_favours_the_tumour():
    effect = down("effect", Part("Cancer", "antitumor"))
    document = read("IL10 blocks the antitumor effect.", down("blocks", effect, cause="IL10"))
    assert told(document) == {"IL10 increases antitumor"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PTEN lowers KDR.", "PTEN decreases KDR"),
        ("PTEN siRNA lowers KDR.", "PTEN increases KDR (loss)"),
        ("KDR fell after silencing of PTEN.", "PTEN increases KDR (loss)"),
        ("Knockdown of AKT or PTEN lowers KDR.", "PTEN increases KDR (loss)"),
        ("PTEN, AKT and RAS deficiency lowers KDR.", "PTEN increases KDR (loss)"),
        ("After loss of AKT, PTEN lowers KDR.", "PTEN decreases KDR"),
        ("A reduction of PTEN lowers KDR.", "PTEN increases KDR (loss)"),
        ("Low levels of PTEN lower KDR.", "PTEN increases KDR (loss)"),
        ("AKT and PTEN decrease KDR.", "PTEN decreases KDR"),
        ("PTEN inhibition lowers KDR.", "PTEN increases KDR (loss)"),
        ("PTEN lowers the tumor suppressor KDR.", "PTEN decreases KDR"),
        ("PTEN induces KDR degradation.", "PTEN decreases KDR"),
        ("Mutant PTEN lowers KDR.", "PTEN regulates KDR"),
        ("Loss of PTEN, a brake on KDR, is common.", "PTEN decreases KDR"),
        ("Loss of PTEN, which lowers KDR, is common.", "PTEN regulates KDR"),
        ("We saw inhibition of PTEN-mediated KDR decay.", "PTEN decreases KDR"),
        ("PTEN did not lower KDR.", "PTEN decreases KDR (negated)"),
        ("PTEN lowers AKT but not KDR.", "PTEN decreases KDR (negated)"),
        ("Neither PTEN nor AKT lowers KDR.", "PTEN decreases KDR (negated)"),
        ("AKT, but not PTEN, lowers KDR.", "PTEN decreases KDR (negated)"),
        ("PTEN, but not AKT, lowers KDR.", "PTEN decreases KDR"),
        ("PTEN but not AKT lowers KDR.", "PTEN decreases KDR"),
        ("PTEN not only binds AKT, it lowers KDR.", "PTEN decreases KDR"),
        ("PTEN did not bind AKT but lowered KDR.", "PTEN decreases KDR"),
        ("PTEN may lower KDR.", "PTEN decreases KDR (speculated)"),
        ("We asked whether PTEN lowers KDR.", "PTEN decreases KDR (speculated)"),
        ("PTEN lowers KDR, and may cure gout.", "PTEN decreases KDR"),
    ],
)
def test_the_wording_completes_a_guess(text, expected):
    document = read(text, "PTEN", "KDR", guesses=[("PTEN", "decreases", "KDR", 0.95)])
    assert told(document) == {expected}


@pytest.mark.parametrize(
    ("agent", "effect"),
    [
        ("siPTEN", "increases KDR (loss)"),
        ("PTEN siRNA", "increases KDR (loss)"),
        ("anti-VEGF", "increases KDR (loss)"),
        ("Pten(-/-)", "increases KDR (loss)"),
        ("mutant p53", "regulates KDR"),
        ("SHP2", "decreases KDR"),
        ("Sirt1", "decreases KDR"),
        ("XQ9 antibody", "decreases KDR"),
    ],
)
def test_an_affix_turns_the_effect_only_where_the_name_is_linked_to_the_gene(agent, effect):
    document = read(f"Here {agent} lowered KDR.", down("lowered", "KDR", cause=agent))
    assert told(document) == {f"{agent} {effect}"}


def test_two_sources_that_agree_give_one_surer_relation():
    text = "Knockdown of PTEN reduced KDR expression."
    part = down("reduced", expression("KDR"), cause=down("Knockdown", "PTEN"), score=0.8)
    guess = [("PTEN", "decreases", "KDR", 0.6)]
    both = read(text, part, guesses=guess)
    assert told(both) == {"PTEN increases KDR (Gene_expression, loss)"}
    [merged], [alone] = both.relations, read(text, "PTEN", "KDR", guesses=guess).relations
    assert merged.event and not alone.event
    assert alone.score < merged.score < 1


def test_sources_that_disagree_give_no_direction():
    part = up("shifts", "KDR", cause="PTEN", score=0.9)
    document = read("PTEN shifts KDR.", part, guesses=[("PTEN", "decreases", "KDR", 0.9)])
    assert told(document) == {"PTEN regulates KDR"}


def test_an_unsigned_event_takes_a_confident_sign():
    part = regulation("curbs", "KDR", cause="PTEN", score=0.95)
    document = read("PTEN curbs KDR.", part, guesses=[("PTEN", "decreases", "KDR", 0.9)])
    assert told(document) == {"PTEN decreases KDR"}


def test_a_guess_that_takes_degradation_for_an_increase_is_not_believed():
    part = up("promotes", event("Catabolism", "degradation", "TP53"))
    guess = [("MDM2", "increases", "TP53", 0.95)]
    document = read("MDM2 promotes TP53 degradation.", part, "MDM2", guesses=guess)
    assert told(document) == {"MDM2 decreases TP53 (Catabolism)"}


def test_weak_guesses_and_a_gene_acting_on_itself_are_dropped():
    guesses = [("PTEN", "decreases", "KDR", 0.11), ("KDR", "decreases", "VEGFR2", 0.99)]
    assert not read(
        "PTEN, KDR and VEGFR2.", "PTEN", "KDR", gene("VEGFR2"), guesses=guesses
    ).relations


@pytest.mark.parametrize(
    ("words", "marked", "kind", "effect"),
    [
        ("inhibits", "inhibits", up, "decreases"),
        ("regulates", "regulates", up, "regulates"),
        ("negatively regulates", "regulates", regulation, "decreases"),
        ("up-regulates", "up-regulates", down, "increases"),
        ("curbs", "curbs", down, "decreases"),
    ],
)
def test_a_plain_word_overrules_a_predicted_type(words, marked, kind, effect):
    part = kind(marked, "KDR", cause="PTEN", score=0.9)
    assert told(read(f"PTEN {words} KDR.", part)) == {f"PTEN {effect} KDR"}


def test_no_guess_gives_a_sign_to_a_sentence_that_has_none():
    part = regulation("regulates", "KDR", cause="PTEN", score=0.8)
    document = read("PTEN regulates KDR.", part, guesses=[("PTEN", "increases", "KDR", 0.9)])
    assert told(document) == {"PTEN regulates KDR"}


def test_two_negatives_beat_a_guess_and_a_stray_cause():
    loss = down("loss", "KDR", cause="PTEN", score=0.8)
    part, guess = down("prevents", loss, cause="PTEN", score=0.7), ("PTEN", "decreases", "KDR", 0.9)
    assert told(read("PTEN prevents loss of KDR.", part, guesses=[guess])) == {"PTEN increases KDR"}


def test_blocking_what_a_stimulus_does_is_no_effect_on_the_stimulus():
    guesses = [("PTEN", "decreases", "EGF", 0.95), ("PTEN", "decreases", "KDR", 0.95)]
    document = read("PTEN blocked EGF-induced KDR.", "PTEN", "EGF", "KDR", guesses=guesses)
    assert told(document) == {"PTEN decreases KDR"}


def test_a_condition_is_found_where_the_model_took_a_part_for_a_disease():
    parts = down("fell", "KDR"), Part("Disease", "hypoxic")
    assert told(read("KDR fell under hypoxic conditions.", *parts)) == {
        "hypoxic conditions decreases KDR"
    }


@pytest.mark.parametrize(
    ("text", "backwards", "expected"),
    [
        ("PTEN attenuated the increase in KDR.", "increases", {"PTEN decreases KDR"}),
        ("PTEN inhibits the loss of KDR.", "decreases", {"PTEN increases KDR"}),
        ("PTEN targets KDR for degradation.", "increases", {"PTEN decreases KDR"}),
        ("PTEN rescued the decline in KDR.", "decreases", {"PTEN increases KDR"}),
        ("KDR was inhibited by PTEN.", "increases", set()),
    ],
)
def test_a_guess_yields_to_the_plain_words(text, backwards, expected):
    assert told(read(text, "PTEN", "KDR", guesses=[("PTEN", backwards, "KDR", 0.99)])) == expected


def test_a_fall_that_was_undone_is_not_the_agents_doing():
    part = down("decline", "KDR", cause="PTEN", score=0.9)
    assert told(read("PTEN rescued the decline in KDR.", part)) == {"PTEN regulates KDR"}


@pytest.mark.parametrize(
    ("text", "parts", "expected"),
    [
        (
            "SRC phosphorylates and inhibits PTEN.",
            [
                event("Phosphorylation", "phosphorylates", "PTEN", cause="SRC"),
                down("inhibits", "PTEN", cause="SRC"),
            ],
            {"SRC increases PTEN (Phosphorylation)", "SRC decreases PTEN"},
        ),
        (
            "HDAC6 deacetylates PTEN.",
            [down("deacetylates", "PTEN", cause="HDAC6")],
            {"HDAC6 increases PTEN (Deacetylation)"},
        ),
        (
            "SRC lowered PTEN and raised KDR.",
            [
                down("lowered", "PTEN", cause="SRC"),
                down("lowered", up("raised", "KDR", cause="SRC"), cause="SRC"),
            ],
            {"SRC decreases PTEN", "SRC increases KDR"},
        ),
        (
            "SRC inhibits KDR and binds PTEN.",
            [
                down("inhibits", each, cause="SRC")
                for each in ("KDR", event("Binding", "binds", "PTEN"))
            ],
            {"SRC decreases KDR"},
        ),
        ("SRC induced MYC target genes.", [up("induced", "MYC", cause="SRC")], set()),
    ],
)
def test_plain_words_mend_a_misread_event(text, parts, expected):
    document = LINKER(built(text, *parts))
    predicted = tuple(replace(each, score=0.9) for each in document.events)
    assert told(with_relations(replace(document, events=predicted), LINKER)) == expected
