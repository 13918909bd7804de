import csv
import gzip
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from biosift.errors import InputError
from biosift.files import limits


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'PMID,Title,Abstract\n12345.0,On p53,"It binds, fast."\n',
        "pmid;TITLE; Abstract \n12345,0;On p53;It binds, fast.\n",
        'sep=;\nSearch;;\n\nPubMed ID;Article Title;Abstract\n;;\n"12,345";On p53;It binds, fast.',
        "Abstracts\nTI\tID\tAB\tPM\nOn p53\tkeywords\tIt binds, fast.\t12345\t\n",
        'Key,Title,Abstract Note,Extra\nX1,On p53,"It binds, fast.",PMID: 12345 PMCID: PMC1\n',
        'id, title, text\n12345, On p53, "It binds, fast."\n',
        'Title,Abstract,Funding Text 1,PubMed ID,EID\nOn p53,"It binds, fast.",a,b,12345,2-s2\n',
    ],
    ids=["pandas", "semicolons", "title-rows", "web-of-science", "zotero", "typed", "scopus"],
)
def test_columns_are_found_under_their_usual_names(load, content):
    result = load(content)
    assert (result.ids, result.texts, result.said) == (["12345"], ["On p53\nIt binds, fast."], "")


def test_the_id_falls_back_to_the_doi_and_then_to_the_row(load):
    result = load("Title,Abstract,PMID,DOI\nA,a,,10.1000/x\nB,[No abstract available],3.5E+07,\n")
    assert (result.ids, result.texts) == (["10.1000/x", "export-2"], ["A\na", "B"])
    assert result.tally.no_abstract == 1
    assert "line 3: '3.5E+07' is not a PMID" in result.said


@pytest.mark.parametrize(
    "cell", ["3.1452104E+07", "31.452.104", "31\u202f452\u202f104", "\uff131452104", "31452104.00"]
)
def test_a_pmid_is_read_as_spreadsheets_spell_it(load, cell):
    assert load(f"PMID;Title;Abstract\n{cell};A;a\n").ids == ["31452104"]


def test_options_name_the_columns(load):
    content = "Nr,Titel,Inhalt,PMID\nA7,Eins,Zwei,5\n"
    result = load(content, id_column="nr", title_column="Titel", abstract_column="Inhalt")
    assert (result.ids, result.texts) == (["A7"], ["Eins\nZwei"])
    with pytest.raises(InputError, match=r"'Body'.*'Titel', 'Inhalt'"):
        load(content, "t.csv", abstract_column="Body")
    with pytest.raises(InputError, match=r"'Nr', 'Inhalt'.*`abstract_column="):
        load("Nr,Inhalt\n1,Zwei\n", "t.csv")


def test_pubmeds_own_csv_points_to_the_option_that_fetches_abstracts(load):
    result = load("PMID,Title,Authors,Journal/Book,Publication Year\n5,On p53,Lee A,Eye,2020\n")
    assert (result.texts, result.tally.no_abstract) == (["On p53"], 1)
    assert "no abstracts" in result.said
    assert "--pmid" in result.said


@pytest.mark.parametrize(
    "bad", ['2,B,"never closed', "2,B,one, two", "2,,"], ids=["quote", "comma", "no-text"]
)
def test_a_bad_row_is_named_and_does_not_swallow_the_next(load, bad):
    result = load(f'PMID,Title,Abstract\n1,A,"a\nb"\n{bad}\n3,C,c\n4,D,"d"\n')
    assert (result.ids, result.tally.skipped) == (["1", "3", "4"], 1)
    assert "line 4" in result.said


def test_quotes_are_text_in_a_table_that_never_quotes(load):
    result = load('PT\tTI\tAB\nJ\t"Smart" cells\ta\nJ\t"Open\tb\nJ\tA 5"\tc\n')
    assert result.texts == ['"Smart" cells\na', '"Open\nb', 'A 5"\nc']


def test_prose_that_mentions_headings_is_not_a_table(load):
    text = "We screened the\ntitle, abstract, and keywords of each paper\nand kept twelve.\n"
    assert load(text).texts == [text]


