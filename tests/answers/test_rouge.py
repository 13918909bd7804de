from biosift.answers.rouge import bigram_units, overlap, su4_units


def test_rouge_2_pools_clipped_counts_over_the_references():
    references = [bigram_units("a b c"), bigram_units("a b a b d")]
    found = overlap(bigram_units("A, b; a-b!"), references)  # ab ba ab: 1 hit, then 3
    assert (found.precision, found.recall) == (4 / 6, 4 / 6)


def test_su4_skips_at_most_four_words_and_omits_the_last_unigram():
    units = su4_units("a b c d e f g")
    assert ("a", "f") in units and ("a", "g") not in units
    assert ("f",) in units and ("g",) not in units
    assert units.total() == 6 + (6 + 5 + 4 + 3 + 2)


def test_rouge_does_not_stem():
    assert overlap(su4_units("genes mutated"), [su4_units("gene mutation")]).f1 == 0
