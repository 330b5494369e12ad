"""Switches plugins on and off in a project's `config.toml`, and keeps its comments."""

from collections.abc import Mapping

import tomlkit
from tomlkit.exceptions import TOMLKitError

from plugbay.adapters.hosts.settings import save, text_of, unreadable

_BOM = "\ufeff"


def set_switches(path: str, switches: Mapping[str, bool | None]) -> None:
    """None deletes a switch. Setting switches and then deleting them gives the text back."""
    before = text_of(path) or ""
    try:
        after = _edited(before.removeprefix(_BOM).replace("\r\n", "\n"), switches)
    except (TOMLKitError, TypeError, AttributeError) as error:
        raise unreadable(path, f"its `plugins` cannot be edited: {error}") from error
    if "\r\n" in before:
        after = after.replace("\n", "\r\n")
    ending = before[len(before.rstrip("\r\n")) :] if before else "\n"
    content = after.rstrip("\r\n")
    if before or content:
        save(
            path, (_BOM if before.startswith(_BOM) else "") + content + (ending if content else "")
        )


def _edited(text: str, switches: Mapping[str, bool | None]) -> str:
    document = tomlkit.parse(text)
    for id, enabled in switches.items():
        if enabled is not None:
            plugins = document.setdefault("plugins", tomlkit.table(is_super_table=True))
            plugins.setdefault(id, {})
            document["plugins"][id]["enabled"] = enabled
        elif id in document.get("plugins", {}):
            del document["plugins"][id]
    return tomlkit.dumps(document)
