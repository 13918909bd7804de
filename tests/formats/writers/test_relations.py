import csv
import gzip
import io
import json
from xml.etree import ElementTree

import openpyxl
import pandas
import pytest

import biosift
from biosift.errors import InputError
from biosift.formats.relation_groups import grouped
from biosift.formats.relation_rows import RelationRow
from biosift.formats.writers import relations, xlsx
from biosift.formats.writers.earlier import is_earlier_output

AWKWARD = '=<b>[red]"β" & \x1b\tco'


def row(id, agent, effect, target, **more):
    sentence = f"So {agent} {effect} {target}."
    at = len(sentence) - len(target) - 1
    values = dict.fromkeys(RelationRow._fields) | {
        "id": id, "agent": agent, "effect": effect, "stated": effect, "target": target,
        "sentence": sentence, "score": 0.9, "negated": False, "speculated": False,
        "retracted": False, "agent_type": "Simple_chemical", "target_type": "Gene_or_gene_product",
        "agent_start": 103, "agent_end": 103 + len(agent), "target_start": 100 + at,
        "target_end": 100 + at + len(target),
    }  # fmt: skip
    return RelationRow(**values | more)


VEGFA = {"target_id": "ncbigene:7422", "target_name": "VEGFA"}
ROWS = [
    row("1", "folic acid", "decreases", "VPF", **VEGFA, year=2020, species="Mus musculus"),
    row("2", "Folic-acid", "decreases", "VEGF-A", **VEGFA, score=0.6),
    row("3", "folic acid", "decreases", "VEGFA", **VEGFA, negated=True),
    row("4", "zinc", "increases", "MARCH1", speculated=True),
    row("5", "iron", "increases", "MARCH1", retracted=True),
    row("6", "MDM2", "increases", "p53", aspect="Ubiquitination", perturbation="gain"),
    row("7", AWKWARD, "binds", "p53"),
]


def written(items, format):
    stream = io.StringIO(newline="")
    biosift.write(iter(items), stream, format)
    return stream.getvalue()


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


@pytest.mark.parametrize("items", [ROWS, grouped(ROWS)], ids=["rows", "groups"])
def test_json_lines_and_spreadsheets_have_the_same_keys(items, tmp_path):
    records = [json.loads(line) for line in written(items, "jsonl").splitlines()]
    table = list(csv.DictReader(io.StringIO(written(items, "csv").removeprefix("\ufeff"))))
    biosift.write(items, tmp_path / "out.xlsx")
    book = next(iter(sheets(tmp_path / "out.xlsx").values()))
    assert len(records) == len(table) == len(book) - 1 == len(items)
    assert list(records[0]) == list(table[0]) == [key for key in book[0] if key != "group"]


def test_json_keeps_types_and_a_spreadsheet_keeps_text_as_text():
    records = [json.loads(line) for line in written(ROWS, "jsonl").splitlines()]
    assert [RelationRow(**record) for record in records] == ROWS
    table = list(csv.DictReader(io.StringIO(written(ROWS, "tsv")), dialect="excel-tab"))
    assert [each["negated"] for each in table[:3]] == ["", "", "yes"]
    assert table[-1]["agent"] == '\'=<b>[red]"β" & \ufffd co'


def test_rows_make_a_data_frame():

    table = pandas.DataFrame(iter(ROWS))
    assert list(table.columns) == list(RelationRow._fields)
    assert table.negated.sum() == 1
    assert pandas.DataFrame(grouped(ROWS)).papers_for.tolist() == [2, 1, 1, 0, 0]


def test_a_workbook_of_groups_has_each_sentence_once(tmp_path):
    rows = [*ROWS[:3], row("8", "folic acid", "increases", "VEGFA", **VEGFA)]
    for effects, last in [((), ("8", 2, "for")), (["decreases"], ("8", 1, "against"))]:
        biosift.write(grouped(rows, effects), tmp_path / "out.xlsx")
        book = sheets(tmp_path / "out.xlsx")
        assert book["Groups"][1][:8] == ("folic acid", "decreases", "VEGFA", None, 2, 2, 0, "yes")
        found = [(each[0], *each[-2:]) for each in book["Sentences"][1:]]
        assert found == [("1", 1, "for"), ("2", 1, "for"), ("3", 1, "against"), last]


