"""Search, and the addresses of earlier releases."""

import json
import re
from pathlib import Path
from urllib.parse import quote, urldefrag, urljoin

import pytest

from tests.website.learner import without_python
from tools.site.moved import MOVED

pytestmark = pytest.mark.distribution

RELEASED_PLACES = json.loads(Path(__file__).with_name("released_places.json").read_text(encoding="utf-8"))


def results(open_page, query):
    page = open_page(f"search.html?q={quote(query)}", without_python)
    links = page.locator("#search-results a")
    links.first.wait_for()
    return page, [link.rpartition("/")[2] for link in links.evaluate_all("links => links.map(link => link.href)")]


@pytest.mark.parametrize(
    ("query", "lesson", "among_the_first"),
    [
        ("Jensen", "01", 2),
        ("why squared error", "08", 1),
        ("Poisson gradient", "11", 2),
        ("gaussian", "01", 10),
        ("gaussian", "08", 10),
        ("InfoNCE", "18", 2),
    ],
)
def test_search_finds_the_lesson(open_page, query, lesson, among_the_first):
    _, found = results(open_page, query)
    assert lesson in [address[:2] for address in found[:among_the_first]], found


def test_a_result_opens_at_its_section_and_its_excerpt_is_prose(open_page):
    page, found = results(open_page, "Jensen")
    assert not re.search(r"\\[a-z(\[]", page.locator("#search-results").inner_text())
    page.locator("#search-results a").first.click()
    section = page.locator(f"section#{urldefrag(found[0]).fragment}")
    assert "Jensen" in section.text_content() and section.locator("h1").count() == 0


@pytest.mark.parametrize("page", RELEASED_PLACES)
def test_every_released_section_and_slide_is_there_or_has_a_new_address(site, page):
    def has(address):
        path, name = urldefrag(address)
        html = (site / path).read_text(encoding="utf-8")
        return not name or f'id="{name.removeprefix("/")}"' in html

    here, moved = f"{page}.html", MOVED.get(page, {})
    assert has(here)
    gone = [name for name in RELEASED_PLACES[page].split() if not has(f"{here}#{name}")]
    assert [name for name in gone if name not in moved or not has(urljoin(here, moved[name]))] == []


@pytest.mark.parametrize("page", ["notebooks/13_build_a_likelihood", "slides/16_language_models"])
def test_an_old_address_is_followed(open_page, address, page):
    old, new = next((old, new) for old, new in MOVED[page].items() if not new.startswith("#"))
    opened = open_page(f"{page}.html#{'/' * page.startswith('slides')}{old}", without_python)
    opened.wait_for_url(urljoin(f"{address}{page}.html", new))
