"""Data as an author wrote it in JSON or YAML."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TypeAlias

Json: TypeAlias = "bool | int | float | str | Sequence[Json] | Mapping[str, Json] | None"
JsonObject: TypeAlias = Mapping[str, Json]

NO_FIELDS: JsonObject = MappingProxyType({})


def canonical(value: Json) -> str:
    """One spelling per value, whatever the key order and layout of its file."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=dict)


def fingerprint(value: Json) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def leaves(value: Json) -> Iterator[Json]:
    """Every value, at any depth, that holds no other."""
    if isinstance(value, dict | list) and value:
        for member in value.values() if isinstance(value, dict) else value:
            yield from leaves(member)
    else:
        yield value


def strings_in(value: Json) -> Iterator[str]:
    """Every key and string value, at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        for key, member in value.items():
            yield key
            yield from strings_in(member)
    elif isinstance(value, Sequence):
        for member in value:
            yield from strings_in(member)


def with_strings(value: Json, edit: Callable[[str], str]) -> Json:
    """The value with each string in it edited. Keys stay."""
    if isinstance(value, str):
        return edit(value)
    if isinstance(value, Mapping):
        return {key: with_strings(member, edit) for key, member in value.items()}
    if isinstance(value, Sequence):
        return [with_strings(member, edit) for member in value]
    return value


def as_text(value: Json) -> str | None:
    return value if isinstance(value, str) else None


def as_object(value: Json) -> JsonObject:
    return value if isinstance(value, Mapping) else NO_FIELDS


def as_list(value: Json) -> Sequence[Json]:
    return value if isinstance(value, list | tuple) else ()
