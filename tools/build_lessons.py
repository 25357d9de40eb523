"""Build executed notebooks from notebooks/source: python -m tools.build_lessons [08 09 ...]"""

import argparse
import hashlib
import re
import sys
from collections import Counter
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from tools.lesson_source import Cell, LessonError, find_sources, notebook_path, read_cells
from tools.outputs import repeatable_outputs
from tools.questions import expand_questions
from tools.slides import slide_metadata, style_metadata

CELL_TIMEOUT_SECONDS = 180
KERNEL_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def lesson_cells(source: Path, *, solved: bool = False) -> list[Cell]:
    return list(expand_questions(read_cells(source), solved=solved))


def assemble(cells: list[Cell]) -> NotebookNode:
    """The notebook before it is run."""
    repeats: Counter[str] = Counter()
    nodes: list[dict[str, object]] = []
    for cell, metadata in zip(cells, slide_metadata(cells), strict=True):
        repeats[cell.text] += 1
        node = {
            "cell_type": cell.cell_type,
            "id": hashlib.sha256(f"{repeats[cell.text]} {cell.text}".encode()).hexdigest()[:12],
            "metadata": metadata | ({"tags": [cell.role]} if cell.role else {}),
            "source": cell.text,
        }
        nodes.append(node | ({"execution_count": None, "outputs": []} if cell.cell_type == "code" else {}))
    notebook: NotebookNode = nbformat.from_dict(
        {"cells": nodes, "metadata": KERNEL_METADATA | style_metadata(), "nbformat": 4, "nbformat_minor": 5}
    )
    return notebook


def execute(cells: list[Cell], folder: Path, timeout: int = CELL_TIMEOUT_SECONDS) -> NotebookNode:
    """The notebook after a run in `folder` with no error and no warning."""
    notebook = assemble(cells)
    encrypted = Config({"KernelManager": {"transport_encryption": "auto"}})  # or every kernel prints a warning
    client = NotebookClient(notebook, timeout=timeout, record_timing=False, config=encrypted)
    with client.setup_kernel(cwd=str(folder)):
        for index, (cell, node) in enumerate(zip(cells, notebook.cells, strict=True)):
            if cell.cell_type != "code":
                continue
            try:
                client.execute_cell(node, index)
            except CellExecutionError as error:
                raise cell.error(TERMINAL_COLOUR.sub("", str(error)).strip()) from None
            except CellTimeoutError:
                raise cell.error(f"this cell was still running after {timeout} s") from None
            except DeadKernelError:
                raise cell.error("the kernel died in this cell") from None
            node.outputs = repeatable_outputs(node.outputs)
            for output in node.outputs:
                if output.output_type == "error" or output.get("name") == "stderr":
                    complaint = output.get("text") or f"{output.ename}: {output.evalue}"
                    raise cell.error(f"this cell shows a warning or an error:\n{complaint}")
    return notebook


def build(source: Path) -> bool:
    """Write the lesson's notebook, and say whether it changed."""
    target = notebook_path(source)
    notebook = execute(lesson_cells(source), target.parent)
    content = f"{nbformat.writes(notebook)}\n".encode()
    changed = not target.exists() or target.read_bytes() != content
    if changed:
        target.write_bytes(content)
    return changed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="lesson numbers, such as 08 (default: all)")
    try:
        sources = find_sources(parser.parse_args().lessons)
    except LessonError as error:
        parser.error(str(error))
    failed = False
    for source in sources:
        try:
            print(f"{notebook_path(source).name}: {'written' if build(source) else 'unchanged'}", flush=True)
        except LessonError as error:
            print(error, file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
