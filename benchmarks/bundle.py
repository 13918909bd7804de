"""Train the bundled models, and store them thin in the package.

    python benchmarks/bundle.py DATA [STEP...]

DATA holds events/{ge09,cg,mlee} and bioasq (docs/figures.md). A step is a `biosift train` command
that writes runs/STEP. A finished step is not repeated, and an interrupted one continues. A step
with a bundled model's name ends by replacing that model, but for its card.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from bundle_data import choose_snippets, slice_cg

from biosift.runtime.folder import BUNDLED, ModelFolder, is_model
from biosift.training.thin import write_thin

RUNS = Path("runs")
_SCORED = "--exclude MLEE/test --exclude MLEE/devel --exclude CG/devel"
_UNSEEN = "--exclude BIOASQ:9 --exclude BIOASQ:10"
_CG_DEV = f"triggers CG/train --dev runs/cg-slice --exclude runs/cg-slice {_SCORED}"
_MLEE_DEV = "triggers MLEE/train --dev MLEE/devel --exclude MLEE/test --exclude MLEE/devel"
_NOISY = "--set word_dropout=0.06"
# The label prefix takes a quarter of the time, and the ablation finds no gain from it.
_LEAN = f"{_NOISY} --set label_prefix=false --set window=128 --set batch_tokens=480"
_TAUGHT = f"{_LEAN} --unlabelled runs/snippets.jsonl"
_BY_CG = f"{_TAUGHT} --teacher runs/cg-small --teacher runs/cg-large"
_BY_MLEE = (
    f"{_TAUGHT} --teacher runs/mlee-alone --teacher runs/mlee-small --teacher runs/mlee-large"
)
_ON_8B = f"--dev BIOASQ:8 --exclude BIOASQ:8 {_UNSEEN}"
_FINAL = "--seed 1 --set head_learning_rate=1e-3"
# A step whose name ends in -dev chooses thresholds on held-out data. The next carries them over.
STEPS = {
    "genia": f"triggers GE09/train --dev-fraction 0.06 --exclude GE09/devel {_SCORED} --epochs 3",
    "cg-small": f"{_CG_DEV} {_NOISY} --encoder genia --epochs 12 --set learning_rate=2.5e-4",
    "cg-large": f"{_CG_DEV} {_LEAN} --encoder sentence-transformers/all-MiniLM-L12-v2 --epochs 8 "
    "--set learning_rate=2e-4 --set averaging=0.995",
    "cg-dev": f"{_CG_DEV} {_BY_CG} --encoder runs/cg-small --epochs 4 --set unlabelled=3 "
    "--set learning_rate=1.5e-4 --set head_learning_rate=1e-3",
    "cg": f"triggers CG/train {_SCORED} {_BY_CG} {_FINAL} --encoder runs/cg-dev --epochs 2 "
    "--settings-from runs/cg-dev --set unlabelled=0.5 --set learning_rate=8e-5",
    "cg-fast": f"{_CG_DEV} {_TAUGHT} --teacher runs/cg-dev --encoder runs/cg-dev --epochs 3 "
    "--set layers=3 --set learning_rate=3e-4",
    "mlee-alone": "triggers MLEE/train",
    "mlee-small": f"{_MLEE_DEV} {_LEAN} --encoder runs/cg-dev --epochs 4 "
    "--set learning_rate=1.5e-4",
    "mlee-large": f"{_MLEE_DEV} {_LEAN} --encoder runs/cg-large --epochs 4 "
    "--set learning_rate=1e-4",
    "mlee-dev": f"{_MLEE_DEV} {_BY_MLEE} --encoder runs/mlee-small --epochs 2 "
    "--set unlabelled=3 --set learning_rate=1e-4 --set head_learning_rate=1e-3",
    "mlee": f"triggers MLEE/train MLEE/devel --exclude MLEE/test {_BY_MLEE} {_FINAL} --epochs 2 "
    "--encoder runs/mlee-dev --settings-from runs/mlee-dev --set unlabelled=0.5 "
    "--set learning_rate=8e-5",
    "ideal-dev": f"ideal BIOASQ:3-7 {_ON_8B}",
    "yesno-dev": f"yesno BIOASQ:1-7 {_ON_8B}",
    "spans-first": f"spans BIOASQ:1-7 {_ON_8B}",
    "spans-dev": f"spans BIOASQ:1-7 {_ON_8B} --encoder runs/spans-first --seed 1 "
    "--set learning_rate=3e-5 --set head_learning_rate=3e-4",
    **{
        task: f"{task} BIOASQ:8 --encoder runs/{task}-dev --settings-from runs/{task}-dev "
        f"{_UNSEEN} --set learning_rate={rate} --set head_learning_rate=1e-4"
        for task, rate in (("ideal", 3e-5), ("yesno", 1.5e-5), ("spans", 2e-5))
    },
    "rerank": "ideal BIOASQ:1 --recipe rerank",
}
_MEGABYTES = {
    "genia": 4.5, "cg": 5.2, "cg-fast": 2.4, "mlee": 6.3, "ideal": 2, "yesno": 5, "spans": 7,
    "rerank": 0,
}  # fmt: skip


def expand(step: str, data: Path) -> list[str]:
    arguments: list[str] = []
    for word in STEPS[step].split():
        corpus, _, part = word.partition("/")
        if word.startswith("BIOASQ:"):
            first, *last = map(int, word.removeprefix("BIOASQ:").split("-"))
            years = range(first, max([first, *last]) + 1)
            files = [f for year in years for f in sorted(data.glob(f"bioasq/{year}B*_golden.json"))]
            option = [arguments.pop()] if arguments[-1].startswith("--") else []
            arguments += (each for file in files for each in (*option, str(file)))
        elif corpus in ("MLEE", "CG", "GE09"):
            arguments.append(str(data / "events" / corpus.lower() / part))
        else:
            arguments.append(word)
    return arguments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("steps", nargs="*", default=list(STEPS), help=", ".join(STEPS))
    options = parser.parse_args()
    slice_cg(options.data, RUNS / "cg-slice")
    if not (snippets := RUNS / "snippets.jsonl").exists():
        choose_snippets(options.data, snippets)
    for step in options.steps:
        if not is_model(RUNS / step):
            command = [sys.executable, "-m", "biosift", "train", *expand(step, options.data)]
            subprocess.run([*command, "--threads", "1", "-o", str(RUNS / step)], check=True)
        if step in _MEGABYTES:
            kept = write_thin(ModelFolder.open(RUNS / step), BUNDLED / step, _MEGABYTES[step])
            print(f"{step} keeps {kept:.0%} of its squared change from the base.")


if __name__ == "__main__":
    main()
