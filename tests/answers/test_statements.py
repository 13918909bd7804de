import pytest

from biosift.answers.statements import affirmed, is_reversed, states_nothing


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Zinc does not prevent colds", "Zinc prevents colds."),
        ("Statins do not lower CRP", "Statins lower CRP."),
        ("Zinc does not suppress AKT", "Zinc suppresses AKT."),
        ("ATG5 is not needed for it", "ATG5 is needed for it."),
        ("Zinc has no effect on colds", "Zinc has effect on colds."),
        ("Mice cannot make it", "Mice can make it."),
    ],
)
def test_a_claim_loses_the_not_of_its_main_verb(claim, expected):
    assert affirmed(f"Is it true that {claim}?") == (expected, True)


@pytest.mark.parametrize(
    "claim",
    [
        "Mice that do not sleep gain weight.",
        "Zinc does not lower CRP but raises IL-6.",
        "Zinc is not only safe.",
        "Zinc is not safe, nor useful.",
        "Which drugs do not lower CRP?",
    ],
)
def test_any_other_not_stays(claim):
    assert affirmed(claim) == (claim, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("To examine whether zinc shortens colds.", True),
        ("The aim of this study was to assess zinc in colds.", True),
        ("Effect of zinc on the length of colds", True),
        ("Zinc lozenges and risk of anosmia in adults.", True),
        ("To test this we gave zinc, and found shorter colds.", False),
        ("Effect of zinc was small.", False),
        ("Effect of zinc on colds. Zinc shortened them.", False),
        ("Zinc shortens colds.", False),
    ],
)
def test_aims_and_topics_state_nothing(text, expected):
    assert states_nothing(text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("STAT3 induces IL-6.", True),
        ("STAT3 strongly induced the expression of IL-6 in tumours.", True),
        ("IL-6 secretion was increased by STAT3.", True),
        ("STAT3-induced IL-6 caused fever.", True),
        ("IL-6 induces STAT3.", False),
        ("STAT3 was induced by IL-6.", False),
        ("STAT3 increased in response to IL-6.", False),
        ("STAT3 increased after IL-6 was given.", False),
        ("STAT3 induces IL-6, and IL-6 induces STAT3.", False),
    ],
)
def test_reversed_roles_are_told_by_the_words(text, expected):
    assert is_reversed("Does IL-6 induce STAT3?", text) is expected
