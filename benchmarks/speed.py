"""Trigger detection beside its peers, on a standoff corpus. Run it on an idle machine.

    python benchmarks/speed.py GE09/train [--model cg]

biosift is timed as the whole command, and the peers (speed_peers.py) without their loading. F1 is
on the corpus's own types, and only shows that the systems do like work.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measuring import measured

from biosift.evaluation.trigger_scores import score_triggers
from biosift.formats.readers.standoff import read_corpus, read_predictions

_PEERS = Path(__file__).with_name("speed_peers.py")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="cg")
    parser.add_argument("--others", nargs="*", default=["cg-fast"], help="more of biosift's models")
    parser.add_argument("--peers", nargs="*", default=["pipeline", "paper", "limit"])
    options = parser.parse_args()
    gold = read_corpus(options.corpus)
    types = {trigger.type for document in gold for trigger in document.triggers}
    command = ("-m", "biosift", "triggers", "-m", options.model)

    def f1_of(output):
        predicted = read_predictions(output, {document.id: document for document in gold})
        return score_triggers(gold, predicted, types=types).f1

    def row(name, seconds, megabytes, f1, remark=""):
        score = f"F1 {f1:.4f}" if f1 else " " * 9
        print(
            f"{name:20}{len(gold) / seconds:7.1f} documents/s {megabytes:6.0f} MB  {score}  "
            f"biosift is {seconds / ours:.2f} times as fast  {remark}",
            flush=True,
        )

    start = min(measured(*command, "--text", "VEGF induces angiogenesis.")[0] for _ in range(4))
    importing = min(measured("-c", "from transformers import pipeline")[0] for _ in range(3))
    print(f"warm start {start:.2f} s, import {importing:.2f} s: {importing / start:.1f} times")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "predicted.jsonl")
        ours, megabytes, _ = measured(*command, options.corpus, "-o", output)
        row("biosift", ours, megabytes, f1_of(output))
        one = measured(*command, options.corpus, "-o", output, "--threads", 1)
        row("biosift, one thread", *one[:2], None)
        for name in options.others:
            measured("-m", "biosift", "models", "download", name)
            other = measured(*command[:-1], name, options.corpus, "-o", output)
            row(f"biosift, {name}", *other[:2], f1_of(output))
    for peer in options.peers:
        _, megabytes, printed = measured(_PEERS, peer, options.model, options.corpus)
        row(peer, megabytes=megabytes, **json.loads(printed))


if __name__ == "__main__":
    main()
