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
