import math

import numpy as np
import pytest
from scipy import special, stats

from mlteach.maths.checks.inputs import InvalidParameter
from mlteach.maths.distributions import Categorical, Normal
from mlteach.maths.surfaces import loss_surface, surface_with_gaps

X, Y = np.random.default_rng(0).normal(size=(2, 12))
A, B = np.linspace(-1, 2, 4), np.linspace(0.5, 3, 3)  # as many points as rows, so that wrong broadcasts fit


@pytest.mark.parametrize(
    "mean",
    [
        lambda x, a, b: a * x + b,
        lambda x, a, b: x,
        lambda x, a, b: math.sin(a) * x + b,
        lambda x, a, b: x * b if a > 0 else x,
        lambda x, a, b: a * x - np.mean(b * x),
        lambda x, a, b: a * x / np.max(b),
        lambda x, a, b: np.cumsum(a * x).reshape(np.shape(a * x)) + b,
        lambda x, a, b: np.polyval([a, b], x),
    ],
)
def test_equals_a_plain_loop_whether_or_not_the_model_broadcasts(mean):
    surface = loss_surface(model=lambda x, s, b, a: Normal(mean(x, a, b), s), x=X, y=Y, a=A, s=2, b=list(B))
    np.testing.assert_allclose(surface, [[-stats.norm.logpdf(Y, mean(X, a, b), 2).mean() for b in B] for a in A])


def test_vector_outputs_classes_and_a_family_that_the_package_lacks(own):
    x, y, labels = np.c_[X, X**2], np.c_[Y, -Y], np.arange(12) % 3
    expected = [[-stats.norm.logpdf(y, a * x, b).sum(axis=1).mean() for b in B] for a in A]
    np.testing.assert_allclose(loss_surface(lambda x, a, b: Normal(a * x, b), x, y, a=A, b=B), expected)

    def logits(x, a, b):
        return np.stack(np.broadcast_arrays(a * x, b, 0), axis=-1)

    expected = [[-special.log_softmax(logits(X, a, b), axis=1)[range(12), labels].mean() for b in B] for a in A]
    surface = loss_surface(lambda x, a, b: Categorical(logits=logits(x, a, b)), X, labels, a=A, b=B)
    np.testing.assert_allclose(surface, expected)

    expected = [[-stats.gamma.logpdf(Y**2, a, scale=1 / b).mean() for b in B] for a in A]
    np.testing.assert_allclose(surface_with_gaps(lambda x, a, b: own.Gamma(a, b), X, Y**2, a=A, b=B), expected)


@pytest.mark.parametrize("rows", [12, 40_000])
def test_invalid_points_are_an_error_or_a_gap(rows):
    def model(x, mu, sigma):
        return Normal(mu, sigma)

    y = np.resize(Y, rows)
    with pytest.raises(InvalidParameter, match="mu=0.5, sigma=-1.*positive"):
        loss_surface(model, y, y, mu=B, sigma=A)
    expected = [[-stats.norm.logpdf(y, mu, sigma).mean() if sigma > 0 else np.nan for sigma in A] for mu in B]
    np.testing.assert_allclose(surface_with_gaps(model, y, y, mu=B, sigma=A), expected)


@pytest.mark.parametrize("highest", [1, -0.5])
def test_a_model_that_broadcasts_is_called_only_a_few_times_despite_gaps(highest):
    calls = []

    def model(x, a, b):
        calls.append(a)
        return Normal(a * x, b)

    surface_with_gaps(model, X, Y, a=np.linspace(0, 1, 40), b=np.linspace(-1, highest, 40))
    assert len(calls) < 12


def test_bad_input():
    def model(x, a, b):
        return Normal(a * x + b, 1)

    with pytest.raises(ValueError, match="too large"):
        loss_surface(model, X, Y, a=np.arange(100_000), b=np.arange(100_000))
    for b in (1, []):
        with pytest.raises(ValueError, match="Exactly two"):
            loss_surface(model, X, Y, a=A, b=b)
    with pytest.raises(ValueError, match="shape"):
        surface_with_gaps(model, X[:, None], Y, a=A, b=B)
    with pytest.raises(ValueError, match="do not broadcast"):
        surface_with_gaps(lambda x, a, b: Normal(x, x[:2] ** 2), X, Y, a=A, b=B)
    with pytest.raises(KeyError):
        surface_with_gaps(lambda x, a, b: {}["bug"], X, Y, a=A, b=B)
