"""The arithmetic of effects. A sign is 1 or -1, or 0 where the direction is unknown."""

from biosift.text.annotations import Effect, Relation

EFFECT_OF: dict[int, Effect] = {1: "increases", -1: "decreases", 0: "regulates"}
SIGN_OF: dict[Effect, int] = {"increases": 1, "decreases": -1, "regulates": 0, "binds": 0}

# More of these means less of the target.
NEGATIVE_ASPECTS = frozenset({"Catabolism", "Inactivation"})


def turned(effect: Effect) -> Effect:
    """Swap `increases` and `decreases`."""
    return EFFECT_OF[-SIGN_OF[effect]] if SIGN_OF[effect] else effect


def unturned(relation: Relation) -> Effect:
    """Return what happened to the target in the experiment, before a loss turned the effect round.

    This is what the pair head predicts: `decreases` for "Knockdown of A reduced B".
    """
    return turned(relation.effect) if relation.perturbation == "loss" else relation.effect
