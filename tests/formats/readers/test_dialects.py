"""What databases and publishers do to their exports, beyond the files in cases/."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.formats.parsing.markup import plain_sections


def ris(abstract, more=""):
    return f"TY  - JOUR\nTI  - T\nAB  - {abstract}\n{more}ER  -\n"


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Lens ID,Date Published,Source Title,PMID", "001-2,2020-03-01,Eye,5"),
        ("Rank,Source title/Anthology title,PubYear,PMID", "1,Eye,2020,5"),
        ("CENTRAL ID,Source,Year,PubMed ID", "CN-1,Eye,2020,PUBMED 5"),
        ("DB,UI,SO", 'Ovid MEDLINE(R),5,"Eye. 12(3):1-9, 2020 Mar."'),
        ("SOURCE,EXTERNAL_ID,JOURNAL,PUBLICATION_YEAR", "MED,5,Eye,2020"),
        ("longDBName,an,source,publicationDate", "MEDLINE,5,Eye,20200301"),
        ("pubtitle,pubdate,PMID", 'Eye,="Spring2020",="5"'),
        ("Source,Medline PMID", "Eye (2020) 3:1 (20-26). Date of Publication: 1 Feb 2020,5"),
    ],
    ids="lens dimensions cochrane ovid europe-pmc ebsco proquest embase".split(),
)
def test_each_databases_table_gives_the_same_citation(load, headings, cells):
    result = load(f"Title,Abstract,{headings}\nA,a,{cells}\n")
    [document] = result.documents
    facts = (document.id, document.text, document.meta["journal"], document.meta["year"])
    assert (facts, result.said) == (("5", "A\na", "Eye", 2020), "")


def test_a_tables_accession_number_is_no_pmid_unless_its_database_says_so(load):
    assert load("Title,Abstract,Accession Number\nA,a,12345678\n").ids == ["export-1"]


@pytest.mark.parametrize(
    ("abstract", "text"),
    [
        ("&lt;p&gt;In &lt;i&gt;vivo&lt;/i&gt;, p &amp;lt; 0.1&lt;/p&gt;", "In vivo, p < 0.1"),
        ("One.<br/>Two.<BR>Three.", "One.\nTwo.\nThree."),
        ("<h4>Aim</h4>To see 10<sup>&minus;3</sup>.", "To see 10^−3."),
        ("<p><b>Aim:</b></p><p>To see.</p>", "Aim: To see."),
        ("<jats:title>Abstract</jats:title>\n<jats:p>It was cut", "It was cut"),
        ('TNF-&#945; <ce:italic>in</ce:italic> <a href="x">R&D</a>', "TNF-α in R&D"),
        ("The mean <r> rose, as cases&notes and &nonesuch; show.", None),
        ("It grew. (PsycInfo Database Record (c) 2020 APA, all rights reserved)", "It grew."),
        ("It grew. [ABSTRACT FROM PUBLISHER]", "It grew."),
        ("We ask who holds the Copyright of a gene that is the property of all.", None),
        ("AIM: To see., RESULTS: It grew.", "AIM: To see. RESULTS: It grew."),
    ],
)
def test_markup_and_notices_go_and_prose_stays(load, abstract, text):
    assert load(ris(abstract)).texts == [f"T\n{text or abstract}"]


def test_ovids_commas_go_only_between_paragraphs(load):
    kept = "Sites, e.g., Bonn: two. As Lee et al., Part One: said, in the U.S., Canada: more."
    result = load(ris(f"{kept}, Main outcome(s) and measures: Pain.", "DB  - Ovid MEDLINE(R)\n"))
    assert result.texts == [f"T\n{kept} Main outcome(s) and measures: Pain."]


def test_no_break_spaces_hide_neither_labels_nor_notices(load):
    spaced = "AIM: To see. RESULTS: It grew.".replace(" ", "\xa0")
    labelled, noticed = load(
        ris(spaced) + ris("It\xa0grew.\xa0[ABSTRACT\xa0FROM AUTHOR]")
    ).documents
    assert [section["title"] for section in labelled.meta["sections"]] == [
        "Title",
        "AIM",
        "RESULTS",
    ]
    assert (labelled.text, noticed.text) == (f"T\n{spaced}", "T\nIt grew.")


def test_a_ris_type_may_be_spelled_out(load):
    assert load(ris("a").replace("JOUR", "Journal Article")).texts == ["T\na"]


def test_a_marked_up_label_becomes_a_section(load):
    [document] = load(ris('<AbstractText Label="AIM">To see.</AbstractText>')).documents
    assert document.meta["sections"][1] == {"title": "AIM", "start": 2, "end": 9}


@given(st.text("abip<> =.05&\n", max_size=30))
def test_text_with_no_closing_tag_or_entity_is_left_as_it_is(text):
    assert [section.text for section in plain_sections(f"x{text}")] == [f"x{text}"]
