"""Time every slider and handle in JupyterLab, in turn with `interact` and with a slider that only moves a label."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from threading import Event
from urllib.parse import urlsplit

from playwright.sync_api import Locator, Page

from tools.lessons.source import lesson_number
from tools.rig import slow_link
from tools.rig.bench import references
from tools.rig.bench.report import print_table
from tools.rig.browser import LOOPBACK
from tools.rig.lab import Lab, jupyter_lab

PLACES = (0.8, 0.2, 0.65, 0.35, 0.95)
BEYOND_ENDS = (-0.05, 1.05)  # a mouse moves by whole pixels, so aiming at an end can stop a step short of it
REST_MS = 120
SLIDERS = ".jp-OutputArea .noUi-target"


@dataclass(frozen=True)
class Drag:
    """New frames a second, moves of a picture's handle a second, and milliseconds from release to the last frame."""

    rate: float
    handle_rate: float
    lag: float


@dataclass(frozen=True)
class Timing:
    """Medians over one slider's steps, and its drag."""

    ms: float
    kilobytes: float
    drag: Drag


@dataclass(frozen=True)
class Lesson:
    floor: Timing
    interact: Timing
    sliders: list[Timing]
    handles: list[Drag]


def _bring_into_view(control: Locator) -> None:
    control.page.bring_to_front()
    control.evaluate("node => lab.centre(node.closest('.jp-OutputArea'))")


def _step(slider: Locator, place: float) -> dict[str, float] | None:
    step: dict[str, float] | None = slider.evaluate("(node, place) => stopwatch.step(node, place)", place)
    slider.page.wait_for_timeout(REST_MS)
    return step


def _drag(control: Locator, end: float) -> Drag:
    return Drag(**control.evaluate("(node, end) => stopwatch.drag(node, end)", end))


def _label(slider: Locator) -> str:
    return str(slider.evaluate("node => node.closest('.widget-slider').querySelector('label').innerText"))


def _time_slider(slider: Locator) -> Timing:
    _bring_into_view(slider)
    start = slider.evaluate("node => node.noUiSlider.getPositions()[0] / 100")
    steps = [step for place in PLACES if (step := _step(slider, place))]
    if not steps:
        raise RuntimeError(f"The slider '{_label(slider)}' changes nothing.")
    drag = _drag(slider, start)
    return Timing(median(step["ms"] for step in steps), median(step["bytes"] for step in steps) / 1000, drag)


def _time_handle(explorer: Locator) -> Drag:
    handle = explorer.locator(".mlteach-handle").last
    _bring_into_view(handle)
    return _drag(handle, 0.5)


def _require_drag_to_end_where_a_step_does(slider: Locator) -> None:
    numbers = "node => node.closest('.mlteach-explorer').querySelector('.mlteach-numbers').innerText"
    _bring_into_view(slider)
    _drag(slider, BEYOND_ENDS[-1])
    dragged = slider.evaluate(numbers)
    for place in BEYOND_ENDS:
        _step(slider, place)
    if slider.evaluate(numbers) != dragged:
        raise RuntimeError(f"A fast drag of '{_label(slider)}' does not end on its final value.")


@contextmanager
def _running(lab: Lab, notebook: Path) -> Iterator[Page]:
    with lab.open(notebook) as tab:
        tab.run_all()
        tab.page.add_script_tag(path=Path(__file__).with_name("stopwatch.js"), type="module")
        tab.page.wait_for_timeout(1000)
        yield tab.page


def _measure(lab: Lab, notebooks: list[Path], slowed: Event) -> Iterator[Lesson]:
    with ExitStack() as stack:
        rivals = [
            stack.enter_context(_running(lab, references.write_notebook(code, lab.home / "reference.ipynb")))
            for code in (references.LABEL_ONLY, references.INTERACT)
        ]
        for notebook in notebooks:
            with _running(lab, notebook) as page:
                slowed.set()
                floor, interact = (_time_slider(rival.locator(SLIDERS)) for rival in rivals)
                sliders = [_time_slider(slider) for slider in page.locator(SLIDERS).all()]
                grabbable = page.locator(".mlteach-explorer", has=page.locator(".mlteach-handle"))
                handles = [_time_handle(explorer) for explorer in grabbable.all()]
                _require_drag_to_end_where_a_step_does(page.locator(SLIDERS).first)
                slowed.clear()
            yield Lesson(floor, interact, sliders, handles)


def _spread(name: str, values: list[float], *, worst: str = "low") -> list[str]:
    return [name, f"{median(values):.1f}", f"{min(values) if worst == 'low' else max(values):.1f}"]


def _summary(lessons: list[Lesson]) -> list[list[str]]:
    pairs = [(slider, lesson.interact) for lesson in lessons for slider in lesson.sliders]
    handles = [handle for lesson in lessons for handle in lesson.handles]
    return [
        _spread("label only: a step, ms", [lesson.floor.ms for lesson in lessons], worst="high"),
        _spread("label only: frames a second", [lesson.floor.drag.rate for lesson in lessons]),
        _spread("`interact`: a step, ms", [lesson.interact.ms for lesson in lessons], worst="high"),
        _spread("`interact`: frames a second", [lesson.interact.drag.rate for lesson in lessons]),
        _spread(f"{len(pairs)} sliders: a step, ms", [ours.ms for ours, _ in pairs], worst="high"),
        _spread("a step, times as fast as `interact`", [usual.ms / ours.ms for ours, usual in pairs]),
        _spread("a step, % of its bytes", [100 * a.kilobytes / b.kilobytes for a, b in pairs], worst="high"),
        _spread("a slider drag, frames a second", [ours.drag.rate for ours, _ in pairs]),
        _spread("the same, times `interact`'s", [ours.drag.rate / usual.drag.rate for ours, usual in pairs]),
        _spread("from release to the last frame, ms", [ours.drag.lag for ours, _ in pairs], worst="high"),
        _spread(f"{len(handles)} drags on a picture, frames a second", [handle.rate for handle in handles]),
        _spread("the handle in hand, moves a second", [handle.handle_rate for handle in handles]),
    ]


def report(notebooks: list[Path], *, slow: bool) -> float:
    """Print the figures, and return `interact`'s frames a second."""
    slowed, lessons = Event(), []
    with jupyter_lab() as lab, slow_link.relay(urlsplit(lab.url).port or 80, slowed) as port:
        reached = replace(lab, url=f"http://{LOOPBACK}:{port}/") if slow else lab
        for lesson, notebook in zip(_measure(reached, notebooks, slowed), notebooks, strict=True):
            lessons.append(lesson)
            sliders = ", ".join(f"{each.ms:.0f}/{each.drag.rate:.0f}" for each in lesson.sliders)
            handles = ", ".join(f"{each.rate:.0f}" for each in lesson.handles)
            print(f"{lesson_number(notebook)}: ms/frames a second {sliders}; on the picture {handles}", flush=True)
    print_table(["figure", "median", "worst"], _summary(lessons))
    return median(lesson.interact.drag.rate for lesson in lessons)
