"""Reading and rewriting a host's settings files, which belong to the user."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from plugbay.adapters.streams import replace_file
from plugbay.adapters.toml import parse_toml
from plugbay.domain import limits
from plugbay.domain.deploy.settings import SettingsUnreadable
from plugbay.domain.json_value import Json, JsonObject, as_list

_BOM = "\ufeff"

# Codex's settings grow with every plugin, and one run looks at them often. The key is their text.
parsed_toml = lru_cache(maxsize=4)(parse_toml)


def text_of(path: str) -> str | None:
    """None if there is no such file. Line ends and a byte order mark are kept."""
    if not os.path.exists(path):
        return None
    if not os.path.isfile(path) or os.path.getsize(path) > limits.HOST_SETTINGS_BYTES:
        raise SettingsUnreadable(
            path, f"it is no regular file of at most {limits.HOST_SETTINGS_BYTES} bytes"
        )
    try:
        return Path(path).read_bytes().decode()
    except (OSError, UnicodeDecodeError) as error:
        raise SettingsUnreadable(path, error) from error


def json_at(path: str) -> JsonObject:
    return _parsed(path, json.loads)


def toml_at(path: str) -> JsonObject:
    """The result is shared: do not change it."""
    return _parsed(path, parsed_toml)


def is_toml(path: str) -> bool:
    return path.endswith(".toml")


def document_at(path: str) -> JsonObject:
    return toml_at(path) if is_toml(path) else json_at(path)


def save(path: str, text: str) -> None:
    """In one step, through a link if it is one, and only if the text differs."""
    real = Path(os.path.realpath(path))
    if text_of(path) == text:
        return
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        replace_file(real, text.encode())
    except OSError as error:  # one place's failure must not stop a withdrawal from the next
        raise SettingsUnreadable(path, error) from error


def _parsed(path: str, parse: Callable[[str], Json]) -> JsonObject:
    text = (text_of(path) or "").removeprefix(_BOM)
    try:
        value = parse(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise SettingsUnreadable(path, error) from error
    if not isinstance(value, dict):
        raise SettingsUnreadable(path, "it does not hold an object")
    return value


class Additions:
    """The files, folders and keys that exist only because of us, and so go when they are empty."""

    def __init__(self, marketplace: str) -> None:
        self._path = f"{marketplace}/additions.json"
        self._names = set(map(str, as_list(json_at(self._path).get("added"))))

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def note(self, names: Iterable[str]) -> None:
        self._names.update(names)
        save(self._path, json.dumps({"added": sorted(self._names)}))

    def note_absent(self, *paths: str) -> None:
        self.note(path for path in paths if not os.path.lexists(path))

    def remove_if_empty(self, file: str, *folders: str) -> None:
        text = text_of(file)
        if file in self and text is not None and text.strip() in ("", "{}"):
            os.unlink(file)
        for folder in folders:
            if folder in self:
                with suppress(OSError):
                    os.rmdir(folder)
