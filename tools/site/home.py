"""The home page's explorer, routes and cards. Lesson 00's map and routes are their one source."""

import json
import re
from html import escape
from pathlib import Path

import nbformat

from mlteach.pictures.drawing import DENSITY
from mlteach.pictures.svg import UNITS
from tools.lessons.source import NOTEBOOKS, SOURCES, find_sources, notebook_path, read_cells
from tools.site.decks.markup import inline_html
from tools.site.explorers import RECORD, live_outputs, still_image

MAP_ROW = re.compile(r"^\|(?P<part>[^|]*)\| \[(?P<title>.+?)\]\((?P<lesson>\d\w+)\.ipynb\) \|(?P<question>.+)\|$", re.M)
THUMBNAIL_SIZE = 320, 240


def filled_in(page: str) -> str:
    start = find_sources()[0]
    prose = "\n".join(cell.text for cell in read_cells(start))
    [explorer] = live_outputs(nbformat.read(notebook_path(start), as_version=4), NOTEBOOKS).values()
    routes = re.findall(r"^## Routes\n(.*?)^## ", prose, re.M | re.DOTALL)[0].replace("](", "](../notebooks/")
    parts = {"explorer": explorer, "routes": routes, "lessons": _cards(prose)}
    return re.sub(r"\{\{ (\w+) \}\}", lambda match: parts[match[1]], page)


def _cards(prose: str) -> str:
    parts: dict[str, str] = {}
    part = ""
    for row in MAP_ROW.finditer(prose):
        part, lesson = row["part"].strip(" *") or part, row["lesson"]
        minutes = re.findall(r"We estimate (\d+) minutes", (SOURCES / f"{lesson}.py").read_text(encoding="utf-8"))[0]
        parts[part] = parts.get(part, "") + (
            f'<a class="lesson-card" href="../notebooks/{lesson}.html">'
            f'<img src="../thumbnails/{lesson}.webp" alt="" loading="lazy" class="dark-light">'
            f"<strong>{escape(row['title'])}</strong><span>{inline_html(row['question'])}</span>"
            f'<span class="lesson-time">{minutes} min to read</span></a>'
        )
    return "\n\n".join(f'### {part}\n\n<div class="lesson-cards">{cards}</div>' for part, cards in parts.items())


def write_thumbnails(site: Path) -> None:
    """The plot of the first panel of each built lesson's first explorer, without its words."""
    (site / "thumbnails").mkdir(exist_ok=True)
    for page in (site / "notebooks").glob("[0-9]*.html"):
        html = page.read_text(encoding="utf-8")
        left, top, width, height = json.loads(RECORD.findall(html)[0])["layout"]["panels"][0]["box"]
        box = [round(DENSITY * edge / UNITS) for edge in (left, top, left + width, top + height)]
        picture = still_image(html).crop((box[0] + DENSITY, box[1], box[2], box[3] - DENSITY))
        picture.thumbnail(THUMBNAIL_SIZE)
        picture.save(site / "thumbnails" / f"{page.stem}.webp")
