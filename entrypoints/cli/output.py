"""All printing. Every line passes through `printable`, so plugin text stays text."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress

import click

from plugbay.domain.errors import PlugbayError
from plugbay.domain.text import printable, visible
from plugbay.render.errors import error_json

_PATCH_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def row(*fields: object) -> None:
    """One line of TAB-separated fields on stdout."""
    sys.stdout.write("\t".join(printable(str(field)) for field in fields) + "\n")


def lines(texts: Iterable[str]) -> None:
    for text in texts:
        row(text)


def table(columns: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """Aligned columns, for a terminal."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table(*(Column(name, overflow="fold") for name in columns), box=None, pad_edge=False)
    for cells in rows:
        grid.add_row(*(Text(printable(cell)) for cell in cells))
    Console().print(grid)


def note(text: str) -> None:
    """One line on stderr."""
    with suppress(OSError):  # the note may be about that very failure
        sys.stdout.flush()
    sys.stderr.write(printable(text) + "\n")


def notes(texts: Iterable[str]) -> None:
    for text in texts:
        note(text)


def patch(texts: Iterable[str]) -> None:
    """A diff on stdout. Tabs stay, and whatever else cannot be seen is spelled out."""
    for text in texts:
        line = "\t".join(map(visible, text.split("\t")))
        _write_in(_PATCH_COLOURS.get(line[:1]), line)


def coloured(text: str, colour: str | None) -> None:
    _write_in(colour, printable(text))


def _write_in(colour: str | None, line: str) -> None:
    is_wanted = colour and on_terminal() and not os.environ.get("NO_COLOR")
    sys.stdout.write((click.style(line, fg=colour) if is_wanted else line) + "\n")


def styled(*parts: tuple[str, str | None]) -> None:
    """One line on a terminal, from pieces of text and their colours."""
    plain = bool(os.environ.get("NO_COLOR"))
    for text, colour in parts:
        shown = printable(text)
        sys.stdout.write(shown if plain or not colour else click.style(shown, fg=colour))
    sys.stdout.write("\n")


def hint(text: str | None) -> None:
    """Advice for a person. It never alters piped output."""
    if text and sys.stderr.isatty():
        note(f"hint: {text}")


def document(value: object, *, indent: int | None = 2) -> None:
    # Non-ASCII is escaped, which also disarms C1 controls and bidirectional marks.
    # GitHub's runners take `##[` for a command anywhere in a line.
    sys.stdout.write(json.dumps(value, indent=indent).replace("##[", "#\\u0023[") + "\n")


def failure(error: PlugbayError, *, as_json: bool, details: object = None) -> None:
    if as_json:
        document(error_json(error, details))
    note(error.message)
    if not error.verbatim or sys.stderr.isatty():
        for label, text in (("cause", error.cause), ("hint", error.hint)):
            if text:
                note(f"{label}: {text}")


def on_terminal() -> bool:
    """True when a person is reading stdout."""
    return sys.stdout.isatty()


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    sys.stdout.flush()
    return click.confirm(printable(question), default=False, err=True)
