"""Small invented files in the shape of real exports, each with its right result."""

from pathlib import Path

import pytest

import biosift

CASES = Path(__file__).parent / "cases"
SKIN, VESSELS = "Journal of Invented Skin", "Annals of Invented Vessels"
BOOK = {"year": 2014, "journal": "Handbook of Invented Disorders"}
FOOTED = {
    "holds": ["inhibits the sprouting of vessels", "restores the expression of TRV4"],
    "ends": "keepers of the newts.",
    "lacks": ["Invented Regrowth", "INVENTED REGROWTH"],
}

# file -> id -> facts. Those that `observed` does not know are keys of `meta`.
RECORDS = {
    "openalex.csv": {
        "99000001": {"title": "Velmorin and retinal vessels", "year": 2021, "journal": VESSELS,
                     "doi": "10.5555/oa.1", "retracted": False},
        "10.5555/oa.2": {"text": "A census of kinases in the newt lens", "has_abstract": False,
                         "retracted": False},
        "99000003": {"retracted": True},
    },
    "refworks.tsv": {
        "10.5555/rw.1": {"text": "Pellucin slows wound closure\nPellucin reduced the migration of "
                         "keratinocytes.", "year": 2017, "journal": SKIN},
        "10.5555/rw.2": {"text": "A letter on scar collagen", "year": 2018, "has_abstract": False},
    },
    "ovid-line-after-er.ris": {
        "10.5555/ov.1": {"year": 2018},
        "10.5555/ov.2": {"year": 2019, "ends": "within a week."},
    },
    "markup.ris": {
        "10.5555/mk.1": {"text": "Uptake of CO2 by Fictella parva\nLight raised uptake in F. parva "
                         "(p < 0.05) in roots & leaves.",
                         "title": "Uptake of CO2 by Fictella parva"},
        "10.5555/mk.2": {"title": "TRV4 in the gut", "holds": ["TRV4 binds pellucin."],
                         "ends": "Binding fell with age.",
                         "lacks": ["<", "BackgroundTRV4", "pellucin.Results"]},
        "10.5555/mk.3": {"text": "Dust and cough\nAIM: We measured PM10 in six barns."},
        "10.5555/mk.4": {"text": "Velmorin at doses <5 mg\nPressure fell (p < 0.01) in patients "
                         "aged <65 or >80 years, and where a<b and c>d."},
    },
    "ebsco-copyright.ris": {
        "10.5555/eb.1": {"text": "Salt limits the growth of marsh reeds.\nReeds grew half as fast "
                         "in brackish plots."},
        "10.5555/eb.2": {"text": "A note from the marsh editors.", "has_abstract": False},
    },
    "ebsco-dates.csv": {
        "10.5555/eb.3": {"year": 2021, "ends": "at the ebb."},
        "10.5555/eb.4": {"year": 2022, "ends": "after a frost."},
    },
    "cochrane-pmid.ris": {"99000011": {}, "99000012": {}, "10.5555/co.3": {"pmid": None}},
    "ovid-medline.ris": {
        "99000021": {"sections": ["Title", "OBJECTIVE", "METHODS", "RESULTS"],
                     "ends": "in fibrosis. METHODS: We measured markers, e.g., TRV4, in 30 rats. "
                     "RESULTS: Pellucin lowered TRV4."},
        "99000022": {"ends": "Stones often recur. Findings: Less salt meant fewer stones."},
        "10.5555/om.3": {"pmid": None},
    },
    "embase-field-per-row.csv": {
        "99000031": {"text": "Dravexin shrinks thyroid nodules\nDravexin inhibited the "
                     "proliferation of thyroid cells.", "year": 2020,
                     "journal": "Invented Gland Research", "doi": "10.5555/em.1"},
        "10.5555/em.2": {"title": "Iodine in island diets", "year": 2021},
    },
    "embase-twin.csv": {"10.5555/em.3": {"year": 2015}, "10.5555/em.4": {"year": 2016}},
    "jats-exponent.nxml": {
        "99000041": {"ends": "2×10^5 glia and 10^−7 M velmorin, which raised Ca2+ uptake."},
    },
    "jats-epub-year.nxml": {"99000042": {"year": 2020}},
    "pubmed-book-set.xml": {
        "99000051": BOOK | {"text": "TRV4 Deficiency\nLoss of TRV4 delays the growth of bone."},
        "99000052": BOOK,
    },
    "pubmed-crown-copyright.txt": {
        "99000053": {"ends": "in all but two."},
        "99000054": {"text": "Wear of ceramic crowns.\nCrown fractures were rare after five years "
                     "of wear."},
    },
    "heading-line-break.csv": {
        "99000061": {"text": "Pellucin binds TRV4\nPellucin bound TRV4 in vitro.", "year": 2012},
        "99000062": {"title": "TRV4 in bone", "year": 2013},
    },
    "footer-page-of-pages.pdf": {"footer-page-of-pages": FOOTED},
    "footer-number-inside.pdf": {"footer-number-inside": FOOTED},
    "doi-at-line-end.pdf": {"doi-at-line-end": {"doi": "10.5555/journal.regr.0009902"}},
    "bibtex.bib": {
        "99000071": {"text": "Velmorin blocks VEGF in the Müller cell\nVelmorin lowered TNF-α by "
                     "40% in rods & cones, and slowed in vivo growth.", "year": 2021,
                     "journal": "Invented Journal of Vessels", "doi": "10.5555/bib_1"},
        "10.5555/bib.2": {"text": "Counting newt kinases\nSamples kept @ 4 degrees held 12 "
                          "kinases.", "year": 2019},
        "bibtex-3": {"text": "A Primer of Invented Glands", "year": 2015, "has_abstract": False},
    },
    "bibtex-scopus-banner.bib": {
        "10.5555/bib.4": {"text": "Pellucin in tendon repair\nPellucin stimulated the growth of "
                          "tendon cells.", "year": 2023},
    },
    "endnote.xml": {
        "99000081": {"title": "Dravexin kills Fictella parva in the gut", "year": 2018,
                     "journal": "Invented Gut Reports", "doi": "10.5555/en.1",
                     "sections": ["Title", "AIM", "RESULTS"],
                     "ends": "It inhibited growth (p < 0.01).", "lacks": ["\r"]},
        "10.5555/en.2": {"text": "Fibre and gut transit\nFibre shortened transit by six hours.",
                         "year": 2020, "pmid": None},
    },
    "savedrecs.txt": {
        "99000091": {"title": "Velmorin inhibits the sprouting of vessels in the regenerating tail "
                     "of the newt", "year": 2021, "journal": "INVENTED JOURNAL OF VESSELS",
                     "doi": "10.5555/wos.1", "ends": "The effect ended within a week."},
        "10.5555/wos.2": {"title": "Dravexin and lens clarity", "year": 2017, "retracted": True},
    },
} | {
    file.name: {file.stem: {"text": file.read_text("utf-8")}} for file in CASES.glob("prose-*.txt")
}  # fmt: skip

