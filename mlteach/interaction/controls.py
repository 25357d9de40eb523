"""The controls that an explorer can have, and the widgets that stand for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import floor, log10
from typing import Any

import ipywidgets


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high`. It moves in whole numbers if `step` is an int, and in ratios if `log`."""

    label: str
    low: float
    high: float
    start: float
    step: float | None = None
    log: bool = False

    def widget(self) -> Any:
        if self.log:
            low, high = log10(self.low), log10(self.high)
            return ipywidgets.FloatLogSlider(self.start, min=low, max=high, step=(high - low) / 200)
        if isinstance(self.step, int):
            return ipywidgets.IntSlider(self.start, min=self.low, max=self.high, step=self.step)
        step = self.step or 10.0 ** floor(log10((self.high - self.low) / 50))
        decimals = max(0, -floor(log10(step)))
        digits = f".{decimals}f" if decimals < 6 and step < 1e4 else ".4g"
        return ipywidgets.FloatSlider(self.start, min=self.low, max=self.high, step=step, readout_format=digits)

    def reaches(self, value: float) -> bool:
        slack = 1e-9 * (self.high - self.low)
        return self.low - slack <= value <= self.high + slack


@dataclass(frozen=True)
class Choice:
    """One of a few named options, at first the first."""

    label: str
    options: Sequence[str]

    def widget(self) -> Any:
        return ipywidgets.Dropdown(options=self.options)


def shows(widget: Any, value: Any) -> bool:
    """Whether the widget stands at `value`, as nearly as it can. The browser rounds a slider to a whole step."""
    if isinstance(widget, ipywidgets.Dropdown):
        return bool(widget.value == value)
    gap = log10(widget.value / value) if isinstance(widget, ipywidgets.FloatLogSlider) else widget.value - value
    return bool(abs(gap) <= 0.501 * widget.step)


class Button(ipywidgets.Button):
    """A button whose action can raise: `on_click` would log the exception and carry on."""

    def __init__(self, label: str, action: Callable[[], None]) -> None:
        super().__init__(description=label)
        self._action = action

    def click(self) -> None:
        self._action()
