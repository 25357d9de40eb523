"""The geometry of a contour map: which levels to draw, and the bands between them."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import contourpy
import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from mlteach.maths.inputs import Array

# Narrow bands near the bottom, where the interest is, however steep the walls are.
_AREA_BELOW_LEVEL = (0.015, 0.05, 0.11, 0.2, 0.33, 0.5, 0.72)
_TOWERING = 1e300


def round_levels(heights: Array) -> Array:
    """Up to seven levels, each with only the digits that tell it from the one below."""
    finite = heights[np.abs(heights) < _TOWERING]
    if finite.size == 0:
        return np.array([])
    levels = np.unique(np.quantile(finite, _AREA_BELOW_LEVEL))
    gaps = np.diff(levels, prepend=finite.min())
    return np.unique(
        [round(level, -int(np.floor(np.log10(gap)))) for level, gap in zip(levels, gaps, strict=True) if gap > 0]
    )


def regions(x: Array, y: Array, heights: Array, spans: Iterable[tuple[float, float]]) -> list[Path]:
    """Where `heights[i, j]`, at `(x[i], y[j])`, lies within each span. NaN leaves a gap."""
    tracer: Any = contourpy.contour_generator(x, y, np.minimum(heights.T, _TOWERING), fill_type="ChunkCombinedCode")
    traced = (tracer.filled(low, high) for low, high in spans)
    return [Path(np.empty((0, 2)) if points is None else points, codes) for (points,), (codes,) in traced]


def bands(x: Array, y: Array, heights: Array, levels: ArrayLike) -> list[Path]:
    """The regions below, between and above the levels."""
    return regions(x, y, heights, pairwise(np.r_[-np.inf, levels, np.inf]))
