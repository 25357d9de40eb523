"""Minimise a mean of row losses without knowing the units of the parameters, and notice when there is no minimum.

The search goes in rounds. Each measures how the rows respond to the parameters, changes to coordinates in which a
unit step in any direction matters about equally, and runs one of SciPy's optimisers there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.optimize import minimize

from mlteach.maths.inputs import Array

Rows: TypeAlias = Callable[[Array], Array]  # parameters to the loss of each row, which is inf if they are invalid

MOST_ROUNDS = 100
COLLAPSE = (
    "There is no finite optimum: the loss falls without limit as the distribution narrows onto points that the model "
    "fits exactly (σ → 0). Fix the scale, add data or simplify the model."
)
RUNAWAY = (
    "There is no finite optimum: the loss keeps creeping down as parameters grow without limit, as it does when "
    "classes are separable. Add data or simplify the model."
)


@dataclass
class _Frame:
    """The lie of the land around one point."""

    size: float  # the typical difference between the losses of rows, and at least 1
    noise: float  # how much rounding error those losses carry, relative to size
    units: Array  # for each parameter, a step that changes the rows by about size
    directions: Array  # orthogonal rows, in those units
    responses: Array  # how fast the rows change along each direction, largest first


def search(rows: Rows, start: Array, narrowest: Array) -> tuple[list[Array], str | None]:
    """Return the improving points from ``start`` on, and the reason if the last is not a minimum.

    A row whose loss falls below ``narrowest`` has a density too narrow for floating point to resolve.
    """
    path, rng, stalls, units = [start], np.random.default_rng(0), 0, np.ones(len(start))
    for _ in range(MOST_ROUNDS):
        losses = rows(path[-1])
        frame = _survey(rows, path[-1], losses, units)
        units = frame.units
        if (losses < narrowest).any() or frame.noise > 1e-4:
            return path, COLLAPSE
        if stalls == 3:
            return path, RUNAWAY if _runs_away(rows, path[-1], start, frame) else None
        # After a stall, set out from a little way off: the point may be a kink or a saddle.
        nudge = rng.normal(size=len(start)) * [0, 1e-2, 1e-4][stalls]
        path += _improve(rows, path[-1], losses.mean(), frame, nudge, polish=stalls == 2)
        gain = losses.mean() - rows(path[-1]).mean()
        stalls = 0 if gain > max(1e-10, frame.noise, 1e-13 * abs(losses.mean())) else stalls + 1
    return path, f"The loss was still falling after {MOST_ROUNDS} rounds: there may be no optimum. Try another start."


def _survey(rows: Rows, point: Array, losses: Array, guesses: Array) -> _Frame:
    size = max(1.0, float(abs(losses).mean()) if losses.mean() > 1e3 else float(abs(losses - losses.mean()).mean()))

    def change(step: Array) -> float:
        sides = [abs(rows(point + sign * step) - losses).mean() / size for sign in (1, -1)]
        return float(max((side for side in sides if np.isfinite(side)), default=np.inf))

    axes = np.eye(len(point))
    units = np.array([_unit(change, axis, guess) for axis, guess in zip(axes, guesses, strict=True)])
    rounding = change(np.spacing(point) * np.resize([1, 2, -1], len(point)))
    noise = max(rounding if np.isfinite(rounding) else 0, 1e-16)
    slopes = _slopes(lambda step: rows(point + units * step), np.zeros(len(point)), noise ** (1 / 3)) / size
    _, responses, directions = np.linalg.svd(np.linalg.qr(slopes.T, mode="r") / np.sqrt(len(losses)))
    return _Frame(size, noise, units, directions, np.pad(responses, (0, len(point) - len(responses))))


def _unit(change: Callable[[Array], float], axis: Array, guess: float) -> float:
    """Five times a step that changes the rows by about a fifth, found by bisecting its logarithm."""
    low, high, step, jump = 0.0, np.inf, guess / 5, 4.0
    for _ in range(30):
        if 0.1 < (changed := change(axis * step)) < 0.4:
            break
        low, high = (step, high) if changed <= 0.1 else (low, step)
        if low > 1e100 or high < 1e-300:
            return guess  # the parameter makes no difference here
        step = low * jump if high == np.inf else high / jump if low == 0 else np.sqrt(low) * np.sqrt(high)
        jump = min(jump**2, 1e20)
    return 5 * step


def _slopes(function: Rows, point: Array, step: float) -> Array:
    """Central differences along each axis, or one-sided ones beside an invalid point."""
    slopes = []
    for move in step * np.eye(len(point)):
        ahead, behind = function(point + move), function(point - move)
        slope = (ahead - behind) / 2
        if not np.isfinite(slope).all():
            slope = ahead - function(point) if np.isfinite(ahead).all() else function(point) - behind
        slopes.append(slope / step)
    return np.nan_to_num(np.array(slopes), posinf=0, neginf=0)


def _improve(rows: Rows, point: Array, loss: float, frame: _Frame, nudge: Array, polish: bool) -> list[Array]:
    flat = frame.responses < max(1e-9, 10 * frame.noise ** (2 / 3))
    if flat.all() or frame.responses[0] < 1e-3:
        flat[:] = True
    basis = frame.units[:, None] * frame.directions.T / np.where(flat, 1, frame.responses)
    found: list[Array] = []
    lowest = 0.0

    def objective(step: Array) -> Array:
        return np.asarray((rows(point + basis @ step).mean() - loss) / frame.size)

    def recorded(step: Array) -> float:
        nonlocal lowest
        if (value := float(objective(step))) < lowest - 1e-15:
            lowest = value
            found.append(point + basis @ step)
        return min(value, 1e3)

    def gradient(step: Array) -> Array:
        return _slopes(objective, step, 3 * frame.noise ** (1 / 2))

    tolerance = max(1e-14, frame.noise / 10)
    minimize(recorded, nudge, jac=gradient, method="SLSQP", tol=tolerance, options={"maxiter": 30 + 20 * len(point)})
    return found


def _runs_away(rows: Rows, point: Array, start: Array, frame: _Frame) -> bool:
    """Is there a direction in which the loss never rises going on, though it does going back?

    A merely redundant direction, such as adding one number to all logits, is flat both ways.
    """
    loss = rows(point).mean()
    for first in np.flatnonzero(frame.responses < 1e-3):
        weak = frame.directions[first:]
        for travelled in (point - start, point):
            onward = frame.units * (weak.T @ weak @ (travelled / frame.units))
            back, on, far = (rows(point + times * onward).mean() - loss for times in (-1, 1, 3))
            if back > 1e-6 and max(on, far) < 1e-9:
                return True
    return False
