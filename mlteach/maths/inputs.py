"""Turn what users pass into float arrays, or say what is wrong with it."""

from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]


class InvalidParameter(ValueError):
    """A distribution was given a value that it cannot take, such as σ ≤ 0. ``fit`` rejects such a step and goes on."""

    def __init__(self, message: str, valid: ArrayLike = False) -> None:
        super().__init__(message)
        self.valid = np.asarray(valid)  # which entries were fine, so that a loss surface can keep them


def require(valid: Any, values: Array, rule: str) -> Array:
    """Return ``values`` if they are all valid; otherwise quote the rule and the first value to break it."""
    if not valid.all():
        raise InvalidParameter(f"Got {values[~valid][0]:.8g}, but {rule}.", valid)
    return values


def as_numbers(values: Any, name: str) -> Array:
    """Convert a number, list, array, or pandas column or table to floats. Missing entries become NaN."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(values.mask, np.nan, values.data)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be a number or an array of numbers with rows of equal length.") from None
    if array.dtype.kind in "biuf":
        return array.astype(float, copy=False)
    if array.dtype == object and not any(isinstance(value, str) for value in array.flat):
        with suppress(TypeError, ValueError):  # pandas.NA is told by its repr, which spares importing pandas
            return np.reshape([np.nan if v is None or repr(v) == "<NA>" else float(v) for v in array.flat], array.shape)
    raise ValueError(
        f"{name} must hold real numbers, not text, dates, complex numbers or other objects. "
        "To turn text labels into 0, 1, 2, ..., use pandas.factorize(labels)[0]."
    )


def as_samples(values: Any, name: str) -> Array:
    """Convert one side of a data set, with its samples on the first axis, to finite floats."""
    samples = np.atleast_1d(as_numbers(values, name))
    if samples.size == 0:
        raise ValueError(f"{name} is empty: there is no data. Pass at least one row.")
    if not np.isfinite(samples).all():
        rows = np.flatnonzero(~np.isfinite(samples).reshape(len(samples), -1).all(axis=1))
        raise ValueError(
            f"{name} is missing (NaN) or infinite in {len(rows)} of its {len(samples)} rows, first at position "
            f"{rows[0]}. Drop those rows from both x and y, for example with table.dropna(subset=[...])."
        )
    return samples


def as_data(x: Any, y: Any) -> tuple[Array, Array]:
    """Return copies of x and y as finite float arrays of one length. Rows pair by position, not by pandas index."""
    x, y = as_samples(x, "x"), as_samples(y, "y")
    if len(x) != len(y):
        raise ValueError(f"x and y differ in length: {len(x)} and {len(y)} rows. Take both from the same rows.")
    return x.copy(), y.copy()


def as_finite(values: Any, name: str) -> Array:
    """Convert a parameter that may be any real number."""
    array = as_numbers(values, name)
    return require(np.isfinite(array), array, f"{name} must be finite. Look for missing data (NaN) or an overflow")


def as_positive(values: Any, name: str) -> Array:
    """Convert a parameter that must lie above zero."""
    array = as_finite(values, name)
    return require(array > 0, array, f"{name} must be positive. Let the model give its log, and pass np.exp of that")


def as_probabilities(values: Any, name: str) -> Array:
    """Convert probability vectors, which lie on the last axis. They are never renormalised."""
    array = as_finite(values, name)
    if array.ndim == 0:
        raise ValueError(f"{name} must be a vector with one probability for each class, such as [0.3, 0.7].")
    require(array >= 0, array, f"{name} cannot be negative. Raw scores belong in logits=")
    total = array.sum(axis=-1, keepdims=True)
    require(abs(total - 1) <= 1e-6, total, f"{name} must sum to 1 along the last axis. Divide by the sum first")
    return array
