"""The two notebooks that explorers are timed against."""

from pathlib import Path

import nbformat

LABEL_ONLY = """
from ipywidgets import HTML, FloatSlider, VBox, dlink

number, handle = HTML(), FloatSlider(max=1, step=0.001)
dlink((handle, "value"), (number, "value"), str)
VBox([number, handle])
"""

# A three-panel explorer as most courses would write it. Its surface is computed once, which is in its favour.
INTERACT = r"""
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact
from mlteach.explorers.shared import straight_truth as truth

x, y = truth.sample(200, seed=0)
mse = truth.sample_mse(truth.W_GRID, truth.B_GRID[:, None], x, y)
across, outcomes = np.linspace(-3, 3, 50), np.linspace(-3, 5, 200)


def density(mean):
    return np.exp(-truth.normal_nll((outcomes - mean) ** 2, 0.6))


@interact(w=(-1.0, 2.5, 0.01))
def show(w):
    left, middle, right = plt.figure(figsize=(12, 3.7)).subplots(1, 3)
    left.plot(x, y, ".")
    left.plot(across, w * across + 0.5)
    left.fill_between(across, w * across - 0.7, w * across + 1.7, alpha=0.2)
    left.set(title="The line", xlabel="input $x$", ylabel="output $y$")
    middle.contourf(truth.W_GRID, truth.B_GRID, np.log(mse), levels=16)
    middle.plot(w, 0.5, "o")
    middle.set(title="The loss", xlabel="slope $w$", ylabel="intercept $b$")
    for mean, name in [(1.3, "$p$"), (w + 0.5, r"$p_\theta$")]:
        right.fill_between(outcomes, density(mean), alpha=0.3, label=name)
    right.set(title="The densities at $x = 1$", xlabel="output $y$")
    right.legend(loc="upper right")
    plt.show()
"""


def write_notebook(code: str, path: Path) -> Path:
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=metadata), path)
    return path
