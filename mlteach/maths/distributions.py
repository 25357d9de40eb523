"""The families of distribution that the course uses. Everything is computed in log space."""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths import special
from mlteach.maths.base import SUPPORTS, Distribution, Size, Support, common_shape
from mlteach.maths.checks.adapter import as_distribution, is_distribution
from mlteach.maths.checks.inputs import (
    Array,
    as_finite,
    as_generator,
    as_numbers,
    as_positive,
    as_probabilities,
    require,
)
from mlteach.maths.checks.labels import by_label, check_codes, has_accidental_order, positions, without_dummies
from mlteach.maths.integration.tails import highest_point

_LOG_FACTORIALS = special.log_gamma(np.arange(1000) + 1)


class _LocationScale(Distribution):
    """A symmetric standard density, stretched by ``scale`` and moved to ``loc``."""

    support = "real"

    def __init__(self, loc: ArrayLike, scale: ArrayLike) -> None:
        self.loc, self.scale = as_finite(loc, "loc"), as_positive(scale, "scale (σ)")
        self.batch_shape = common_shape(self.loc.shape, self.scale.shape)

    def log_prob(self, y: ArrayLike) -> Array:
        with np.errstate(over="ignore"):
            return self._standard((as_numbers(y, "y") - self.loc) / self.scale) - np.log(self.scale)

    @cached_property
    def mean(self) -> Any:
        return self.mode

    @cached_property
    def mode(self) -> Any:
        return self.loc + np.zeros(self.batch_shape)

    def _standard(self, z: Array) -> Array:
        raise NotImplementedError

    def _log_density(self, origin: Array, offset: Array | float = 0.0) -> Array:
        # Subtracting loc first keeps every digit of the offset, however narrow the density.
        return self._standard((origin - self.loc + offset) / self.scale) - np.log(self.scale)

    def _landmarks(self) -> list[tuple[Array, Array]]:
        return [(self.loc, self.scale)]


class Normal(_LocationScale):
    """The bell curve with mean ``loc`` and standard deviation ``scale`` (σ, not σ²). Its loss is squared error."""

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        return as_generator(rng).normal(self.loc, self.scale, size)

    def _standard(self, z: Array) -> Array:
        return -0.5 * z * z - 0.5 * float(np.log(2 * np.pi))


class Laplace(_LocationScale):
    """The density exp(−abs(y − loc) / scale) / (2 scale), with median ``loc``. Its loss is absolute error."""

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        return as_generator(rng).laplace(self.loc, self.scale, size)

    def _standard(self, z: Array) -> Array:
        return -abs(z) - float(np.log(2))


class StudentT(_LocationScale):
    """A bell with heavy tails, which tends to ``Normal(loc, scale)`` as the degrees of freedom ``df`` grow.

    It has no mean when ``df`` ≤ 1, and ``mean`` is then NaN.
    """

    def __init__(self, df: ArrayLike, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0) -> None:
        super().__init__(loc, scale)
        self.df = as_positive(df, "df")
        self.batch_shape = common_shape(self.df.shape, self.batch_shape)

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        return self.loc + self.scale * as_generator(rng).standard_t(self.df, self.batch_shape if size is None else size)

    @cached_property
    def mean(self) -> Any:
        return np.where(self.df > 1, self.mode, np.nan)[()]

    def _standard(self, z: Array) -> Array:
        ratio = abs(z) / np.sqrt(self.df)
        large = np.maximum(ratio, 1)
        log_term = 2 * np.log(large) + np.log1p(np.minimum(ratio, 1 / large) ** 2)  # log(1 + ratio²), with no overflow
        return np.asarray(self._log_peak() - (self.df + 1) / 2 * log_term)

    def _log_peak(self) -> Array:
        # For large df the two log-gammas would cancel, so a series in 1 / df takes over.
        few, inverse = np.minimum(self.df, 100), 1 / np.maximum(self.df, 100)
        exact = special.log_gamma((few + 1) / 2) - special.log_gamma(few / 2) - np.log(np.pi * few) / 2
        series = -np.log(2 * np.pi) / 2 - inverse / 4 + inverse**3 / 24 - inverse**5 / 20
        return np.where(self.df < 100, exact, series)


