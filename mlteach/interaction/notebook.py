"""How an explorer lives in a notebook: beside a still picture, and no longer than its cell's output."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from mlteach.pictures.style import WIDTH

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# A notebook reopened without its kernel would show "model not found" where the widget was.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(> .lm-Panel.jp-OutputArea-output):has(+ * .mlteach-still)"
    ":not(:has(.mlteach-explorer)) {display: none}</style>"
)


def still_html(png: bytes, alt: str) -> str:
    return (
        f'<div class="mlteach-still">{_HIDE_DEAD_WIDGET}'
        f'<img alt="{escape(alt)}" width="{WIDTH}" src="data:image/png;base64,{b64encode(png).decode()}">'
        "<p><small>A still picture. Run the notebook to move the sliders.</small></p></div>"
    )


def display_with_still(bundle: dict[str, Any]) -> None:
    """Show the widget and its still as two outputs. Within one, Jupyter would prefer even a dead widget."""
    display({WIDGET_VIEW: bundle.pop(WIDGET_VIEW)}, raw=True)
    display(bundle, raw=True)


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def when_cell_runs_again(action: Callable[[], None]) -> None:
    """Call `action` once, just before the cell that is now running is next run."""
    shell: Any = get_ipython()
    cell = in_kernel() and shell.get_parent().get("metadata", {}).get("cellId")

    def before_cell(info: Any) -> None:
        if info.cell_id == cell:
            shell.events.unregister("pre_run_cell", before_cell)
            action()

    if cell:
        shell.events.register("pre_run_cell", before_cell)
