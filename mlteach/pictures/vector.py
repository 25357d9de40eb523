"""Artists as a compact SVG, which a browser paints sooner than it decodes a picture, and sharply at any zoom.

Matplotlib's own SVG backend writes whole figures, to six decimals. This one writes only what explorers draw.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

_UNITS = 4  # whole-number coordinates to one of the figure's pixels
_TO_UNITS = Affine2D().scale(_UNITS)
_FAR = 10**6  # browsers draw in single precision
_LETTERS = {int(Path.MOVETO): "M", int(Path.LINETO): "l", int(Path.CURVE3): "Q", int(Path.CURVE4): "C"}
_CAPS = {"butt": "butt", "round": "round", "projecting": "square"}


def _outline(path: Path, transform: Transform, window: tuple[float, float, float, float] | None = None) -> str:
    """Path data, in which each straight stroke is given by its short step from the point before."""
    simplify = window is not None and path.should_simplify
    cleaned = path.cleaned(transform + _TO_UNITS, remove_nans=True, clip=window, simplify=simplify, curves=True)
    codes, points = np.asarray(cleaned.codes)[:-1], np.clip(cleaned.vertices, -_FAR, _FAR)[:-1].round().astype(int)
    points[1:] -= np.where(codes[1:, None] == Path.LINETO, points[:-1], 0)
    words, last = [], -1
    for code, (x, y) in zip(codes.tolist(), points.tolist(), strict=True):
        if code not in _LETTERS:
            words.append("z")
        else:
            words.append(f"{' ' if code == last != 1 else _LETTERS[code]}{x} {y}")
        last = code
    return "".join(words).replace(" -", "-")


def _colour(red: float, green: float, blue: float, alpha: float) -> str:
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in (red, green, blue, alpha))


class VectorRenderer(RendererBase):
    """Matplotlib reduces text and collections to paths. Images, hatching and clipping to a shape are not drawn."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._figure = figure
        self._clips: dict[str, int] = {}
        self._elements: list[str] = []

    def svg(self, artists: Iterable[Artist]) -> str:
        self._clips, self._elements = {}, []
        for artist in artists:
            artist.draw(self)
        width, height = (round(_UNITS * size) for size in self.get_canvas_width_height())
        clips = "".join(f"<clipPath id='c{number}'><path d='{box}'/></clipPath>" for box, number in self._clips.items())
        return (
            f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 -{height} {width} {height}' fill='none'>"
            f"{clips}<g transform='scale(1 -1)'>{''.join(self._elements)}</g></svg>"
        )

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        width, height = self.get_canvas_width_height()
        window = (-20, -20, _UNITS * width + 20, _UNITS * height + 20) if rgbFace is None else None
        self._elements.append(
            f"<path d='{_outline(path, transform, window)}'{self._look(gc, rgbFace)}{self._clip(gc)}/>"
        )

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """One shape, set on each corner of an unseen line. The line's two ends are not corners, so they are extra."""
        spots = trans.transform(path.vertices)
        line = Path(np.r_[[[0, 0]], spots[np.isfinite(spots).all(axis=1)], [[0, 0]]])
        name = f"m{len(self._elements)}"
        self._elements.append(
            f"<marker id='{name}' overflow='visible' markerUnits='userSpaceOnUse'>"
            f"<path d='{_outline(marker_path, marker_trans)}'{self._look(gc, rgbFace)}/></marker>"
            f"<path d='{_outline(line, Affine2D())}' marker-mid='url(#{name})'{self._clip(gc)}/>"
        )

    def _look(self, gc: GraphicsContextBase, face: Any) -> str:
        look = {}
        if face is not None:
            alpha = gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3]
            look["fill"] = _colour(face[0], face[1], face[2], alpha)
        if gc.get_linewidth():
            point = _UNITS * self.points_to_pixels(1)
            look |= {"stroke": _colour(*gc.get_rgb()), "stroke-width": f"{point * gc.get_linewidth():.1f}"}
            look |= {"stroke-linecap": _CAPS[gc.get_capstyle()], "stroke-linejoin": gc.get_joinstyle()}
            if dashes := gc.get_dashes()[1]:
                look["stroke-dasharray"] = " ".join(f"{point * length:.1f}" for length in np.asarray(dashes))
        return "".join(f" {name}='{value}'" for name, value in look.items())

    def _clip(self, gc: GraphicsContextBase) -> str:
        if (box := gc.get_clip_rectangle()) is None:
            return ""
        outline = "M{0:.0f} {1:.0f}H{2:.0f}V{3:.0f}H{0:.0f}z".format(*_UNITS * box.extents)
        return f" clip-path='url(#c{self._clips.setdefault(outline, len(self._clips))})'"

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._figure.bbox.width, self._figure.bbox.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self._figure.dpi / 72

    def flipy(self) -> bool:
        return False
