"""The still picture, which matplotlib draws."""

from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from mlteach.pictures.marks import Mark
from mlteach.pictures.panel import BOTTOM, KEY_TOP, TOP, Panel
from mlteach.pictures.picture import Picture
from mlteach.pictures.shapes import SWATCH_HEIGHT, SWATCH_WIDTH, dash_pattern, pen_strokes, shapes, swatch
from mlteach.pictures.style import HEIGHT, INK, TEXT_SIZE
from mlteach.pictures.words import for_matplotlib

DENSITY = 2  # of the images' pixels to a CSS pixel
_TICK_LENGTH, _LEGEND_GAP, _LONGEST_SIDE_LABEL = 4, 18, 292


class Sheet:
    """A picture as it now stands, on a figure that is drawn on in CSS pixels, down from its top left corner."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        # Tall enough for a legend with a row for each entry. What is not used is cut off.
        self._height = HEIGHT + SWATCH_HEIGHT * len(picture.legend)
        *self.lefts, self.width = np.cumsum([0, *(panel.width for panel in picture.panels)]).tolist()
        self.figure = Figure(figsize=(self.width / 100, self._height / 100), dpi=100 * DENSITY)
        self._canvas = FigureCanvasAgg(self.figure)
        for panel, left in zip(picture.panels, self.lefts, strict=True):
            self._draw_axes(panel, left)
            self._draw_marks(panel, left)
        self._bottom = HEIGHT + SWATCH_HEIGHT * self._draw_legend()

    def _origin(self, left: float, top: float = 0) -> Affine2D:
        return Affine2D().scale(1, -1).translate(left, self._height - top).scale(DENSITY)

    def _write(self, x: float, y: float, words: str, **look: Any) -> Text:
        look = {"ha": "center", "va": "center"} | look
        return self.figure.text(x, y, for_matplotlib(words), transform=self._origin(0), **look)

    def _write_within(self, left: float, right: float, x: float, y: float, words: str, **look: Any) -> None:
        """Centred on x if there is room, or else moved over, or else made smaller."""
        text = self._write(x, y, words, **look)
        width = text.get_window_extent().width / DENSITY + 4
        if width > right - left:
            text.set_fontsize(float(text.get_fontsize()) * (right - left - 6) / width)
            width = right - left
        text.set_x(np.clip(x, left + width / 2, right - width / 2))

    def _draw_axes(self, panel: Panel, left: float) -> None:
        axes, right, gap = panel.axes, left + panel.width, (np.nan, np.nan)
        middle = left + (axes.left + axes.right) / 2
        keyed = any(each.has_surface for each in self._picture.panels)
        title_y = KEY_TOP - 5 if keyed else TOP - 8
        self._write_within(left, right, middle, title_y, axes.title, va="baseline", size=TEXT_SIZE + 0.5)
        self._write_within(left, right, middle, HEIGHT - 7, axes.x.label, va="baseline")
        side_label = self._write(left + 12, (TOP + BOTTOM) / 2, axes.y.label, rotation=90)
        length = side_label.get_window_extent().height / DENSITY
        side_label.set_fontsize(TEXT_SIZE * _LONGEST_SIDE_LABEL / max(length, _LONGEST_SIDE_LABEL))
        lines: list[tuple[float, float]] = []
        if axes.x.label or axes.xticks:
            lines += [(axes.left, BOTTOM), (axes.right, BOTTOM), gap]
        if axes.y.label or axes.yticks:
            lines += [(axes.left, BOTTOM), (axes.left, TOP), gap]
        for value, words in axes.xticks.items():
            x = axes.pixels(np.array([[value, axes.y.low]]))[0, 0]
            lines += [(x, BOTTOM), (x, BOTTOM + _TICK_LENGTH), gap]
            self._write_within(left, right, left + x, BOTTOM + 8, words, va="top", size=TEXT_SIZE - 1)
        for value, words in axes.yticks.items():
            y = axes.pixels(np.array([[axes.x.low, value]]))[0, 1]
            lines += [(axes.left, y), (axes.left - _TICK_LENGTH, y), gap]
            self._write(left + axes.left - 7, y, words, ha="right", va="center_baseline", size=TEXT_SIZE - 1)
        self.draw(Mark("path", np.reshape(lines, (-1, 2)), INK, width=0.8, alpha=0.75), left)

    def _draw_marks(self, panel: Panel, left: float) -> None:
        window = Bbox([[panel.axes.left, BOTTOM], [panel.axes.right, TOP]])
        for marks in (panel.fixed, panel.scenery, panel.moving):
            for shape in shapes([mark for mark in marks if not mark.follows_pointer], panel.axes):
                self.draw(shape, left, window=window)
        for handle in (mark for mark in panel.marks if mark.follows_pointer):
            self.draw(shapes([handle], panel.axes)[0], left)

    def _draw_legend(self) -> int:
        """In centred rows. Returns how many."""
        marks = list(self._picture.legend.values())
        texts = [self._write(0, 0, label, ha="left", va="baseline") for label in self._picture.legend]
        spans = np.array([text.get_window_extent().width // DENSITY + 7 + SWATCH_WIDTH + _LEGEND_GAP for text in texts])
        rows: list[Any] = []
        for count in range(1, len(texts) + 1):
            rows = np.array_split(np.arange(len(texts)), count)
            if all(spans[row].sum() <= self.width for row in rows):
                break
        for number, row in enumerate(rows):
            left, top = int(self.width - spans[row].sum() + _LEGEND_GAP) // 2, HEIGHT + SWATCH_HEIGHT * number
            for entry in row:
                texts[entry].set_position((left + SWATCH_WIDTH + 5, top + 16))
                self.draw(swatch(marks[entry]), left, top)
                left += int(spans[entry])
        return len(rows)

    def draw(self, shape: Mark, left: float, top: float = 0, window: Bbox | None = None) -> None:
        order = len(self.figure.artists)
        points, starts = pen_strokes(shape.points)
        if len(points) == 0:
            return
        if shape.kind == "text":
            look = {"ha": shape.align, "size": shape.size, "color": shape.colour}
            weight = "bold" if shape.bold else "normal"
            x, y = points[0] + (left, top)
            self._write(x, y, shape.label.replace("$", r"\$"), va="center", weight=weight, zorder=order, **look)
            return
        dashes = [length / shape.width for length in dash_pattern(shape) if shape.width]
        patch = PathPatch(
            Path(points, np.where(starts, Path.MOVETO, Path.LINETO)),
            transform=self._origin(left, top),
            facecolor=to_rgba(shape.colour, shape.alpha) if shape.filled else "none",
            edgecolor=to_rgba(shape.colour, 1 if shape.filled else shape.alpha),
            linewidth=shape.width,
            linestyle=(0, dashes) if dashes else "-",
            capstyle="butt" if dashes else "round",
            joinstyle="round",
            snap=False,
            zorder=order,
        )
        if window is not None and shape.clipped:
            patch.set_clip_box(window.transformed(self._origin(left, top)))
        self.figure.add_artist(patch)

    def image(self) -> Image.Image:
        self._canvas.draw()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())[: DENSITY * self._bottom])


def still(picture: Picture) -> bytes:
    """The picture as it now stands, as a PNG."""
    # The same look, whatever the learner's own matplotlib settings are.
    with matplotlib.style.context(["default", {"font.size": TEXT_SIZE, "text.color": INK}]):
        image = Sheet(picture).image().convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # Averaging with the faintest edges turns the white ground a little grey.
    image.putpalette([255 if channel > 252 else channel for channel in image.getpalette() or []])
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
