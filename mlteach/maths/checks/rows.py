"""The loss of each row of data, provided that the predictions and y fit together."""

from typing import Any

import numpy as np

from mlteach.maths.base import Distribution
from mlteach.maths.checks.adapter import Frozen, as_distribution
from mlteach.maths.checks.families import log_prob_as_floats, name_of
from mlteach.maths.checks.inputs import Array, Shape, as_samples, as_weights, broadcasts_to, require
from mlteach.maths.checks.labels import is_one_hot
from mlteach.maths.checks.normalisation import warn_in_first_calls
from mlteach.maths.checks.pairing import on_labels_of
from mlteach.maths.checks.support import log_prob_or_minus_inf, support_of
from mlteach.maths.integration.tails import require_no_underflow


def require_reduction(reduction: Any) -> None:
    if not isinstance(reduction, str) or reduction not in ("mean", "sum", "none"):
        given = "an array. Pass weights by name, as weights=" if np.ndim(reduction) else repr(reduction)
        raise ValueError(f'The third argument of nll is reduction. It must be "mean", "sum" or "none", not {given}.')


@np.errstate(all="ignore")
def log_prob_of_each_row(dist: Any, y: Any, weights: Any) -> tuple[Array, Array]:
    """``dist.log_prob(y)`` after every check, and the times that each row counts. One that does not count gets 0."""

    def checked(dist: Distribution, y: Any) -> Array:
        y = as_samples(y, "y")
        counts = as_weights(np.ones(len(y)) if weights is None else weights, len(y))
        losses = np.where(counts > 0, row_losses(dist, y), 0)
        if np.isinf(losses).any():
            require_no_underflow(dist, y)
        warn_in_first_calls(dist, y)
        return np.array([-losses, counts])

    log_probs, counts = on_labels_of(checked, as_distribution(dist, "The first argument of nll"), y)
    return log_probs, counts


def row_losses(dist: Distribution, y: Array, leading: Shape = (), weights: Array | None = None) -> Array:
    """The loss of each sample. ``leading`` is the shape of extra axes in front, along which parameters vary."""
    if dist.support == "classes" and y.ndim > 1:
        y = _without_one_hot(dist, y, leading)
    # A likelihood may read a row of y as a whole, such as a time with its flag for censoring.
    whole_rows = not dist.normalised and y.ndim > 1
    if not whole_rows:
        _require_one_prediction_each(dist, y, leading)
    values = support_of(dist)
    y = values.checked(y, dist)
    inside = values.description is not None or values.holds(y).all()
    log_prob = log_prob_as_floats(dist, y) if inside else log_prob_or_minus_inf(dist, y)
    whole_rows = whole_rows and log_prob.shape == leading + y.shape[:1]
    if not whole_rows and log_prob.shape[log_prob.ndim - y.ndim :] != y.shape:
        raise ValueError(
            f"{name_of(dist)}.log_prob must return one value for each y, shaped {y.shape}, but it returned "
            + (f"shape {log_prob.shape}." if log_prob.size > 1 else "one number. Do not sum or average.")
        )
    require(~np.isnan(log_prob), log_prob, f"{name_of(dist)}.log_prob must be a number. Check its parameters")
    if isinstance(dist, Frozen) and values.discrete:
        require(log_prob <= 1e-9, log_prob, f"the log of a probability cannot exceed 0. {dist!r} is lost to rounding")
    losses: Array = 0.0 - log_prob
    if y.ndim > 1 and not whole_rows:
        losses = losses.sum(axis=tuple(range(1 - y.ndim, 0)))
    return losses if weights is None else np.where(weights > 0, losses * weights, 0)


def _without_one_hot(dist: Distribution, y: Array, leading: Shape) -> Array:
    """Labels in place of one-hot rows, where y can mean nothing else."""
    batch = dist.batch_shape
    one_hot = y.shape[-1] == support_of(dist).high + 1 > 1 and is_one_hot(y)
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
    if dist.support == "classes" and support_of(dist).high + 1 == len(y):
        advice = (
            f"The last axis is for classes, and it has {len(y)} entries, as many as y has rows. "
            "If the logits or probs are shaped (classes, rows), transpose them."
        )
    elif batch == (*y.shape, 1) or y.shape == (*batch, 1):
        advice = "One is a column and the other is not. Flatten the column with np.ravel."
    raise ValueError(f"The predictions have shape {batch} but y has shape {y.shape}. {advice}")
