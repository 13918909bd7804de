"""Train the bundled models, and store them thin in the package.

    python benchmarks/bundle.py DATA [STEP...]

DATA holds the corpora that docs/figures.md lists. A step is a `biosift train` command
that writes runs/STEP. A finished step is not repeated, and an interrupted one continues. A step
with a bundled model's name ends by replacing that model, but for its card.
"""

import argparse
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from bundle_calibration import matched_to_parent
from bundle_data import choose_snippets, reword, slice_cg, slice_for_general, slice_genia
from claims import scifact_documents
from yesno_pairs import write_pairs

from biosift.runtime.folder import BUNDLED, ModelFolder, Settings, is_model
from biosift.training.recipe import load_recipe, to_toml
from biosift.training.thin import write_thin

RUNS = Path("runs")
_SCORED = "--exclude MLEE/test --exclude MLEE/devel --exclude CG/devel"
_UNSEEN = "--exclude BIOASQ:9 --exclude BIOASQ:10"
_CG_DEV = f"triggers CG/train --dev runs/cg-slice --exclude runs/cg-slice {_SCORED}"
_NOISY = "--set word_dropout=0.06"
# The label prefix takes a quarter of the time, and the ablation finds no gain from it.
_LEAN = f"{_NOISY} --set label_prefix=false --set window=128 --set batch_tokens=480"
_TAUGHT = f"{_LEAN} --unlabelled runs/snippets.jsonl"
_BY_CG = f"{_TAUGHT} --teacher runs/cg-small --teacher runs/cg-large"
_MLEE_DEV = "triggers MLEE/train --dev MLEE/devel --exclude MLEE/test --exclude MLEE/devel"
_BY_MLEE = (
    f"{_TAUGHT} --teacher runs/mlee-alone --teacher runs/mlee-small --teacher runs/mlee-large"
)
_ON_8B = f"--dev BIOASQ:8 --exclude BIOASQ:8 {_UNSEEN}"
_FINAL = "--seed 1 --set head_learning_rate=1e-3"
_GENIA = f"--dev runs/genia-slice --exclude runs/genia-slice GE09/devel {_SCORED}"
_HELD = (
    "runs/slices/scored/pc runs/slices/dev/pc runs/slices/dev/drugprot runs/slices/dev/chemprot "
    "runs/slices/dev/biored.pubtator GE09/devel GE11/devel DRUGPROT/devel BIORED/devel "
    "BC5CDR/devel NCBI-DISEASE/devel MLEE/test MLEE/devel CG/devel"
)
_CORPORA = (
    "CG/train PC/train EPI/train GE09/train CHEMPROT/train DRUGPROT/train BIORED/train "
    "BC5CDR/train NCBI-DISEASE/train NLM-GENE/train"
)
_CG_MORE, _PC_MORE, _MLEE_MORE, _GENIA_MORE = (
    f"runs/reworded/{corpus}-reworded.jsonl" for corpus in ("cg", "pc", "mlee", "ge09")
)
_GENERAL = (
    f"--recipe general --dev runs/slices/dev/pc runs/slices/dev/biored.pubtator --exclude {_HELD}"
)
# Under a frozen encoder an epoch costs a fraction, and the heads need more of them than it does.
_HEADS = "--set frozen_layers=6 --set batch_tokens=1024 --set head_learning_rate=3e-3"
_GENTLE = (
    "--set frozen_layers=2 --set warmup=0.05 --set head_learning_rate=1e-3 --set averaging=0.995 "
    "--set patience=9"
)
_LATE = {
    "epi": 0.12, "ge09": 0.12, "chemprot": 0.45, "biored": 0.22, "bc5cdr": 0.1,
    "ncbi_disease": 0.04, "nlm_gene": 0.07,
}  # fmt: skip
# A model of triggers alone teaches, so that the other heads cost the triggers nothing.
_KEPT = "--unlabelled runs/snippets.jsonl --set unlabelled=1"


def _shares(recipe: str, **shares: float) -> str:
    """Change how much of a corpus an epoch takes."""
    corpora = load_recipe("events", recipe).values()["corpora"]
    for name, share in shares.items():
        corpora.setdefault(name.replace("_", "-"), {})["share"] = share
    return f"--set corpora={to_toml(corpora).replace(' ', '')}"


