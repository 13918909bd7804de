"""Fit and score the question-type model.

    python benchmarks/question_type.py select BIOASQ   # fit on 1b to 7b, compare settings on 8b
    python benchmarks/question_type.py fit BIOASQ      # fit on 1b to 8b, write the package's file
    python benchmarks/question_type.py score BIOASQ    # score the package's file on 10b

BIOASQ is a folder of `<year>B<batch>_golden.json` files.
"""

import argparse
import json
from collections import Counter
from itertools import accumulate
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy, embedding_bag

from biosift.answers.bioasq.questions import read_question_files
from biosift.answers.models import question_type
from biosift.answers.models.question_type import TYPES, classify, detect_type, features
from biosift.statistics.bootstrap import Sample, intervals

PENALTY, MIN_COUNT = 3.0, 5  # chosen with `select`
STEPS, RATE = 300, 0.1
CREDIT = (
    "Fitted on the questions of BioASQ Task b, years 1 to 8 (bioasq.org), which BioASQ's experts "
    "wrote and typed. BioASQ's terms apply."
)


def read_years(folder, years):
    return read_question_files(
        file for year in years for file in sorted(folder.glob(f"{year}B*_golden.json"))
    )


def fit(questions, penalty, min_count):
    """Softmax regression with an L2 penalty, by full-batch Adam."""
    found = [sorted(features(question.body)) for question in questions]
    counts = Counter(name for names in found for name in names)
    kept = sorted(name for name, count in counts.items() if count >= min_count)
    index = {name: column for column, name in enumerate(kept)}
    held = [[index[name] for name in names if name in index] for names in found]
    columns = torch.tensor([column for row in held for column in row])
    starts = torch.tensor([0, *accumulate(map(len, held[:-1]))])
    targets = torch.tensor([TYPES.index(question.type) for question in questions])
    weights = torch.zeros(len(kept), len(TYPES), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([weights], RATE, betas=(0.9, 0.99), weight_decay=penalty)
    for step in range(1, STEPS + 1):
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        optimiser.zero_grad()
        logits = embedding_bag(columns, weights, starts, mode="sum")  # questions x types
        cross_entropy(logits, targets, reduction="sum").backward()
        optimiser.step()
    return dict(zip(kept, (weights.detach().round(decimals=2) + 0.0).tolist(), strict=True))


def select(folder):
    train, dev = read_years(folder, range(1, 8)), read_years(folder, [8])
    print(f"{len(train)} questions to fit, {len(dev)} to compare\npenalty  min count  accuracy")
    for penalty in (1.0, 3.0, 10.0):
        for min_count in (3, 5):
            weights = fit(train, penalty, min_count)
            right = sum(classify(features(each.body), weights) == each.type for each in dev)
            print(f"{penalty:7}  {min_count:9}  {right / len(dev):8.3f}")


def write(folder):
    weights = fit(read_years(folder, range(1, 9)), PENALTY, MIN_COUNT)
    head = {"version": question_type.VERSION, "credit": CREDIT, "types": TYPES}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in weights.items())
    path = Path(question_type.__file__).with_name(question_type.WEIGHTS_FILE)
    path.write_bytes(f'{json.dumps(head)[:-1]}, "weights": {{\n{lines}\n}}}}\n'.encode())
    print(f"{path}: {len(weights)} features, {path.stat().st_size // 1000} kB")


def score(folder):
    pairs = {each.id: (each.type, detect_type(each.body)) for each in read_years(folder, [10])}
    sample = Sample(("accuracy",), {id: [gold == said] for id, (gold, said) in pairs.items()})
    low, high = intervals(sample, resamples=10_000, seed=0)["accuracy"]
    accuracy = sample.figures()["accuracy"]
    print(f"accuracy {accuracy:.3f} ({low:.3f} to {high:.3f}) on {len(pairs)} questions")
    confusions = Counter(pairs.values())
    print(f"{'gold':8}", *(f"{said:>8}" for said in TYPES))
    for gold in TYPES:
        print(f"{gold:8}", *(f"{confusions[gold, said]:8}" for said in TYPES))


if __name__ == "__main__":
    steps = {"select": select, "fit": write, "score": score}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=steps)
    parser.add_argument("bioasq", type=Path)
    arguments = parser.parse_args()
    steps[arguments.step](arguments.bioasq)
