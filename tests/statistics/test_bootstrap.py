import itertools
import math

import pytest

from biosift.statistics.bootstrap import Sample, compare, intervals


def sample(values):
    return Sample(("mean",), {f"q{n:04}": [value] for n, value in enumerate(values)})


def test_the_interval_of_a_proportion_is_the_textbook_one():
    margin = 1.96 * math.sqrt(0.7 * 0.3 / 400)
    found = intervals(sample([1] * 280 + [0] * 120), resamples=4000, seed=0)["mean"]
    assert found == pytest.approx((0.7 - margin, 0.7 + margin), abs=0.004)


def test_the_seed_matters_and_the_order_of_items_does_not():
    first = sample([n**0.5 for n in range(30)])
    backwards = Sample(first.names, dict(reversed(first.rows.items())))
    found = intervals(first, resamples=200, seed=1)
    assert found == intervals(backwards, resamples=200, seed=1)
    assert found != intervals(first, resamples=200, seed=2)


def test_the_p_value_is_that_of_enumerating_every_swap():
    a, b = [9, 4, 7, 5, 8, 3, 6, 7], [5, 5, 4, 5, 6, 4, 2, 6]
    gaps = [x - y for x, y in zip(a, b, strict=True)]
    as_large = sum(
        abs(sum(sign * gap for sign, gap in zip(signs, gaps, strict=True))) >= abs(sum(gaps))
        for signs in itertools.product((1, -1), repeat=8)
    )
    found = compare(sample(a), sample(b), resamples=20_000, seed=0)["mean"]
    assert found.p_value == pytest.approx(as_large / 256, abs=0.01)


def test_pairing_finds_a_small_steady_gain_among_varied_items():
    found = compare(sample([n + 0.1 for n in range(40)]), sample(range(40)), resamples=999, seed=0)
    assert found["mean"].interval == pytest.approx((0.1, 0.1))
    assert found["mean"].p_value == 0.001


def test_a_system_does_not_differ_from_itself():
    found = compare(sample([0.1, 0.7, 0.3]), sample([0.1, 0.7, 0.3]), resamples=200, seed=0)["mean"]
    assert (found.interval, found.p_value) == ((0, 0), 1)


def test_only_items_that_both_systems_have_are_compared():
    found = compare(sample([1, 0, 1, 1]), sample([0, 0]), resamples=200, seed=0)["mean"]
    assert (found.first, found.second, found.items) == (0.5, 0, 2)
