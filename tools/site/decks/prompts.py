"""A slide's notes as the speaker reads them."""

from collections.abc import Mapping
from html import escape

from tools.lessons.notes import Note, Setting, read_promise, read_settings
from tools.site.decks.markup import inline_html


def notes_html(notes: list[Note], labels: Mapping[str, str]) -> str:
    """`labels` gives the words that the screen shows for each control's name."""
    entries, last_kind = [], None
    for note in notes:
        term = "" if note.kind == last_kind == "See" else note.kind.replace("Set", "Move")
        entries.append(f"<dt>{term}</dt><dd>{_entry(note, labels)}</dd>")
        last_kind = note.kind
    return f"<dl>{''.join(entries)}</dl>"


def _entry(note: Note, labels: Mapping[str, str]) -> str:
    match note.kind:
        case "Press":
            return f"<b>{escape(note.text)}</b>"
        case "Set":
            settings, how = read_settings(note.text)
            values = "; ".join(_setting(setting, labels) for setting in settings)
            return f"{inline_html(how)}<br>Exactly: {values}" if how else values
        case "See":
            name, value = read_promise(note.text)
            return f"{escape(labels.get(name, name))} = <b>{escape(value)}</b>"
        case _:
            return inline_html(note.text)


def _setting(setting: Setting, labels: Mapping[str, str]) -> str:
    name = labels.get(setting.name, setting.name) if setting.row is None else "the point"
    return f"{escape(name)} to <b>{escape(str(setting.value))}</b>"
