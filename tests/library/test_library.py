"""The library as a Python user meets it."""

import pytest

import biosift


def test_a_library_is_made_filled_and_read_like_a_collection(tmp_path, papers):
    with biosift.Library(tmp_path / "my.db") as library:
        assert len(library) == 0
        assert library.add(papers, triggers=False).added == 5
    with biosift.Library(str(tmp_path / "my.db")) as library:
        assert [paper.text for paper in library] == [paper.text for paper in papers]
        assert library["103"].text == papers[2].text and "103" in library
        assert [sentence.text for sentence in library.search("gout")] == [
            "Quaranol is a treatment for gout."
        ]
        with pytest.raises(KeyError):
            library["106"]


def test_papers_are_removed_all_or_none(library):
    with pytest.raises(biosift.BiosiftError, match="'106'"):
        library.remove("101", "106")
    assert len(library) == 5
    assert library.remove("101", "102", "101") == 2
    assert [paper.id for paper in library] == ["103", "104", "105"]
    assert not list(library.search("VEGF"))


def test_every_layer_comes_back_as_it_went_in(whole, facts):
    assert list(whole) == facts
    assert [paper.provenance for paper in whole] == [paper.provenance for paper in facts]


def test_the_command_removes_by_id_pmid_or_doi(empty, article, cli):
    empty.add([article("T", "A.", pmid=n, doi=f"10.1000/x{n}") for n in "1234"], triggers=False)
    result = cli("remove", "1", "PMID:2", "https://doi.org/10.1000/X3", "--library", empty.path)
    assert result.status == 0 and "3 removed; 1 in all" in result.err
    assert cli("remove", "4", "5", "--library", empty.path).status == 1 and "4" in empty
    assert cli("remove", "4", "--library", empty.path.with_name("typo.db")).status == 1
    assert list(empty.path.parent.iterdir()) == [empty.path]


def test_papers_are_listed_by_the_page_and_found_by_id_or_words(library):
    assert len(library.papers()) == 5
    assert [paper.id for paper in library.papers()[3:9]] == ["104", "105"]
    assert [paper.id for paper in library.papers("vegf healing")] == ["101"]
    assert [paper.id for paper in library.papers(" 103 ")] == ["103"]


def test_names_are_completed_from_any_spelling_and_go_with_their_papers(whole):
    def completed(prefix):
        return [(each.name, each.identifier, each.papers) for each in whole.names(prefix)]

    assert completed("ava") == completed("BEVA") == [("Bevacizumab", "mesh:D000068258", 2)]
    assert [name for name, _, _ in completed("vegf")] == ["VEGF", "VEGFA", "VEGFC"]
    assert completed("zor") == [("Zorbin", None, 1)] and len(whole.names("", 2)) == 2
    whole.remove("a")
    assert completed("zor") == completed("ava") == []
    assert completed("beva") == [("Bevacizumab", "mesh:D000068258", 1)]


@pytest.mark.parametrize("given", ["papers/", ["A plain text."], biosift.Document("a", "One.")])
def test_anything_but_documents_is_refused(empty, given):
    with pytest.raises(biosift.BiosiftError, match=r"biosift\.(read|Document)"):
        empty.add(given)


def test_the_example_in_the_docs_runs(recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = recipe("library.md", "library")
    assert (names["total"], names["places"]) == (1, [(19, 31)])
