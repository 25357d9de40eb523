"""Standard errors, from the curvature of the loss at its minimum."""

from itertools import combinations
from typing import Any

import numpy as np

from mlteach.maths.checks.inputs import Array
from mlteach.maths.optimiser.objective import Objective
from mlteach.maths.optimiser.preconditioner import Frame

MOST_MEASURED_AT_ONCE = 40  # parameters: up to here, measuring adds little to the cost of the search


class Curvature:
    """The standard errors of one fit, or the reason why it has none.

    A model may read variables that a notebook changes later, so the loss is measured straight away when that is cheap.
    Otherwise it is measured on demand, provided that the model still gives the losses that it gave.
    """

    def __init__(self, objective: Objective, frame: Frame) -> None:
        self._result: dict[str, Any] | str = (
            "they were not computed before it was pickled or copied. Ask for them first"
        )
        self._pending: tuple[Objective, Frame, Array] | None = None
        if len(frame.point) <= MOST_MEASURED_AT_ONCE:
            self._result = _measure(objective, frame)
        else:
            self._pending = objective, frame, _fingerprint(frame)

    def __getstate__(self) -> dict[str, Any]:
        return {"_result": self._result, "_pending": None}  # the model may be a lambda, which cannot be pickled

    def standard_errors(self) -> dict[str, Any]:
        if self._pending:
            objective, frame, fingerprint = self._pending
            with objective.progress, np.errstate(all="ignore"):
                if not np.array_equal(_fingerprint(frame), fingerprint):
                    raise ValueError("The model, or a variable that it reads, has changed since this fit. Fit again.")
                self._result, self._pending = _measure(objective, frame), None
        if isinstance(self._result, str):
            raise ValueError(f"This fit has no standard errors: {self._result}.")
        return {name: np.copy(value) if np.ndim(value) else value for name, value in self._result.items()}


def _fingerprint(frame: Frame) -> Array:
    move = frame.basis @ np.random.default_rng(0).normal(size=len(frame.point)) / 1e3
    return np.concatenate([frame.rows(frame.point), frame.rows(frame.point + move)])


def _measure(objective: Objective, frame: Frame) -> dict[str, Any] | str:
    """Second differences in the frame's coordinates, where one step size suits every direction."""
    step = max(1e-3, 2 * frame.noise**0.25)

    def bends(direction: Array, length: float = step) -> Array:
        ahead, behind = (frame.rows(frame.point + sign * length * direction) for sign in (1, -1))
        return np.asarray((ahead + behind - 2 * frame.losses) / length**2)

    def names(directions: Array) -> str:
        shares = abs(directions) / frame.units
        return objective.names((shares > 0.1 * shares.max(axis=1, keepdims=True)).any(axis=0))

    def level_along(directions: Array) -> str:
        return (
            f"the loss is flat along a direction that moves {names(directions)}, so the data do not settle it. "
            "Remove or fix a parameter, or give it a prior"
        )

    if frame.flat.any():
        return level_along((frame.directions * frame.units)[frame.flat])
    axes = frame.basis.T
    hessian = np.diag([bends(axis).mean() for axis in axes])
    for i, j in combinations(range(len(axes)), 2):
        hessian[i, j] = hessian[j, i] = (bends(axes[i] + axes[j]).mean() - hessian[i, i] - hessian[j, j]) / 2
    if not np.isfinite(hessian).all():
        return "the minimum lies at the edge of the valid parameters, where the loss is no bowl"

    # At a true bowl each row bends alike for a long step and a short one.
    curvatures, rotation = np.linalg.eigh(hessian)
    principal, kinked, flat = rotation.T @ axes, [], []
    for direction in principal:
        long, short = bends(direction), bends(direction, step / 4)
        rounding = 100 * frame.noise * max(frame.size, abs(frame.loss)) / step**2
        unlike = abs(long - short).mean() > 0.2 * abs(long).mean() + rounding
        kinked.append(unlike and abs(short).mean() > abs(long).mean() / 2)
        flat.append(unlike or not long.mean() > 1e-4 * abs(long).mean() + rounding)
    if any(kinked):
        return (
            "the loss has a kink at its minimum, as from a Laplace loss or prior, and so no curvature. "
            "Refit to resampled rows, and take the spread of the results"
        )
    if any(flat):
        return level_along(principal[flat])
    return objective.params(np.sqrt((principal**2 / curvatures[:, None]).sum(axis=0) / objective.count))
