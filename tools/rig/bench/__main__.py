"""Run the benchmark and print its tables. Nothing else should be running on the machine."""

from argparse import ArgumentParser

from tools.lessons.source import find_sources, notebook_path
from tools.rig.bench import kernels, scaling, sliders, website

PARTS = ["sliders", "website", "slow-link", "kernels", "scaling"]
SLOW_LINK_LESSONS = ["02", "08"]  # by default, since every step there is slow


def main() -> None:
    parser = ArgumentParser(prog="python -m tools.rig.bench", description=__doc__)
    parser.add_argument("lessons", nargs="*", help="lesson numbers, such as 08; all of them by default")
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments = parser.parse_args()
    interact_rate = None
    for part in arguments.only or PARTS:
        numbers = arguments.lessons or (SLOW_LINK_LESSONS if part == "slow-link" else [])
        notebooks = [notebook_path(source) for source in find_sources(numbers)]
        print(f"## {part}", flush=True)
        if part == "sliders":
            interact_rate = sliders.report(notebooks, slow=False)
        elif part == "website":
            website.report(notebooks, interact_rate or sliders.report(notebooks[:1], slow=False))
        elif part == "slow-link":
            sliders.report(notebooks, slow=True)
        elif part == "kernels":
            kernels.report(notebooks)
        else:
            scaling.report()


if __name__ == "__main__":
    main()
