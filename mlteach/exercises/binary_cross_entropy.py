"""Exercises on the Bernoulli distribution and binary cross-entropy."""

import numpy as np
from scipy.special import log_expit

from mlteach.interaction import mistakes
from mlteach.interaction.exercise import Array, Exercise
from mlteach.maths.distributions import Bernoulli
from mlteach.maths.losses import nll


def bce(y: Array, logits: Array) -> float:
    return float(nll(Bernoulli(logits=logits), y))


EXERCISES = [
    Exercise(
        "bce",
        bce,
        cases=[
            ([1, 0], [2.0, -1.0]),
            ([0, 1, 1], [0.5, 0.25, 0.75]),
            ([1, 0, 0, 1, 1], [-1.5, 3.0, 0.0, 0.5, 2.5]),
        ],
        mistakes=[
            mistakes.LOST_MINUS,
            mistakes.SUM_FOR_MEAN,
            mistakes.BITS_FOR_NATS,
            mistakes.BASE_TEN,
            (
                "The two classes have changed places. A large positive logit should make y = 1 cheap: check the "
                "sign of the logit in each term.",
                lambda y, logits: bce(1 - y, logits),
            ),
            (
                "Only the points with y = 1 add to your loss. What probability does the model give to y = 0?",
                lambda y, logits: -np.mean(y * log_expit(logits)),
            ),
            (
                "You treat the logits as probabilities. A logit is any real number, and only its sigmoid is λ.",
                lambda y, logits: -np.mean(y * np.log(logits) + (1 - y) * np.log(1 - logits)),
            ),
        ],
        edges={
            mistakes.OVERFLOW: [
                ([0, 1], [50.0, -50.0]),
                ([1, 0], [800.0, -800.0]),
                ([0, 1], [800.0, -800.0]),
                ([0, 1, 1], [1e12, -1e12, 0.5]),
            ]
        },
    ),
]
