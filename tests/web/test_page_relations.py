"""Relations, in a real Chromium."""

import csv
import io
import json

WIDTH = "all => all.map(line => Number(line.getAttribute('stroke-width')))"


def test_a_completed_name_gets_its_picture_and_tables(visit, server):
    page = visit(server, "relations")
    page.fill("#relations-name", "kd")
    page.wait_for_selector("#relations-form [role=option]:has-text('KDR')")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("#picture .arrow")
    assert page.url.endswith("#relations?name=KDR")
    assert page.texts("#picture .agent a") == ["Sunitinib", "SP1", "TNF"]
    assert page.texts("#picture .target a") == ["MMP9"]
    assert page.texts("#incoming tbody tr:first-child td") == [
        *("Sunitinib", "decreases", "KDR"),
        *("3", "1", "0", "90%", "4 sentences"),
    ]
    heads = page.locator("#picture .head").evaluate_all("all => all.map(head => head.tagName)")
    assert heads == ["rect", "path", "path", "path"]
    three, one, *_ = page.locator("#picture .line").evaluate_all(WIDTH)
    assert three > one


def test_an_arrow_opens_its_sentences_and_each_its_paper(visit, server):
    page = visit(server, "relations?name=VEGFR2")
    page.press("#picture .arrow >> nth=0", "Enter")
    assert page.text_content("#evidence-counts") == "3 papers for, 1 against, 0 speculating."
    assert page.texts("#evidence li:nth-child(2) .match") == ["Sutent", "VEGFR2"]
    assert page.texts("#evidence li:last-child .badge") == ["Negated", "Against"]
    page.click("#evidence li:last-child button")
    cited = "Sunitinib did not inhibit KDR expression in mice."
    assert page.text_content("#viewer .cited") == cited


def test_a_neighbour_is_a_step_that_keeps_the_filters(visit, server):
    page = visit(server, "relations?name=KDR&year=2018-")
    page.click("#picture .target a")
    page.wait_for_selector("#picture .centre:has-text('MMP9')")
    assert page.inner_text("#picture .target a") == "TIMP1\nphosphorylation"
    assert page.input_value("#relations-year") == "2018-"
    page.go_back()
    page.wait_for_selector("#picture .centre:has-text('KDR')")
    assert page.texts("#picture .agent a") == ["SP1", "TNF"]


def test_a_download_holds_what_the_filters_show(visit, server):
    page = visit(server, "relations?name=KDR")
    page.wait_for_selector("#relations-shown:text-is('4 relations of KDR')")
    page.uncheck("#relations-speculated")
    page.select_option("#relations-effect", "increases")
    page.wait_for_selector("#relations-shown:text-is('2 relations of KDR')")
    content = page.downloaded("relations", "csv").path().read_text(encoding="utf-8-sig")
    pairs = {(row["agent"], row["target"]) for row in csv.DictReader(io.StringIO(content))}
    assert pairs == {("SP1", "KDR"), ("KDR", "MMP9")}
    page.fill("#relations-score", "60")
    page.wait_for_selector("#relations-shown:text-is('1 relation of KDR')")
    page.check("#relations-download [name=sentences]")
    [row] = map(json.loads, page.downloaded("relations", "jsonl").path().read_bytes().splitlines())
    assert row["sentence"] == "KDR induced MMP9 expression in mice."


def test_a_wrong_name_or_filter_gets_its_cause(visit, server, markup):
    page = visit(server, "relations?name=Sunitnib")
    assert "Sunitinib" in page.text_content("#relations-status li")
    page.fill("#relations-species", markup)
    page.press("#relations-species", "Enter")
    assert page.text_content("#relations-status .error").startswith("“Species: <img")
    assert page.locator("main img").count() == 0
