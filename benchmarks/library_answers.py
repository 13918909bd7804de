"""Compare answers from retrieved sentences with answers from the experts' snippets.

    python benchmarks/library_answers.py BIOASQ WORK [--year 10] [--questions N]

Both sides are told the question's type and never decline, as in `biosift answer`.
"""

from library_collection import CachedScorer, chosen_questions, pool, scoring_parser, snippet_library

from biosift.answers.answerer import Answerer
from biosift.answers.bioasq.submission import Response
from biosift.answers.question import Snippet
from biosift.evaluation.answer_scores import score_answers
from biosift.library.retrieval.ranking import rerank

MEASURES = (("yesno", "macro_f1"), ("factoid", "mrr"), ("list", "f1"), ("ideal", "su4_f1"))


def main(arguments):
    library, _ = snippet_library(arguments.bioasq, arguments.work)
    questions, scorer = chosen_questions(arguments), CachedScorer(arguments.work, arguments.threads)
    answerer = Answerer.load(threads=arguments.threads)

    def retrieved(question):
        hits = rerank(question.body, pool(library, question), scorer).snippets
        return [Snippet(hit.passage.text, hit.document.id) for hit in hits]

    def figures(snippets_of, ordered):
        responses = (
            Response.from_answer(
                q, answerer.answer(q.body, snippets_of(q), type=q.type, ordered=ordered)
            )
            for q in questions
        )
        return score_answers(questions, responses).figures

    gold, ours = figures(lambda question: question.snippets, True), figures(retrieved, False)
    print(f"{len(questions)} questions of {arguments.year}b")
    print(f"{'measure':18}{'gold':>7}{'retrieved':>11}{'ratio':>7}")
    for group, name in MEASURES:
        if group in gold:
            first, second = gold[group][name], ours[group][name]
            ratio = f"{second / first:.0%}" if first else "-"
            print(f"{f'{group} {name}':18}{first:7.3f}{second:11.3f}{ratio:>7}")


if __name__ == "__main__":
    main(scoring_parser(__doc__).parse_args())
