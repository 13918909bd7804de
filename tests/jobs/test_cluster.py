"""Real Dask clusters of two worker processes, on loopback."""

import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

distributed = pytest.importorskip("distributed")


def joined(folder="out"):
    return "".join(path.read_bytes().decode() for path in sorted(Path(folder).glob("*.jsonl")))


def test_a_local_cluster_equals_one_process(cli, corpus):
    corpus("a.jsonl", "b.jsonl", "c.jsonl")
    Path("in/d.xml").write_text("")
    result = cli("triggers", "in", "--cluster", "local", "--threads", "2", "-o", "out")
    assert (result.status, "d.xml: it is empty" in result.err) == (3, True)
    assert joined() == cli("triggers", "in").out


def test_killing_a_worker_loses_and_repeats_nothing(cli, corpus, underway, monkeypatch, tmp_path):
    from biosift.jobs.cluster import local_cluster

    corpus("a.jsonl", "b.jsonl", records=80)
    expected = cli("triggers", "in").out
    monkeypatch.chdir("in")  # workers do not share the command's working folder
    with local_cluster(2) as cluster, distributed.Client(cluster) as client:
        monkeypatch.chdir(tmp_path)
        ids = client.run(os.getpid)
        assert [address.rsplit(":", 1)[0] for address in ids] == ["tcp://127.0.0.1"] * 2

        def kill_the_writer():
            import psutil

            partial = underway(Path("out")).resolve()
            [writer] = [
                process
                for process in map(psutil.Process, ids.values())
                if partial in (Path(file.path) for file in process.open_files())
            ]
            writer.kill()
            return partial.read_bytes().count(b"\n")

        with ThreadPoolExecutor() as pool:
            done_at_kill = pool.submit(kill_the_writer)
            result = cli("triggers", "in", "--cluster", cluster.scheduler_address, "-o", "out")
        assert 0 < done_at_kill.result() < 80
    assert (result.status, "The set is complete" in result.err) == (0, True)
    assert joined() == expected
    assert [path.name for path in Path("out").glob(".*")] == [".biosift-job.json"]


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be caught")
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGINT", 130)])
def test_a_signal_stops_a_local_cluster_quietly(corpus, started, underway, name, status):
    corpus("a.jsonl", records=20_000)
    group = "import os; os.setsid()"  # a process group of its own, as in a terminal
    process = started("triggers", "in", "--cluster", "local", "-o", "out", before=group)
    underway(Path("out"))
    (os.killpg if name == "SIGINT" else os.kill)(process.pid, signal.Signals[name])
    said = process.communicate()[1]  # it returns only when the workers have closed stderr too
    assert (process.returncode, "Traceback" in said, joined()) == (status, False, "")


def test_a_scheduler_that_does_not_answer_is_an_error(cli, corpus):
    import dask

    with socket.socket() as ours, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = cli("triggers", *corpus("a.jsonl"), "--cluster", address, "-o", "out")
    assert (result.status, "no Dask scheduler answers" in result.err) == (1, True)


def test_workers_get_the_names_and_vocabulary_of_an_events_job(cli, corpus):
    Path("names.csv").write_text("name,identifier,type\nVEGF,lab:1,Gene_or_gene_product\n")
    command = ["events", *corpus("a.jsonl"), "--vocabulary", "names.csv", "--entity", "VEGF"]
    assert cli(*command, "--cluster", "local", "--threads", "1", "-o", "out").status == 0
    assert joined() == cli(*command).out
    assert '"lab:1"' in joined()
