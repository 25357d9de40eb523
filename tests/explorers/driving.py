"""Work an explorer's controls as a learner would, and judge what it shows."""

import json
from itertools import combinations, product

import matplotlib.style
import numpy as np
import pytest

from mlteach.interaction.controls import Choice, Points, Slider
from mlteach.interaction.handles import handles
from mlteach.interaction.readout import format_number
from mlteach.pictures import drawing
from mlteach.pictures.style import TEXT_SIZE
from mlteach.pictures.svg import UNITS

SMALLEST_TYPE = 9  # points


def scene(explorer):
    return getattr(explorer, "scene", explorer)


def shown(explorer):
    """The numbers, rounded to the digits that a learner sees."""
    assert not scene(explorer).message
    return {name: value if isinstance(value, str) else _rounded(value) for name, value in explorer.numbers.items()}


def _rounded(value):
    return float(format_number(value).replace("−", "-").replace("∞", "inf").replace(",", ""))


def panels(explorer):
    return scene(explorer).picture.panels


def marks(panel, **wanted):
    """The panel's recorded marks that have these values, as in `marks(panel, label="data")`."""
    return [mark for mark in panel.marks if all(getattr(mark, name) == value for name, value in wanted.items())]


def inside(panel, x, y):
    """Whether all the points lie within the panel's limits. A gap in a curve does not count."""
    return not any(
        np.any(np.abs(scale.fraction(np.asarray(values)) - 0.5) > 0.5 + 1e-9)
        for scale, values in [(panel.axes.x, x), (panel.axes.y, y)]
    )


def picture(explorer):
    """Every mark, as the browser gets it."""
    frame = scene(explorer).frame()
    return json.dumps([scene(explorer).layout()["panels"], frame["scenery"], frame["marks"]], allow_nan=False)


def move(explorer, **values):
    explorer.set(**values)
    return explorer


def press(explorer, label):
    explorer.press(label)
    return explorer.settings


def drag(explorer, panel, x, y, *, handle=0, index=0):
    """Take a handle of panel number `panel` to the point (x, y) of its data. `index` says which of `Points`."""
    ((across, down),) = UNITS * panels(explorer)[panel].axes.pixels(np.array([[x, y]], dtype=float))
    assert handle < len(handles(panels(explorer)[panel])), "there is no such handle"
    request = {"drag": {"panel": panel, "mark": handle, "index": index, "x": across, "y": down}}
    assert not scene(explorer).answer(request)["message"]
    return explorer.settings


def extremes(control):
    return list(control.options) if isinstance(control, Choice) else [control.low, control.high]


def assert_numbers(explorer, expected):
    """`expected(**settings)` must give every number shown, to the digits shown. It gets `Points` as an array."""
    settings = explorer.settings
    points = {name for name, control in scene(explorer).controls.items() if isinstance(control, Points)}
    wanted = expected(**settings | {name: np.array(settings[name]) for name in points})
    numbers = shown(explorer)
    assert numbers.keys() == wanted.keys()
    for name, value in wanted.items():
        where = f"{name} at {settings}"
        if isinstance(value, str):
            assert numbers[name] == value, where
        else:
            last_digit = 5.1e-3 * abs(value) if abs(value) >= 1e7 else 0.51 if abs(value) >= 1000 else 5.1e-4
            assert numbers[name] == pytest.approx(value, abs=last_digit, rel=0), where


def assert_legible(explorer):
    """No words are tiny, cross the edge of their panel, or run into other words."""
    with matplotlib.style.context(["default", {"font.size": TEXT_SIZE}]):
        sheet = drawing.Sheet(scene(explorer).picture)
    texts = [text for text in sheet.figure.texts if text.get_text()]
    boxes = [(text.get_text(), text.get_window_extent().padded(-2)) for text in texts]
    edges = drawing.DENSITY * np.array([*sheet.lefts, sheet.width])
    for text, (words, box) in zip(texts, boxes, strict=True):
        assert text.get_fontsize() >= SMALLEST_TYPE, f"{words!r} is too long for its panel"
        crossed = edges[[0, -1]] if words in scene(explorer).picture.legend else edges
        assert not np.any((box.x0 < crossed) & (crossed < box.x1)), f"{words!r} is cut off"
        assert box.y1 <= sheet.figure.bbox.height, f"{words!r} is cut off"
    for (words, box), (other_words, other_box) in combinations(boxes, 2):
        assert not box.overlaps(other_box), f"{words!r} runs into {other_words!r} at {explorer.settings}"


def drive(explorer, expected):
    """Every control to both ends, every corner of them all, every button, and every handle across its panel."""
    explorer = scene(explorer)
    controls = {name: each for name, each in explorer.controls.items() if isinstance(each, Slider | Choice)}
    start, first_frame, notes_read = explorer.settings, picture(explorer), []

    def judge():
        assert_numbers(explorer, expected)
        notes = [(note.label, note.points.tolist()) for panel in panels(explorer) for note in marks(panel, kind="text")]
        if notes not in notes_read:
            assert_legible(explorer)
            notes_read.append(notes)
        return picture(explorer)

    def reset():
        assert press(explorer, "Reset") == start
        assert picture(explorer) == first_frame

    judge()
    for name, control in controls.items():
        frames = []
        for end in extremes(control):
            explorer.set(**{name: end})
            frames.append(judge())
        if name == "angle":  # its ends are one direction
            frames[0] = first_frame
        assert len(set(frames)) == len(frames), f"{name} does not change the picture"
        reset()
    for corner in product(*map(extremes, controls.values())):
        settings = dict(zip(controls, corner, strict=True))
        explorer.set(**settings)
        judge()
        for label in explorer.buttons.keys() - {"Reset"}:
            explorer.set(**settings)
            explorer.press(label)
            assert not explorer.message, f"{label} from {corner}: {explorer.message}"
    for label in explorer.buttons:
        reset()
        explorer.press(label)
        judge()
    reset()
    for number, panel in enumerate(panels(explorer)):
        for handle in range(len(handles(panel))):
            frames = set()
            for across, up in (0.02, 0.05), (0.6, 0.45), (0.98, 0.95):
                drag(explorer, number, panel.axes.x.value(across), panel.axes.y.value(up), handle=handle)
                frames.add(judge())
                reset()
            assert len(frames) > 1, f"handle {handle} of panel {number} does not change the picture"
