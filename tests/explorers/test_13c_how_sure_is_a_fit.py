import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats

import mlteach as ml
from mlteach.explorers.how_sure_is_a_fit import line_studies, remission_times
from tests.explorers.driving import drive

TRUE_TIMES = stats.expon(scale=20)


def test_curvature_bowl():
    def expected(b, n):
        times = remission_times(n)
        exponential = sm.GLM(times, np.ones(n), sm.families.Gamma(sm.families.links.Log())).fit(scale=1.0)
        losses = [-stats.expon.logpdf(times, scale=np.exp(value)).sum() for value in (b, exponential.params[0])]
        # The log of a gamma variable has the trigamma function as its variance. The explorer only simulates it.
        scatter = explorer.numbers["scatter of the studies"]
        assert scatter == pytest.approx(np.sqrt(special.polygamma(1, n)), rel=0.04)
        return {
            "rise in the summed NLL": losses[0] - losses[1],
            "n × KL": n * ml.kl(TRUE_TIMES, stats.expon(scale=np.exp(b))),
            "standard error": exponential.bse[0],
            "scatter of the studies": scatter,
        }

    explorer = ml.explorers.curvature_bowl()
    drive(explorer, expected)


def test_one_standard_error_costs_half_a_nat():
    explorer = ml.explorers.curvature_bowl()
    explorer.set(n=200)
    explorer.press("Go to the best fit")
    assert explorer.numbers["rise in the summed NLL"] == pytest.approx(0, abs=1e-9)
    explorer.press("Go 1 standard error up")
    assert explorer.numbers["rise in the summed NLL"] == pytest.approx(0.5, abs=0.02)


def test_covarying_estimates():
    def expected(w, b, centre):
        x, (y, *_) = line_studies(centre)
        best = sm.GLM(y, sm.add_constant(x)).fit(scale=0.6**2)
        return {
            "rise in the summed NLL": np.sum(stats.norm.logpdf(y, best.mu, 0.6) - stats.norm.logpdf(y, w * x + b, 0.6)),
            "n × KL": ml.kl(ml.Normal(0.8 * x + 0.5, 0.6), ml.Normal(w * x + b, 0.6)).sum(),
            "standard error of w": best.bse[1],
            "standard error of b": best.bse[0],
        }

    drive(ml.explorers.covarying_estimates(), expected)