class Bernoulli(Distribution):
    """A label that is 1 with probability ``probs``, and otherwise 0. Its loss is binary cross-entropy.

    Give either ``probs`` or ``logits``; both are then attributes. Logits stay exact where a probability would round to
    0 or 1. The mode is 1 where the probability exceeds one half.
    """

    support = "binary"

    def __init__(self, probs: ArrayLike | None = None, logits: ArrayLike | None = None) -> None:
        _require_one(probs, logits)
        if probs is None:
            self.logits = as_numbers(logits, "logits")
            require(~np.isnan(self.logits), self.logits, "logits must be numbers. Look for missing data")
        else:
            p = as_numbers(probs, "probs")
            self.probs = require((p >= 0) & (p <= 1), p, "probs must lie between 0 and 1. Raw scores belong in logits=")
            self.logits = special.logit(p)
        self.batch_shape = np.shape(self.logits)

    @cached_property
    def probs(self) -> Array:
        """The probability that y is 1."""
        return special.expit(self.logits)

    def log_prob(self, y: ArrayLike) -> Array:
        return special.log_expit((2 * self._checked(y) - 1) * self.logits)

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        return as_generator(rng).binomial(1, self.probs, size)

    @cached_property
    def mean(self) -> Any:
        return self.probs[()]

    @cached_property
    def mode(self) -> Any:
        return (self.logits > 0).astype(int)


class Categorical(Distribution):
    """A label from 0 to K − 1, with the K classes on the last axis. Its loss is multiclass cross-entropy.

    Give either ``probs``, which must sum to 1, or ``logits``, which go through a softmax; both are then attributes.
    The mean is that of the label as a number. In a pandas Series, a DataFrame or a dict, the labels name the classes.
    """

    support = "classes"

    def __init__(self, probs: ArrayLike | None = None, logits: ArrayLike | None = None) -> None:
        _require_one(probs, logits)
        self._accidental_order = has_accidental_order(logits if probs is None else probs)
        with np.errstate(divide="ignore", over="ignore"):
            if probs is None:
                self.logits, self._labels = by_label(logits, "logits", absent=-np.inf)
                if self.logits.shape[-1:] in [(), (0,)]:
                    raise ValueError("logits must have one entry for each class, along the last axis.")
                largest = self.logits.max(axis=-1, keepdims=True)
                require(np.isfinite(largest), largest, "logits must be finite. Look for missing data or an overflow")
                self._log_probs = special.log_softmax(self.logits, axis=-1)
            else:
                probs, self._labels = by_label(probs, "probs", absent=0)
                self.probs = as_probabilities(probs, "probs")
                self.logits = self._log_probs = np.log(self.probs)
        self.batch_shape = self.logits.shape[:-1]

    @cached_property
    def probs(self) -> Array:
        """The probability of each class, on the last axis."""
        return np.exp(self._log_probs)

    def log_prob(self, y: ArrayLike) -> Array:
        rows = np.indices(self.batch_shape, sparse=True)
        log_prob: Array = self._log_probs[(*rows, self._checked(y).astype(int))]
        return log_prob

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        shape = self.batch_shape if size is None else np.atleast_1d(size)
        noise = as_generator(rng).gumbel(size=(*shape, self.logits.shape[-1]))
        return (np.broadcast_to(self._log_probs, noise.shape) + noise).argmax(axis=-1)

    @cached_property
    def mean(self) -> Any:
        return self.probs @ np.arange(self.probs.shape[-1])

    @cached_property
    def mode(self) -> Any:
        return self.logits.argmax(axis=-1)

    def _last_class(self) -> float:
        return int(self.logits.shape[-1]) - 1

    def _classes_of(self, y: Any) -> Any:
        """y with any names of classes replaced by their numbers."""
        if not self._labels:
            return y
        y = without_dummies(y, self._labels)
        if self._accidental_order:
            check_codes(y, self._labels, self.probs)
        return positions(y, self._labels)

    def _over(self, labels: Sequence[Any]) -> "Categorical":
        """The same distribution with these labels as its classes, in this order."""
        padded = np.concatenate([self._log_probs, np.full((*self.batch_shape, 1), -np.inf)], axis=-1)
        return Categorical(logits=padded[..., [self._labels.get(label, -1) for label in labels]])


