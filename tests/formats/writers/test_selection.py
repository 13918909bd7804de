import pytest

from biosift.errors import InputError
from biosift.text.selection import Selection

KNOWN = ["Cell_death", "Growth", "Negative_regulation", "Positive_regulation"]


@pytest.mark.parametrize(
    ("types", "words", "kept"),
    [
        (["cell death"], [], ["apoptosis"]),
        (["Growth,Cell_death"], [], ["apoptosis", "growth"]),
        ([], ["il-10"], ["blocks", "growth"]),
        ([], ["IL\u201310"], ["blocks", "growth"]),
        ([], ["IL-1"], []),
        ([], ["induc*"], ["induces", "apoptosis"]),
        ([], ["TGF-β  induces", "nothing"], ["induces", "apoptosis"]),
        ([], ["(.+"], []),
        (["Growth"], ["TGF"], []),
    ],
)
def test_types_and_words_narrow_the_triggers(article, types, words, kept):
    narrowed = Selection.parse(types, words, known=KNOWN)(article)
    assert [trigger.text for trigger in narrowed.triggers] == kept


def test_a_misspelt_type_gets_the_nearest():
    with pytest.raises(InputError, match="Did you mean Growth"):
        Selection.parse(["grwoth"], [], known=KNOWN)
