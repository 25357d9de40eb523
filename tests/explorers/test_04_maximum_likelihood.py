import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import mlteach as ml
from mlteach.explorers.shared.straight_truth import B_AXIS, W_AXIS, least_squares, sample
from tests.explorers.driving import drive, inside, move, panels, press, shown

TIMES = [1.8, 1.9, 2.0, 2.1, 2.3]
ENTROPY = stats.norm(0, 0.6).entropy()


def scores(mu, sigma):
    product = np.prod(stats.norm.pdf(TIMES, mu, sigma))
    return {"likelihood": product, "log-likelihood": np.log(product), "mean NLL": -np.log(product) / 5}


def test_likelihood_stems():
    drive(ml.explorers.likelihood_stems(), scores)


@pytest.mark.parametrize(("score", "sign"), [("likelihood", -1), ("log-likelihood", -1), ("mean NLL", 1)])
def test_the_three_scores_share_the_best_mean(score, sign):
    best = press(ml.explorers.likelihood_stems(), "Go to the best μ")
    found = optimize.minimize_scalar(lambda mu: sign * scores(mu, best["sigma"])[score], bounds=(1.6, 2.4))
    assert best["mu"] == pytest.approx(found.x, abs=1e-4)


def test_the_nll_changes_sign_as_the_likelihood_falls_through_one():
    explorer = ml.explorers.likelihood_stems()
    assert shown(explorer)["likelihood"] < 0.1
    press(explorer, "Go to the best μ")
    narrow, wide = (shown(move(explorer, sigma=sigma)) for sigma in (0.35, 0.36))
    assert narrow["likelihood"] > 1 > wide["likelihood"]
    assert narrow["mean NLL"] < 0 < wide["mean NLL"]


def test_settling_surface():
    def expected(w, b, n, seed):
        x, y = sample(n, seed)
        loss = -stats.norm.logpdf(y, w * x + b, 0.6).mean()
        kl = ml.conditional_kl(
            lambda x: ml.Normal(0.8 * x + 0.5, 0.6), lambda x: ml.Normal(w * x + b, 0.6), ml.Normal(0, 1)
        )
        return {"mean NLL": loss, "KL": kl, "mean NLL − KL": loss - kl, "H(Y | X)": ENTROPY}

    drive(ml.explorers.settling_surface(), expected)


def test_a_small_sample_prefers_a_line_with_a_higher_kl_than_the_truth():
    explorer = ml.explorers.settling_surface()
    press(explorer, "Go to the truth")
    at_truth = shown(explorer)
    best = press(explorer, "Go to the lowest NLL")
    x, y = sample(best["n"], best["seed"])
    assert [best["b"], best["w"]] == pytest.approx(sm.OLS(y, sm.add_constant(x)).fit().params)
    assert shown(explorer)["mean NLL"] < at_truth["mean NLL"]
    assert shown(explorer)["KL"] > at_truth["KL"] == 0


def test_a_large_sample_settles_on_the_kl_plus_the_entropy():
    explorer = move(ml.explorers.settling_surface(), n=500)
    press(explorer, "Go to the lowest NLL")
    assert shown(explorer)["KL"] < 0.005
    for w, b in [(0.5, 0.5), (1.1, 0.5), (0.8, 0.2), (0.8, 0.8)]:
        assert shown(move(explorer, w=w, b=b))["mean NLL − KL"] == pytest.approx(ENTROPY, abs=0.05)


def test_no_sample_or_its_lowest_point_leaves_the_axes():
    explorer = ml.explorers.settling_surface()
    for seed in range(1, 21):
        x, y = sample(500, seed)
        assert inside(panels(explorer)[0], x, y)
        for n in range(10, 501, 5):
            best = least_squares(x[:n], y[:n])
            assert W_AXIS[1] < best["w"] < W_AXIS[2] and B_AXIS[1] < best["b"] < B_AXIS[2]
