"""Whole events in standoff, and the damage that a corpus may have."""

import pytest

from biosift.errors import BiosiftWarning
from biosift.formats.readers.standoff import read_corpus, read_predictions
from biosift.formats.writers import write
from biosift.text.annotations import Argument, Event, Link

TEXT = "IL-2 and -4 (IL4) do not bind the promoter"
A1 = "T1\tProtein 0 4\tIL-2\nT2\tProtein 0 2;9 11\tIL -4\nT3\tProtein 13 16\tIL4\n"
BIND = "T4\tBinding 25 29\tbind\n"


def save(folder, stem, **contents):
    folder.mkdir(exist_ok=True)
    for suffix, content in contents.items():
        (folder / f"{stem}.{suffix}").write_text(content)
    return folder


def test_every_kind_of_line_is_read(tmp_path):
    a2 = (
        f"*\tEquiv T2 T3\n{BIND}T5\tEntity 34 42\tpromoter\nE2\tBinding:T4 Theme:E1\n"
        "E1\tBinding:T4 Theme:T1 Theme2:T2 Site:T5 \nM1\tNegation E1\nA1\tSpeculation E2\n"
        "A2\tNegation E2 false\nA3\tConfidence E2 High\nR1\tfrag Arg1:T1 Arg2:T2\t\n"
        "N1\tReference T1 ncbigene:3558\tIL2\n#1\tAnnotatorNotes T1\tbiosift {is wrong\n"
    )
    [document] = read_corpus(save(tmp_path, "a", txt=TEXT, a1=A1, a2=a2))
    first, split, short, site = document.entities
    assert (first.identifier, first.site, site.site) == ("ncbigene:3558", False, True)
    assert (split.text, split.fragments) == ("IL-2 and -4", ((0, 2), (9, 11)))
    assert (split.equivalents, short.equivalents) == (("T3",), ("T2",))
    roles = Argument("Theme", "T1"), Argument("Theme2", "T2"), Argument("Site", "T5")
    assert document.events == (
        Event("E2", "Binding", "T4", (Argument("Theme", "E1"),), speculated=True),
        Event("E1", "Binding", "T4", roles, negated=True),
    )
    assert document.links == (Link("frag", (Argument("Arg1", "T1"), Argument("Arg2", "T2"))),)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("E1\tBinding:T4 Theme:T9\n", "line 2: no line defines T9"),
        ("E1\tBinding:T8 Theme:T1\n", "line 2: the event's trigger T8 has no T line"),
        ("E1\tBinding:T4\nM1\tNegation E7\n", "line 3: no line defines E7"),
        ("E1\tBinding:T4 Theme:E2\nE2\tBinding:T4 Theme:E1\n", "line 2: E1 is among its own"),
        ("E1\tBinding:T4 Theme:E1\n", "line 2: E1 is among its own"),
        ("E1\tBinding:T4\nE1\tBinding:T4 Theme:T1\n", "line 3: E1 is defined twice"),
        ("E1\tBinding:T4 T1\n", "line 2: 'T1' is no argument"),
        ("T5\tEntity 40 50\tpromoter\n", "line 2: 40 50 is not a span"),
        ("*\tEquiv T1 T9\n", "line 2: no line defines T9"),
    ],
)
def test_damage_is_named_by_file_and_line_and_costs_one_document(read_all, tmp_path, damage, cause):
    save(tmp_path, "bad", txt=TEXT, a1=A1, a2=BIND + damage)
    save(tmp_path, "good", txt=TEXT, a1=A1, a2=BIND + "E1\tBinding:T4 Theme:T1\n")
    for read in (read_corpus, lambda folder: read_predictions(folder, {})):
        with pytest.warns(BiosiftWarning, match=f"bad.a2, {cause}"):
            assert [document.id for document in read(tmp_path)] == ["good"]
    result = read_all(tmp_path)
    assert (result.ids, result.tally.skipped) == (["good"], 1)
    assert f"bad.a2, {cause}" in result.said


def test_a_lone_a2_takes_its_entities_from_the_gold_even_where_ids_clash(tmp_path):
    [gold] = read_corpus(save(tmp_path / "gold", "a", txt=TEXT, a1=A1, a2=""))
    save(tmp_path / "out", "a", a2="T1\tBinding 25 29\tbind\nE1\tBinding:T1 Theme:T1\n")
    [found] = read_predictions(tmp_path / "out", {"a": gold})
    assert [found.by_id()[id].text for id in found.events[0].needs] == ["bind", "IL-2"]


def test_a_corpus_is_gold_although_biosift_first_wrote_it(tmp_path, denial):
    write([denial], tmp_path, "brat")
    [document] = read_corpus(tmp_path)
    assert len(document.events) == 3
    assert {each.score for each in document.annotations()} == {None}
    assert read_predictions(tmp_path, {})[0].events == denial.events


def test_a_very_deep_event_is_read_and_written(tmp_path):
    chain = "".join(f"E{n}\tBinding:T4 Theme:E{n + 1} Cause:E{n + 1}\n" for n in range(1, 1_200))
    save(tmp_path, "a", txt=TEXT, a2=f"{BIND}{chain}E1200\tBinding:T4\n")
    write(read_corpus(tmp_path), tmp_path / "a.out", "text")
    assert (tmp_path / "a.out").read_text("utf-8").startswith("a (1200 events)")
