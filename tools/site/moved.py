"""Where the sections and slides of released lessons have gone. site/live/moved.js sends a reader on."""

import json

from tools.site.downloads import ROOT

MOVED: dict[str, dict[str, str]] = json.loads((ROOT / "site" / "moved.json").read_text(encoding="utf-8"))


def moved_html(page: str) -> str:
    """`page` is such as "notebooks/13_build_a_likelihood" or "slides/13_build_a_likelihood"."""
    return f'<script type="application/json" id="moved_places">{json.dumps(MOVED.get(page, {}))}</script>'
