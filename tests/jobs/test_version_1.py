"""A job and an unfinished run, as biosift 0.1.0 left them with cg-fast."""

import json
import shutil
from pathlib import Path

import pytest

COMMAND = ("triggers", "in/a.pubtator", "-m", "cg-fast", "--threads", "1")


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(Path(__file__).with_name("version-1"), tmp_path, dirs_exist_ok=True)


def test_a_finished_job_is_not_done_again(cli):
    before = Path("out/a.jsonl").read_bytes()
    result = cli(*COMMAND, "-o", "out", "--shard", "1/1")
    assert (result.status, "0 to do, 1 already finished" in result.err) == (0, True)
    assert Path("out/a.jsonl").read_bytes() == before


def test_an_unfinished_run_goes_on(cli):
    before = Path(".cut.jsonl.partial").read_bytes()
    result = cli(*COMMAND, "-o", "cut.jsonl", "--resume")
    assert (result.status, "after record 2" in result.err) == (0, True)
    whole = Path("cut.jsonl").read_bytes()
    assert whole.startswith(before)
    assert [json.loads(line)["id"] for line in whole.splitlines()] == [
        "1000001",
        "1000002",
        "1000003",
    ]


@pytest.mark.parametrize("change", [("counted", "weighed"), ("7422", "7423"), ("Gene", "Drug")])
def test_an_unfinished_run_refuses_a_changed_input(cli, change):
    file = Path("in/a.pubtator")
    file.write_text(file.read_text().replace(*change))
    result = cli(*COMMAND, "-o", "cut.jsonl", "--resume")
    assert (result.status, "is not what the input holds now" in result.err) == (1, True)
