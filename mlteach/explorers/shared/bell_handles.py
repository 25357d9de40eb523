"""The two handles by which a normal density is dragged."""

import numpy as np

from mlteach.pictures.panel import Panel
from mlteach.pictures.style import MODEL, Role


def draw_bell_handles(
    panel: Panel,
    mu: float,
    sigma: float,
    names: tuple[str, str] = ("mu", "sigma"),
    role: Role = MODEL,
    *,
    base: float = 0,
    stretch: float = 1,
) -> None:
    """One on the peak for the mean, and one a width to its right. The bell is drawn at `base + stretch * density`."""
    mean_slider, width_slider = names
    peak = stretch / (sigma * np.sqrt(2 * np.pi))
    panel.mark(mu, base + peak, role, moves=(mean_slider, None), marker="o")
    panel.mark(mu + sigma, base + peak * np.exp(-0.5), role, moves=lambda x, y: {width_slider: x - mu}, marker="s")
