"""Training the yes/no classifier, on BioASQ questions or on NLI pairs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from torch import Tensor, nn

from biosift.answers.passages import chunks
from biosift.answers.question import Question
from biosift.answers.submission import Response
from biosift.answers.yesno import UNFITTED, Votes
from biosift.errors import InputError
from biosift.runtime.model import Runner
from biosift.runtime.vocabulary import Window
from biosift.statistics.calibration import Logistic
from biosift.training.batches import Batch
from biosift.training.encoder import Start
from biosift.training.networks.pairs import PairScorer
from biosift.training.recipe import YesNoRecipe
from biosift.training.tasks.questions import QuestionTask, figure, read_questions_with
from biosift.training.tasks.swaps import Swaps
from biosift.training.tasks.task import Example, Fit

_NLI_SCALE = 0.4  # an NLI model is far surer of a statement than it should be of a question


class YesNoTask(QuestionTask[bool]):
    measure = "macro F1"
    unfitted = UNFITTED
    network: PairScorer

    def __init__(self, recipe: YesNoRecipe, start: Start, items: Sequence[Question]) -> None:
        super().__init__(recipe, start, items)
        if len(answers := {question.yes for question in items}) < 2:
            word = "yes" if True in answers else "no"
            raise InputError(f"Every training answer is {word}. Add questions of the other kind.")
        self.network = PairScorer(start.encoder, start.layers, pooler=recipe.pooler)
        rows = {name.lower(): int(n) for n, name in start.encoder.config.id2label.items()}
        if self.network.pretrained and {"entailment", "contradiction"} <= rows.keys():
            dense = self.network.dense
            for ours, theirs in zip(dense.parameters(), self.network.pretrained, strict=True):
                ours.data[0] = _NLI_SCALE * (
                    theirs[rows["entailment"]] - theirs[rows["contradiction"]]
                )
        self.inherit_heads()
        self._swaps = Swaps(items)
        self._questions = [(each, [passage.text for passage in chunks(each)]) for each in items]

    @staticmethod
    def read(paths: Sequence[Path], recipe: YesNoRecipe, encoding: str) -> list[Question]:
        return read_questions_with(paths, encoding, lambda question: question.yes is not None)

    def examples(self, random: Random) -> list[Example[bool]]:
        """As many of each class. The larger is thinned evenly over its questions."""
        sides: dict[bool, list[tuple[int, float, Question, str, Window]]] = {True: [], False: []}
        for question, texts in self._questions:
            for turn, pair in enumerate(self.draw(self.pairs(question, texts), random)):
                drawn = turn, random.random(), question, texts[pair.passage], pair.window
                sides[bool(question.yes)].append(drawn)
        yes, no = (sorted(side, key=lambda each: each[:2]) for side in sides.values())
        made = (
            self.pairs(replace(question, body=body), [text])[0].window
            for _, _, question, text, _ in yes
            if (body := self._swaps.falsify(question, text, random))
        )
        noes = [*(each[-1] for each in no), *islice(made, round(self.recipe.swapped * len(no)))]
        size = min(len(yes), len(noes))
        return [
            *(Example([each[-1]], True) for each in yes[:size]),
            *(Example([window], False) for window in noes[:size]),
        ]

    def loss(self, batch: Batch, examples: Sequence[Example[bool]]) -> Tensor:
        logits = self.network(batch.ids, batch.types, batch.mask).flatten()
        wanted = logits.new_tensor([example.target for example in examples])
        return nn.functional.binary_cross_entropy_with_logits(logits, wanted)

    def fit(self, runner: Runner, dev: Sequence[Question]) -> Fit:
        network = self.predictor(runner)
        found = [votes for each in dev if (votes := Votes.collect(network, each)).passages]
        settings = UNFITTED
        if self.recipe.learned_pooling:
            rows, wanted = [each.features() for each in found], [e.question.yes for e in found]
            pooling = Logistic.fit(rows, list(map(bool, wanted)), l2=3, prior=UNFITTED["pooling"])
            settings = {"pooling": pooling.weights}
        responses = (Response(e.question.id, None, e.answer(settings)[0].text) for e in found)
        return Fit(figure(dev, responses, "yesno", "macro_f1"), settings)
