"""The same three articles in each format, as people save, damage and join them."""

import gzip
import json
import subprocess
import sys
import tracemalloc
import warnings
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import biosift
from biosift.errors import InputError
from biosift.files import limits

ARTICLES = [
    ("101", "VEGF in the eye.", "VEGF induces angiogenesis, as café owners know."),
    ("102", "A second study.", "Mice lost p53, and tumours grew."),
    ("103", "A third study.", "Nothing binds, so we stopped."),
]
TEXTS = [f"{title}\n{abstract}" for _, title, abstract in ARTICLES]


def bioc_json(id, title, abstract):
    passages = [
        {"offset": 0, "infons": {"type": "title"}, "text": title},
        {"offset": len(title) + 1, "infons": {"type": "abstract"}, "text": abstract},
    ]
    return json.dumps({"id": id, "passages": passages}, ensure_ascii=False)


# name: (opening, one record, separator, ending)
LAYOUTS = {
    "pubmed-xml": (
        '<?xml version="1.0"?>\n<PubmedArticleSet>\n',
        "<PubmedArticle><MedlineCitation><PMID>{0}</PMID><Article><ArticleTitle>{1}</ArticleTitle>"
        "\n<Abstract><AbstractText>{2}</AbstractText></Abstract></Article></MedlineCitation>"
        "</PubmedArticle>".format,
        "\n",
        "\n</PubmedArticleSet>\n",
    ),
    "jats": (
        "<pmc-articleset>\n",
        '<article><front><article-meta><article-id pub-id-type="pmid">{0}</article-id><title-group>'
        "<article-title>{1}</article-title></title-group>\n<abstract><p>{2}</p></abstract>"
        "</article-meta></front></article>".format,
        "\n",
        "\n</pmc-articleset>\n",
    ),
    "bioc-xml": (
        "<collection><key/>\n",
        '<document><id>{0}</id><passage><infon key="type">title</infon><offset>0</offset>'
        "<text>{1}</text></passage>\n<passage><offset>40</offset><text>{2}</text></passage>"
        "</document>".format,
        "\n",
        "\n</collection>\n",
    ),
    "bioc-json": ('{"source": "", "documents": [\n', bioc_json, ",\n", "\n]}\n"),
    "jsonl": ("", '{{"id": "{0}", "text": "{1}\\n{2}"}}'.format, "\n", "\n"),
    "medline": ("", "PMID- {0}\nTI  - {1}\nAB  - {2}\nSO  - Eye. 2020.\n".format, "\n", ""),
    "ris": ("", "TY  - JOUR\nAN  - {0}\nTI  - {1}\nAB  - {2}\nER  - \n".format, "\n", ""),
    "bibtex": (
        "",
        "@article{{k,\n pmid = {0},\n title = {{{1}}},\n abstract = {{{2}}}\n}}\n".format,
        "\n",
        "",
    ),
    "wos-text": (
        "FN Clarivate Analytics Web of Science\nVR 1.0\n",
        "PT J\nPM {0}\nTI {1}\nAB {2}\nER\n".format,
        "\n",
        "\nEF\n",
    ),
    "endnote-xml": (
        "<xml><records>\n",
        "<record><accession-num>{0}</accession-num><titles><title><style>{1}</style></title></titles>"
        "\n<abstract><style>{2}</style></abstract></record>".format,
        "\n",
        "\n</records></xml>\n",
    ),
    "pubtator": ("", "{0}|t|{1}\n{0}|a|{2}\n".format, "\n", "\n"),
    "pubmed-text": (
        "",
        "{0}. Eye. 2020;1:2.\n\n{1}\n\nLee A, Wu B.\n\n{2}\n\nPMID: {0}\n".format,
        "\n\n",
        "",
    ),
    "csv": ("PMID,Title,Abstract\n", '{0},{1},"{2}"'.format, "\n", "\n"),
}
every_format = pytest.mark.parametrize("format", LAYOUTS)


def export(format, articles=ARTICLES):
    opening, record, separator, ending = LAYOUTS[format]
    return opening + separator.join(record(*article) for article in articles) + ending


