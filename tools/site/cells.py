"""What the website needs to know about a lesson's cells."""

from nbformat import NotebookNode

from mlteach.feedback.source import final_check


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def exercise_name(cell: NotebookNode) -> str | None:
    check = final_check(cell.source) if has_tag(cell, "exercise") else None
    return check.name if check else None


def needs_notebook(cell: NotebookNode) -> bool:
    """Whether the cell compares with a library that the website's Python lacks."""
    return has_tag(cell, "notebook-only")
