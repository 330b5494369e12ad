"""Changes one entry of `plugbay.toml`, and keeps the rest as it was written."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import Comment, InlineTable, Table, Whitespace

from plugbay.adapters.teams.lock_file import inline
from plugbay.adapters.teams.toml_file import BOM

_BARE_LF = re.compile(r"(?<!\r)\n")


def with_entry(text: str, section: str, name: str, value: str | Mapping[str, str]) -> str:
    document = tomlkit.parse(_plain(text))
    table = document.setdefault(section, tomlkit.table())
    if name in table and not isinstance(table[name], InlineTable | str):
        return with_entry(without_entry(text, section, name), section, name, value)
    closing = _take_closing(table)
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
