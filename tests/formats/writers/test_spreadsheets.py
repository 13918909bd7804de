import csv
from dataclasses import replace

import openpyxl
import pytest

from biosift.formats.writers import write, xlsx
from biosift.text.citation import link
from biosift.text.document import Document
from biosift.text.selection import Selection

NOT_JUST_TEXT = [
    "=1+1", "+1", "-2+3", "@SUM(A1)", "{=1+1}", "SEPT2", "007", "1E5", "#N/A", "<r>x</r>",
    "a & <b>", "http://example.org/", "  padded",
]  # fmt: skip


def table(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def cells(sheet):
    heading, *rows = sheet.iter_rows()
    return [{title.value: cell for title, cell in zip(heading, row, strict=True)} for row in rows]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_a_row_has_a_trigger_with_its_sentence_and_link(tmp_path, article, name, delimiter):
    write([article], tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbfid")
    rows = table(tmp_path / name, delimiter)
    assert [row["trigger"] for row in rows] == ["induces", "apoptosis", "blocks", "growth"]
    assert rows[0]["entities"] == "TGF-β (Gene NCBI:7040)"
    assert rows[2] == {
        "id": "12345678", "type": "Negative_regulation", "trigger": "blocks",
        "sentence": "IL-10 blocks growth.", "score": "0.6",
        "link": "https://pubmed.ncbi.nlm.nih.gov/12345678/", "title": "TGF-β induces apoptosis.",
        "year": "2020", "journal": "Cell Notes", "doi": "", "retracted": "yes",
        "section": "RESULTS", "entities": "", "start": "31", "end": "37", "source": "",
    }  # fmt: skip


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_no_csv_cell_starts_a_formula(tmp_path, marked, text):
    write([marked(f"{text} grows", text, id=text, title=text, journal=text)], tmp_path / "a.csv")
    [row] = table(tmp_path / "a.csv")
    assert {row[key][0] for key in ("id", "trigger", "sentence", "title", "journal")} == {"'"}


def test_a_line_break_stays_inside_its_row(tmp_path, marked):
    write([marked("Cell\r\ngrowth slows.", "Cell\r\ngrowth")], tmp_path / "a.csv")
    assert len((tmp_path / "a.csv").read_bytes().splitlines()) == 2


def test_a_workbook_has_filters_links_and_definitions(tmp_path, article):
    write([article], tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    first = cells(book["Triggers"])[0]
    assert (book["Triggers"].auto_filter.ref, book["Triggers"].freeze_panes) == ("A1:P5", "A2")
    assert (first["sentence"].value, first["score"].value) == ("TGF-β induces apoptosis.", 0.98)
    assert first["link"].hyperlink.target == "https://pubmed.ncbi.nlm.nih.gov/12345678/"
    assert ("Growth", 1, "A tissue, tumour or organism gets larger.") in book["Types"].values


def test_text_stays_text_in_a_workbook(tmp_path, marked):
    documents = [marked(f"{x} grow {x}", "grow", id=x, title=x) for x in NOT_JUST_TEXT]
    write(documents, tmp_path / "a.xlsx")
    rows = cells(openpyxl.load_workbook(tmp_path / "a.xlsx")["Triggers"])
    for text, row in zip(NOT_JUST_TEXT, rows, strict=True):
        assert (row["id"].value, row["title"].value) == (text, text)
        assert row["sentence"].value == f"{text} grow {text}".strip()
        assert {row[key].data_type for key in ("id", "title", "sentence")} == {"s"}


def test_an_endless_sentence_fits_a_cell_and_keeps_its_trigger(tmp_path, marked):
    write([marked("x " * 20_000 + "\x00grow" + " y" * 20_000, "grow")], tmp_path / "a.xlsx")
    [row] = cells(openpyxl.load_workbook(tmp_path / "a.xlsx")["Triggers"])
    assert "grow" in row["sentence"].value
    assert len(row["sentence"].value) == 2_006


def test_rows_past_the_limit_of_a_sheet_go_on_in_the_next(tmp_path, article, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    write([article], tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [row["trigger"].value for row in cells(book["Triggers 2"])] == ["growth"]


@pytest.mark.parametrize(
    ("id", "meta", "address"),
    [
        ("x", {"pmid": "12"}, "https://pubmed.ncbi.nlm.nih.gov/12/"),
        ("PMID-9361029", {}, "https://pubmed.ncbi.nlm.nih.gov/9361029/"),
        ("10.1000/a<b>", {}, "https://doi.org/10.1000/a%3Cb%3E"),
        ("12", {}, ""),
        ("x", {"pmid": "javascript:1", "doi": "javascript:1"}, ""),
    ],
)
def test_a_link_goes_to_pubmed_or_the_doi_or_nowhere(id, meta, address):
    assert link(Document(id, "", meta=meta)) == address


def test_a_row_has_an_event_with_its_arguments_in_words(tmp_path, denial):
    write([Document("nothing", "No event."), denial], tmp_path / "a.csv")
    outer, inner, binding = table(tmp_path / "a.csv")
    assert outer.items() >= {
        "event": "Aspirin does NOT decrease expression of VEGFA", "negated": "yes",
        "speculated": "", "theme": "expression of VEGFA", "cause": "Aspirin", "score": "0.93",
        "theme_id": "ncbigene:7422", "cause_id": "mesh:D001241", "trigger": "inhibit",
        "sentence": "Aspirin did not inhibit VEGFA expression.",
    }.items()  # fmt: skip
    assert (inner["part_of"], inner["negated"]) == (outer["event_id"], "")
    assert (binding["theme"], binding["speculated"]) == ("TP53; MDM2", "yes")


def test_a_workbook_of_one_type_has_no_row_for_an_argument_of_another(tmp_path, denial):
    write([Selection(("Negative_regulation",))(denial)], tmp_path / "a.xlsx")
    [row] = cells(openpyxl.load_workbook(tmp_path / "a.xlsx")["Events"])
    assert row["theme"].value == "expression of VEGFA"


def test_the_last_columns_locate_an_excerpt_in_its_paper(tmp_path, article):
    excerpt = replace(article.sliced(25, 45), meta={"excerpt": {"start": 25, "end": 45}})
    write([excerpt], tmp_path / "a.csv")
    assert list(table(tmp_path / "a.csv")[0].items())[-7:] == [
        ("start", "6"), ("end", "12"), ("source", ""), ("sentence_start", "25"),
        ("sentence_end", "45"), ("start_in_paper", "31"), ("end_in_paper", "37"),
    ]  # fmt: skip
