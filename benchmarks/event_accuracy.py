"""Score the event models on every scored set: events, triggers, negation, relations and linking.

    python benchmarks/event_accuracy.py DATA WORK [--models general cg=runs/cg] [--sets cg pc]
                                                  [--rehearse N] [--threads N]

DATA holds the corpora, as docs/figures.md lays them out. WORK keeps each model's predictions under
its identity, so that nothing is predicted twice, and a page of the errors behind each figure.
Empty it after a change to the lexicon or to the code that predicts, which no identity covers.
`--rehearse N` takes N training documents in place of each scored set, to try this script.
"""

import argparse
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import biosift
from biosift.evaluation.matches import NOTHING
from biosift.formats.readers.standoff import read_corpus
from biosift.runtime.folder import ModelFolder
from biosift.statistics.estimate import digest
from biosift.text.type_names import common_name


@dataclass(frozen=True)
class ScoredSet:
    """`models` are scored on it, for `tasks`. `options` are each task's conventions."""

    title: str
    path: str
    models: tuple[str, ...]
    tasks: tuple[str, ...]
    options: dict = field(default_factory=dict)


PC_SLICE = 50  # the documents with the highest PMIDs
WHOLE = ("triggers", "events")
SETS = {
    "cg": ScoredSet("CG devel", "events/cg/devel", ("cg", "general"), (*WHOLE, "entities")),
    "mlee": ScoredSet(
        "MLEE test",
        "events/mlee/test",
        ("mlee",),
        (*WHOLE, "relations"),
        {"events": {"modifiers": False}, "triggers": {"types": "mlee19"}},
    ),
    "mlee-relations": ScoredSet("MLEE test", "events/mlee/test", ("general",), ("relations",)),
    "ge09": ScoredSet("GENIA 2009 devel", "events/ge09/devel", ("genia",), ("triggers",)),
    "ge11": ScoredSet(
        "GENIA 2011 devel",
        "events/ge11/devel",
        ("genia",),
        WHOLE,
        {"events": {"modifiers": False, "roles": "Theme,Cause"}},
    ),
    "pc": ScoredSet("PC's scored slice", "events/pc/train", ("general",), WHOLE),
    "drugprot": ScoredSet(
        "DrugProt devel", "relations/drugprot/devel", ("general",), ("relations",)
    ),
    "biored": ScoredSet(
        "BioRED devel",
        "entities/biored/devel.pubtator",
        ("general",),
        ("entities",),
        {"entities": {"types": "gold"}},
    ),
}
MODES = {"triggers": {"events": False}, "text": {}, "given": {"given_entities": True}}


@cache
def gold_documents(data, path, rehearse):
    if rehearse:
        path = re.sub("devel|test", "train", path)
    path = data / path
    documents = read_corpus(path) if path.is_dir() else list(biosift.read(path))
    if path.parent.name == "pc":
        documents.sort(key=lambda each: int(re.search(r"\d+", each.id)[0]))
        documents = documents[:-PC_SLICE] if rehearse else documents[-PC_SLICE:]
    return documents[:rehearse]


def predictions(model, gold, mode, options):
    """Predict from the text alone, or with the entities that a shared task gives."""
    key = f"{ModelFolder.open(model).identity}-{digest(each.id for each in gold)}-{mode}"
    if not (path := options.work / f"{key}.jsonl").exists():
        inputs = (
            biosift.Document(
                each.id,
                each.text,
                entities=tuple(
                    replace(entity, equivalents=())
                    for entity in each.entities
                    if mode == "given" and not entity.site
                ),
            )
            for each in gold
        )
        extractor = biosift.Extractor.load(model, threads=options.threads, **MODES[mode])
        biosift.write(extractor.pipe(inputs), path)
    return list(biosift.read(path))


def in_gold_names(documents, gold):
    """The trigger score compares names as they are, and `general` has its own for some types."""
    names = {common_name(t.type): t.type for each in gold for t in each.triggers}
    for each in documents:
        triggers = (replace(t, type=names.get(common_name(t.type), t.type)) for t in each.triggers)
        yield replace(each, triggers=tuple(triggers))


def percent(value):
    return "none" if value is None else f"{100 * value:.1f}"


def measures(found):
    spread = " to ".join(map(percent, found["intervals"].get("f1", ())))
    precision, recall, f1 = (percent(found[name]) for name in ("precision", "recall", "f1"))
    return f"P {precision}, R {recall}, F1 {f1} ({spread}), {found['gold']:,} gold"


def report(title, found):
    error = found["calibration_error"]
    calibration = "" if error is None else f", calibration error {error:.3f}"
    print(f"{title}: {measures(found)}{calibration}")
    for part, figures in found.items():
        if part.startswith(("linking", "negation", "speculation")):
            print(f"    {part}: {measures(figures)}")
    if sign := found.get("sign"):
        print(f"    right sign: {percent(sign['accuracy'])} of {sign['pairs']:,} pairs")
    if "best_rows_precision" in found:
        print(f"    precision at 30% recall: {percent(found['best_rows_precision'])}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    names = sorted({name for each in SETS.values() for name in each.models})
    parser.add_argument("--models", nargs="+", default=names, metavar="NAME[=FOLDER]")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--tasks", nargs="+", choices=[*WHOLE, "entities", "relations"])
    parser.add_argument("--rehearse", type=int, metavar="N")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    models = {each.split("=")[0]: each.split("=", 1)[-1] for each in options.models}
    if unknown := models.keys() - names:
        parser.error(f"no set is scored with {min(unknown)}; say which it stands for, as cg=FOLDER")
    options.work.mkdir(parents=True, exist_ok=True)

    negations = defaultdict(lambda: NOTHING)
    runs = (
        (key, SETS[key], name, task, mode)
        for key in options.sets
        for name in SETS[key].models
        for task in SETS[key].tasks
        for mode in {"triggers": ["triggers"], "events": ["given", "text"]}.get(task, ["text"])
        if name in models and task in (options.tasks or [task])
    )
    for key, scored, name, task, mode in runs:
        gold = gold_documents(options.data, scored.path, options.rehearse)
        said = predictions(models[name], gold, mode, options)
        result = biosift.evaluate(
            task,
            gold,
            in_gold_names(said, gold) if task == "triggers" else said,
            models=models[name],
            html=options.work / f"{name}-{key}-{task}-{mode}.html",
            **scored.options.get(task, {}),
        )
        how = "entities given" if mode == "given" else "from text"
        where = f"REHEARSAL for {scored.title}" if options.rehearse else scored.title
        report(f"{name}, {where}, {task}, {how}", result.to_json())
        labelled = sum((each for each in result.by_type.values() if each.gold), NOTHING)
        if labelled.predicted < result.scores.predicted:
            print(f"    F1 without the types that the gold data lacks: {percent(labelled.f1)}")
        if task == "events":
            for pool in (name, "all models"):
                negations[pool, how] += sum(result.scores.parts["negation"], NOTHING)
    for (pool, how), counts in sorted(negations.items()):
        print(
            f"Negation in the events found, pooled, {pool}, {how}: P {percent(counts.precision)}, "
            f"R {percent(counts.recall)}, {counts.gold:,} gold"
        )


if __name__ == "__main__":
    main()
