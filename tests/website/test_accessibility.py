"""axe-core on every kind of page."""

import pytest

from tests.website.learner import exercise_on, run, settled
from tools.site.downloads import ROOT

pytestmark = pytest.mark.distribution

SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.slice(0, 4)
        .map(({html, any}) => `${id}: ${html.slice(0, 150)} ${any[0]?.message}`))"""
PAGES = [
    "site/index.html",
    "notebooks/09_variance_estimation.html",
    "notebooks/reference_losses.html",
    "docs/teaching.html",
    "site/api.html",
    "search.html?q=Jensen",
    "slides/08_mean_squared_error.html",
]


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
@pytest.mark.parametrize("path", PAGES)
def test_no_serious_finding(open_page, path, theme, width):
    page = open_page(path, color_scheme=theme, viewport={"width": width, "height": 720})
    page.evaluate("window.MathJax?.startup?.promise")
    if "09" in path:
        settled(page)
        run(exercise_on(page, "nats_gained"))
    if "search" in path:
        page.locator("#search-results a").first.wait_for()
    page.add_script_tag(path=ROOT / "node_modules" / "axe-core" / "axe.min.js")
    assert page.evaluate(SERIOUS_FINDINGS) == []
