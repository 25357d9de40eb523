"""Time every slider in JupyterLab and Chromium, in turn with `interact` and with a slider that only moves a label."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from threading import Event
from urllib.parse import urlsplit

from playwright.sync_api import Locator

from tools.bench import references, slow_link
from tools.bench.report import print_table
from tools.lab import LOOPBACK, Lab, jupyter_lab

PLACES = (0.8, 0.2, 0.65, 0.35, 0.95, 0.05)
BEYOND_ENDS = (-0.05, 1.05)  # a mouse moves by whole pixels, so aiming at an end can stop a step short of it
REST_MS = 150


@dataclass(frozen=True)
class Timing:
    """Medians over one slider's steps."""

    ms: float
    kilobytes: float


def _time(slider: Locator) -> Timing:
    slider.page.bring_to_front()
    slider.evaluate("node => node.closest('.jp-OutputArea').scrollIntoView({block: 'center'})")
    slider.page.wait_for_timeout(2 * REST_MS)
    start = slider.evaluate("node => node.noUiSlider.getPositions()[0] / 100")
    steps = []
    for place in [*(PLACES if start < 0.5 else PLACES[::-1]), start]:
        steps.append(slider.evaluate("(node, place) => stopwatch.step(node, place)", place))
        slider.page.wait_for_timeout(REST_MS)
    answered = [step for step in steps if step]
    if not answered:
        raise RuntimeError(f"The slider '{_label(slider)}' changes nothing.")
    return Timing(median(step["ms"] for step in answered), median(step["bytes"] for step in answered) / 1000)


def _label(slider: Locator) -> str:
    return str(slider.evaluate("node => node.closest('.widget-slider').querySelector('label').innerText"))


def _lag_after_drag(slider: Locator) -> float:
    """Also require that the drag ends on the picture that a single step to the same place gives."""
    slider.evaluate("node => node.closest('.jp-OutputArea').scrollIntoView({block: 'center'})")
    lag = slider.evaluate("(node, end) => stopwatch.drag(node, end)", BEYOND_ENDS[-1])
    dragged = slider.evaluate("stopwatch.picture")
    for place in BEYOND_ENDS:
        slider.evaluate("(node, place) => stopwatch.step(node, place)", place)
        slider.page.wait_for_timeout(REST_MS)
    if slider.evaluate("stopwatch.picture") != dragged:
        raise RuntimeError(f"A fast drag of '{_label(slider)}' does not end on its final value.")
    return float(lag)


@contextmanager
def _running(lab: Lab, notebook: Path) -> Iterator[Locator]:
    with lab.open(notebook) as tab:
        tab.run_all()
        tab.page.add_script_tag(path=Path(__file__).with_name("sliders.js"))
        tab.page.wait_for_timeout(1000)
        yield tab.page.locator(".jp-OutputArea .noUi-target")


def _rows(lab: Lab, notebooks: list[Path], slowed: Event) -> Iterator[list[str]]:
    speedups: list[float] = []
    shares: list[float] = []
    with ExitStack() as stack:
        label_only, interact = (
            stack.enter_context(_running(lab, references.write_notebook(code, lab.home / "reference.ipynb")))
            for code in (references.LABEL_ONLY, references.INTERACT)
        )
        for notebook in notebooks:
            with _running(lab, notebook) as found:
                slowed.set()
                sliders = found.all()
                floor, before = _time(label_only), _time(interact)
                timings = [_time(slider) for slider in sliders]
                after = _time(interact)
                slowest = max(timings, key=lambda timing: timing.ms)
                sliders[0].page.bring_to_front()
                lag = _lag_after_drag(sliders[timings.index(slowest)])
                slowed.clear()
            usual = Timing((before.ms + after.ms) / 2, (before.kilobytes + after.kilobytes) / 2)
            speedups += [usual.ms / timing.ms for timing in timings]
            shares += [timing.kilobytes / usual.kilobytes for timing in timings]
            sizes = [timing.kilobytes for timing in timings]
            figures = [floor.ms, usual.ms, median(timing.ms for timing in timings), slowest.ms, lag]
            figures += [usual.kilobytes, median(sizes), max(sizes)]
            yield [notebook.stem[:2], str(len(sliders)), *(f"{figure:.0f}" for figure in figures)]
    print(
        f"\n{len(speedups)} sliders: median {median(speedups):.1f} and worst {min(speedups):.1f} times as fast as "
        f"`interact`, for a median {median(shares):.0%} and at most {max(shares):.0%} of its bytes."
    )


def report(notebooks: list[Path], *, slow: bool) -> None:
    header = ["lesson", "sliders", "label only, ms", "`interact`, ms", "median, ms", "slowest, ms", "after a drag, ms"]
    header += ["`interact`, kB", "median, kB", "largest, kB"]
    slowed = Event()
    with jupyter_lab() as lab, slow_link.relay(urlsplit(lab.url).port or 80, slowed) as port:
        print_table(header, _rows(replace(lab, url=f"http://{LOOPBACK}:{port}/") if slow else lab, notebooks, slowed))
