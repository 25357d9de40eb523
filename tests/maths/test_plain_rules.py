"""Right values where a guess at the user's intent once gave wrong ones."""

from dataclasses import dataclass

import numpy as np
import pytest
from pandas import Series
from scipy import special, stats

import mlteach as ml

CONTINUOUS = [
    (ml.Normal, (2, 0.1)),
    (ml.Laplace, (2, 0.1)),
    (ml.StudentT, (4, 2, 0.1)),
    (ml.Mixture, ([0.5, 0.5], [ml.Normal(0, 1), ml.Normal(2, 1)])),
]


@pytest.mark.parametrize(("family", "arguments"), CONTINUOUS)
def test_an_overridden_density_counts_everywhere(family, arguments):
    truth = stats.lognorm(0.1, scale=np.exp(2))

    class LogNormal(family):
        def log_prob(self, y):
            return truth.logpdf(y)

    mine = LogNormal(*arguments)
    assert ml.entropy(mine) == pytest.approx(truth.entropy()) == pytest.approx(1.116, abs=1e-3)
    assert ml.kl(mine, ml.Normal(2, 0.1)) == pytest.approx(
        truth.expect(lambda y: truth.logpdf(y) - stats.norm.logpdf(y, 2, 0.1))
    )
    assert ml.nll(ml.Mixture([1], [mine]), [7]) == pytest.approx(-truth.logpdf(7))
    peak = ml.fit(lambda x, m: ml.Normal(m, 1e6), None, [7], {"m": 7}, prior={"m": mine}).params["m"]
    assert peak == pytest.approx(np.exp(2 - 0.1**2), rel=1e-5)


@pytest.mark.parametrize(
    ("family", "argument", "truth"),
    [
        (ml.Poisson, 2, stats.binom(900, 0.5)),
        (ml.Bernoulli, 0.5, stats.bernoulli(0.1)),
        (ml.Categorical, [0.2, 0.3, 0.5], stats.binom(2, 0.1)),
    ],
)
def test_an_overridden_probability_counts_everywhere(family, argument, truth):
    class Mine(family):
        def log_prob(self, y):
            return truth.logpmf(y)

    assert ml.entropy(Mine(argument)) == pytest.approx(truth.entropy())


def test_numbered_indexes_with_nothing_in_common_pair_by_position():
    assert ml.kl(Series([0.2, 0.8]), Series([0.4, 0.6], index=[2, 3])) == pytest.approx(0.0915, abs=1e-4)


def test_an_index_with_two_readings_says_which_was_used():
    shuffled = Series([0.2, 0.3, 0.5], index=[1, 2, 0])
    with pytest.warns(RuntimeWarning, match=r"\[1, 2, 0\] of a Series was read as labels.*to_numpy"):
        assert ml.kl(shuffled, [0.5, 0.2, 0.3]) == pytest.approx(0)
    assert ml.kl(shuffled.to_numpy(), [0.2, 0.3, 0.5]) == ml.kl(shuffled.to_dict(), [0.5, 0.2, 0.3]) == 0
    with pytest.warns(RuntimeWarning, match="was read as row numbers"):
        loss = ml.nll(ml.Categorical(Series([0.2, 0.3, 0.5], index=[1, 2, 3])), [0, 1, 2])
    assert loss == pytest.approx(1.169, abs=1e-3)


def with_a_loop(y, rate):
    return np.array([value * np.log(rate) - rate - special.gammaln(value + 1) for value in y])


def with_a_mask(y, rate):
    out = np.zeros(len(y))
    out[y == 0] = -rate
    out[y > 0] = stats.poisson.logpmf(y[y > 0], rate)
    return out


@pytest.mark.parametrize("formula", [with_a_loop, with_a_mask])
def test_log_prob_gets_the_kind_of_y_that_it_was_written_for(formula):
    @dataclass
    class Counts(ml.Distribution):
        rate: float
        support = "counts"

        def __post_init__(self):
            if self.rate <= 0:
                raise ValueError("rate must be positive")

        def log_prob(self, y):
            return formula(y, self.rate)

    y = [0, 0, 0, 1]
    assert ml.nll(Counts(2), y) == pytest.approx(ml.nll(ml.Poisson(2), y))
    assert ml.fit(lambda x, rate: Counts(rate), None, y, {"rate": 9}).params["rate"] == pytest.approx(0.25)
    explorer = ml.explore(lambda x, rate: Counts(rate), None, y, rate=(0.1, 3))
    assert explorer.children


@pytest.mark.parametrize("seed", [0, 38, 88])
def test_a_probability_above_one_or_a_fall_by_rounding_is_no_step(seed):
    y = np.random.default_rng(seed).binomial(20, 0.2, 100)
    with pytest.warns(RuntimeWarning, match="did not converge"):
        result = ml.fit(lambda x, r, mu: stats.nbinom(r, r / (r + mu)), None, y, {"r": 1, "mu": 1})
    assert y.var() < y.mean()  # so no negative binomial beats its limit, the Poisson
    assert result.nll == pytest.approx(-stats.poisson.logpmf(y, y.mean()).mean(), abs=1e-3)


def test_a_zero_in_gamma_data_is_named():
    with pytest.warns(RuntimeWarning, match="infinite for y = 0.0 at position 2. Check that value"):
        ml.fit(lambda x, a, s: stats.gamma(a, scale=s), None, [1, 3, 0, 2], {"a": 1, "s": 1})


def test_a_sigmoid_that_rounds_to_one_is_told_of_logits():
    def truth(x):
        return ml.Bernoulli(special.expit(x))

    with pytest.warns(RuntimeWarning, match="logits="):
        ml.conditional_kl(truth, lambda x: ml.Bernoulli(special.expit(4 * x)), ml.Normal(0, 1))
    exact = ml.conditional_kl(truth, lambda x: ml.Bernoulli(logits=4 * x), ml.Normal(0, 1))
    assert exact == pytest.approx(0.324, abs=1e-3)


class Unfinished(ml.Distribution):
    def __init__(self, scale, term=0):
        self.scale, self.term = scale, term

    def log_prob(self, y):
        return -abs(y) / self.scale - np.log(2 * self.scale) + self.term


def line(x, w):
    return ml.Normal(w[0] + w[1] * x, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ml.nll(ml.Bernoulli(0.5), ["yes", "no"]), "y == 'yes'"),
        (lambda: ml.nll(ml.Normal(0, 1), ["39,904"]), "remove any separator"),
        (lambda: ml.fit(lambda x, s: Unfinished(s), None, [1], {"s": -1}), "invalid at start={'s': -1.0}"),
        (lambda: ml.nll(Unfinished(1, ...), [1]), "placeholder"),
        (lambda: ml.Normal(mu=0, sigma=1), r"^Normal.*\(loc, scale\)"),
        (lambda: ml.nll(ml.Normal(0, 1), [1, 2], np.ones(2)), "weights="),
        (lambda: ml.nll(ml.Poisson(1), [7.000000000000001]), r"holds 7\.000000000000001"),
        (lambda: ml.explore(line, [1, 2], [1, 2], w=(0, 1)), "its own name"),
    ],
)
def test_the_message_names_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_printed_fit_shows_short_arrays():
    assert "{'w': [1, 2]}" in repr(ml.fit(line, [0, 1, 2], [1, 3, 5], {"w": [0, 0]}))
