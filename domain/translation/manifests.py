"""The manifest of a translated package. It is built from known keys, never copied."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from plugbay.domain.components import Extra
from plugbay.domain.json_value import Json, JsonObject, as_object
from plugbay.domain.package import MANIFESTS, Format, Plugin
from plugbay.domain.translation.selection import Selection
from plugbay.domain.translation.targets import CODEX, Context

if TYPE_CHECKING:
    from plugbay.domain.translation.translation import Translation

_PUBLISHED = ("description", "author", "homepage", "repository", "license", "keywords")


def manifests(
    selection: Selection, context: Context, skill_roots: Sequence[str], built: "Translation"
) -> dict[str, JsonObject]:
    """By path. Scripts read their version from Claude's manifest, so a deployment keeps that."""
    target = context.target
    metadata = metadata_of(selection, context)
    own = dict(metadata)
    if target is CODEX:
        own |= _codex_keys(selection, skill_roots, built)
    else:
        if selection.identity.display_name:
            own["displayName"] = selection.identity.display_name
        if skill_roots:
            own["skills"] = [f"./{root}" for root in skill_roots]
    own |= dict(_extra_keys(built.extras))
    written: dict[str, JsonObject] = {MANIFESTS[target.format]: own}
    if context.site and selection.package.plugin(Format.CLAUDE):
        written.setdefault(MANIFESTS[Format.CLAUDE], metadata)
    return written


def metadata_of(selection: Selection, context: Context) -> dict[str, Json]:
    plugin = selection.plugin
    version = re.sub(r"[^A-Za-z0-9.+_-]+", "-", selection.identity.version).strip(".")[:64] or "0"
    if context.site:
        # A host refreshes its own copy only when the version changes.
        version += f"{'.' if '+' in version else '+'}{context.site.stamp}"
    return {"name": context.plugin, "version": version} | dict(_sound(plugin))


def _sound(plugin: Plugin) -> Iterator[tuple[str, Json]]:
    unsound = {fault.key_under(plugin.origin) for fault in plugin.faults}
    given: JsonObject = {**plugin.fields, "description": plugin.description}
    is_checked = plugin.format in (Format.CLAUDE, Format.CODEX, Format.AGENT_PLUGINS)
    for key in _PUBLISHED if is_checked else ("description",):
        value = given.get(key)
        if value and key not in unsound and (key != "author" or as_object(value).get("name")):
            yield key, value


def _codex_keys(
    selection: Selection, skill_roots: Sequence[str], built: "Translation"
) -> dict[str, Json]:
    roots = [f"./{root}/" for root in skill_roots]
    keys: dict[str, Json] = {}
    if roots:
        keys["skills"] = roots[0] if len(roots) == 1 else roots
    if any(path.startswith("commands/") for path in built.kept):
        keys["commands"] = []  # or Codex would make a second skill of some
    for key, present in (("hooks", built.hooks), ("mcpServers", built.servers)):
        if present:
            keys[key] = f"./{CODEX.locations[key]}"
    own = selection.package.plugin(Format.CODEX)
    name = selection.identity.display_name
    if interface := (own and as_object(own.fields.get("interface"))) or (
        name and {"displayName": name}
    ):
        keys["interface"] = interface
    return keys


def _extra_keys(extras: Sequence[Extra]) -> Iterator[tuple[str, Json]]:
    by_family: dict[str, list[Json]] = {}
    for extra in extras:
        if extra.declared:
            value = f"./{extra.file.path}" if extra.file else extra.value
            by_family.setdefault(extra.family, []).append(value)
    for family, values in by_family.items():
        yield family, values[0] if len(values) == 1 else values