class Poisson(Distribution):
    """The number of independent events, when ``rate`` of them are expected."""

    support = "counts"

    def __init__(self, rate: ArrayLike) -> None:
        rate = as_finite(rate, "rate")
        self.rate = require(rate >= 0, rate, "rate cannot be negative. Let the model give its log, and pass np.exp")
        self.batch_shape = rate.shape

    def log_prob(self, y: ArrayLike) -> Array:
        y = self._checked(y)
        plain = special.xlogy(y, self.rate) - self.rate - _LOG_FACTORIALS[y.clip(max=999).astype(int)]
        if (y < 1000).all():
            return np.asarray(plain)[()]
        with np.errstate(all="ignore"):  # regrouped about rate = y, so that large counts lose no digits
            excess = y - self.rate
            log_ratio = np.where(abs(excess) < y / 2, np.log1p(excess / self.rate), np.log(y) - np.log(self.rate))
            stirling = -np.log(2 * np.pi * y) / 2 - 1 / (12 * y)
            return np.where(y < 1000, plain, stirling - (y * log_ratio - excess))[()]

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        return as_generator(rng).poisson(self.rate, size)

    @cached_property
    def mean(self) -> Any:
        return self.rate[()]

    @cached_property
    def mode(self) -> Any:
        return np.floor(self.rate)

    def _landmarks(self) -> list[tuple[Array, Array]]:
        return [(self.mode, np.sqrt(self.rate))]


class Mixture(Distribution):
    """Pick one of the ``components`` with the probabilities ``weights``, then draw y from it.

    ``components`` is a list of distributions, all continuous or all discrete. ``weights`` has one entry for each along
    its last axis, and sums to 1. The mode is the highest point of the whole mixture, found numerically.
    """

    def __init__(self, weights: ArrayLike, components: Sequence[Any]) -> None:
        values, labels = by_label(weights, "weights", absent=0)
        self.weights = as_probabilities(values[..., list(labels.values())] if labels else values, "weights")
        if is_distribution(components) or len(components) != self.weights.shape[-1]:
            raise ValueError(f"components must be a list of {self.weights.shape[-1]} distributions, one a weight.")
        self.components = [as_distribution(component, "Each component") for component in components]
        self.support, self._support = _joint_support(self.components)
        self.normalised = all(component.normalised for component in self.components)
        self.batch_shape = common_shape(self.weights.shape[:-1], *(part.batch_shape for part in self.components))

    def log_prob(self, y: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return self._log_density(self._checked(y))

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        chosen = Categorical(self.weights).sample(rng, self.batch_shape if size is None else size)
        draws = [component._draw(rng, chosen.shape) for component in self.components]
        return np.select([chosen == index for index in range(len(draws))], draws)[()]

    @cached_property
    def mean(self) -> Any:
        return sum(weight * np.where(weight > 0, part._summary("mean"), 0) for weight, part in self._parts())

    @cached_property
    def mode(self) -> Any:
        return highest_point(self)

    def _values(self) -> Support:
        return self._support

    def _log_density(self, origin: Array, offset: Array | float = 0.0) -> Array:
        terms = (np.log(weight) + part._log_density(origin, offset) for weight, part in self._parts())
        total: Array = reduce(np.logaddexp, terms)
        return total

    def _parts(self) -> list[tuple[Array, Distribution]]:
        return [
            (self.weights[..., index] * weight, part)
            for index, component in enumerate(self.components)
            for weight, part in component._parts()
        ]

    def _landmarks(self) -> list[tuple[Array, Array]]:
        return [landmark for component in self.components for landmark in component._landmarks()]


def _joint_support(components: list[Distribution]) -> tuple[Any, Support]:
    """A mixture's ``support``, which is a name if every component's is, and the values that it stands for."""
    supports = [component._values() for component in components]
    if len({values.discrete for values in supports}) > 1:
        raise ValueError("A density and a probability cannot be added. Make all components continuous or discrete.")
    low = reduce(np.minimum, [values.low for values in supports])
    high = reduce(np.maximum, [values.high for values in supports])
    names = [component.support for component in components]
    if not all(isinstance(name, str) for name in names):
        return (low, high), Support(low, high, "continuous")
    widest = max(names, key=list(SUPPORTS).index)
    ends_are_fixed = all(values.description for values in supports)
    return widest, Support(low, high, SUPPORTS[widest].kind, SUPPORTS[widest].description if ends_are_fixed else None)


def _require_one(probs: object, logits: object) -> None:
    if (probs is None) == (logits is None):
        raise ValueError("Give exactly one of probs= and logits=.")
