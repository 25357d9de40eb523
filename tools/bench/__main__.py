"""Run the benchmark and print its tables. Nothing else should be running on the machine."""

from argparse import ArgumentParser
from functools import partial

from tools.bench import kernels, scaling, sliders
from tools.lesson_source import find_sources, notebook_path


def main() -> None:
    parser = ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("lessons", nargs="*", help="lesson numbers, such as 08; all of them by default")
    parser.add_argument("--only", choices=["sliders", "slow-link", "kernels", "scaling"])
    arguments = parser.parse_args()
    notebooks = [notebook_path(source) for source in find_sources(arguments.lessons)]
    parts = {
        "sliders": partial(sliders.report, notebooks, slow=False),
        "slow-link": partial(sliders.report, notebooks, slow=True),
        "kernels": partial(kernels.report, notebooks),
        "scaling": partial(scaling.report),
    }
    for name in [arguments.only] if arguments.only else parts:
        print(f"## {name}", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
