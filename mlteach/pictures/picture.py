"""A figure that is drawn in full once, and from then on only where it moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from mlteach.pictures.panel import Panel
from mlteach.pictures.style import BACKDROP_DENSITY, HEIGHT, KEY_HEIGHT, MOVING_DENSITY, WIDTH, course_style

SCENERY, MARKS = 0, 1
_TRANSPARENT = 255


class Picture:
    """A row of panels with the given relative widths, over one legend.

    What is drawn before `freeze` is the backdrop. What is drawn inside `layer` lasts until that layer is drawn again.
    """

    def __init__(self, *widths: float) -> None:
        with course_style():
            self.figure = Figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100 * BACKDROP_DENSITY)
            inside = (0, 0, 1 - 8 / WIDTH, 1)  # leaves room for a mark on the right edge
            self.figure.set_layout_engine("constrained", rect=inside, wspace=0.045)
            self._canvas = FigureCanvasAgg(self.figure)
            grid = self.figure.add_gridspec(1, len(widths), width_ratios=widths)
            self.panels = [cast(Panel, self.figure.add_subplot(grid[i], axes_class=Panel)) for i in range(len(widths))]
        self._layers: list[list[Artist]] = [[], []]
        self._beneath: dict[int, NDArray[np.uint32]] = {}

    @contextmanager
    def layer(self, depth: int) -> Iterator[None]:
        """Replace the scenery, or the marks that lie over it, with what the block draws."""
        self._clear(depth)
        before = set(self._artists())
        try:
            yield
        finally:
            self._layers[depth] = [artist for artist in self._artists() if artist not in before]
        if not self._beneath:
            return
        pixels = self._pixels()
        pixels[:] = self._beneath[depth]
        for artist in sorted(self._layers[depth], key=Artist.get_zorder):
            self.figure.draw_artist(artist)
        if depth == SCENERY:
            self._beneath[MARKS] = pixels.copy() if self._layers[SCENERY] else self._beneath[SCENERY]

    def freeze(self) -> bytes:
        """Lay the figure out, with a legend for all that has been drawn so far, and return the backdrop as a PNG."""
        with course_style():
            self._add_legend()
            for depth in range(len(self._layers)):
                self._clear(depth)
            if any(panel.has_key for panel in self.panels):
                for panel in self.panels:
                    panel.set_title(panel.get_title(), pad=0.72 * KEY_HEIGHT + 5)
            self._canvas.draw()
            backdrop = self.still()
            self.figure.set_layout_engine("none")
            self.figure.set_dpi(100 * MOVING_DENSITY)
            self._canvas.draw()
        self._beneath = dict.fromkeys([SCENERY, MARKS], self._pixels().copy())
        return backdrop

    def overlay(self, depth: int) -> bytes:
        """A PNG of the pixels that the layer just drawn has changed, transparent elsewhere.

        Stacked on the backdrop the layers make the whole picture, at a fraction of the bytes and the encoding time.
        """
        return self._png(self._pixels() != self._beneath[depth], effort=2)

    def still(self) -> bytes:
        """The whole picture as a PNG."""
        return self._png(np.full(self._pixels().shape, True), effort=6)

    def release(self) -> None:
        """Free the pixel buffers now: a figure is full of cycles, which the collector may leave for a long time."""
        self._beneath.clear()
        vars(self._canvas).clear()

    def _png(self, shown: NDArray[np.bool_], effort: int) -> bytes:
        shown[0, 0] = True  # an image cannot be empty
        colours = self._pixels()[shown]
        strip = Image.frombuffer("RGBA", (colours.size, 1), colours, "raw", "RGBA", 0, 1).convert("RGB")
        reduced = strip.quantize(_TRANSPARENT, Image.Quantize.FASTOCTREE)
        indices = np.full(shown.shape, _TRANSPARENT, np.uint8)
        indices[shown] = np.asarray(reduced)[0]
        image, file = Image.fromarray(indices), BytesIO()
        image.putpalette(bytes(reduced.getpalette() or []).ljust(3 * 256, b"\xff"))
        image.save(file, "PNG", transparency=_TRANSPARENT, compress_level=effort)
        return file.getvalue()

    def _pixels(self) -> NDArray[np.uint32]:
        return np.asarray(self._canvas.buffer_rgba()).view(np.uint32)[..., 0]

    def _artists(self) -> list[Artist]:
        return [artist for panel in self.panels for artist in panel.get_children()]

    def _clear(self, depth: int) -> None:
        while self._layers[depth]:
            self._layers[depth].pop().remove()

    def _add_legend(self) -> None:
        """In as few rows as fit the width."""
        named = [dict(zip(*panel.get_legend_handles_labels()[::-1], strict=True)) for panel in self.panels]
        entries = {label: handle for panel in named for label, handle in panel.items()}
        for rows in range(1, len(entries) + 1):
            columns = -(-len(entries) // rows)
            legend = self.figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
            if legend.get_window_extent().width < self.figure.bbox.width:
                return
            legend.remove()
