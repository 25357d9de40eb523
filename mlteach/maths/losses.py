"""The one loss function: the negative log-likelihood."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.base import Distribution, Shape, broadcasts_to
from mlteach.maths.checks.adapter import as_distribution
from mlteach.maths.checks.inputs import Array, InvalidParameter, as_samples, as_weights, require
from mlteach.maths.checks.labels import is_one_hot
from mlteach.maths.checks.normalisation import warn_in_first_calls
from mlteach.maths.distributions import Categorical
from mlteach.maths.integration.tails import underflow_message, underflows


def nll(dist: Distribution | Any, y: ArrayLike, reduction: str = "mean", *, weights: ArrayLike | None = None) -> Any:
    """The negative log-likelihood of the data ``y`` under ``dist``, in nats, with every constant included.

    Samples lie on the first axis of ``y``, and any further axes are summed. ``dist`` holds one distribution for each
    sample, or one for them all. ``reduction`` is "mean" or "sum", which give a float, or "none", which gives an array
    with the loss of each sample. A sample that ``dist`` rules out has an infinite loss.

    ``weights`` has one number a row and multiplies its loss, so 2 counts the row twice. The mean divides by their sum.
    """
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f'reduction must be "mean", "sum" or "none", not {reduction!r}.')
    dist = as_distribution(dist, "The first argument of nll")
    y = as_samples(dist._classes_of(y) if isinstance(dist, Categorical) else y, "y")
    counts = as_weights(weights, len(y))
    with np.errstate(all="ignore"):
        losses = row_losses(dist, y, weights=counts)
        if np.isinf(losses).any():
            require_no_underflow(dist, y)
        warn_in_first_calls(dist, y)
        if reduction == "none":
            return losses
        if reduction == "sum":
            return float(losses.sum())
        return float(losses.sum() / (len(y) if counts is None else counts.sum()))


def row_losses(dist: Distribution, y: Array, leading: Shape = (), weights: Array | None = None) -> Array:
    """The loss of each sample. ``leading`` is the shape of extra axes in front, along which parameters vary."""
    if dist.support == "classes" and y.ndim > 1:
        y = _without_one_hot(dist, y, leading)
    # A likelihood may read a row of y as a whole, such as a time with its flag for censoring.
    whole_rows = not dist.normalised and y.ndim > 1
    if not whole_rows:
        _require_one_prediction_each(dist, y, leading)
    log_prob = dist._log_likelihood(y)
    whole_rows = whole_rows and log_prob.shape == leading + y.shape[:1]
    if not whole_rows and log_prob.shape[log_prob.ndim - y.ndim :] != y.shape:
        raise ValueError(
            f"{dist._name()}.log_prob must return one value for each y, shaped {y.shape}, but it returned "
            + (f"shape {log_prob.shape}." if log_prob.size > 1 else "one number. Do not sum or average.")
        )
    require(
        ~np.isnan(log_prob), log_prob, f"{dist._name()}.log_prob must be a number. Check its parameters and support"
    )
    losses: Array = 0.0 - log_prob
    if y.ndim > 1 and not whole_rows:
        losses = losses.sum(axis=tuple(range(1 - y.ndim, 0)))
    return losses if weights is None else np.where(weights > 0, losses * weights, 0)


def require_no_underflow(dist: Distribution, y: Array) -> None:
    """Refuse a y at which the density is too small for a float, or nearly so. Its loss is not truly infinite."""
    if not dist.normalised or dist.support == "classes":
        return
    log_prob = dist._log_likelihood(y)
    suspect = (log_prob == -np.inf) | ((log_prob > -900) & (log_prob < -600))
    try:
        faded = suspect.any() and (underflows(dist, y) > -1e100)[suspect].any()
    except Exception:  # log_prob was written for the data, and need not take other values or shapes
        return
    if faded:
        raise InvalidParameter(underflow_message(dist))


def _without_one_hot(dist: Distribution, y: Array, leading: Shape) -> Array:
    """Labels in place of one-hot rows, where y can mean nothing else."""
    batch = dist.batch_shape
    one_hot = y.shape[-1] == dist._values().high + 1 > 1 and is_one_hot(y)
    if one_hot and batch == y.shape[:-1] != y.shape[1:] and not leading:
        return np.asarray(y.argmax(axis=-1), dtype=float)
    if one_hot and batch != y.shape:
        raise ValueError(
            f"y has shape {y.shape} and can be read in two ways: as one-hot rows, or as {y.shape[-1]} labels a row. "
            "For one-hot rows, pass np.argmax(y, axis=-1). For separate labels, give each its own row."
        )
    if 0 < len(batch) < y.ndim:
        raise ValueError(f"y has shape {y.shape}, but should hold one label a row, or one-hot rows of 0 and 1.")
    return y


def _require_one_prediction_each(dist: Distribution, y: Array, leading: Shape) -> None:
    batch = dist.batch_shape
    if broadcasts_to(batch, leading + y.shape):
        return
    advice = "Give one prediction for each value of y."
    if dist.support == "classes" and dist._values().high + 1 == len(y):
        advice = (
            f"The last axis is for classes, and it has {len(y)} entries, as many as y has rows. "
            "If the logits or probs are shaped (classes, rows), transpose them."
        )
    elif batch == (*y.shape, 1) or y.shape == (*batch, 1):
        advice = "One is a column and the other is not. Flatten the column with np.ravel."
    raise ValueError(f"The predictions have shape {batch} but y has shape {y.shape}. {advice}")
