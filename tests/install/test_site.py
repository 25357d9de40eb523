"""The website, built with and without a repository address, and read in Chromium with no network."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

import mlteach
from tools.lab import CHROMIUM

pytestmark = pytest.mark.distribution

ROOT = Path(__file__).parents[2]
LESSONS = sorted(path.stem for path in (ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))
PAGES = [
    "site/index",
    "site/api",
    *(f"notebooks/{name}" for name in LESSONS),
    *(f"docs/{path.stem}" for path in sorted((ROOT / "docs").glob("*.md"))),
]
PHONE = {"width": 390, "height": 844}


def build(folder, repository):
    command = [sys.executable, "-m", "sphinx", "-M", "html", ROOT, folder, "-c", ROOT / "site", "-W", "-q"]
    subprocess.run(command, env=os.environ | {"MLTEACH_REPOSITORY_URL": repository}, check=True)
    return folder / "html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("site"), repository="")


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser.new_page(viewport=PHONE, offline=True)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_on_a_phone(site, page, name):
    page.goto((site / f"{name}.html").as_uri())
    assert page.locator("article details[open]").count() == 0
    page.evaluate("window.MathJax?.startup.promise")
    page.evaluate("document.querySelectorAll('article details').forEach(block => block.open = true)")
    assert page.locator("article .math:not(:has(mjx-container)), mjx-merror").all_text_contents() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator("article").first.evaluate("node => node.scrollWidth <= node.clientWidth + 1")
    links = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
    local = {Path(url2pathname(urlsplit(link).path)) for link in links if link.startswith("file:")}
    assert local and [path for path in local if not path.exists()] == []


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_keeps_its_stills_and_collapsed_blocks(site, name):
    notebook = (ROOT / "notebooks" / f"{name}.ipynb").read_text(encoding="utf-8")
    html = (site / "notebooks" / f"{name}.html").read_text(encoding="utf-8")
    assert html.count("data:image/") == notebook.count("data:image/") > 0
    assert html.count("</details>") >= notebook.count("</details>")


def test_the_reference_covers_the_public_api(site):
    html = (site / "site" / "api.html").read_text(encoding="utf-8")
    for module in (mlteach, mlteach.datasets, mlteach.explorers):
        for name in module.__all__:
            assert f'{module.__name__}.{name}"' in html


def test_the_menu_opens_on_a_phone(site, page):
    page.goto((site / "notebooks" / f"{LESSONS[0]}.html").as_uri())
    page.locator(".primary-toggle:visible").click()
    page.get_by_role("link", name="API reference").first.click()
    page.wait_for_url("**/api.html")


def test_search_finds_a_lesson(site, page):
    page.goto(f"{(site / 'search.html').as_uri()}?q=likelihood")
    page.locator("#search-results a[href*='notebooks/']").first.wait_for()


def test_the_binder_button_needs_a_repository_address(site, tmp_path):
    lesson = f"notebooks/{LESSONS[0]}"
    assert "logo_binder" not in (site / f"{lesson}.html").read_text(encoding="utf-8")
    configured = build(tmp_path, repository="https://github.com/OWNER/REPOSITORY.git")
    link = f"https://mybinder.org/v2/gh/OWNER/REPOSITORY/HEAD?urlpath=lab/tree/{lesson}.ipynb"
    assert link in (configured / f"{lesson}.html").read_text(encoding="utf-8")
