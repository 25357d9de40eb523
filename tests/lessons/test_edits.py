"""A build never overwrites what someone has changed in a built notebook."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tools.lessons.build import assemble, build
from tools.lessons.edits import protect_edits
from tools.lessons.source import Cell, LessonError


def lesson(*more):
    cells = [Cell("", "markdown", "# Title", place="slide"), Cell("", "code", "1"), Cell("", "code", "1")]
    return assemble(cells + [Cell("", "markdown", text) for text in more])


@pytest.fixture
def saved(tmp_path):
    def saved(edit):
        notebook = lesson()
        edit(notebook.cells)
        nbformat.write(notebook, tmp_path / "01_sample.ipynb")
        return tmp_path / "01_sample.ipynb"

    return saved


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda cells: cells.insert(1, new_markdown_cell("My $x$")), r"added or changed in it:\n  My \$x\$\n"),
        (lambda cells: cells[1].update(source="2"), "added or changed in it:\n  2\n"),
        (lambda cells: cells.append(new_code_cell("1")), "added or changed in it:\n  1\n"),
        (lambda cells: cells[1].metadata.slideshow.update(slide_type="slide"), "given other types"),
        (lambda cells: cells.append(cells.pop(0)), "moved"),
        (lambda cells: cells.pop(), "deleted"),
    ],
)
def test_edited_notebook_is_refused(saved, edit, complaint):
    with pytest.raises(LessonError, match=complaint):
        protect_edits(saved(edit), lesson("New in the source"))


@pytest.mark.parametrize(
    "edit",
    [
        lambda cells: None,
        lambda cells: cells[1].update(execution_count=7, outputs=[new_output("stream", text="run again")]),
        lambda cells: cells[1].metadata.update(scrolled=True),
        lambda cells: cells.append(new_code_cell("")),
        lambda cells: cells.append(new_markdown_cell("New in the source\n")),
    ],
    ids=["untouched", "run", "scrolled", "empty cell", "edit that the source now has"],
)
def test_notebook_with_nothing_to_lose_may_be_replaced(saved, edit):
    protect_edits(saved(edit), lesson("New in the source"))


def test_unreadable_notebook_is_refused(tmp_path):
    (tmp_path / "a.ipynb").write_text("<<<<<<< HEAD")
    with pytest.raises(LessonError, match="cannot be read as a notebook"):
        protect_edits(tmp_path / "a.ipynb", lesson())


def test_build_leaves_an_edited_notebook_as_it_was(saved):
    target = saved(lambda cells: cells.append(new_markdown_cell("Mine")))
    before = target.read_bytes()
    source = target.parent / "source" / "01_sample.py"
    source.parent.mkdir()
    source.write_text("# %%\n1\n")
    with pytest.raises(LessonError, match="(?s)Mine.*source/01_sample.py"):
        build(source)
    assert target.read_bytes() == before
