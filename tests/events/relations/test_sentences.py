"""The bundled model and the rules together, on the sentences of `sentences.txt`."""

from pathlib import Path

import pytest

import biosift

OPPOSITE = {"increases": "decreases", "decreases": "increases"}
BORDERLINE = 2  # relations; another processor rounds the model's sums in its own way


def labelled(path):
    sentences = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            sentences[next(reversed(sentences))].append(line.strip().split(" | "))
        elif line and not line.startswith("#"):
            sentences[line] = []
    return sentences


def judged(sentences, extractor):
    """Sort the labelled relations into right, backwards, other and missed, and list the extra."""
    verdicts = {name: [] for name in ("right", "backwards", "other", "missed", "extra")}
    for document in extractor.pipe(sentences):
        text, rows, used = document.text, list(biosift.relations([document])), set()

        def covers(words, start, end, text=text):
            return start < text.index(words) + len(words) and text.index(words) < end

        for agent, effect, target, *flags in sentences[text]:
            pair = [
                row
                for row in rows
                for ends in [(agent, target), (target, agent)][: 1 + (row.effect == "binds")]
                if covers(ends[0], row.agent_start, row.agent_end)
                and covers(ends[1], row.target_start, row.target_end)
            ]
            used.update(pair)
            found = {(row.effect, row.negated, row.speculated) for row in pair}
            if any(row.effect == OPPOSITE.get(effect) for row in pair):
                verdict = "backwards"
            elif (effect, "negated" in flags, "speculated" in flags) in found:
                verdict = "right"
            else:
                verdict = "other" if pair else "missed"
            verdicts[verdict].append((text, agent, target, found, flags))
        verdicts["extra"] += [(text, r.agent, r.effect, r.target) for r in rows if r not in used]
    return verdicts


@pytest.fixture(scope="module")
def verdicts():
    sentences = labelled(Path(__file__).with_name("sentences.txt"))
    return judged(sentences, biosift.Extractor.load(threads=1))


def test_no_sign_is_backwards(verdicts):
    assert not verdicts["backwards"]


def test_each_relation_is_found_whole_but_for_the_known_faults(verdicts):
    wrong = [each for each in verdicts["other"] + verdicts["missed"] if "fault" not in each[-1]]
    assert len(wrong) <= BORDERLINE, wrong


def test_little_else_is_found(verdicts):
    assert len(verdicts["extra"]) <= len(verdicts["right"]) / 10, verdicts["extra"]
