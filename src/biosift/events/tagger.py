"""From a network's emissions to scored triggers."""

from collections.abc import Sequence
from dataclasses import dataclass

from biosift.events.decoding import Lattice
from biosift.events.tags import to_runs
from biosift.events.windows import Layout
from biosift.runtime.folder import Settings
from biosift.runtime.weights import Floats
from biosift.statistics.calibration import Features, Logistic, logit
from biosift.text.document import Trigger

# The settings of a model that had no development data. With them a score is the plain marginal.
UNFITTED: Settings = {"outside_bias": 0.0, "calibration": {"marginal": 1.0}}
_DOUBTFUL = 0.15  # the marginal from which a word off the best path may still anchor an event


def score_features(marginals: Sequence[float]) -> list[Features]:
    return [{"marginal": value} for value in logit(marginals).tolist()]


@dataclass(frozen=True, slots=True)
class Tagger:
    labels: Sequence[str]
    transitions: Floats
    settings: Settings

    def triggers(self, text: str, layout: Layout, outputs: Sequence[Floats]) -> list[Trigger]:
        """`outputs` holds the network's result for each of the layout's windows."""
        if not layout.parts:
            return []
        return self.tag(text, layout, layout.by_word(outputs))[0]

    def tag(
        self, text: str, layout: Layout, emissions: Floats, *, doubtful: bool = False
    ) -> tuple[list[Trigger], list[Trigger]]:
        """Return the spans on the best path, and if asked, the `doubtful` words beside them."""
        emissions = emissions.copy()  # [words, tags]
        emissions[:, 0] += self.settings["outside_bias"]
        lattice = Lattice(emissions, self.transitions, layout.lengths)
        path = lattice.best_path()
        runs = to_runs(path)
        others = lattice.runners_up(path, _DOUBTFUL) if doubtful else []
        features = score_features([lattice.probability(run) for run in runs + others])
        scores = Logistic(self.settings["calibration"])(features).round(4).tolist()
        sure: list[Trigger] = []
        unsure: list[Trigger] = []
        for n, ((first, after, label), score) in enumerate(zip(runs + others, scores, strict=True)):
            start, end = layout.words[first][0], layout.words[after - 1][1]
            for type in self.labels[label].split():
                found = Trigger(start, end, text[start:end], type, score)
                (sure if n < len(runs) else unsure).append(found)
        return sure, unsure
