"""A figure that is drawn in full once, and from then on only where it moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from typing import cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mlteach.pictures.panel import Panel
from mlteach.pictures.style import HEIGHT, KEY_HEIGHT, PIXEL_DENSITY, WIDTH, course_style
from mlteach.pictures.vector import VectorRenderer

SCENERY, MARKS = 0, 1


class Picture:
    """A row of panels with the given relative widths, over one legend.

    What is drawn before `freeze` is the backdrop. What is drawn inside `layer` lasts until that layer is drawn again.
    """

    def __init__(self, *widths: float) -> None:
        with course_style():
            self.figure = Figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100 * PIXEL_DENSITY)
            inside = (0, 0, 1 - 8 / WIDTH, 1)  # leaves room for a mark on the right edge
            self.figure.set_layout_engine("constrained", rect=inside, wspace=0.045)
            self._canvas = FigureCanvasAgg(self.figure)
            grid = self.figure.add_gridspec(1, len(widths), width_ratios=widths)
            self.panels = [cast(Panel, self.figure.add_subplot(grid[i], axes_class=Panel)) for i in range(len(widths))]
        self._layers: list[list[Artist]] = [[], []]
        self._vectors = VectorRenderer(self.figure)

    @contextmanager
    def layer(self, depth: int) -> Iterator[None]:
        """Replace the scenery, or the marks that lie over it, with what the block draws."""
        self._clear(depth)
        before = set(self._artists())
        try:
            yield
        finally:
            added = [artist for artist in self._artists() if artist not in before]
            self._layers[depth] = sorted(added, key=Artist.get_zorder)
            for artist in added:
                artist.set_animated(True)  # keeps it off the backdrop

    def freeze(self) -> bytes:
        """Lay the figure out, with a legend for all that has been drawn so far, and return the backdrop as a PNG."""
        with course_style():
            self._add_legend()
            if any(panel.has_key for panel in self.panels):
                for panel in self.panels:
                    panel.set_title(panel.get_title(), pad=0.72 * KEY_HEIGHT + 5)
        for depth in (SCENERY, MARKS):
            self._clear(depth)
        backdrop = self.still()
        self.figure.set_layout_engine("none")
        return backdrop

    def overlay(self, depth: int) -> bytes:
        """One layer as the address of an SVG. Stacked on the backdrop, the layers make the whole picture."""
        return f"data:image/svg+xml,{self._vectors.svg(self._layers[depth])}".replace("#", "%23").encode()

    def still(self) -> bytes:
        """The whole picture as a PNG."""
        with course_style():
            self._canvas.draw()
        for artist in chain(*self._layers):
            self.figure.draw_artist(artist)
        pixels = Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        image, file = pixels.quantize(method=Image.Quantize.FASTOCTREE), BytesIO()
        # Averaging with the faintest edges turns the white ground a little grey.
        image.putpalette([255 if channel > 252 else channel for channel in image.getpalette() or []])
        image.save(file, "PNG")
        return file.getvalue()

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
