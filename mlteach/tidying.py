"""Put each submitted answer back under the ids and tests of the released notebook, so that nbgrader can mark it."""

import ast
import shutil
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat

from mlteach.feedback.source import parse

STUBS = ("return ...  # your answer here", "raise NotImplementedError()", "YOUR ANSWER HERE")


def tidy(assignment: str) -> Iterator[str]:
    """Write tidied/STUDENT/ASSIGNMENT for each student, and say what was done."""
    sheets = sorted(Path("release", assignment).glob("*.ipynb"))
    students = sorted(path for path in Path("submitted").glob("*") if path.is_dir())
    if not (sheets and students):
        raise SystemExit(f"mlteach: this folder needs notebooks in release/{assignment}/, and students in submitted/.")
    for student in students:
        folder, copy = student / assignment, Path("tidied", student.name, assignment)
        shutil.rmtree(copy, ignore_errors=True)
        for sheet in sheets:
            files = sorted(folder.rglob("*.ipynb"))
            files = [file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)]
            named = [file for file in files if sheet.stem.lower() in file.stem.lower() or len(sheets) == 1]
            try:
                if len(versions := {file.read_bytes() for file in named}) != 1:
                    raise ValueError(f"{len(versions) or 'no'} versions of it among {[file.name for file in files]}")
                notebook, notes = _tidied(_read(sheet), _read(named[0]))
                shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("*.ipynb"), dirs_exist_ok=True)
                nbformat.write(notebook, copy / sheet.name)
                notes += [f"took {named[0].relative_to(folder)}"] * (named[0] != folder / sheet.name)
            except Exception as error:  # one submission must not stop the rest
                notes = [f"NEEDS A PERSON: {str(error).splitlines()[0]}"]
            yield f"{student.name}, {sheet.name}: {'; '.join(notes) or 'nothing to mend'}"


def _read(path: Path) -> Any:
    return nbformat.v4.to_notebook(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")))


def _tidied(sheet: Any, handed_in: Any) -> tuple[Any, list[str]]:
    """The student's own cells stay, in their order, since an answer may use them."""
    cells = [cell for cell in handed_in.cells if not _is_test(cell)]
    tests = [cell.source for cell in handed_in.cells if _is_test(cell)]
    mended, notes = {}, []
    for place, task in enumerate(sheet.cells):
        if name := _grading(task).get("solution") and _grading(task).grade_id:
            found = [index for index, cell in enumerate(cells) if _answers(cell, task) and index not in mended]
            written = [index for index in found if not any(stub in cells[index].source for stub in STUBS)]
            index = (written or found or [len(cells)])[-1]
            cells += [task] * (not found)
            if len(written) != 1 or _grading(cells[index]).get("grade_id") != name:
                notes.append(f"{name}: " + (f"took answer {len(written)} of {len(written)}" if written else "blank"))
            its_tests = list(takewhile(_is_test, sheet.cells[place + 1 :]))
            mended[index] = [nbformat.from_dict(task | {"source": cells[index].source}), *its_tests]
    if tests != [cell.source for cell in sheet.cells if _is_test(cell)]:
        notes.append("restored the tests")
    plain = [[getattr(nbformat.v4, f"new_{cell.cell_type}_cell")(cell.source)] for cell in cells]
    sheet.cells = [cell for index, unchanged in enumerate(plain) for cell in mended.get(index, unchanged)]
    return sheet, notes


def _grading(cell: Any) -> Any:
    return cell.get("metadata", {}).get("nbgrader", {})


def _is_test(cell: Any) -> bool:
    return bool(_grading(cell).get("grade") and not _grading(cell).get("solution"))


def _answers(cell: Any, task: Any) -> bool:
    """Does the cell bear the task's id, or define a function or class that the task does?"""
    has_id = _grading(task).grade_id in (cell.get("id"), _grading(cell).get("grade_id"))
    return cell.cell_type == task.cell_type and (has_id or bool(_defined(cell) & _defined(task)))


def _defined(cell: Any) -> set[str]:
    return {node.name for node in parse(cell.source).body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
