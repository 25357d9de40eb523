import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, stats
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge

import mlteach as ml
from mlteach.exercises.priors_and_penalties import accident_rate_map, weight_decay_step, widest_zeroing_prior
from mlteach.explorers.priors_and_penalties import coin_flips, curve_samples, plane_sample
from tests.explorers.driving import drive

LESSONS_SEED = 2756


def test_coin_posterior():
    def expected(imagined, n):
        flips = coin_flips(n)
        posterior = stats.beta(1 + imagined + flips.sum(), 1 + imagined + n - flips.sum())
        inside = optimize.minimize_scalar(lambda lam: -posterior.logpdf(lam), bounds=(0, 1)).x
        best = max(inside, 1.0, key=posterior.logpdf)
        return {
            "heads": f"{flips.sum():.0f} of {n}",
            "MLE": flips.mean(),
            "MAP": best,
            "training loss of the MAP": -stats.bernoulli.logpmf(flips, best).mean(),
            "KL of the MAP": stats.entropy([0.7, 0.3], [best, 1 - best]),
        }

    assert coin_flips(3).all()
    drive(ml.explorers.coin_posterior(), expected)


def with_prior(prior, tau, sigma, n, **options):
    """scikit-learn's model, with the setting that the lesson's table gives."""
    if prior == "normal":
        return Ridge(alpha=sigma**2 / tau**2, **options)
    return Lasso(alpha=sigma**2 / (n * tau), tol=1e-12, max_iter=100_000, **options)


def plane_kl(w):
    """With independent standard normal inputs, the mean squared miss is that at these two inputs."""
    x = np.sqrt(2) * np.eye(2)
    return np.mean(ml.kl(ml.Normal(x @ [1.2, 0.4], 1.5), ml.Normal(x @ w, 1.5)))


def plane_numbers(tau, n, prior, seed=66):
    x, y = plane_sample(n, seed)
    w = with_prior(prior, tau, 1.5, n, fit_intercept=False).fit(x, y).coef_
    return {
        "MAP w₁": w[0],
        "MAP w₂": w[1],
        "its mean NLL": -stats.norm.logpdf(y, x @ w, 1.5).mean(),
        "KL of the MAP": plane_kl(w),
        "KL of the MLE": plane_kl(LinearRegression(fit_intercept=False).fit(x, y).coef_),
    }


def test_prior_meets_data():
    drive(ml.explorers.prior_meets_data(), plane_numbers)


def test_the_lessons_sample_is_typical_and_shows_a_zero():
    draws = np.random.default_rng(0).normal(size=(4000, 6, 3))
    x, y = draws[..., :2], draws @ [[1.2], [0.4], [1.5]]
    mle, map_ = (
        np.sum((np.linalg.inv(x.mT @ x + ridge * np.eye(2)) @ x.mT @ y - [[1.2], [0.4]]) ** 2, axis=(1, 2)) / 4.5
        for ridge in (0, (1.5 / 0.7) ** 2)
    )
    assert map_.mean() < mle.mean() / 2
    assert np.mean(map_ > mle) == pytest.approx(0.4, abs=0.04)

    shown = ml.explorers.prior_meets_data(seed=LESSONS_SEED).numbers
    assert shown == pytest.approx(plane_numbers(0.7, 6, "normal", LESSONS_SEED))
    assert 0.35 < np.mean(mle < shown["KL of the MLE"]) < 0.65
    assert 0.35 < np.mean(map_ / mle < shown["KL of the MAP"] / shown["KL of the MLE"]) < 0.65
    assert ml.explorers.prior_meets_data("Laplace", seed=LESSONS_SEED).numbers["MAP w₂"] == 0


@pytest.fixture(scope="module")
def lasso_explorer():
    return ml.explorers.prior_meets_data("Laplace")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(tau=st.floats(0.03, 3), n=st.integers(4, 300))
def test_the_laplace_prior_is_the_lasso_to_its_exact_zeros(lasso_explorer, tau, n):
    lasso_explorer.set(tau=tau, n=n)
    assert lasso_explorer.numbers == pytest.approx(plane_numbers(tau, n, "Laplace"), rel=1e-6, abs=0)


def test_an_unknown_prior_is_refused():
    with pytest.raises(ValueError, match='"normal" or "Laplace"'):
        ml.explorers.prior_meets_data("lasso")


