"""Folders of format 1, as the first release wrote them. The identities and scores are its own."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import biosift
from biosift.errors import ModelError
from biosift.runtime.folder import ModelFolder
from biosift.runtime.weights import merged_tensors
from biosift.text.fingerprint import fingerprints
from biosift.training import thin

HERE = Path(__file__).parent
WHOLE, THIN = HERE / "model-1", HERE / "thin-1"


@pytest.fixture(autouse=True)
def _cache_with_the_base(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOSIFT_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    repository, commit = tmp_path / "hub" / "models--example--tiny", "1" * 40
    snapshot = shutil.copytree(HERE / "base-1", repository / "snapshots" / commit)
    shutil.copy(WHOLE / "tokenizer.json", snapshot)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)


@pytest.mark.parametrize(
    ("path", "identity"), [(WHOLE, "8bd64abafce75abd"), (THIN, "4ebea6a194e3299d")]
)
def test_a_folder_keeps_its_identity_and_its_results(path, identity):
    detector = biosift.TriggerDetector.load(path)
    assert detector.identity == identity
    document = detector("akt blocks ras in cells.")
    assert document.triggers == (biosift.Trigger(4, 10, "blocks", "Down", 0.9981),)
    assert (document.provenance.name, document.provenance.identity) == (path.name, identity)
    assert fingerprints("", "VEGF binds TNF in cells") <= ModelFolder.open(path).trained_on


def test_it_says_which_models_find_whole_events():
    with pytest.raises(ModelError, match=r"model-1 finds only triggers.*general"):
        biosift.Extractor.load(WHOLE)


@pytest.mark.parametrize(("megabytes", "is_whole"), [(0.003, True), (0.0002, False)])
def test_a_thin_folder_gives_back_as_much_as_its_budget_holds(
    tmp_path, monkeypatch, megabytes, is_whole
):
    """Each of the model's six matrices differs from the base's by one of rank two."""
    monkeypatch.setattr(thin, "_SMALLEST_FACTORED", 32)
    folder = ModelFolder.open(WHOLE)
    folder = replace(folder, config=replace(folder.config, encoder="example/tiny"))
    kept = thin.write_thin(folder, tmp_path / "thin", megabytes)
    written = ModelFolder.open(tmp_path / "thin")
    before, after = merged_tensors(folder), merged_tensors(written)
    assert after.keys() == before.keys()
    gap = max(np.abs(after[name] - before[name]).max() for name in before)
    assert (kept > 0.999, gap < 0.01) == (is_whole, is_whole)
    assert (written.config.base.id, written.config.base.commit) == ("example/tiny", "1" * 40)
    size = (written.path / "weights.safetensors").stat().st_size
    assert size < (WHOLE / "weights.safetensors").stat().st_size / 4
