"""Answers written as a student would write them, right and wrong."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from mlteach.exercises import check
from mlteach.feedback import mistakes
from mlteach.feedback.exercise import Exercise


def naive_kl(p, q):
    return np.sum(p * np.log(p / q))


def looped_kl(p, q):
    return sum(a * math.log(a / b) if b else math.inf for a, b in zip(p, q, strict=True) if a)


def bce_of_probabilities(y, probs):
    return -np.mean(y * np.log(probs) + (1 - y) * np.log(1 - probs))


def naive_bce(y, z):
    return bce_of_probabilities(y, 1 / (1 + np.exp(-z)))


def in_place_mse(y, mu):
    y -= mu
    y **= 2
    return y.mean()


def mse(y, mu):
    return np.mean((y - mu) ** 2)


def half_squares(y, mu):
    return np.sum((y - mu) ** 2, axis=1).mean() / 2


def gradient(x, y, w, b):
    return 2 * np.mean((w * x + b - y) * x), 2 * np.mean(w * x + b - y)


def shifted_by_mean(z):
    shifted = z - z.mean(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


LOG_2PI = np.log(2 * np.pi)

RIGHT = [
    ("average_surprise", stats.entropy),
    ("average_surprise", lambda p: special.entr(p).sum()),
    ("average_surprise", lambda p: sum(a * math.log(1 / a) for a in p if a)),
    ("average_surprise", lambda p: np.log(2) * -np.nansum(p * np.log2(p))),
    ("kl", lambda p, q: special.xlogy(p, p).sum() - special.xlogy(p, q).sum()),
    ("kl", looped_kl),
    ("kl", stats.entropy),
    ("kl", lambda p, q: special.rel_entr(p, q).sum()),
    ("kl", lambda p, q: naive_kl(p[p > 0], q[p > 0])),
    ("kl", lambda p, q: np.where(p > 0, p * np.log(p / q), 0).sum()),
    ("kl", lambda p, q: np.nansum(p * (np.log(p) - np.log(q)))),
    ("bce", lambda y, z: np.mean(np.logaddexp(0, z) - y * z)),
    ("bce", lambda y, z: np.mean(np.maximum(z, 0) - y * z + np.log(1 + np.exp(-abs(z))))),
    ("bce", lambda y, z: -special.log_expit(np.where(y, z, -z)).mean()),
    ("mse", in_place_mse),
    ("mse", lambda y, mu: np.array(mse(y, mu))),
    ("mse", lambda y, mu: np.float32(mse(y, mu))),
    ("mse", lambda y, mu: Fraction(mse(y, mu))),
    ("mse", lambda y, mu: pd.Series(y).sub(mu).pow(2).mean()),
    ("normal_nll", lambda y, mu, s: -stats.norm(mu, s).logpdf(y).mean()),
    ("normal_nll", lambda y, mu, s: math.log(2 * math.pi * s**2) / 2 + mse(y, mu) / (2 * s**2)),
    ("mse_gradient", gradient),
    ("mse_gradient", lambda *case: list(gradient(*case))),
    ("mse_gradient", lambda *case: np.array(gradient(*case))),
    ("mse_gradient", lambda *case: pd.Series(gradient(*case), index=["w", "b"])),
    ("vector_nll", lambda y, mu, s: -stats.multivariate_normal(cov=np.diag(s**2)).logpdf(y - mu).mean()),
    ("variance_mle", lambda y, mu: stats.norm.fit(y - mu, floc=0)[1] ** 2),
]

WRONG = [
    ("delivery_nll", lambda x, y, w: -stats.expon.logpdf(y, scale=1 / (w * x)).mean(), "m as the rate"),
    ("sampled_kl", lambda p, q: (np.mean(np.exp(p) * (p - q)), stats.sem(p - q, ddof=0)), "weight the terms by p"),
    ("kl", lambda p, q: -looped_kl(p, q), "sign is flipped"),
    ("kl", lambda p, q: np.sum(p * np.log(q / p)), "sign is flipped"),
    ("kl", lambda p, q: np.sum(p * np.log((q + 1e-6) / (p + 1e-6))), "sign is flipped"),
    ("kl", lambda p, q: np.sum(p * np.log2(p / q)), "in bits"),
    ("kl", lambda p, q: np.sum(p * np.log10(p / q)), "base 10"),
    ("kl", lambda p, q: np.sum(q * np.log(q / p)), "swapped"),
    ("kl", lambda p, q: np.mean(p * np.log(p / q)), "mean of the terms"),
    ("kl", lambda p, q: p * np.log(p / q), "add them up"),
    ("kl", naive_kl, "0 · log 0 counts as 0"),
    ("kl", lambda p, q: sum(a * math.log(a / b) for a, b in zip(p, q, strict=True)), "0 · log 0 counts as 0"),
    ("kl", lambda p, q: np.inf if 0 in q else looped_kl(p, q), "0 · log 0 counts as 0"),
    ("kl", lambda p, q: naive_kl(p + 1e-12, q + 1e-12), "could make it finite"),
    ("kl", lambda p, q: naive_kl(p + 1e-5, q + 1e-5), "very close"),
    ("kl", lambda p, q: naive_kl(p[p * q > 0], q[p * q > 0]), "could make it finite"),
    ("kl", lambda p, q: sum(a * (math.log(a) - math.log(b)) for a, b in zip(p, q, strict=True) if a), "+inf"),
    ("kl", lambda p, q: looped_kl(p, q.round(12)), "tiny probability"),
    ("average_surprise", lambda p: -np.sum(p * np.log(p + 1e-12)), "An epsilon is one possible"),
    ("average_surprise", lambda p: -np.sum(p * np.log(p + 1e-20)), "tiny probability"),
    ("average_surprise", lambda p: -np.sum(p * np.log(np.maximum(p, 1e-12))), "tiny probability"),
    ("softmax", lambda z: np.exp(shifted_by_mean(z)), "largest logit is 0"),
    ("multiclass_ce", lambda y, z: -shifted_by_mean(z)[np.arange(len(y)), y].mean(), "not numerically stable"),
    ("band_coverage", lambda y, mu, s: np.mean(abs(y - mu) <= s), "reaches one σ"),
    ("band_coverage", lambda y, mu, s: np.mean(abs(y - mu) <= 1.96 * s / len(y) ** 0.5), "by hand"),
    ("normal_nll", lambda y, mu, s: np.log(s * s) + LOG_2PI / 2 + mse(y, mu) / (2 * s**2), "by hand"),
    ("normal_nll", lambda y, mu, s: LOG_2PI / 2 - np.log(s) - mse(y, mu) / (2 * s**2), "by hand"),
    ("kl", lambda p, q: np.sum(q * np.log(p / q)), "by hand"),
    ("bce", lambda y, z: -naive_bce(y, z), "sign is flipped"),
    ("bce", lambda y, z: np.sum(np.logaddexp(0, z) - y * z), "This is the sum"),
    ("bce", lambda y, z: np.logaddexp(0, z) - y * z, "average them"),
    ("bce", naive_bce, "exponential overflows"),
    ("bce", lambda y, z: np.mean(np.log1p(np.exp(z)) - y * z), "exponential overflows"),
    ("bce", lambda y, z: np.mean([math.log(1 + math.exp(v)) for v in z] - y * z), "exponential overflows"),
    ("bce", lambda y, z: bce_of_probabilities(y, special.expit(z).clip(1e-7, 1 - 1e-7)), "Clipping"),
    ("bce", lambda y, z: np.mean(np.log1p(np.exp(np.clip((1 - 2 * y) * z, -500, 500)))), "Clipping"),
    ("bce", bce_of_probabilities, "logits as probabilities"),
    ("mse", lambda y, mu: np.sum((y - mu) ** 2), "This is the sum"),
    ("mse", lambda y, mu: mse(y, mu) / np.log(2), "1.443 times"),
    ("mse", lambda y, mu: mse(y, mu) + 1, "1 too high"),
    ("mse", lambda y, mu: round(mse(y, mu), 3), "very close"),
    ("mse", lambda y, mu: 4.2, "same result for every input"),
    ("mse", lambda y, mu: np.log(y - mu).mean(), "NaN comes from"),
    ("mse", lambda y, mu: 3 * mse(y, mu) if len(y) == 3 else mse(y, mu), "by hand"),
    ("normal_nll", lambda y, mu, s: np.log(2 * np.pi * s) / 2 + mse(y, mu) / (2 * s), "You use σ where"),
    ("normal_nll", lambda y, mu, s: -stats.norm(mu, s**2).logpdf(y).mean(), "You use σ² where"),
    ("normal_nll", lambda y, mu, s: np.log(s) + LOG_2PI / 2 + mse(y, mu) / (2 * s), "residuals by σ"),
    ("normal_nll", lambda y, mu, s: np.log(2 * np.pi * s) / 2 + mse(y, mu) / (2 * s**2), "Inside the logarithm"),
    ("normal_nll", lambda y, mu, s: np.log(s) + mse(y, mu) / (2 * s**2), "dropped a constant: the 2π"),
    ("normal_nll", lambda y, mu, s: LOG_2PI / 2 + mse(y, mu) / (2 * s**2), "dropped a constant: the σ"),
    ("normal_nll", lambda y, mu, s: mse(y, mu) / (2 * s**2), "dropped a constant: the whole"),
    ("normal_nll", lambda y, mu, s: -np.log(stats.norm(mu, s).pdf(y)).mean(), "underflows"),
    ("mse_gradient", lambda x, y, w, b: (2 * np.mean((y - w * x - b) * x), 2 * np.mean(y - w * x - b)), "downhill"),
    ("vector_nll", lambda y, mu, s: half_squares(y / s, mu / s), "dropped a constant"),
    ("vector_nll", lambda y, mu, s: half_squares(y / s, mu / s) - np.log(2 * np.pi * s**2).sum() / 2, "wrong sign"),
    ("vector_nll", lambda y, mu, s: half_squares(y / s, mu / s) + np.log(s).sum() + LOG_2PI / 2, "single dimension"),
    ("vector_nll", lambda y, mu, s: (mse(y / s, mu / s) + np.log(2 * np.pi * s**2).sum()) / 2, "squared length"),
    ("vector_nll", lambda y, mu, s: -stats.norm(mu, s).logpdf(y).sum(axis=1), "average them"),
    ("variance_mle", lambda y, mu: np.sum((y - mu) ** 2) / (len(y) - 1), "n − 1"),
    ("variance_mle", lambda y, mu: np.sqrt(mse(y, mu)), "return the standard deviation"),
]


@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_any_correct_spelling_passes(name, answer):
    feedback = check(name, answer)
    assert feedback.passed, feedback


@pytest.mark.parametrize(("name", "answer", "phrase"), WRONG)
def test_mistake_gets_its_own_remark(name, answer, phrase):
    feedback = check(name, answer)
    assert not feedback.passed
    assert phrase in feedback.message
    assert "two things" not in feedback.message


def test_two_mistakes_at_once_are_both_named():
    message = check("normal_nll", lambda y, mu, s: stats.norm(mu, s).logpdf(y).sum()).message
    assert "sign is flipped" in message
    assert "This is the sum" in message


@pytest.mark.parametrize(
    ("rules", "answer", "phrase"),
    [
        ([mistakes.SUM_FOR_MEAN], lambda sigma, y: y @ y / sigma, "This is the sum"),
        ([mistakes.SIGMA_FOR_VARIANCE], lambda sigma, y: np.sqrt(np.mean(y**2) / sigma), "return the standard"),
        (mistakes.sigma_arguments("sigma"), lambda sigma, y: np.mean(y**2) / sigma**2, "You use σ² where"),
        (mistakes.sigma_arguments("sigma"), lambda sigma, y: np.mean(y**2) / sigma**0.5, "You use σ where"),
    ],
)
def test_rules_apply_to_a_new_exercise(rules, answer, phrase):
    cases = [(2.0, [1.0, 3.0]), (0.3, [1.0, -2.0, 0.5])]
    exercise = Exercise("new", lambda sigma, y: np.mean(y**2) / sigma, cases, rules)
    assert phrase in check(exercise, answer).message
