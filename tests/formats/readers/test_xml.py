import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from biosift.errors import InputError
from biosift.formats.parsing.xml_records import _cut, _marks


def record(pmid, article="<ArticleTitle>Title.</ArticleTitle>", citation="", data=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>{article}</Article>"
        f"{citation}</MedlineCitation><PubmedData>{data}</PubmedData></PubmedArticle>"
    )


def pubmed(*records, prolog=""):
    return f"{prolog}<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"


def sections(document):
    return [(s["title"], document.text[s["start"] : s["end"]]) for s in document.meta["sections"]]


def test_a_structured_abstract_keeps_the_text_in_and_after_its_markup(load):
    article = """<Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate>
        </PubDate></JournalIssue><Title>Eye</Title></Journal>
        <ArticleTitle><i>VEGF</i> &amp; Ca<sup>2+</sup></ArticleTitle>
        <Abstract><AbstractText Label="AIM">In <i>E. coli</i> it
            binds.</AbstractText>
        <AbstractText Label="RESULTS">At <mml:math> <mml:msub> <mml:mi>V</mml:mi> <mml:mn>2</mml:mn>
          </mml:msub> <mml:annotation>V_2</mml:annotation></mml:math> it stops.</AbstractText>
        <CopyrightInformation>Not text.</CopyrightInformation></Abstract>
        <PublicationTypeList><PublicationType>Retracted Publication</PublicationType>
        </PublicationTypeList>"""
    data = """<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited
        </ArticleId></ArticleIdList></Reference></ReferenceList>
        <ArticleIdList><ArticleId IdType="doi">10.1000/own</ArticleId></ArticleIdList>"""
    [document] = load(pubmed(record(7, article, data=data))).documents
    assert document.text == "VEGF & Ca2+\nIn E. coli it binds.\nAt V2 it stops."
    assert sections(document)[1:] == [
        ("AIM", "In E. coli it binds."),
        ("RESULTS", "At V2 it stops."),
    ]
    facts = [document.meta[key] for key in ("title", "year", "journal", "doi", "retracted")]
    assert facts == ["VEGF & Ca2+", 1998, "Eye", "10.1000/own", True]


def test_books_other_abstracts_and_bare_titles_are_read(load):
    book = """<PubmedBookArticle><BookDocument><PMID>1</PMID><Book><BookTitle>Genes</BookTitle>
        </Book><Abstract><AbstractText>All of them.</AbstractText></Abstract></BookDocument>
        </PubmedBookArticle>"""
    others = """<OtherAbstract Language="fre"><AbstractText>Oui.</AbstractText></OtherAbstract>
        <OtherAbstract Language="eng"><AbstractText>Yes.</AbstractText></OtherAbstract>"""
    result = load(pubmed(book, record(2, citation=others), record(3)))
    assert result.texts == ["Genes\nAll of them.", "Title.\nYes.", "Title."]
    assert result.tally.no_abstract == 1


def test_deletions_are_yielded_only_when_asked_for(load):
    update = pubmed(record(1), "<DeleteCitation><PMID>8</PMID><PMID>9</PMID></DeleteCitation>")
    assert load(update).ids == ["1"]
    documents = load(update, deletions=True).documents
    assert [(d.id, d.deleted) for d in documents] == [("1", False), ("8", True), ("9", True)]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (record(2, "<ArticleTitle>p < 0.05</ArticleTitle>"), "not well-formed"),
        (record(2).removesuffix("</PubmedArticle>"), "no closing tag"),
        (record(2, "<i>" * 300 + "</i>" * 300), "nested over the limit"),
    ],
    ids=["bare-sign", "unclosed", "deep"],
)
def test_a_malformed_record_is_named_and_the_rest_are_read(load, bad, cause):
    result = load(pubmed(record(1), bad, record(3)))
    assert (result.ids, result.tally.skipped) == (["1", "3"], 1)
    assert "record 2 (2)" in result.said
    assert cause in result.said


@pytest.mark.parametrize("recover", [False, True])
def test_cutting_records_out_saves_one_that_a_parser_of_the_whole_file_loses(load, recover):
    def titles(content):
        with suppress(etree.XMLSyntaxError):
            for _, element in etree.iterparse(io.BytesIO(content.encode()), recover=recover):
                yield element.text

    good = record(3, "<ArticleTitle>Rods &amp; cones</ArticleTitle>")
    content = pubmed(record(1), record(2, "<ArticleTitle>p <b</ArticleTitle>"), good)
    assert "Rods & cones" in titles(pubmed(record(1), good))
    assert "Rods & cones" not in titles(content)
    assert load(content).texts == ["Title.", "Rods & cones"]


def test_a_file_cut_between_records_is_reported(load):
    result = load("<PubmedArticleSet>" + record(1))
    assert (result.ids, result.tally.skipped) == (["1"], 1)


def test_entities_neither_fetch_nor_expand(load, tmp_path):
    (private := tmp_path / "private").write_text("PRIVATE")
    prolog = f"""<!DOCTYPE PubmedArticleSet [<!ENTITY file SYSTEM "{private.as_uri()}">
        <!ENTITY a "PRIVATE"><!ENTITY b "&a;&a;&a;">]>"""
    titles = enumerate(("&file;", "&b;", "TNF&alpha; &lt;5"), 1)
    records = (record(n, f"<ArticleTitle>{title}</ArticleTitle>") for n, title in titles)
    result = load(pubmed(*records, prolog=prolog))
    assert (result.texts, result.tally.skipped) == (["TNFα <5"], 2)
    assert "PRIVATE" not in result.said


