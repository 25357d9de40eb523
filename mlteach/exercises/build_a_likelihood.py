"""Exercises on making a likelihood: a change of variables, a normaliser, and what was really observed."""

import numpy as np

from mlteach.feedback import mistakes
from mlteach.feedback.exercise import Edge, Exercise
from mlteach.maths.checks.inputs import Array
from mlteach.maths.distributions import Normal
from mlteach.maths.special import expit, logit


def _normal_draws(y: Array, mu: float, sigma: float) -> Array:
    return np.random.default_rng(0).normal(mu, sigma, len(y))


def share_family(y: Array, mu: float, sigma: float) -> tuple[Array, Array]:
    return Normal(mu, sigma).log_prob(logit(y)) - np.log(y * (1 - y)), expit(_normal_draws(y, mu, sigma))


def _share_family_plus(y: Array, mu: float, sigma: float, extra: Array | float) -> tuple[Array, Array]:
    log_prob, draws = share_family(y, mu, sigma)
    return log_prob + extra, draws


def wind_log_prob(y: Array, s: float) -> Array:
    return np.asarray(np.log(y) - y**2 / (2 * s**2) - 2 * np.log(s))


def between_visits_nll(last_well: Array, first_ill: Array, m: float) -> float:
    return float(np.mean(last_well / m - np.log(-np.expm1((last_well - first_ill) / m))))


def weibull_log_prob(t: Array, relapsed: Array, k: float, s: float) -> Array:
    return np.asarray(relapsed * np.log(k / s * (t / s) ** (k - 1)) - (t / s) ** k)


