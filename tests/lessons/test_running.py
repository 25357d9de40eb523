"""Run each lesson with its solutions filled in. No kernel is started and no still is drawn, since nbval does both."""

import io
from contextlib import redirect_stdout

import nbformat
import pytest

from tests.lessons.running import run_cell
from tools.lessons.build import lesson_cells
from tools.lessons.notes import read_notes, rehearse
from tools.lessons.outputs import FIT_PROGRESS
from tools.lessons.source import notebook_path


def test_solutions_pass_and_change_nothing_else_and_the_speakers_numbers_hold(lesson_source):
    """One pass, since an explorer's numbers may depend on names that a later cell changes."""
    stored = nbformat.read(notebook_path(lesson_source), as_version=4).cells
    names = {"__name__": "__main__"}
    for cell, untouched in zip(lesson_cells(lesson_source, solved=True), stored, strict=True):
        if cell.cell_type != "code":
            continue
        with redirect_stdout(io.StringIO()) as stdout:
            value = run_cell(cell.text, names, cell.origin)
        printed = FIT_PROGRESS.sub("", stdout.getvalue())
        if cell.role == "exercise":
            assert repr(value).startswith("Correct"), f"{cell.origin}: {value}"
        else:
            assert printed == "".join(output.get("text", "") for output in untouched.outputs), cell.origin
        if cell.role == "explorer" and cell.notes:
            try:
                rehearse(value, read_notes(cell.notes))
            except ValueError as error:
                pytest.fail(f"{cell.notes.origin}: {error}", pytrace=False)
