"""`biosift demo`: both jobs, on a small sample."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from biosift.cli.options import Device, Threads

_SAMPLE = Path(__file__).with_name("sample.json")


def command(
    everything: Annotated[
        bool, typer.Option("--all", help="Show exact answers too, which need two larger downloads.")
    ] = False,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Find triggers and answer a question, on a bundled sample."""
    from biosift.answers.answerer import Answerer
    from biosift.answers.bioasq.questions import read_questions
    from biosift.events.detector import TriggerDetector
    from biosift.formats.writers import write

    summary, *others = read_questions(_SAMPLE)
    detector = TriggerDetector.load(threads=threads, device=device)
    document = detector("\n".join(snippet.text for snippet in summary.snippets))
    print("EVENT TRIGGERS, as [words|type]\n")
    write([replace(document, id="sample")], sys.stdout, "text")

    answerer = Answerer.load(threads=threads, device=device)
    answer = answerer.answer(summary.body, summary.snippets, type=summary.type)
    print(f"\nIDEAL ANSWER, chosen from those sentences\n\nQuestion: {summary.body}")
    print(f"Ideal answer: {answer.ideal}", flush=True)
    if everything:
        print("\nEXACT ANSWERS, each with its confidence and evidence")
        for question in others:
            answer = answerer.answer(question.body, question.snippets, type=question.type)
            shown = answer.exact if question.type == "list" else answer.exact[:1]
            exact = ", ".join(f"{each.text} ({each.confidence:.2f})" for each in shown)
            print(f"\nQuestion ({question.type}): {question.body}\nExact answer: {exact}")
            print(f"Evidence: {answer.ideal}", flush=True)
    print("\nNext, try your own file: biosift triggers FILE -o report.html")
    if not everything:
        print("For yes/no, factoid and list answers: biosift demo --all")
