from functools import cache

import numpy as np
import pytest
from scipy import integrate, special, stats

import mlteach as ml
from tests.explorers.driving import assert_numbers, drive, move, press, shown

TRAINING, HELD_OUT = np.split(np.random.default_rng(67).normal(size=2200), [200])
POINTS = np.array([-1.3, -0.4, 0.1, 0.7, 1.9])


def test_entropy_floor():
    def expected(mu, sigma, n):
        truth, model = ml.Normal(0, 1), ml.Normal(mu, sigma)
        return {
            "entropy": stats.norm.entropy(),
            "KL": ml.kl(truth, model),
            "cross-entropy": ml.cross_entropy(truth, model),
            "held-out loss": -stats.norm.logpdf(HELD_OUT, mu, sigma).mean(),
            "training loss": -stats.norm.logpdf(TRAINING[:n], mu, sigma).mean(),
        }

    drive(ml.explorers.entropy_floor(), expected)


def test_the_truth_pays_the_entropy_and_no_kl():
    explorer = ml.explorers.entropy_floor()
    press(explorer, "Go to the truth")
    numbers = shown(explorer)
    assert numbers["KL"] == 0
    assert numbers["held-out loss"] == pytest.approx(numbers["entropy"], abs=0.02)
    assert numbers["training loss"] < numbers["entropy"]


def test_eight_points_are_overfitted_and_two_hundred_much_less():
    explorer, gaps = ml.explorers.entropy_floor(), {}
    for n in (8, 200):
        best = press(move(explorer, n=n), "Go to the lowest training loss")
        assert (best["mu"], best["sigma"]) == pytest.approx(stats.norm.fit(TRAINING[:n]))
        numbers = shown(explorer)
        assert numbers["training loss"] < numbers["entropy"] < numbers["held-out loss"]
        gaps[n] = numbers["held-out loss"] - numbers["training loss"]
    assert gaps[200] < gaps[8] / 10


def test_every_histogram_fit_and_loss_lies_within_its_axes():
    for n in range(5, 201):
        y = TRAINING[:n]
        assert abs(y).max() < 3.5 and abs(y.mean()) < 0.8 and 0.5 < y.std() < 2
        assert np.histogram(y, np.linspace(-3.5, 3.5, 15), density=True)[0].max() < 0.85
        assert max(-stats.norm.logpdf(y, mu, 0.5).mean() for mu in (-0.8, 0.8)) < 4.3


@cache
def bump_integrals(h, mu):
    y = np.unique(POINTS[:, None] + h * np.linspace(-8, 8, 4001))
    bumps = stats.norm.pdf(y[:, None], POINTS, h).mean(axis=1)
    cross_entropy = integrate.trapezoid(-bumps * stats.norm.logpdf(y, mu), y)
    entropy = integrate.trapezoid(special.entr(bumps), y)
    loss = -stats.norm.logpdf(POINTS, mu).mean()
    return {"mean NLL": loss, "cross-entropy": cross_entropy, "entropy": entropy, "KL": cross_entropy - entropy}


def test_narrow_bumps():
    explorer = ml.explorers.narrow_bumps()
    drive(explorer, bump_integrals)
    for h in (0.05, 0.1, 0.3, 0.5):
        assert_numbers(move(explorer, h=h), bump_integrals)


def test_each_tenfold_narrowing_adds_log_ten_to_the_kl_and_the_cross_entropy_settles():
    explorer = ml.explorers.narrow_bumps()
    readings = [shown(move(explorer, h=h)) for h in (0.1, 0.01, 0.001)]
    overlapping, apart = np.diff([numbers["KL"] for numbers in readings])
    assert round(overlapping, 1) == 2.3
    assert apart == pytest.approx(np.log(10), abs=0.001)
    assert readings[-1]["cross-entropy"] == readings[-1]["mean NLL"]


def test_the_best_mean_lowers_the_kl_and_the_nll_alike():
    explorer = move(ml.explorers.narrow_bumps(), h=0.001)
    before = shown(explorer)
    assert press(explorer, "Go to the best μ")["mu"] == pytest.approx(stats.norm.fit(POINTS, fscale=1)[0])
    after = shown(explorer)
    assert before["KL"] - after["KL"] == pytest.approx(before["mean NLL"] - after["mean NLL"], abs=0.002)
    assert after["KL"] < before["KL"]
