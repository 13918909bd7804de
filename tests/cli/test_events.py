"""`biosift events`. The model is asked only for what any good one gets right."""

import json
from itertools import count
from pathlib import Path

import pytest

from biosift.formats.writers import jsonl

TEXT = "VEGF induces angiogenesis. TNF induces apoptosis."
JOB = ("-o", "out", "--shard", "1/1")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold").mkdir()
    for name in "abc":
        Path(f"gold/{name}.txt").write_text(TEXT)
        Path(f"gold/{name}.a1").write_text("T7\tProtein 0 4\tVEGF\n")
    Path("names.csv").write_text("name,identifier,type\nzorbin,lab:1,Simple_chemical\n")


@pytest.fixture
def events(cli):
    return lambda *arguments: cli("events", *arguments, "--threads", "1")


def test_it_has_every_option_of_triggers(cli):
    def flags(command):
        return {word for word in cli(command, "--help").out.split() if word.startswith("--")}

    assert flags("events") - flags("triggers") == {"--given-entities", "--entity", "--vocabulary"}
    assert flags("triggers") < flags("events")


def test_a_name_keeps_the_events_of_its_synonyms(events):
    record = json.loads(events("--text", TEXT, "--entity", "tumor necrosis factor").out)
    assert [trigger["text"] for trigger in record["triggers"]] == ["induces", "apoptosis"]
    assert record["meta"]["model"]["narrowed"] == {"entity": ["tumor necrosis factor"]}
    assert "No event is left" in events("--text", TEXT, "--entity", "TP53").err
    assert events("--text", TEXT, "--entity", " ").status == 2


def test_given_entities_keep_their_ids_and_get_no_company(events):
    record = json.loads(events("gold/a.txt", "--given-entities").out)
    assert [(each["id"], each["text"]) for each in record["entities"]] == [("T7", "VEGF")]


def test_a_model_for_triggers_is_refused_before_a_job_claims_its_folder(events):
    result = events("gold", "-m", "cg-fast", *JOB)
    assert (result.status, "-m general" in result.err, Path("out").exists()) == (1, True, False)


def test_a_vocabulary_links_its_names_and_is_never_overwritten(events):
    command = ["--text", "Zorbin induces apoptosis.", "--vocabulary", "names.csv"]
    assert json.loads(events(*command).out)["entities"][0]["identifier"] == "lab:1"
    assert events(*command, "-o", "names.csv").status == 1
    assert "zorbin" in Path("names.csv").read_text()


def test_a_job_equals_one_process_and_refuses_another_vocabulary(events, cli):
    command = ["gold", "--vocabulary", "names.csv", "--entity", "VEGF"]
    assert events(*command, *JOB).status == 0
    written = "".join(path.read_text() for path in sorted(Path("out").glob("*.jsonl")))
    assert written == events(*command).out
    manifest = json.loads(Path("out/a.manifest.json").read_bytes())
    record = json.loads(written.splitlines()[0])
    assert manifest["options"]["vocabulary"] == record["meta"]["model"]["vocabulary"]
    assert manifest["counts"]["events"] == len(record["events"]) > 0

    Path("names.csv").write_text("name,identifier,type\nzorbin,lab:2,Simple_chemical\n")
    assert "ran with --vocabulary" in events(*command, *JOB).err
    assert "ran with events, not triggers" in cli("triggers", "gold", "-m", "general", *JOB).err


@pytest.mark.parametrize("options", [[], ["--given-entities"], ["--entity", "TNF"]])
def test_a_run_resumes_although_its_input_entities_were_linked(events, monkeypatch, options):
    calls, line = count(1), jsonl.line

    def failing(document):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return line(document)

    with monkeypatch.context() as patch:
        patch.setattr(jsonl, "line", failing)
        assert events("gold", *options, "-o", "out.jsonl").status == 130
    resuming = ["gold", *options, "-o", "out.jsonl", "--resume"]
    before = Path("gold/b.a1").read_text()
    Path("gold/b.a1").write_text(f"{before}T8\tProtein 27 30\tTNF\n")
    assert "Record 2 of the unfinished" in events(*resuming).err
    Path("gold/b.a1").write_text(before)
    assert "after record 2" in events(*resuming).err
    assert Path("out.jsonl").read_text() == events("gold", *options).out
