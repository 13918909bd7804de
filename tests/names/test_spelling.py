import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.names.spelling import bag, bags, key, keys, stems


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("nfkb", ["NF-κB", "NF-kappaB", "NF kappa B", "nfkb", "NF‑kB"]),
        ("tgfb1", ["TGF-β1", "TGF-beta 1", "TGFB1", "TGF-ß1", "ＴＧＦ-ϐ1"]),
        ("sjogrensyndrome", ["Sjögren syndrome", "Sjo\u0308gren\u00a0syndrome"]),
        ("tumoredema", ["tumour oedema", "Tumor\nedema", "tu\u00admor edema"]),
        ("14X3X3", ["14-3-3", "14–3–3"]),
    ],
)
def test_keys_are_stable_because_libraries_store_them(expected, spellings):
    assert {key(each) for each in spellings} == {expected}


def test_two_numbers_do_not_run_together():
    assert key("miR-12-1") != key("miR-121")
    assert bag("collagen 1 alpha 2") != bag("collagen 2 alpha 1")


def test_a_bag_ignores_order_plurals_and_numerals():
    assert bag("Diabetes Mellitus, Type II") == bag("type 2 diabetes mellitus")
    assert bag("Neoplasms of the Breast") == bag("breast neoplasm")


def test_stems_join_an_adjective_to_its_noun_but_no_inflammation_to_its_organ():
    assert stems("renal tumours") == stems("Kidney Neoplasms")
    assert stems("hypertensive") == stems("hypertension")
    assert stems("arteritis") != stems("arterial")


@given(st.lists(st.text(st.characters(exclude_characters="\n"), max_size=12), min_size=1))
def test_many_names_at_once_give_what_each_gives_alone(names):
    assert keys(names) == [key(name) for name in names]
    assert bags(names) == [bag(name) for name in names]
