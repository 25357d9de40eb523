"""The colours, line styles and type sizes of every figure in the course."""

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import matplotlib.style

WIDTH, HEIGHT = 960, 360  # CSS pixels
KEY_HEIGHT = 19
PIXEL_DENSITY = 2
FONT, TEXT_SIZE = "DejaVu Sans", 10.5  # points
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
_CLASS_COLOURS = ("#008F68", "#B07D00", "#C2609A", "#56B4E9", "#6A3D9A", "#8A8A8A", "#882255")

# From low loss to high. Neighbours differ by at least 16 in a channel, or a PNG's palette would merge them.
SURFACE_BANDS = ("#FFFDEE", "#EEEDE6", "#DDDDDC", "#CCCDD2", "#BBBDC7", "#AAADBC", "#999DB1", "#888DA6")

_SETTINGS = {
    "font.family": FONT,
    "font.size": TEXT_SIZE,
    "axes.titlesize": TEXT_SIZE + 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.formatter.useoffset": False,
    "xtick.labelsize": TEXT_SIZE - 0.5,
    "ytick.labelsize": TEXT_SIZE - 0.5,
    "text.color": INK,
    "legend.frameon": False,
    "legend.columnspacing": 1.3,
    "legend.handletextpad": 0.5,
    "legend.borderpad": 0,
}


def class_role(label: int) -> Role:
    return Role(_CLASS_COLOURS[label % 7], ("-", "--", "-.", ":")[label % 4], "s^vPX"[label % 5])


def course_style() -> AbstractContextManager[Any]:
    """The course's matplotlib settings for the length of a `with` block, whatever the learner's own are."""
    return matplotlib.style.context(["default", _SETTINGS])
