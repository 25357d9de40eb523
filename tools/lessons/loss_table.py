"""Read the page of losses, and compute its formulas as they are printed, so that they can be checked."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from tools.lessons.source import SOURCES

Values = dict[str, Any]

ROWS = 40
# In order. A thin space is a product, and square brackets turn a statement into 1 or 0.
PYTHON_OF_LATEX = [
    (r"\\mathrm\{(\w+)\}", r"\1"),
    (r"\\tfrac12", "0.5"),
    (r"\\,", " *"),
    (r"\\lt", "<"),
    (r"\[", "(1.0 * ("),
    (r"\]", "))"),
    (r"\\lvert", "abs("),
    (r"\\rvert|\}", ")"),
    (r"\{", "("),
    (r"\^", "**"),
    (r"_k|\\", ""),
]
FUNCTIONS = {
    "frac": lambda above: lambda below: above / below,
    "sum": lambda terms: terms.sum(axis=1),
    "softmax": lambda z: special.softmax(z, axis=1),
    "sigmoid": special.expit,
    "max": np.maximum,
    "min": np.minimum,
    **{name: getattr(np, name) for name in ("e", "pi", "exp", "log", "sign", "sin", "cos")},
}


@dataclass(frozen=True)
class Loss:
    name: str
    outcome: str
    formula: str
    variable: str
    gradient: str
    calls: list[tuple[str, str]]
    """A library's call, and the formula of what it gives."""

    def example(self, seed: int = 0) -> Values:
        """Random values for every letter, with a y of this loss's kind."""
        rng = np.random.default_rng(seed)
        values: Values = dict(zip(["y", "z", "mu", "a"], rng.normal(0, 1.5, size=(4, ROWS)), strict=True))
        values |= dict(zip(["s", "q_1", "q_2", "b"], rng.uniform(0.3, 2, size=(4, ROWS)), strict=True))
        values |= {
            "b": values["a"] + values["b"],
            "alpha": rng.uniform(0.1, 0.9, ROWS),
            "d": rng.integers(2, size=ROWS),
        }
        values |= {"tau": 0.8, "nu": 3.0, "k": 1.7, "beta": 0.4, "T": 0.6, "C": 0}
        if self.outcome.startswith("A count"):
            values["y"] = rng.poisson(2, ROWS) + 1.0 * ("deviance" in str(self.calls))  # its formula takes log(y)
        elif self.outcome.startswith(("Positive", "A time")):
            values["y"] = np.exp(values["y"])
        elif self.outcome.startswith("0 or 1"):
            values["y"] = rng.integers(2, size=ROWS).astype(float)
        elif "categorical" in self.outcome:
            y = rng.integers(3, size=ROWS)
            values |= {"y": y, "o": np.eye(3)[y], "z": rng.normal(size=(ROWS, 3)), "t": rng.dirichlet([1, 1, 1], ROWS)}
        return values

    def compute(self, latex: str, values: Values) -> Any:
        """A formula of this row, in which ℓ is the loss."""
        names = FUNCTIONS | values | {"r": values["y"] - values["mu"]}
        return eval(_python(latex), names | {"ell": eval(_python(self.formula), names)})


def _python(latex: str) -> str:
    for pattern, replacement in PYTHON_OF_LATEX:
        latex = re.sub(pattern, replacement, latex)
    return latex


def read_losses() -> list[Loss]:
    losses = []
    for row in re.findall(r"^# \| \*\*(.*) \|$", (SOURCES / "reference_losses.py").read_text("utf-8"), re.MULTILINE):
        names, outcome, formulas, calls = row.split(" | ")
        pattern = r"\$\\ell = (.*)\$<br>\$\\partial \\ell / \\partial (\S+) = (.*)\$"
        [(formula, variable, gradient)] = re.findall(pattern, formulas)
        given = re.findall(r"`([^`]*)` gives \$([^$]*)\$", calls)
        losses.append(Loss(names.partition("**")[0], outcome, formula, _python(variable), gradient, given))
    return losses