@every_format
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: f"\n\n{text}\n\n".encode(),
    ],
    ids=["plain", "gzip", "windows", "old-mac", "no-last-newline", "blank-lines"],
)
def test_a_format_is_recognised_by_content_however_it_was_saved(load, format, save):
    result = load(save(export(format)))
    assert (result.ids, result.texts, result.said) == (["101", "102", "103"], TEXTS, "")
    assert result.documents[0].meta["source"].endswith("export.txt")


@every_format
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "utf-32", "gb18030"])
def test_another_encoding_is_read_when_named(load, format, encoding):
    assert load(export(format).encode(encoding), encoding=encoding).texts == TEXTS


@every_format
def test_a_bad_byte_costs_one_record_and_names_the_option(load, format):
    result = load(export(format).encode("cp1252"))
    assert (result.ids, result.tally.skipped) == (["102", "103"], 1)
    assert "--encoding" in result.said


@every_format
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_a_byte_order_mark_simply_reads(load, format, encoding):
    result = load(("\ufeff" + export(format)).encode(encoding))
    assert (result.texts, result.said) == (TEXTS, "")


@every_format
def test_half_a_character_in_utf_16_costs_one_record(load, format):
    text = export(format).replace("so we stopped", "so we \ud800 stopped")
    result = load(text.encode("utf-16", "surrogatepass"))
    assert (result.texts, result.tally.skipped) == (TEXTS[:2], 1)


@every_format
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_a_wide_encoding_that_no_mark_settles_is_refused_with_the_option(load, format, encoding):
    with pytest.raises(InputError, match="`encoding="):
        load(export(format).encode(encoding))


@every_format
def test_a_truncated_file_keeps_the_records_before_the_cut(load, format):
    text = export(format)
    result = load(text[: text.index("so we stopped")])
    assert (result.texts, result.tally.skipped) == (TEXTS[:2], 1)
    assert "export.txt" in result.said


@every_format
def test_a_truncated_gzip_keeps_the_records_before_the_cut(load, format):
    articles = [(str(n), "Title.", f"Number {n**5}.") for n in range(1, 301)]
    packed = gzip.compress(export(format, articles).encode())
    result = load(packed[: len(packed) * 3 // 4])
    assert 150 < len(result.ids) < 300
    assert result.texts == [f"Title.\n{text}" for _, _, text in articles[: len(result.ids)]]
    assert "cut short" in result.said


@every_format
def test_joined_exports_are_read_and_repeats_are_counted(load, format):
    result = load(export(format) + "\n" + export(format))
    assert (result.texts, result.tally.repeated, result.tally.skipped) == (TEXTS * 2, 3, 0)


@every_format
def test_an_oversized_record_is_refused_with_the_limit(load, format):
    huge = ("102", "Huge.", "x" * (limits.MAX_RECORD + 300_000))
    result = load(export(format, [ARTICLES[0], huge, ARTICLES[2]]))
    can_go_on = format not in ("bioc-json", "pubmed-text")
    assert result.ids == (["101", "103"] if can_go_on else ["101"])
    assert "limit of 20,000,000" in result.said


@pytest.mark.parametrize("format", ["medline", "ris", "pubtator"])
def test_a_record_of_too_many_lines_is_skipped(load, format):
    long = ("102", "Long.", "x\n" * limits.MAX_LINES)
    result = load(export(format, [ARTICLES[0], long, ARTICLES[2]]))
    assert result.ids == ["101", "103"]
    assert "500,000 lines" in result.said


@pytest.mark.parametrize(("format", "part"), [("jats", "<i/>"), ("jsonl", "[]")])
def test_a_record_of_too_many_parts_is_skipped_before_it_is_parsed(load, format, part):
    dense = ("102", "Dense.", part * limits.MAX_PARTS)
    result = load(export(format, [ARTICLES[0], dense, ARTICLES[2]]))
    assert result.ids == ["101", "103"]
    assert "limit of 2,000,000" in result.said


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("format", ["pubmed-xml", "bioc-json", "jsonl", "ris", "csv"])
def test_a_record_larger_than_memory_is_refused_under_a_2_gb_cap(tmp_path, format):
    opening = export(format).partition("Mice lost")[0]
    # A gzip may have many members, so 3 GB of text take no time to make.
    packed = gzip.compress(opening.encode()) + gzip.compress(b"x" * 10**6) * 3_000
    (file := tmp_path / "huge.gz").write_bytes(packed)
    program = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)); "
        "import biosift; print(*(document.id for document in biosift.read(sys.argv[1])))"
    )
    done = subprocess.run([sys.executable, "-c", program, file], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "101\n")
    assert "limit of 20,000,000" in done.stderr


