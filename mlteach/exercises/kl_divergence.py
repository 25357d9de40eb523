"""Exercises on entropy, cross-entropy and the KL divergence."""

import numpy as np

from mlteach.interaction import mistakes
from mlteach.interaction.exercise import Exercise
from mlteach.maths.divergences import cross_entropy, kl

EXERCISES = [
    Exercise(
        "kl",
        lambda p, q: kl(p, q),
        cases=[
            ([0.5, 0.5], [0.9, 0.1]),
            ([0.7, 0.2, 0.1], [0.25, 0.25, 0.5]),
            ([0.1, 0.2, 0.3, 0.15, 0.25], [0.4, 0.05, 0.05, 0.3, 0.2]),
            ([0.3, 0.7], [0.3, 0.7]),
        ],
        mistakes=[
            mistakes.SWAPPED_KL,
            mistakes.BITS_FOR_NATS,
            mistakes.BASE_TEN,
            (
                "This is the mean of the terms, where their sum is wanted. Weighting each term by p has already "
                "made it an average.",
                lambda p, q: kl(p, q) / len(p),
            ),
            (
                "This is the cross-entropy H(p, q). KL is only the extra surprise, so it is 0 when q equals p.",
                cross_entropy,
            ),
            (
                "Every outcome counts equally in your sum. KL is an expectation: what should weight each term?",
                lambda p, q: np.log(p / q).sum(),
            ),
        ],
        edges={
            mistakes.ZERO_LOG_ZERO: [([1.0, 0.0], [0.5, 0.5]), ([0.25, 0.0, 0.75], [0.5, 0.0, 0.5])],
            mistakes.INFINITE_LOSS: [([0.5, 0.5], [1.0, 0.0])],
            "A tiny probability is not zero. Leave it as it is, with no threshold, clipping or epsilon.": [
                ([0.5, 0.5], [1.0, 1e-30])
            ],
        },
    ),
]