# A step whose name ends in -dev chooses thresholds on held-out data. The next carries them over.
STEPS = {
    "genia-triggers": f"triggers GE09/train {_GENIA} --epochs 3",
    "cg-small": f"{_CG_DEV} {_NOISY} --encoder runs/genia-triggers --epochs 12 "
    "--set learning_rate=2.5e-4",
    "cg-large": f"{_CG_DEV} {_LEAN} --encoder sentence-transformers/all-MiniLM-L12-v2 --epochs 8 "
    "--set learning_rate=2e-4 --set averaging=0.995",
    "cg-dev": f"{_CG_DEV} {_BY_CG} --encoder runs/cg-small --epochs 4 --set unlabelled=3 "
    "--set learning_rate=1.5e-4 --set head_learning_rate=1e-3",
    "cg-triggers": f"triggers CG/train {_SCORED} {_BY_CG} {_FINAL} --encoder runs/cg-dev "
    "--epochs 2 --settings-from runs/cg-dev --set unlabelled=0.5 --set learning_rate=8e-5",
    "cg-fast": f"{_CG_DEV} {_TAUGHT} --teacher runs/cg-dev --encoder runs/cg-dev --epochs 3 "
    "--set layers=3 --set learning_rate=3e-4",
    "mlee-alone": "triggers MLEE/train",
    "mlee-small": f"{_MLEE_DEV} {_LEAN} --encoder runs/cg-dev --epochs 4 "
    "--set learning_rate=1.5e-4",
    "mlee-large": f"{_MLEE_DEV} {_LEAN} --encoder runs/cg-large --epochs 4 "
    "--set learning_rate=1e-4",
    "mlee-taught": f"{_MLEE_DEV} {_BY_MLEE} --encoder runs/mlee-small --epochs 2 "
    "--set unlabelled=3 --set learning_rate=1e-4 --set head_learning_rate=1e-3",
    "mlee-triggers": f"triggers MLEE/train MLEE/devel --exclude MLEE/test {_BY_MLEE} {_FINAL} "
    "--epochs 2 --encoder runs/mlee-taught --settings-from runs/mlee-taught --set unlabelled=0.5 "
    "--set learning_rate=8e-5",
    "general-heads": f"events {_CORPORA} {_GENERAL} {_HEADS} --encoder runs/cg-triggers --epochs 3 "
    + _shares(
        "general", epi=0.3, ge09=0.4, chemprot=0.3, drugprot=0.6, biored=0.1, bc5cdr=0.04,
        ncbi_disease=0.02, nlm_gene=0.04,
    ),
    "general-dev": f"events {_CORPORA} {_GENERAL} --encoder runs/general-heads --epochs 3 --seed 1",
    "general-long": f"events {_CORPORA} {_CG_MORE} {_PC_MORE} {_GENERAL} {_GENTLE} --epochs 7 "
    "--seed 2 --encoder runs/general-dev --set head_learning_rate=1.5e-3 "
    + _shares("general", **_LATE),
    "general": f"events {_CORPORA} {_CG_MORE} {_PC_MORE} runs/reworded/invented.jsonl {_GENERAL} "
    f"{_GENTLE} --epochs 2 --seed 3 --encoder runs/general-long --set learning_rate=1.2e-4 "
    + _shares("general", **_LATE | {"cg_reworded": 0.15, "pc_reworded": 0.25, "invented": 0.5}),
    "cg": f"events CG/train {_CG_MORE} {_SCORED} {_GENTLE} --encoder runs/general-long --epochs 4 "
    f"--settings-from runs/general-long --set learning_rate=1e-4 {_KEPT} "
    "--teacher runs/cg-triggers "
    + _shares("events", cg_reworded=0.3),
    "mlee-dev": f"events MLEE/train {_MLEE_MORE} --dev MLEE/devel --exclude MLEE/test MLEE/devel "
    f"{_GENTLE} --encoder runs/cg --epochs 4 " + _shares("events", mlee_reworded=0.3),
    "mlee": f"events MLEE/train MLEE/devel --exclude MLEE/test {_GENTLE} --seed 1 --epochs 4 "
    "--encoder runs/mlee-dev --settings-from runs/mlee-dev --set learning_rate=1e-4 "
    f"{_KEPT} --teacher runs/mlee-triggers",
    "genia-heads": f"events GE09/train {_GENIA} {_HEADS} --encoder runs/genia-triggers --epochs 4",
    "genia": f"events GE09/train {_GENIA_MORE} {_GENIA} {_GENTLE} --encoder runs/genia-heads "
    "--epochs 5 --seed 1 --set learning_rate=2e-4 --set word_dropout=0.03 "
    + _shares("events", ge09_reworded=0.3),
    "ideal-dev": f"ideal BIOASQ:3-7 {_ON_8B}",
    "yesno-dev": f"yesno BIOASQ:1-7 {_ON_8B}",
    "spans-first": f"spans BIOASQ:1-7 {_ON_8B}",
    "spans-dev": f"spans BIOASQ:1-7 {_ON_8B} --encoder runs/spans-first --seed 1 "
    "--set learning_rate=3e-5 --set head_learning_rate=3e-4",
    **{
        step: f"{task} BIOASQ:8 --encoder runs/{task}-dev --settings-from runs/{task}-dev "
        f"{_UNSEEN} --set learning_rate={rate} --set head_learning_rate=1e-4"
        for step, task, rate in (
            ("ideal", "ideal", 3e-5), ("yesno-bioasq", "yesno", 1.5e-5), ("spans", "spans", 2e-5)
        )
    },
    "yesno": "yesno runs/pairs/pairs.jsonl runs/pairs/bioasq.json --encoder runs/yesno-bioasq "
    f"--settings-from runs/yesno-bioasq {_UNSEEN} --set third_class=true --set lora_rank=8 "
    "--set frozen_layers=3 --set learning_rate=1e-3 --set head_learning_rate=2e-3 "
    "--set batch_tokens=600",
    "rerank": "ideal BIOASQ:1 --recipe rerank",
}  # fmt: skip
_MEGABYTES = {
    "general": 8, "genia": 7, "cg": 8, "cg-fast": 2.4, "mlee": 8, "ideal": 2, "yesno": 5,
    "spans": 7, "rerank": 0,
}  # fmt: skip


