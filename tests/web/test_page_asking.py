"""What Ask makes of the library's relations, in a real Chromium."""

import csv
import io


def test_a_yes_or_no_has_the_papers_on_each_side(visit, server):
    (page := visit(server, "ask")).ask("Does sunitinib inhibit KDR?")
    assert page.text_content("#answer .best b") == "Yes"
    assert page.texts("#answer h2")[-2:] == ["Says yes · 3 papers", "Says no · 1 paper"]
    assert page.is_visible("#question") and page.evaluate("scrollY") == 0
    page.click("#answer .best :text('1 against') + .cite")
    assert "did not inhibit" in page.text_content("#viewer .cited")


def test_a_list_is_whole_on_the_page_and_in_its_download(visit, server):
    (page := visit(server, "ask")).ask("What inhibits SP1?")
    names = {f"Zorbinib-{n}" for n in range(1, 17)}
    assert "16 names in 20 papers" in page.text_content("#answer .remark")
    page.click("text=Show all 16 names")
    assert set(page.texts("#answer .exact b:visible")) == names
    page.click("#answer .exact .more")
    assert len(page.texts("#answer .exact li:has-text('5 papers') .cite")) == 5
    content = page.downloaded("ask", "csv").path().read_text(encoding="utf-8-sig")
    assert {row["answer"] for row in csv.DictReader(io.StringIO(content))} == names


def test_not_stated_names_what_no_paper_mentions(visit, server):
    (page := visit(server, "ask")).ask(question := "Does metformin inhibit KDR?")
    assert page.text_content("#answer .verdict") == "Not stated"
    assert page.text_content("#answer .reason") == "No paper here mentions metformin."
    assert not page.is_visible("#ask-download")
    refused = server.http.post("api/ask/download", json={"question": question, "to": "csv"})
    assert (refused.status_code, "metformin" in refused.json()["detail"]) == (422, True)
