"""Build the website: python -m tools.site [08 09 ...]"""

import argparse
import shutil
import sys
from pathlib import Path

from sphinx.cmd.build import build_main

from tools.lessons.source import LessonError, find_sources, notebook_path
from tools.site import runtime
from tools.site.decks.build import build_decks
from tools.site.decks.lectures import write_lectures
from tools.site.downloads import ROOT, DownloadError
from tools.site.home import write_thumbnails
from tools.site.licences import write_licences
from tools.site.search import write_index


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.site", description=__doc__)
    parser.add_argument("lessons", nargs="*", help="rebuild only these lessons of a built site (default: everything)")
    parser.add_argument("--into", type=Path, default=ROOT / "build" / "site", help="the site is its folder html/")
    parser.add_argument("--no-solutions", action="store_true", help="leave the solutions out of pages and downloads")
    arguments = parser.parse_args()
    site, doctrees = arguments.into / "html", arguments.into / "doctrees"
    try:
        notebooks = [notebook_path(source) for source in find_sources(arguments.lessons)]
    except LessonError as error:
        parser.error(str(error))
    if not arguments.lessons:
        for folder in (site, doctrees):
            shutil.rmtree(folder, ignore_errors=True)
    pages = notebooks if arguments.lessons and doctrees.exists() else []
    options = [
        "--conf-dir",
        Path(__file__).parent,
        "--doctree-dir",
        doctrees,
        "--fail-on-warning",
        "--quiet",
        "--jobs=2",
        f"--define=solutions={int(not arguments.no_solutions)}",
    ]

    try:
        runtime.install(site)
        status = build_main([str(part) for part in [*options, ROOT, site, *pages]])
        build_decks(notebooks, site)
        for write in (write_lectures, write_thumbnails, write_index, write_licences):
            write(site)
    except (DownloadError, LessonError) as error:
        print(error, file=sys.stderr)
        return 1
    return status


if __name__ == "__main__":
    sys.exit(main())