@pytest.mark.parametrize("format", ["medline", "ris"])
@pytest.mark.parametrize("mark", ["\xa0\xa0-\xa0", "  \u2013 "])
def test_tags_survive_a_word_processor(load, format, mark):
    assert load(export(format).replace("  - ", mark)).texts == TEXTS


@every_format
def test_memory_does_not_grow_with_the_file(tmp_path, format):
    def peak(count):
        articles = ((str(n), "Title.", "Cells grow. " * 500) for n in range(1, count + 1))
        (file := tmp_path / "big").write_text(export(format, articles), encoding="utf-8")
        tracemalloc.start()
        try:
            assert sum(1 for _ in biosift.read(file)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(150) * 1.25 > peak(750)


@every_format
@settings(max_examples=30)
@given(data=st.data())
def test_damage_never_crashes_a_reader_or_breaks_its_offsets(load, format, data):
    content = export(format).encode()
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.integers(0, 30))
    patch = data.draw(
        st.binary(max_size=3) | st.text('<>"&\n\t|,{}[]-', max_size=4).map(str.encode)
    )
    with suppress(InputError), warnings.catch_warnings():
        for document in load(content[:start] + patch + content[end:], format=format).documents:
            document.text.encode()
            assert document.id
            for section in document.meta.get("sections", ()):
                assert 0 <= section["start"] < section["end"] <= len(document.text)


@pytest.mark.parametrize("format", sorted(LAYOUTS.keys() - {"jsonl"}))
def test_the_wrong_format_named_with_from_is_an_error(load, format):
    with pytest.raises(InputError, match=r"export\.txt"):
        load("Just a note about cells.\n", format=format)


@pytest.mark.parametrize(
    ("name", "read", "no_abstract", "entities"),
    [
        ("pubmed_xml/pubmed4.xml", 1, 0, 0),
        ("pubmed_xml/pubmed6.xml", 1, 0, 0),
        ("pubmed_xml/pubmed7.xml", 1, 0, 0),
        ("medline/pubmed_result1.txt", 1, 0, 0),
        ("medline/pubmed_result3.txt", 1, 0, 0),
        ("bioc/abbr.json", 10, 10, 0),  # annotations with no text to hold them
        ("brat", 4, 0, 28),
        ("pubmed_xml/book_20301577.xml", 1, 0, 0),
        ("pubmed_xml/pubmed20n1016.xml.gz", 26, 3, 0),  # one <Abstract> is empty
        ("medline/pubmed_result2.txt", 4, 0, 0),
        ("medline/pmc_medlars.txt", 5, 1, 0),  # one AB is empty
        ("ris/pubmed_zotero.ris", 6, 0, 0),
        ("ris/pubmed_endnote.txt", 6, 0, 0),
        ("pubtator/tmVar.Normalization.txt", 158, 0, 674),
        ("bioc/collection.xml", 10, 1, 0),
        ("bioc/collection.json", 10, 1, 0),
        ("bioc/everything.xml", 2, 0, 5),
        ("bioc/everything.json", 2, 0, 5),
        ("jats", 3, 0, 0),
        ("csv/scopus.csv", 58, 1, 0),
        ("csv/wos_tab_delimited_win_utf8.txt", 50, 1, 0),
    ],
)
def test_real_exports_give_their_known_counts(read_all, shared, name, read, no_abstract, entities):
    result = read_all(shared / "formats" / name)
    tally = result.tally
    assert (tally.read, tally.no_abstract, tally.skipped) == (read, no_abstract, 0)
    spans = (len(each.fragments) or 1 for found in result.documents for each in found.entities)
    assert sum(spans) == entities
