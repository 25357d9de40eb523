"""A double click in JupyterLab does not give a question away."""

import nbformat
import pytest
from playwright.sync_api import expect

from tools.lessons.build import execute
from tools.lessons.questions import expand_questions
from tools.lessons.source import Cell

PATIENCE_MS = 60_000
CELLS = [
    Cell("", "markdown", "# Title", place="slide"),
    Cell("", "code", "import mlteach as ml"),
    Cell("", "markdown", "A step", place="step"),
    Cell("", "markdown", "With the step", place="same"),
    Cell("", "markdown", "Which?\n\n- [ ] This one\n  Alas.\n- [x] That one\n  Secret.", "predict"),
    Cell("", "code", "ml.explorers.first_look()", "explorer"),
]


@pytest.fixture(scope="module")
def tab(lab, tmp_path_factory):
    path = tmp_path_factory.mktemp("question") / "question.ipynb"
    nbformat.write(execute(list(expand_questions(CELLS)), path.parent), path)
    with lab.open(path) as tab:
        tab.run_all()
        yield tab


def test_double_click_on_an_option_leaves_the_question_showing(tab):
    notebook = tab.page.locator(".jp-Notebook:visible")
    tab.page.locator("summary", has_text="This one").dblclick()
    # An ordinary cell does open, and by then the question would have too.
    tab.page.locator(".jp-RenderedMarkdown p", has_text="With the step").dblclick()
    expect(tab.page.locator(".jp-MarkdownCell .cm-line:visible")).to_have_text(["With the step"], timeout=PATIENCE_MS)
    assert "Which?" in notebook.inner_text()
    assert "Secret" not in notebook.inner_text()
    tab.call("command", "notebook:render-all-markdown")
