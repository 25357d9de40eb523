from itertools import pairwise

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.spatial import KDTree

import mlteach as ml
from mlteach.explorers.diffusion import best_denoiser, levels, model_log_density, nll_bound
from tests.explorers.driving import drive

Y = np.linspace(-2.5, 2.5, 501)
DENSITY = (stats.norm.pdf(Y, -1, 0.25) + stats.norm.pdf(Y, 1, 0.25)) / 2


def test_noise_floor():
    def expected(sigma, denoiser):
        h = np.linspace(-1, 1, 501)[:, None] * (2.5 + 6 * sigma)
        joint = DENSITY * stats.norm.pdf(h, Y, sigma)
        joint /= joint.sum()
        best = (joint @ Y / joint.sum(axis=1))[:, None]
        guess = best if denoiser == "the best" else h * np.sum(joint * h * Y) / np.sum(joint * h**2)
        loss, floor, gap = (np.sum(joint * miss**2) / sigma**2 for miss in (guess - Y, best - Y, guess - best))
        return {"loss": loss, "floor": floor, "KL from the best": gap / 2}

    drive(ml.explorers.noise_floor(), expected)


def test_walk_home_shows_a_bound_that_lies_above_the_nll():
    explorer = ml.explorers.walk_home().scene

    def expected(start, steps):
        grid, log_q = model_log_density(steps)
        true = np.interp(grid, Y, DENSITY)
        assert nll_bound(steps) > -np.trapezoid(true * log_q, grid)
        kl = stats.entropy(true, np.exp(log_q)) - np.log(np.trapezoid(np.exp(log_q), grid))
        assert explorer.numbers["KL from the truth"] == pytest.approx(kl, rel=0.01, abs=1e-3)
        return explorer.numbers | {"bound on the NLL": nll_bound(steps)}

    drive(explorer, expected)


@pytest.mark.parametrize("steps", [2, 16])
def test_the_models_density_is_that_of_simulated_walks(steps):
    rng = np.random.default_rng(0)
    h = rng.normal(0, 4, 100_000)
    for high, low in pairwise(levels(steps)):
        precision = 1 / low**2 + 1 / (high**2 - low**2)
        h = rng.normal((best_denoiser(h, high) / low**2 + h / (high**2 - low**2)) / precision, precision**-0.5)
    ends = rng.normal(best_denoiser(h, 0.05), 0.05)
    grid, log_q = model_log_density(steps)
    below = integrate.cumulative_trapezoid(np.exp(log_q), grid, initial=0)
    assert stats.ks_1samp(ends, lambda y: np.interp(y, grid, below)).statistic < 0.007


def test_sampled_cloud():
    data, starts = (np.random.default_rng(seed).normal(size=(200, 2)) for seed in (1, 0))

    def expected(first, second, steps):
        ends = starts / steps
        return {
            "spread of the samples": ends.std(),
            "from a penguin to its nearest sample": KDTree(ends).query(data)[0].mean(),
        }

    drive(ml.explorers.sampled_cloud(lambda h, steps: np.array([h, h / steps]), data, ("across", "up")), expected)
