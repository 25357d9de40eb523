"""The view on a bare page, with a real mouse and finger. The test carries its requests to the scene."""

import inspect
from importlib.resources import files
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import maximum_filter, minimum_filter

import mlteach as ml
from mlteach.interaction.controls import Points
from mlteach.interaction.scene import Scene
from mlteach.pictures import drawing
from mlteach.pictures.style import HEIGHT, WIDTH
from tests.explorers.driving import extremes, move
from tools.rig.lab import chromium

X, Y = np.arange(8.0), np.array([0, 0, 1, 0, 2, 1, 3, 2])
SOURCE = files("mlteach.interaction")
MOUNT = """([layout, backdrops, frame]) => {
  window.requests = [];
  window.view = mount(document.querySelector("main"), layout, backdrops, (request) => requests.push(request));
  view.show(frame);
  return Promise.all([...document.images].map((image) => image.decode()));
}"""


def named(name):
    return inspect.unwrap(getattr(ml.explorers, name))


def explored(*arguments, **ranges):
    return lambda: inspect.unwrap(ml.explore)(*arguments, **ranges)


SCENES = {name: named(name) for name in ml.explorers.__all__ if name != "network_training"} | {
    "real": explored(lambda x, w, b, s: ml.Normal(w * x + b, s), X, Y, w=(-1, 1), b=(-1, 1), s=(0.1, 2)),
    "counts": explored(lambda x, w: ml.Poisson(np.exp(w * x)), X, Y, w=(-0.2, 0.3)),
    "rows": explored(lambda x, w: ml.Normal(w * x.sum(axis=-1), 1), np.c_[X, Y], Y, w=(0, 0.5)),
}


class Host:
    def __init__(self, page, scene, style=""):
        self.page, self.scene = page, scene
        page.set_content("<meta name='viewport' content='width=device-width'><main></main>")
        page.add_style_tag(content=f"body {{margin: 0; height: 3000px}} {(SOURCE / 'view.css').read_text()} {style}")
        page.add_script_tag(content=(SOURCE / "view.js").read_text().replace("export ", "") + "; window.mount = mount")
        page.evaluate(MOUNT, [scene.layout(), drawing.backdrops(scene.picture), scene.frame()])

    def answer(self):
        for request in self.page.evaluate("requests.splice(0)"):
            self.page.evaluate("frame => view.show(frame)", self.scene.answer(request))

    def on_screen(self, number, x, y):
        panel, box = self.scene.picture.panels[number], self.page.locator(".mlteach-panel").nth(number).bounding_box()
        return panel.axes.pixels(np.array([[x, y]]))[0] * box["width"] / panel.width + (box["x"], box["y"])

    def handle(self, number):
        box = self.page.locator(".mlteach-handle > circle").nth(number).bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def mouse_drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def finger_drag(self, start, end):
        screen = self.page.context.new_cdp_session(self.page)
        for step, (x, y) in enumerate(np.linspace(start, end, 8)):
            touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def desktop(browser):
    with browser.new_page(viewport={"width": WIDTH, "height": 400}, device_scale_factor=drawing.DENSITY) as page:
        yield page


@pytest.fixture
def phone(browser):
    with browser.new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as page:
        yield page


def unmatched(painted, still):
    """How many pixels of either picture have no like colour nearby in the other."""
    one, other = (Image.open(BytesIO(png)).convert("RGB").reduce(drawing.DENSITY) for png in (painted, still))
    one, other = np.asarray(one, dtype=int)[:HEIGHT], np.asarray(other, dtype=int)[:HEIGHT]
    near = (9, 9, 1)
    return sum(
        np.sum(((a < minimum_filter(b, near) - 70) | (a > maximum_filter(b, near) + 70)).any(axis=-1))
        for a, b in ((one, other), (other, one))
    )


