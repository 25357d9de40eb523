"""What Chromium paints from an explorer's layers is what matplotlib draws."""

from base64 import b64encode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import maximum_filter, minimum_filter

import mlteach as ml
from tests.explorers.driving import extremes, move, picture

X, Y = np.arange(8.0), np.array([0, 0, 1, 0, 2, 1, 3, 2])
EXPLORERS = {name: getattr(ml.explorers, name) for name in ml.explorers.__all__ if name != "network_training"} | {
    "real": lambda: ml.explore(lambda x, w, b, s: ml.Normal(w * x + b, s), X, Y, w=(-1, 1), b=(-1, 1), s=(0.1, 2)),
    "counts": lambda: ml.explore(lambda x, w: ml.Poisson(np.exp(w * x)), X, Y, w=(-0.2, 0.3)),
    "rows": lambda: ml.explore(lambda x, w: ml.Normal(w * x.sum(axis=-1), 1), np.c_[X, Y], Y, w=(0, 0.5)),
}


def unmatched(first, second):
    """How many pixels of either picture have no like colour nearby in the other, where dashes may start elsewhere."""
    one, other = (np.asarray(Image.open(BytesIO(png)).convert("RGB").reduce(2), dtype=int) for png in (first, second))
    near = (9, 9, 1)
    return sum(
        np.sum(((a < minimum_filter(b, near) - 70) | (a > maximum_filter(b, near) + 70)).any(axis=-1))
        for a, b in ((one, other), (other, one))
    )


def painted(page, explorer):
    marks, scenery, backdrop = picture(explorer)
    sources = [f"data:image/png;base64,{b64encode(backdrop).decode()}", scenery.decode(), marks.decode()]
    show = "sources => Promise.all([...document.images].map((image, i) => (image.src = sources[i], image.decode())))"
    page.evaluate(show, sources)
    return page.screenshot()


@pytest.fixture(scope="module")
def page(lab):
    with lab.browser.new_page() as page:
        page.set_viewport_size({"width": 1920, "height": 720})
        page.set_content("<style>img {position: fixed; inset: 0; width: 100%; height: 100%}</style><img><img><img>")
        yield page


@pytest.mark.parametrize("name", EXPLORERS)
def test_the_stacked_layers_match_the_still(page, name):
    explorer = EXPLORERS[name]()
    corners = [{key: extremes(control)[end] for key, control in explorer._controls.items()} for end in (0, -1)]
    for settings in [{}, *corners]:
        move(explorer, **settings)
        assert unmatched(painted(page, explorer), explorer._picture.still()) < 30, settings


def test_the_comparison_notices_a_small_move(page):
    explorer = ml.explorers.first_look()
    before = painted(page, explorer)
    assert unmatched(before, move(explorer, b=-0.2)._picture.still()) > 100
