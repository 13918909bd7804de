"""No output replaces an input, and no interruption leaves half of one."""

import errno
import itertools
import os
import signal
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from biosift.errors import BiosiftError, InputError
from biosift.files import output_folder
from biosift.files.atomic import atomic_file, check_output
from biosift.files.output_folder import FileNames, atomic_folder
from biosift.files.scratch import scratch_file, scratch_folder

OLD = {"a.txt": "old a", "b.txt": "old b"}
NEW = {"b.txt": "new b", "c.txt": "new c"}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs flock, fork and rlimits")


def save(folder, files):
    with atomic_folder(folder, FileNames()) as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def held(folder):
    return {f.name: f.read_text() for f in folder.iterdir() if f.name != ".biosift.json"}


def stop_at(monkeypatch, step, stop):
    """Call `stop` just before the file system's rename number `step`."""
    steps = itertools.count()
    for name, real in (("rename", Path.rename), ("replace", Path.replace)):

        def moved(path, target, real=real):
            if next(steps) == step:
                stop()
            return real(path, target)

        monkeypatch.setattr(Path, name, moved)


class Killed(BaseException):
    """Stands for a kill: nothing in the code under test catches it."""


def kill():
    raise Killed


@pytest.mark.parametrize("step", range(7))
def test_ctrl_c_while_a_folder_is_replaced_leaves_it_whole(tmp_path, monkeypatch, step):
    save(tmp_path, OLD)
    stop_at(monkeypatch, step, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        save(tmp_path, NEW)
    assert held(tmp_path) in (OLD, NEW)
    save(tmp_path, {"d.txt": "d"})
    assert held(tmp_path) == {"d.txt": "d"}


@pytest.mark.parametrize("step", range(7))
def test_the_run_after_a_kill_finishes_the_replacement(tmp_path, monkeypatch, step):
    save(tmp_path, OLD)
    stop_at(monkeypatch, step, kill)
    with pytest.raises(Killed):
        save(tmp_path, NEW)
    check_output(tmp_path, folder=True)
    assert held(tmp_path) == (NEW if step else OLD)
    check_output(tmp_path, folder=True)


@pytest.mark.parametrize("step", range(1, 7))
def test_work_saved_into_a_half_replaced_folder_is_kept(tmp_path, monkeypatch, step):
    save(tmp_path, OLD)
    stop_at(monkeypatch, step, kill)
    with pytest.raises(Killed):
        save(tmp_path, NEW)
    (tmp_path / "b.txt").write_text("corrected")
    with pytest.raises(InputError, match="edited since"):
        save(tmp_path, NEW)
    assert (tmp_path / "b.txt").read_text() == "corrected"


def test_a_folder_that_the_first_release_wrote_can_be_replaced(tmp_path):
    for name, text in OLD.items():
        (tmp_path / name).write_text(text)
    (tmp_path / output_folder.RECEIPT).write_text(
        '{"version": 1, "renamed": {}, "sha256": '
        '"f2677d5413842d31e8c51894172b5b301609a982034cadd2929da60677f57d3e"}'
    )
    save(tmp_path, NEW)
    assert held(tmp_path) == NEW


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_killed_runs_drafts_go_with_the_next_output(tmp_path):
    if not (child := os.fork()):
        try:
            with atomic_file(tmp_path / "a"), atomic_folder(tmp_path / "b", FileNames()):
                os.kill(os.getpid(), signal.SIGKILL)
        finally:
            os._exit(1)
    os.waitpid(child, 0)
    assert len(list(tmp_path.glob(".*.draft"))) == 2
    with atomic_file(tmp_path / "other"):
        pass
    assert [file.name for file in tmp_path.iterdir()] == ["other"]


def test_a_draft_that_is_being_written_is_left_alone(tmp_path):
    with atomic_file(tmp_path / "a", text=True) as first:
        with atomic_file(tmp_path / "b", text=True) as second:
            second.write("b")
        first.write("a")
    assert held(tmp_path) == {"a": "a", "b": "b"}


def test_another_machines_draft_goes_only_when_it_is_old(tmp_path):
    old, fresh, users = (tmp_path / f".{name}.draft" for name in ("a" * 32, "b" * 32, "thesis"))
    for draft in (old, fresh, users):
        draft.touch()
    os.utime(old, (0, 0))
    os.utime(users, (0, 0))
    with atomic_file(tmp_path / "out"):
        pass
    assert [draft.exists() for draft in (old, fresh, users)] == [False, True, True]


@pytest.mark.parametrize("given", ["in/deep/a.txt", "in", "in/deep/*.txt", "in/deep/../deep"])
@pytest.mark.parametrize("output", ["in/deep/a.txt", "in/deep/a.ann", "link.ann", "in/deep"])
def test_an_output_may_not_replace_an_input_however_either_is_named(tmp_path, given, output):
    save_to = tmp_path / "in" / "deep"
    save_to.parent.mkdir()
    save(save_to, {"a.txt": "Cells grow.", "a.ann": ""})
    (tmp_path / "link.ann").symlink_to(save_to / "a.ann")
    with pytest.raises(InputError, match="would be lost"):
        check_output(tmp_path / output, [None, tmp_path / given], folder=output == "in/deep")


def test_a_new_file_may_go_into_an_input_folder(tmp_path):
    (tmp_path / "a.txt").touch()
    check_output(tmp_path / "out.jsonl", [tmp_path, "-", "missing"])
    assert [file.name for file in tmp_path.iterdir()] == ["a.txt"]


@contextmanager
def files_of_at_most(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@posix_only
def test_a_full_temporary_folder_is_not_blamed_on_the_output(tmp_path):
    def into_file():
        with scratch_file() as file:
            file.write(b"x" * 200_000)

    def into_folder():
        with scratch_folder() as folder:
            (folder / "rows").write_bytes(b"x" * 200_000)

    for fill in (into_file, into_folder):
        with pytest.raises(BiosiftError, match="TMPDIR") as failure:  # noqa: SIM117
            with files_of_at_most(100_000), atomic_file(tmp_path / "out"):
                fill()
        assert f"{tempfile.gettempdir()} is full" in str(failure.value)


@posix_only
def test_a_full_output_is_not_blamed_on_the_temporary_folder(tmp_path):
    with pytest.raises(OSError) as failure:  # noqa: SIM117
        with files_of_at_most(100_000), atomic_file(tmp_path / "out") as file, scratch_folder():
            file.write(b"x" * 300_000)
    assert (failure.value.errno, failure.value.filename) == (errno.EFBIG, str(tmp_path / "out"))
