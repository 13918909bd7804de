from dataclasses import astuple

import pytest

from biosift.answers.wording import asked_kind, claim_of, effect_question

EXPRESSION = ("Gene_expression", "Transcription", "Translation", "Synthesis")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Does IL-6 activate STAT3?", ("IL-6", "increases", "STAT3")),
        ("does nitric oxide suppress apoptosis", ("nitric oxide", "decreases", "apoptosis")),
        ("Is STAT3 activated by IL-6?", ("IL-6", "increases", "STAT3")),
        ("Is imatinib an inhibitor of KIT?", ("imatinib", "decreases", "KIT")),
        ("Is imatinib a KIT inhibitor?", ("imatinib", "decreases", "KIT")),
        ("Is ATG5 required for autophagy?", ("ATG5", "increases", "autophagy")),
        ("Does MDM2 bind to p53?", ("MDM2", "binds", "p53")),
        ("Does zinc have an effect on AKT?", ("zinc", "regulates", "AKT")),
        ("Is it true that leptin reduces NPY?", ("leptin", "decreases", "NPY")),
        ("Does MDM2 promote p53 degradation?", ("MDM2", "decreases", "p53", ("Catabolism",))),
        ("Does TNF induce the expression of IL-8?", ("TNF", "increases", "IL-8", EXPRESSION)),
        ("Does TNF affect AKT activity in rats?", ("TNF", "regulates", "AKT", (), "rats")),
        ("What induces IL-8 expression?", (None, "increases", "IL-8", EXPRESSION)),
        ("Which drugs block autophagy?", (None, "decreases", "autophagy", (), "", "drug")),
        ("Which factors are known to induce p21?", (None, "increases", "p21")),
        ("What are the inhibitors of MEK?", (None, "decreases", "MEK")),
        ("List MEK inhibitors.", (None, "decreases", "MEK")),
        ("What is p21 induced by?", (None, "increases", "p21")),
        ("What does imatinib inhibit?", ("imatinib", "decreases", None)),
        ("Which genes are regulated by MYC?", ("MYC", "regulates", None, (), "", "gene")),
        ("What is the target of Gleevec?", ("Gleevec", "regulates", None, (), "", None, True)),
    ],
)
def test_an_effect_question_is_read(question, expected):
    read = effect_question(question)
    assert read == type(read)(*expected), astuple(read)


@pytest.mark.parametrize(
    "question",
    [
        "Does knockdown of TNF reduce AKT?",
        "Does TNF not inhibit AKT?",
        "Does TNF inhibit AKT or MYC?",
        "Does TNF inhibit AKT through MYC?",
        "How does TNF inhibit AKT?",
        "Which diets reduce inflammation?",
        "Which approved drugs inhibit MEK?",
        "What is the role of TNF in AKT?",
        "What are MEK inhibitors?",
        "What is a kinase inhibitor?",
        "Is imatinib a kinase inhibitor?",
    ],
)
def test_a_question_that_asks_more_is_left_to_the_readers(question):
    assert effect_question(question) is None


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Which drugs treat gout?", "drug"),
        ("Which gene is mutated in cystic fibrosis?", "gene"),
        ("What is the enzyme that makes urate?", "gene"),
        ("Which gene mutation causes it?", None),
        ("What is the drug target of it?", None),
        ("What is gout?", None),
    ],
)
def test_the_kind_that_is_asked_for(question, kind):
    assert asked_kind(question) == kind


def test_a_claim_loses_its_frame():
    assert claim_of("Is it true that statins lower LDL?") == "statins lower LDL."
    assert claim_of("Do statins lower LDL?") == "Do statins lower LDL?"
