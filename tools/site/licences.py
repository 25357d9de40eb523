"""Gather into one file of a built site the licences of all that it ships. site/licences.md lists them."""

import json
import sysconfig
from collections.abc import Iterator
from importlib.metadata import files
from pathlib import Path
from zipfile import ZipFile

from tools.site.downloads import ROOT, pyodide_wheel
from tools.site.runtime import WHEELS

INSTALLED = ["sphinx", "sphinx-book-theme", "pydata-sphinx-theme", "myst-nb", "sphinx-mathjax-offline", "pagefind-bin"]


def write_licences(site: Path) -> None:
    texts = [f"{'=' * 80}\n{name}\n{'=' * 80}\n\n{text.decode(errors='replace')}\n" for name, text in _licences(site)]
    (site / "licences.txt").write_text("\n".join(texts), encoding="utf-8")


def _is_licence(name: str) -> bool:
    return any(word in Path(name).name.upper() for word in ("LICENSE", "LICENCE", "COPYING"))


def _licences(site: Path) -> Iterator[tuple[str, bytes]]:
    yield "mlteach", (ROOT / "LICENSE").read_bytes()
    yield "reveal.js", (site / "slides" / "reveal" / "LICENSE").read_bytes()
    for file in Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt"):
        yield "CPython", file.read_bytes()
    for requirement, sha256 in WHEELS.items():
        with ZipFile(pyodide_wheel(requirement, sha256)) as wheel:
            yield from ((name, wheel.read(name)) for name in filter(_is_licence, wheel.namelist()))
    for package in INSTALLED:
        yield from ((str(file), file.read_binary()) for file in files(package) or [] if _is_licence(file.name))
    for folder, package in json.loads((ROOT / "package-lock.json").read_text(encoding="utf-8"))["packages"].items():
        if folder and not package.get("dev") and "esbuild" not in folder:
            yield folder.removeprefix("node_modules/"), next((ROOT / folder).glob("LICENSE*")).read_bytes()
