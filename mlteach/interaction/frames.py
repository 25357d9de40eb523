"""A picture as the plain data that view.js shows. Lengths are in the whole-number units of `pictures.svg`."""

from collections.abc import Mapping
from copy import copy
from itertools import takewhile
from operator import attrgetter
from typing import Any

from mlteach.interaction import handles
from mlteach.interaction.controls import Control
from mlteach.pictures.marks import Mark
from mlteach.pictures.panel import BOTTOM, KEY_TOP, TOP, Panel
from mlteach.pictures.picture import Picture
from mlteach.pictures.scales import Scale
from mlteach.pictures.shapes import SWATCH_HEIGHT, SWATCH_WIDTH, shapes, swatch
from mlteach.pictures.svg import elements, in_units
from mlteach.pictures.words import for_view


def _layer(marks: list[Mark], panel: Panel) -> dict[str, Any]:
    placed = shapes([mark for mark in marks if not mark.follows_pointer], panel.axes)
    return {
        "clipped": elements([shape for shape in placed if shape.clipped]),
        "unclipped": elements([shape for shape in placed if not shape.clipped]),
    }


def _axis(scale: Scale, ticks: Mapping[float, str]) -> dict[str, Any]:
    places = [{"at": float(scale.fraction(value)), "words": for_view(words)} for value, words in ticks.items()]
    return {"label": for_view(scale.label), "ticks": sorted(places, key=lambda tick: tick["at"])}


def _panel(panel: Panel, earlier: list[Panel]) -> dict[str, Any]:
    axes, up = panel.axes, panel.axes.y
    # Wrapped onto a new row, a panel that shares its neighbour's y axis needs that axis's label.
    sharing = takewhile(lambda y: (y.low, y.high) == (up.low, up.high), (each.axes.y for each in reversed(earlier)))
    shared = "" if up.label else next((y.label for y in sharing if y.label), "")
    return {
        "box": in_units([axes.left, TOP, axes.right - axes.left, BOTTOM - TOP]),
        "title": for_view(axes.title),
        "x": _axis(axes.x, axes.xticks),
        "y": _axis(up, axes.yticks),
        "sharedLabel": for_view(shared),
        "key": in_units(TOP - KEY_TOP) * panel.has_surface,
        "fixed": _layer(panel.fixed, panel),
    }


def _legend_entry(mark: Mark, panels: list[Panel]) -> dict[str, Any]:
    """A dark theme colours a mark differently on paper, so the entry says on which grounds its like are found."""
    look = attrgetter("kind", "colour", "marker", "filled")
    grounds = {panel.on_paper for panel in panels if look(mark) in map(look, panel.marks)}
    return {"label": for_view(mark.label), "swatch": elements([swatch(mark)]), "onPaper": sorted(grounds or {False})}


def layout(picture: Picture) -> dict[str, Any]:
    return {
        "panels": [_panel(panel, picture.panels[:number]) for number, panel in enumerate(picture.panels)],
        "legend": [_legend_entry(mark, picture.panels) for mark in picture.legend.values()],
        "swatchSize": in_units([SWATCH_WIDTH, SWATCH_HEIGHT]),
        "unitsToPixel": in_units(1),
    }


class Frames:
    """Keeps a picture's changing marks together with their description for the view."""

    def __init__(self, picture: Picture, controls: Mapping[str, Control]) -> None:
        self._panels, self._controls = picture.panels, controls
        self._scenery_marks: list[list[Mark]] = [[] for _ in self._panels]
        self._scenery = [_layer([], panel) for panel in self._panels]
        self._scenery_sent: list[Any] = []
        self._moving: list[Any] = []

    def replace(self, scenery: list[list[Mark]], moving: list[list[Mark]]) -> None:
        """Put new marks on the panels. If any cannot be shown, nothing changes."""
        drafts = [copy(panel) for panel in self._panels]
        for number, draft in enumerate(drafts):
            draft.scenery, draft.moving = scenery[number], moving[number]
        described = [
            {
                **_layer(draft.moving, draft),
                "handles": [handles.describe(mark, draft, self._controls) for mark in handles.handles(draft)],
                "paper": draft.on_paper,
            }
            for draft in drafts
        ]
        self._scenery = [
            layer if draft.scenery == before else _layer(draft.scenery, draft)
            for draft, before, layer in zip(drafts, self._scenery_marks, self._scenery, strict=True)
        ]
        self._scenery_marks, self._moving = scenery, described
        for panel, draft in zip(self._panels, drafts, strict=True):
            panel.scenery, panel.moving = draft.scenery, draft.moving

    def marks(self, *, whole: bool) -> dict[str, Any]:
        marks = {"marks": self._moving}
        if whole or self._scenery != self._scenery_sent:
            marks["scenery"] = self._scenery
        if not whole:
            self._scenery_sent = self._scenery
        return marks
