import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from biosift.errors import BiosiftWarning
from biosift.files.cache import cached


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOSIFT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fill(folder):
    (folder / "whole").write_text("yes")


def test_a_build_that_is_killed_leaves_nothing_that_the_next_one_uses():
    dying = (
        "import os; from biosift.files.cache import cached\n"
        "cached('key', lambda folder: ((folder / 'half').touch(), os._exit(9)))"
    )
    assert subprocess.run([sys.executable, "-c", dying]).returncode == 9
    assert [file.name for file in cached("key", fill).iterdir()] == ["whole"]


def test_two_starts_at_once_build_once():
    builds, both = [], threading.Barrier(2)

    def start(_):
        both.wait()
        return cached("key", lambda folder: (builds.append(1), threading.Event().wait(0.1)))

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(start, range(2))
    assert (first, builds) == (second, [1])


def test_a_filled_cache_is_only_read(cache):
    cached("key", fill)
    before = {path: path.stat().st_mtime_ns for path in cache.rglob("*")}
    assert (cached("key", None) / "whole").read_text() == "yes"
    assert {path: path.stat().st_mtime_ns for path in cache.rglob("*")} == before


def test_a_cache_that_cannot_be_written_costs_only_a_warning(cache):
    cache.write_text("a file is in the way")
    with pytest.warns(BiosiftWarning, match="Set BIOSIFT_CACHE"):
        assert (cached("key", fill) / "whole").exists()
