"""Score the bundled answer models on one year of BioASQ, through the command.

    python benchmarks/answer_accuracy.py BIOASQ YEAR[,YEAR] [--batches N...] [--type TYPE]
        [--fp32] [--joined] [-- OPTION...]

The command sees no gold answer. OPTIONs go to `biosift answer`. `--fp32` runs the same weights
unquantised, through the Python API. BioASQ has no abstracts, so `--joined` gives `--abstracts` a
stand-in: all the snippets that any question has from each paper.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from library_collection import snippet_documents
from reference import answerer_on, onnx_runner

from biosift.answers.bioasq.questions import read_question_files
from biosift.answers.bioasq.submission import Response, read_submission
from biosift.evaluation.answer_scores import judge_entries, said_yes, score_answers
from biosift.statistics.bootstrap import intervals
from biosift.statistics.calibration import calibration_error

MEASURES = {
    "yesno": "macro_f1",
    "factoid": "mrr",
    "list": "f1",
    "ideal": "su4_f1",
    "ideal_first_reference": "su4_f1",
}
_GIVEN = ("id", "type", "body", "documents", "snippets")


def by_command(files, ids, options, abstracts):
    """Return the responses, and each question's exact answers with their confidences."""
    records = [q for file in files for q in json.loads(file.read_bytes())["questions"]]
    questions = [{key: q[key] for key in _GIVEN if key in q} for q in records if q["id"] in ids]
    with tempfile.TemporaryDirectory() as scratch:
        testset, output = Path(scratch, "testset.json"), Path(scratch, "submission.json")
        testset.write_text(json.dumps({"questions": questions}), encoding="utf-8")
        if abstracts:
            lines = (json.dumps({"id": each.id, "text": each.text}) + "\n" for each in abstracts)
            (joined := Path(scratch, "abstracts.jsonl")).write_text("".join(lines), "utf-8")
            options = [*options, "--abstracts", joined]
        command = ["biosift", "answer", testset, "--explain", "-o", output, *options]
        subprocess.run([sys.executable, "-m", *command], check=True)
        explained = json.loads(output.read_bytes())["questions"]
        return read_submission(output), {q["id"]: q["explanation"] for q in explained}


def report(name, questions, responses, *, with_intervals=False):
    cells = []
    for group, sample in score_answers(questions, responses).samples.items():
        cells.append(f"{group} {sample.figures()[MEASURES[group]]:.4f}")
        if with_intervals:
            low, high = intervals(sample, resamples=2000, seed=0)[MEASURES[group]]
            cells[-1] += f" ({low:.3f} to {high:.3f})"
    print(f"{name}: {', '.join(cells)}", flush=True)


def report_calibration(questions, responses, explanations):
    """Of a yes or no, of a factoid's first entry, of each entry of a list, and of a summary."""
    pairs = {"yesno": [], "factoid": [], "list": [], "summary": []}
    by_id = {response.id: response for response in responses}
    rouge = score_answers(questions, responses).samples["ideal"]
    for question in questions:
        response, explanation = by_id[question.id], explanations[question.id]
        if question.type == "summary":
            f1 = rouge.rows[question.id][rouge.names.index("su4_f1")]
            pairs["summary"].append((explanation["confidence"], f1))
            continue
        right = judge_entries(question, response)[0][: None if question.type == "list" else 1]
        if question.type == "yesno":
            right = [said_yes(response) == question.yes]
        confidences = (each["confidence"] for each in explanation["exact"])
        pairs[question.type] += zip(confidences, right, strict=False)
    for type, found in pairs.items():
        if found:
            confidences, right = zip(*found, strict=True)
            sure, rate = (sum(each) / len(found) for each in (confidences, right))
            means = f"{len(found)} answers; confidence {sure:.3f}, right {rate:.3f}"
            print(
                f"calibration error, {type}: {calibration_error(confidences, right):.3f} ({means})"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bioasq", type=Path)
    parser.add_argument("years", type=lambda text: text.split(","), help="such as 9, or 9,10")
    parser.add_argument("options", nargs="*")
    parser.add_argument("--batches", nargs="+", default=["?"])
    parser.add_argument("--type", help="score only the questions of this type")
    parser.add_argument("--fp32", action="store_true")
    parser.add_argument("--joined", action="store_true")
    arguments = parser.parse_intermixed_args()
    patterns = (f"{y}B{batch}_golden.json" for y in arguments.years for batch in arguments.batches)
    files = sorted(file for pattern in patterns for file in arguments.bioasq.glob(pattern))

    def chosen(files):
        return [each for each in read_question_files(files) if arguments.type in (None, each.type)]

    questions = chosen(files)
    if arguments.fp32:
        answerer = answerer_on(onnx_runner)
        answers = ((q, answerer.answer(q.body, q.snippets, type=q.type)) for q in questions)
        responses = [Response.from_answer(*pair) for pair in answers]
    else:
        abstracts = snippet_documents(arguments.bioasq) if arguments.joined else []
        ids = {question.id for question in questions}
        responses, explanations = by_command(files, ids, arguments.options, abstracts)
        report_calibration(questions, responses, explanations)
    report(f"{len(questions)} questions", questions, responses, with_intervals=True)
    for file in files:
        report(file.stem.removesuffix("_golden"), chosen([file]), responses)


if __name__ == "__main__":
    main()
