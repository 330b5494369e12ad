"""A host's settings file, and the keys that lead to a value in it."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from plugbay.domain.errors import PlugbayError
from plugbay.domain.json_value import Json, JsonObject, as_list, as_object

Key: TypeAlias = tuple[str, ...]  # a step into a list is its position, in digits

_BARE = re.compile(r"[A-Za-z0-9_-]+")


@dataclass(frozen=True, slots=True)
class SettingsFile:
    path: str
    content: JsonObject = field(default_factory=dict)
    problem: str | None = None  # why it cannot be read

    def table(self, *key: str) -> JsonObject:
        return as_object(value_at(self.content, key))


class SettingsUnreadable(PlugbayError):
    def __init__(self, path: str, cause: object) -> None:
        super().__init__(
            "host-settings-invalid",
            f"cannot use {path}; it was left as it is",
            cause=str(cause),
            hint="Correct the file, then run the command again.",
        )
        self.file = SettingsFile(path, problem=str(cause))


def dotted(key: Key) -> str:
    """As TOML writes it."""
    return ".".join(s if _BARE.fullmatch(s) else json.dumps(s, ensure_ascii=False) for s in key)


def parse_key(written: str) -> Key:
    try:
        nested: Json = tomllib.loads(f"{written} = 0")
    except ValueError:
        nested = None
    key: Key = ()
    while isinstance(nested, Mapping) and len(nested) == 1:
        ((step, nested),) = nested.items()
        key += (step,)
    if nested != 0:
        hint = """Join its parts with dots, and quote odd ones: 'plugins."a@b".enabled'."""
        raise PlugbayError("setting-key-invalid", f"`{written}` is not a key", hint=hint)
    return key


def members(value: Json) -> JsonObject:
    """Those of an object by name, or those of a list by position."""
    return as_object(value) or {str(at): each for at, each in enumerate(as_list(value))}


def value_at(value: Json, key: Key) -> Json:
    for step in key:
        value = members(value).get(step)
    return value


def holds(value: Json, key: Key) -> bool:
    return key[-1] in members(value_at(value, key[:-1]))


def with_nothing_lost(before: Json, after: Json) -> Json:
    """What was added or changed since `before`, and also whatever has gone."""
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        changed = {key: with_nothing_lost(before.get(key), each) for key, each in after.items()}
        return {**before, **changed}
    if isinstance(before, list) and isinstance(after, list):
        others = (each for each in after if each not in before)
        return before + [each for each in others if not _is_remnant(each, before)]
    was_made_text = before is not None and after == json.dumps(before)
    return before if was_made_text else after


def _is_remnant(item: Json, originals: Sequence[Json]) -> bool:
    return any(with_nothing_lost(original, item) == original for original in originals)


def in_deleting_order(keys: Iterable[Key]) -> Sequence[Key]:
    """Later positions and deeper keys first, so that no deletion moves the next one's target."""
    return sorted(set(keys), key=lambda key: [(len(step), step) for step in key], reverse=True)
