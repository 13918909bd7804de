import json

import openpyxl
import pytest

from biosift.errors import InputError
from biosift.names.linker import Linker
from biosift.names.own import OwnName, OwnNames

TABLE = """name,synonyms,type,identifier
Zorblatinib,ZB-101|compound 7,drug,
bevacizumab,BV-01,,
Quxin,AR; WAS,gene,lab:17
"""


@pytest.fixture
def table(tmp_path):
    def write(text, name="names.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_own_names_win_whatever_their_type(table, marked):
    document = marked("[ZB101|Cell], [BV-01|Gene] and the androgen receptor ([AR|Gene])")
    found = Linker.load(table(TABLE))(document).entities
    assert [(each.identifier, each.name) for each in found] == [
        ("own:Zorblatinib", "Zorblatinib"),
        ("mesh:D000068258", "bevacizumab"),
        ("lab:17", "Quxin"),
    ]


def test_own_names_are_found_with_no_model(table):
    text = "WAS was cut by zb 101-treated cells and Compound 7, not by ZB-1010, ZB-101-2 or ZB."
    linker = Linker.load(table(TABLE))
    found = linker.own_entities(text)
    assert [(text[each.start : each.end], each.type) for each in found] == [
        ("WAS", "Gene_or_gene_product"),
        ("zb 101", "Simple_chemical"),
        ("Compound 7", "Simple_chemical"),
    ]
    assert linker.own_entities(text, 4, 30) == found[1:2]


def test_own_names_serve_searches_and_questions(table):
    linker = Linker.load(table(TABLE))
    assert linker.query("zb-101").identifiers == {"own:Zorblatinib"}
    assert linker.query("BV-01").identifiers == linker.query("Avastin").identifiers
    [drug] = linker.names_in("What does compound 7 do?")
    assert (drug.kind, drug.synonyms) == ("chemical", ("Zorblatinib", "ZB-101", "compound 7"))


def test_the_same_names_in_any_layout_have_one_digest(table, tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Our names"],
        [],
        ["ID", "Type", "Name", "Synonym 1", "Synonym 2", "Notes"],
        ["lab:17", "Proteins", "Quxin", "WAS", None, "ask"],
        [None, None, "Quxin", "AR"],
        [None, "Simple_chemical", "Zorblatinib", "compound 7", "ZB-101"],
        [None, None, "bevacizumab", "BV-01"],
    ]:
        book.active.append(row)
    book.save(tmp_path / "names.xlsx")
    names = OwnNames.read(table(TABLE))
    assert OwnNames.read(tmp_path / "names.xlsx") == names
    assert OwnNames.from_json(json.loads(json.dumps(names.to_json()))).digest == names.digest
    assert OwnNames.read(table(TABLE.replace("BV-01", "BV-02"))).digest != names.digest
    assert OwnNames().digest == ""


def test_stored_names_of_format_1_open():
    stored = {
        "format": 1,
        "names": [{"name": "A1", "synonyms": ["B1"], "type": "", "identifier": ""}],
    }
    assert OwnNames.from_json(stored) == OwnNames((OwnName("A1", ("B1",)),))
    with pytest.raises(InputError, match="newer biosift"):
        OwnNames.from_json({"format": 2})


@pytest.mark.parametrize("heading", ["", "name\n"])
def test_a_plain_list_is_a_table(table, heading):
    names = OwnNames.read(table(heading + 'Quxin\n\n"2,4-quxol"\n', "names.txt"))
    assert [each.name for each in names.things] == ["2,4-quxol", "Quxin"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no names"),
        ("name,type\n", "has no names"),
        ("Quxin,Q1\nZorb,Z1\n", "no column is headed 'name'"),
        ("name,type\n,gene\n", "row 2 has no name"),
        ("name,type\nQuxin,gadget\n", "row 2: 'gadget' is no type"),
        ("name,synonyms\nQuxin,Q1,Q2\n", "row 2 has more cells"),
        ("name,synonyms\nQuxin,Q1\nZorb,Q1\n", "'Quxin' in row 2 and for 'Zorb' in row 3"),
        ("name,type\nQuxin,gene\nQuxin,drug\n", "row 3 gives 'Quxin' a second type"),
        ("name,id\nQuxin,7422\n", "row 2: the identifier '7422' has no prefix"),
        ('name\n"Qux\x07in"\n', "holds a control character"),
        ("name\n" + "x" * 201, "more than 200 characters"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, text, message):
    with pytest.raises(InputError, match=f"names.csv: .*{message}"):
        OwnNames.read(table(text))
