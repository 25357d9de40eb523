"""The paths that the view is sent, read back as a browser reads them."""

import re

import numpy as np
import pytest

import mlteach as ml
from mlteach.interaction.frames import layout
from mlteach.pictures.svg import UNITS


def strokes(path):
    """The corners of each stroke. In SVG, a small letter steps from the last point, and the first from the origin."""
    assert re.fullmatch(r"([ml]-?\d+[ -]\d+)*", path)
    found, pen = [], np.zeros(2)
    for letter, across, down in re.findall(r"([ml])(-?\d+) ?(-?\d+)", path):
        pen = pen + (int(across), int(down))
        if letter == "m":
            found.append([])
        found[-1].append(pen)
    return found


def sent(*curves):
    """The strokes of each curve, in the units of axes that run from 0 to 1."""
    picture = ml.Picture(1)
    picture.panels[0].setup("", ("x", 0, 1), ("y", 0, 1))
    for points in curves:
        picture.panels[0].curve(*np.reshape(points, (-1, 2)).T, ml.MODEL)
    (panel,) = layout(picture)["panels"]
    left, top, width, height = panel["box"]
    paths = (strokes(element["d"]) for element in panel["fixed"]["clipped"])
    return [[(np.array(stroke) - (left, top + height)) / (width, -height) for stroke in path] for path in paths]


@pytest.mark.parametrize("seed", range(5))
def test_every_stroke_of_every_mark_lands_on_its_points_with_no_drift(seed):
    rng = np.random.default_rng(seed)
    curves = [[rng.uniform(-1, 2, (rng.integers(1, 300), 2)) for _ in range(count)] for count in (3, 0, 1, 5)]
    gaps = [(np.nan, 0.5), (0.5, np.nan), (np.inf, -np.inf)]
    gapped = [[point for stroke in curve for point in (*stroke, gaps[rng.integers(3)])] for curve in curves]
    for curve, found in zip(curves, sent(*gapped), strict=True):
        for stroke, corners in zip(curve, found, strict=True):
            assert corners == pytest.approx(stroke, abs=1 / UNITS / 400)


def test_a_far_point_is_brought_nearer_in_its_own_direction_and_moves_no_other():
    [[far]], [[near]] = sent([(0.5, 0.5), (1e12, -2e12)]), sent([(0.5, 0.5), (1, 0)])
    assert far[0] == pytest.approx(near[0])
    assert 10 < far[1, 0] < 1000
    assert far[1, 1] / far[1, 0] == pytest.approx(-2, rel=0.05)
