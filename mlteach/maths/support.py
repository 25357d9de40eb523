"""Find the whole numbers on which a discrete distribution puts its mass."""

import numpy as np
from numpy.typing import NDArray

from mlteach.maths.base import Distribution
from mlteach.maths.inputs import Array

MOST_TERMS = 10_000_000
DISTANCES = np.unique(np.ceil(1.25 ** np.arange(150)))


def window(dist: Distribution, depth: float) -> tuple[Array, Array]:
    """For each member of the batch, the first and last value outside which about exp(−depth) of the mass lies."""
    zeros = np.zeros(dist.batch_shape)
    if np.isfinite(last_label := dist._values().high):
        return zeros, zeros + last_label
    centres = np.round([zeros + centre for centre, _ in dist._landmarks()])
    distances = DISTANCES.reshape(-1, *(1 for _ in dist.batch_shape))

    def edge(start: Array, direction: int) -> Array:
        with np.errstate(all="ignore"):
            matters = dist._log_density(start + direction * distances) + np.log(distances) > -depth
        return np.asarray(start + direction * np.ceil(1.25 * np.where(matters, distances, 1).max(axis=0)))

    first, last = np.maximum(edge(centres.min(axis=0), -1), 0), edge(centres.max(axis=0), 1)
    _require_few(np.where(first == 0, last, 0).max())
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
        raise ValueError(f"{type(dist).__name__} is continuous, so its outcomes cannot be listed.")
    windows = np.concatenate([np.reshape(window(part, depth=21), (2, -1)) for _, part in dist._parts()], axis=1)
    first, last = np.sort(windows, axis=1).astype(np.int64)
    breaks = first[1:] > last[:-1]
    first, last = first[np.r_[True, breaks]], last[np.r_[breaks, True]]
    _require_few((last - first).sum())
    return np.concatenate([np.arange(start, end + 1) for start, end in zip(first, last, strict=True)])
