"""Photograph a built lesson and its slides in JupyterLab: python -m tools.screenshots 08 FOLDER"""

import argparse
import sys
from pathlib import Path

from PIL import Image, ImageDraw

from tools.lab import Tab, jupyter_lab
from tools.lesson_source import LessonError, find_sources, notebook_path
from tools.presenter import presenting

SHEET_COLUMNS, SHEET_ROWS = 2, 3
THUMBNAIL = (896, 504)
GAP = 8


def photograph(tab: Tab, folder: Path, prefix: str) -> list[str]:
    """Run the notebook, save its pages, slides and contact sheets, and return what is wrong with them."""
    for kind in ("page", "slide", "sheet"):
        for stale in folder.glob(f"{prefix}_{kind}_*.png"):
            stale.unlink()
    tab.run_all()
    faults = [f"error: {error}" for error in tab.errors()]
    faults += [f"broken formula: {formula}" for formula in tab.broken_formulas()]
    for number, explorer in enumerate(tab.explorers.all(), 1):
        faults += [f"explorer {number} in the notebook: {spill}" for spill in tab.explorer_spills(explorer)]
    _photograph_pages(tab, folder / f"{prefix}_page")

    slides = []
    with presenting(tab) as deck:
        for slide in deck:
            for view in slide.views():
                faults += [f"slide {view} {overflow}" for overflow in slide.overflows()]
                tab.page.screenshot(path=folder / f"{prefix}_slide_{view}.png", animations="disabled")
            slides.append(folder / f"{prefix}_slide_{slide.number:02}.png")
    size = SHEET_COLUMNS * SHEET_ROWS
    for number, first in enumerate(range(0, len(slides), size), 1):
        _contact_sheet(slides[first : first + size]).save(folder / f"{prefix}_sheet_{number:02}.png")
    return faults


def _photograph_pages(tab: Tab, stem: Path) -> None:
    tab.call("openDetails", True)
    tab.call("scrollToTop")
    number = 0
    while number == 0 or tab.call("scrollOn"):
        number += 1
        tab.page.screenshot(path=f"{stem}_{number:02}.png", clip=tab.call("view"))
    tab.call("openDetails", False)


def _contact_sheet(slides: list[Path]) -> Image.Image:
    width, height = (length + GAP for length in THUMBNAIL)
    sheet = Image.new("RGB", (SHEET_COLUMNS * width + GAP, SHEET_ROWS * height + GAP), "grey")
    for position, slide in enumerate(slides):
        row, column = divmod(position, SHEET_COLUMNS)
        with Image.open(slide) as picture:
            thumbnail = picture.resize(THUMBNAIL, Image.Resampling.LANCZOS)
        ImageDraw.Draw(thumbnail).text((4, THUMBNAIL[1] - 20), slide.stem, fill="grey", font_size=16)
        sheet.paste(thumbnail, (GAP + column * width, GAP + row * height))
    return sheet


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="+", help="lesson numbers, such as 08")
    parser.add_argument("folder", type=Path, help="where the pictures go, replacing earlier ones of the same lesson")
    arguments = parser.parse_args()
    try:
        notebooks = [notebook_path(source) for source in find_sources(arguments.lessons)]
    except LessonError as error:
        parser.error(str(error))
    if unbuilt := [notebook.stem for notebook in notebooks if not notebook.exists()]:
        parser.error(f"build first: python -m tools.build_lessons {' '.join(unbuilt)}")
    arguments.folder.mkdir(parents=True, exist_ok=True)

    failed = False
    with jupyter_lab() as lab:
        for notebook in notebooks:
            prefix = notebook.stem[:2]
            with lab.open(notebook) as tab:
                faults = photograph(tab, arguments.folder, prefix)
            print(f"{notebook.name}: see {arguments.folder / prefix}_{{page,slide,sheet}}_*.png")
            print("\n".join(faults) or "No slide overflows.", flush=True)
            failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
