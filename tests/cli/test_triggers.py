import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TEXT = "VEGF induces angiogenesis."


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold").mkdir()
    Path("gold/a.txt").write_text(TEXT)
    Path("gold/a.a1").write_text("T1\tGene 0 4\tVEGF\n")
    Path("gold/a.a2").write_text(
        "T2\tPositive_regulation 5 12\tinduces\nE1\tPositive_regulation:T2\n"
    )


def test_a_pipe_gets_a_record_for_each_document(cli):
    result = cli("triggers", "--text", TEXT, "--text", "Hello.")
    first, second = map(json.loads, result.out.splitlines())
    assert (result.status, second["triggers"], first["meta"]["model"]["name"]) == (0, [], "cg")
    assert (5, 12, "induces", "Positive_regulation") in [
        (t["start"], t["end"], t["text"], t["type"]) for t in first["triggers"]
    ]


def test_awkward_characters_and_length_shift_no_offset(cli):
    text = "🧬 e\u0301\u200b.\r\n" + "The sky is blue. " * 150 + f"\r\n{TEXT}"
    record = json.loads(cli("triggers", "-", stdin=text).out)
    assert record["text"] == text
    assert text.index("induces") in [trigger["start"] for trigger in record["triggers"]]


@pytest.mark.parametrize("format", ["jsonl", "standoff", "brat"])
def test_predictions_are_scored_and_input_triggers_never_count_as_predictions(cli, format):
    def recall(*options):
        assert cli("triggers", "gold", "-o", "out", "--to", format, *options).status == 0
        return json.loads(cli("evaluate", "triggers", "gold", "out", "--json").out)["recall"]

    assert (recall(), recall("--match", "absent")) == (1, 0)


def test_what_came_with_the_input_is_kept(cli):
    entities = json.loads(cli("triggers", "gold").out)["entities"]
    assert [entity["type"] for entity in entities] == ["Gene", "Input_Positive_regulation"]
    record = json.loads(cli("triggers", stdin='{"id": "a", "text": "b", "model": "mouse"}').out)
    assert record["meta"]["input_model"] == "mouse"


def test_a_narrowed_record_says_so(cli):
    record = json.loads(cli("triggers", "gold", "--type", "positive regulation").out)
    assert [trigger["text"] for trigger in record["triggers"]] == ["induces"]
    assert record["meta"]["model"]["narrowed"] == {"type": ["Positive_regulation"]}


@pytest.mark.parametrize(
    "arguments",
    [
        "gold/a.txt -o gold/../gold/a.txt",
        "gold/a.txt -o link.txt",
        "gold -o gold/a.txt",
        "gold -o gold/mine.jsonl",
        "gold/a.txt -o gold/a.a2 --to jsonl",
        "gold -o gold --to standoff",
        "--text x -o gold --to brat",
        "gold -o absent/out.csv",
    ],
)
def test_an_unsafe_output_is_refused_before_the_model_loads(cli, arguments):
    os.link("gold/a.txt", "link.txt")
    Path("gold/mine.jsonl").write_text('{"id": "a", "text": "b"}\n')
    before = {path: path.read_bytes() for path in Path("gold").iterdir()}
    result = cli("triggers", *arguments.split(), "-m", "no-such-model")
    assert (result.status, "no-such-model" in result.err) == (1, False)
    assert {path: path.read_bytes() for path in Path("gold").iterdir()} == before


@pytest.mark.parametrize("output", ["gold/out.jsonl", "gold/out.xlsx", "gold/out --to brat"])
def test_a_rerun_does_not_read_its_own_output(cli, output):
    for _ in range(2):
        result = cli("triggers", "gold", "-o", *output.split())
        assert (result.status, "1 record read" in result.err) == (0, True)


def test_a_bad_record_costs_only_itself(cli):
    result = cli("triggers", "-o", "out.jsonl", stdin='{"id": "a", "text": "b"}\n{broken\n')
    assert (result.status, json.loads(Path("out.jsonl").read_bytes())["id"]) == (3, "a")


@pytest.mark.parametrize(
    "options",
    [
        "-o out.docx", "--to brat", "--to pdf", "--type Grwoth", "--min-score 2", "--resume",
        "--min-score nan", "--resume -o out.csv", "--cluster local", "--shard 3/2 -o out",
        "--shard 0/0 -o out", "--shard 1 -o out", "--shard 1/2 -o out --to csv",
        "--shard 1/2 -o out --text x", "--cluster local -o out.jsonl",
    ],
)  # fmt: skip
def test_wrong_usage_has_status_2_and_writes_nothing(cli, options):
    result = cli("triggers", "gold", *options.split())
    assert (result.status, result.out, list(Path().iterdir())) == (2, "", [Path("gold")])


def test_one_sentence_imports_no_other_formats_libraries(cli):
    cli("triggers", "--text", TEXT)  # the first use of a model prepares it, which needs more
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    command = [sys.executable, "-c", code + "from biosift.cli import main; main()"]
    run = subprocess.run([*command, "triggers", "--text", TEXT], capture_output=True, check=True)
    heavy = {"distributed", "filelock", "jinja2", "lxml", "openpyxl", "xlsxwriter"}
    assert heavy & set(run.stdout.decode().split()) == set()


def test_a_reader_that_leaves_early_is_no_error():
    Path("many.jsonl").write_text(f"{json.dumps({'text': TEXT, 'note': 'x' * 50_000})}\n" * 20)
    command = [sys.executable, "-m", "biosift", "triggers", "many.jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["text"] == TEXT
        process.stdout.close()
        assert (process.wait(), b"Traceback" in process.stderr.read()) == (0, False)
