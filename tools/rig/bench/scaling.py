"""How the time and memory of `loss_surface`, `fit` and `explore` grow with the number of rows."""

import time
from collections.abc import Iterator

from tools.rig.bench.kernels import one_core_kernel
from tools.rig.bench.report import print_table

ROWS = (10_000, 100_000, 1_000_000)
_SETUP = """
import numpy as np
import mlteach as ml

def line(x, w, b, log_sigma):
    return ml.Normal(w * x + b, np.exp(log_sigma))

rng = np.random.default_rng(0)
x = rng.normal(size={rows})
y = 2 * x + 1 + rng.normal(size=x.size)
grid = np.linspace(-3, 3, 40)
"""
_CALLS = {
    "`loss_surface`, 40 × 40": "ml.loss_surface(line, x, y, w=grid, b=grid, log_sigma=0);",
    "`fit`, 3 parameters": "ml.fit(line, x, y, {'w': 0, 'b': 0, 'log_sigma': 0});",
    "`explore`, 3 sliders": "ml.explore(line, x, y, w=(-3, 3), b=(-3, 3), log_sigma=(-1, 1))",
}


def _rows() -> Iterator[list[str]]:
    for name, call in _CALLS.items():
        seconds = []
        with one_core_kernel() as kernel:
            for rows in ROWS:
                kernel.run(_SETUP.format(rows=rows))
                start = time.perf_counter()
                kernel.run(call)
                seconds.append(f"{time.perf_counter() - start:.2f}")
        yield [name, *seconds, f"{kernel.peak:.0f}"]


def report() -> None:
    print_table(["call", *(f"{rows:,} rows, s" for rows in ROWS), "peak, MB"], _rows())
