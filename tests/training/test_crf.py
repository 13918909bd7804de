"""The CRF's loss, Viterbi and marginals against a sum over every path."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from biosift.events.decoding import Lattice
from biosift.events.tags import allowed_steps
from biosift.training.networks.crf import CRF
from biosift.training.tasks.triggers import by_sentence

NAMES = ["O", "B-x", "I-x", "B-y", "I-y"]
LENGTHS = [4, 1, 3]


def paths(emissions, transitions):
    """Every well-formed path of a sentence, with its score."""
    found = {}
    for path in product(range(len(NAMES)), repeat=len(emissions)):
        names = ["O", *(NAMES[tag] for tag in path)]
        if all(b[0] != "I" or a[2:] == b[2:] for a, b in pairwise(names)):
            emitted = sum(emissions[n, tag] for n, tag in enumerate(path))
            found[path] = emitted + sum(transitions[a, b] for a, b in pairwise(path))
    return found


@pytest.fixture(params=range(12))
def case(request):
    random = np.random.default_rng(request.param)
    spread = [0.5, 2, 15][request.param % 3]
    sentences = [random.normal(0, spread, (length, len(NAMES))) for length in LENGTHS]
    return sentences, random.normal(0, 1, (len(NAMES), len(NAMES)))


def test_loss_is_the_negative_log_share_of_the_gold_path(case):
    sentences, transitions = case
    crf = CRF(len(NAMES))
    crf.transitions.data = torch.tensor(transitions)
    gold = [(1, 2, 0, 3), (3,), (0, 3, 4)]
    pad = torch.nn.utils.rnn.pad_sequence
    emissions = pad([torch.tensor(each) for each in sentences], batch_first=True, padding_value=7)
    tags = pad([torch.tensor(each) for each in gold], batch_first=True)
    mask = torch.arange(4) < torch.tensor(LENGTHS)[:, None]

    scores = [paths(each, transitions) for each in sentences]
    expected = [
        math.log(sum(map(math.exp, each.values()))) - each[path]
        for each, path in zip(scores, gold, strict=True)
    ]
    assert crf(emissions, tags, mask).tolist() == pytest.approx(expected, abs=1e-4)


def test_viterbi_finds_the_best_well_formed_path(case):
    sentences, transitions = case
    scores = [paths(each, transitions) for each in sentences]
    expected = [tag for each in scores for tag in max(each, key=each.get)]
    assert Lattice(np.concatenate(sentences), transitions, LENGTHS).best_path().tolist() == expected


def test_a_span_has_the_probability_of_the_paths_that_hold_exactly_it(case):
    sentences, transitions = case
    lattice = Lattice(np.concatenate(sentences), transitions, LENGTHS)
    weights = {path: math.exp(score) for path, score in paths(sentences[0], transitions).items()}
    for first, after in ((a, b) for a in range(4) for b in range(a + 1, 5)):
        wanted = (3, *[4] * (after - first - 1))
        holding = [p for p in weights if p[first:after] == wanted and p[after : after + 1] != (4,)]
        expected = sum(weights[path] for path in holding) / sum(weights.values())
        assert lattice.probability((first, after, 1)) == pytest.approx(expected, abs=1e-9)


def test_an_inside_tag_never_opens_a_span_however_strong():
    emissions = np.array([[0, 1, 90, 0, 0], [90, 0, 0, 0, 0], [0, 0, 0, 1, 90]], dtype=float)
    assert Lattice(emissions, np.zeros((5, 5)), [3]).best_path().tolist() == [1, 0, 3]


def test_a_teachers_cross_entropy_is_the_loss_expected_over_its_paths(case):
    sentences, transitions = case
    random = np.random.default_rng(99)
    opinions = [random.normal(0, 2, each.shape) for each in sentences]
    habits = random.normal(0, 1, transitions.shape)
    expected = 0
    for student, teacher in zip(sentences, opinions, strict=True):
        scores = paths(student, transitions)
        weights = {path: math.exp(score) for path, score in paths(teacher, habits).items()}
        expected += math.log(sum(map(math.exp, scores.values())))
        expected -= sum(weights[path] * scores[path] for path in scores) / sum(weights.values())

    crf = CRF(len(NAMES))
    crf.transitions.data = torch.tensor(transitions)
    teacher = Lattice(np.concatenate(opinions), habits, LENGTHS)
    marginals, steps = map(torch.tensor, teacher.expectations())
    *padded, mask = by_sentence(LENGTHS, torch.tensor(np.concatenate(sentences)), marginals)
    assert crf.cross_entropy(*padded, steps, mask).item() == pytest.approx(expected, abs=1e-4)


def test_a_partial_loss_sums_the_paths_that_avoid_what_is_ruled_out(case):
    sentences, transitions = case
    crf = CRF(len(NAMES))
    crf.transitions.data = torch.tensor(transitions)
    ruled_out = np.tile([False, True, True, False, False], (sum(LENGTHS), 1))  # x is labelled
    ruled_out[1] = [True, False, True, True, True]  # and this word is one
    padded = by_sentence(LENGTHS, torch.tensor(np.concatenate(sentences)), torch.tensor(ruled_out))
    expected = []
    for each, out in zip(sentences, np.split(ruled_out, np.cumsum(LENGTHS)[:-1]), strict=True):
        odds = {path: math.exp(score) for path, score in paths(each, transitions).items()}
        agreeing = (odds[path] for path in odds if not out[range(len(path)), path].any())
        expected.append(math.log(sum(odds.values()) / sum(agreeing)))
    assert crf.partial(*padded).tolist() == pytest.approx(expected, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_the_best_path_is_exact_where_only_some_words_are_in_doubt(seed):
    dice, lengths = np.random.default_rng(seed), [5, 1, 4]
    emissions = dice.normal(size=(10, 3)) * dice.choice([0.5, 10], size=(10, 1))
    transitions, allowed = dice.normal(size=(3, 3)), allowed_steps(3)

    def score(path, rows):
        if not all(allowed[step] for step in pairwise((0, *path))):
            return -np.inf
        return rows[range(len(path)), path].sum() + sum(transitions[s] for s in pairwise(path))

    expected = [
        tag
        for rows in np.split(emissions, np.cumsum(lengths)[:-1])
        for tag in max(product(range(3), repeat=len(rows)), key=lambda path: score(path, rows))
    ]
    assert Lattice(emissions, transitions, lengths).best_path().tolist() == expected