def expand(words: str, data: Path) -> list[str]:
    arguments: list[str] = []
    for word in words.split():
        corpus, _, part = word.partition("/")
        if word.startswith("BIOASQ:"):
            first, *last = map(int, word.removeprefix("BIOASQ:").split("-"))
            years = range(first, max([first, *last]) + 1)
            files = [f for year in years for f in sorted(data.glob(f"bioasq/{year}B*_golden.json"))]
            option = [arguments.pop()] if arguments[-1].startswith("--") else []
            arguments += (each for file in files for each in (*option, str(file)))
        elif corpus.isupper() and part:
            [path] = data.glob(f"*/{corpus.lower()}/{part}*")
            arguments.append(str(path))
        else:
            arguments.append(word)
    return arguments


def _shipped(step: str, data: Path) -> ModelFolder:
    """A taught model takes its triggers' settings from its teacher, whose doubts it has learned."""

    def given(settings: Settings) -> ModelFolder:
        changed = folder.config.settings | settings
        return replace(folder, config=replace(folder.config, settings=changed))

    folder = ModelFolder.open(RUNS / step)
    if step in ("cg", "mlee"):
        folder = given(ModelFolder.open(RUNS / f"{step}-triggers").config.settings)
    if step == "cg":  # it and its parents have seen all of CG, so no slice is left to fit on
        texts = [each.text for each in scifact_documents(data / "claims") if "tumor" in each.text]
        parent = ModelFolder.open(RUNS / "general-long")
        folder = given(matched_to_parent(folder, parent, texts[:150]))
    return folder


def derive_data(data: Path) -> None:
    slice_cg(data, RUNS / "cg-slice")
    slice_genia(data, RUNS / "genia-slice")
    slice_for_general(data, RUNS / "slices")
    if not (RUNS / "reworded").exists():
        held_out = map(Path, expand(f"{_HELD} runs/genia-slice", data))
        reword(data, list(held_out), RUNS / "reworded")
    if not (RUNS / "pairs").exists():
        write_pairs(data, RUNS / "pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("steps", nargs="*", default=list(STEPS), help=", ".join(STEPS))
    options = parser.parse_args()
    derive_data(data := options.data)
    if not (snippets := RUNS / "snippets.jsonl").exists():
        choose_snippets(data, snippets)
    for step in options.steps:
        if not is_model(RUNS / step):
            command = [sys.executable, "-m", "biosift", "train", *expand(STEPS[step], data)]
            subprocess.run([*command, "--threads", "1", "-o", str(RUNS / step)], check=True)
        if step in _MEGABYTES:
            kept = write_thin(_shipped(step, data), BUNDLED / step, _MEGABYTES[step])
            print(f"{step} keeps {kept:.0%} of its squared change from the base.")


if __name__ == "__main__":
    main()