TITLES = [
    "Velmorin and the retina",
    "Dravexin and the liver",
    "Salt and marsh reeds",
    "Naps and mood",
]
WHOLE = {"10.5555/cut.1": {"ends": "promotes the migration of keratinocytes."}}


def titled(*ids):
    return {id: {"title": title} for id, title in zip(ids, TITLES, strict=True)}


LIBRARIES = {
    "embase-twin.ris embase-twin.csv": {"99000033": {"doi": "10.5555/em.3"}, "10.5555/em.4": {}},
    "numbered-a.pubtator numbered-b.pubtator": titled("1", "2", "1~2", "2~2"),
    "own-ids-a.csv own-ids-b.csv": titled("1000001", "1000002", "1000001~2", "1000002~2"),
    "abstract-whole.ris abstract-cut.ris": WHOLE,
    "abstract-cut.ris abstract-whole.ris": WHOLE,
}


def observed(document, fact, expected):
    match fact:
        case "text":
            return document.text
        case "ends":
            return document.text[-len(expected) :]
        case "holds":
            return [part for part in expected if part in document.text]
        case "lacks":
            return [part for part in expected if part not in document.text]
        case "sections":
            return [section["title"] for section in document.meta["sections"]]
    return document.meta.get(fact)


def check(documents, expected):
    assert [document.id for document in documents] == list(expected)
    for document, facts in zip(documents, expected.values(), strict=True):
        assert {fact: observed(document, fact, value) for fact, value in facts.items()} == facts


@pytest.mark.parametrize("name", sorted(RECORDS))
def test_an_export_gives_its_records_with_no_warning(read_all, name):
    result = read_all(CASES / name)
    assert result.said == ""
    check(result.documents, RECORDS[name])


@pytest.mark.parametrize("names", LIBRARIES)
def test_two_exports_give_each_paper_once_and_whole(tmp_path, names):
    with biosift.Library(tmp_path / "new.db") as library:
        library.add(biosift.read(*(CASES / name for name in names.split())), triggers=False)
        check(list(library), LIBRARIES[names])


def test_the_place_of_a_page_number_does_not_change_the_text(read_all):
    first, second = read_all(*CASES.glob("footer-*.pdf")).texts
    assert first == second


def test_every_case_has_its_result():
    named = {name for names in (*RECORDS, *LIBRARIES) for name in names.split()}
    assert named == {file.name for file in CASES.iterdir()}
    assert len(named) == 32
