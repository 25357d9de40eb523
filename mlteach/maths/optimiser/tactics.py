"""Ways to lower the loss from one point. Each runs one of SciPy's optimisers in that point's frame."""

from contextlib import suppress
from typing import Any

import numpy as np

from mlteach.maths.checks.inputs import Array
from mlteach.maths.optimiser.preconditioner import Frame, slopes_along


class _Run:
    """The loss at origin + basis @ step, which records each point that beats the lowest so far."""

    def __init__(self, here: Frame, origin: Array, basis: Array, size: float, spacing: float) -> None:
        self.here, self.origin, self.basis, self.size, self.spacing = here, origin, basis, size, min(spacing, 0.1)
        self.zero, self.axes = np.zeros(len(origin)), np.eye(len(origin))
        self.found: list[Array] = []
        self.lowest = here.loss

    def rise(self, step: Array) -> float:
        return float((self.here.rows(self.origin + self.basis @ step).mean() - self.here.loss) / self.size)

    def objective(self, step: Array) -> float:
        point = self.origin + self.basis @ step
        if (loss := self.here.rows(point).mean()) < self.lowest - 1e-15:
            self.lowest = loss
            self.found.append(point)
        return float(min((loss - self.here.loss) / self.size, 1e3))  # an invalid point is a wall to back away from

    def gradient(self, step: Array) -> Array:
        return slopes_along(self.rise, step, self.axes, self.spacing)

    def slsqp(self, objective: Any, gradient: Any, first: Array, limits: tuple[Array, Array] | None = None) -> None:
        """Minimise subject to matrix @ step ≤ bounds. Unlike BFGS, SLSQP has a line search that copes with kinks."""
        from scipy.optimize import LinearConstraint, minimize

        constraints = [LinearConstraint(limits[0], ub=limits[1])] if limits else []
        tolerance = max(1e-14, self.here.noise / 10) * self.here.size / self.size
        options: Any = {"maxiter": 20 + 10 * len(first)}
        minimize(
            objective, first, jac=gradient, method="SLSQP", tol=tolerance, constraints=constraints, options=options
        )


def improve(here: Frame, tactic: str, rng: np.random.Generator) -> list[Array]:
    """Run one optimiser from here, and return each point at which it beat the lowest loss so far."""
    from scipy.optimize import minimize

    origin, basis, size = here.point, here.basis, here.size
    if tactic == "nudged":  # this may be a saddle
        origin = origin + here.units * rng.normal(size=len(origin)) / 1e3
        basis = Frame(here.landscape, origin, here.units).basis if np.isfinite(here.rows(origin)).all() else basis
    elif tactic == "valley":
        basis, size = _along_kinks(here, rng), size / 100
    elif tactic == "axes":  # one parameter may be against a wall while others are free
        basis = np.diag(here.units)
    # Tiny differences seldom straddle a kink; wide ones see through a model that rounds coarsely.
    spacing = np.sqrt(here.noise) * {"nudged": 0.02, "coarse": 1e4}.get(tactic, 1)
    run = _Run(here, origin, basis, size, spacing)
    if tactic == "simplex":
        simplex = np.vstack([run.zero, run.axes / 100])
        minimize(run.objective, run.zero, method="Nelder-Mead", tol=1e-9, options={"initial_simplex": simplex})
    elif tactic == "axes":
        minimize(run.objective, run.zero, method="Powell", tol=1e-9, options={"maxiter": 1})
    elif here.landscape.slopes.any():
        _with_corners(run)
    else:
        run.slsqp(run.objective, run.gradient, run.zero)
    for stride in np.vstack([run.axes, -run.axes]) / 2:  # rounding error can hide a slope from small steps
        run.objective(stride)
    return run.found


def _along_kinks(here: Frame, rng: np.random.Generator) -> Array:
    """A basis with long steps along nearby kinks and short ones across. A kink is a jump in a row's slope."""
    hop = here.basis @ rng.normal(size=len(here.point)) * 1e-4
    ahead, behind = (slopes_along(here.rows, here.point + move, here.basis.T, 1e-7) for move in (hop, -hop))
    jumps = (ahead - behind) / here.size / len(here.losses)
    strengths, across = np.linalg.eigh(jumps @ jumps.T)
    return np.asarray(here.basis @ across / np.sqrt(1 + 1e8 * abs(strengths)))


def _with_corners(run: _Run) -> None:
    """Replace each term abs(d) of a Laplace prior by a variable t ≥ ±d, which leaves a smooth problem."""
    landscape, count = run.here.landscape, len(run.origin)
    cornered = landscape.slopes > 0
    lengths = np.linalg.norm(run.basis[cornered], axis=1) + 1e-300
    matrix = run.basis[cornered] / lengths[:, None]
    offsets = (run.origin - landscape.corners)[cornered] / lengths
    slopes = landscape.slopes[cornered] * lengths / run.size

    def penalty(step: Array) -> float:
        return float(slopes @ abs(offsets + matrix @ step))

    def objective(both: Array) -> float:
        return run.objective(both[:count]) - penalty(both[:count]) + float(slopes @ (abs(offsets) + both[count:]))

    def gradient(both: Array) -> Array:
        smooth = slopes_along(lambda step: run.rise(step) - penalty(step), both[:count], run.axes, run.spacing)
        return np.concatenate([smooth, slopes])

    identity = np.eye(len(slopes))
    limits = (
        np.block([[matrix, -identity], [-matrix, -identity]]),
        np.r_[abs(offsets) - offsets, abs(offsets) + offsets],
    )
    run.slsqp(objective, gradient, np.zeros(count + len(slopes)), limits)


def _inside_walls(here: Frame, start: Array) -> Frame | None:
    """A frame at a valid point nearby, clear of the walls beyond which parameters are invalid."""
    moves = [(start - here.point) / 10, *np.diag(here.units / 10), *np.diag(here.units / -10)]
    valid = [move for move in moves if np.isfinite(here.rise(move))]
    if not valid or not np.isfinite(here.rise(move := np.mean(valid, axis=0))):
        return None
    return Frame(here.landscape, here.point + move, here.units)


class _NewWall(Exception):
    pass


def slide(here: Frame, start: Array) -> list[Array]:
    """Follow walls of any slant. Each one that a step crosses is measured, and becomes a linear constraint."""
    if (inside := _inside_walls(here, start)) is None:
        return []
    run = _Run(here, inside.point, inside.basis, here.size, np.sqrt(here.noise))
    walls: list[Array] = []  # each is the limit wall @ step ≤ 1

    def valid_share(step: Array) -> float:
        low, high = 0.0, 1.0
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if np.isfinite(run.rise(middle * step)) else (low, middle)
        return max(low, 1e-15)

    def objective(step: Array) -> float:
        if np.isfinite(run.rise(step)):
            return run.objective(step)
        share = valid_share(step)
        if share > 1 - 1e-6:  # a known wall, crossed by the error in its measurement
            return run.objective(share * step)
        beyond = 2 * share * step
        walls.append(slopes_along(lambda s: 1 / valid_share(s), beyond, run.axes, 1e-5 * float(np.linalg.norm(beyond))))
        raise _NewWall

    for _ in range(10 + 4 * len(run.zero)):
        with suppress(_NewWall):
            limits = (np.array(walls), np.full(len(walls), 1 - 1e-10)) if walls else None
            run.slsqp(objective, lambda step: run.gradient(step * (1 - 1e-5)), run.zero, limits)
            break
    return run.found
