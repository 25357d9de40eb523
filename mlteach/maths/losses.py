"""The one loss function: the negative log-likelihood."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.base import Distribution, Shape, as_distribution
from mlteach.maths.inputs import Array, as_numbers, as_samples, require


def nll(dist: Distribution, y: ArrayLike, reduction: str = "mean") -> Any:
    """The negative log-likelihood of the data ``y`` under ``dist``, in nats, with every constant included.

    Samples lie on the first axis of ``y``, and any further axes are summed. ``dist`` holds one distribution for each
    sample, or one for them all. ``reduction`` is "mean" or "sum", which give a float, or "none", which gives an array
    with the loss of each sample. A sample that ``dist`` rules out has an infinite loss.
    """
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f'reduction must be "mean", "sum" or "none", not {reduction!r}.')
    with np.errstate(all="ignore"):
        y = as_samples(y, "y")
        losses = row_losses(dist, y)
        require_declared_support(dist, y)
        return losses if reduction == "none" else float(losses.mean() if reduction == "mean" else losses.sum())


def row_losses(dist: Distribution, y: Array, leading: Shape = ()) -> Array:
    """The loss of each sample. ``leading`` is the shape of extra axes in front, along which parameters vary."""
    name, batch, shape = type(as_distribution(dist)).__name__, dist.batch_shape, leading + y.shape
    if len(batch) > len(shape) or any(b not in (1, s) for b, s in zip(batch[::-1], shape[::-1], strict=False)):
        raise ValueError(
            f"The predictions have shape {batch} but y has shape {y.shape}. Give one prediction for each value of y. "
            "If one is a column shaped (n, 1) and the other is shaped (n,), flatten the column with np.ravel."
        )
    if dist.support == "classes" and 0 < len(batch) < y.ndim:
        raise ValueError(f"y has shape {y.shape}, but should hold one label a row. For one-hot rows, use y.argmax(1).")
    log_prob = np.asarray(dist.log_prob(dist._checked(y)), dtype=float)
    if log_prob.shape[len(log_prob.shape) - y.ndim :] != y.shape:
        raise ValueError(f"{name}.log_prob must return one value for each y, shaped {y.shape}. Do not sum or average.")
    require(~np.isnan(log_prob), log_prob, f"{name}.log_prob must be a number. Check its parameters and its support")
    losses: Array = 0.0 - log_prob
    return losses.sum(axis=tuple(range(1 - y.ndim, 0))) if y.ndim > 1 else losses


def require_declared_support(dist: Distribution, y: Array) -> None:
    """Catch a formula for y ≥ 0 that is applied below 0, where it rises above its own mode."""
    declared = "support" in vars(dist) or any(
        "support" in vars(cls) for cls in type(dist).__mro__ if cls is not Distribution
    )
    if not declared and y.min() < 0:
        with suppress(NotImplementedError):
            mode = as_numbers(dist.mode, f"{type(dist).__name__}.mode (a property, not a method)")
            if ((y < 0) & (mode == 0) & (dist.log_prob(y) > dist.log_prob(mode) + 1e-6)).any():
                raise ValueError(
                    f"{type(dist).__name__} finds a negative y more probable than its mode, 0. "
                    'If y cannot be negative, set support = "positive" or "counts", and check the data.'
                )
