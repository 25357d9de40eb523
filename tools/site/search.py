"""Index a built site for Pagefind, with each section as a result of its own."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup
from latex2mathml.converter import convert_to_element

NOT_PROSE = (
    ".headerlink, script, style, div.math, .live-cell, .notebook-only, .live-bar, .live-working, .toctree-wrapper"
)
NEEDED = ("pagefind.js", "pagefind-worker.js", "pagefind-entry.json")


def write_index(site: Path) -> None:
    pages = sorted([*site.glob("notebooks/*.html"), *site.glob("docs/*.html"), site / "site" / "api.html"])
    shutil.rmtree(site / "pagefind", ignore_errors=True)
    with TemporaryDirectory() as folder:
        for number, section in enumerate(section for page in pages for section in _sections(page, site)):
            Path(folder, f"{number}.html").write_text(section, encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "pagefind_bin",
            "--silent",
            "--site",
            folder,
            "--output-path",
            site / "pagefind",
        ]
        subprocess.run(list(map(str, command)), check=True)
    for file in (site / "pagefind").glob("pagefind-*"):  # its ready-made pages, which results.js replaces
        if file.name not in NEEDED:
            file.unlink()


def _sections(page: Path, site: Path) -> Iterator[str]:
    [article] = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").select("article.bd-article")
    for part in article.select(NOT_PROSE):
        part.extract()
    for formula in article.select("span.math"):
        formula.replace_with(unescape("".join(convert_to_element(formula.get_text()[2:-2]).itertext())))
    title = article.select("h1")[0].get_text()
    kind = "lessons" if page.name[0].isdigit() else "reference"
    for section in reversed(article.select("section")):  # the inner ones first, so that none is counted twice
        heading = section.extract().select("h1, h2, h3, h4")[0].extract().get_text()
        address = f"{page.relative_to(site).as_posix()}#{section['id']}"
        yield (
            f'<html lang="en"><meta charset="utf-8"><body data-pagefind-filter="kind:{kind}">'
            f'<h1 data-pagefind-meta="address:{escape(address)}">{escape(heading)}</h1>'
            f'<p data-pagefind-meta="page" data-pagefind-ignore>{escape(title)}</p>'
            f"<p>{escape(section.get_text())}</p></body></html>"
        )
