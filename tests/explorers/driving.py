"""Work an explorer's controls as a learner would, and judge what it shows."""

import html
import re
from itertools import combinations, product

import ipywidgets
import pytest
from matplotlib.text import Text


def shown(explorer):
    """The readout, parsed back from its HTML: a float for each number, and the text of anything else."""
    assert not explorer._problem
    pairs = re.findall(r"<span>(.*?) <b>(.*?)</b></span>", explorer._readout.value)
    return {html.unescape(name): _parse(html.unescape(text)) for name, text in pairs}


def _parse(text):
    try:
        return float(text.replace("−", "-").replace("∞", "inf").replace(",", ""))
    except ValueError:
        return text


def picture(explorer):
    """The layers as they were sent to the browser, topmost first."""
    return tuple(bytes(image.value) for image in explorer.children[0].children)


def settings(explorer):
    return dict(explorer._settings)


def move(explorer, **values):
    explorer._jump(lambda: values)
    return explorer


def press(explorer, label):
    explorer._buttons[label].click()
    return settings(explorer)


def extremes(control):
    if isinstance(control, ipywidgets.Dropdown):
        return list(control.options)
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [10**control.min, 10**control.max]
    return [control.min, control.max]


def assert_numbers(explorer, expected):
    """`expected(**settings)` must give every number shown, to the digits shown."""
    wanted = expected(**settings(explorer))
    numbers = shown(explorer)
    assert numbers.keys() == wanted.keys()
    for name, value in wanted.items():
        where = f"{name} at {settings(explorer)}"
        if isinstance(value, str):
            assert numbers[name] == value, where
        else:
            last_digit = 5.1e-3 * abs(value) if abs(value) >= 1e7 else 0.51 if abs(value) >= 1000 else 5.1e-4
            assert numbers[name] == pytest.approx(value, abs=last_digit, rel=0), where


def visible_texts(figure):
    hidden = set()
    for axis in (axis for panel in figure.axes for axis in (panel.xaxis, panel.yaxis)):
        drawn = axis._update_ticks() if axis.axes.axison else []
        hidden |= {tick.label1 for tick in axis.majorTicks + axis.minorTicks if tick not in drawn}
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text() and text not in hidden]


def assert_legible(explorer):
    """No words are cut off by the figure's edge, or run into other words."""
    figure = explorer._picture.figure
    boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in visible_texts(figure)]
    for words, box in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), f"{words!r} is cut off"
    for (words, box), (other_words, other_box) in combinations(boxes, 2):
        assert not box.overlaps(other_box), f"{words!r} runs into {other_words!r} at {settings(explorer)}"


def drive(explorer, expected):
    """Every control to both ends, every corner of them all, and every button."""
    start, first_frame = settings(explorer), picture(explorer)

    def judge():
        assert_numbers(explorer, expected)
        assert_legible(explorer)
        return picture(explorer)

    judge()
    for name, control in explorer._controls.items():
        frames = []
        for end in extremes(control):
            control.value = end
            frames.append(judge())
        assert len(set(frames)) == len(frames), f"{name} does not change the picture"
        assert press(explorer, "Reset") == pytest.approx(start)
        assert picture(explorer) == first_frame
    for corner in product(*map(extremes, explorer._controls.values())):
        move(explorer, **dict(zip(start, corner, strict=True)))
        judge()
        for label in explorer._buttons.keys() - {"Reset"}:
            move(explorer, **dict(zip(start, corner, strict=True)))
            press(explorer, label)
            assert not explorer._problem, f"{label} from {corner}: {explorer._problem}"
    for label in explorer._buttons:
        press(explorer, "Reset")
        press(explorer, label)
        judge()
