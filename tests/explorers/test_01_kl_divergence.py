import numpy as np
import pytest
from scipy import integrate, special, stats

import mlteach as ml
from tests.explorers.driving import drive, move, press, shown

FORWARD, REVERSE = "KL(p ‖ q)", "KL(q ‖ p)"
Y = np.linspace(-30, 30, 60_001)
LOG_NORMAL = stats.norm.logpdf(Y)
LOG_HUMPS = special.logsumexp(stats.norm.logpdf(Y[:, None], [-2, 2], 0.6), b=[0.6, 0.4], axis=1)


def both_ways(log_p, mu, sigma):
    log_q = stats.norm.logpdf(Y, mu, sigma)
    return {
        FORWARD: integrate.trapezoid(np.exp(log_p) * (log_p - log_q), Y),
        REVERSE: integrate.trapezoid(np.exp(log_q) * (log_q - log_p), Y),
    }


def test_kl_between_normals():
    def expected(mu, sigma):
        integrand = np.exp(LOG_NORMAL) * (LOG_NORMAL - stats.norm.logpdf(Y, mu, sigma))
        return {
            "area above": integrate.trapezoid(integrand.clip(min=0), Y),
            "area below": -integrate.trapezoid(integrand.clip(max=0), Y),
            **both_ways(LOG_NORMAL, mu, sigma),
        }

    drive(ml.explorers.kl_between_normals(), expected)


def test_equal_widths_are_symmetric_and_too_narrow_is_worse_than_too_wide():
    explorer = ml.explorers.kl_between_normals()
    shifted, narrow, wide = (shown(move(explorer, mu=mu, sigma=sigma)) for mu, sigma in [(1, 1), (0, 0.6), (0, 1.4)])
    assert shifted[FORWARD] == shifted[REVERSE] > 0
    assert narrow[FORWARD] > narrow[REVERSE]
    assert narrow[FORWARD] > wide[FORWARD]
    press(explorer, "Go to the lowest KL")
    assert set(shown(explorer).values()) == {0}


def test_kl_directions():
    drive(ml.explorers.kl_directions(), lambda mu, sigma: both_ways(LOG_HUMPS, mu, sigma))


@pytest.mark.parametrize(("direction", "peak"), [(FORWARD, -0.4), (REVERSE, -2)])
def test_each_direction_has_its_own_optimum(direction, peak):
    mu, sigma = press(ml.explorers.kl_directions(), f"Minimise {direction}").values()
    rivals = [(mu + 0.002, sigma), (mu - 0.002, sigma), (mu, sigma + 0.002), (mu, sigma - 0.002), (2, 0.6), (-0.3, 1.8)]
    assert both_ways(LOG_HUMPS, mu, sigma)[direction] < min(both_ways(LOG_HUMPS, *at)[direction] for at in rivals)
    assert mu == pytest.approx(peak, abs=0.01)


def test_the_reverse_kl_climbs_between_the_humps():
    explorer = ml.explorers.kl_directions()
    taller, between, shorter = (shown(move(explorer, mu=mu, sigma=0.6))[REVERSE] for mu in (-2, 0, 2))
    assert taller < shorter < between
