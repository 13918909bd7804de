"""The Library view, in a real Chromium, on a library that starts with triggers alone."""

import json

import pytest

from biosift import Document, Library


@pytest.fixture(scope="module")
def older(start, tmp_path_factory):
    path = tmp_path_factory.mktemp("older") / "older.db"
    papers = [Document(name, f"{name} induces apoptosis.") for name in ("TNF", "FASLG")]
    Library(path, threads=1).add(papers, model="cg-fast")
    with start("--library", path) as running:
        yield running


def test_a_model_for_triggers_alone_still_marks_them(visit, older):
    (page := visit(older)).find_events("VEGF induces angiogenesis.")
    page.click("mark:text-is('induces')")
    assert "%" in page.text_content(".details .score")
    refused = older.http.post("api/events", json={"text": "Cells grow."})
    assert (refused.status_code, "only triggers" in refused.json()["detail"]) == (422, True)


def test_an_older_library_is_offered_annotation(visit, older):
    page = visit(older, "relations?name=TNF")
    assert "“Annotate now”" in page.text_content("#relations-status .error")
    page.click("#relations-view .when-unannotated a")
    assert "replaces the triggers of cg-fast" in page.text_content("#annotate-hint")
    page.click("#annotate")
    page.wait_for_selector("#library-status :text('Done: 2 papers annotated.')")
    assert (page.is_visible("#annotate"), older.shelf()["model"]) == (False, "general")


def test_a_paper_is_found_and_removed_after_asking(visit, older):
    page = visit(older, "library")
    page.wait_for_selector("#papers-shown:text-is('2 papers')")
    page.fill("#papers-words", "faslg")
    page.press("#papers-words", "Enter")
    page.wait_for_selector("#papers-shown:text-is('1 paper')")
    page.click("[aria-label='Remove FASLG']")
    page.keyboard.press("Enter")  # on Keep
    page.click("[aria-label='Remove FASLG']")
    assert older.shelf()["documents"] == 2
    page.click("#papers .danger")
    page.wait_for_selector("#papers-status :text('Removed FASLG.')")
    assert page.text_content("#shelf-count") == "1"


def test_a_result_waits_for_the_return_of_the_tab(visit, older):
    older.add(("late.txt", "Cells grow."), ("cut.pdf", "%PDF-1"), triggers="false")
    page = visit(older, "library")
    page.wait_for_selector("#library-status :text('Done: 1 added, 1 skipped.')")
    assert "cut.pdf" in page.text_content("#library-status li")


def test_progress_survives_a_reload_and_a_second_upload_and_can_be_stopped(visit, older):
    notes = (json.dumps({"text": f"Drug {n} inhibits growth. " * 200}) for n in range(500))
    older.http.post("api/library/additions", files={"files": ("a.jsonl", "\n".join(notes))})
    page = visit(older, "library")
    page.wait_for_selector("#adding-text:has-text('of 500 records')")
    page.drop(["second.txt", "Cells grow."])
    assert "was not started" in page.text_content("#library-sending .error")
    assert page.text_content("#library-status") == ""
    page.click("#stop-adding")
    page.wait_for_selector("#library-status :text('Stopped.')")
    assert not page.is_visible("#adding")
