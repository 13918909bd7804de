"""`biosift demo`: events, relations and answers, on a few bundled sentences."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from biosift.cli.options import Device, Threads

_SAMPLE = Path(__file__).with_name("sample.json")
_NOTES = (
    "VEGF induces angiogenesis.",
    "Sunitinib inhibits angiogenesis.",
    "Sutent suppressed angiogenesis in mice.",
    "Endostatin blocks angiogenesis.",
    "Knockdown of HIF1A reduced VEGF expression.",
    "Aspirin did not inhibit VEGF expression.",
)
_QUESTION = "What inhibits angiogenesis?"


def command(
    everything: Annotated[
        bool, typer.Option("--all", help="Show exact answers too, which need two larger downloads.")
    ] = False,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Find events and relations and answer questions, on a bundled sample."""
    from biosift import Answerer, Document, Extractor, Library, write
    from biosift.answers.bioasq.questions import read_questions
    from biosift.cli.reply_text import show

    summary, *others = read_questions(_SAMPLE)
    extractor = Extractor.load(threads=threads, device=device)
    notes = list(extractor.pipe(Document(f"note-{n}", text) for n, text in enumerate(_NOTES, 1)))
    print(f"EVENTS, in two of {len(notes)} notes that were written for this demo\n")
    write([notes[0], notes[-1]], sys.stdout, "text")

    with Library.temporary(threads=threads, device=device) as library:
        library.add(notes)
        print("\nRELATIONS, in all of them\n")
        write(library.relations(group=True), sys.stdout, "text")
        print(f"\nA CITED ANSWER\n\nQuestion: {_QUESTION}\n", flush=True)
        show(library.ask(_QUESTION), sys.stdout)

    answerer = Answerer.load(threads=threads, device=device)
    answer = answerer.answer(summary.body, summary.snippets, type=summary.type)
    print(f"\nIDEAL ANSWER, as BioASQ asks for it\n\nQuestion: {summary.body}")
    print(f"Ideal answer: {answer.ideal}", flush=True)
    if everything:
        print("\nEXACT ANSWERS, each with its confidence and evidence")
        for question in others:
            answer = answerer.answer(question.body, question.snippets, type=question.type)
            shown = answer.exact if question.type == "list" else answer.exact[:1]
            exact = ", ".join(f"{each.text} ({each.confidence:.2f})" for each in shown)
            print(f"\nQuestion ({question.type}): {question.body}\nExact answer: {exact}")
            print(f"Evidence: {answer.ideal}", flush=True)
    print("\nNext, try your own file: biosift events FILE -o report.html")
    if not everything:
        print("For yes/no, factoid and list answers: biosift demo --all")