def bumps(x):
    return stats.norm.pdf(np.atleast_1d(x)[:, None], np.linspace(-3, 3, 15), 0.5) / stats.norm.pdf(0, 0, 0.5)


def curve_numbers(tau, points):
    (x, y), (_, (held_out_x, held_out_y)) = np.transpose(points), curve_samples()
    w = with_prior("normal", tau, 0.3, len(y), fit_intercept=False).fit(bumps(x), y).coef_
    squared_miss = integrate.quad(lambda x: ((bumps(x) @ w)[0] - np.sin(1.5 * x)) ** 2, -3, 3)[0] / 6
    return {
        "training loss": -stats.norm.logpdf(y, bumps(x) @ w, 0.3).mean(),
        "held-out loss": -stats.norm.logpdf(held_out_y, bumps(held_out_x) @ w, 0.3).mean(),
        "KL from the truth": squared_miss / (2 * 0.3**2),
        "largest weight": np.abs(w).max(),
    }


def test_flexible_curve():
    drive(ml.explorers.flexible_curve(), curve_numbers)


def test_the_lowest_held_out_loss_has_nearly_the_lowest_kl():
    explorer = ml.explorers.flexible_curve()
    explorer.press("Go to the lowest held-out loss")
    rivals = [curve_numbers(tau, explorer.settings["points"]) for tau in np.geomspace(0.01, 100, 21)]
    assert explorer.numbers["held-out loss"] <= min(rival["held-out loss"] for rival in rivals) + 1e-9
    assert explorer.numbers["KL from the truth"] < min(rival["KL from the truth"] for rival in rivals) + 0.01


def test_held_out_points_choose_nearly_the_best_width_in_most_samples():
    rng, grid, ridges = np.random.default_rng(0), np.linspace(-3, 3, 200), (0.3 / np.geomspace(0.01, 100, 21)) ** 2
    on_grid, excess, in_a_valley = bumps(grid), [], []
    for _ in range(100):
        x = rng.uniform(-3, 3, 216)
        heights, y = bumps(x), rng.normal(np.sin(1.5 * x), 0.3)
        seen = heights[:16]
        w = np.linalg.inv(seen.T @ seen + ridges[:, None, None] * np.eye(15)) @ seen.T @ y[:16]
        kl = np.mean((w @ on_grid.T - np.sin(1.5 * grid)) ** 2, axis=1) / (2 * 0.3**2)
        excess.append(kl[np.mean((w @ heights[16:].T - y[16:]) ** 2, axis=1).argmin()] - kl.min())
        in_a_valley.append(0 < kl.argmin() < len(kl) - 1)
    assert np.quantile(excess, 0.9) < 0.03
    assert np.mean(in_a_valley) > 0.9


def test_the_accident_rate_is_the_peak_of_the_posterior():
    counts = np.array([0, 2, 5])
    peak = optimize.minimize_scalar(
        lambda mu: -stats.poisson.logpmf(counts, mu).sum() - stats.expon.logpdf(mu, scale=4), bounds=(0.1, 10)
    )
    assert accident_rate_map(counts, 4) == pytest.approx(peak.x, rel=1e-4)


def test_weight_decay_comes_to_rest_at_scikit_learns_fit_with_c_equal_to_tau_squared():
    x, y, w, b = np.array([-2, -1, 0.5, 1, 3]), np.array([0, 0, 1, 1, 1]), 0.0, 0.0
    for _ in range(1000):
        w, b = weight_decay_step(x, y, w, b, 0.5, 0.7, len(y))
    reference = LogisticRegression(C=0.7**2, tol=1e-10).fit(x[:, None], y)
    assert (w, b) == pytest.approx((reference.coef_.item(), reference.intercept_.item()), rel=1e-5)


def test_the_lasso_slope_vanishes_at_the_widest_zeroing_prior():
    x, y = np.array([-1, 0.5, 2, 3]), np.array([4, 2.5, 3, -1])
    tau = widest_zeroing_prior(x, y, 0.7)
    narrower, wider = (with_prior("Laplace", tau * ratio, 0.7, 4).fit(x[:, None], y).coef_ for ratio in (0.99, 1.01))
    assert narrower == 0
    assert wider != 0