EXERCISES = [
    Exercise(
        "share_family",
        share_family,
        cases=[([0.2, 0.9], 0.5, 2.0), ([0.05, 0.4, 0.7], -1.0, 0.7), ([0.6, 0.98, 0.3, 0.15], 1.5, 1.2)],
        mistakes=[
            (
                "log_prob gives the density of the logit u, and not of y. Multiply that density by du/dy.",
                lambda y, mu, sigma: _share_family_plus(y, mu, sigma, np.log(y * (1 - y))),
            ),
            (
                "In log_prob the stretch is upside down. The density of u is multiplied by du/dy, not by dy/du.",
                lambda y, mu, sigma: _share_family_plus(y, mu, sigma, 2 * np.log(y * (1 - y))),
            ),
            (
                "log_prob divides by y, as the log-normal does. Here u = log y − log(1 − y), so du/dy has two terms.",
                lambda y, mu, sigma: _share_family_plus(y, mu, sigma, np.log(1 - y)),
            ),
            (
                "log_prob has lost the 2π of the normal density, so its area is not 1.",
                lambda y, mu, sigma: _share_family_plus(y, mu, sigma, np.log(2 * np.pi) / 2),
            ),
            (
                "log_prob returns the loss. It should return the log-density itself: nll adds the minus sign.",
                lambda y, mu, sigma: _share_family_plus(y, mu, sigma, -2 * share_family(y, mu, sigma)[0]),
            ),
            (
                "log_prob is right, but sample returns the logits. Turn each one into a share between 0 and 1.",
                lambda y, mu, sigma: (share_family(y, mu, sigma)[0], _normal_draws(y, mu, sigma)),
            ),
            (
                "log_prob is right, but sample undoes a logarithm. The inverse of the logit is the sigmoid.",
                lambda y, mu, sigma: (share_family(y, mu, sigma)[0], np.exp(_normal_draws(y, mu, sigma))),
            ),
            (
                "log_prob is right, but sample gives rng.normal the variance. It takes the standard deviation.",
                lambda y, mu, sigma: (share_family(y, mu, sigma)[0], expit(_normal_draws(y, mu, sigma**2))),
            ),
            *mistakes.sigma_arguments("sigma"),
        ],
    ),
    Exercise(
        "wind_log_prob",
        wind_log_prob,
        cases=[([1.0, 4.0], 2.0), ([0.3, 1.5, 0.8], 0.7), ([3.0, 9.5, 12.0, 6.0], 5.0)],
        mistakes=[
            (
                "This is still the bare shape. Its area depends on s, so it must be divided by that area.",
                lambda y, s: wind_log_prob(y, s) + 2 * np.log(s),
            ),
            (
                "You divide by s, but the area is not s. A larger s makes this shape taller as well as wider.",
                lambda y, s: wind_log_prob(y, s) + np.log(s),
            ),
            (
                "You multiply the shape by its area. Dividing by Z subtracts log Z.",
                lambda y, s: wind_log_prob(y, s) + 4 * np.log(s),
            ),
            (
                "You divide by the area of a normal bell. This shape has another factor, and starts at y = 0.",
                lambda y, s: wind_log_prob(y, s) + np.log(s) - np.log(2 * np.pi) / 2,
            ),
            (
                "The factor y in front of the exponential is missing. It moves no fit, but the area needs it.",
                lambda y, s: wind_log_prob(y, s) - np.log(y),
            ),
            (
                "You divide the logarithm by the area. It is the shape that is divided, so its logarithm loses log Z.",
                lambda y, s: (wind_log_prob(y, s) + 2 * np.log(s)) / s**2,
            ),
            ("This is the density. Return its logarithm.", lambda y, s: np.exp(wind_log_prob(y, s))),
        ],
    ),
    Exercise(
        "between_visits_nll",
        between_visits_nll,
        cases=[
            ([0.0, 4.0], [4.0, 12.0], 5.0),
            ([2.0, 10.0, 0.0], [6.0, 30.0, 1.5], 12.0),
            ([0.5, 0.0, 3.0, 1.0, 0.2], [2.0, 0.7, 8.0, 4.0, 0.9], 1.5),
        ],
        mistakes=[
            mistakes.LOST_MINUS,
            mistakes.SUM_FOR_MEAN,
            (
                "You treat the relapse as seen at the second visit. It happened at some unknown time between the two.",
                lambda last_well, first_ill, m: np.mean(np.log(m) + first_ill / m),
            ),
            (
                "You treat the relapse as seen midway between the visits. Use the probability of the whole interval.",
                lambda last_well, first_ill, m: np.mean(np.log(m) + (last_well + first_ill) / (2 * m)),
            ),
            (
                "This uses only that the patient was well at the first visit. The second visit tells you more.",
                lambda last_well, first_ill, m: np.mean(last_well / m),
            ),
            (
                "This uses only the gap between the visits. The patient also had to stay well until the first.",
                lambda last_well, first_ill, m: between_visits_nll(0 * last_well, first_ill - last_well, m),
            ),
            (
                "You multiply the chances of being well at the first visit and ill at the second, but those are not "
                "independent. Subtract one value of S from the other.",
                lambda last_well, first_ill, m: np.mean(last_well / m - np.log(-np.expm1(-first_ill / m))),
            ),
            (
                "You subtract the logarithms, which divides one S by the other. Subtract first, and then take the log.",
                lambda last_well, first_ill, m: np.mean((last_well - first_ill) / m),
            ),
            (
                "You use m as a rate. It is the mean, so S(t) = exp(−t / m).",
                lambda last_well, first_ill, m: between_visits_nll(last_well, first_ill, 1 / m),
            ),
        ],
        edges={
            "This is right until first_ill is infinite. Then S(first_ill) is 0, and the row is an ordinary censored "
            "one.": [([3.0, 8.0], [7.0, np.inf], 10.0)],
            Edge(
                if_broken="This is right until a time is hundreds of means long, when both values of S round to 0. "
                "Take the factor S(last_well) out of the difference, and take its log on paper.",
                if_finite="This is right until a time is hundreds of means long. An epsilon changes the result there. "
                "Take the factor S(last_well) out of the difference, and take its log on paper.",
            ): [([1.0, 400.0], [2.0, 401.0], 0.5)],
        },
    ),
    Exercise(
        "weibull_log_prob",
        weibull_log_prob,
        cases=[
            ([3.0, 8.0], [1, 0], 1.5, 5.0),
            ([0.2, 1.5, 4.0], [0, 1, 1], 0.6, 2.0),
            ([14.0, 22.0, 35.0, 18.0, 40.0], [1, 1, 0, 0, 1], 3.0, 30.0),
        ],
        mistakes=[
            (
                "This is the loss. log_prob is the log-likelihood itself: nll adds the minus sign.",
                lambda t, relapsed, k, s: -weibull_log_prob(t, relapsed, k, s),
            ),
            (
                "This takes every time at face value. A row with relapsed = 0 needs log S, and not the log-density.",
                lambda t, relapsed, k, s: weibull_log_prob(t, np.ones_like(relapsed), k, s),
            ),
            (
                "The censored rows get 0, which drops them. Each should get its log S.",
                lambda t, relapsed, k, s: relapsed * weibull_log_prob(t, relapsed, k, s),
            ),
            (
                "The two kinds of row are swapped. It is relapsed = 1 that gets the density.",
                lambda t, relapsed, k, s: weibull_log_prob(t, 1 - relapsed, k, s),
            ),
            (
                "Every row gets log S. A relapse needs the density, which is S times du/dy.",
                lambda t, relapsed, k, s: weibull_log_prob(t, np.zeros_like(relapsed), k, s),
            ),
            (
                "A relapse gets only the hazard. That patient also stayed well until t, so it needs log S too.",
                lambda t, relapsed, k, s: weibull_log_prob(t, relapsed, k, s) + relapsed * (t / s) ** k,
            ),
            (
                "The density has lost a factor 1 / s. By the chain rule, it is part of the derivative of (y / s)ᵏ.",
                lambda t, relapsed, k, s: weibull_log_prob(t, relapsed, k, s) + relapsed * np.log(s),
            ),
        ],
    ),
]
