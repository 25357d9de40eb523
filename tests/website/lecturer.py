"""What a lecturer does to a deck with a mouse."""

from playwright.sync_api import expect

from tools.rig.presenter import current_slide, wait_until_ready

PATIENCE_MS = 120_000


def open_deck(open_page, path, screen=(1280, 720)):
    page = open_page(f"slides/{path}", viewport={"width": screen[0], "height": screen[1]})
    wait_until_ready(page)
    return page


def place(page):
    """The slide's name, and how many of its later steps show."""
    return tuple(
        current_slide(page).evaluate("slide => [slide.id, slide.querySelectorAll('.fragment.visible').length]")
    )


def live_explorer(page):
    explorer = current_slide(page).locator(".live-explorer").first
    expect(explorer).to_have_attribute("data-state", "live", timeout=PATIENCE_MS)
    return explorer


def settled(explorer):
    """The picture's marks and numbers, once every move has been answered."""
    expect(explorer).not_to_have_attribute("aria-busy", "true", timeout=PATIENCE_MS)
    return explorer.evaluate("node => [...node.querySelectorAll('svg, .mlteach-numbers')].map(n => n.innerHTML).join()")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def use_slider(slider):
    along = slider.evaluate("track => (track.value - track.min) / (track.max - track.min)")
    box = slider.bounding_box()
    slider.click(position={"x": box["width"] * (0.8 if along < 0.5 else 0.2), "y": box["height"] / 2})


def use_number_box(box):
    """Type a value and leave it unconfirmed, which is the worst case for the next key."""
    box.click()
    box.page.keyboard.type(box.input_value())


def use_handle(handle):
    (x, y), (middle_x, middle_y) = centre(handle), centre(handle.locator("xpath=ancestor::div[1]"))
    drag(handle.page, (x, y), (x + (40 if x < middle_x else -40), y + (40 if y < middle_y else -40)))


def use_menu(menu):
    menu.locator("input:not(:checked)").first.click()


CONTROLS = {
    "slider": ("input[type=range]", use_slider),
    "number box": ("input[type=number]", use_number_box),
    "handle": (".mlteach-handle > circle", use_handle),
    "menu": (".live-choices", use_menu),
    "button": (".live-buttons button", lambda button: button.click()),
    "option": ("summary", lambda option: option.click()),
}


def use(page, kind):
    selector, action = CONTROLS[kind]
    action(current_slide(page).locator(selector).first)


def kinds_on_slide(page):
    selectors = {kind: selector for kind, (selector, _) in CONTROLS.items()}
    script = "(slide, selectors) => Object.keys(selectors).filter(kind => slide.querySelector(selectors[kind]))"
    return current_slide(page).evaluate(script, selectors)
