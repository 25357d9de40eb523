"""The Sphinx extension that puts live explorers and exercises into the lessons' pages."""

import html
import json
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from tools.lessons.source import find_sources, notebook_path
from tools.site.cells import exercise_name
from tools.site.decks.markup import has_deck
from tools.site.downloads import ROOT
from tools.site.explorers import is_still, live_outputs
from tools.site.runtime import course_files, versioned_folder

NOT_STARTED = 'To be edited and checked here, this needs JavaScript and a web server. <a href="">Reload the page</a>'


@cache
def exercise_names() -> dict[str, list[str]]:
    """The names of each lesson's exercises."""
    notebooks = {source.stem: nbformat.read(notebook_path(source), as_version=4) for source in find_sources()}
    return {lesson: list(filter(None, map(exercise_name, notebook.cells))) for lesson, notebook in notebooks.items()}


def _exercise_html(name: str, cell: NotebookNode) -> str:
    return (
        f'<div class="live-exercise" data-name="{html.escape(name)}" data-cell="{html.escape(cell.id)}">'
        f'<div class="live-editor"><textarea aria-label="Your Python for the exercise {html.escape(name)}" readonly '
        f'rows="{len(cell.source.splitlines())}" wrap="off" spellcheck="false" autocapitalize="off" autocorrect="off" '
        f'autocomplete="off">{html.escape(cell.source)}</textarea></div><p class="live-status">{NOT_STARTED}</p></div>'
    )


def _html_cell(markup: str, replaced: NotebookNode) -> NotebookNode:
    cell: NotebookNode = nbformat.v4.new_raw_cell(markup, id=f"live-{replaced.id}", metadata={"format": "text/html"})
    return cell


def _make_cells_live(app: Sphinx, docname: str, source: list[str]) -> None:
    if not docname.startswith("notebooks/"):
        return
    for file in course_files():
        app.env.note_dependency(ROOT / file)
    notebook = nbformat.reads(source[0], as_version=4)
    explorers = live_outputs(notebook, ROOT / "notebooks")
    cells = []
    for index, cell in enumerate(notebook.cells):
        if name := exercise_name(cell):
            cells.append(_html_cell(_exercise_html(name, cell), cell))
        elif index in explorers:
            cell.outputs = [output for output in cell.outputs if not is_still(output)]
            cells += [cell, _html_cell(explorers[index], cell)]
        else:
            cells.append(cell)
    notebook.cells = cells
    source[0] = nbformat.writes(notebook)


def _add_lesson_bar(app: Sphinx, doctree: nodes.document) -> None:
    if not app.env.docname.startswith("notebooks/"):
        return
    lesson = Path(app.env.docname).name
    links = f'<a download href="../_sources/notebooks/{lesson}.ipynb">Download the notebook</a>'
    if has_deck(Path(lesson)):
        links = f'<a href="../slides/{lesson}.html">Slides</a>{links}'
    bar = f'<div class="live-bar" id="lesson-bar" data-lesson="{lesson}">{links}</div>'
    title = next(doctree.findall(nodes.title))
    title.parent.insert(title.parent.index(title) + 1, nodes.raw("", bar, format="html"))


def _add_scripts(app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object) -> None:
    live = f"./{context['content_root']}{versioned_folder()}/site/live"
    context["metatags"] = context.get("metatags", "") + (
        f'<script type="importmap">{json.dumps({"imports": {"live/": f"{live}/"}})}</script>'
        f'<link rel="stylesheet" href="{live}/explorers.css"><link rel="stylesheet" href="{live}/exercises.css">'
        f'<script type="application/json" id="course-exercises">{json.dumps(exercise_names())}</script>'
        f'<script type="module" src="{live}/page.js"></script>'
    )


def setup(app: Sphinx) -> ExtensionMetadata:
    app.extensions["sphinx-mathjax-offline"].parallel_read_safe = True  # it only copies files, but does not say so
    app.connect("source-read", _make_cells_live)
    app.connect("doctree-read", _add_lesson_bar)
    app.connect("html-page-context", _add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
