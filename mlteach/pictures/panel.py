"""One panel of a figure, with the marks that all explorers are drawn from.

The marks build their artists directly, which is several times quicker than `plot` and `fill_between`. Each takes a
`Role` for its look and a `label` for the figure's legend; further keywords go to the artist.
"""

from itertools import pairwise
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation, blended_transform_factory
from numpy.typing import ArrayLike

from mlteach.maths.inputs import Array
from mlteach.pictures.contours import regions, round_levels
from mlteach.pictures.style import DATA, FONT, INK, KEY_HEIGHT, MODEL, SURFACE_BANDS, TEXT_SIZE, Role

Axis = tuple[str, float, float]  # label, low, high


def padded(values: ArrayLike, margin: float = 0.06) -> tuple[float, float]:
    """Axis limits that hold all the values with room to spare."""
    low, high = float(np.min(np.asarray(values))), float(np.max(np.asarray(values)))
    room = margin * (high - low) or margin * abs(low) or 1
    return low - room, high + room


def _columns(*values: ArrayLike) -> tuple[Array, ...]:
    return tuple(np.broadcast_arrays(*(np.asarray(value, dtype=float).ravel() for value in values)))


class Panel(Axes):
    """Axes that hold still."""

    has_key = False

    def setup(self, title: str, x: Axis, y: Axis, **settings: Any) -> None:
        """Name the panel and fix its limits. `settings` go to `Axes.set`, as in `yscale="log"`."""
        self.locator_params(nbins=5, min_n_ticks=3, steps=[1, 2, 5, 10])
        self.set(title=title, xlabel=x[0], ylabel=y[0], **settings)
        self.set(xlim=x[1:], ylim=y[1:])

    def curve(self, x: ArrayLike, y: ArrayLike, role: Role, label: str = "", **look: Any) -> None:
        plain: dict[str, Any] = {"color": role.colour, "linestyle": role.dashes, "linewidth": 2.2, "zorder": 3}
        x, y = _columns(x, y)
        self.add_artist(Line2D(x, y, label=label, **plain | look))

    def points(self, x: ArrayLike, y: ArrayLike, role: Role = DATA, label: str = "", **look: Any) -> None:
        plain = {"linestyle": "", "marker": role.marker, "markersize": 4.5, "markeredgewidth": 0, "zorder": 4}
        self.curve(x, y, role, label, **plain | look)

    def mark(self, x: float, y: float, role: Role = MODEL, label: str = "", **look: Any) -> None:
        """One prominent point. Off the panel, it becomes an arrowhead at the edge that points the way."""
        (left, right), (bottom, top) = self.get_xlim(), self.get_ylim()
        beyond = {"^": y > top, "v": y < bottom, ">": x > right, "<": x < left}
        marker = next((arrow for arrow, outside in beyond.items() if outside), role.marker)
        bold: dict[str, Any] = {
            "marker": marker,
            "markersize": 13 if marker == "*" else 8,
            "zorder": 5,
            "clip_on": False,
        }
        if marker == "o":  # a ring, so that an optimum still shows when the point sits on it
            bold |= {"markersize": 13, "markerfacecolor": "none", "markeredgewidth": 2.8, "zorder": 6}
        self.points(np.clip(x, left, right), np.clip(y, bottom, top), role, label, **bold | look)

    def segments(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role, label: str = "", **look: Any
    ) -> None:
        """Separate strokes from each (x0, y0) to its (x1, y1): stems, residuals."""
        x0, y0, x1, y1, gap = _columns(x0, y0, x1, y1, np.nan)
        self.curve(np.c_[x0, x1, gap], np.c_[y0, y1, gap], role, label, **{"linewidth": 1.3, "zorder": 2} | look)

    def rule(self, role: Role, label: str = "", *, x: float | None = None, y: float | None = None) -> None:
        """A thin line across the whole panel: upright at `x`, or level at `y`."""
        across, up = self.get_xlim() if x is None else (x, x), self.get_ylim() if y is None else (y, y)
        self.curve(across, up, role, label, linewidth=1.3, zorder=2)

    def region(self, outline: Path, role: Role, label: str = "", alpha: float = 0.22, **look: Any) -> None:
        look = {"facecolor": to_rgba(role.colour, alpha), "edgecolor": role.colour, "linewidth": 0, "zorder": 1} | look
        self.add_artist(PathPatch(outline, label=label, **look))

    def polygons(self, corners: ArrayLike, role: Role, label: str = "", **look: Any) -> None:
        """Filled shapes, from corners shaped (shapes, corners, 2). Overlaps are no darker."""
        points = np.array(corners, dtype=float)
        x, y = points[..., 0], points[..., 1]
        # Shapes that wind opposite ways would cancel where they overlap.
        clockwise = np.sum(x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1), axis=1) < 0
        points[clockwise] = points[clockwise, ::-1]
        self.region(Path.make_compound_path_from_polys(points), role, label, **look)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, role: Role, label: str = "", **look: Any) -> None:
        """Shade between two curves. With `low=0`, the area under a density."""
        x, low, high = _columns(x, low, high)
        self.polygons([np.r_[np.c_[x, low], np.c_[x, high][::-1]]], role, label, **look)

    def boxes(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role, label: str = "", **look: Any
    ) -> None:
        """Rectangles between opposite corners."""
        x0, y0, x1, y1 = _columns(x0, y0, x1, y1)
        self.polygons(np.stack([np.c_[x0, x1, x1, x0], np.c_[y0, y0, y1, y1]], axis=-1), role, label, **look)

    def bars(
        self,
        x: ArrayLike,
        height: ArrayLike,
        role: Role,
        label: str = "",
        *,
        width: float = 0.7,
        base: ArrayLike = 0,
        **look: Any,
    ) -> None:
        x, height, base = _columns(x, height, base)
        self.boxes(x - width / 2, base, x + width / 2, base + height, role, label, **{"alpha": 0.75} | look)

    def note(self, x: float, y: float, text: str, **look: Any) -> None:
        """Centred words at a point of the data. Formulas are slow to set, so moving notes should be plain text."""
        plain: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": TEXT_SIZE - 1, "color": INK, "zorder": 4}
        self.add_artist(Text(x, y, text, clip_on=False, fontfamily=FONT, **plain | look))

    def surface(self, x: Array, y: Array, loss: Array, levels: ArrayLike | None = None) -> None:
        """A contour map of `loss[i, j]` at `(x[i], y[j])`, pale where it is low, under a key to its shades.

        Fix up to seven `levels` when the point is that the surface rises or steepens.
        """
        heights = round_levels(loss) if levels is None else np.asarray(levels, dtype=float)
        self.has_key = True
        look: dict[str, Any] = {"linewidths": 0, "zorder": 0}
        # Laid one on another from the highest down, the regions have half the outline of bands, and no seams.
        below = regions(x, y, loss, [(-np.inf, height) for height in (np.inf, *heights[::-1])])
        self.add_artist(PathCollection(below, facecolors=SURFACE_BANDS[len(heights) :: -1], **look))

        pixels = Affine2D().scale(1 / 100) + self.figure.dpi_scale_trans
        top_edge = ScaledTranslation(0, 1, cast(Affine2D, self.transAxes))
        on_key = blended_transform_factory(self.transAxes, pixels + top_edge)
        edges, bottom, top = np.linspace(0, 1, len(heights) + 2), 3, KEY_HEIGHT
        swatches = [Path([(a, bottom), (b, bottom), (b, top), (a, top)]) for a, b in pairwise(edges)]
        look |= {"facecolors": SURFACE_BANDS, "transform": on_key, "clip_on": False, "in_layout": False}
        self.add_artist(PathCollection(swatches, **look))
        for edge, height in list(zip(edges[1:], heights, strict=False))[1::2]:
            text = f"{height + 0:.{5 if abs(height) < 1e5 else 1}g}".replace("-", "−").replace("e+0", "e")
            self.note(edge, (bottom + top) / 2, text, transform=on_key, va="center_baseline", in_layout=False)

    def aspect(self) -> float:
        """How many units of x are as long on the screen as one unit of y."""
        return float(self.viewLim.width / self.bbox.width * self.bbox.height / self.viewLim.height)
