"""The penguins as lessons 08 and 09 use them."""

from mlteach import datasets
from mlteach.maths.inputs import Array

X_LABEL, Y_LABEL = "$x$: flipper length − 19 (cm)", "body mass $y$ (kg)"


def load() -> tuple[Array, Array]:
    """Flipper length less 19 in cm, and body mass in kg, of every penguin that has both."""
    penguins = datasets.load("penguins").dropna(subset=["flipper_length_mm", "body_mass_g"])
    return penguins["flipper_length_mm"].to_numpy() / 10 - 19, penguins["body_mass_g"].to_numpy() / 1000
