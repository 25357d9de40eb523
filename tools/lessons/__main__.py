"""Build executed notebooks from notebooks/source: python -m tools.lessons [08 09 ...]"""

import argparse
import sys

from tools.lessons.build import build
from tools.lessons.source import LessonError, find_all_sources, notebook_path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="lesson numbers, such as 08, or reference (default: all)")
    try:
        sources = find_all_sources(parser.parse_args().lessons)
    except LessonError as error:
        parser.error(str(error))
    failed = False
    for source in sources:
        try:
            print(f"{notebook_path(source).name}: {'written' if build(source) else 'unchanged'}", flush=True)
        except LessonError as error:
            print(error, file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
