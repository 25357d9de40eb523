"""Turn Markdown, code and outputs into the HTML of a slide."""

import mimetypes
import re
from base64 import b64encode
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from tools.lessons.source import LessonError, find_all_sources

PUNCTUATED_FORMULA = re.compile(r'\(?<span class="math inline">[^<]*</span>[,.:;?)]+')
IMAGE_ADDRESS = re.compile(r"""(<img\b[^>]*?\bsrc=)(["'])(.*?)\2""")


def _formula(latex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(latex)}\]" if options["display_mode"] else rf"\({escape(latex)}\)"


def _coloured(code: str, language: str = "python", _attributes: str = "") -> str:
    if language != "python":
        return escape(code)
    return str(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True, noclasses=True)))


MARKDOWN = (
    MarkdownIt(options_update={"highlight": _coloured})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_formula)
    .use(amsmath_plugin, renderer=escape)
)


def headings(text: str) -> list[str]:
    """The text's titles and section headings, as Markdown."""
    tokens = MARKDOWN.parse(text)
    return [
        words.content
        for opening, words in zip(tokens, tokens[1:], strict=False)
        if opening.type == "heading_open" and opening.tag in ("h1", "h2")
    ]


def inline_html(text: str) -> str:
    return str(MARKDOWN.renderInline(text))


def markdown_html(cell: NotebookNode, folder: Path) -> str:
    """The cell with its pictures inside it, and with its links to lessons leading to their decks."""
    html = str(MARKDOWN.render(cell.source))
    html = PUNCTUATED_FORMULA.sub(r'<span class="unbroken">\g<0></span>', html)
    html = IMAGE_ADDRESS.sub(lambda image: f'{image[1]}"{escape(_embedded(unescape(image[3]), cell, folder))}"', html)
    for source in find_all_sources():
        page = f"{source.stem}.html" if has_deck(source) else f"../notebooks/{source.stem}.html"
        html = html.replace(f'href="{source.stem}.ipynb"', f'href="{page}"')
    return html


def has_deck(lesson: Path) -> bool:
    return not lesson.stem.startswith(("00_", "reference_"))


def _embedded(address: str, cell: NotebookNode, folder: Path) -> str:
    scheme, name = urlsplit(address).scheme, unquote(address.removeprefix("attachment:"))
    if scheme == "attachment" and name in cell.get("attachments", {}):
        return _data_address(*next(iter(cell.attachments[name].items())))
    if scheme not in ("", "attachment"):
        return address
    picture = folder / name
    if not picture.is_file():
        raise LessonError(f"A slide shows the picture {name}, but there is no file {picture}")
    return _data_address(str(mimetypes.guess_type(name)[0]), b64encode(picture.read_bytes()).decode())


def _data_address(kind: str, base64: str) -> str:
    return f"data:{kind};base64,{''.join(base64.split())}"


def code_html(code: str) -> str:
    return f'<pre class="source"><code>{_coloured(code)}</code></pre>'


def output_html(output: NotebookNode) -> str:
    """The richest form of the output that needs no kernel."""
    if output.output_type == "error":
        return _printed(f"{output.ename}: {output.evalue}")
    if output.output_type == "stream":
        return _printed(output.text) if output.name == "stdout" else ""
    data = output.data
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return str(MARKDOWN.render(data[kind]))
    pictures = {kind: data[kind] for kind in ("image/png", "image/jpeg", "image/gif") if kind in data}
    if "image/svg+xml" in data:
        pictures["image/svg+xml"] = b64encode(data["image/svg+xml"].encode()).decode()
    if pictures:
        return f'<img alt="{escape(data.get("text/plain", ""))}" src="{_data_address(*pictures.popitem())}">'
    return _printed(data.get("text/plain", ""))


def _printed(text: str) -> str:
    return f'<pre class="output">{escape(text.rstrip())}</pre>'
