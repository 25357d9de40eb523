"""Tell whether someone has edited a built notebook, so that the next build does not overwrite their work."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.lessons.source import LessonError


def cell_ids(texts: Iterable[str]) -> list[str]:
    """An id for each cell that follows from its text, and so survives the insertion of other cells."""
    repeats: Counter[str] = Counter()
    ids = []
    for text in texts:
        repeats[text] += 1
        ids.append(_digest(f"{repeats[text]} {text}"))
    return ids


def fingerprint(cells: list[NotebookNode]) -> str:
    """A digest of what a person can edit. Running and saving a notebook leave it the same."""
    editable = [
        (cell.cell_type, cell.source, cell.metadata.get("slideshow", {}).get("slide_type"))
        for cell in cells
        if cell.source.strip()  # Shift+Enter on the last cell adds an empty one
    ]
    return _digest(json.dumps(editable))


def protect_edits(target: Path, replacement: NotebookNode) -> None:
    """Raise LessonError if writing `replacement` over `target` would lose an edit."""
    if not target.exists():
        return
    cure = (
        f"Make the same change in source/{target.stem}.py, or give the notebook another name to keep it as your own.\n"
        "To discard the change, delete the notebook. Then build again."
    )
    try:
        existing = nbformat.read(target, as_version=4)
    except ValueError:
        raise LessonError(f"{target} cannot be read as a notebook, so it was left alone.\n{cure}") from None

    found, built = fingerprint(existing.cells), existing.metadata.get("mlteach", {}).get("fingerprint")
    if found in (built, fingerprint(replacement.cells)):
        return
    ids = cell_ids(cell.source for cell in existing.cells)
    changed = _texts(cell for cell, built_id in zip(existing.cells, ids, strict=True) if cell.get("id") != built_id)
    if lost := changed & (_texts(existing.cells) - _texts(replacement.cells)):
        listing = "".join(f"  {' '.join(text.split())[:80]}\n" for text in lost)
        raise LessonError(f"{target} was left alone. These cells were added or changed in it:\n{listing}{cure}")
    if built and not changed:
        raise LessonError(f"{target} was left alone. Its cells were moved, deleted or given other types.\n{cure}")


def _texts(cells: Iterable[NotebookNode]) -> Counter[str]:
    return Counter(cell.source.strip() for cell in cells if cell.source.strip())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
