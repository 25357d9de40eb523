"""Minimise a mean of row losses without knowing the units of the parameters, and report how the search ended.

It goes in rounds. Each measures a preconditioner at the best point so far, and tries one tactic there. A point at which
every tactic stalls is then tested, with long steps, in the directions where short ones showed nothing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlteach.maths.checks.inputs import Array
from mlteach.maths.optimiser.preconditioner import LEAST_FALL, Landscape, Preconditioner
from mlteach.maths.optimiser.tactics import improve, slide

MOST_ROUNDS = 100
CREEPING_ROUNDS, CREEPING_FALL = 10, 1e-3  # give up if so many rounds each lower the loss, but by so little in all
ROUNDS_TO_SETTLE = 8  # for a restart or a refit
ROUNDS_BEFORE_RUNAWAY = 1  # for a restart, once a straight way on is level: a runaway or a floor
ROUNDS_BEFORE_GIVING_UP = 2  # for a restart of a search that creeps
# Each tactic is tried when those before it have stalled. A smooth loss needs only the first two.
TACTICS = ("plain", "nudged", "walls", "coarse")
MOST_NOISE = 1e-4  # the share of the rows' spread that rounding may take before it hides every slope
SHORT_STEP = 1e-5  # in units: far above rounding, yet within the bowl
INSENSITIVE = 1e-8  # a thousandth of the change in the rows that a short step usually makes


@dataclass
class Ending:
    """What was seen at the last point."""

    kind: Literal[
        "minimum",
        "wall",  # a minimum at the edge of the valid parameters
        "floor",  # a minimum that goes on without end, as a hinge loss has on separable classes
        "unused",  # a minimum, and some parameter has no effect at all
        "plateau",  # only long steps have an effect
        "pinned",  # short steps are invalid both ways
        "runaway",  # the loss nears a limit that it never reaches
        "bottomless",  # the loss falls without limit
        "noisy",  # rounding hides the slope
        "unfinished",
    ]
    here: Preconditioner
    concerns: Any
    """An entry for each parameter, which is zero unless it is concerned. For a runaway, its sign is the direction."""


def search(landscape: Landscape, start: Array, bottomless: Callable[[Array], bool]) -> tuple[list[Array], Ending]:
    """Return the improving points from ``start`` on. ``bottomless`` tells a point whose loss is absurdly low."""
    path, rng, stalls = [start], np.random.default_rng(0), 0
    here = first = Preconditioner(landscape, start, np.ones(len(start)))
    falls: list[float] = []  # of each round since the last stall
    for _ in range(MOST_ROUNDS):
        if len(falls) >= CREEPING_ROUNDS and sum(falls[-CREEPING_ROUNDS:]) < CREEPING_FALL * here.size:
            if (lower := _try_restarts(here, first, rng, CREEPING_FALL * here.size, ROUNDS_BEFORE_GIVING_UP)) is None:
                break
            found, falls = [lower], []
        elif stalls == len(TACTICS) or (stalls == 2 and _is_level(here)):
            if isinstance(result := _examine(here, first, rng), Ending):
                return _snapped_to_l1_centres(path, here), result
            found = [result]
        elif TACTICS[stalls] == "walls":
            walled = here.blocked(1e-3 * here.units).any() or np.isinf(here.changes(1)).any()
            found = slide(here, start) if walled and not _pinned(first).any() else []
        else:
            found = improve(here, TACTICS[stalls], rng)
        before, path = here.loss, path + found
        here = Preconditioner(landscape, path[-1], here.units) if found else here
        if bottomless(here.point):
            return path, Ending("bottomless", here, _still_moving(path, here))
        if here.noise > MOST_NOISE:
            return _before_the_noise(path, here), Ending("noisy", here, _still_moving(path, here))
        if (fall := before - here.loss) > here.tolerance:
            stalls, falls = 0, [*falls, fall]
        else:
            stalls, falls = min(stalls + 1, len(TACTICS)), []
    return path, Ending("unfinished", here, _still_moving(path, here))


def _before_the_noise(path: list[Array], here: Preconditioner) -> list[Array]:
    """Leave out the last points, whose loss may have fallen by rounding alone."""
    for end in range(len(path), 1, -1):
        point = path[end - 1]
        nearby = [here.rows(point + ulps * np.spacing(point)) for ulps in (0, 1, 3, 7)]
        if np.ptp(nearby, axis=0).mean() < MOST_NOISE * here.size:
            return path[:end]
    return path[:1]


def _examine(here: Preconditioner, first: Preconditioner, rng: np.random.Generator) -> Array | Ending:
    """A lower point that short steps could not find or, if there is none, the verdict on this one."""
    if (pinned := _pinned(here)).any():
        pinned &= _pinned(first)
    if pinned.any():
        return Ending("pinned", here, pinned)

    changes = here.changes(SHORT_STEP)
    lower, had_effect = _try_far_values(here, insensitive=changes < INSENSITIVE)
    if lower is not None:
        return lower

    onward = _straight_runaway(here, first.point)
    if here.weak.any() or onward is not None:
        rounds = ROUNDS_TO_SETTLE if onward is None else ROUNDS_BEFORE_RUNAWAY
        if (lower := _try_restarts(here, first, rng, 100 * here.tolerance, rounds)) is not None:
            return lower
        if onward is None and not here.flat[here.weak].all():
            onward = _curved_runaway(here, first.point)
    if onward is not None:
        return Ending("floor" if _is_on_a_floor(here, onward) else "runaway", here, onward)

    idle = changes <= 1e-15
    # Between two walls that meet, a parameter has no room to show an effect, and its unit shrinks to nothing.
    blocked = here.blocked(SHORT_STEP * here.units) | (idle & here.blocked(1e-7 * first.units))
    idle &= ~blocked
    if (idle & had_effect).any():
        return Ending("plateau", here, idle & had_effect)
    if idle.any():
        return Ending("unused", here, idle)
    return Ending("wall" if blocked.any() else "minimum", here, blocked)


def _try_far_values(here: Preconditioner, insensitive: Any) -> tuple[Array | None, Any]:
    """The lowest of the far points if it beats this one, and which parameters had any effect at them."""
    best, lowest = None, here.loss - here.tolerance
    had_effect = np.zeros(len(here.point), dtype=bool)
    for index, point in _far_points(here, insensitive):
        losses = here.landscape.ignoring_errors().rows(point)
        had_effect[index] |= bool(np.isfinite(losses).all() and (losses != here.losses).any())
        if losses.mean() < lowest:
            best, lowest = point, losses.mean()
    return best, had_effect


def _try_restarts(
    here: Preconditioner, first: Preconditioner, rng: np.random.Generator, margin: float, rounds: int
) -> Array | None:
    """A saddle may be level to third order, and a symmetric start may lead where no step breaks the symmetry.

    A valley that runs off to infinity often comes back from the other side, as a × exp(b x) + c does past a line.
    """
    mirrored, rows = -here.point, here.landscape.ignoring_errors().rows
    for axis in np.eye(len(mirrored)):
        mirrored = min(mirrored, mirrored + 2 * axis * here.point, key=lambda point: rows(point).mean())
    origins = [mirrored, here.point / 1e4]  # the second is back up the valley, and clear of a sigmoid's flat ends
    if (bent := here.weak & ~here.flat).any():
        kick = here.basis[:, bent] @ rng.normal(size=bent.sum()) / np.sqrt(bent.sum()) / 3
        origins += [here.point + kick, here.point - kick]
    shaken = first.point + first.units * rng.normal(size=len(first.point)) / 3
    for origin in [*origins, shaken]:
        point, loss = _settle(here.landscape, origin, first.units, rounds)
        if loss < here.loss - margin:
            return point
    return None


def _far_points(here: Preconditioner, insensitive: Any) -> Iterator[tuple[Any, Array]]:
    """Values on every scale for each parameter that short steps hardly affect, and for all of them at once."""
    factors, powers = 2.0 ** np.arange(-40, 11), 10.0 ** np.arange(-6, 7)
    for index in np.flatnonzero(insensitive):
        value, unit = here.point[index], here.units[index]
        for other in np.unique(np.r_[value * factors, value + unit * np.linspace(-1, 1, 40), powers, -powers]):
            yield index, np.where(np.arange(len(insensitive)) == index, other, here.point)
    if insensitive.sum() > 1:
        for factor in factors:
            yield insensitive & (here.point != 0), np.where(insensitive, factor * here.point, here.point)


def _pinned(here: Preconditioner) -> Any:
    """Which parameters are invalid a small step away on both sides, as when they must sum to 1 or be whole."""
    steps = 1e-4 * np.clip(abs(here.point), 0.1, 1)
    pinned = np.array([here.change(move) == np.inf for move in np.diag(steps)])
    # Beside a huge column of x that step is not small, and a shorter one is valid and matters.
    return pinned & (np.nan_to_num(here.changes(0.1), posinf=0) < 0.01) if pinned.any() else pinned


def _onward_moves(here: Preconditioner, start: Array, weak: Any) -> Iterator[Array]:
    """The way that the search has come, from the start and from zero, within the weakest directions."""
    for first in np.flatnonzero(weak):
        directions = here.directions[first:]
        for travelled in (here.point - start, 0.999 * here.point):
            yield here.units * (directions.T @ (directions @ (travelled / here.units)))


def _straight_runaway(here: Preconditioner, start: Array) -> Array | None:
    """A direction in which the loss never rises going on, though it does going back.

    A merely redundant direction, such as adding one number to all logits, is flat both ways.
    """
    for onward in _onward_moves(here, start, here.weak):
        level = max(here.rise(onward), here.rise(3 * onward)) < LEAST_FALL
        if level and any(1e-8 < here.rise(-share * onward) < np.inf for share in (0.9, 1)):
            return _leading(onward, here)
    return None


def _curved_runaway(here: Preconditioner, start: Array) -> Array | None:
    """The same along a bent valley: one parameter is moved and held, and the others are fitted again."""
    if len(start) == 1:
        return None
    onward = next(_onward_moves(here, start, here.weak))
    held = np.arange(len(start)) == np.argmax(abs(onward) / here.units * (onward * here.point > 0))

    def refitted(factor: float) -> tuple[Array, float]:
        point = np.where(held, factor * here.point, here.point)
        others = here.landscape.holding(point, held)
        point[~held], loss = _settle(others, point[~held], here.units[~held], ROUNDS_TO_SETTLE)
        return point, loss - here.loss

    further, rise = refitted(2)
    if rise < here.tolerance and 10 * here.tolerance < refitted(0.01)[1] < np.inf:
        return np.where(abs(further) > 1.5 * abs(here.point), here.point, 0)
    return None


def _is_on_a_floor(here: Preconditioner, onward: Array) -> bool:
    """Has the loss reached its least value, rather than come within rounding of it?

    Going back, find where the loss has risen by 1e-8, 1e-6 and 1e-4. If it leaves a floor, as a hinge or a squared
    hinge does, the first two places lie much closer than the last two. Along a fading tail they do not.
    """

    def share_back(move: Array, rise: float) -> float:
        low, high = 0.0, 1.0
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if here.rise(-middle * move) < rise else (low, middle)
        return high

    for move in (onward, here.point):
        if abs(here.rise(3 * move)) < LEAST_FALL and here.rise(-move) > 1e-4:
            near, middle, far = (share_back(move, rise) for rise in (1e-8, 1e-6, 1e-4))
            if far - middle > max(4 * (middle - near), 1e-12) and np.isfinite(here.rise(-far * move)):
                return True
    return False


def _settle(landscape: Landscape, point: Array, units: Array, rounds: int) -> tuple[Array, float]:
    """Where a few plain rounds lead from another start, and the loss there."""
    landscape = landscape.ignoring_errors()
    if not np.isfinite(loss := float(landscape.rows(point).mean())):
        return point, np.inf
    for _ in range(rounds):
        here = Preconditioner(landscape, point, units)
        found = improve(here, "plain", np.random.default_rng(0))
        point, units = found[-1] if found else point, here.units
        if (loss := float(landscape.rows(point).mean())) > here.loss - here.tolerance:
            break
    return point, loss


def _leading(move: Array, here: Preconditioner) -> Array:
    """A move, without the parameters that take little part in it."""
    shares = abs(move) / here.units
    return np.where(shares > 0.05 * shares.max(), move, 0)


def _still_moving(path: list[Array], here: Preconditioner) -> Array:
    """Which parameters changed most, for their size, over the later half of the path."""
    earlier = path[len(path) // 2 - 1]
    shares = abs(here.point - earlier) / (abs(np.array(path)).max(axis=0) + abs(here.point) + 1e-300)
    return np.where(shares >= 0.1 * shares.max(), here.point - earlier, 0)


def _at_l1_centres(here: Preconditioner) -> Any:
    return (here.landscape.l1_weights > 0) & (abs(here.point - here.landscape.l1_centres) < 1e-6 * here.units)


def _is_level(here: Preconditioner) -> bool:
    """Is the loss level in every parameter but those that a Laplace prior holds at its centre?"""
    held = _at_l1_centres(here)
    if not held.any():
        return here.is_level()
    if held.all():
        return True
    others = here.landscape.holding(here.point, held)
    return Preconditioner(others, here.point[~held], here.units[~held]).is_level()


def _snapped_to_l1_centres(path: list[Array], here: Preconditioner) -> list[Array]:
    """End exactly on each centre of a Laplace prior that the search reached to within rounding."""
    point = here.point
    for index in np.flatnonzero(_at_l1_centres(here)):
        exact = np.where(np.arange(len(point)) == index, here.landscape.l1_centres, point)
        point = exact if here.rise(exact - here.point) < here.tolerance else point
    if (point == here.point).all():
        return path
    return [path[0], *path[1:-1], point]
