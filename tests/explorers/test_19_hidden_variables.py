from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import mlteach as ml
from tests.explorers.driving import drive

(FLIPPERS,) = ml.datasets.columns("penguins", "flipper_length_mm")


def test_bound_and_gap():
    def expected(mu, guess):
        joint, guessed = (stats.norm.pdf(FLIPPERS[:, None], [191, mean], 7) / 2 for mean in (mu, guess))
        nll, gap = -np.log(joint.sum(axis=1)).mean(), stats.entropy(guessed, joint, axis=1).mean()
        return {"mean NLL": nll, "KL from q to the posterior": gap, "bound": nll + gap}

    drive(ml.explorers.bound_and_gap(), expected)


def test_every_step_of_em_lowers_the_bound_and_an_e_step_closes_the_gap():
    explorer = ml.explorers.bound_and_gap()
    bounds = [explorer.numbers["bound"]]
    for step in ["E step", "M step"] * 4 + ["E step"]:
        explorer.press(step)
        bounds.append(explorer.numbers["bound"])
    assert all(later < earlier for earlier, later in pairwise(bounds))
    assert bounds[-1] == pytest.approx(explorer.numbers["mean NLL"])


def test_code_to_digit_with_a_linear_decoder_whose_nll_is_exact():
    rng, sigma = np.random.default_rng(0), 0.3
    weights, codes = rng.normal(0, 0.1, (2, 64)), rng.normal(size=(30, 2))
    images = 0.5 + codes[:10] @ weights + rng.normal(0, sigma, (10, 64))
    marginal = stats.multivariate_normal(np.full(64, 0.5), weights.T @ weights + sigma**2 * np.eye(64))

    def expected(h1, h2, width, image):
        at_the_mean = -stats.norm.logpdf(images[image], 0.5 + [h1, h2] @ weights, sigma).sum()
        reconstruction = at_the_mean + width**2 * np.sum(weights**2) / (2 * sigma**2)
        kl = ml.kl(ml.Normal([h1, h2], width), ml.Normal(0, 1)).sum()
        nll = -marginal.logpdf(images[image])
        assert reconstruction + kl >= nll
        return {"reconstruction": reconstruction, "KL to the prior": kl, "bound": reconstruction + kl, "NLL": nll}

    drive(ml.explorers.code_to_digit(lambda h: 0.5 + h @ weights, images, codes, np.arange(30) % 3, sigma), expected)
