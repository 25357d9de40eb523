"""Run All's time and the kernel's memory, for each lesson, in a kernel held to one core."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

from tools.lessons.source import lesson_number
from tools.rig.bench.report import print_table

MOVES, RERUNS = 1000, 50
_MOVE_SLIDERS = """
def _move_sliders(count):
    from random import Random
    from ipywidgets.widgets.widget import _instances
    sliders, random = [w for w in _instances.values() if type(w).__name__.endswith("Slider")], Random(count)
    for move in range(count):
        slider = sliders[move % len(sliders)]
        place = random.uniform(slider.min, slider.max)
        slider.value = slider.base**place if hasattr(slider, "base") else type(slider.value)(place)
_move_sliders({})
"""


class Kernel:
    """A kernel that is sent cells as JupyterLab sends them, with their ids."""

    def __init__(self, client: Any, process: psutil.Process) -> None:
        self._client, self._process = client, process
        self.peak = 0.0

    def run(self, code: str, cell_id: str = "bench") -> float:
        """Return the megabytes in use afterwards."""
        self._client.session.metadata = {"cellId": cell_id}
        reply = self._client.execute_interactive(code, timeout=600, output_hook=lambda _: self._megabytes())
        if reply["content"]["status"] != "ok":
            raise RuntimeError(f"{reply['content']['evalue']} in:\n{code}")
        return self._megabytes()

    def _megabytes(self) -> float:
        now = float(self._process.memory_info().rss / 1e6)
        self.peak = max(self.peak, now)
        return now


@contextmanager
def one_core_kernel() -> Iterator[Kernel]:
    me = psutil.Process()
    cores = me.cpu_affinity()
    me.cpu_affinity(cores[:1])  # inherited, so that NumPy starts one thread
    manager: Any
    manager, client = start_new_kernel(extra_arguments=["--log-level=ERROR"])
    me.cpu_affinity(cores)
    try:
        yield Kernel(client, psutil.Process(manager.provisioner.pid))
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _measure(notebook: Path) -> list[str]:
    cells = [cell for cell in nbformat.read(notebook, as_version=4).cells if cell.cell_type == "code"]
    explorer = next(cell for cell in cells if "explorer" in cell.metadata.get("tags", []))
    with one_core_kernel() as kernel:
        start = time.perf_counter()
        for cell in cells:
            after_run_all = kernel.run(cell.source, cell.id)
        seconds = time.perf_counter() - start
        before_moves, after_moves = (kernel.run(_MOVE_SLIDERS.format(count)) for count in (50, MOVES))
        reruns = [kernel.run(explorer.source, explorer.id) for _ in range(10 + RERUNS)]
    growth = after_moves - before_moves, reruns[-1] - reruns[9]
    return [
        lesson_number(notebook),
        f"{seconds:.1f}",
        f"{after_run_all:.0f}",
        *(f"{mb:+.0f}" for mb in growth),
        f"{kernel.peak:.0f}",
    ]


def report(notebooks: list[Path]) -> None:
    header = ["lesson", "Run All, s", "then, MB", f"{MOVES:,} moves, MB", f"{RERUNS} re-runs, MB", "peak, MB"]
    print_table(header, map(_measure, notebooks))
