"""Step through a deck in a browser as a lecturer does, and find what is wrong with each slide."""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator, Page

FAULT_FINDER = Path(__file__).with_name("faults.js")


def wait_until_ready(page: Page) -> None:
    """Wait until the formulas are typeset and every slide is fitted."""
    page.locator("html.ready").wait_for(state="attached")


def current_slide(page: Page) -> Locator:
    return page.locator(".slides > section.present")


def walk(page: Page) -> Iterator[str]:
    """Go from here to the end by Page Down alone, and name each slide once all its steps show."""
    while True:
        name, hidden_steps, is_last = current_slide(page).evaluate(
            "slide => [slide.id, slide.querySelectorAll('.fragment:not(.visible)').length, !slide.nextElementSibling]"
        )
        for _ in range(hidden_steps):
            page.keyboard.press("PageDown")
        yield name
        if is_last:
            return
        page.keyboard.press("PageDown")
        if current_slide(page).get_attribute("id") == name:
            raise RuntimeError(f"Page Down does not leave the slide {name}")


def faults(page: Page) -> list[str]:
    """What is wrong with the slide on show, as it is and with each of its options open."""
    if page.evaluate("!window.slideFaults"):
        page.add_script_tag(path=FAULT_FINDER)
    return list(page.evaluate("slideFaults()"))
