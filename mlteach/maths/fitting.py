"""Maximum-likelihood fitting of a model that is a plain function."""

import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.base import Model
from mlteach.maths.inputs import Array, InvalidParameter, as_data, as_finite
from mlteach.maths.losses import require_declared_support, row_losses
from mlteach.maths.search import search

QUIET_SECONDS = 4.0


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """The result of ``fit``."""

    params: dict[str, Any]
    """The best parameters found, in the same form as ``start``."""
    nll: float
    """The mean negative log-likelihood there, in nats."""
    path: list[dict[str, Any]]
    """The parameters after each step that lowered the loss, from ``start`` to ``params``."""
    converged: bool
    """Whether the search ended at a minimum."""
    message: str
    """Why the search ended."""

    def __repr__(self) -> str:
        if not self.converged:  # where a runaway search stops is an accident of rounding
            return f"Fit(converged=False, message={self.message!r})"
        params = ", ".join(
            f"{name!r}: " + (f"<array {value.shape}>" if np.ndim(value) else f"{value:.4g}")
            for name, value in self.params.items()
        )
        return f"Fit(params={{{params}}}, nll={self.nll:.4f}, converged=True)"


def fit(model: Model, x: ArrayLike, y: ArrayLike, start: Mapping[str, ArrayLike]) -> Fit:
    """Find the parameters that minimise the mean NLL of ``y`` under ``model(x, **params)``.

    ``start`` maps the name of each parameter to a number or an array. The data need no scaling, and the loss need not
    be smooth. A step to an invalid parameter, such as a negative σ, is rejected and the search goes on. Where there is
    no finite optimum, as with separable classes or σ shrinking to zero, ``fit`` warns and ``converged`` is false.
    The search is local: with several minima, as in a mixture, the start decides which is found.
    """
    inputs, targets = as_data(x, y)
    inputs.flags.writeable = False  # a model that edited x in place would see different data at each call
    if not isinstance(start, Mapping) or not any(np.size(value) for value in start.values()):
        raise ValueError('start must map each parameter\'s name to its first value, such as {"slope": 0}.')
    arrays = {name: as_finite(value, f"The start of {name}") for name, value in start.items()}
    ends = np.cumsum([array.size for array in arrays.values()])
    first = np.concatenate([array.ravel() for array in arrays.values()])
    progress = _Progress()

    def unpack(point: Array) -> dict[str, Any]:
        return {
            name: point[end - array.size : end].reshape(array.shape).copy()[()]
            for (name, array), end in zip(arrays.items(), ends, strict=True)
        }

    def rows(point: Array) -> Array:
        try:
            losses = row_losses(model(inputs, **unpack(point)), targets)
        except (InvalidParameter, OverflowError):
            return np.full(len(targets), np.inf)
        progress.update(losses)
        return losses if np.isfinite(losses).all() else np.full(len(targets), np.inf)

    with np.errstate(all="ignore"):
        dist = model(inputs, **unpack(first))
        if (rows_out := np.flatnonzero(~np.isfinite(row_losses(dist, targets)))).size:
            raise ValueError(
                f"The loss is infinite at the start, first for y = {targets[rows_out[0]]} at position {rows_out[0]}. "
                "Choose a start under which that y is possible or, if there is none, a family that allows it."
            )
        require_declared_support(dist, targets)
        resolution = np.log(np.maximum(1e-12 * abs(targets), 1e-100)).reshape(len(targets), -1).sum(axis=1)
        try:
            points, problem = search(rows, first, -np.inf if dist._values().discrete else resolution)
            loss = float(rows(points[-1]).mean())
        finally:
            progress.clear()
    if problem:
        warnings.warn(f"fit did not converge. {problem}", RuntimeWarning, stacklevel=2)
    path = [{name: value if value.ndim else float(value) for name, value in unpack(point).items()} for point in points]
    return Fit(path[-1], loss, path, problem is None, problem or "Converged: no nearby step lowers the loss.")


class _Progress:
    """One line that appears only in a long fit, overwrites itself, and is wiped at the end."""

    def __init__(self) -> None:
        self.due, self.lowest, self.tried, self.width = time.monotonic() + QUIET_SECONDS, np.inf, 0, 0

    def update(self, losses: Array) -> None:
        self.lowest, self.tried = min(self.lowest, losses.mean()), self.tried + 1
        if time.monotonic() >= self.due:
            line = f"fit: {self.tried:,} points tried, lowest mean NLL {self.lowest:.6f}".ljust(self.width)
            print(f"\r{line}", end="", flush=True)
            self.due, self.width = time.monotonic() + 0.5, len(line)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", flush=True)
