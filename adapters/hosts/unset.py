"""Deletes values from a host's settings file, and keeps the layout of the rest."""

from collections.abc import Collection, Sequence
from typing import Any

from plugbay.adapters.hosts.json_edit import rewritten
from plugbay.adapters.hosts.settings import document_at, is_toml, save, text_of
from plugbay.adapters.hosts.toml_edit import with_comments_of
from plugbay.domain.deploy.settings import (
    Key,
    SettingsUnreadable,
    holds,
    in_deleting_order,
    value_at,
)
from plugbay.domain.json_value import Json


def unset(path: str, keys: Sequence[Key]) -> dict[Key, Json]:
    """Gives the values that were there. A key that is absent is no error."""
    content, text = document_at(path), text_of(path) or ""
    found = {key: value_at(content, key) for key in keys if holds(content, key)}
    if found and is_toml(path):
        save(path, _toml_without(path, text, found))
    elif found:
        _delete_all(content, found)
        save(path, rewritten(text, content))
    return found


def _toml_without(path: str, text: str, keys: Collection[Key]) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    body = text.removeprefix("\ufeff")
    try:
        document = tomlkit.parse(body)
        _delete_all(document, keys)
    except TOMLKitError as error:
        raise SettingsUnreadable(path, f"it cannot be edited: {error}") from error
    return text.removesuffix(body) + with_comments_of(body, tomlkit.dumps(document))


def _delete_all(document: object, keys: Collection[Key]) -> None:
    for key in in_deleting_order(keys):
        _delete(document, key)


def _delete(holder: Any, key: Key) -> None:
    step = int(key[0]) if isinstance(holder, list) else key[0]
    if key[1:]:
        _delete(holder[step], key[1:])
    else:
        del holder[step]
