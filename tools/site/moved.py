"""Where the sections and slides of released lessons have gone.

site/live/moved.js sends a reader on, and site/live/transfer.js their work.
"""

import json

from tools.site.course import Course
from tools.site.downloads import ROOT
from tools.site.page_data import data_script

MOVED: dict[str, dict[str, str]] = json.loads((ROOT / "site" / "moved.json").read_text(encoding="utf-8"))


def moved_html(page: str, course: Course) -> str:
    """`page` is such as "notebooks/13_build_a_likelihood" or "slides/13_build_a_likelihood"."""
    places = {old: new for old, new in MOVED.get(page, {}).items() if new.partition(".html")[0] not in course.absent}
    return data_script("moved_places", places)


def lecture_moved_html(course: Course) -> str:
    """Where to look for a slide that has been cut from a lecture."""
    places = {f"lesson-{name.partition('_')[0]}": f"{name}.html#/" for name in course.lessons}
    return data_script("moved_places", places)


def moved_work() -> dict[str, str]:
    """The new place of each "lesson#section" that is now in another lesson, and of each "lesson/name" of work."""
    places = {}
    for page, moves in MOVED.items():
        kind, _, lesson = page.partition("/")
        for old, new in moves.items():
            if kind == "work":
                places[f"{lesson}/{old}"] = new
            elif kind == "notebooks" and not new.startswith("#"):
                places[f"{lesson}#{old}"] = new.replace(".html", "")
    return places
