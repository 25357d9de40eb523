import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mlteach.maths.base import Distribution
from mlteach.maths.checks.inputs import as_data
from mlteach.maths.distributions import Bernoulli, Categorical, Normal, Poisson
from mlteach.maths.losses import nll


@pytest.mark.parametrize(
    ("dist", "y", "expected"),
    [
        (Normal(2, 0.1), 2, -1.38365),
        (Bernoulli(logits=-50), 1, 50),
        (Bernoulli(probs=1), 1, 0),
        (Bernoulli(probs=1), 0, np.inf),
        (Categorical(logits=[-431, 279, 427]), 0, 858),
        (Poisson(3), 0, 3),
    ],
)
def test_hard_values(dist, y, expected):
    assert nll(dist, y) == nll(dist, [y, y]) == pytest.approx(expected, abs=1e-5)
    assert type(nll(dist, y)) is float


def test_reductions_and_further_axes():
    mean, y = np.random.default_rng(0).normal(size=(2, 5, 3))
    rows = -stats.multivariate_normal(np.zeros(3)).logpdf(y - mean)
    np.testing.assert_allclose(nll(Normal(mean, 1), y, "none"), rows)
    assert nll(Normal(mean, 1), y, "sum") == pytest.approx(rows.sum())
    assert nll(Normal(mean, 1), y) == pytest.approx(rows.mean())
    assert nll(Normal(mean[0], 1), y) == pytest.approx(-stats.multivariate_normal(mean[0]).logpdf(y).mean())


@pytest.mark.parametrize("dtype", [int, bool, "float32", "uint8", "Int64", "Float64", "boolean", "category", object])
def test_every_form_of_column_gives_the_same_loss(dtype):
    y = pd.Series([1, 0, 1], index=["c", "a", "a"]).astype(dtype)
    probs = pd.Series([0.9, 0.2, 0.6], index=[7, 5, 3], dtype="Float64")
    assert nll(Bernoulli(probs), y) == pytest.approx(-np.log([0.9, 0.8, 0.6]).mean())


def test_a_table_of_mixed_types_becomes_floats():
    table = pd.DataFrame({"a": pd.array([1, 2], "Int64"), "b": [True, False], "c": [0.5, 1.5]})
    x, y = as_data(table, (3, 4))
    assert x.tolist() == [[1, 1, 0.5], [2, 0, 1.5]]
    assert x.dtype == y.dtype == float


@pytest.mark.parametrize(
    "y",
    [
        [1, np.nan, np.inf],
        [1, None, None],
        [1, pd.NA, pd.NA],
        pd.Series([1, None, None], dtype="Int64"),
        pd.Series([True, None, None], dtype="boolean"),
        pd.array([1, None, None], dtype="Int64"),
        pd.Index([1, None, None]),
        pd.DataFrame({"a": pd.array([1, None, None], "Int64"), "b": [1, np.nan, 1]}),
        np.ma.array([1, 2, 3], mask=[0, 1, 1]),
    ],
)
def test_missing_values_are_counted(y):
    with pytest.raises(ValueError, match="in 2 of its 3 rows.*dropna"):
        nll(Normal(0, 1), y)


@pytest.mark.parametrize(
    ("dist", "y", "message"),
    [
        (Normal(np.zeros(3), 1), np.zeros((3, 1)), "shape"),
        (Normal(np.zeros((3, 1)), 1), np.zeros(3), "shape"),
        (Normal(np.zeros(3), 1), np.zeros(4), "shape"),
        (Normal(np.zeros(3), 1), [0], "shape"),
        (Categorical(logits=np.zeros((3, 2))), np.zeros((3, 1)), "shape"),
        (Categorical(logits=np.zeros((3, 3))), np.eye(3), "shape"),
        (Bernoulli(0.5), [1, -1], "0 or 1"),
        (Bernoulli(0.5), [3], "0 or 1"),
        (Bernoulli(0.5), [0.5], "0 or 1"),
        (Categorical([0.5, 0.5]), [2], "from 0 to 1"),
        (Categorical([0.5, 0.5]), [-1], "from 0 to 1"),
        (Poisson(1), [1.5], "count"),
        (Bernoulli(0.5), ["0", "1"], "text"),
        (Bernoulli(0.5), pd.Series(["yes", None]), "text"),
        (Bernoulli(0.5), pd.Series(["1", "0"], dtype="category"), "text"),
        (Normal(0, 1), pd.Series(pd.to_datetime(["2020-01-01", None])), "dates"),
        (Normal(0, 1), [1j], "complex"),
        (Normal(0, 1), [[1], [1, 2]], "equal length"),
        (Normal(0, 1), [], "no data"),
        (np.zeros(2), [0, 0], "must be a distribution"),
    ],
)
def test_bad_input(dist, y, message):
    with pytest.raises(ValueError, match=message):
        nll(dist, y)


def test_other_bad_arguments():
    with pytest.raises(ValueError, match="2 and 3 rows"):
        as_data([1, 2], [1, 2, 3])
    with pytest.raises(ValueError, match="reduction"):
        nll(Normal(0, 1), [0], "average")


def test_a_family_that_the_package_lacks(own):
    y = np.array([0.5, 2, 3])
    assert nll(own.Gamma(2, y), y) == pytest.approx(-stats.gamma.logpdf(y, 2, scale=1 / y).mean())
    for dist, wrong, message in [
        (own.Exponential(1), -y, "positive"),
        (own.Exponential(-1), y, "Check its parameters"),
        (own.Exponential(y), y[:, None], "shape"),
        (own.Beta(2, 2), y, "between 0 and 1"),
        (own.Die(), [6], "from 0 to 5"),
    ]:
        with pytest.raises(ValueError, match=message):
            nll(dist, wrong)


def test_slips_in_a_subclass_are_named(own):
    class Misspelt(own.Exponential):
        support = "postive"

    class Summed(own.Exponential):
        def log_prob(self, y):
            return super().log_prob(y).sum()

    class Forgetful(Distribution):
        mean, mode = 1, 0

        def log_prob(self, y):
            return -y

    assert nll(Forgetful(), [1, 2]) == 1.5
    for dist, y, message in [
        (Misspelt(1), 1, "Choose one of"),
        (Summed(1), 1, "Do not sum"),
        (Forgetful(), -1, "support"),
    ]:
        with pytest.raises(ValueError, match=message):
            nll(dist, [y, 2])


def test_an_infinite_value_is_not_called_missing():
    with pytest.raises(ValueError, match="y is infinite in 1 of its 2 rows, first at position 1.*keep those rows"):
        nll(Normal(0, 1), [1, np.inf])