def test_rows_beyond_a_sheets_limit_go_on_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 4)
    biosift.write(ROWS, tmp_path / "out.xlsx")
    book = sheets(tmp_path / "out.xlsx")
    assert {name: len(rows) - 1 for name, rows in book.items()} == {
        "Relations": 4,
        "Relations 2": 3,
    }


@pytest.mark.parametrize("items", [ROWS, grouped(ROWS)], ids=["rows", "groups"])
def test_a_graph_has_only_what_a_standing_paper_asserts(items):
    assert written(items, "sif").splitlines() == [
        "folic acid\tdecreases\tVEGFA",
        '=<b>[red]"β" & \ufffd co\tbinds\tp53',
        "MDM2\tincreases_ubiquitination\tp53",
    ]
    graph = ElementTree.fromstring(written(items, "graphml")).find("{*}graph")
    nodes = {
        each.get("id"): {d.get("key"): d.text for d in each} for each in graph.iterfind("{*}node")
    }
    first, *others = graph.iterfind("{*}edge")
    assert (len(nodes), len(others)) == (5, 2)
    assert nodes[first.get("target")]["identifier"] == "ncbigene:7422"
    data = {each.get("key"): each.text for each in first}
    assert (data["interaction"], data["papers_for"], data["ids"]) == ("decreases", "2", "1; 2")


def test_the_table_for_people_says_what_is_not_asserted():
    text = written(ROWS, "text")
    assert all(word in text for word in ("negated", "speculated", "retracted", "ubiquitination"))
    assert "[red]" in text and "\x1b" not in text
    assert "1 against" in written(grouped(ROWS), "text")


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "xlsx", "html", "graphml", "txt"])
@pytest.mark.parametrize("items", [ROWS, grouped(ROWS)], ids=["rows", "groups"])
def test_a_rerun_knows_its_earlier_output(suffix, items, tmp_path):
    biosift.write(items, tmp_path / f"out.{suffix}")
    assert is_earlier_output(tmp_path / f"out.{suffix}")


@pytest.mark.parametrize("format", relations.FORMATS)
@pytest.mark.parametrize("groups", [False, True])
def test_nothing_found_is_still_a_file(format, groups, tmp_path):
    relations.write([], tmp_path / "out.gz", format, groups=groups)
    content = gzip.decompress((tmp_path / "out.gz").read_bytes())
    assert bool(content) == (format not in ("jsonl", "sif", "text"))
    if format == "csv":
        assert (b"papers_for" in content) == groups


def test_a_format_for_the_other_kind_of_result_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds relations"):
        biosift.write([biosift.Document("1", "Text.")], tmp_path / "out.sif")
    with pytest.raises(InputError, match=r"\.graphml"):
        biosift.write(ROWS, tmp_path / "out.pubtator")
    assert not list(tmp_path.iterdir())


def test_the_page_filters_and_keeps_text_as_text(browser):
    page = browser.new_page()

    def shown():
        return [
            each.split("\n")[0] for each in page.locator("article:visible h2").all_inner_texts()
        ]

    page.set_content(written(ROWS, "html"))
    assert page.inner_text("#shown") == "Showing 7 of 7."
    assert page.locator("mark.agent").last.inner_text().startswith('=<b>[red]"β" &')
    page.fill("#target", "vegfa")
    assert shown()[2] == "folic acid not decreases VEGFA"
    page.check("#asserted")
    assert shown() == ["folic acid decreases VEGFA", "Folic-acid decreases VEGFA"]
    page.fill("#words", "musculus")
    assert len(shown()) == 1
    page.uncheck("input[value=decreases]")
    assert not shown()
    page.close()

    page = browser.new_page()
    page.set_content(written(grouped(ROWS), "html"))
    first = page.locator("article").first
    assert first.locator(".papers").inner_text() == "papers disagree 2 for, 1 against"
    first.locator("summary").click()
    assert first.locator("mark.target").all_inner_texts() == ["VPF", "VEGF-A", "VEGFA"]
    page.close()
