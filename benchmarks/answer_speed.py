"""Time `biosift answer` beside the same networks in fp32 PyTorch. Run it on an idle machine.

    python benchmarks/answer_speed.py TESTSET.json

biosift is timed as the whole command, and PyTorch both as a whole script and without its loading.
"""

import sys
import time
from pathlib import Path

from measuring import measured


def on_torch(testset):
    from reference import answerer_on, torch_runner

    from biosift.answers.bioasq.questions import read_question_files

    answerer, questions = answerer_on(torch_runner), read_question_files([Path(testset)])
    start = time.perf_counter()
    for question in questions:
        answerer.answer(question.body, question.snippets, type=question.type)
    print(time.perf_counter() - start)


def main(testset):
    measured("-m", "biosift", "models", "download", "ideal", "yesno", "spans")
    ours, megabytes, _ = measured("-m", "biosift", "answer", testset)
    print(f"biosift: {ours:.1f} s, {megabytes:.0f} MB")
    whole, megabytes, printed = measured(__file__, testset, "torch")
    print(f"PyTorch: {whole:.1f} s, {megabytes:.0f} MB; {float(printed):.1f} s without loading")
    print(f"biosift takes {ours / whole:.2f} and {ours / float(printed):.2f} of those times")


if __name__ == "__main__":
    (on_torch if sys.argv[2:] else main)(sys.argv[1])
