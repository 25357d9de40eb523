"""In a real kernel, an explorer says when something that its cell read has changed, and only then."""

import ipywidgets
import pytest

SETUP = """\
import numpy as np
import pandas as pd

import mlteach as ml

sigma = 1.5
settings = {"shift": 0}
rng = np.random.default_rng(0)
x, y = rng.normal(size=(2, 30))
table = pd.DataFrame({"x": x, "y": y, "word": "a"})

def mean(x, w):
    return w * x + settings["shift"]

def line(x, w):
    return ml.Normal(mean(x, w), sigma)

class Own(ml.Normal):
    def log_prob(self, y):
        return super().log_prob(y)
"""
EXPLORE = "ml.explore(line, x, y, w=(0, 2))"
# Colab has version 7.
WIDGETS = "Widget.widgets" if ipywidgets.__version__.startswith("7") else "widgets.widget._instances"
EXPLORERS = f"[each for each in __import__('ipywidgets').{WIDGETS}.values() if isinstance(each, ml.Explorer)]"


@pytest.fixture(scope="module")
def kernel(running):
    return running


def states(kernel):
    """Each open explorer's notice, its message, and whether it shows numbers."""
    return kernel.value(f"[(each.children[0].notice, each.scene.message, bool(each.numbers)) for each in {EXPLORERS}]")


def state(kernel):
    [only] = states(kernel)
    return only


def drag(kernel, w):
    """Move the slider as the browser would, and give the numbers."""
    request = f"{{'id': view.frame['id'] + 1, 'set': {{'w': {w}}}}}"
    kernel.run("drag", f"view = {EXPLORERS}[0].children[0]\nview.requests = [{request}]")
    return kernel.value(f"{EXPLORERS}[0].numbers")


def start(kernel, explore=EXPLORE):
    kernel.run("setup", SETUP)
    kernel.run("explore", explore)


FINE = ("", "", True)


@pytest.mark.parametrize(
    ("explore", "change", "words"),
    [
        (EXPLORE, SETUP.replace("ml.Normal(mean", "ml.StudentT(4, mean"), "line has"),
        (EXPLORE, "x, y = y, x", "x and y have"),
        (EXPLORE, "del y", "y has"),
        (f"%%time\ndisplay({EXPLORE})", "y = y + 1", "y has"),
        (f"def show():\n    display({EXPLORE})\nshow()", "y = y + 1", "y has"),
        ("half = y / 2\nml.explore(line, x, half, w=(0, 2))", "y[0] = 100", "y has"),
        ("ml.explore(line, table.x + 0, table.y + 0, w=(0, 2))", "table.loc[0, 'y'] = 9", "table has"),
        ("ml.explore(line, x, rng.normal(x), w=(0, 2))", "rng = np.random.default_rng(1)", "rng has"),
    ],
)
def test_an_explorer_that_holds_the_earlier_values_says_so_and_goes_on_showing_them(kernel, explore, change, words):
    start(kernel, explore)
    before = drag(kernel, 0.5)
    drag(kernel, 1.5)
    assert state(kernel) == FINE
    kernel.run("change", change)
    notice, message, _ = state(kernel)
    assert f"was made, {words} changed" in notice and not message
    assert drag(kernel, 0.5) == before
    kernel.run("setup", SETUP)
    assert state(kernel) == FINE


@pytest.mark.parametrize(
    ("explore", "change", "words"),
    [
        (EXPLORE, "sigma = 3", "sigma has"),
        (EXPLORE, "def mean(x, w):\n    return w", "mean has"),
        (EXPLORE, "alias = settings\nalias['shift'] = 1", "settings has"),
        ("ml.explore(lambda x, w: Own(w * x, 1), x, y, w=(0, 2))", "Own = ml.Laplace", "Own has"),
        ("own = 2\nml.explore(lambda x, w: ml.Normal(w, own), x, y, w=(0, 2))", "own = 3", "own has"),
        ("own = [2]\nml.explore(lambda x, w, s=own: ml.Normal(w, s[0]), x, y, w=(0, 2))", "own[0] = 3", "uses has"),
    ],
)
def test_an_explorer_that_would_mix_old_and_new_shows_no_numbers_until_it_is_run_again(kernel, explore, change, words):
    start(kernel, explore)
    drag(kernel, 1.5)
    kernel.run("change", change)
    notice, message, has_numbers = state(kernel)
    assert f"{words} changed" in message and not notice and not has_numbers
    assert drag(kernel, 0.5) == {}
    kernel.run("explore", explore)
    assert state(kernel) == FINE


@pytest.mark.parametrize("explore", [EXPLORE, "ml.explore(line, x[::3], y[::3], w=(0, 2))"])
def test_data_changed_in_place_never_reach_the_numbers(kernel, explore):
    start(kernel, explore)
    before = drag(kernel, 0.5)
    kernel.run("change", "y[0] = 100")
    assert "y has changed" in "".join(state(kernel)[:2])
    assert drag(kernel, 0.5) in (before, {})


@pytest.mark.parametrize(
    ("explore", "other"),
    [
        (EXPLORE, f"# a remark\n\n{SETUP}"),
        (EXPLORE, "z = y * 2\nw = 3\nml.fit(line, x, y, {'w': 0})"),
        ("ml.explore(lambda x, w: Own(w * x, 1), table.x, table['y'], w=(0, 2))", SETUP),
        ("ml.explore(line, table.x, table.y, w=(0, 2))", "table.describe()\ntable.groupby('word').mean()"),
        ("ml.explore(line, x, rng.normal(x), w=(0, 2))", "rng.normal(size=5)"),
        ("a, b = x + 1, y + 1\nml.explore(line, a, b, w=(0, 2))", "a, b = 'another', 'section'"),
        (f"shown = {EXPLORE}\ny = y + 1\nshown", "shown.set(w=0.3)"),
        (f"%pwd\n{EXPLORE}", "1 + 1"),
    ],
)
def test_equal_values_and_unrelated_cells_change_nothing(kernel, explore, other):
    start(kernel, explore)
    kernel.run("other", other)
    assert state(kernel) == FINE


def test_a_slow_check_waits_for_a_cell_that_names_a_variable_or_for_a_move(kernel):
    start(kernel)
    kernel.run("alias", "alias = settings\nimport mlteach.interaction.widget as widget\nwidget._SLOW_CHECK = -1")
    try:
        kernel.run("change", "y = y + 1")
        assert "y has changed" in state(kernel)[0]
        kernel.run("change", "alias['shift'] = 1")
        assert drag(kernel, 0.5) == {}
    finally:
        kernel.run("alias", "widget._SLOW_CHECK = 0.1")
