import pickle
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import Lasso

from mlteach.datasets import load
from mlteach.maths import curvature
from mlteach.maths.distributions import Bernoulli, Laplace, Normal, Poisson
from mlteach.maths.fitting import fit
from mlteach.maths.losses import nll

FLIGHTS, PLANT, ENGEL = map(load, ["challenger", "stackloss", "engel"])
READINGS = PLANT.iloc[:, :3]


def centre(x, m):
    return Normal(m, 1)


def plane(x, w, b):
    return Normal(x @ w + b, 3)


def test_a_normal_prior_gives_ridge_and_its_posterior_spread():
    design, y = np.c_[READINGS, np.ones(len(PLANT))], PLANT.stack_loss
    covariance = np.linalg.inv(design.T @ design / 9 + np.diag([100, 25, 1, 0]))
    best = fit(plane, READINGS, y, {"w": np.zeros(3), "b": 0}, prior={"w": Normal(0, [0.1, 0.2, 1])})
    assert np.r_[*best.params.values()] == pytest.approx(covariance @ design.T @ y / 9, rel=1e-5)
    assert np.r_[*best.standard_errors.values()] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-5)
    assert best.nll == pytest.approx(nll(plane(READINGS, **best.params), y))


@pytest.mark.parametrize(("columns", "rows", "family"), [(5, 40, stats.laplace), (12, 40, Laplace), (20, 12, Laplace)])
def test_a_laplace_prior_gives_the_lasso_with_exact_zeros(columns, rows, family):
    rng = np.random.default_rng(columns)
    x = rng.normal(size=(rows, columns)) * 10 ** rng.uniform(-1, 2, columns) + rng.normal(size=(rows, 1))
    y = x[:, :3] @ [1, -1, 0.5] + rng.normal(50, 3, rows)
    expected = Lasso(9 / (0.1 * rows), tol=1e-14, max_iter=10**6).fit(x, y).coef_
    best = fit(plane, x, y, {"w": np.ones(columns), "b": 0}, prior={"w": family(0, 0.1)})
    assert best.converged
    assert best.params["w"] == pytest.approx(expected, abs=1e-5)
    assert (expected == 0).any()
    np.testing.assert_array_equal(best.params["w"] == 0, expected == 0)


def test_other_priors():
    assert fit(centre, None, [3, 4], {"m": 0}, prior={"m": Laplace(3.1, 0.1)}).params["m"] == 3.1
    assert fit(centre, None, [-3], {"m": 1}, prior={"m": stats.expon()}).params["m"] == pytest.approx(0, abs=1e-8)
    coin = fit(lambda x, p: Bernoulli(p), None, [1, 1, 1], {"p": 0.5}, prior={"p": stats.beta(2, 2)})
    assert coin.params["p"] == pytest.approx(4 / 5)


def test_a_weight_counts_a_row_so_many_times():
    def line(x, w, b, s):
        return Normal(w * x + b, np.exp(s))

    x, y = ENGEL.to_numpy().T
    counts, start, prior = np.arange(len(y)) % 4, {"w": 0, "b": 0, "s": 0}, {"b": Normal(0, 10)}
    weighted = fit(line, x, y, start, weights=counts, prior=prior)
    repeated = fit(line, x.repeat(counts), y.repeat(counts), start, prior=prior)
    assert weighted.params == pytest.approx(repeated.params, rel=1e-5)
    assert weighted.nll == pytest.approx(repeated.nll)
    assert weighted.standard_errors == pytest.approx(repeated.standard_errors, rel=1e-4)


def test_weighted_reductions_ignore_an_impossible_row_of_weight_zero():
    dist, y, weights = Bernoulli([0.5, 0.25, 0]), [1, 1, 1], [1, 2, 0]
    assert nll(dist, y, "none", weights=weights) == pytest.approx(np.log([2, 16, 1]))
    assert nll(dist, y, "sum", weights=weights) == pytest.approx(np.log(32))
    assert nll(dist, y, weights=weights) == pytest.approx(np.log(32) / 3)


@pytest.mark.parametrize(
    ("family", "reference", "x", "y"),
    [
        (lambda z: Bernoulli(logits=z), sm.Logit, FLIGHTS[["temperature_f"]], FLIGHTS.any_distress),
        (
            lambda z: Poisson(np.exp(z)),
            partial(sm.GLM, family=sm.families.Poisson()),
            READINGS * [1e-4, 1, 1e3],
            PLANT.stack_loss,
        ),
    ],
)
def test_standard_errors_agree_with_statsmodels_on_unscaled_columns(family, reference, x, y):
    errors = fit(lambda x, b, w: family(x @ w + b), x, y, {"b": 0, "w": np.zeros(x.shape[1])}).standard_errors
    assert type(errors["b"]) is float
    assert np.r_[*errors.values()] == pytest.approx(
        reference(y, sm.add_constant(x)).fit(disp=0, tol=1e-10).bse.to_numpy(), rel=1e-5
    )


def test_standard_errors_describe_the_fit_as_it_was_made():
    sigma = [2]
    best = fit(lambda x, m: Normal(m, sigma[0]), None, [1, 2, 3, 4], {"m": 0})
    sigma[0], best.params["m"] = 50, 7
    assert pickle.loads(pickle.dumps(best)).standard_errors == best.standard_errors == pytest.approx({"m": 1})


