import openpyxl
import pytest

from biosift.errors import InputError
from biosift.files.tables import rows

CELLS = [["name", "synonyms"], ["VEGF-α", "a|b|c, d"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        'name, synonyms\nVEGF-α, "a|b|c, d"\n',
        "name;synonyms\r\nVEGF-α;a|b|c, d",
        "name\tsynonyms\nVEGF-α \ta|b|c, d\n",
        "```csv\nname;synonyms\nVEGF-α;a|b|c, d\n```\n",
        "sep=:\nname:synonyms\nVEGF-α:a|b|c, d\n",
    ],
)
def test_a_delimited_file_gives_its_cells(tmp_path, text, encoding):
    (file := tmp_path / "names").write_bytes(text.encode(encoding))
    assert [row for row in rows(file) if row] == CELLS


def test_a_workbook_gives_its_first_sheet_that_is_used(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Names")
    for row in CELLS:
        sheet.append(row)
    book.save(tmp_path / "names.xlsx")
    assert list(rows(tmp_path / "names.xlsx")) == CELLS


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"caf\xe9", "not valid.*CSV UTF-8"), (b'a,"b\nc,d\n', "quotes"), (None, "path")],
)
def test_a_fault_names_the_file(tmp_path, content, cause):
    if content:
        (tmp_path / "names.csv").write_bytes(content)
    with pytest.raises(InputError, match=rf"names\.csv: .*{cause}"):
        list(rows(tmp_path / "names.csv"))
