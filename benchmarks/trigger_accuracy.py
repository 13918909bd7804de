"""Score a trigger model through the command, beside the same weights in fp32 and a word list.

    python benchmarks/trigger_accuracy.py MODEL GOLD [--types mlee19] [--word-list TRAIN...]

The word list gives each word its most frequent type in TRAIN, where "no trigger" is a type too.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from reference import onnx_runner

from biosift import Trigger, TriggerDetector, evaluate
from biosift.evaluation.trigger_scores import MLEE_19, score_triggers
from biosift.formats.readers.standoff import read_corpus
from biosift.runtime.folder import ModelFolder
from biosift.text.words import split_words


def word_list(train, documents):
    counts = defaultdict(Counter)
    for document in train:
        types = {(each.start, each.end): each.type for each in document.triggers}
        for start, end in split_words(document.text):
            counts[document.text[start:end].lower()][types.get((start, end))] += 1
    usual = {word: types.most_common(1)[0][0] for word, types in counts.items()}
    for document in documents:
        words = ((a, b, document.text[a:b]) for a, b in split_words(document.text))
        found = (Trigger(*word, type) for word in words if (type := usual.get(word[2].lower())))
        yield replace(document, triggers=tuple(found))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("gold", type=Path)
    parser.add_argument("--types", choices=["mlee19"])
    parser.add_argument("--word-list", type=Path, nargs="+", default=[])
    parser.add_argument("--no-fp32", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "predicted.jsonl")
        command = ["biosift", "triggers", options.gold, "-m", options.model, "-o", output]
        subprocess.run([sys.executable, "-m", *command], check=True)
        result = evaluate("triggers", options.gold, output, types=options.types)
    scores, (low, high) = result.scores, result.estimates["overall"].intervals["f1"]
    print(
        f"int8: P {scores.precision:.4f}, R {scores.recall:.4f}, F1 {scores.f1:.4f} "
        f"({low:.3f} to {high:.3f}), calibration error {result.calibration_error:.3f}"
    )
    gold, types = read_corpus(options.gold), MLEE_19 if options.types else None
    others = {}
    if not options.no_fp32:
        folder = ModelFolder.open(options.model)
        others["fp32"] = TriggerDetector(folder, onnx_runner(folder)).pipe(gold)
    if train := [each for path in options.word_list for each in read_corpus(path)]:
        others["word list"] = word_list(train, gold)
    for name, predicted in others.items():
        print(f"{name}: F1 {score_triggers(gold, predicted, types=types).f1:.4f}")


if __name__ == "__main__":
    main()