def test_standard_errors_of_many_parameters_wait_and_notice_a_change(monkeypatch):
    monkeypatch.setattr(curvature, "MOST_MEASURED_AT_ONCE", 0)
    sigma = [2]
    best = fit(lambda x, m: Normal(m, sigma[0]), None, [1, 2, 3, 4], {"m": 0})
    with pytest.raises(ValueError, match="pickled"):
        _ = pickle.loads(pickle.dumps(best)).standard_errors
    sigma[0] = 50
    with pytest.raises(ValueError, match="changed since"):
        _ = best.standard_errors
    sigma[0] = 2
    assert best.standard_errors == pytest.approx({"m": 1})


@pytest.mark.filterwarnings("ignore:fit did not converge")
@pytest.mark.parametrize(
    ("model", "y", "start", "prior", "message"),
    [
        (lambda x, m: Laplace(m, 1), [1, 2, 9], {"m": 0}, None, "kink"),
        (lambda x, m: Laplace(m, 1), np.random.default_rng(0).normal(size=20_001), {"m": 0}, None, "kink"),
        (centre, [1, 2], {"m": 1}, {"m": Laplace(0, 0.1)}, "kink"),
        (lambda x, m: Laplace(m, 1), [1, 9], {"m": 5}, None, "flat.* m,"),
        (lambda x, a, b, s: Normal(a + b, s), [1, 2], {"a": 0, "b": 0, "s": 1}, None, "flat.* a and b,"),
        (lambda x, a, b: Normal(a * b, 1), [1, 2], {"a": 1, "b": 1}, None, "flat.* a and b,"),
        (lambda x, p: Bernoulli(p), [1, 1], {"p": 0.5}, None, "edge"),
        (lambda x, z: Bernoulli(logits=z), [1, 1], {"z": 0}, None, "did not converge"),
    ],
)
def test_where_there_are_no_standard_errors(model, y, start, prior, message):
    best = fit(model, None, y, start, prior=prior)
    with pytest.raises(ValueError, match=message):
        _ = best.standard_errors
    with pytest.raises(ValueError, match=message):
        best.standard_error_of(lambda **params: 0)


def test_the_standard_error_of_a_function_agrees_with_statsmodels():
    x, y = FLIGHTS.temperature_f.to_numpy(), FLIGHTS.any_distress.to_numpy()
    reference = sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-10)
    best = fit(lambda x, b, w: Bernoulli(logits=w * x + b), x, y, {"b": 0, "w": 0})
    cold = np.array([31, 53, 70])
    risks = best.standard_error_of(lambda w, b: 1 / (1 + np.exp(-w * cold - b)))
    assert risks == pytest.approx(reference.get_prediction(sm.add_constant(cold)).se, rel=1e-4)
    b, w = reference.params
    slopes = np.array([-1 / w, b / w**2])
    even_odds = pickle.loads(pickle.dumps(best)).standard_error_of(lambda **p: -p["b"] / p["w"])
    assert type(even_odds) is float
    assert even_odds == pytest.approx(np.sqrt(slopes @ reference.cov_params() @ slopes), rel=1e-4)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_standard_error_of_a_difference_of_means(offset):
    y = offset + np.array([1, 2, 3, 7, 9])
    best = fit(lambda x, m: Normal(m[x.astype(int)], 2), [0, 0, 0, 1, 1], y, {"m": [0, 0]})

    def difference(m, first=0):
        m -= m[first]  # changing the argument must not change the fit
        return m[1]

    assert best.standard_error_of(difference) == pytest.approx(2 * np.sqrt(1 / 3 + 1 / 2), rel=1e-5)
    assert best.standard_error_of(lambda m: m) == pytest.approx(best.standard_errors["m"], rel=1e-5)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda mu: mu, r"takes 'mu', but the fit's parameters are \['m'\]"),
        (lambda: 1, "takes none of"),
        (1.5, "needs a function"),
        (lambda m: m * np.nan, "function's result"),
        (lambda m: None, "function's result"),
    ],
)
def test_a_function_that_has_no_standard_error(function, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(centre, None, [1, 2], {"m": 0}).standard_error_of(function)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": {"mu": Normal(0, 1)}}, r"prior for 'mu', but start has only \['m'\]"),
        ({"prior": Normal(0, 1)}, "must map names"),
        ({"prior": {"m": (0, 1)}}, "prior of m must be a distribution"),
        ({"prior": {"m": Normal([0, 0], 1)}}, "shape"),
        ({"prior": {"m": Poisson(1)}}, "discrete"),
        ({"prior": {"m": stats.uniform(1, 2)}}, "at the start of m"),
        ({"weights": [1, -1]}, "position 1 holds -1"),
        ({"weights": [1, np.nan]}, "position 1 holds nan"),
        ({"weights": [[1], [1]]}, "each of the 2 rows"),
        ({"weights": 2}, "each of the 2 rows"),
        ({"weights": [0, 0]}, "all zero"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        fit(centre, None, [1, 2], {"m": 0}, **options)
