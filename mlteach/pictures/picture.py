"""A row of panels over one legend."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise

from mlteach.pictures.marks import Mark
from mlteach.pictures.panel import Panel, recorded
from mlteach.pictures.style import WIDTH

_USUAL_MARGINS = 66  # pixels of each panel that go to its ticks and labels
_NARROWEST = 200  # pixels; a picture grows wider than WIDTH before a panel gets smaller


class Picture:
    """A row of `panels` with the given relative widths, over one legend. On a narrow screen they wrap."""

    def __init__(self, *widths: float) -> None:
        if not 1 <= len(widths) <= 6 or min(widths) <= 0:
            raise ValueError("A picture needs the relative widths of one to six panels, as in Picture(1.5, 1).")
        pixels = (WIDTH - _USUAL_MARGINS * len(widths)) / sum(widths)
        edges = [0, *map(round, accumulate(_USUAL_MARGINS + pixels * width for width in widths))]
        self.panels = [Panel(max(right - left, _NARROWEST)) for left, right in pairwise(edges)]
        self.legend: dict[str, Mark] = {}

    @contextmanager
    def recording(self) -> Iterator[list[list[Mark]]]:
        """Collect what the block draws on each panel."""
        layers: dict[Panel, list[Mark]] = {panel: [] for panel in self.panels}
        before = recorded.set(layers)
        try:
            yield list(layers.values())
        finally:
            recorded.reset(before)

    def fix_legend(self) -> None:
        """Give the legend an entry for each label that is now on the picture."""
        marks = (mark for panel in self.panels for mark in panel.marks)
        self.legend = {mark.label: mark for mark in marks if mark.label and mark.kind != "text"}
