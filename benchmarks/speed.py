"""Triggers and events beside their peers, on a standoff corpus. Run it on an idle machine.

    python benchmarks/speed.py GE09/train [--model cg] [--release COMMIT] [--rounds N]

biosift is timed as the whole command, and the peers (speed_peers.py) without their loading. F1 is
of triggers, on the corpus's own types, and only shows that the systems do like work.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from measuring import measured

from biosift.evaluation.trigger_scores import score_triggers
from biosift.formats.readers.standoff import read_corpus, read_predictions

_PEERS = Path(__file__).with_name("speed_peers.py")
_SENTENCE = ("--text", "VEGF induces angiogenesis.")
_CROWDED = """
import time, biosift
extractor = biosift.Extractor.load(threads=1)
extractor("VEGF induces angiogenesis.")
genes = ", ".join(f"{stem}{n}" for stem in ("IL-", "CD", "CCL", "MMP", "FGF") for n in range(1, 41))
start = time.perf_counter()
document = extractor(f"TNF induces the expression and phosphorylation of {genes} and binds them.")
print(f"{time.perf_counter() - start:.2f} s for {len(document.entities)} entities")
"""


def checked_out(commit, scratch):
    """Return the environment in which Python imports that commit's biosift."""
    archive = scratch / "release.tar"
    git = ["git", "-C", Path(__file__).parents[1], "archive", "-o", archive, commit, "src"]
    subprocess.run(git, check=True)
    shutil.unpack_archive(archive, scratch, filter="data")
    return os.environ | {"PYTHONPATH": str(scratch / "src")}


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="cg")
    parser.add_argument("--others", nargs="*", default=["cg-fast"], help="more of biosift's models")
    parser.add_argument("--release", help="a commit whose `triggers` is timed too")
    parser.add_argument("--rounds", type=int, default=1, help="the fastest of them counts")
    parser.add_argument("--peers", nargs="*", default=["pipeline", "paper", "limit"])
    options = parser.parse_args()
    gold = read_corpus(options.corpus)
    types = {trigger.type for document in gold for trigger in document.triggers}
    triggers = ("triggers", "-m", options.model)
    runs = {"triggers": (triggers, None), "events": (("events",), None)}
    if options.release:
        runs[f"triggers at {options.release}"] = triggers, checked_out(options.release, scratch)
    once = {
        "triggers, one thread": ((*triggers, "--threads", 1), None),
        **{f"triggers, {name}": (("triggers", "-m", name), None) for name in options.others},
    }

    def run(name, *arguments):
        command, environment = (runs | once)[name]
        return measured("-m", "biosift", *command, *arguments, environment=environment)[:2]

    def row(name, seconds, megabytes, f1, remark=""):
        score = f"F1 {f1:.4f}" if f1 else " " * 9
        print(
            f"{name:22}{len(gold) / seconds:6.1f} documents/s {megabytes:5.0f} MB  {score}  "
            f"{ours / seconds:.3f} of the speed of triggers  {remark}",
            flush=True,
        )

    starts = {name: min(run(name, *_SENTENCE)[0] for _ in range(5)) for name in runs | once}
    for name in runs:
        print(
            f"warm start of {name}: {starts[name]:.2f} s, {starts[name] / starts['triggers']:.2f}"
        )
    print("a crowded sentence:", measured("-c", _CROWDED)[2].strip())
    found = {name: [] for name in runs | once}
    for name in [*runs] * options.rounds + [*once]:  # in turns, so that a drift touches them all
        found[name].append(run(name, options.corpus, "-o", scratch / f"{name}.jsonl"))
    ours = min(found["triggers"])[0]
    for name, results in found.items():
        predicted = read_predictions(scratch / f"{name}.jsonl", {each.id: each for each in gold})
        row(name, *min(results), score_triggers(gold, predicted, types=types).f1)
    if "pipeline" in options.peers:
        importing = min(measured("-c", "from transformers import pipeline")[0] for _ in range(2))
        print(f"importing the pipeline: {importing / starts['triggers']:.1f} warm starts")
    for peer in options.peers:
        _, megabytes, printed = measured(_PEERS, peer, options.model, options.corpus)
        row(peer, megabytes=megabytes, **json.loads(printed))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
