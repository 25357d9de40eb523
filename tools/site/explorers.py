"""The HTML that stands for a notebook's explorers, which site/live/explorers.js brings to life."""

import hashlib
import html
import json
import os
import re
import subprocess
import sys
from base64 import b64decode
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from nbformat import NotebookNode
from PIL import Image

from tools.lessons.source import NOTEBOOKS
from tools.site.cells import is_still, stands_alone
from tools.site.course import Course
from tools.site.data_files import files_named_in
from tools.site.downloads import CACHE, ROOT
from tools.site.runtime import browser_files, course_files

RECORDER = [Path(__file__).with_name(name) for name in ("recording.py", "storing.py")]
IMAGE = re.compile(r"<img\b[^>]*>")
RECORD = re.compile(r'<script type="application/json">(.*?)</script>')
MOST_DIFFERING_PIXELS = 30  # for rounding on another machine; one data point covers about 120
NOT_STARTED = 'A still picture. To move, it needs JavaScript and a web server. <a href="">Reload the page</a>'


def still_image(html: str) -> Image.Image:
    """The first still in some HTML."""
    return Image.open(BytesIO(b64decode(re.findall(r'src="data:image/png;base64,([^"]*)"', html)[0]))).convert("RGB")


@cache  # an explorer is in its lesson's page, its deck, a lecture and a page of its own
def _look_alike(first: str, second: str) -> bool:
    one, other = (np.asarray(still_image(html), dtype=int) for html in (first, second))
    return one.shape == other.shape and (abs(one - other).max(axis=2) > 100).sum() <= MOST_DIFFERING_PIXELS


def lesson_outputs(notebook: NotebookNode, course: Course) -> dict[int, str]:
    """As `live_outputs`. An explorer takes its arrays along, so none may have them from a file that is not listed."""
    return live_outputs(notebook, NOTEBOOKS, withhold_variables=bool(files_named_in(notebook) - set(course.files)))


def live_outputs(notebook: NotebookNode, folder: Path, withhold_variables: bool = False) -> dict[int, str]:
    """For each cell of an executed notebook that shows explorers, the HTML that replaces their stills."""
    stills = {
        index: images
        for index, cell in enumerate(notebook.cells)
        if (images := [IMAGE.findall(out.data["text/html"])[0] for out in cell.get("outputs", []) if is_still(out)])
    }
    records = _records(_cells_to_run(notebook, list(stills)), stills, folder) if stills else {}
    outputs = {}
    for index, images in stills.items():
        found = records[str(index)]
        if len(found) != len(images):
            found = [{"reason": "its cell showed something else when the site was built"}] * len(images)
        if withhold_variables and not stands_alone(notebook.cells[index].source):
            found = [{"reason": "it may use a file that is not published"}] * len(images)
        start = notebook.cells[index].source.splitlines()[0]
        for record, image in zip(found, images, strict=True):
            if "reason" not in record and not _look_alike(record.pop("still"), image):
                record["reason"] = "a second run drew another picture, perhaps from random numbers with no seed"
            if "reason" not in record and (embedded := record.pop("embedded")):
                print(f"The explorer of the cell `{start}` publishes: {'; '.join(embedded)}.", file=sys.stderr)
            if "reason" in record:
                print(f"The explorer of the cell `{start}` stays a still: {record['reason']}.", file=sys.stderr)
            if "cure" in record:
                print(record["cure"], file=sys.stderr)
        outputs[index] = "".join(map(_html, images, found))
    return outputs


def _html(image: str, record: dict[str, Any]) -> str:
    if "reason" in record:
        status, data = f"A still picture, because {html.escape(record['reason'])}. Run the notebook to move it.", ""
    else:
        escaped = json.dumps(record, separators=(",", ":")).replace("<", "\\u003c")
        status, data = NOT_STARTED, f'<script type="application/json">{escaped}</script>'
    return (
        '<div class="live-explorer tex2jax_ignore mathjax_ignore" data-state="still">'
        f'<div class="live-still">{image}</div><p class="live-status" role="status">{status}</p>{data}</div>'
    )


def _cells_to_run(notebook: NotebookNode, explorers: list[int]) -> dict[int, str]:
    """The explorers' cells, and every cell before the last of them that uses a variable."""
    last_dependent = max((index for index in explorers if not stands_alone(notebook.cells[index].source)), default=-1)
    return {
        index: cell.source
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "code" and (index <= last_dependent or index in explorers)
    }


def _records(cells: dict[int, str], stills: dict[int, list[str]], folder: Path) -> dict[str, list[dict[str, Any]]]:
    # The stills stand for whatever else the cells read, such as a lecturer's data file.
    key = hashlib.sha256(json.dumps([cells, stills]).encode())
    for content in [*course_files().values(), *browser_files().values(), *map(Path.read_bytes, RECORDER)]:
        key.update(content)
    cached = CACHE / "explorers" / f"{key.hexdigest()[:20]}.json"
    if not cached.exists():
        cached.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cached.parent) as scratch:
            cells_file, records_file = Path(scratch, "cells.json"), Path(scratch, "records.json")
            cells_file.write_text(json.dumps(cells), encoding="utf-8")
            command = [sys.executable, "-m", "tools.site.recording", cells_file, records_file, folder.resolve()]
            environment = os.environ | {"MPLBACKEND": "agg", "IPYTHONDIR": scratch}
            subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)  # type: ignore[arg-type]
            records_file.replace(cached)
    records: dict[str, list[dict[str, Any]]] = json.loads(cached.read_text(encoding="utf-8"))
    return records
