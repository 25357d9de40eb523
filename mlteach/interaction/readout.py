"""An explorer's numbers and complaints, as HTML."""

from collections.abc import Mapping
from html import escape
from numbers import Integral

Numbers = Mapping[str, float | str]


def spell(value: float | str) -> str:
    """Three decimals where that is informative, and three or more significant digits elsewhere."""
    if isinstance(value, str | Integral):
        return str(value)
    if abs(value) < 1e-12:  # what rounding leaves of a difference that is zero
        value = 0.0
    size = abs(value)
    if size >= 1e7 or 0 < size < 1e-3:
        text = f"{value:.2e}"
    else:
        text = f"{value:,.3f}" if size < 1000 else f"{value:,.0f}"
    return text.replace("inf", "∞").replace("-", "−")


def numbers_html(numbers: Numbers) -> str:
    return "".join(f"<span>{escape(name)} <b>{escape(spell(value))}</b></span>" for name, value in numbers.items())


def problem_html(problem: str) -> str:
    return f'<span class="mlteach-problem" role="alert">{escape(problem)}</span>'
