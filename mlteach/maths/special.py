"""The few special functions that the course needs, in NumPy alone, because the website's Python has no SciPy."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.checks.inputs import Array


def log_expit(z: ArrayLike) -> Array:
    """The log of the sigmoid."""
    z = np.asarray(z, dtype=float)
    return np.asarray(np.minimum(z, 0) - np.log1p(np.exp(-abs(z))))[()]


def expit(z: ArrayLike) -> Array:
    """The sigmoid, 1 / (1 + exp(−z))."""
    z = np.asarray(z, dtype=float)
    return np.asarray(np.exp(np.minimum(z, 0)) / (1 + np.exp(-abs(z))))[()]


@np.errstate(divide="ignore", invalid="ignore")
def logit(p: ArrayLike) -> Array:
    """The inverse of the sigmoid, log(p / (1 − p))."""
    p = np.asarray(p, dtype=float)
    return np.asarray(np.log(p / (1 - p)))[()]


def log_softmax(logits: ArrayLike, axis: int = -1) -> Array:
    shifted: Array = np.asarray(logits, dtype=float) - np.max(logits, axis=axis, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True)))


def softmax(logits: ArrayLike, axis: int = -1) -> Array:
    return np.exp(log_softmax(logits, axis))


@np.errstate(divide="ignore", invalid="ignore")
def xlogy(x: ArrayLike, y: ArrayLike) -> Array:
    """x log y, which is 0 wherever x is 0."""
    return np.where(np.equal(x, 0), 0.0, np.multiply(x, np.log(y)))[()]


def log_gamma(x: ArrayLike) -> Array:
    """log Γ(x), for x > 0."""
    return np.asarray(np.frompyfunc(math.lgamma, 1, 1)(x), dtype=float)[()]