def test_xml_is_read_in_the_encoding_that_it_declares(load):
    prolog = '<?xml version="1.0" encoding="ISO-8859-1"?>'
    content = pubmed(record(1, "<ArticleTitle>Café</ArticleTitle>"), prolog=prolog)
    assert load(content.encode("latin-1")).texts == ["Café"]


@given(st.lists(st.integers(0, 420), max_size=12))
def test_records_do_not_depend_on_where_the_chunks_end(cuts):
    records = ["<a>" + "x" * 70 + "<![CDATA[</a>]]><ab/></a>", "<a k='1'><!-- <a> -->y</a >"]
    text = f"<set><!-- {'-x' * 50} <a> -->{records[0]}{' ' * 100}{records[1]}</set>{' ' * 80}"
    edges = [0, *sorted(cuts), len(text)]
    chunks = map(text.__getitem__, map(slice, edges, edges[1:]))
    assert list(_cut(_marks(chunks, ["a"]), "set")) == [(record, "") for record in records]


def test_jats_gives_prose_by_section_without_tables_or_references(load):
    article = r"""<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS.dtd">
    <article xmlns="urn:jats"><front><journal-meta><journal-title-group><journal-title>Eye
    </journal-title></journal-title-group></journal-meta><article-meta>
    <article-id pub-id-type="doi">10.1000/x</article-id>
    <title-group><article-title>On <italic>VEGF</italic></article-title></title-group>
    <pub-date><year>2021</year></pub-date>
    <abstract><sec><title>Aim</title><p>To see.</p></sec></abstract></article-meta></front>
    <body><p>It drives growth<sup><xref ref-type="bibr">12</xref></sup>.</p>
    <sec><label>2</label><title>Results</title><sec><title>VEGF binds</title>
    <p>It binds <fig><label>Fig 1</label><caption><p>A gel.</p></caption></fig>at <inline-formula>
    <alternatives><tex-math>\usepackage{x}\begin{document}$k$\end{document}</tex-math>
    <mml:math><mml:mi>k</mml:mi></mml:math></alternatives></inline-formula>:<list><list-item>
    <p>fast</p></list-item></list></p>
    <table-wrap><caption><p>Rates.</p></caption><table><tr><td>9</td></tr></table></table-wrap>
    </sec></sec></body><back><ref-list><ref>Cited.</ref></ref-list></back>
    <sub-article><body><p>A review.</p></body></sub-article></article>"""
    [document] = load(article).documents
    assert (document.id, document.meta["journal"], document.meta["year"]) == (
        "10.1000/x",
        "Eye",
        2021,
    )
    assert sections(document) == [
        ("Title", "On VEGF"),
        ("Aim", "To see."),
        ("Body", "It drives growth 12."),
        ("Results", "Results"),
        ("VEGF binds", "VEGF binds\nIt binds at k:\nfast\nA gel.\nRates."),
    ]


def test_other_xml_is_refused_by_name(load):
    with pytest.raises(InputError, match=r"XML \(<clinical_study>\)"):
        load('<?xml version="1.0"?><clinical_study/>')


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("5×10<sup>6</sup> in 2 cm<sup>2</sup>", "5×10^6 in 2 cm2"),
        ("10<sup>-</sup><sup>7</sup> M", "10^-7 M"),
        ("the 2<sup>nd</sup> CD4<sup>+</sup> SO<sub>4</sub><sup>2-</sup>", "the 2nd CD4+ SO42-"),
        ("<math><msup><mn>10</mn><mrow><mo>-</mo><mn>3</mn></mrow></msup></math>", "10^-3"),
        ('in 2019<sup><xref ref-type="bibr">12</xref></sup>', "in 2019 12"),
    ],
)
def test_a_raised_number_is_not_glued_to_the_number_before_it(load, markup, text):
    assert load(pubmed(record(1, f"<ArticleTitle>{markup}</ArticleTitle>"))).texts == [text]


@pytest.mark.parametrize(
    "dates",
    [
        {'pub-type="epub"': 2019, 'pub-type="collection"': 2020},
        {'date-type="pub" publication-format="electronic"': 2019, 'date-type="collection"': 2020},
        {
            'pub-type="nihms-submitted"': 2019,
            'pub-type="epub"': 2020,
            'pub-type="pmc-release"': 2021,
        },
    ],
)
def test_a_jats_article_has_the_year_of_its_issue(load, dates):
    listed = "".join(
        f"<pub-date {kind}><year>{year}</year></pub-date>" for kind, year in dates.items()
    )
    front = f"<front><article-meta>{listed}<abstract><p>a</p></abstract></article-meta></front>"
    assert load(f"<article>{front}</article>").documents[0].meta["year"] == 2020


def test_endnotes_styles_and_layout_leave_plain_text(load):
    [document] = load(
        """<xml><records><record><titles><title>
        <style face="normal">On 10</style>
        <style face="superscript">5</style>
        <style face="normal"> cells</style>
        </title></titles><notes>Lee, A&#xD;PMID: 77</notes>
        <urls><related-urls><url>https://doi.org/10.1000/x</url></related-urls></urls>
        </record></records></xml>"""
    ).documents
    assert (document.id, document.text, document.meta["doi"]) == (
        "77",
        "On 10^5 cells",
        "10.1000/x",
    )


def test_endnotes_symbol_font_is_greek(load):
    runs = '<style>TNF-</style><style font="Symbol" charset="2">a</style><style> at 5 a.m.</style>'
    export = (
        f"<xml><records><record><titles><title>{runs}</title></titles></record></records></xml>"
    )
    assert load(export).texts == ["TNF-α at 5 a.m."]