@given(
    st.lists(st.text('ab,;"\n\r|é\U0001d6fc ').map("x{}x".format), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
)
def test_cells_come_back_as_the_csv_module_wrote_them(load, cells, separator):
    rows = [("id", "text"), *enumerate(cells)]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    assert load(file.getvalue(), "t.csv").texts == cells


@pytest.mark.parametrize("save", [bytes, gzip.compress])
def test_a_workbook_is_read_sheet_by_sheet(load, save):
    content = workbook(
        Notes=[["Summary"], ["Searched in May"]],
        First=[["My search"], [], [None, "PMID", "Title", "Abstract"], [None, 12345.0, "A", "a"]],
        Second=[["Title", "Abstract", "Year"], [], ["B", None, 2020]],
    )
    result = load(save(content), "export.bin")
    assert (result.ids, result.texts) == (["12345", "export-2"], ["A\na", "B"])
    assert result.documents[1].meta["year"] == 2020


def test_a_sheet_stops_at_the_row_limit(load, monkeypatch):
    monkeypatch.setattr("biosift.files.tables.MAX_ROWS", 40)
    result = load(workbook(Sheet1=[["Abstract"]] + [["a"]] * 50), "t.xlsx")
    assert (len(result.ids), result.tally.skipped) == (39, 1)


def test_a_damaged_or_oversized_workbook_is_refused(load, monkeypatch):
    content = workbook(Sheet1=[["Title"], ["A"]])
    with pytest.raises(InputError, match="not a whole Excel workbook"):
        load(content[:-200], "t.xlsx")
    monkeypatch.setattr("biosift.files.tables.MAX_WHOLE", len(content))
    with pytest.raises(InputError, match="unzips to over the limit"):
        load(content, "t.xlsx")


def test_a_table_with_no_title_column_gets_a_warning_that_lists_its_headings(load):
    result = load("PMID,Name of paper,Abstract\n5,On p53,It binds.\n", "t.csv")
    assert result.texts == ["It binds."]
    assert "--title-column. Its headings are 'PMID', 'Name of paper', 'Abstract'" in result.said


@pytest.mark.parametrize(
    "cell",
    [
        '7,""x"",y\n' + "8,x,y\n" * (limits.MAX_LINES + 20),
        "x" * (limits.MAX_RECORD + 9) + '""\n8,x,y\n9,x,y',
        "a\n" + "x" * (limits.MAX_RECORD + 9),
    ],
    ids=["many-lines", "long-first-line", "long-last-line"],
)
def test_a_cell_over_the_limit_is_one_skipped_record(load, cell):
    result = load(f'PMID,Title,Abstract\n1,A,a\n2,B,"{cell}"\n3,C,"c"\n4,,\n')
    assert (result.ids, result.tally.skipped) == (["1", "3"], 2)
    assert "line 3: it is over the limit" in result.said
    assert f"line {cell.count(chr(10)) + 5:,} (4)" in result.said


def test_a_cell_over_the_limit_that_never_ends_gives_no_false_record(load):
    result = load('PMID,Title,Abstract\n1,A,a\n2,B,"' + "8,x,y\n" * (limits.MAX_LINES + 20))
    assert (result.ids, result.tally.skipped) == (["1"], 1)
    assert "from line 3 on" in result.said


def test_fields_by_row_may_be_in_a_workbook_and_differ_from_record_to_record(load):
    first = [["SEARCH QUERY", "p53"], [], ["TITLE", "A"], ["PUBLICATION YEAR", 2020]]
    second = [["TITLE", "B"], ["AUTHOR NAMES", "Lee", "Wu"], ["ABSTRACT", "b"], ["MEDLINE PMID", 5]]
    result = load(workbook(Sheet=first * 9 + second), "t.xlsx")
    assert (result.ids[-1], result.texts, result.said) == ("5", ["A"] * 9 + ["B\nb"], "")


@pytest.mark.parametrize(
    "content",
    [
        "| Title | Abstract | Year |\n|---|---|---|\n| A | a | 2020 |\n",
        "```csv\nTitle,Abstract,Year\nA,a,2020\n```\n",
        "Exported from our library.\n\nTitle,Abstract,Year\nA,a,2020\n",
        "No.,Title,Abstract,Is it about our gene?\n1,A,a,yes\n",
        '"Title","Abstract\r\n(text)","Year"\r\n"A","a",2020\r\n',
    ],
)
def test_a_table_needs_no_telling_name(load, content):
    result = load(content)
    assert (result.texts, result.said) == (["A\na"], "")


@pytest.mark.parametrize(
    "text",
    [
        "Title, abstract, year, journal\nare the fields that we kept.\n",
        "We read the id, title, abstract, year, journal, and more\nof, all, the, papers, we, had\n",
        "We met today.\nThis is what we read.\n\nTitle\tAbstract\tYear\nA\tread\t2020\n",
        "We met.\nWe read these papers (and some more too)\n\n|Title|Abstract|Year|\n|A|a|2020|\n",
        "# Notes\n\n|Title|Abstract|\n|A|a|\n\nWe agreed that VEGF induces the growth of vessels\n",
        "Title\tA\nAbstract\tB\n\nIntroduction\nThe manuscript goes on from here.\n",
        "Title, as given.\nAbstract, as given.\nYear, as given.\n",
    ],
)
def test_prose_with_headings_or_a_table_in_it_stays_whole(load, text):
    assert load(text).texts == [text]


def test_rows_that_name_sections_are_not_taken_for_fields(load):
    result = load("section,text\nTitle,A\nAbstract,B\nMethods,C\n", "t.csv")
    assert result.texts == ["A", "B", "C"]


def test_a_column_of_the_users_own_text_keeps_its_markup(load):
    assert load("id,text\n1,A <i>b</i> &amp; c\n").texts == ["A <i>b</i> &amp; c"]


def test_a_number_in_an_id_column_is_not_stated_to_be_a_pmid(load):
    [own] = load("ID,Title,Abstract\n1234567,A,a\n").documents
    [stated] = load("PMID,Title,Abstract\n1234567,A,a\n").documents
    assert (own.id, own.meta.get("pmid"), stated.meta["pmid"]) == ("1234567", None, "1234567")


@pytest.mark.parametrize("date", ["2020-03-04", "43894", "43894.5", "20200304"])
def test_a_date_gives_its_year_also_as_a_spreadsheets_count_of_days(load, date):
    [document] = load(f"Title,Abstract,publish_time\nA,a,{date}\n").documents
    assert document.meta["year"] == 2020
