"""MEDLINE, RIS and PubMed's text export."""

import pytest

TEXT_EXPORT = """
1. J Eye Res. 2021 Mar;12(3):100-9. doi: 10.1000/eye.1. Epub 2020
Dec 1.

VEGF drives the growth of
retinal vessels.

[Article in German]

Müller A(1), van der Berg JH(2); EYE Study Group.

Author information:
(1)Eye Clinic, Bonn, Germany.
(2)Eye Clinic, Delft.

Comment in
    J Eye Res. 2021 Apr;12(4):1.

BACKGROUND: Vessels grow when \nVEGF rises.
RESULTS: They grew.

Copyright © 2021 The Authors.

DOI: 10.1000/eye.1
PMCID: PMC77
PMID: 101 [Indexed for MEDLINE]

Conflict of interest statement: None.


2. Cell Notes. 1999;1:5.

RETRACTED ARTICLE

A letter.

[No authors listed]

Retraction in
    Cell Notes. 2001;3:9.

PMID: 102


3. Eye Disorders.

Lee A(1).

In: Wu B, editors. Gene Notes [Internet]. Bonn: Eye Press; 2006.

Author information:
(1)Eye Clinic.

These disorders are rare.

PMID: 103
"""


def test_the_text_export_gives_only_titles_and_abstracts(load):
    first, second, third = load(TEXT_EXPORT).documents
    assert first.text == (
        "VEGF drives the growth of retinal vessels.\n"
        "BACKGROUND: Vessels grow when VEGF rises. RESULTS: They grew."
    )
    facts = [first.meta[key] for key in ("journal", "year", "doi", "pmcid", "retracted")]
    assert facts == ["J Eye Res", 2021, "10.1000/eye.1", "PMC77", False]
    assert [s["title"] for s in first.meta["sections"]] == ["Title", "BACKGROUND", "RESULTS"]
    assert (second.id, second.text, second.meta["retracted"]) == ("102", "A letter.", True)
    assert third.text == "Eye Disorders.\nThese disorders are rare."


def test_a_lone_record_of_the_text_export_has_no_number(load):
    result = load("Eye. 2020;1:2.\n\nTitle.\n\nLee A.\n\nIt grew.\n\nPMID: 5\n")
    assert (result.ids, result.texts) == (["5"], ["Title.\nIt grew."])


def test_a_title_may_start_like_a_copyright_line(load):
    result = load("1. Eye. 2020;1:2.\n\nCopyright in science.\n\nLee A.\n\nIt grew.\n\nPMID: 5\n")
    assert result.texts == ["Copyright in science.\nIt grew."]


@pytest.mark.parametrize(
    "line",
    [
        "Fictive Press. All rights reserved.",
        "Published 2020. This article is a U.S. Government work.",
        "The Authors © 2020",
    ],
)
def test_a_publishers_line_is_no_part_of_the_abstract(load, line):
    opening = "1. Eye. 2020;1:2.\n\nTitle.\n\nLee A.\n\n"
    assert load(f"{opening}It grew.\n\n{line}\n\nPMID: 5\n").texts == ["Title.\nIt grew."]
    within = f"It grew in all of the mice. {line}"
    assert load(f"{opening}{within}\n\nPMID: 5\n").texts == [f"Title.\n{within}"]


def test_medline_cut_at_the_end_of_a_line_is_noticed(load):
    start = "PMID- {}\nOWN - NLM\nTI  - Title.\nAB  - It binds\n".format
    result = load(f"{start(1)}      DNA.\nSO  - Eye.\n\n{start(2)}")
    assert (result.ids, result.tally.skipped) == (["1"], 1)


def test_medline_fields_are_unwrapped(load):
    [paper, book] = load(
        "PMC - PMC9\nPMID- 1\nDP  - 2019 Spring\nTI  - A long \n      title.\n"
        "AB  - It binds\n      DNA - and RNA.\nPT  - Retracted Publication\nJT  - Eye\n"
        "AID - S01 [pii]\nAID - 10.1000/x [doi]\n\nPMID- 2\nBTI - Genes\nOAB - All of them.\n"
    ).documents
    assert paper.text == "A long title.\nIt binds DNA - and RNA."
    facts = [paper.meta[key] for key in ("year", "journal", "doi", "pmcid", "retracted")]
    assert facts == [2019, "Eye", "10.1000/x", "PMC9", True]
    assert book.text == "Genes\nAll of them."


@pytest.mark.parametrize(
    ("fields", "id"),
    [
        ("AN  - 123\nDP  - NLM\nID  - 9", "123"),  # EndNote
        ("N1  - Place: Bonn\nPMID: 123", "123"),  # Zotero
        ("UR  - https://pubmed.ncbi.nlm.nih.gov/123/", "123"),
        ("DB  - Embase\nDB  - Medline\nU2  - L600\nC5  - 123", "123"),
        ("DB  - Embase\nAN  - 600\nPM  - 123 [http://example.org/?term=123]", "123"),  # Ovid
        ("U1  - 123 [PMID]", "123"),  # Dimensions
        ("AN  - CN-01\nC3  - EMBASE 600,PUBMED 123", "123"),  # Cochrane
        ("L2  - https://example.org/ovidweb.cgi?T=JS&D=med22&NEWS=N&AN=123", "123"),
        ("DB  - MEDLINE\nDP  - Ovid Technologies\nAN  - 123\nID  - 9", "123"),
        ("LK  - https://example.org/?sid=OVID&id=pmid:123&id=doi:10.1000%2Fx", "123"),
        ("DB  - Academic Search\nDP  - EBSCOhost\nAN  - 123", "export-1"),
        ("DB  - Scopus\nC2  - 123", "123"),
        ("DB  - Embase\nAN  - 600\nDO  - https://doi.org/10.1000/x", "10.1000/x"),
        ("ID  - 9\nC2  - 456\nN1  - Comment in: Eye. PMID: 77", "export-1"),
    ],
)
def test_a_ris_id_is_the_pmid_where_its_database_puts_one(load, fields, id):
    result = load(f"TY  - JOUR\nT1  - Title.\nN2  - It\nbinds.\n{fields}\nER  -\n")
    assert (result.ids, result.texts) == ([id], ["Title.\nIt binds."])


def test_a_ris_record_with_no_text_is_named_and_keeps_its_number(load):
    result = load(
        "Provider: Eye\n\n1.\nTY  - JOUR\nAU  - Lee\nER  -\n\n2.\nTY  - JOUR\nTI  - B\nER  -\n"
    )
    assert result.ids == ["export-2"]
    assert "line 4: it has neither a title nor an abstract" in result.said


def test_a_bare_accession_number_of_no_named_database_is_marked_as_a_guess(load):
    record = "TY  - JOUR\nTI  - Title.\nAN  - 123\n{}ER  -\n".format
    guessed, stated = load(record("") + record("DP  - NLM\n")).documents
    assert (guessed.id, guessed.meta["pmid_guessed"]) == ("123", True)
    assert (stated.meta["pmid"], "pmid_guessed" in stated.meta) == ("123", False)


def test_a_line_of_a_ris_abstract_may_start_like_a_tag(load):
    export = "TY  - JOUR\nTI  - A\nAB  - We studied\nAD - a disease.\nKW  - b\nER  - \n"
    assert load(export).texts == ["A\nWe studied AD - a disease."]


def test_a_wrapped_web_of_science_abstract_keeps_only_its_paragraphs(load):
    export = "PT J\nTI A\nAB We gave\n   VEGF to E.\n   coli.\n   It grew.\nER\n"
    assert load(export).texts == ["A\nWe gave VEGF to E. coli.\nIt grew."]
