"""Each formula on the page of losses, as printed, against ml.nll; and each gradient against differences."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics

import mlteach as ml
from tools.lessons.loss_table import read_losses

LOSSES = read_losses()


def nll(dist, y):
    return ml.nll(dist, y, reduction="none")


def censored(dist, v):
    return np.where(v.d, nll(dist, v.y), -dist.logsf(v.y))


def with_density_at_zero(density):
    return ml.Laplace(0, 1 / (2 * density))


def pinball(v):
    kappa = np.sqrt(v.tau / (1 - v.tau))
    return nll(stats.laplace_asymmetric(kappa, v.mu, 1 / np.sqrt(v.tau * (1 - v.tau))), v.y)


def mixture(v):
    shares = np.column_stack([v.alpha, 1 - v.alpha])
    return nll(ml.Mixture(shares, [with_density_at_zero(v.q_1), with_density_at_zero(v.q_2)]), 0 * v.y)


def zero_inflated(v):
    return -np.log(v.alpha * stats.poisson.pmf(v.y, 0) + (1 - v.alpha) * v.q_1)


ONES = np.ones(40)
REFERENCES = {
    "Squared error": lambda v: nll(ml.Normal(v.mu, 1), v.y),
    "Gaussian NLL": lambda v: nll(ml.Normal(v.mu, v.s), v.y),
    "Absolute error": lambda v: nll(ml.Laplace(v.mu, 1), v.y),
    "Pinball loss": pinball,
    "Huber's loss": lambda v: special.huber(1, v.y - v.mu),
    "Student's t": lambda v: nll(stats.t(v.nu, v.mu), v.y),
    "Mixture NLL": mixture,
    "Cosine loss": lambda v: -stats.vonmises.logpdf(v.y, v.k, v.mu),
    "Poisson loss": lambda v: nll(ml.Poisson(np.exp(v.z)), v.y),
    "Negative binomial": lambda v: nll(stats.nbinom(v.k, v.k / (v.k + np.exp(v.z))), v.y),
    "Gamma loss": lambda v: nll(stats.gamma(v.k, scale=np.exp(v.z) / v.k), v.y),
    "Squared log error": lambda v: nll(stats.lognorm(1, scale=np.exp(v.z)), v.y),
    "Censored time": lambda v: censored(stats.expon(scale=np.exp(v.z)), v),
    "Censored Weibull": lambda v: censored(stats.weibull_min(v.k, scale=np.exp(v.z)), v),
    "Zero-inflated Poisson": zero_inflated,
    "Binary cross-entropy": lambda v: nll(ml.Bernoulli(logits=v.z), v.y),
    "Cross-entropy": lambda v: nll(ml.Categorical(logits=v.z), v.y),
    "Soft targets": lambda v: ml.cross_entropy(v.t, ml.Categorical(logits=v.z)),
    "Ordinal loss": lambda v: nll(ml.Bernoulli(stats.logistic.cdf(v.b, v.z) - stats.logistic.cdf(v.a, v.z)), ONES),
    "Preference loss": lambda v: nll(ml.Bernoulli(logits=v.a - v.b), ONES),
    "DPO": lambda v: nll(ml.Bernoulli(logits=v.beta * v.a - v.beta * v.b), ONES),
    "InfoNCE": lambda v: nll(ml.Categorical(logits=v.z / v.T), v.y),
    "VAE's KL term": lambda v: ml.kl(ml.Normal(v.mu, v.s), ml.Normal(0, 1)),
    "Noise prediction": lambda v: nll(ml.Normal(v.mu, np.sqrt(0.5)), v.y) - np.log(np.pi) / 2,
    "Sampled KL": lambda v: special.kl_div(1, np.exp(v.z)),
    "Ridge": lambda v: nll(ml.Normal(0, v.s), v.z),
    "Lasso": lambda v: nll(ml.Laplace(0, v.s), v.z),
    "Brier score": lambda v: metrics.mean_squared_error([v.y], [v.alpha], multioutput="raw_values"),
    "Hinge loss": lambda v: np.where(v.y == 1, 1 - v.z, 1 + v.z).clip(0),
    "Focal loss": lambda v: (1 - v.alpha) ** 2 * nll(ml.Bernoulli(v.alpha), ONES),
}
each_loss = pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)


def test_every_row_is_checked():
    assert [loss.name for loss in LOSSES] == list(REFERENCES)


@each_loss
def test_the_formula(loss):
    values = loss.example()
    other = values | {loss.variable: loss.example(seed=1)[loss.variable]}
    reference = REFERENCES[loss.name]
    left_out = reference(SimpleNamespace(**values)) - loss.compute(loss.formula, values)
    if "C" in loss.formula:
        left_out -= reference(SimpleNamespace(**other)) - loss.compute(loss.formula, other)
    np.testing.assert_allclose(left_out, 0, atol=1e-6)


@each_loss
def test_the_gradient(loss):
    values = loss.example()
    here, gradient = values[loss.variable], loss.compute(loss.gradient, values)
    direction = np.random.default_rng(2).normal(size=here.shape)
    up, down = (loss.compute(loss.formula, values | {loss.variable: here + h * direction}) for h in (1e-6, -1e-6))
    along = (gradient * direction).reshape(len(here), -1).sum(axis=1)
    np.testing.assert_allclose((up - down) / 2e-6, along, rtol=1e-5, atol=1e-7)
