"""The colours, line styles and type sizes of every figure in the course."""

from typing import NamedTuple

WIDTH, HEIGHT = 960, 330  # of a row of panels, in CSS pixels
POINT = 100 / 72  # pixels to a point, the unit of line widths, markers and type
TEXT_SIZE = 10.5
INK = "#222222"


class Role(NamedTuple):
    """How one kind of thing is drawn. Dashes and marker repeat what the colour says, for colour-blind readers."""

    colour: str
    dashes: str
    marker: str


TRUTH = Role("#0072B2", "--", "D")
MODEL = Role("#D55E00", "-", "o")
DATA = Role(INK, "-", "o")
BEST = Role(INK, ":", "*")
LOSS = Role("#6A3D9A", "-", "o")
CONTRAST = Role("#008F68", "-.", "s")  # whatever is set against a loss or a model: held-out loss, a rival
THIRD = Role("#B07D00", ":", "^")
GUIDE = Role("#8A8A8A", ":", "o")
PAPER = Role("#FFFFFF", "-", "o")  # the ground of a surface, which stays pale in a dark theme
_CLASS_COLOURS = ("#008F68", "#B07D00", "#C2609A", "#56B4E9", "#6A3D9A", "#8A8A8A", "#882255")

# From low loss to high. Neighbours differ by at least 16 in a channel, or a PNG's palette would merge them.
_SHADES = ("#FFFDEE", "#EEEDE6", "#DDDDDC", "#CCCDD2", "#BBBDC7", "#AAADBC", "#999DB1", "#888DA6")
SURFACE_BANDS = [Role(shade, "-", "o") for shade in _SHADES]


def class_role(label: int) -> Role:
    return Role(_CLASS_COLOURS[label % 7], ("-", "--", "-.", ":")[label % 4], "s^vPX"[label % 5])
