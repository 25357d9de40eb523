"""Present a notebook with jupyterlab-deck as a lecturer does, by mouse and keyboard."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import Locator, Position, ViewportSize

from tools.lab import LAPTOP, Tab

PROJECTOR: ViewportSize = {"width": 1280, "height": 720}


@dataclass(frozen=True)
class Slide:
    """A slide that is on the screen with all its steps revealed."""

    tab: Tab
    number: int
    steps: list[list[int]]  # the indices of the cells in view after each key press

    def locate(self, selector: str) -> Locator:
        return self.tab.page.locator(f".jp-deck-mod-visible {selector}")

    def views(self) -> Iterator[str]:
        """Show the slide as it is, then with each option opened alone, and name each view: "07", "07a", "07b"."""
        yield f"{self.number:02}"
        for index, option in enumerate(self.locate("summary > span").all()):
            option.click()
            yield f"{self.number:02}{chr(ord('a') + index)}"
            option.click()

    def overflows(self) -> list[str]:
        """How the view runs off the screen, under the navigation or out of a box of its own."""
        self.tab.wait_until("deckSettled")
        opening = self.locate(":is(h1, h2, h3, p, .cm-line)").first.text_content() or ""
        return [f"({opening[:40]!r}) {spill}" for spill in self.tab.call("slideSpills")]


@contextmanager
def presenting(tab: Tab) -> Iterator[Iterator[Slide]]:
    """Start the deck at its first slide on a projector's screen, and give its slides one after another."""
    tab.page.set_viewport_size(PROJECTOR)
    tab.call("scrollToTop")
    tab.call("command", "deck:start")
    try:
        tab.wait_until("deckSettled")
        margin: Position = {"x": PROJECTOR["width"] / 2, "y": PROJECTOR["height"] - 10}
        tab.page.locator(".jp-Deck .jp-Notebook").click(position=margin)  # gives the deck the keyboard
        yield _slides(tab)
    finally:
        tab.call("command", "deck:stop")
        tab.page.set_viewport_size(LAPTOP)


def _slides(tab: Tab) -> Iterator[Slide]:
    stops = [(index, kind) for index, kind in enumerate(tab.call("slideTypes")) if kind != "skip"]
    number, steps = 0, []
    for position, (index, _) in enumerate(stops):
        if position:
            tab.page.keyboard.press("ArrowRight")
        tab.page.wait_for_function("index => lab.activeCell() === index", arg=index, timeout=60_000)
        steps.append(tab.call("visibleCells"))
        if position + 1 == len(stops) or stops[position + 1][1] == "slide":
            number += 1
            yield Slide(tab, number, steps)
            steps = []
