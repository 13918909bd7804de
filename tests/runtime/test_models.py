import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import biosift
from biosift.errors import ModelError
from biosift.runtime import hardware
from biosift.runtime.folder import BUNDLED, ModelFolder, bundled_names
from biosift.runtime.model import prepare

FORMAT_1 = Path(__file__).parent / "model-1"


def offline(cache, *arguments):
    """Run the command where importing torch fails and the hub's client may not connect."""
    script = "import sys; sys.modules['torch'] = None; from biosift.cli import main; main()"
    env = os.environ | {"BIOSIFT_CACHE": str(cache), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8")


def test_with_no_network_and_no_cache_the_message_says_so(tmp_path):
    result = offline(tmp_path, "triggers", "--text", "VEGF induces angiogenesis.")
    assert result.returncode == 1
    assert "(90 MB)" in result.stderr
    assert "no network" in result.stderr and "biosift models download" in result.stderr


def test_a_copied_cache_works_with_no_network_and_no_torch(tmp_path):
    built = prepare(ModelFolder.open("cg"))
    shutil.copytree(built, tmp_path / "models" / built.name)
    result = offline(tmp_path, "triggers", "--text", "VEGF induces angiogenesis.")
    assert json.loads(result.stdout)["triggers"][0]["type"] == "Positive_regulation"
    assert "Downloading" not in result.stderr


def test_training_without_its_extra_prints_the_install_line(tmp_path):
    result = offline(tmp_path, "train", "triggers", tmp_path, "-o", tmp_path / "out")
    assert (result.returncode, 'pip install ".[train]"' in result.stderr) == (1, True)


def test_a_run_leaves_no_telemetry_id(tmp_path):
    """The hub's client is offline here, and the model is in the cache."""
    built = prepare(ModelFolder.open("cg"))
    unset = ("ORT_DISABLE_TELEMETRY", "CI", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    env |= {"HOME": str(tmp_path), "BIOSIFT_CACHE": str(built.parents[1]), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "biosift", "triggers", "--text", "VEGF induces growth."]
    subprocess.run(command, env=env, check=True, capture_output=True)
    assert list(tmp_path.rglob("*")) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", b'{"format": 3}', "Upgrade biosift"),
        ("config.json", b'{"format": 2, "task": "figures"}', "Upgrade biosift"),
        ("config.json", b'{"model_type": "bert"}', "not a biosift model"),
        ("config.json", b"{", "damaged"),
        ("weights.safetensors", b"cut", "damaged"),
        ("graph.onnx", b"cut", "damaged"),
        ("tokenizer.json", b"{}", "damaged"),
    ],
)
def test_a_damaged_or_later_folder_is_explained(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setenv("BIOSIFT_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        biosift.TriggerDetector.load(folder)


def test_a_model_of_another_task_is_refused():
    with pytest.raises(ModelError, match="is a model for yesno"):
        biosift.TriggerDetector.load("yesno")


def test_models_lists_and_downloads(cli):
    assert cli("models", "download", "cg").status == 0
    rows = {line.split()[0]: line for line in cli("models").out.splitlines()[1:]}
    assert set(rows) == {
        "general", "cg", "cg-fast", "genia", "mlee", "ideal", "yesno", "spans", "rerank",
    }  # fmt: skip
    assert "40 types" in rows["cg"] and rows["cg"].endswith("yes")
    assert "There is no model nothing" in cli("models", "download", "nothing").err


def test_the_bundled_models_are_small_and_have_cards():
    assert sum(file.stat().st_size for file in BUNDLED.glob("*/*")) < 58e6  # of a wheel of 70 MB
    assert sum(ModelFolder.open(name).config.base.size for name in ("cg", "ideal")) < 198e6
    for name in bundled_names():
        assert "Licence" in (BUNDLED / name / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_threads_follow_affinity_and_the_containers_quota(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert hardware.thread_count(cgroup=tmp_path) == expected
    assert hardware.thread_count(5, cgroup=tmp_path) == 5


@pytest.mark.parametrize(
    ("masked", "device", "message"), [(False, "cuda", "no CUDA support"), (True, "auto", "masking")]
)
def test_a_missing_or_masked_gpu_runtime_is_an_error(monkeypatch, masked, device, message):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    monkeypatch.setattr(hardware, "_is_installed", lambda package: masked)
    with pytest.raises(ModelError, match=message):
        biosift.TriggerDetector.load(device=device)
