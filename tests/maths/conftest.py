"""Families that the package lacks, written the way a learner would write them."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import betaln, gammaln

from mlteach.maths.base import Distribution


class Exponential(Distribution):
    support = "positive"

    def __init__(self, rate):
        self.rate = rate

    def log_prob(self, y):
        return np.log(self.rate) - self.rate * y

    def sample(self, rng):
        return rng.exponential(1 / self.rate)

    @property
    def mean(self):
        return 1 / self.rate

    @property
    def mode(self):
        return 0


class Gamma(Distribution):
    support = "positive"

    def __init__(self, shape, rate):
        if np.any(shape <= 0) or np.any(rate <= 0):
            raise ValueError("shape and rate must be positive")
        self.shape, self.rate = shape, rate
        self.mean, self.mode = shape / rate, np.maximum(shape - 1, 0) / rate

    def log_prob(self, y):
        return self.shape * np.log(self.rate) + (self.shape - 1) * np.log(y) - self.rate * y - gammaln(self.shape)

    def sample(self, rng, size=None):
        return rng.gamma(self.shape, 1 / self.rate, size)


class Beta(Distribution):
    support = "unit"

    def __init__(self, a, b):
        self.a, self.b = np.asarray(a, float), np.asarray(b, float)
        self.mean = self.a / (self.a + self.b)
        self.mode = np.where(self.a + self.b > 2, np.clip((self.a - 1) / np.maximum(a + b - 2, 1e-9), 0, 1), 0)

    def log_prob(self, y):
        return (self.a - 1) * np.log(y) + (self.b - 1) * np.log1p(-y) - betaln(self.a, self.b)

    def sample(self, rng):
        return rng.beta(self.a, self.b)


class Uniform(Distribution):
    def __init__(self, low, high):
        self.low, self.high = low, high
        self.mean = self.mode = (low + high) / 2

    def log_prob(self, y):
        return np.where((y >= self.low) & (y <= self.high), -np.log(self.high - self.low), -np.inf)

    def sample(self, rng):
        return rng.uniform(self.low, self.high)


class Gumbel(Distribution):
    def __init__(self, loc):
        self.mode, self.mean = loc, loc + np.euler_gamma

    def log_prob(self, y):
        return self.mode - y - np.exp(self.mode - y)

    def sample(self, rng):
        return rng.gumbel(self.mode)


class Geometric(Distribution):
    support = "counts"

    def __init__(self, p):
        self.p, self.mean, self.mode = p, (1 - p) / p, 0

    def log_prob(self, y):
        return np.log(self.p) + y * np.log1p(-self.p)

    def sample(self, rng):
        return rng.geometric(self.p) - 1


class Die(Distribution):
    support = "classes"
    mean, mode = 2.5, 0

    def log_prob(self, y):
        return np.full(np.shape(y), -np.log(6))

    def sample(self, rng):
        return rng.integers(6)


@pytest.fixture
def own():
    families = [Exponential, Gamma, Beta, Uniform, Gumbel, Geometric, Die]
    return SimpleNamespace(**{family.__name__: family for family in families})