@pytest.mark.parametrize("name", SCENES)
def test_the_view_matches_the_still(desktop, name):
    scene = SCENES[name]()
    Host(desktop, scene, ".mlteach-handle > circle {display: none}")
    controls = {key: each for key, each in scene.controls.items() if not isinstance(each, Points)}
    for settings in {}, {key: extremes(control)[-1] for key, control in controls.items()}:
        desktop.evaluate("frame => view.show(frame)", scene.answer({"set": settings}))
        assert unmatched(desktop.screenshot(), drawing.still(scene.picture)) < 30, settings


def test_the_comparison_notices_a_small_move(desktop):
    scene = Host(desktop, named("first_look")()).scene
    assert unmatched(desktop.screenshot(), drawing.still(move(scene, b=-0.2).picture)) > 100


@pytest.mark.parametrize("style", ["", "main {transform: scale(0.6) translate(40px, 30px)}", "main {zoom: 0.8}"])
def test_a_press_anywhere_on_a_surface_takes_the_ring_there_at_any_scale(desktop, style):
    host = Host(desktop, named("first_look")(), style)
    desktop.mouse.click(*host.on_screen(2, 2, -1))
    host.answer()
    assert host.scene.settings == pytest.approx({"w": 2, "b": -1}, abs=0.04)
    np.testing.assert_allclose(host.handle(0), host.on_screen(1, *host.scene.settings.values()), atol=1)


def test_the_ring_keeps_up_with_the_pointer_before_any_answer_and_stays_on_its_surface(desktop):
    host = Host(desktop, named("first_look")())
    host.mouse_drag(host.handle(0), host.on_screen(1, 1.5, 1))
    np.testing.assert_allclose(host.handle(0), host.on_screen(1, 1.5, 1), atol=1)
    desktop.evaluate("frame => view.show(frame)", host.scene.answer(desktop.evaluate("requests.shift()")))
    np.testing.assert_allclose(host.handle(0), host.on_screen(1, 1.5, 1), atol=1)
    host.mouse_drag(host.handle(0), host.on_screen(1, 4, 1))
    np.testing.assert_allclose(host.handle(0), host.on_screen(1, 2.5, 1), atol=1)


def points_and_a_rule():
    picture = ml.Picture(1, 1, 1)
    for panel in picture.panels:
        panel.setup("", ("x", 0, 10), ("y", 0, 10))

    def draw(data, cut):
        picture.panels[0].points(*data.T, moves="data")
        picture.panels[0].rule(ml.DATA, x=cut, moves="cut")
        return {}

    return Scene(picture, draw, {"data": Points([2, 3], [5, 5]), "cut": ml.Slider("cut", 0, 10, 8)}, alt="Two points")


def test_a_finger_takes_the_nearest_point_or_a_rule_anywhere_along_it_and_the_page_stays_still(phone):
    host = Host(phone, points_and_a_rule())
    off_centre = np.array([-5, 19])
    host.finger_drag(host.on_screen(0, 3, 5) + off_centre, host.on_screen(0, 4, 9) + off_centre)
    host.finger_drag(host.on_screen(0, 8, 1), host.on_screen(0, 6, 7))
    host.answer()
    np.testing.assert_allclose(host.scene.settings["data"], [[2, 5], [4, 9]], atol=0.05)
    assert host.scene.settings["cut"] == 6
    assert phone.evaluate("scrollY") == 0


def test_on_a_phone_the_panels_stack_and_a_touch_elsewhere_scrolls(phone):
    host = Host(phone, points_and_a_rule())
    boxes = [panel.bounding_box() for panel in phone.locator(".mlteach-panel").all()]
    assert [round(box["y"]) for box in boxes] == [0, HEIGHT, 2 * HEIGHT]
    host.finger_drag(host.on_screen(0, 5.5, 1), host.on_screen(0, 5.5, 9))
    phone.wait_for_function("scrollY > 50")
    assert phone.evaluate("requests") == []
    assert phone.get_by_role("img", name="Two points").is_visible()
