"""Invented sentences about one thing's effect on another, with questions whose answers follow.

Real corpora seldom ask the same sentence in both directions. These do, so that the reader must
attend to roles, signs, knockdowns and aims. Names are drawn from HGNC and the drug names.
"""

import csv
import gzip

UP = "increase promote induce enhance stimulate activate upregulate augment accelerate".split()
DOWN = "inhibit decrease reduce suppress block attenuate prevent impair downregulate".split()
NOUNS = {
    1: "induction activation stimulation upregulation enhancement".split(),
    -1: "inhibition suppression reduction downregulation blockade".split(),
}
DOERS = {
    1: "activator inducer stimulator agonist".split(),
    -1: "inhibitor suppressor blocker".split(),
}
PROCESSES = """apoptosis, autophagy, cell migration, tumor growth, fibrosis, inflammation, invasion,
    insulin secretion, bone resorption, angiogenesis, proliferation, metastasis, wound healing,
    glucose uptake, viral replication, platelet aggregation, neurogenesis, senescence"""
ASPECTS = ["", "", "", " expression", " phosphorylation", " activity", " secretion", " signaling"]
OPENINGS = [
    *[""] * 6, "We found that ", "In addition, ", "These results show that ", "In vitro, ",
    "Here we report that ", "However, ", "Our data suggest that ", "As expected, ",
]  # fmt: skip
ENDINGS = [
    *[""] * 5, " in mice", " in a dose-dependent manner", " in cultured cells", " in vivo",
    " (P < 0.01)", " after 24 h", " in these patients", ", as did {c}", " through {c}",
]  # fmt: skip
# In each, {a} has the verb's effect on {b}.
STATED = [
    "{a} {verbs} {b}", "{a} significantly {verbed} {b}", "{b} was {verbed} by {a}",
    "treatment with {a} {verbed} {b}", "{a} is a potent {doer} of {b}", "{a} and {c} {verbed} {b}",
    "{a} caused a marked {noun} of {b}", "the {noun} of {b} by {a} required {c}",
    "{a}, but not {c}, {verbed} {b}", "overexpression of {a} {verbed} {b}",
    "{b} is strongly {verbed} by {a}", "{a} {verbed} {b} without affecting {c}",
    "{a} did not alter {c} but {verbed} {b}", "{a} {verbed} {c}-induced {b}",
    "{b} was {verbed} in response to {a}", "{a}, a {c} {doer}, {verbed} {b}",
]  # fmt: skip
# In each, {a} has the opposite effect.
LOST = [
    "knockdown of {a} {verbed} {b}", "{b} was {verbed} in {a}-deficient mice",
    "an antibody against {a} {verbed} {b}", "loss of {a} {verbs} {b}", "{a} siRNA {verbed} {b}",
    "inhibition of {a} {verbed} {b}", "{a}-null animals showed {verbed} {b}",
    "{b} was {verbed} by {a} inhibitors", "{a} deletion {verbed} {b}", "anti-{a} {verbed} {b}",
    "mice lacking {a} had {verbed} {b}", "blocking {a} {verbs} {b}",
]  # fmt: skip
DENIED = [
    "{a} did not {verb} {b}", "{a} had no effect on {b}", "{a} did not affect {b}",
    "{b} was not {verbed} by {a}", "{a} failed to {verb} {b}", "{b} was unchanged by {a}",
    "{c}, but not {a}, {verbed} {b}", "{a} {verbed} {c} but did not affect {b}",
    "neither {a} nor {c} altered {b}", "{a} {verbed} {c} without affecting {b}",
]  # fmt: skip
UNSAID = [
    "we aimed to test whether {a} {verbs} {b}", "we asked if {b} is {verbed} by {a}",
    "it is unknown whether {a} {verbs} {b}", "we examined the effect of {a} on {b}",
    "the role of {a} in {b} remains unclear", "we hypothesized that {a} would {verb} {b}",
    "to determine whether {a} can {verb} {b}, we used {c}", "{a} and {b} were measured",
    "the ability of {a} to {verb} {b} was assessed", "cells were given {a}, and {b} was assayed",
    "this study investigates whether {a} {verbs} {b}", "{c} {verbed} both {a} and {b}",
]  # fmt: skip
ASKED = [
    *["Does {a} {verb} {b}?"] * 4, "Can {a} {verb} {b}?", "Is {b} {verbed} by {a}?",
    "{a} {verbs} {b}.", "Is {a} a {doer} of {b}?",
]  # fmt: skip
UNSIGNED = ["Does {a} affect {b}?", "Does {a} regulate {b}?", "Is {b} influenced by {a}?"]


def _names(folder):
    with gzip.open(folder / "hgnc.tsv.gz", "rt", encoding="utf-8") as file:
        genes = [row[1] for row in csv.reader(file, delimiter="\t") if 2 < len(row[1]) < 6]
    with gzip.open(folder / "drug_names.tsv.gz", "rt", encoding="utf-8") as file:
        drugs = [line.split("\t")[0].lower() for line in file]
    return genes, [name for name in drugs if name.isalpha() and 6 < len(name) < 12]


def _filled(frame, sign, random, **names):
    verb = random.choice(UP if sign > 0 else DOWN)
    text = frame.format(
        verb=verb,
        verbs=verb + ("es" if verb.endswith("s") else "s"),
        verbed=verb.removesuffix("e") + "ed",
        noun=random.choice(NOUNS[sign]),
        doer=random.choice(DOERS[sign]),
        **names,
    )
    return text[0].upper() + text[1:]


def framed_pairs(folder, random, count):
    """Yield (sentence, question, verdict), where the verdict is yes, no or None."""
    genes, drugs = _names(folder)
    processes = [" ".join(name.split()) for name in PROCESSES.split(",")]
    for _ in range(count):
        [frames] = random.choices([STATED, LOST, DENIED, UNSAID], [54, 22, 13, 11])
        a, c, other = (random.choice(random.choice([genes, genes, drugs])) for _ in range(3))
        a = random.choice(genes) if frames is LOST else a
        target = random.choice(random.choice([genes, genes, processes]))
        b = target if target in processes else target + random.choice(ASPECTS)
        sign = random.choice([1, -1])
        opening = "" if frames is UNSAID else random.choice(OPENINGS)
        frame = opening + random.choice(frames) + random.choice(ENDINGS) + "."
        sentence = _filled(frame, sign, random, a=a, b=b, c=c)

        asking, asked_sign = random.choice(ASKED), sign if random.random() < 0.55 else -sign
        effect = -sign if frames is LOST else sign
        verdict = "yes" if asked_sign == effect else "no"
        if random.random() < (0.4 if frames is DENIED else 0.1):
            asking, verdict = random.choice(UNSIGNED), "yes"
        if frames is DENIED:
            verdict, asked_sign = "no", sign
        draw = random.random()
        if frames is UNSAID:
            verdict, asked_sign = None, sign
        elif draw < 0.27 and frames is STATED and target not in processes:
            a, b, verdict, asked_sign = target, a, None, sign
        elif draw > 0.92:
            (a, b), verdict = random.choice([(other, b), (a, other)]), None
        yield sentence, _filled(asking, asked_sign, random, a=a, b=b), verdict
