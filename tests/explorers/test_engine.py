import gc
import weakref
from io import BytesIO

import ipywidgets
import matplotlib
import numpy as np
import pytest
from PIL import Image

import mlteach as ml
from mlteach.interaction import engine, notebook
from mlteach.interaction.controls import Slider
from mlteach.interaction.engine import Explorer
from mlteach.interaction.readout import spell
from mlteach.pictures.picture import Picture
from mlteach.pictures.style import MODEL
from tests.explorers.driving import move, picture, press, settings, shown


def toy(*, buttons=None, scenery=lambda: None):
    """An explorer that fails when its slider is at 0."""
    figure = Picture(1)
    (panel,) = figure.panels
    panel.setup("toy", ("a", -1, 1), ("b", -1, 1))

    def draw(a):
        panel.mark(a, 0, MODEL)
        return {"<1/a>": 1 / a}

    controls = {"a": Slider("a", -1, 1, 0.5), "b": Slider("b", -1, 1, 0.5)}
    return Explorer(figure, draw, controls, alt='A "toy" <ring>', buttons=buttons, scenery=scenery)


def test_the_backdrop_is_sharp_on_white_and_holds_nothing_that_moves():
    explorer = move(toy(), a=0.9)
    backdrop, still = (
        Image.open(BytesIO(png)).convert("RGB") for png in (picture(explorer)[-1], explorer._picture.still())
    )
    assert backdrop.size == (1920, 720)
    assert backdrop.getpixel((0, 0)) == (255, 255, 255)
    assert [np.ptp(np.asarray(image), axis=-1).max() > 100 for image in (backdrop, still)] == [False, True]


def test_a_failure_is_shown_and_raised_and_the_next_move_recovers():
    explorer = toy()
    with pytest.raises(ZeroDivisionError):
        explorer._controls["a"].value = 0
    assert "ZeroDivisionError" in explorer._readout.value
    explorer._controls["a"].value = 0.25
    assert shown(explorer) == {"<1/a>": 4}
    assert picture(explorer) == picture(move(toy(), a=0.25))


def test_in_a_kernel_a_failure_is_only_shown(monkeypatch):
    explorer = toy()
    monkeypatch.setattr(engine.notebook, "in_kernel", lambda: True)
    explorer._controls["a"].value = 0
    assert "ZeroDivisionError" in explorer._readout.value


def test_a_failure_in_a_button_is_raised():
    with pytest.raises(KeyError):
        press(toy(buttons={"Break": lambda: {}["missing"]}), "Break")


def test_a_button_never_passes_off_the_end_of_a_slider_as_the_optimum():
    explorer = toy(buttons={"Best": lambda: {"b": 0.1, "a": 3.0}})
    assert press(explorer, "Best") == {"a": 0.5, "b": 0.5}
    assert "a = 3" in explorer._problem


def test_an_optimum_survives_the_browsers_rounding_but_not_a_real_move():
    explorer = move(toy(), a=0.1234)
    for reported, meant in [(0.12, 0.1234), (0.13, 0.13), (0.12, 0.12)]:
        explorer._controls["a"].value = reported
        assert shown(explorer)["<1/a>"] == pytest.approx(1 / meant, abs=1e-3)


def test_scenery_is_redrawn_only_for_the_controls_that_it_names():
    seen = []
    explorer = toy(scenery=lambda b: seen.append(b))
    seen.clear()
    move(move(explorer, a=0.9), b=0.1)
    assert seen == [0.1]


def test_explorers_share_nothing():
    first, second = ml.explorers.first_look(), ml.explorers.first_look()
    before = picture(second), settings(second), shown(second)
    move(first, w=2)
    assert (picture(second), settings(second), shown(second)) == before
    assert picture(move(second, w=2)) == picture(first)


def test_moves_leave_no_artists_behind():
    explorer = ml.explorers.squared_error()
    count = len(explorer._picture.figure.findobj())
    for sigma in (0.4, 0.9, 1.2):
        move(explorer, sigma=sigma, w=sigma)
    assert len(explorer._picture.figure.findobj()) == count


def test_a_disposed_explorer_frees_its_figure_and_widgets(capsys):
    widgets_before = set(ipywidgets.widgets.widget._instances)
    explorer = toy()
    figure = weakref.ref(explorer._picture.figure)
    explorer._dispose()
    gc.collect()
    assert figure() is None
    assert set(ipywidgets.widgets.widget._instances) == widgets_before
    explorer._ipython_display_()
    assert "closed" in capsys.readouterr().out


def test_the_bundle_has_a_still_whose_text_stays_text():
    explorer = toy()
    bundle = explorer._repr_mimebundle_()
    assert bundle[notebook.WIDGET_VIEW]["model_id"] == explorer.model_id
    assert 'alt="A &quot;toy&quot; &lt;ring&gt;"' in bundle["text/html"]
    assert "<1/a>" not in explorer._readout.value


def test_the_learners_matplotlib_settings_neither_matter_nor_change():
    plain = picture(ml.explorers.squared_error())
    theirs = {"font.size": 30, "font.family": "serif", "axes.facecolor": "black", "axes.grid": True}
    with matplotlib.rc_context(theirs):
        assert picture(ml.explorers.squared_error()) == plain
        assert matplotlib.rcParams["font.size"] == 30


@pytest.mark.parametrize(
    ("value", "text"),
    [(1.23456, "1.235"), (-0.0, "0.000"), (-1e-15, "0.000"), (2e-5, "2.00e−05"), (12345.6, "12,346"), (np.inf, "∞")],
)
def test_spelling_of_numbers(value, text):
    assert spell(value) == text
