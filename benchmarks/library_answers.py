"""Compare answers from retrieved sentences with answers from the experts' snippets.

    python benchmarks/library_answers.py BIOASQ WORK [--year 10] [--questions N]

Both sides are told the question's type and never decline, as in `biosift answer`. The
calibration is that of `biosift ask`, on the questions that it answers.
"""

from answer_accuracy import report_calibration
from caching import cached_asker
from library_collection import chosen_questions, scoring_parser, snippet_library

from biosift.answers.bioasq.submission import Response
from biosift.evaluation.answer_scores import score_answers

MEASURES = (("yesno", "macro_f1"), ("factoid", "mrr"), ("list", "f1"), ("ideal", "su4_f1"))


def main(arguments):
    library, _ = snippet_library(arguments.bioasq, arguments.work)
    questions = chosen_questions(arguments)
    asker, answerer = cached_asker(arguments.work, arguments.threads)

    def figures(asked):
        answers = (
            answerer.answer(q.body, q.snippets, type=q.type, ordered=q.ordered) for q in asked
        )
        return score_answers(questions, map(Response.from_answer, questions, answers)).figures

    gold, ours = figures(questions), figures(asker.find(library, q).asked for q in questions)
    print(f"{len(questions)} questions of {arguments.year}b")
    print(f"{'measure':18}{'gold':>7}{'retrieved':>11}{'ratio':>7}")
    for group, name in MEASURES:
        if group in gold:
            first, second = gold[group][name], ours[group][name]
            ratio = f"{second / first:.0%}" if first else "-"
            print(f"{f'{group} {name}':18}{first:7.3f}{second:11.3f}{ratio:>7}")

    replies = ((each, asker.ask(library, each.body, type=each.type)) for each in questions)
    answered = {question: reply for question, reply in replies if reply.answered}
    print(f"ask answers {len(answered)}")
    responses = [Response.from_answer(*pair) for pair in answered.items()]
    report_calibration(list(answered), responses, {q.id: r.to_json() for q, r in answered.items()})


if __name__ == "__main__":
    main(scoring_parser(__doc__).parse_args())
