"""Find where a distribution puts its mass: its outcomes, its highest point, and where its tails underflow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlteach.maths.base import Distribution
from mlteach.maths.checks.inputs import Array

MOST_TERMS = 10_000_000
MOST_MODE_WORK = 50_000_000  # components squared, times members of the batch
DISTANCES = np.unique(np.ceil(1.25 ** np.arange(150)))


def window(dist: Distribution, depth: float) -> tuple[Array, Array]:
    """For each member of the batch, the first and last value outside which about exp(−depth) of the mass lies."""
    zeros, (low, high, kind, _) = np.zeros(dist.batch_shape), dist._values()
    if kind != "counts":
        return zeros, zeros + high
    centres = np.round([zeros + centre for centre, _ in dist._landmarks()])
    distances = DISTANCES.reshape(-1, *(1 for _ in dist.batch_shape))

    def edge(start: Array, direction: int) -> Array:
        with np.errstate(all="ignore"):
            matters = dist._log_density(start + direction * distances) + np.log(distances) > -depth
        return np.asarray(start + direction * np.ceil(1.25 * np.where(matters, distances, 1).max(axis=0)))

    first, last = np.maximum(edge(centres.min(axis=0), -1), low), np.minimum(edge(centres.max(axis=0), 1), high)
    _require_few(np.where((first == low) | (last == high), last - first, 0).max())
    return first, last


def _require_few(terms: float) -> None:
    """Refuse a sum that would exhaust the learner's patience or memory."""
    if terms > MOST_TERMS:
        raise ValueError(
            f"The mass is spread over more than {MOST_TERMS:,} values, too many to add up. "
            "Check log_prob and support, or use a continuous distribution."
        )


def outcomes(dist: Distribution) -> NDArray[np.int64]:
    """The sorted values that carry the mass of a discrete batch: every label, or the counts that hold all but 1e-9."""
    if not dist._values().discrete:
        raise ValueError(f"{dist._name()} is continuous, so its outcomes cannot be listed.")
    windows = np.concatenate([np.reshape(window(part, depth=21), (2, -1)) for _, part in dist._parts()], axis=1)
    first, last = np.sort(windows, axis=1).astype(np.int64)
    breaks = first[1:] > last[:-1]
    first, last = first[np.r_[True, breaks]], last[np.r_[breaks, True]]
    _require_few((last - first).sum())
    return np.concatenate([np.arange(start, end + 1) for start, end in zip(first, last, strict=True)])


@np.errstate(all="ignore")
def highest_point(dist: Distribution) -> Any:
    """The mode of each member of the batch, found by zooming in on the most promising landmarks."""

    def best(candidates: Array, count: int = 1) -> tuple[Array, Any]:
        heights = np.fmax(dist._log_density(candidates), -np.inf)
        order = np.argsort(-heights, axis=0, kind="stable")[:count]
        return np.take_along_axis(np.broadcast_to(candidates, heights.shape), order, axis=0), order

    column = (-1, *(1 for _ in dist.batch_shape))
    low, high, kind, _ = dist._values()
    if kind != "continuous":
        return best(outcomes(dist).astype(float).reshape(column))[0][0].astype(int)
    zeros = np.zeros(dist.batch_shape)
    peaks, widths = np.array([(zeros + centre, zeros + width) for centre, width in dist._landmarks()]).swapaxes(0, 1)
    if (parts := len(dist._parts())) ** 2 * zeros.size > MOST_MODE_WORK:
        raise ValueError(
            f"The mode of {zeros.size:,} mixtures of {parts:,} components would take too long: the limit is "
            f"{MOST_MODE_WORK:,} for their number times the components squared. Evaluate log_prob on a grid instead."
        )
    steps = np.arange(-20, 21).reshape(*column, 1) / 10
    for zoom in range(9):
        peaks = best(np.clip(peaks + widths / 10**zoom * steps, low, high))[0][0]
        peaks, kept = best(peaks, max(8, len(peaks) // 4))
        widths = np.take_along_axis(widths, kept, axis=0)
    return peaks[0]


@np.errstate(all="ignore")
def underflows(dist: Distribution, y: Array) -> Array:
    """Where y lies in a tail that fades beyond floating point, the last log density before it does. Otherwise NaN.

    A true end of the support is told apart by its approach: the density is not already below e⁻⁶⁰⁰ just inside it.
    """
    result = np.full(np.broadcast_shapes(y.shape, dist.batch_shape), np.nan)
    for weight, part in dist._parts():
        values = part._values()
        if values.kind in ("binary", "classes"):
            continue
        try:
            centre, width = part._landmarks()[0]
        except NotImplementedError:  # a family with no sample or mode
            guesses = np.r_[np.quantile(y, [0, 0.5, 1], method="lower"), 0, DISTANCES, -DISTANCES]
            heights = part._log_density(guesses.reshape(-1, *(1 for _ in part.batch_shape)))
            centre, width = guesses[np.fmax(heights, -np.inf).argmax(axis=0)], np.ones(())
        for side in (-1, 1):
            near, far = np.log(width) - 10, np.log(width) + 400
            for _ in range(19):
                middle = (near + far) / 2
                point = centre + side * np.exp(middle)
                inside = part._log_density(point.round() if values.discrete else point) > -np.inf
                near, far = np.where(inside, middle, near), np.where(inside, far, middle)
            point = centre + side * 0.99 * np.exp(near)
            last = part._log_density(point.round() if values.discrete else point)
            faded = (weight > 0) & (side * (y - point) > 0) & values.holds(y) & (last < -600) & (last > -np.inf)
            result = np.fmax(result, np.where(faded, last, np.nan))
    return result


def underflow_message(dist: Distribution) -> str:
    advice = "That is a limit of this family's formula: use a wider scale, or write the family yourself, in logs."
    if any(part._is_users() for _, part in dist._parts()):
        advice = (
            "Work in logs: write the log of the formula, or use logpdf, rather than np.log of a density. "
            "If the density really is zero there, say so with support = (low, high)."
        )
    return (
        f"The density of {dist._name()} fades until it is too small for a float, and its log_prob is then −inf where "
        f"the answer depends on it. {advice}"
    )
