"""Changes entries of `plugbay.toml`, and keeps the rest as it was written."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import Comment, InlineTable, Table, Whitespace

from plugbay.adapters.teams.lock_file import inline
from plugbay.adapters.teams.toml_file import BOM
from plugbay.domain.json_value import Json

_BARE_LF = re.compile(r"(?<!\r)\n")


def with_entries(text: str, section: str, entries: Mapping[str, Json]) -> str:
    for name, old in tomlkit.parse(_plain(text)).get(section, {}).items():
        if name in entries and not isinstance(old, InlineTable | str):
            text = without_entry(text, section, name)  # only a value can be replaced in its place
    document = tomlkit.parse(_plain(text))
    table = document.setdefault(section, tomlkit.table())
    closing = _take_closing(table)
    for name, value in entries.items():
        table[name] = tomlkit.value(inline(value))
    if closing:
        table.value.body.extend(closing)
    return _saved_like(text, document.as_string())


def without_entry(text: str, section: str, name: str) -> str:
    """A comment on a line of its own stays, even from inside the entry's table."""
    document: Any = tomlkit.parse(_plain(text))
    before = document.as_string().splitlines(keepends=True)
    del document[section][name]
    after = document.as_string().splitlines(keepends=True)
    start = sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))
    )
    gone = before[start : start + len(before) - len(after)]
    after[start:start] = (line for line in gone if line.lstrip().startswith("#"))
    return _saved_like(text, "".join(after))


def _take_closing(table: object) -> list[Any]:
    """Detach the comments and blank lines after the last value: they introduce the next table."""
    if not isinstance(table, Table) or not table:
        return []
    body = table.value.body
    end = len(body)
    while isinstance(body[end - 1][1], Comment | Whitespace):
        end -= 1
    closing, body[end:] = body[end:], []
    return closing


def _plain(text: str) -> str:
    text = text.removeprefix(BOM)
    return text if text.endswith("\n") or not text else f"{text}\n"


def _saved_like(original: str, edited: str) -> str:
    if "\r\n" in original and not _BARE_LF.search(original):
        edited = _BARE_LF.sub("\r\n", edited)
    return (BOM if original.startswith(BOM) else "") + edited
