"""Exercises on estimating the variance of the noise."""

import numpy as np

from mlteach.exercises.mean_squared_error import mse
from mlteach.interaction import mistakes
from mlteach.interaction.exercise import Exercise

EXERCISES = [
    Exercise(
        "variance_mle",
        mse,
        cases=[
            ([1.0, 4.0, 7.0], [2.0, 3.0, 4.0]),
            ([0.5, -1.5], [1.0, -1.25]),
            ([2.0, -1.0, 0.0, 6.5, 3.0], [2.5, 1.0, 0.25, 4.0, -1.0]),
        ],
        mistakes=[
            mistakes.N_MINUS_ONE_FOR_N,
            mistakes.SIGMA_FOR_VARIANCE,
            mistakes.SUM_FOR_MEAN,
            (
                "This is the spread of y about its own mean. The noise is what is left after the predictions mu.",
                lambda y, mu: np.var(y),
            ),
            (
                "You measure the residuals from their own mean, as np.var does. The model says that they centre on "
                "0, so a steady offset counts as error too.",
                lambda y, mu: np.var(y - mu),
            ),
        ],
    ),
]
